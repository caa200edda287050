//! Functions of the C library, for code that cannot use the `libc` crate.

use core::ffi::{c_char, c_int, c_long, c_ulong, c_void};

pub const CURRENT_FOLDER: c_int = -100;

unsafe extern "C" {
    pub fn close(descriptor: c_int) -> c_int;
    pub fn fdopen(descriptor: c_int, mode: *const c_char) -> *mut c_void;
    pub fn getenv(name: *const c_char) -> *const c_char;
    pub safe fn getpgrp() -> c_int;
    pub fn ioctl(descriptor: c_int, request: c_ulong, ...) -> c_int;
    pub fn open(path: *const c_char, flags: c_int, ...) -> c_int;
    pub fn openat(folder: c_int, path: *const c_char, flags: c_int, ...) -> c_int;
    pub safe fn pipe(ends: &mut [c_int; 2]) -> c_int;
    pub fn prctl(option: c_int, ...) -> c_int;
    pub fn snprintf(text: *mut c_char, room: usize, format: *const c_char, ...) -> c_int;
    pub fn syscall(number: c_long, ...) -> c_long;
    pub fn unlink(path: *const c_char) -> c_int;
    pub fn write(descriptor: c_int, bytes: *const u8, length: usize) -> isize;
    pub safe fn __errno_location() -> *mut c_int;
}

pub fn errno() -> c_int {
    // SAFETY: the C library gives each thread a valid place for its error number.
    unsafe { *__errno_location() }
}

pub fn checked(result: impl Into<c_long>) -> Result<c_long, c_int> {
    let result = result.into();
    if result < 0 { Err(errno()) } else { Ok(result) }
}

pub fn thread_id() -> c_int {
    const GETTID: c_long = if cfg!(target_arch = "x86_64") { 186 } else { 178 };
    // SAFETY: it takes no arguments.
    unsafe { syscall(GETTID) as c_int }
}

/// # Safety
/// Only for a new process that will use none of the descriptors it closes.
pub unsafe fn close_from(first: c_int) {
    const CLOSE_RANGE: c_long = 436;
    // SAFETY: the caller's promise.
    unsafe {
        if syscall(CLOSE_RANGE, first, c_int::MAX, 0) != 0 {
            (first..=u16::MAX.into()).for_each(|descriptor| _ = close(descriptor));
        }
    }
}
