//! Starts a process, and ends it together with everything that it started.

use std::ffi::{CString, OsStr, OsString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::{Pid, PidfdFlags, Signal, WaitId, WaitIdOptions, WaitOptions};

use super::confine::Identity;
use super::scratch::Listing;
use super::shared::setup::ChildSetup;
use super::shared::sys::errno;
use super::warm::Runtime;
use super::{Ending, RunError};

/// The leader of a process group. Dropping it ends the group.
pub struct Process {
    id: Pid,
    parent: Parent,
    listing: Listing,
    outcome: Option<(Ending, Duration)>,
}

enum Parent {
    /// With a handle that is readable once it has exited, where the kernel has those.
    Grader(Option<OwnedFd>),
    Warm(Arc<Runtime>),
}

pub struct Spawn<'a> {
    pub program: &'a Path,
    pub args: Vec<&'a OsStr>,
    pub env: &'a [(String, OsString)],
    pub identity: Identity,
    pub entry: &'a mut ChildSetup,
    /// Given to the process as descriptor 3.
    pub channel: Option<c_int>,
}

/// What the new process reads, and where it writes why it could not start.
struct Birth<'a> {
    spawn: Spawn<'a>,
    argv: Vec<*const c_char>,
    envp: Vec<*const c_char>,
    listing: &'a Listing,
    failure: Option<Failure>,
}

enum Failure {
    Setup(c_int),
    Exec(c_int),
}

impl Process {
    pub fn spawn(spawn: Spawn<'_>, listing: Listing) -> Result<Self, RunError> {
        let text = |text: &OsStr| CString::new(text.as_encoded_bytes()).map_err(io::Error::other);
        let variable = |(name, value): &(String, OsString)| text(&[name.as_ref(), &**value].join("=".as_ref()));
        let args = [spawn.program.as_os_str()].into_iter().chain(spawn.args.iter().copied()).map(text);
        let args = args.collect::<io::Result<Vec<_>>>()?;
        let env = spawn.env.iter().map(variable).collect::<io::Result<Vec<_>>>()?;
        let pointers = |texts: &[CString]| texts.iter().map(|text| text.as_ptr()).chain([std::ptr::null()]).collect();
        let mut birth = Birth { spawn, argv: pointers(&args), envp: pointers(&env), listing: &listing, failure: None };

        let mut stack = Vec::<u128>::with_capacity(4096);
        let top = stack.spare_capacity_mut().as_mut_ptr_range().end.cast();
        // Borrowing our memory, as `vfork` does, costs the same however large the grader has grown.
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: this thread is suspended until the child has left `be_born`, so the stack and `birth`
        // outlive their use and nothing else touches them.
        let id = unsafe { libc::clone(be_born, top, flags, (&raw mut birth).cast()) };
        let id = Pid::from_raw(id.max(0)).ok_or_else(io::Error::last_os_error)?;
        let failure = birth.failure;
        let handle = rustix::process::pidfd_open(id, PidfdFlags::empty()).ok();
        let process = Self { id, parent: Parent::Grader(handle), listing, outcome: None };
        match failure {
            None => Ok(process),
            Some(Failure::Setup(number)) => Err(io::Error::from_raw_os_error(number).into()),
            Some(Failure::Exec(number)) => Err(RunError::CannotStart(io::Error::from_raw_os_error(number))),
        }
    }

    pub fn forked(id: Pid, runtime: Arc<Runtime>, listing: Listing) -> Self {
        listing.set(id);
        Self { id, parent: Parent::Warm(runtime), listing, outcome: None }
    }

    pub fn unlist(&self) {
        self.listing.clear();
    }

    pub fn id(&self) -> Pid {
        self.id
    }

    /// Becomes readable when the process has exited.
    pub fn exit_handle(&self) -> Option<BorrowedFd<'_>> {
        match &self.parent {
            Parent::Grader(handle) => handle.as_ref().map(AsFd::as_fd),
            Parent::Warm(runtime) => Some(runtime.socket()),
        }
    }

    /// For when there is no [`Self::exit_handle`].
    pub fn has_exited(&self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(rustix::process::waitid(WaitId::Pid(self.id), options), Ok(None))
    }

    /// Ends the whole group and waits until it is gone. Gives how the leader ended, and its CPU time.
    pub fn end(&mut self) -> io::Result<(Ending, Duration)> {
        if let Some(outcome) = self.outcome {
            return Ok(outcome);
        }
        // The leader is not yet reaped, so the number is still this group's.
        let _ = rustix::process::kill_process_group(self.id, Signal::KILL);
        self.listing.clear();
        self.outcome = Some((Ending::Stopped, Duration::ZERO));
        let outcome = match &self.parent {
            Parent::Grader(_) => reap(self.id),
            Parent::Warm(runtime) => runtime.outcome(),
        };
        // The grader is a subreaper, so the orphans are its children now.
        while matches!(rustix::process::waitpgid(self.id, WaitOptions::empty()), Ok(_) | Err(Errno::INTR)) {}
        Ok(*self.outcome.insert(outcome?))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

fn reap(child: Pid) -> io::Result<(Ending, Duration)> {
    let mut status = 0;
    // SAFETY: `rusage` is only numbers, and both pointers are to locals.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        if libc::wait4(child.as_raw_pid(), &mut status, 0, &mut usage) < 0 {
            return Err(io::Error::last_os_error());
        }
        usage
    };
    let length = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let status = ExitStatus::from_raw(status);
    let ending = status.code().map_or(Ending::Signalled(status.signal().unwrap_or(0)), Ending::Exited);
    Ok((ending, length(usage.ru_utime) + length(usage.ru_stime)))
}

/// Runs in the new process, on the grader's memory, so it neither allocates nor locks.
extern "C" fn be_born(birth: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its own `Birth`, and is suspended meanwhile.
    let birth = unsafe { &mut *birth.cast::<Birth<'_>>() };
    birth.listing.set(rustix::process::getpid());
    let identity = birth.spawn.identity.assume().map_err(Errno::raw_os_error);
    // SAFETY: this is the new process.
    if let Err(number) = identity.and_then(|()| unsafe { birth.spawn.entry.apply() }) {
        birth.failure = Some(Failure::Setup(number));
        return 1;
    }
    // SAFETY: the process has its own signal actions and descriptors, and both lists end in null.
    unsafe {
        // Ignored and blocked signals would be inherited from whatever started the grader.
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGPIPE, libc::SIGTERM, libc::SIGXFSZ] {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), std::ptr::null_mut());
        libc::umask(0o022);
        if let Some(channel) = birth.spawn.channel {
            libc::dup2(channel, 3);
            libc::fcntl(3, libc::F_SETFD, 0);
        }
        close_from(3 + c_int::from(birth.spawn.channel.is_some()));
        // Another new process may hold the freshly written program open for a moment.
        for _ in 0..2000 {
            libc::execve(birth.argv[0], birth.argv.as_ptr(), birth.envp.as_ptr());
            if errno() != libc::ETXTBSY {
                break;
            }
            libc::usleep(1000);
        }
    }
    birth.failure = Some(Failure::Exec(errno()));
    1
}

/// # Safety
/// Only for a new process that will use none of the descriptors it closes.
pub unsafe fn close_from(first: c_int) {
    // SAFETY: the caller's promise.
    unsafe {
        if libc::syscall(libc::SYS_close_range, first, c_int::MAX, 0) != 0 {
            for descriptor in first..=u16::MAX.into() {
                libc::close(descriptor);
            }
        }
    }
}
