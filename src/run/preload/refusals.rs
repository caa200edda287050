//! Tells the grader of a file that confinement kept a program from writing, which the program may not mention.
//!
//! It is told on standard error, and only in a run that asks for it.

use core::ffi::{c_char, c_int, c_uint, c_void};

use crate::forward;
use crate::shared::TELLS_REFUSALS;
use crate::shared::sys::{__errno_location, errno, getenv, snprintf};

const DENIED: c_int = 13;

unsafe extern "C" {
    fn perror(text: *const c_char);
    fn unlink(path: *const c_char) -> c_int;
    fn fdopen(descriptor: c_int, mode: *const c_char) -> *mut c_void;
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
        unsafe extern "C" fn $name(path: *mut c_char, $($argument: $type),*) -> c_int {
            let result = forward!($name(path $(, $argument)*) -> c_int);
            // SAFETY: the caller gives a C string.
            unsafe { tell(result < 0, path) };
            result
        }
    )*};
}

makers!(mkdir(mode: c_uint), creat(mode: c_uint), creat64(mode: c_uint), mkstemp(), mkstemp64(), mkfifo(mode: c_uint));

/// The C library's own takes no notice of `TMPDIR`.
#[unsafe(no_mangle)]
extern "C" fn tmpfile() -> *mut c_void {
    let mut path = [0; 1024];
    // SAFETY: the pattern fits its argument, the buffer has the length given, and the file is opened here.
    unsafe {
        let folder = getenv(c"TMPDIR".as_ptr());
        let folder = if folder.is_null() { c".".as_ptr() } else { folder };
        snprintf(path.as_mut_ptr(), path.len(), c"%s/.tmpXXXXXX".as_ptr(), folder);
        let file = mkstemp(path.as_mut_ptr());
        if file < 0 {
            return core::ptr::null_mut();
        }
        unlink(path.as_ptr());
        fdopen(file, c"w+".as_ptr())
    }
}

#[unsafe(no_mangle)]
extern "C" fn tmpfile64() -> *mut c_void {
    tmpfile()
}
