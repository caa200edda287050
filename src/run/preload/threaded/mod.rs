//! Forks a runtime that cannot do without its helper threads, such as a JVM or Node. x86-64 only.
//!
//! Start at [`Frozen`]. Each fork is a whole new process: it shares no memory and no pipe with another.

mod descriptors;
mod procfs;
mod threads;

use core::ffi::{c_char, c_int};

use crate::real;

unsafe extern "C" {
    fn getenv(name: *const c_char) -> *const c_char;
}

/// A runtime whose other threads will never run again, except in its forks.
pub struct Frozen {
    threads: threads::Parked,
    descriptors: descriptors::Plan,
}

impl Frozen {
    /// Gives `None` where that cannot be done. The process must then exit, and runs start cold.
    pub fn new() -> Option<Self> {
        Some(Self { threads: threads::Parked::all_others()?, descriptors: descriptors::Plan::of_this_process()? })
    }

    pub fn fork(&self) -> c_int {
        self.threads.fork()
    }

    /// Call it in the fork, once that is confined: the threads inherit the confinement.
    pub fn thaw(&self) -> Result<(), c_int> {
        self.descriptors.renew()?;
        self.threads.revive()
    }
}

/// V8 asks that its heap be left out of forks.
#[unsafe(no_mangle)]
extern "C" fn madvise(start: usize, length: usize, advice: c_int) -> c_int {
    const DONT_FORK: c_int = 10;
    // SAFETY: the name is a C string.
    if advice == DONT_FORK && !unsafe { getenv(c"GRADER_WARM".as_ptr()) }.is_null() {
        return 0;
    }
    real!(madvise(start, length, advice) -> c_int)
}
