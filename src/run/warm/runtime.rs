//! A runtime that has started once, and forks for each run.
//!
//! It holds no student's code and no expected output: a fork reads its program only after it has
//! entered confinement. The other side is `preload/server.rs`.

use std::ffi::OsString;
use std::io::{self, IoSlice};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rustix::net::sockopt::{Timeout, set_socket_timeout};
use rustix::net::{
    AddressFamily, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags, SocketFlags, SocketType, socketpair,
};
use rustix::process::Pid;

use crate::common::lock;
use crate::language::CommandLine;
use crate::run::RunError;
use crate::run::sandbox::{Cell, Identity, Job, Parent, Process, Sandbox, cores};
use crate::run::shared::setup::ChildSetup;
use crate::run::shared::warm::{ChildReport, DESCRIPTORS, ForkRequest, PAYLOAD_BYTES};
use crate::run::terminal::Terminal;

const SLOWEST_ANSWER: Duration = Duration::from_secs(60);
/// A runtime reads variables such as these only as it starts.
const READ_AT_START: &[&str] = &["PYTHON", "NODE", "JAVA", "JDK", "LANG", "LC_", "TZ", "LD_", "HOME", "PATH"];

pub struct WarmRuntime {
    pub command: CommandLine,
    pub identity: Identity,
    socket: OwnedFd,
    process: Process,
    /// Where it makes its forks.
    core: Mutex<Option<usize>>,
    /// It starts on a terminal like any run's, so that it sets its streams up in the same way.
    _terminal: Terminal,
}

/// A run's own variables and arguments, or `None` if only a cold start can be given them.
pub fn payload(env: &[(String, OsString)], args: &[String]) -> Option<Vec<u8>> {
    let variables = env.iter().map(|(name, value)| format!("{name}={}", value.display()));
    let list = |items: Vec<String>| {
        let plain = items.iter().all(|item| !item.contains(['\0', '\x1e', '\x1f']));
        plain.then(|| items.into_iter().map(|item| item + "\x1f").collect::<String>())
    };
    let payload = [list(variables.collect())?, list(args.to_vec())?].join("\x1e");
    let too_late = env.iter().any(|(name, _)| READ_AT_START.iter().any(|prefix| name.starts_with(prefix)));
    (payload.len() <= PAYLOAD_BYTES && !too_late).then(|| payload.into_bytes())
}

impl WarmRuntime {
    /// It runs only the toolchain's code and ours, away from the student's folder. This does not wait for it.
    pub fn start(sandbox: &Sandbox, cell: &Cell, job: &Job<'_>) -> Result<Arc<Self>, RunError> {
        let (socket, theirs) = socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?;
        set_socket_timeout(&socket, Timeout::Recv, Some(SLOWEST_ANSWER))?;
        let (terminal, root) = (Terminal::open(cell.owner(), false)?, std::fs::File::open("/")?);
        let (mut command, identity) = (sandbox.command(cell, job, true), sandbox.identity(cell, job));
        // Binding every symbol now spares each fork the work.
        command.env.extend(["GRADER_WARM", "LD_BIND_NOW"].map(|name| (name.into(), "1".into())));
        let setup = terminal.child_setup(&root).with_filter(&sandbox.filters.for_runtime);
        let process = Process::spawn(&command, identity, setup, Some(theirs.as_raw_fd()), sandbox.scratch.reserve()?)?;
        // The cleaner must not kill it. When the grader goes, the runtime ends its fork and then itself.
        process.slot.clear();
        Ok(Self {
            command: job.command.clone(),
            identity,
            socket,
            process,
            core: Mutex::default(),
            _terminal: terminal,
        }
        .into())
    }

    /// The `fork` that is running was made ahead, wherever the runtime then was.
    pub fn move_to(&self, core: Option<usize>, fork: Pid) {
        if std::mem::replace(&mut *lock(&self.core), core) != core {
            cores::place(Some(self.process.id), core);
            cores::place_group(fork, core);
        }
    }

    /// Gives the fork's id once it is confined.
    pub fn fork(&self, setup: ChildSetup, steered_natively: bool, payload: &[u8]) -> io::Result<Pid> {
        let (steered_natively, payload_length) = (steered_natively.into(), payload.len());
        let mut request = ForkRequest { setup, steered_natively, payload_length, payload: [0; PAYLOAD_BYTES] };
        request.payload[..payload.len()].copy_from_slice(payload);
        let numbers =
            [setup.terminal, setup.stderr, setup.folder, setup.rules].into_iter().filter(|number| *number >= 0);
        // SAFETY: the caller keeps the setup's descriptors open, and a request has no padding.
        let (descriptors, bytes): (Vec<_>, &[u8]) = unsafe {
            let bytes = std::slice::from_raw_parts((&raw const request).cast(), size_of::<ForkRequest>());
            (numbers.map(|number| BorrowedFd::borrow_raw(number)).collect(), bytes)
        };
        let mut room = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(DESCRIPTORS))];
        let mut control = SendAncillaryBuffer::new(&mut room);
        control.push(SendAncillaryMessage::ScmRights(&descriptors));
        rustix::net::sendmsg(&self.socket, &[IoSlice::new(bytes)], &mut control, SendFlags::NOSIGNAL)?;
        let report = self.next_report()?;
        let started = Pid::from_raw(report.started.max(0)).filter(|_| report.errno == 0);
        started.ok_or_else(|| io::Error::from_raw_os_error(report.errno))
    }
}

impl Parent for WarmRuntime {
    fn exit_handle(&self) -> Option<BorrowedFd<'_>> {
        Some(self.socket.as_fd())
    }

    fn next_report(&self) -> io::Result<ChildReport> {
        let mut bytes = [0_u8; size_of::<ChildReport>()];
        let (length, _) =
            rustix::io::retry_on_intr(|| rustix::net::recv(&self.socket, &mut bytes, RecvFlags::empty()))?;
        if length != bytes.len() {
            return Err(io::Error::other("the warm runtime has gone"));
        }
        // SAFETY: a report is only numbers.
        Ok(unsafe { std::mem::transmute::<[u8; size_of::<ChildReport>()], ChildReport>(bytes) })
    }
}
