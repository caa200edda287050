//! An account for the user that a program runs as.
//!
//! A run's own user id is in no `/etc/passwd`, and confinement keeps that list of people from programs.

use core::ffi::{CStr, c_char, c_int};

use crate::forward;
use crate::shared::sys::getenv;

const NAME: &CStr = c"student";

#[repr(C)]
struct Account {
    name: *const c_char,
    password: *const c_char,
    user: u32,
    group: u32,
    full_name: *const c_char,
    home: *const c_char,
    shell: *const c_char,
}

#[repr(C)]
struct GroupEntry {
    name: *const c_char,
    password: *const c_char,
    id: u32,
    members: &'static [usize; 1],
}

unsafe extern "C" {
    safe fn getuid() -> u32;
    safe fn getgid() -> u32;
}

fn own_account() -> Account {
    // SAFETY: the name is a C string.
    let home = unsafe { getenv(c"HOME".as_ptr()) };
    let (name, home) = (NAME.as_ptr(), if home.is_null() { c"/".as_ptr() } else { home });
    let (password, shell) = (c"x".as_ptr(), c"/bin/sh".as_ptr());
    Account { name, password, user: getuid(), group: getgid(), full_name: name, home, shell }
}

fn own_group() -> GroupEntry {
    GroupEntry { name: NAME.as_ptr(), password: c"x".as_ptr(), id: getgid(), members: &[0] }
}

fn is_own_name(name: *const c_char) -> bool {
    // SAFETY: the look-ups by name are given a C string.
    unsafe { CStr::from_ptr(name) == NAME }
}

/// Each look-up has a form with a record of its own, and one that fills in the caller's.
macro_rules! look_ups {
    ($($plain:ident, $reentrant:ident($key:ty) -> $record:ty = $own:ident if $is_own:expr;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $plain(key: $key) -> *mut $record {
            static mut RECORD: core::mem::MaybeUninit<$record> = core::mem::MaybeUninit::uninit();
            if !$is_own(key) {
                return forward!($plain(key) -> *mut $record);
            }
            let record = (&raw mut RECORD).cast::<$record>();
            // SAFETY: as with the C function, the caller keeps threads from calling this at once.
            unsafe { record.write($own()) };
            record
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $reentrant(
            key: $key,
            record: *mut $record,
            buffer: *mut c_char,
            room: usize,
            found: *mut *mut $record,
        ) -> c_int {
            if !$is_own(key) {
                return forward!($reentrant(key, record, buffer, room, found) -> c_int);
            }
            // SAFETY: the caller gives places for both.
            unsafe {
                record.write($own());
                found.write(record);
            }
            0
        }
    )*};
}

look_ups! {
    getpwuid, getpwuid_r(u32) -> Account = own_account if |id| id == getuid();
    getpwnam, getpwnam_r(*const c_char) -> Account = own_account if is_own_name;
    getgrgid, getgrgid_r(u32) -> GroupEntry = own_group if |id| id == getgid();
    getgrnam, getgrnam_r(*const c_char) -> GroupEntry = own_group if is_own_name;
}

#[unsafe(no_mangle)]
extern "C" fn getlogin() -> *const c_char {
    NAME.as_ptr()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn getlogin_r(name: *mut c_char, room: usize) -> c_int {
    const TOO_LONG: c_int = 34;
    if room <= NAME.count_bytes() {
        return TOO_LONG;
    }
    // SAFETY: the caller's buffer has `room` bytes.
    unsafe { name.copy_from_nonoverlapping(NAME.as_ptr(), NAME.count_bytes() + 1) };
    0
}

/// What a fortified build calls for `getlogin_r`.
#[unsafe(no_mangle)]
unsafe extern "C" fn __getlogin_r_chk(name: *mut c_char, room: usize, real_room: usize) -> c_int {
    // SAFETY: the buffer has at least the smaller of the two lengths.
    unsafe { getlogin_r(name, room.min(real_room)) }
}
