//! Reads this process's own part of `/proc`, with no allocation: a parked thread might hold that lock.

use core::ffi::{CStr, c_char, c_int, c_long};

use crate::shared::sys::{close, open, snprintf, syscall};

const READ: c_long = 0;
const READLINK: c_long = 89;
const GETDENTS64: c_long = 217;

/// The entries of a folder that are numbers.
pub fn numbers_in(folder: &CStr) -> impl Iterator<Item = c_int> + use<> {
    const LENGTH_AT: usize = 16;
    const NAME_AT: usize = 19;
    let mut entries = [0_u8; 4096];
    let (mut at, length) = (0, fill(folder.as_ptr(), GETDENTS64, &mut entries));
    let names = core::iter::from_fn(move || {
        let entry = entries.get(at..length)?;
        at += usize::from(*entry.get(LENGTH_AT)?);
        Some(CStr::from_bytes_until_nul(entry.get(NAME_AT..)?).ok()?.to_str().ok()?.parse().ok())
    });
    names.flatten()
}

/// The start of the file whose path is `pattern` with `number` for its `%d`.
pub fn read<'a>(pattern: &CStr, number: c_int, text: &'a mut [u8]) -> &'a [u8] {
    let length = fill(path(pattern, number).as_ptr(), READ, text);
    text.get(..length).unwrap_or_default()
}

/// What a descriptor is open on, such as `pipe:[1234]`. Empty if it is not open.
pub fn target(descriptor: c_int) -> [u8; 32] {
    let (path, mut target) = (path(c"/proc/self/fd/%d", descriptor), [0; 32]);
    // SAFETY: the path ends in NUL, and the buffer has the length given.
    unsafe { syscall(READLINK, path.as_ptr(), target.as_mut_ptr(), target.len()) };
    target
}

fn path(pattern: &CStr, number: c_int) -> [c_char; 64] {
    let mut path = [0; 64];
    // SAFETY: each pattern takes one number, and the buffer has the length given.
    unsafe { snprintf(path.as_mut_ptr(), path.len(), pattern.as_ptr(), number) };
    path
}

fn fill(path: *const c_char, call: c_long, buffer: &mut [u8]) -> usize {
    // SAFETY: the path ends in NUL, `file` is opened here, and both calls take a descriptor, a buffer and its length.
    unsafe {
        let file = open(path, 0);
        let length = syscall(call, c_long::from(file), buffer.as_mut_ptr(), buffer.len());
        close(file);
        length.max(0) as usize
    }
}
