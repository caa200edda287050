//! Forks a runtime that has finished starting, once for each run.
//!
//! The runtime calls `readlink("/grader/next-run")`, which every runtime can do with no extension
//! module. The call returns only in each fork, confined, with that run's variables and arguments.
//! A runtime with threads of its own asks for `/grader/next-run-with-threads`.

use core::ffi::{CStr, c_char, c_int, c_long, c_ulong};

use crate::real;
use crate::shared::entry::{checked, errno};
use crate::shared::warm::{DESCRIPTORS, Reply, Request, SOCKET};
use crate::state::{self, close};
use crate::threaded::Frozen;

#[repr(C)]
struct Message {
    name: [usize; 2],
    parts: *mut Part,
    part_count: usize,
    control: *mut Descriptors,
    control_length: usize,
    flags: c_int,
}

#[repr(C)]
struct Descriptors {
    length: usize,
    kind: [c_int; 2],
    numbers: [c_int; DESCRIPTORS],
}

#[repr(C)]
struct Part(*mut Request, usize);

#[repr(C)]
struct Watched(c_int, i16, i16);

unsafe extern "C" {
    fn recvmsg(socket: c_int, message: *mut Message, flags: c_int) -> isize;
    safe fn send(socket: c_int, reply: &Reply, length: usize, flags: c_int) -> isize;
    safe fn fork() -> c_int;
    safe fn getpgrp() -> c_int;
    safe fn _exit(status: c_int) -> !;
    fn waitpid(child: c_int, status: *mut c_int, options: c_int) -> c_int;
    fn putenv(variable: *mut c_char) -> c_int;
    fn prctl(option: c_int, ...) -> c_int;
}

const INTERRUPTED: c_int = 4;

/// The fork's environment points into this.
// SAFETY: a request is only numbers.
static mut REQUEST: Request = unsafe { core::mem::zeroed() };

#[unsafe(no_mangle)]
unsafe extern "C" fn readlink(path: *const c_char, answer: *mut u8, room: usize) -> isize {
    // SAFETY: the caller gives a C string.
    let frozen = match unsafe { CStr::from_ptr(path) }.to_bytes() {
        b"/grader/next-run" => None,
        b"/grader/next-run-with-threads" => Some(Frozen::new().unwrap_or_else(|| _exit(0))),
        _ => return real!(readlink(path, answer, room) -> isize),
    };
    // SAFETY: one thread serves, and nothing else touches the request.
    let request = unsafe { (&raw mut REQUEST).as_mut().unwrap_unchecked() };
    serve(request, frozen.as_ref());
    let payload = request.payload.get_mut(..request.payload_length.min(room)).unwrap_or_default();
    // SAFETY: the caller's buffer has `room` bytes.
    unsafe { answer.copy_from_nonoverlapping(payload.as_ptr(), payload.len()) };
    let length = payload.len();
    export_variables(payload);
    if request.steered_natively != 0 {
        state::begin();
    }
    length as isize
}

/// Returns only in a fork.
fn serve(request: &mut Request, frozen: Option<&Frozen>) {
    set_inspectable(false);
    let mut previous = None;
    loop {
        let descriptors = receive(request);
        // Reaped only now, so that the grader can go on signalling its group by number.
        if let Some(child) = previous {
            // SAFETY: a null status is allowed.
            unsafe { waitpid(child, core::ptr::null_mut(), 0) };
        }
        let child = frozen.map_or_else(|| fork(), Frozen::fork);
        if child == 0 {
            enter(request, descriptors, frozen);
            return;
        }
        let failure = Reply { errno: errno(), ..Reply::default() };
        close_all(descriptors);
        previous = (child > 0).then_some(child);
        reply(&previous.map_or(failure, outlive));
    }
}

/// Exits when the grader has gone.
fn receive(request: &mut Request) -> [c_int; DESCRIPTORS] {
    let mut descriptors = Descriptors { length: 0, kind: [0; 2], numbers: [-1; DESCRIPTORS] };
    let mut part = Part(&raw mut *request, size_of::<Request>());
    let (parts, control, control_length) = (&raw mut part, &raw mut descriptors, size_of::<Descriptors>());
    let mut message = Message { name: [0; 2], parts, part_count: 1, control, control_length, flags: 0 };
    // SAFETY: the message points to buffers of the lengths it gives, and any bytes make a valid request.
    if unsafe { recvmsg(SOCKET, &mut message, 0) } != size_of::<Request>() as isize {
        _exit(0);
    }
    descriptors.numbers
}

fn enter(request: &mut Request, descriptors: [c_int; DESCRIPTORS], frozen: Option<&Frozen>) {
    let entry = &mut request.entry;
    [entry.terminal, entry.stderr, entry.folder, entry.rules] = descriptors;
    set_inspectable(true);
    let entered = entry.enter().and_then(|()| frozen.map_or(Ok(()), Frozen::thaw));
    reply(&Reply { started: getpgrp(), errno: entered.err().unwrap_or(0), ..Reply::default() });
    if entered.is_err() {
        _exit(1);
    }
    close_all(descriptors);
    close(SOCKET);
}

/// Waits until the fork ends or the grader goes, and ends the fork's whole group.
fn outlive(child: c_int) -> Reply {
    const PIDFD_OPEN: c_long = 434;
    const WAITID: c_long = if cfg!(target_arch = "x86_64") { 247 } else { 95 };
    const EXITED_AND_KEEP: c_long = 0x0100_0004;
    let (number, id, none) = (PIDFD_OPEN, c_long::from(child), 0 as c_long);
    let handle = real!(syscall(number, id, none) -> c_long) as c_int;
    let mut watched = [Watched(handle, 1, 0), Watched(SOCKET, 1, 0)];
    let (watched, count, for_ever) = (&raw mut watched, 2 as c_ulong, -1 as c_int);
    while handle >= 0 && checked(real!(poll(watched, count, for_ever) -> c_int)) == Err(INTERRUPTED) {}
    close(handle);
    for (target, signal) in [(child, 9 as c_int), (-child, 9)] {
        real!(kill(target, signal) -> c_int);
    }
    let (mut signal_info, mut usage) = ([0 as c_int; 32], [0_i64; 18]);
    let (number, by_id, options) = (WAITID, 1 as c_long, EXITED_AND_KEEP);
    let (info_place, usage_place) = (&raw mut signal_info, &raw mut usage);
    while checked(real!(syscall(number, by_id, id, info_place, options, usage_place) -> c_long)) == Err(INTERRUPTED) {}
    let cpu_microseconds = (usage[0] + usage[2]) * 1_000_000 + usage[1] + usage[3];
    Reply { code: signal_info[2], status: signal_info[6], cpu_microseconds, ..Reply::default() }
}

fn reply(reply: &Reply) {
    const NO_SIGNAL: c_int = 0x4000;
    send(SOCKET, reply, size_of::<Reply>(), NO_SIGNAL);
}

/// A fork must not read the runtime that it came from, while the grader must be able to watch the fork.
fn set_inspectable(inspectable: bool) {
    const PR_SET_DUMPABLE: c_int = 4;
    // SAFETY: this option takes one number.
    unsafe { prctl(PR_SET_DUMPABLE, c_ulong::from(inspectable)) };
}

fn export_variables(payload: &mut [u8]) {
    let variables = payload.split_mut(|byte| *byte == 0x1e).next().unwrap_or_default();
    for variable in variables.split_inclusive_mut(|byte| *byte == 0x1f) {
        if let Some(end) = variable.last_mut() {
            *end = 0;
            // SAFETY: the variable ends in NUL and lives in a static.
            unsafe { putenv(variable.as_mut_ptr().cast()) };
        }
    }
}

fn close_all(descriptors: [c_int; DESCRIPTORS]) {
    for descriptor in descriptors {
        close(descriptor);
    }
}
