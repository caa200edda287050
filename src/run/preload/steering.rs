//! The steering file, mapped into the program.

use core::ffi::c_int;
use core::sync::atomic::{AtomicPtr, AtomicU64, Ordering::Relaxed};

use crate::shared::steering::{self, WORDS};
use crate::shared::sys::{CURRENT_FOLDER, close, getenv, openat};

pub type SteeringWords = [AtomicU64; WORDS];

static MAPPED: AtomicPtr<SteeringWords> = AtomicPtr::new(core::ptr::null_mut());

unsafe extern "C" {

    pub fn mmap(at: usize, length: usize, access: c_int, flags: c_int, file: c_int, offset: i64) -> *mut SteeringWords;
}

#[used]
#[unsafe(link_section = ".init_array")]
static AT_LOAD: extern "C" fn() = at_load;

extern "C" fn at_load() {
    // SAFETY: the name is a C string.
    if unsafe { getenv(steering::STEERS_ITSELF.as_ptr()) }.is_null() {
        begin();
    }
}

/// Starts steering, if the environment names a steering file.
pub fn begin() {
    const READ_AND_WRITE: (c_int, c_int) = (2, 3);
    const SHARED: c_int = 1;
    // SAFETY: `getenv` gives null or a C string, `file` is opened here, and the mapping is checked before it is kept.
    unsafe {
        let path = getenv(steering::VARIABLE.as_ptr());
        if path.is_null() {
            return;
        }
        let file = openat(CURRENT_FOLDER, path, READ_AND_WRITE.0);
        let words = mmap(0, size_of::<SteeringWords>(), READ_AND_WRITE.1, SHARED, file, 0);
        close(file);
        if words as isize != -1 {
            MAPPED.store(words, Relaxed);
        }
    }
}

/// `None` when the run is not steered.
pub fn words() -> Option<&'static SteeringWords> {
    // SAFETY: the pointer is null, or a mapping that is never removed.
    unsafe { MAPPED.load(Relaxed).as_ref() }
}

/// A word that depends only on the seed and on `index`.
pub fn scrambled(words: &SteeringWords, index: u64) -> u64 {
    steering::scramble(words[steering::SEED].load(Relaxed), index)
}
