//! Measures a run against its limits.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::{Limit, RunError, group, tree};
use crate::exercise::Limits;

const INTERVAL: Duration = Duration::from_millis(10);
/// A longer gap between looks means that the grader itself was held up.
const LONGEST_GAP: Duration = Duration::from_millis(200);
/// A run that got less than this share of a core has told us nothing.
const SLOWDOWN: u32 = 100;

pub struct Meter {
    pub limits: Limits,
    folder: PathBuf,
    most_bytes: u64,
    last: Instant,
    due: Instant,
    wall: Duration,
    idle: Duration,
    pub cpu: Duration,
}

impl Meter {
    pub fn new(limits: Limits, folder: PathBuf, given_bytes: u64) -> Self {
        let most_bytes = limits.disk_mb.saturating_mul(1 << 20).saturating_add(given_bytes);
        let (last, none) = (Instant::now(), Duration::ZERO);
        Self { limits, folder, most_bytes, last, due: last + INTERVAL, wall: none, idle: none, cpu: none }
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    /// `idle` says that no thread is running or ready to run, so a busy machine never counts.
    pub fn measure(&mut self, leader: Pid, idle: bool) -> Result<Option<Limit>, RunError> {
        let now = Instant::now();
        let gap = (now - std::mem::replace(&mut self.last, now)).min(LONGEST_GAP);
        self.wall += gap;
        self.idle += if idle { gap } else { Duration::ZERO };
        let usage = group::usage(leader);
        self.cpu = self.cpu.max(usage.cpu);
        let excesses = [
            (Limit::Tasks, usage.tasks > self.limits.tasks),
            (Limit::Memory, usage.memory_bytes >> 20 >= self.limits.memory_mb),
            (Limit::Disk, self.folder_is_over(usage.unlisted_bytes)),
            (Limit::Cpu, self.cpu > self.limits.cpu),
            (Limit::Idle, self.idle > self.limits.idle),
        ];
        self.due = now + (now.elapsed() * 10).clamp(INTERVAL, LONGEST_GAP);
        if self.wall
            > self.limits.cpu.saturating_mul(SLOWDOWN).saturating_add(self.limits.idle) + Duration::from_secs(60)
        {
            return Err(RunError::Starved);
        }
        Ok(excesses.into_iter().find(|(_, over)| *over).map(|(limit, _)| limit))
    }

    pub fn folder_is_over(&self, other_bytes: u64) -> bool {
        tree::size(&self.folder, self.most_bytes).saturating_add(other_bytes) > self.most_bytes
    }

    /// Takes back idle time that turned out to be a wait for input.
    pub fn excuse(&mut self, time: Duration) {
        self.idle = self.idle.saturating_sub(time);
    }
}
