//! Sees where a thread waits by stopping it for a moment, on a kernel whose `/proc` does not say, such as gVisor.
//!
//! The interrupted call starts again by itself, except that `epoll_wait` reports `EINTR`, as it may at any time.

use std::io;
use std::time::{Duration, Instant};

use libc::{c_int, c_long};

use crate::run::sandbox::group;

/// A thread that takes this long to stop, or to come back to its wait, is not going to.
const PATIENCE: Duration = Duration::from_secs(10);
/// A thread that is not asleep again this soon after a look is busy.
const BACK_TO_SLEEP: Duration = Duration::from_millis(20);
const EVENT_STOP: c_int = 128;
const CALL_STOP: c_int = libc::SIGTRAP | 0x80;

/// A process id and a thread id.
pub type ThreadId = (i32, i32);

pub struct SystemCall {
    pub number: c_long,
    pub arguments: Vec<u64>,
    /// What it returns, where that is known.
    pub result: i64,
}

/// A thread that we trace. Dropping this lets it go on.
pub struct Stopped {
    thread: ThreadId,
    /// A signal that was on its way to the thread when it stopped.
    signal: c_int,
}

/// The call in which a thread sleeps. `None` if it turns out to have work to do, or has ended.
pub fn sleeping_call(thread: ThreadId) -> io::Result<Option<SystemCall>> {
    let Some(stopped) = Stopped::new(thread)? else { return Ok(None) };
    let call = stopped.call()?;
    drop(stopped);
    // `EINTR`, or one of the kernel's own codes for a call that is to start again.
    let was_interrupted = matches!(-call.result, 4 | 512..=516);
    let sleeps =
        was_interrupted && soon(BACK_TO_SLEEP, || (group::thread_state(thread) == Some('S')).then_some(())).is_some();
    Ok(sleeps.then_some(call))
}

impl Stopped {
    /// `None` if the thread has ended.
    pub fn new(thread: ThreadId) -> io::Result<Option<Self>> {
        let failure = request(libc::PTRACE_SEIZE as _, thread, libc::PTRACE_O_TRACESYSGOOD as usize).err();
        if let Some(failure) = failure {
            return if has_ended(thread) { Ok(None) } else { Err(failure) };
        }
        let mut stopped = Self { thread, signal: 0 };
        let _ = request(libc::PTRACE_INTERRUPT as _, thread, 0);
        Ok(stopped.wait()?.then_some(stopped))
    }

    /// Lets it run to the start or the end of its next call. `false` if it has ended.
    pub fn step(&mut self) -> io::Result<bool> {
        let _ = request(libc::PTRACE_SYSCALL as _, self.thread, std::mem::take(&mut self.signal) as usize);
        self.wait()
    }

    #[cfg(target_arch = "x86_64")]
    pub fn call(&self) -> io::Result<SystemCall> {
        let libc::user_regs_struct { orig_rax, rax, rdi, rsi, rdx, r10, r8, .. } = self.registers()?;
        Ok(SystemCall { number: orig_rax as c_long, arguments: vec![rdi, rsi, rdx, r10, r8], result: rax as i64 })
    }

    /// Makes the call that has just ended return 0.
    #[cfg(target_arch = "x86_64")]
    pub fn clear_result(&self) -> io::Result<()> {
        let registers = libc::user_regs_struct { rax: 0, ..self.registers()? };
        // SAFETY: this request reads exactly that structure.
        let result = unsafe { libc::ptrace(libc::PTRACE_SETREGS, self.thread.1, 0_usize, &raw const registers) };
        if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
    }

    /// All zero if it was killed while it stood still.
    #[cfg(target_arch = "x86_64")]
    fn registers(&self) -> io::Result<libc::user_regs_struct> {
        // SAFETY: the registers are only numbers, and this request fills in exactly that structure.
        let (result, registers) = unsafe {
            let mut registers: libc::user_regs_struct = std::mem::zeroed();
            (libc::ptrace(libc::PTRACE_GETREGS, self.thread.1, 0_usize, &raw mut registers), registers)
        };
        let failure = io::Error::last_os_error();
        if result < 0 && failure.raw_os_error() != Some(libc::ESRCH) { Err(failure) } else { Ok(registers) }
    }

    /// Elsewhere a call's result overwrites its first argument.
    #[cfg(not(target_arch = "x86_64"))]
    pub fn call(&self) -> io::Result<SystemCall> {
        Err(io::ErrorKind::Unsupported.into())
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub fn clear_result(&self) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn wait(&mut self) -> io::Result<bool> {
        let news = || match reason_for_stop(self.thread) {
            Some(reason) => Some(Some(reason)),
            None => has_ended(self.thread).then_some(None),
        };
        let Some(reason) = soon(PATIENCE, news).ok_or(io::ErrorKind::TimedOut)? else { return Ok(false) };
        self.signal =
            if reason.si_code >> 8 == EVENT_STOP || reason.si_code == CALL_STOP { 0 } else { reason.si_signo };
        Ok(true)
    }
}

impl Drop for Stopped {
    fn drop(&mut self) {
        if request(libc::PTRACE_DETACH as _, self.thread, self.signal as usize).is_ok() {
            return;
        }
        // A traced thread that has ended holds up its process until we collect it. A run's leader is collected later.
        let (process, id) = self.thread;
        // SAFETY: it takes only a number.
        if id != process || unsafe { libc::getpgid(process) } != process {
            soon(PATIENCE, || collect(self.thread).then_some(()));
        }
    }
}

/// Only for requests that take a number and no pointer.
fn request(request: c_long, (_, id): ThreadId, number: usize) -> io::Result<()> {
    // SAFETY: these requests touch none of our memory.
    let result = unsafe { libc::syscall(libc::SYS_ptrace, request, c_long::from(id), 0_usize, number) };
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// `None` until it has stopped.
fn reason_for_stop((_, id): ThreadId) -> Option<libc::siginfo_t> {
    // SAFETY: the details are only numbers, and this request fills in exactly that structure.
    unsafe {
        let mut details: libc::siginfo_t = std::mem::zeroed();
        (libc::ptrace(libc::PTRACE_GETSIGINFO, id, 0_usize, &raw mut details) == 0).then_some(details)
    }
}

/// `false` while there is still an end to collect.
fn collect((_, id): ThreadId) -> bool {
    // SAFETY: it is given no place for a status.
    unsafe { libc::waitpid(id, std::ptr::null_mut(), libc::WNOHANG | libc::__WALL) != 0 }
}

fn has_ended(thread: ThreadId) -> bool {
    matches!(group::thread_state(thread), None | Some('Z' | 'X'))
}

fn soon<T>(longest: Duration, mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        let (is_last, outcome) = (start.elapsed() > longest, attempt());
        if is_last || outcome.is_some() {
            return outcome;
        }
        std::thread::sleep((start.elapsed() / 4).min(BACK_TO_SLEEP));
    }
}
