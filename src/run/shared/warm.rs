//! What the grader and a warm runtime say to each other, over a socket that keeps messages apart.

use core::ffi::{c_int, c_long};

use super::setup::ChildSetup;
use super::sys::{checked, syscall};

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

/// A fork reports its process id or an error. Its runtime later reports how it ended.
#[repr(C)]
#[derive(Default)]
pub struct ChildReport {
    pub started: i32,
    pub errno: i32,
    /// `si_code` and `si_status`, as `waitid` gives them.
    pub code: i32,
    pub status: i32,
    pub cpu_microseconds: i64,
}

impl ChildReport {
    /// Waits until a child has ended. Unless it is reaped, its number cannot be given to another process.
    pub fn wait_for(child: c_int, reap: bool) -> Result<Self, c_int> {
        const WAITID: c_long = if cfg!(target_arch = "x86_64") { 247 } else { 95 };
        const BY_ID: c_long = 1;
        const EXITED: c_long = 4;
        const NO_REAPING: c_long = 0x100_0000;
        let (mut details, mut usage) = ([0 as c_int; 32], [0_i64; 18]);
        let options = if reap { EXITED } else { EXITED | NO_REAPING };
        // SAFETY: the two buffers have the sizes of `siginfo_t` and `rusage`.
        checked(unsafe { syscall(WAITID, BY_ID, c_long::from(child), &raw mut details, options, &raw mut usage) })?;
        let cpu_microseconds = (usage[0] + usage[2]) * 1_000_000 + usage[1] + usage[3];
        Ok(Self { code: details[2], status: details[6], cpu_microseconds, ..Self::default() })
    }
}
