//! Prepares one run, with its terminal, environment, rules and limits, and starts it warm or cold.

use std::ffi::OsString;
use std::fs::File;
use std::io::Write;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::cell::Cell;
use super::confine::{Grant, Identity};
use super::live::{Live, SharedFiles};
use super::process::{Process, Spawn};
use super::shared::entry::{Entry, Instruction, LONGEST_FILTER};
use super::shared::steering;
use super::steer::Steerer;
use super::terminal::Terminal;
use super::warm::{self, Runtime};
use super::{Kit, Launch, RunError, Runner, group};
use crate::exercise::Limits;
use crate::language::CommandLine;

const MEGABYTE: u64 = 1 << 20;
/// A cell keeps a runtime for each of the last few sets of imports.
const RUNTIMES_KEPT: usize = 6;

type Variables = Vec<(String, OsString)>;

/// One command, and all that it is given.
pub struct Job<'a> {
    pub kit: &'a Kit,
    pub command: &'a CommandLine,
    pub support: Option<&'a Path>,
    pub launch: &'a Launch,
}

impl Runner {
    pub(super) fn begin(&self, cell: &mut Cell, job: &Job<'_>) -> Result<Live, RunError> {
        let launch = job.launch;
        let terminal = Terminal::open(cell.owner(), launch.merge_stderr)?;
        let mut variables: Variables = launch.env.iter().map(|(name, value)| (name.clone(), value.into())).collect();
        let mut shared = SharedFiles::default();
        if let Some(settings) = &launch.steering {
            let (file, path) = cell.shared_file("steer")?.into_parts();
            variables.push((steering::VARIABLE.to_string_lossy().into(), path.as_os_str().into()));
            shared.steering = Some((Steerer::new(file, settings)?, path));
        }
        if let Some(call) = &launch.call {
            let mut file = cell.shared_file("call")?;
            file.write_all(&serde_json::to_vec(call).map_err(std::io::Error::other)?)?;
            variables.push(("GRADER_CALL".into(), file.path().into()));
            shared.call = Some(file.into_temp_path());
        }

        let rules = self.rules(cell, job, &terminal, &shared)?;
        let folder = File::open(&cell.work)?;
        let mut entry = entry(&terminal, &folder);
        entry.rules = rules.as_ref().map_or(-1, AsRawFd::as_raw_fd);
        entry.limits = backstops(&launch.limits, cell.user.is_some());
        entry.filter_length = self.confinement.filter.len();
        entry.filter[..entry.filter_length].copy_from_slice(&self.confinement.filter);
        let passage = job.kit.needs_passage || !launch.readable.is_empty();
        let identity = self.confinement.identity(cell.user.as_ref(), passage);

        let process = match self.fork(cell, job, identity, &entry, &variables) {
            Some(process) => process,
            None => {
                let mut env = self.environment(cell, job, job.command.steered_natively && launch.steering.is_some());
                env.retain(|(name, _)| variables.iter().all(|(given, _)| given != name));
                env.extend(variables);
                let own = launch.args.iter().map(AsRef::as_ref);
                let args = job.command.args.iter().map(AsRef::as_ref).chain(own).collect();
                let spawn = Spawn {
                    program: &job.command.program,
                    args,
                    env: &env,
                    identity,
                    entry: &mut entry,
                    channel: None,
                };
                Process::spawn(spawn, self.scratch.reserve()?)?
            }
        };
        Ok(Live::new(process, terminal, shared, cell, launch.limits)?)
    }

    fn rules(
        &self,
        cell: &Cell,
        job: &Job<'_>,
        terminal: &Terminal,
        shared: &SharedFiles,
    ) -> Result<Option<OwnedFd>, RunError> {
        let own = [&*cell.built, &self.preload].into_iter().chain(job.support);
        let readable = own.chain(job.launch.readable.iter().map(AsRef::as_ref)).map(Grant::read);
        let writable = [&*cell.work, &terminal.path].into_iter().chain(shared.paths()).map(Grant::write);
        let grants = readable.chain(writable).collect::<Result<Vec<_>, _>>()?;
        Ok(self.confinement.rules(grants.iter().chain(&job.kit.grants))?)
    }

    /// Nothing is inherited from the grader's own.
    fn environment(&self, cell: &Cell, job: &Job<'_>, preload: bool) -> Variables {
        let mut path = OsString::new();
        if let Some(tools) = job.kit.toolchain.program.parent() {
            path.extend([tools.as_os_str(), ":".as_ref()]);
        }
        path.push("/usr/bin:/bin");
        let fixed =
            [("LANG", "C.UTF-8"), ("TZ", "UTC"), ("TERM", "xterm"), ("USER", "student"), ("LOGNAME", "student")];
        let mut env: Variables = fixed.map(|(name, value)| (name.into(), value.into())).into();
        env.extend([
            ("PATH".into(), path),
            ("HOME".into(), (&cell.work).into()),
            ("TMPDIR".into(), (&cell.work).into()),
        ]);
        // A warm runtime serves many programs, so its arguments cannot name one.
        env.extend(job.support.map(|_| ("GRADER_BUILT".into(), (&cell.built).into())));
        if preload {
            env.push(("LD_PRELOAD".into(), (&self.preload).into()));
        }
        env.extend(job.command.env.iter().cloned());
        env
    }

    /// `None` when this run has to start cold, which changes nothing but its speed.
    fn fork(
        &self,
        cell: &mut Cell,
        job: &Job<'_>,
        identity: Identity,
        entry: &Entry,
        variables: &Variables,
    ) -> Option<Process> {
        if !job.command.warm || job.kit.cold.load(Relaxed) {
            return None;
        }
        let payload = warm::payload(variables, &job.launch.args)?;
        let listing = self.scratch.reserve().ok()?;
        let kept = cell.runtimes.iter().position(|(command, user, _)| command == job.command && *user == identity);
        let runtime = match kept {
            Some(index) => Some(cell.runtimes.remove(index).2),
            None => self.start_runtime(cell, job, identity).ok().map(Arc::new),
        };
        let steered_natively = job.command.steered_natively && job.launch.steering.is_some();
        let forked = runtime.and_then(|runtime| Some((runtime.fork(entry, steered_natively, &payload).ok()?, runtime)));
        let Some((id, runtime)) = forked else {
            job.kit.cold.fetch_or(kept.is_none(), Relaxed);
            return None;
        };
        cell.runtimes.push((job.command.clone(), identity, runtime.clone()));
        cell.runtimes.drain(..cell.runtimes.len().saturating_sub(RUNTIMES_KEPT));
        Some(Process::forked(id, runtime, listing))
    }

    /// It runs only the toolchain's code and ours, away from the student's folder.
    fn start_runtime(&self, cell: &Cell, job: &Job<'_>, identity: Identity) -> Result<Runtime, RunError> {
        let (ours, theirs) = warm::socket_pair()?;
        let (terminal, root) = (Terminal::open(cell.owner(), false)?, File::open("/")?);
        let mut env = self.environment(cell, job, true);
        env.push(("GRADER_WARM".into(), "1".into()));
        let spawn = Spawn {
            program: &job.command.program,
            args: job.command.args.iter().map(AsRef::as_ref).collect(),
            env: &env,
            identity,
            entry: &mut entry(&terminal, &root),
            channel: Some(theirs.as_raw_fd()),
        };
        // It is not listed for the janitor: it ends its fork, and then itself, when the grader goes.
        let process = Process::spawn(spawn, self.scratch.reserve()?)?;
        process.unlist();
        Ok(Runtime::new(ours, process, terminal))
    }
}

/// An entry with no restrictions yet.
fn entry(terminal: &Terminal, folder: &File) -> Entry {
    Entry {
        terminal: terminal.device.as_raw_fd(),
        stderr: terminal.stderr().as_raw_fd(),
        folder: folder.as_raw_fd(),
        rules: -1,
        limits: [[0, u64::MAX]; 8],
        filter_length: 0,
        filter: [Instruction::default(); LONGEST_FILTER],
    }
}

/// The grader measures a run against its limits. These looser ones hold between its looks.
fn backstops(limits: &Limits, own_user: bool) -> [[u64; 2]; 8] {
    use rustix::process::Resource;
    let tasks = limits.tasks as u64;
    // A shared user's limit counts the other jobs too, so it must never be what stops a flood.
    let all_tasks =
        if own_user { 2 * tasks } else { group::machine_load().map_or(u64::MAX, |(now, _)| now + tasks + 2048) };
    let stack = 8 * MEGABYTE;
    [
        (Resource::Cpu, limits.cpu.as_secs() + 2),
        // Counts what is reserved, threads' stacks included, and not only what is used.
        (Resource::Data, limits.memory_mb.saturating_mul(2 * MEGABYTE).saturating_add(2 * tasks * stack)),
        (Resource::Fsize, limits.disk_mb.saturating_add(1).saturating_mul(MEGABYTE)),
        (Resource::Nproc, all_tasks),
        (Resource::Nofile, 1024),
        (Resource::Stack, stack),
        (Resource::Core, 0),
        (Resource::Memlock, 0),
    ]
    .map(|(resource, limit)| {
        [resource as u64, limit.min(rustix::process::getrlimit(resource).maximum.unwrap_or(u64::MAX))]
    })
}
