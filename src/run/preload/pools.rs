//! What a pool of processes needs: named semaphores, shared memory, and a number of cores that fits the limits.
//!
//! The C library keeps the first two in `/dev/shm`, which all runs would share. Here they are files in the run's
//! own folder, so they count towards its disk limit and go with it.

use core::ffi::{CStr, c_char, c_int, c_long, c_uint};
use core::ptr::null_mut;

use crate::forward;
use crate::shared::sys::{__errno_location, close, errno, getenv, open, snprintf, thread_id, unlink};

const O_RDWR: c_int = 2;
const O_CREAT: c_int = 0o100;
const O_EXCL: c_int = 0o200;
const O_CLOEXEC: c_int = 0o2_000_000;
const EXISTS: c_int = 17;
/// Room for a `sem_t` of any C library.
const SEMAPHORE_BYTES: usize = 256;
/// A worker for each core of a large server would break the limits on tasks and memory.
const MOST_CORES: usize = 4;

unsafe extern "C" {
    fn link(from: *const c_char, to: *const c_char) -> c_int;

    safe fn ftruncate(file: c_int, length: i64) -> c_int;
    fn munmap(at: *mut u8, length: usize) -> c_int;
    fn sem_init(semaphore: *mut u8, shared: c_int, value: c_uint) -> c_int;
}

/// # Safety
/// `name` is a C string.
unsafe fn path(kind: &CStr, number: c_int, mut name: *const c_char) -> [c_char; 1024] {
    let mut path = [0; 1024];
    // SAFETY: the caller's promise. The pattern fits its arguments, and the buffer has the length given.
    unsafe {
        while *name as u8 == b'/' {
            name = name.add(1);
        }
        let home = getenv(c"HOME".as_ptr());
        let home = if home.is_null() { c".".as_ptr() } else { home };
        snprintf(path.as_mut_ptr(), path.len(), c"%s/.%s%d.%s".as_ptr(), home, kind.as_ptr(), number, name);
    }
    path
}

/// Maps the semaphore in a file, which it closes. Gives null on failure.
///
/// # Safety
/// Nothing else owns `file`.
unsafe fn map(file: c_int) -> *mut u8 {
    const READ_AND_WRITE: c_int = 3;
    const SHARED: c_int = 1;
    if file < 0 {
        return null_mut();
    }
    // SAFETY: the mapping is new, and the caller gives up the file.
    let mapped = unsafe {
        let mapped = crate::steering::mmap(0, SEMAPHORE_BYTES, READ_AND_WRITE, SHARED, file, 0);
        close(file);
        mapped
    };
    if mapped as isize == -1 { null_mut() } else { mapped.cast() }
}

/// The last two arguments are variadic in C, which passes them in the same registers.
#[unsafe(no_mangle)]
unsafe extern "C" fn sem_open(name: *const c_char, flags: c_int, _mode: c_uint, value: c_uint) -> *mut u8 {
    // SAFETY: the caller gives a C string, each file is opened here, and a semaphore is used only once it is mapped.
    unsafe {
        let (named, draft) = (path(c"sem", 0, name), path(c"sem", thread_id(), name));
        if flags & O_CREAT != 0 {
            // It gets its name only when it is ready, since another process may open it at once.
            let file = open(draft.as_ptr(), O_RDWR | O_CREAT | O_EXCL, 0o600);
            if file < 0 {
                return null_mut();
            }
            let is_sized = ftruncate(file, SEMAPHORE_BYTES as i64) == 0;
            let new = map(file);
            let is_ready = is_sized && !new.is_null() && sem_init(new, 1, value) == 0;
            let failure = (!is_ready || link(draft.as_ptr(), named.as_ptr()) != 0).then(errno);
            unlink(draft.as_ptr());
            let Some(failure) = failure else { return new };
            sem_close(new);
            *__errno_location() = failure;
            if failure != EXISTS || flags & O_EXCL != 0 {
                return null_mut();
            }
        }
        map(open(named.as_ptr(), O_RDWR))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sem_close(semaphore: *mut u8) -> c_int {
    // SAFETY: the caller has finished with this mapping, which `sem_open` made.
    if semaphore.is_null() { -1 } else { unsafe { munmap(semaphore, SEMAPHORE_BYTES) } }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sem_unlink(name: *const c_char) -> c_int {
    // SAFETY: the caller gives a C string.
    unsafe { unlink(path(c"sem", 0, name).as_ptr()) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn shm_open(name: *const c_char, flags: c_int, mode: c_uint) -> c_int {
    // SAFETY: the caller gives a C string.
    unsafe { open(path(c"shm", 0, name).as_ptr(), flags | O_CLOEXEC, mode) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn shm_unlink(name: *const c_char) -> c_int {
    // SAFETY: the caller gives a C string.
    unsafe { unlink(path(c"shm", 0, name).as_ptr()) }
}

/// Told that `/dev/shm` has no room, Python keeps shared values in its temporary folder.
#[unsafe(no_mangle)]
unsafe extern "C" fn statvfs64(path: *const c_char, facts: *mut u64) -> c_int {
    const BLOCKS_AVAILABLE: usize = 4;
    let result = forward!(statvfs64(path, facts) -> c_int);
    // SAFETY: the call has worked, so the path is a C string and the structure is there.
    unsafe {
        if result == 0 && CStr::from_ptr(path) == c"/dev/shm" {
            facts.add(BLOCKS_AVAILABLE).write(0);
        }
    }
    result
}

#[unsafe(no_mangle)]
extern "C" fn sysconf(name: c_int) -> c_long {
    const CORES_ONLINE: c_int = 84;
    let value = forward!(sysconf(name) -> c_long);
    if name == CORES_ONLINE { value.min(MOST_CORES as c_long) } else { value }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sched_getaffinity(process: c_int, length: usize, set: *mut u8) -> c_int {
    let result = forward!(sched_getaffinity(process, length, set) -> c_int);
    if result == 0 {
        // SAFETY: the call has just filled in this many bytes.
        let set = unsafe { core::slice::from_raw_parts_mut(set, length) };
        let mut cores = 0;
        for byte in set {
            for bit in (0..8).map(|place| 1 << place) {
                cores += usize::from(*byte & bit != 0);
                *byte &= if cores > MOST_CORES { !bit } else { !0 };
            }
        }
    }
    result
}
