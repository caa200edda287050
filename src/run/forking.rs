//! Keeps warm runtimes in the cells, and starts runs from them when it can.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::cell::Cell;
use super::process::{Process, Spawn};
use super::shared::setup::ChildSetup;
use super::start::{Job, Variables, entry};
use super::terminal::Terminal;
use super::warm::{self, Runtime};
use super::{RunError, Runner};

/// A cell keeps a runtime for each of the last few sets of imports.
const RUNTIMES_KEPT: usize = 6;

impl Job<'_> {
    fn may_fork(&self) -> bool {
        self.command.warm && !self.kit.cold.load(Relaxed)
    }
}

impl Runner {
    /// `None` when this run has to start cold, which changes nothing but its speed.
    pub(super) fn fork(
        &self,
        cell: &mut Cell,
        job: &Job<'_>,
        entry: ChildSetup,
        variables: &Variables,
    ) -> Option<Process> {
        let payload = job.may_fork().then(|| warm::payload(variables, &job.launch.args))??;
        let listing = self.scratch.reserve().ok()?;
        let identity = self.identity(cell, job);
        let kept = cell.runtimes.iter().position(|(command, user, _)| command == job.command && *user == identity);
        let runtime = match kept {
            Some(index) => Some(cell.runtimes.remove(index).2),
            None => self.start_runtime(cell, job).ok(),
        };
        let entry = entry.with_filter(&self.confinement.filters.for_fork);
        let steered_natively = job.command.steered_natively && job.launch.steering.is_some();
        let fork = |runtime: Arc<Runtime>| Some((runtime.fork(&entry, steered_natively, &payload).ok()?, runtime));
        let Some((id, runtime)) = runtime.and_then(fork) else {
            job.kit.cold.fetch_or(kept.is_none(), Relaxed);
            return None;
        };
        cell.runtimes.push((job.command.clone(), identity, runtime.clone()));
        cell.runtimes.drain(..cell.runtimes.len().saturating_sub(RUNTIMES_KEPT));
        Some(Process::forked(id, runtime, listing))
    }

    /// While a build waits for its runtime, the runs to come start theirs on the other cores.
    pub(super) fn warm_other_cells(&self, job: &Job<'_>) {
        let others = if job.may_fork() { self.expected_at_once.swap(0, Relaxed).saturating_sub(1) } else { 0 };
        let cells: Vec<_> = (0..others).flat_map(|_| self.lease(None)).collect();
        for mut cell in cells.into_iter().filter(|cell| cell.runtimes.is_empty()) {
            let identity = self.identity(&cell, job);
            let started = self.start_runtime(&cell, job);
            cell.runtimes.extend(started.map(|runtime| (job.command.clone(), identity, runtime)));
        }
    }

    /// It runs only the toolchain's code and ours, away from the student's folder. This does not wait for it.
    fn start_runtime(&self, cell: &Cell, job: &Job<'_>) -> Result<Arc<Runtime>, RunError> {
        let (ours, theirs) = warm::socket_pair()?;
        let (terminal, root) = (Terminal::open(cell.owner(), false)?, File::open("/")?);
        let mut env = self.environment(cell, job, true);
        // Binding every symbol now spares each fork the work.
        env.extend(["GRADER_WARM", "LD_BIND_NOW"].map(|name| (name.into(), "1".into())));
        let spawn = Spawn {
            program: &job.command.program,
            args: job.command.args.iter().map(AsRef::as_ref).collect(),
            env: &env,
            identity: self.identity(cell, job),
            entry: &mut entry(&terminal, &root, &self.confinement.filters.for_runtime),
            channel: Some(theirs.as_raw_fd()),
        };
        let process = Process::spawn(spawn, self.scratch.reserve()?)?;
        // The janitor must leave it be: it ends its fork, and then itself, when the grader goes.
        process.unlist();
        Ok(Runtime::new(ours, process, terminal).into())
    }
}
