//! Keeps a run's first moments on one core with the thread that follows it.
//!
//! The two take turns, and waking each other across cores leaves a fifth of the time idle. A run that is still going
//! at the first measurement of its limits gets every core back, so no limit depends on this.

use std::cell::Cell;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use super::group;

/// Those that the grader may use. It is read before any thread is tied to one.
pub(super) static ALL: LazyLock<CpuSet> = LazyLock::new(|| sched_getaffinity(None).unwrap_or_default());
static IS_CLAIMED: [AtomicBool; CpuSet::MAX_CPU] = [const { AtomicBool::new(false) }; CpuSet::MAX_CPU];

thread_local! {
    static HAS_CLAIM: Cell<bool> = const { Cell::new(false) };
}

/// The calling thread stays on this core until it drops this.
pub struct CoreClaim(pub usize);

impl CoreClaim {
    /// Prefers the core that the thread is on. `None` when the grader's other threads have them all.
    pub fn new() -> Option<Self> {
        let cores = [sched_getcpu()].into_iter().chain(0..CpuSet::MAX_CPU).filter(|_| !HAS_CLAIM.get());
        let core = cores
            .filter(|&core| core < CpuSet::MAX_CPU && ALL.is_set(core))
            .find(|&core| !IS_CLAIMED[core].swap(true, Relaxed))?;
        HAS_CLAIM.set(true);
        place(None, Some(core));
        Some(Self(core))
    }
}

impl Drop for CoreClaim {
    fn drop(&mut self) {
        place(None, None);
        HAS_CLAIM.set(false);
        IS_CLAIMED[self.0].store(false, Relaxed);
    }
}

/// Ties a thread to one core, or frees it. A container may refuse, which only costs time.
pub fn place(thread: Option<Pid>, core: Option<usize>) {
    let mut cores = if core.is_some() { CpuSet::new() } else { *ALL };
    core.into_iter().for_each(|core| cores.set(core));
    let _ = sched_setaffinity(thread, &cores);
}

/// The same for every thread of a run.
pub fn place_group(leader: Pid, core: Option<usize>) {
    group::threads(leader, true).into_iter().for_each(|(_, thread)| place(Pid::from_raw(thread), core));
}
