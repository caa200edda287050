//! Clears the screen without the two processes that it takes, since a game may do that thousands of times.

use core::ffi::{CStr, c_char, c_int};

use crate::forward;
use crate::shared::sys::write;
use crate::steering::words;

/// What `clear` prints for an xterm.
const CLEAR: &[u8] = b"\x1b[H\x1b[2J\x1b[3J";

#[unsafe(no_mangle)]
unsafe extern "C" fn system(command: *const c_char) -> c_int {
    // SAFETY: the caller gives null or a C string, and the length is the text's.
    unsafe {
        if words().is_some() && !command.is_null() && CStr::from_ptr(command) == c"clear" {
            write(1, CLEAR.as_ptr(), CLEAR.len());
            return 0;
        }
    }
    forward!(system(command) -> c_int)
}
