//! Keeps files that have no name in the run's own folder, where they count towards its disk limit.

use core::ffi::{c_char, c_int, c_uint, c_void};

use crate::refusals::mkstemp;
use crate::shared::sys::{fdopen, getenv, snprintf, unlink};

fn unnamed_file() -> c_int {
    let mut path = [0; 1024];
    // SAFETY: the pattern fits its argument, and the buffer has the length given.
    unsafe {
        let folder = getenv(c"TMPDIR".as_ptr());
        let folder = if folder.is_null() { c".".as_ptr() } else { folder };
        snprintf(path.as_mut_ptr(), path.len(), c"%s/.tmpXXXXXX".as_ptr(), folder);
        let file = mkstemp(path.as_mut_ptr());
        if file >= 0 {
            unlink(path.as_ptr());
        }
        file
    }
}

/// Confinement refuses the real one, since no limit would count its memory.
#[unsafe(no_mangle)]
extern "C" fn memfd_create(_name: *const c_char, _flags: c_uint) -> c_int {
    unnamed_file()
}

/// The C library's own takes no notice of `TMPDIR`.
#[unsafe(no_mangle)]
extern "C" fn tmpfile() -> *mut c_void {
    let file = unnamed_file();
    // SAFETY: nothing else knows of the file, and the mode is a C string.
    if file < 0 { core::ptr::null_mut() } else { unsafe { fdopen(file, c"w+".as_ptr()) } }
}

#[unsafe(no_mangle)]
extern "C" fn tmpfile64() -> *mut c_void {
    tmpfile()
}
