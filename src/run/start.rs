//! Prepares one run, with its terminal, environment, rules and limits, and starts it warm or cold.

use std::ffi::OsString;
use std::fs::File;
use std::io::Write;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;

use super::cell::Cell;
use super::confine::{Grant, Identity};
use super::live::{Live, SharedFiles};
use super::process::{Process, Spawn};
use super::shared::setup::{ChildSetup, Instruction, LONGEST_FILTER};
use super::shared::steering;
use super::steer::Steerer;
use super::terminal::Terminal;
use super::{Kit, Launch, RunError, Runner, group};
use crate::exercise::Limits;
use crate::language::CommandLine;

const MEGABYTE: u64 = 1 << 20;

pub type Variables = Vec<(String, OsString)>;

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
        let mut entry = entry(&terminal, &folder, &self.confinement.filters.whole);
        entry.rules = rules.as_ref().map_or(-1, AsRawFd::as_raw_fd);
        entry.limits = backstops(&launch.limits, cell.user.is_some());
        let identity = self.identity(cell, job);

        let process = match self.fork(cell, job, entry, &variables) {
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

    pub(super) fn identity(&self, cell: &Cell, job: &Job<'_>) -> Identity {
        self.confinement.identity(cell.user.as_ref(), job.kit.needs_passage || !job.launch.readable.is_empty())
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
    pub(super) fn environment(&self, cell: &Cell, job: &Job<'_>, preload: bool) -> Variables {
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
        if job.support.is_some() {
            env.extend([("GRADER_BUILT".into(), (&cell.built).into()), ("GRADER_FOLDER".into(), (&cell.work).into())]);
        }
        if preload {
            env.push(("LD_PRELOAD".into(), (&self.preload).into()));
        }
        env.extend(job.command.env.iter().cloned());
        env
    }
}

/// An entry with no rules about files and no limits yet.
pub fn entry(terminal: &Terminal, folder: &File, filter: &[Instruction]) -> ChildSetup {
    let unfiltered = ChildSetup {
        terminal: terminal.device.as_raw_fd(),
        stderr: terminal.stderr().as_raw_fd(),
        folder: folder.as_raw_fd(),
        rules: -1,
        limits: [[0, u64::MAX]; 8],
        filter_length: 0,
        filter: [Instruction::default(); LONGEST_FILTER],
    };
    unfiltered.with_filter(filter)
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
