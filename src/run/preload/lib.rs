//! The library preloaded into students' programs. `build.rs` compiles it apart from the grader.
//!
//! It stands in for the C library's clocks and entropy when a run is steered, and lets a runtime be
//! started once and forked for each run. It guards nothing: confinement never depends on it.
//!
//! Every exported function has the contract of the C function of the same name.

#![no_std]
#![allow(clippy::missing_safety_doc)]

mod clock;
mod entropy;
mod server;
#[allow(dead_code)]
#[path = "../shared/mod.rs"]
mod shared;
mod state;
#[cfg(target_arch = "x86_64")]
mod threaded;
/// Elsewhere, a runtime with threads of its own starts cold.
#[cfg(not(target_arch = "x86_64"))]
mod threaded {
    pub enum Frozen {}

    impl Frozen {
        pub fn new() -> Option<Self> {
            None
        }

        pub fn fork(&self) -> i32 {
            match *self {}
        }

        pub fn thaw(&self) -> Result<(), i32> {
            match *self {}
        }
    }
}

/// Calls the C library's own version of a function that this library replaces.
macro_rules! real {
    ($name:ident($($argument:ident),*) -> $result:ty) => {{
        use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};
        static FOUND: AtomicPtr<core::ffi::c_void> = AtomicPtr::new(core::ptr::null_mut());
        if FOUND.load(Relaxed).is_null() {
            FOUND.store($crate::find_real(concat!(stringify!($name), "\0")), Relaxed);
        }
        // SAFETY: the C library defines this name with the signature of the function that replaces it.
        unsafe {
            let function: unsafe extern "C" fn($($crate::any!($argument)),*) -> $result =
                core::mem::transmute(FOUND.load(Relaxed));
            function($($argument),*)
        }
    }};
}
macro_rules! any {
    ($argument:ident) => {
        _
    };
}
pub(crate) use {any, real};

use core::ffi::{c_char, c_void};

unsafe extern "C" {
    fn dlsym(library: isize, name: *const c_char) -> *mut c_void;
    fn dlvsym(library: isize, name: *const c_char, version: *const c_char) -> *mut c_void;
    safe fn abort() -> !;
}

fn find_real(name: &str) -> *mut c_void {
    const NEXT: isize = -1;
    // SAFETY: `real!` ends the name with NUL.
    unsafe {
        // Before glibc 2.36, `dlsym` gives the obsolete kind of condition variable.
        let renewed = name.starts_with("pthread_cond_timed");
        let found = renewed.then(|| dlvsym(NEXT, name.as_ptr().cast(), c"GLIBC_2.3.2".as_ptr()));
        found.filter(|found| !found.is_null()).unwrap_or_else(|| dlsym(NEXT, name.as_ptr().cast()))
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}
