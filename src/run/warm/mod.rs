//! Keeps runtimes that have already started, and forks runs from them when it can. Start at [`WarmRuntimes::fork`].
//!
//! A fork should behave as a cold start does. One difference is known: in Java, an order that depends on
//! identity hashes may differ between the two.

mod runtime;

use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use rustix::process::{PidfdFlags, getpid, pidfd_open};

use self::runtime::WarmRuntime;
use super::sandbox::cores::CoreClaim;
use super::sandbox::{Cell, Job, Process, Sandbox};
use super::shared::setup::ChildSetup;
use crate::common::lock;

/// A cell keeps a runtime for each of the last few sets of imports.
const RUNTIMES_KEPT: usize = 6;

#[derive(Default)]
pub struct WarmRuntimes {
    pub enabled: bool,
    /// By the number of their cell. The most recently used comes last.
    kept: Mutex<HashMap<usize, Vec<Arc<WarmRuntime>>>>,
    expected_at_once: AtomicUsize,
}

impl WarmRuntimes {
    pub fn new(is_wanted: bool) -> Self {
        // A warm runtime waits for its forks by handle, which older kernels and gVisor lack.
        Self { enabled: is_wanted && pidfd_open(getpid(), PidfdFlags::empty()).is_ok(), ..Self::default() }
    }

    pub fn expect_at_once(&self, runs: usize) {
        self.expected_at_once.store(runs, Relaxed);
    }

    /// `None` when this run has to start cold.
    pub fn fork(
        &self,
        sandbox: &Sandbox,
        cell: &Cell,
        job: &Job<'_>,
        setup: ChildSetup,
        variables: &[(String, OsString)],
    ) -> Option<Process> {
        let payload = self.may_fork(job).then(|| runtime::payload(variables, &job.launch.args))??;
        let slot = sandbox.scratch.reserve().ok()?;
        let identity = sandbox.identity(cell, job);
        let fits = |runtime: &mut Arc<WarmRuntime>| runtime.command == *job.command && runtime.identity == identity;
        let kept = lock(&self.kept).entry(cell.number).or_default().extract_if(.., fits).next();
        let is_new = kept.is_none();
        let setup = setup.with_filter(&sandbox.filters.for_fork);
        // A runtime counts the cores as it starts, so the claim comes after that.
        let fork = |runtime: Arc<WarmRuntime>| {
            Some((CoreClaim::new(), runtime.fork(setup, job.is_steered_natively(), &payload).ok()?, runtime))
        };
        let Some((core, id, runtime)) = kept.or_else(|| WarmRuntime::start(sandbox, cell, job).ok()).and_then(fork)
        else {
            job.installation.cannot_fork.fetch_or(is_new, Relaxed);
            return None;
        };
        runtime.move_to(core.as_ref().map(|core| core.0), id);
        let mut process = Process::new(id, runtime.clone(), slot);
        process.core = core;
        // Ending a runtime takes a while, so the oldest is dropped only after the lock is given up.
        let _oldest = lock(&self.kept).get_mut(&cell.number).and_then(|kept| {
            kept.push(runtime);
            (kept.len() > RUNTIMES_KEPT).then(|| kept.remove(0))
        });
        Some(process)
    }

    /// While a build waits for its runtime, the runs to come start theirs on the other cores.
    pub fn start_in_other_cells(&self, sandbox: &Sandbox, job: &Job<'_>) {
        let expected = self.expected_at_once.swap(0, Relaxed);
        let others = if self.may_fork(job) { expected.saturating_sub(1) } else { 0 };
        let cells: Vec<_> = (0..others).flat_map(|_| sandbox.take_cell(None)).collect();
        for cell in cells.into_iter().filter(|cell| lock(&self.kept).get(&cell.number).is_none_or(Vec::is_empty)) {
            let started = WarmRuntime::start(sandbox, &cell, job);
            lock(&self.kept).entry(cell.number).or_default().extend(started);
        }
    }

    fn may_fork(&self, job: &Job<'_>) -> bool {
        self.enabled && job.command.warm && !job.installation.cannot_fork.load(Relaxed)
    }
}
