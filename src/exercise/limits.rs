//! What one run of a program may use.

use std::time::Duration;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    pub cpu: Duration,
    /// Time spent asleep or blocked on anything but the input.
    pub idle: Duration,
    pub memory_mb: u64,
    /// Standard output and standard error together.
    pub output_bytes: usize,
    pub disk_mb: u64,
    /// Processes and threads together.
    pub tasks: usize,
}

impl Limits {
    /// The more generous of each.
    pub fn widest(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            idle: self.idle.max(other.idle),
            memory_mb: self.memory_mb.max(other.memory_mb),
            output_bytes: self.output_bytes.max(other.output_bytes),
            disk_mb: self.disk_mb.max(other.disk_mb),
            tasks: self.tasks.max(other.tasks),
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            cpu: Duration::from_secs(2),
            idle: Duration::from_secs(15),
            memory_mb: 512,
            output_bytes: 1 << 20,
            disk_mb: 64,
            tasks: 128,
        }
    }
}
