//! Forks a runtime that cannot do without its helper threads, such as a JVM or Node. x86-64 only.
//!
//! A signal parks each thread for good, and so leaves its registers in a frame on its own stack. A fork
//! has copies of those stacks, and starts a thread on each that returns from the signal. The C library
//! is not told of the fork, so it keeps its list of threads, which is then true again.

mod descriptors;
mod procfs;

use core::arch::asm;
use core::ffi::{CStr, c_int, c_long};
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use self::descriptors::Channels;
use crate::forward;
use crate::shared::sys::{checked, getenv, syscall, thread_id};

const MOST_THREADS: usize = 64;
/// The C library keeps this signal for itself, so no thread has it blocked.
const PARK: c_long = 33;
const PATIENCE_MILLISECONDS: usize = 3000;

const RT_SIGACTION: c_long = 13;
const RT_SIGRETURN: c_long = 15;
const PAUSE: c_long = 34;
const CLONE: c_long = 56;
const PRCTL: c_long = 157;
const TGKILL: c_long = 234;
const CLONE_CHILD_CLEARTID: c_long = 0x20_0000;

unsafe extern "C" {
    safe fn getpid() -> c_int;
    safe fn pthread_self() -> usize;
    safe fn usleep(microseconds: u32) -> c_int;
}

struct SavedThread {
    frame: AtomicUsize,
    thread_pointer: AtomicUsize,
    /// Where the C library keeps the thread's id.
    id_place: AtomicUsize,
}

static THREADS: [SavedThread; MOST_THREADS] = [const {
    SavedThread { frame: AtomicUsize::new(0), thread_pointer: AtomicUsize::new(0), id_place: AtomicUsize::new(0) }
}; MOST_THREADS];
static CLAIMED: AtomicUsize = AtomicUsize::new(0);
static PARKED: AtomicUsize = AtomicUsize::new(0);

/// A runtime whose other threads will never run again, except in its forks. No two forks share memory or a pipe.
pub struct ParkedRuntime {
    channels: Channels,
    own_id_place: usize,
}

impl ParkedRuntime {
    /// Gives `None` where that cannot be done. The process must then exit, and runs start cold.
    pub fn new() -> Option<Self> {
        let own_id_place = own_id_place()?;
        // Waiting until all are asleep lets the compilers among them finish. A thread may still hold a lock when
        // it is parked, so nothing may allocate or lock from here until the threads are resumed.
        retry(|| others().all(is_asleep))?;

        const WITH_FRAME_AND_RESTART: usize = 0x1400_0004;
        let (action, mut before) = ([park as *const () as usize, WITH_FRAME_AND_RESTART, 0, usize::MAX], [0_usize; 4]);
        // SAFETY: both actions have the kernel's layout. The handler never returns, so it needs no restorer.
        unsafe {
            checked(syscall(RT_SIGACTION, PARK, &raw const action, &raw mut before, size_of::<u64>())).ok()?;
            retry(|| {
                let parked = PARKED.load(Acquire);
                for thread in others() {
                    syscall(TGKILL, c_long::from(getpid()), c_long::from(thread), PARK);
                }
                others().count() == parked
            })?;
            checked(syscall(RT_SIGACTION, PARK, &raw const before, 0_usize, size_of::<u64>())).ok()?;
        }
        Some(Self { channels: Channels::of_this_process()?, own_id_place })
    }

    /// Like `fork`. The child has one thread until it calls [`Self::resume`].
    pub fn fork(&self) -> c_int {
        const SIGCHLD_AND_SET_ID: c_long = 17 | 0x100_0000 | CLONE_CHILD_CLEARTID;
        // SAFETY: the child goes on with a copy of this stack, and the kernel writes its id where the library looks.
        unsafe { syscall(CLONE, SIGCHLD_AND_SET_ID, 0_usize, 0_usize, self.own_id_place, 0_usize) as c_int }
    }

    /// # Safety
    /// Call it once, in a new fork. That must be confined first, since the threads inherit the confinement.
    pub unsafe fn resume(&self) -> Result<(), c_int> {
        // SAFETY: no thread is running yet that could use a descriptor while it is replaced.
        unsafe { self.channels.renew()? };
        // As `pthread_create` does: share everything, set the thread pointer, and keep the id up to date.
        const AS_A_THREAD: c_long = 0x1d_0f00 | CLONE_CHILD_CLEARTID;
        for thread in THREADS.iter().take(PARKED.load(Acquire)) {
            let result: c_long;
            // SAFETY: in a new fork nothing else uses that stack, and the new thread leaves this code at once.
            unsafe {
                asm!(
                    "syscall",
                    "test rax, rax",
                    "jnz 2f",
                    "mov eax, {return_from_signal}",
                    "syscall",
                    "2:",
                    return_from_signal = const RT_SIGRETURN,
                    inout("rax") CLONE => result,
                    in("rdi") AS_A_THREAD,
                    in("rsi") thread.frame.load(Relaxed),
                    in("rdx") thread.id_place.load(Relaxed),
                    in("r10") thread.id_place.load(Relaxed),
                    in("r8") thread.thread_pointer.load(Relaxed),
                    out("rcx") _,
                    out("r11") _,
                );
            }
            if result < 0 {
                return Err(-result as c_int);
            }
        }
        Ok(())
    }
}

extern "C" fn park(_signal: c_int, _details: usize, frame: usize) -> ! {
    if let (Some(thread), Some(id_place)) = (THREADS.get(CLAIMED.fetch_add(1, Relaxed)), own_id_place()) {
        thread.frame.store(frame, Relaxed);
        thread.thread_pointer.store(pthread_self(), Relaxed);
        thread.id_place.store(id_place, Relaxed);
        PARKED.fetch_add(1, Release);
    }
    loop {
        // SAFETY: it takes no arguments. Unlike the library's `pause`, it changes nothing in the thread's record.
        unsafe { syscall(PAUSE) };
    }
}

fn own_id_place() -> Option<usize> {
    const GET_TID_ADDRESS: c_long = 40;
    let mut place = 0_usize;
    // SAFETY: the kernel writes one pointer.
    checked(unsafe { syscall(PRCTL, GET_TID_ADDRESS, &raw mut place) }).ok().map(|_| place)
}

fn others() -> impl Iterator<Item = c_int> {
    let own = thread_id();
    procfs::numbers_in(c"/proc/self/task").filter(move |thread| *thread != own)
}

fn is_asleep(thread: c_int) -> bool {
    const STATUS: &CStr = c"/proc/self/task/%d/stat";
    let mut text = [0; 128];
    let after_name = procfs::read(STATUS, thread, &mut text).rsplit(|byte| *byte == b')').next();
    after_name.is_some_and(|fields| fields.starts_with(b" S"))
}

fn retry(mut attempt: impl FnMut() -> bool) -> Option<()> {
    (0..PATIENCE_MILLISECONDS).any(|_| attempt() || usleep(1000) > 0).then_some(())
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
