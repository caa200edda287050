//! Tells the grader of a file that confinement kept a program from writing, which the program may not mention.
//!
//! It is told on standard error, and only in a run that asks for it.

use core::ffi::{c_char, c_int, c_uint};

use crate::forward;
use crate::shared::TELLS_REFUSALS;
use crate::shared::sys::{__errno_location, errno, getenv};

const DENIED: c_int = 13;

unsafe extern "C" {
    fn perror(text: *const c_char);
}

/// # Safety
/// `path` is null or a C string.
pub unsafe fn tell(has_failed: bool, path: *const c_char) {
    // SAFETY: the caller's promise, and the variable's name is a C string.
    unsafe {
        if has_failed && errno() == DENIED && !getenv(TELLS_REFUSALS.as_ptr()).is_null() {
            perror(path);
            *__errno_location() = DENIED;
        }
    }
}

macro_rules! makers {
    ($($name:ident($($argument:ident: $type:ty),*)),*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(path: *mut c_char, $($argument: $type),*) -> c_int {
            let result = forward!($name(path $(, $argument)*) -> c_int);
            // SAFETY: the caller gives a C string.
            unsafe { tell(result < 0, path) };
            result
        }
    )*};
}

makers!(mkdir(mode: c_uint), creat(mode: c_uint), creat64(mode: c_uint), mkstemp(), mkstemp64(), mkfifo(mode: c_uint));
