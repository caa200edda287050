//! Forks a runtime that has finished starting, once for each run.
//!
//! The runtime calls `readlink("/grader/next-run")`, which every runtime can do with no extension
//! module. The call returns only in each fork, confined, with that run's variables and arguments.
//! A runtime with threads of its own asks for `/grader/next-run-with-threads`.

use core::ffi::{CStr, c_char, c_int, c_long, c_ulong};
use core::ptr::null;

use crate::shared::sys::{checked, close, getpgrp, prctl, syscall};
use crate::shared::warm::{ChildReport, DESCRIPTORS, ForkRequest, PAYLOAD_BYTES, SOCKET};
use crate::threaded::ParkedRuntime;
use crate::{forward, real, steering};

#[repr(C)]
struct MessageHeader {
    name: [usize; 2],
    parts: *mut IoVector,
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
struct IoVector(*mut ForkRequest, usize);

#[repr(C)]
struct PollRequest(c_int, i16, i16);

unsafe extern "C" {
    fn recvmsg(socket: c_int, message: *mut MessageHeader, flags: c_int) -> isize;
    fn send(socket: c_int, reply: &ChildReport, length: usize, flags: c_int) -> isize;
    fn fork() -> c_int;
    safe fn _exit(status: c_int) -> !;
    static mut environ: *const *const c_char;
}

const INTERRUPTED: c_int = 4;

/// The fork's environment points into this.
// SAFETY: a request is only numbers.
static mut REQUEST: ForkRequest = unsafe { core::mem::zeroed() };
/// The fork's environment. A payload fills half of it at most, which leaves room for the runtime's own variables.
static mut ENVIRONMENT: [*const c_char; PAYLOAD_BYTES] = [null(); PAYLOAD_BYTES];

#[unsafe(no_mangle)]
unsafe extern "C" fn readlink(path: *const c_char, answer: *mut u8, room: usize) -> isize {
    // SAFETY: the caller gives a C string.
    let parked = match unsafe { CStr::from_ptr(path) }.to_bytes() {
        b"/grader/next-run" => None,
        b"/grader/next-run-with-threads" => Some(ParkedRuntime::new().unwrap_or_else(|| _exit(0))),
        _ => return forward!(readlink(path, answer, room) -> isize),
    };
    // SAFETY: one thread serves, and nothing else touches the request.
    let request = unsafe { (&raw mut REQUEST).as_mut().unwrap_unchecked() };
    let descriptors = serve(request, parked.as_ref());
    let payload = request.payload.get_mut(..request.payload_length.min(room)).unwrap_or_default();
    // SAFETY: the caller's buffer has `room` bytes.
    unsafe { answer.copy_from_nonoverlapping(payload.as_ptr(), payload.len()) };
    let length = payload.len();
    // SAFETY: the payload lies in a static, and a fork has one thread until `confine` resumes the others.
    unsafe { export_variables(payload) };
    confine(request, descriptors, parked.as_ref());
    if request.steered_natively != 0 {
        steering::begin();
    }
    length as isize
}

/// Returns only in a fork, with the descriptors that came with its request.
///
/// Each fork is made ahead and takes its own request, so forking overlaps with the grader's work between two runs.
fn serve(request: &mut ForkRequest, parked: Option<&ParkedRuntime>) -> [c_int; DESCRIPTORS] {
    set_inspectable(false);
    let mut previous = None;
    loop {
        // SAFETY: a runtime that asks for a plain fork has no other threads.
        let child = parked.map_or_else(|| unsafe { fork() }, ParkedRuntime::fork);
        if child == 0 {
            return receive(request);
        }
        // With the runtime gone, the grader starts its runs another way.
        if child < 0 || !reply(&supervise(child)) {
            _exit(0);
        }
        // A fork is reaped only after the next has run, so its number stays its own while the grader signals its group.
        if let Some(earlier) = previous.replace(child) {
            let _ = ChildReport::wait_for(earlier, true);
        }
    }
}

/// Exits when the grader has gone.
fn receive(request: &mut ForkRequest) -> [c_int; DESCRIPTORS] {
    let mut descriptors = Descriptors { length: 0, kind: [0; 2], numbers: [-1; DESCRIPTORS] };
    let mut part = IoVector(&raw mut *request, size_of::<ForkRequest>());
    let (parts, control, control_length) = (&raw mut part, &raw mut descriptors, size_of::<Descriptors>());
    let mut message = MessageHeader { name: [0; 2], parts, part_count: 1, control, control_length, flags: 0 };
    // SAFETY: the message points to buffers of the lengths it gives, and any bytes make a valid request.
    if unsafe { recvmsg(SOCKET, &mut message, 0) } != size_of::<ForkRequest>() as isize {
        _exit(0);
    }
    descriptors.numbers
}

/// Confines this fork, resumes the runtime's threads in it, and tells the grader how that went.
fn confine(request: &mut ForkRequest, descriptors: [c_int; DESCRIPTORS], parked: Option<&ParkedRuntime>) {
    let setup = &mut request.setup;
    [setup.terminal, setup.stderr, setup.folder, setup.rules] = descriptors;
    set_inspectable(true);
    // SAFETY: this is a new fork, and its threads are resumed only here.
    let done = unsafe { setup.apply().and_then(|()| parked.map_or(Ok(()), |parked| parked.resume())) };
    reply(&ChildReport { started: getpgrp(), errno: done.err().unwrap_or(0), ..ChildReport::default() });
    if done.is_err() {
        _exit(1);
    }
    // SAFETY: only this file uses these descriptors, and it has finished with them.
    descriptors.into_iter().chain([SOCKET]).for_each(|descriptor| _ = unsafe { close(descriptor) });
}

/// Waits until the fork ends or the grader goes, and ends the fork's whole group.
fn supervise(child: c_int) -> ChildReport {
    const PIDFD_OPEN: c_long = 434;
    // SAFETY: the call takes only numbers, `poll` is given a list of two, and `handle` is opened here.
    unsafe {
        let handle = syscall(PIDFD_OPEN, c_long::from(child), 0 as c_long) as c_int;
        let mut watched = [PollRequest(handle, 1, 0), PollRequest(SOCKET, 0, 0)];
        let mut poll = || real!(poll(watched.as_mut_ptr() => *mut PollRequest, 2 => c_ulong, -1 => c_int) -> c_int);
        while handle >= 0 && checked(poll()) == Err(INTERRUPTED) {}
        close(handle);
    }
    for target in [child, -child] {
        // SAFETY: it takes only numbers, and the fork is not yet reaped, so these are still its own.
        unsafe { real!(kill(target => c_int, 9 => c_int) -> c_int) };
    }
    let mut attempts = core::iter::repeat_with(|| ChildReport::wait_for(child, false));
    attempts.find(|report| !matches!(report, Err(INTERRUPTED))).and_then(Result::ok).unwrap_or_default()
}

/// Gives whether the grader is still there.
fn reply(reply: &ChildReport) -> bool {
    const NO_SIGNAL: c_int = 0x4000;
    // SAFETY: the length is the reply's.
    unsafe { send(SOCKET, reply, size_of::<ChildReport>(), NO_SIGNAL) > 0 }
}

/// A fork must not read the runtime that it came from, while the grader must be able to watch the fork.
fn set_inspectable(inspectable: bool) {
    const PR_SET_DUMPABLE: c_int = 4;
    // SAFETY: this option takes one number.
    unsafe { prctl(PR_SET_DUMPABLE, c_ulong::from(inspectable)) };
}

/// Adds the run's variables to the environment. `putenv` would allocate, and a parked thread may hold that lock.
///
/// # Safety
/// Call it once, while no other thread runs, with a payload that is never freed.
unsafe fn export_variables(payload: &mut [u8]) {
    let given = payload.split_mut(|byte| *byte == 0x1e).next().unwrap_or_default();
    given.iter_mut().filter(|byte| **byte == 0x1f).for_each(|end| *end = 0);
    let given = given.split_inclusive(|byte| *byte == 0).filter(|variable| variable.ends_with(&[0]));
    let name: fn(&[u8]) -> Option<&[u8]> = |variable| variable.split(|byte| *byte == b'=').next();
    // SAFETY: both lists hold C strings and end with null, and nothing else reads them meanwhile.
    unsafe {
        let own = (0..).map(|index| *environ.add(index)).take_while(|variable| !variable.is_null());
        let kept = own.filter(|own| given.clone().all(|new| name(new) != name(CStr::from_ptr(*own).to_bytes())));
        let all = kept.chain(given.clone().map(|variable| variable.as_ptr().cast()));
        all.take(PAYLOAD_BYTES - 1).enumerate().for_each(|(index, variable)| ENVIRONMENT[index] = variable);
        environ = (&raw const ENVIRONMENT).cast();
    }
}
