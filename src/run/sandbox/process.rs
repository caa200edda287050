//! Starts a process, and ends it together with everything that it started.

use std::ffi::{CString, OsStr, OsString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::Arc;
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::{Pid, PidfdFlags, Signal, WaitId, WaitIdOptions, WaitOptions};

use super::cores::{self, CoreClaim};
use super::scratch::GroupSlot;
use super::user::Identity;
use crate::language::CommandLine;
use crate::run::shared::setup::ChildSetup;
use crate::run::shared::sys::{close_from, errno};
use crate::run::shared::warm::ChildReport;
use crate::run::{Ending, RunError};

/// The leader of a process group. Dropping it ends the group.
pub struct Process {
    pub id: Pid,
    pub parent: Arc<dyn Parent>,
    /// Where the cleaner finds the group, should the grader be killed.
    pub slot: GroupSlot,
    /// The core to which it is tied for now.
    pub core: Option<CoreClaim>,
    ended: bool,
}

/// The process that started a run, and so learns how it ends: the grader, or a warm runtime.
pub trait Parent: Send + Sync {
    /// Becomes readable when the child has exited. Older kernels have no such handle.
    fn exit_handle(&self) -> Option<BorrowedFd<'_>>;
    /// Waits for news of the child. Once it has started, the next news is how it ended.
    fn next_report(&self) -> io::Result<ChildReport>;
}

/// The grader as the parent, with the child's id and exit handle.
struct DirectParent(Pid, Option<OwnedFd>);

impl Process {
    /// `command` holds the whole environment. The process gets `socket` as descriptor 3.
    pub fn spawn(
        command: &CommandLine,
        identity: Identity,
        mut setup: ChildSetup,
        socket: Option<c_int>,
        slot: GroupSlot,
    ) -> Result<Self, RunError> {
        let text = |text: &OsStr| CString::new(text.as_encoded_bytes()).map_err(io::Error::other);
        let variable = |(name, value): &(String, OsString)| text(&[name.as_ref(), &**value].join("=".as_ref()));
        let args = [command.program.as_os_str()].into_iter().chain(command.args.iter().map(AsRef::as_ref));
        let args = args.map(text).collect::<io::Result<Vec<_>>>()?;
        let env = command.env.iter().map(variable).collect::<io::Result<Vec<_>>>()?;
        let pointers = |texts: &[CString]| texts.iter().map(|text| text.as_ptr()).chain([std::ptr::null()]).collect();
        let (argv, envp): (Vec<_>, Vec<_>) = (pointers(&args), pointers(&env));
        let mut failure = None;
        let mut child: &mut dyn FnMut() = &mut || {
            slot.set(rustix::process::getpid());
            // This thread may be tied to a core for another run.
            cores::place(None, None);
            // SAFETY: only the new process calls this, and both lists hold C strings and end in null.
            let run = |()| unsafe { execute([&argv, &envp], &mut setup, socket) };
            failure = Some(identity.assume().map_or_else(RunError::from, run));
        };

        let mut stack = Vec::<u128>::with_capacity(4096);
        let top = stack.spare_capacity_mut().as_mut_ptr_range().end.cast();
        // Borrowing our memory, as `vfork` does, costs the same however large the grader has grown.
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: this thread is suspended until the child has left `child_main`, so the stack and `child`
        // outlive their use and nothing else touches them.
        let id = unsafe { libc::clone(child_main, top, flags, (&raw mut child).cast()) };
        let id = Pid::from_raw(id.max(0)).ok_or_else(io::Error::last_os_error)?;
        let parent = DirectParent(id, rustix::process::pidfd_open(id, PidfdFlags::empty()).ok());
        // Made even after a failure, since dropping it reaps the child.
        let process = Self::new(id, Arc::new(parent), slot);
        failure.map_or(Ok(process), Err)
    }

    pub fn new(id: Pid, parent: Arc<dyn Parent>, slot: GroupSlot) -> Self {
        slot.set(id);
        Self { id, parent, slot, core: None, ended: false }
    }

    pub fn give_all_cores(&mut self) {
        if self.core.take().is_some() {
            cores::place_group(self.id, None);
        }
    }

    /// For when there is no [`Parent::exit_handle`].
    pub fn has_exited(&self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(rustix::process::waitid(WaitId::Pid(self.id), options), Ok(None))
    }

    /// Ends the whole group and waits until it is gone. The first call gives how the leader ended, and its CPU time.
    pub fn end(&mut self) -> io::Result<(Ending, Duration)> {
        if std::mem::replace(&mut self.ended, true) {
            return Ok((Ending::Stopped, Duration::ZERO));
        }
        // The leader is not yet reaped, so the number is still this group's.
        let _ = rustix::process::kill_process_group(self.id, Signal::KILL);
        self.slot.clear();
        let report = self.parent.next_report();
        // The grader is a subreaper, so the orphans are its children now.
        while matches!(rustix::process::waitpgid(self.id, WaitOptions::empty()), Ok(_) | Err(Errno::INTR)) {}
        let ChildReport { code, status, cpu_microseconds, .. } = report?;
        let ending = if code == libc::CLD_EXITED { Ending::Exited(status) } else { Ending::Signalled(status) };
        Ok((ending, Duration::from_micros(cpu_microseconds as u64)))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

impl Parent for DirectParent {
    fn exit_handle(&self) -> Option<BorrowedFd<'_>> {
        self.1.as_ref().map(AsFd::as_fd)
    }

    fn next_report(&self) -> io::Result<ChildReport> {
        ChildReport::wait_for(self.0.as_raw_pid(), true).map_err(io::Error::from_raw_os_error)
    }
}

extern "C" fn child_main(child: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its own closure, and is suspended meanwhile.
    unsafe { (*child.cast::<&mut dyn FnMut()>())() };
    1
}

/// Runs in the new process, on the grader's memory, so it neither allocates nor locks. Returns only on failure.
///
/// # Safety
/// Only for a new process, with lists of C strings that end in null.
unsafe fn execute([argv, envp]: [&[*const c_char]; 2], setup: &mut ChildSetup, socket: Option<c_int>) -> RunError {
    // SAFETY: the caller's promise. A new process has signal actions and descriptors of its own.
    unsafe {
        if let Err(number) = setup.apply() {
            return io::Error::from_raw_os_error(number).into();
        }
        // Ignored and blocked signals would be inherited from whatever started the grader.
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGPIPE, libc::SIGTERM, libc::SIGXFSZ] {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), std::ptr::null_mut());
        libc::umask(0o022);
        if let Some(socket) = socket {
            libc::dup2(socket, 3);
            libc::fcntl(3, libc::F_SETFD, 0);
        }
        close_from(3 + c_int::from(socket.is_some()));
        // Another new process may hold the freshly written program open for a moment.
        for _ in 0..2000 {
            libc::execve(argv[0], argv.as_ptr(), envp.as_ptr());
            if errno() != libc::ETXTBSY {
                break;
            }
            libc::usleep(1000);
        }
    }
    RunError::CannotStart(io::Error::last_os_error())
}
