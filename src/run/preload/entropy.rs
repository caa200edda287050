//! Every source of entropy, fed from the seed; and `rand`, whose single draws can be overridden.
//!
//! The generator behind `rand` stays the C library's, so a program that never seeds it still repeats itself.

use core::ffi::{CStr, c_char, c_int, c_long, c_uint, c_void};
use core::sync::atomic::Ordering::Relaxed;

use crate::shared::steering::{DRAW_COUNT, ENTROPY_COUNT, FIRST_SLOT, SLOT_WORDS, SLOTS};
use crate::shared::sys::{close, fdopen, getpgrp, pipe, write};
use crate::steering::{SteeringWords, scrambled, words};
use crate::terminal::open_or_stand_in;
use crate::{forward, refusals};

const RAND_BOUND: u64 = 1 << 31;
/// These bits of `open`'s flags are 0 for reading only. Runtimes try to read much that they can do without.
const ACCESS_MODE: c_int = 3;

fn next(words: &SteeringWords) -> u64 {
    scrambled(words, words[ENTROPY_COUNT].fetch_add(1, Relaxed))
}

fn fill(words: &SteeringWords, bytes: &mut [u8]) {
    for chunk in bytes.chunks_mut(8) {
        chunk.iter_mut().zip(next(words).to_ne_bytes()).for_each(|(byte, drawn)| *byte = drawn);
    }
}

fn draw(bound: u64, natural: u64) -> u64 {
    let Some(words) = words() else { return natural };
    let index = words[DRAW_COUNT].load(Relaxed) as usize;
    let Some([forced, seen_bound, seen_value, ..]) = words.get(FIRST_SLOT + index.min(SLOTS) * SLOT_WORDS..) else {
        return natural;
    };
    let value = forced.load(Relaxed).min(bound).checked_sub(1).unwrap_or(natural);
    seen_bound.store(bound, Relaxed);
    seen_value.store(value, Relaxed);
    words[DRAW_COUNT].fetch_add(1, Relaxed);
    value
}

#[unsafe(no_mangle)]
extern "C" fn rand() -> c_int {
    draw(RAND_BOUND, forward!(rand() -> c_int) as u64) as c_int
}

#[unsafe(no_mangle)]
extern "C" fn random() -> c_long {
    draw(RAND_BOUND, forward!(random() -> c_long) as u64) as c_long
}

#[unsafe(no_mangle)]
extern "C" fn arc4random() -> u32 {
    words().map_or_else(|| forward!(arc4random() -> u32), |words| draw(1 << 32, next(words) >> 32) as u32)
}

#[unsafe(no_mangle)]
extern "C" fn arc4random_uniform(bound: u32) -> u32 {
    let Some(words) = words() else { return forward!(arc4random_uniform(bound) -> u32) };
    next(words).checked_rem(bound.into()).map_or(0, |natural| draw(bound.into(), natural) as u32)
}

/// `std::random_device::_M_getval`, which would otherwise ask the processor.
#[unsafe(no_mangle)]
extern "C" fn _ZNSt13random_device9_M_getvalEv(_device: usize) -> c_uint {
    let mut bytes = [0; 4];
    // SAFETY: the length is the buffer's.
    unsafe { getrandom(bytes.as_mut_ptr(), bytes.len(), 0) };
    draw(1 << 32, u32::from_ne_bytes(bytes).into()) as c_uint
}

#[unsafe(no_mangle)]
unsafe extern "C" fn getrandom(bytes: *mut u8, length: usize, flags: c_uint) -> isize {
    let Some(words) = words().filter(|_| length > 0) else { return forward!(getrandom(bytes, length, flags) -> isize) };
    // SAFETY: the caller gives a buffer of that length.
    fill(words, unsafe { core::slice::from_raw_parts_mut(bytes, length) });
    length as isize
}

#[unsafe(no_mangle)]
unsafe extern "C" fn getentropy(bytes: *mut u8, length: usize) -> c_int {
    // SAFETY: the caller gives a buffer of that length.
    unsafe { getrandom(bytes, length, 0).min(0) as c_int }
}

/// Some runtimes ask for entropy by the system call's number. Linux passes variadic integers as fixed ones.
#[unsafe(no_mangle)]
unsafe extern "C" fn syscall(number: c_long, a: usize, b: usize, c: usize, d: usize, e: usize, f: usize) -> c_long {
    const GETRANDOM: c_long = if cfg!(target_arch = "x86_64") { 318 } else { 278 };
    if number == GETRANDOM && words().is_some() {
        // SAFETY: the system call's arguments are the function's.
        return unsafe { getrandom(a as *mut u8, b, c as c_uint) as c_long };
    }
    forward!(syscall(number, a, b, c, d, e, f) -> c_long)
}

/// A pipe full of seeded bytes, when `path` names a device of entropy.
unsafe fn entropy_device(path: *const c_char) -> Option<c_int> {
    let words = words().filter(|_| !path.is_null())?;
    // SAFETY: the caller gives a C string.
    let path = unsafe { CStr::from_ptr(path) };
    let mut ends = [0; 2];
    if path != c"/dev/urandom" && path != c"/dev/random" || pipe(&mut ends) != 0 {
        return None;
    }
    // No more than the smallest pipe holds.
    let mut bytes = [0; 8192];
    fill(words, &mut bytes);
    // SAFETY: the length is the buffer's, and nothing else knows of this end of the pipe.
    unsafe {
        write(ends[1], bytes.as_ptr(), bytes.len());
        close(ends[1]);
    }
    Some(ends[0])
}

macro_rules! openers {
    ($($open:ident and $fopen:ident),*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $open(path: *const c_char, flags: c_int, mode: c_uint) -> c_int {
            // `chmod` does nothing, so a file that is to be made readable later, as a copy is, must start so.
            let mode = mode | 0o400;
            let open = |path: *const c_char| forward!($open(path, flags, mode) -> c_int);
            // SAFETY: the caller gives a C string.
            unsafe {
                let file = entropy_device(path).unwrap_or_else(|| open_or_stand_in(path, -1, open));
                refusals::tell(file < 0 && flags & ACCESS_MODE != 0, path);
                file
            }
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $fopen(path: *const c_char, mode: *const c_char) -> *mut c_void {
            let open = |path: *const c_char| forward!($fopen(path, mode) -> *mut c_void);
            // SAFETY: the caller gives two C strings.
            unsafe {
                let device = entropy_device(path).map(|device| fdopen(device, mode));
                let file = device.unwrap_or_else(|| open_or_stand_in(path, core::ptr::null_mut(), open));
                refusals::tell(file.is_null() && *mode as u8 != b'r', path);
                file
            }
        }
    )*};
}

openers!(open and fopen, open64 and fopen64);

/// Programs seed with their process id, so the first process gets one from the seed.
fn steered_id() -> Option<c_int> {
    words().map(|words| (1 << 22) + (scrambled(words, u64::MAX - 1) % (1 << 20)) as c_int)
}

#[unsafe(no_mangle)]
extern "C" fn getpid() -> c_int {
    let id = forward!(getpid() -> c_int);
    steered_id().filter(|_| id == getpgrp()).unwrap_or(id)
}

#[unsafe(no_mangle)]
extern "C" fn kill(target: c_int, signal: c_int) -> c_int {
    let target = if steered_id() == Some(target) { getpgrp() } else { target };
    crate::signals::send(target, signal)
}
