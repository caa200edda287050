//! Measures a run against its limits, and gives the kernel looser ones that hold between measurements.

use std::time::{Duration, Instant};

use rustix::process::{Pid, Resource};

use super::{Cell, group};
use crate::exercise::Limits;
use crate::run::{Limit, RunError};

const MEGABYTE: u64 = 1 << 20;
const INTERVAL: Duration = Duration::from_millis(10);
/// A longer gap between looks means that the grader itself was held up.
const LONGEST_GAP: Duration = Duration::from_millis(200);
/// A run that takes this many times its CPU limit was starved by the machine, and proves nothing.
const SLOWDOWN: u32 = 100;

pub struct Meter {
    pub limits: Limits,
    last: Instant,
    due: Instant,
    wall: Duration,
    idle: Duration,
    pub cpu: Duration,
}

impl Meter {
    pub fn new(limits: Limits) -> Self {
        let (last, none) = (Instant::now(), Duration::ZERO);
        Self { limits, last, due: last + INTERVAL, wall: none, idle: none, cpu: none }
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    /// `idle` says that no thread is running or ready to run, so waiting for a core is never counted as idle.
    pub fn measure(&mut self, leader: Pid, cell: &Cell, idle: bool) -> Result<Option<Limit>, RunError> {
        let now = Instant::now();
        let gap = (now - std::mem::replace(&mut self.last, now)).min(LONGEST_GAP);
        self.wall += gap;
        self.idle += if idle { gap } else { Duration::ZERO };
        let usage = group::usage(leader);
        self.cpu = self.cpu.max(usage.cpu);
        let excesses = [
            (Limit::Tasks, usage.tasks > self.limits.tasks),
            (Limit::Memory, usage.memory_bytes >> 20 >= self.limits.memory_mb),
            (Limit::Disk, cell.is_over(self.limits.disk_mb, usage.unlisted_bytes)),
            (Limit::Cpu, self.cpu > self.limits.cpu),
            (Limit::Idle, self.idle > self.limits.idle),
        ];
        self.due = now + (now.elapsed() * 10).clamp(INTERVAL, LONGEST_GAP);
        let longest = self.limits.cpu.saturating_mul(SLOWDOWN).saturating_add(self.limits.idle);
        if self.wall > longest + Duration::from_secs(60) {
            return Err(RunError::Starved);
        }
        Ok(excesses.into_iter().find(|(_, over)| *over).map(|(limit, _)| limit))
    }

    /// Takes back idle time that turned out to be a wait for input.
    pub fn excuse(&mut self, time: Duration) {
        self.idle = self.idle.saturating_sub(time);
    }
}

/// Each resource and its limit, as `ChildSetup` takes them.
pub fn kernel_limits(limits: &Limits, own_user: bool) -> [[u64; 2]; 8] {
    let tasks = limits.tasks as u64;
    // A shared user's limit counts the other runs too. It is set high, so that the meter is what stops a flood.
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
