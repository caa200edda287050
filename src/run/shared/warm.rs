//! What the grader and a warm runtime say to each other, over a socket that keeps messages apart.

use super::setup::ChildSetup;

/// The warm runtime's end of the socket.
pub const SOCKET: i32 = 3;
/// `readlink` gives no more than this.
pub const PAYLOAD_BYTES: usize = 4000;
/// The terminal, standard error, the folder and, if there is one, the Landlock rules.
pub const DESCRIPTORS: usize = 4;

/// Asks for a fork. Its descriptors travel beside it.
#[repr(C)]
pub struct ForkRequest {
    pub setup: ChildSetup,
    pub steered_natively: u64,
    pub payload_length: usize,
    /// `NAME=value` variables, then 0x1e, then arguments. Each item ends with 0x1f.
    pub payload: [u8; PAYLOAD_BYTES],
}

/// The fork answers with its process id or an error, and the runtime later with how the fork ended.
#[repr(C)]
#[derive(Default)]
pub struct ForkReply {
    pub started: i32,
    pub errno: i32,
    /// `si_code` and `si_status`, as `waitid` gives them.
    pub code: i32,
    pub status: i32,
    pub cpu_microseconds: i64,
}
