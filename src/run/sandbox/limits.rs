//! Measures a run against its limits, and gives the kernel looser ones that hold between measurements.

use std::time::{Duration, Instant};

use rustix::process::{Pid, Resource};

use super::{Cell, group, signals};
use crate::exercise::Limits;
use crate::run::{Limit, RunError};

const MEGABYTE: u64 = 1 << 20;
const INTERVAL: Duration = Duration::from_millis(10);
/// A longer gap between looks means that the grader itself was held up.
const LONGEST_GAP: Duration = Duration::from_millis(200);
/// A run that takes this many times its CPU limit was starved by the machine, and proves nothing.
const SLOWDOWN: u32 = 100;
/// The idle limit starts afresh at each input, but a whole run may pause for only this many times as long.
const LONGEST_PAUSES: u32 = 40;
/// An imitation of Linux counts its own work, and any wait for a real core, as the program's processor time.
const IMITATION_OVERHEAD: u32 = 5;

pub struct Meter {
    pub limits: Limits,
    last: Instant,
    due: Instant,
    /// Time in which it ran, or was ready to.
    busy: Duration,
    was_idle: bool,
    /// Since it last asked for input, and before that.
    idle: Duration,
    earlier_idle: Duration,
    pub cpu: Duration,
    /// How much of that it had used when it last asked for input.
    earlier_cpu: Duration,
    /// Its processor time may include waits for a core, and the limit does not yet allow for that.
    is_inflated: bool,
}

impl Meter {
    pub fn new(limits: Limits) -> Self {
        let limits = Limits { cpu: cpu_allowed(&limits), ..limits };
        let (last, none) = (Instant::now(), Duration::ZERO);
        Self {
            limits,
            last,
            due: last + INTERVAL,
            busy: none,
            was_idle: false,
            idle: none,
            earlier_idle: none,
            cpu: none,
            earlier_cpu: none,
            is_inflated: group::is_imitation(),
        }
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    /// `idle` says that no thread is running or ready to run, so waiting for a core is never counted as idle.
    pub fn measure(&mut self, leader: Pid, cell: &Cell, idle: bool) -> Result<Option<Limit>, RunError> {
        let now = Instant::now();
        let gap = (now - std::mem::replace(&mut self.last, now)).min(LONGEST_GAP);
        // On a busy machine looks are far apart, and a gap that began with work may have been spent waiting for a core.
        let stayed_idle = std::mem::replace(&mut self.was_idle, idle) && idle;
        *(if stayed_idle { &mut self.idle } else { &mut self.busy }) += gap;
        if cell.passes_signals() {
            signals::pass_on(leader, cell);
        }
        let usage = group::usage(leader, self.limits.memory_mb.saturating_mul(MEGABYTE));
        self.cpu = self.cpu.max(usage.cpu);
        if self.cpu > self.limits.cpu && std::mem::take(&mut self.is_inflated) {
            // Half, since the program itself competes with the measurement.
            self.limits.cpu = self.limits.cpu.saturating_mul((slowdown() / 2).clamp(1, SLOWDOWN));
        }
        let excesses = [
            (Limit::Tasks, usage.tasks > self.limits.tasks),
            (Limit::Memory, usage.memory_bytes >> 20 >= self.limits.memory_mb),
            (Limit::Disk, cell.is_over(self.limits.disk_mb, usage.unlisted_bytes)),
            (Limit::Cpu, self.cpu > self.limits.cpu),
            (Limit::Idle, self.idle > self.limits.idle),
            (Limit::Idle, self.earlier_idle > self.limits.idle.saturating_mul(LONGEST_PAUSES)),
        ];
        self.due = now + (now.elapsed() * 10).clamp(INTERVAL, LONGEST_GAP);
        let longest = self.limits.cpu.saturating_mul(SLOWDOWN).saturating_add(self.limits.idle);
        if self.busy > longest + Duration::from_secs(60) {
            return Err(RunError::Starved);
        }
        Ok(excesses.into_iter().find(|(_, over)| *over).map(|(limit, _)| limit))
    }

    /// Starts the idle limit afresh, since a program that asks for input is not stuck.
    pub fn asked_for_input(&mut self) {
        self.earlier_idle += std::mem::take(&mut self.idle);
        (self.was_idle, self.earlier_cpu) = (false, self.cpu);
    }

    /// Whether most of this limit was used since it last asked for input.
    pub fn is_stuck(&self, limit: Limit) -> bool {
        match limit {
            Limit::Cpu => self.earlier_cpu < self.limits.cpu / 2,
            Limit::Idle => self.idle > self.limits.idle,
            _ => false,
        }
    }

    /// Takes back idle time that turned out to be a wait for input.
    pub fn excuse(&mut self, time: Duration) {
        self.idle = self.idle.saturating_sub(time);
    }
}

fn cpu_allowed(limits: &Limits) -> Duration {
    limits.cpu.saturating_mul(if group::is_imitation() { IMITATION_OVERHEAD } else { 1 })
}

/// How many times longer work takes now than it would with a core to itself. A busy loop sees its clock jump.
fn slowdown() -> u32 {
    const SAMPLE: Duration = Duration::from_millis(50);
    const JUMP: Duration = Duration::from_micros(200);
    let start = Instant::now();
    let (mut last, mut running) = (start, Duration::ZERO);
    while running < SAMPLE && last - start < SAMPLE * SLOWDOWN {
        let before = std::mem::replace(&mut last, Instant::now());
        running += (last - before).min(JUMP);
    }
    (last - start).div_duration_f64(running) as u32
}

/// Each resource and its limit, as `ChildSetup` takes them.
pub fn kernel_limits(limits: &Limits, own_user: bool) -> [[u64; 2]; 8] {
    let tasks = limits.tasks as u64;
    // A shared user's limit counts the other runs too. It is set high, so that the meter is what stops a flood.
    let all_tasks =
        if own_user { 2 * tasks } else { group::machine_load().map_or(u64::MAX, |(now, _)| now + tasks + 2048) };
    let stack = 8 * MEGABYTE;
    // The kernel counts whole ticks for this, which on a busy machine can come to more than the time really used.
    let margin = if group::is_imitation() { 2 * SLOWDOWN } else { 3 };
    [
        (Resource::Cpu, cpu_allowed(limits).saturating_mul(margin).as_secs().saturating_add(3)),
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
