//! The library preloaded into students' programs. `build.rs` compiles it apart from the grader.
//!
//! It stands in for the C library's clocks and entropy when a run is steered, and lets a runtime be
//! started once and forked for each run. It also makes up for what confinement takes away: an account,
//! `/dev/shm` and signals to children. It guards nothing: confinement never depends on it.
//!
//! Every exported function has the contract of the C function of the same name.

#![no_std]
#![allow(clippy::missing_safety_doc)]

mod account;
mod clock;
mod entropy;
mod pools;
mod refusals;
mod server;
#[allow(dead_code)]
#[path = "../shared/mod.rs"]
mod shared;
mod shell;
mod signals;
mod steering;
mod temporary;
mod terminal;
#[cfg(target_arch = "x86_64")]
mod threaded;
/// Elsewhere, a runtime with threads of its own starts cold.
#[cfg(not(target_arch = "x86_64"))]
mod threaded {
    pub enum ParkedRuntime {}

    impl ParkedRuntime {
        pub fn new() -> Option<Self> {
            None
        }

        pub fn fork(&self) -> i32 {
            match *self {}
        }

        pub unsafe fn resume(&self) -> Result<(), i32> {
            match *self {}
        }
    }
}

/// Calls the C library's own version of a function that this library replaces. Each argument is written
/// `value => type`. It needs an `unsafe` block, since nothing checks those types against the C function's.
macro_rules! real {
    ($name:ident($($value:expr => $type:ty),*) -> $result:ty) => {{
        static FOUND: core::sync::atomic::AtomicPtr<()> = core::sync::atomic::AtomicPtr::new(core::ptr::null_mut());
        let address = $crate::find_real(&FOUND, concat!(stringify!($name), "\0"));
        core::mem::transmute::<*mut (), unsafe extern "C" fn($($type),*) -> $result>(address)($($value),*)
    }};
}

/// Hands a call on to the C library. Only for use inside the function of that name, with its own arguments.
macro_rules! forward {
    ($name:ident($($argument:ident),*) -> $result:ty) => {
        // SAFETY: this is the very call that the program made, so the program has met the C function's contract.
        unsafe { $crate::real!($name($($argument => _),*) -> $result) }
    };
}
pub(crate) use {forward, real};

use core::ffi::c_char;
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};

unsafe extern "C" {
    fn dlsym(library: isize, name: *const c_char) -> *mut ();
    safe fn abort() -> !;
}

/// # Safety
/// `name` ends with NUL.
unsafe fn find_real(found: &AtomicPtr<()>, name: &str) -> *mut () {
    const NEXT: isize = -1;
    // Before glibc 2.36, `dlsym` gives the obsolete kind of condition variable.
    if found.load(Relaxed).is_null() && name.starts_with("pthread_cond_timed") {
        type Versioned = unsafe extern "C" fn(isize, *const c_char, *const c_char) -> *mut ();
        // SAFETY: the texts end with NUL, and the type is `dlvsym`'s. It is looked up, since only glibc has it.
        unsafe {
            if let Some(dlvsym) = core::mem::transmute::<*mut (), Option<Versioned>>(dlsym(0, c"dlvsym".as_ptr())) {
                found.store(dlvsym(NEXT, name.as_ptr().cast(), c"GLIBC_2.3.2".as_ptr()), Relaxed);
            }
        }
    }
    if found.load(Relaxed).is_null() {
        // SAFETY: the name ends with NUL.
        found.store(unsafe { dlsym(NEXT, name.as_ptr().cast()) }, Relaxed);
    }
    found.load(Relaxed)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}
