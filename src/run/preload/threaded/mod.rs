//! Forks a runtime that cannot do without its helper threads, such as a JVM or Node. x86-64 only.
//!
//! Start at [`ParkedRuntime`]. Each fork is a whole new process: it shares no memory and no pipe with another.

mod descriptors;
mod procfs;
mod threads;

use core::ffi::c_int;

use crate::forward;
use crate::shared::sys::getenv;

/// A runtime whose other threads will never run again, except in its forks.
pub struct ParkedRuntime {
    threads: threads::ParkedThreads,
    descriptors: descriptors::Channels,
}

impl ParkedRuntime {
    /// Gives `None` where that cannot be done. The process must then exit, and runs start cold.
    pub fn new() -> Option<Self> {
        Some(Self {
            threads: threads::ParkedThreads::all_others()?,
            descriptors: descriptors::Channels::of_this_process()?,
        })
    }

    pub fn fork(&self) -> c_int {
        self.threads.fork()
    }

    /// # Safety
    /// Call it once, in a new fork. That must be confined first, since the threads inherit the confinement.
    pub unsafe fn resume(&self) -> Result<(), c_int> {
        // SAFETY: the caller's promise. No thread is running that could use a descriptor while it is replaced.
        unsafe { self.descriptors.renew().and_then(|()| self.threads.resume()) }
    }
}

/// V8 asks that its heap be left out of forks.
#[unsafe(no_mangle)]
unsafe extern "C" fn madvise(start: usize, length: usize, advice: c_int) -> c_int {
    const DONT_FORK: c_int = 10;
    // SAFETY: the name is a C string.
    if advice == DONT_FORK && !unsafe { getenv(c"GRADER_WARM".as_ptr()) }.is_null() {
        return 0;
    }
    forward!(madvise(start, length, advice) -> c_int)
}
