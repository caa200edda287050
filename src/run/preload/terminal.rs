//! Opens `/dev/tty` on a kernel that lacks it, such as gVisor, where it is the terminal on standard input.

use core::ffi::{CStr, c_char};

/// Calls `open` with `path`, and again with the stand-in if that failed for the terminal.
///
/// # Safety
/// `path` is null or a C string.
pub unsafe fn open_or_stand_in<T: PartialEq>(path: *const c_char, failure: T, open: impl Fn(*const c_char) -> T) -> T {
    let file = open(path);
    // SAFETY: the caller's promise.
    let is_lacking = file == failure && !path.is_null() && unsafe { CStr::from_ptr(path) } == c"/dev/tty";
    if is_lacking { open(c"/proc/self/fd/0".as_ptr()) } else { file }
}
