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
