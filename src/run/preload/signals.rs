//! Has the grader signal one of the run's own processes, where seccomp does not let the program do it.

use core::ffi::{c_char, c_int, c_uint};

use crate::real;
use crate::shared::signals::REQUEST;
use crate::shared::sys::{__errno_location, errno, getenv, getpgrp, snprintf};

const NOT_PERMITTED: c_int = 1;
const EXISTS: c_int = 17;
const PATIENCE_MILLISECONDS: usize = 30_000;

unsafe extern "C" {
    safe fn getpgid(process: c_int) -> c_int;
    fn symlink(target: *const c_char, path: *const c_char) -> c_int;
}

/// Does what `kill` does.
pub fn send(target: c_int, signal: c_int) -> c_int {
    // SAFETY: it takes only numbers.
    let result = unsafe { real!(kill(target => c_int, signal => c_int) -> c_int) };
    if result == 0 || errno() != NOT_PERMITTED || target <= 0 || getpgid(target) != getpgrp() {
        return result;
    }
    if signal == 0 || ask_grader(target, signal) {
        return 0;
    }
    // SAFETY: the C library gives each thread a valid place for its error number.
    unsafe { *__errno_location() = NOT_PERMITTED };
    result
}

fn ask_grader(target: c_int, signal: c_int) -> bool {
    let (mut path, mut request) = ([0; 1024], [0; 32]);
    // SAFETY: the patterns fit their arguments, each buffer has the length given, and all the texts end with NUL.
    unsafe {
        let home = getenv(c"HOME".as_ptr());
        if home.is_null() {
            return false;
        }
        snprintf(path.as_mut_ptr(), path.len(), c"%s/%s".as_ptr(), home, REQUEST.as_ptr());
        snprintf(request.as_mut_ptr(), request.len(), c"%d %d".as_ptr(), target, signal);
        let is_there = || real!(readlink(path.as_ptr() => *const c_char, &mut 0 => &mut u8, 1 => usize) -> isize) > 0;
        let mut is_left = false;
        for _ in 0..PATIENCE_MILLISECONDS {
            if is_left && !is_there() {
                return true;
            }
            // Another process's request may be in the way.
            is_left = is_left || symlink(request.as_ptr(), path.as_ptr()) == 0;
            if !is_left && errno() != EXISTS {
                break;
            }
            real!(usleep(1000 => c_uint) -> c_int);
        }
    }
    false
}
