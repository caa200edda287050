//! When to look at a running program.
//!
//! Nothing announces that a program has begun to wait, so the grader must look, and each look interrupts the
//! program. Output wakes the grader at once. These pauses decide how soon a wait is noticed, never whether it is.

use std::time::{Duration, Instant};

/// A read follows its prompt sooner than a timer could wake us.
const PROMPT_TO_READ: Duration = Duration::from_micros(100);
const SOONEST: Duration = Duration::from_micros(50);
const LATEST: Duration = Duration::from_millis(2);

/// Spaces out the looks of one turn.
pub struct PollTimer {
    /// How long the program is left alone at the start of the turn.
    delay: Duration,
    has_printed: bool,
    last_sign: Instant,
}

impl PollTimer {
    pub fn new(delay: Duration) -> Self {
        Self { delay, has_printed: false, last_sign: Instant::now() }
    }

    pub fn printed(&mut self) {
        (self.has_printed, self.last_sign) = (true, Instant::now());
    }

    /// The time until the next look. It is short just after output, and grows while the program is quiet.
    pub fn pause(&self) -> Duration {
        let quiet = self.last_sign.elapsed();
        if self.has_printed && quiet < PROMPT_TO_READ {
            // Its output may have woken us on its own core.
            std::thread::yield_now();
            return Duration::ZERO;
        }
        let expected = if self.has_printed { Duration::ZERO } else { self.delay.saturating_sub(quiet) };
        expected.max(quiet / 3).clamp(SOONEST, LATEST)
    }

    /// The delay for the next turn. A program that prompted will do so again, and its prompt will wake us.
    pub fn next_delay(&self) -> Duration {
        if self.has_printed { LATEST } else { (self.last_sign.elapsed() * 2 / 3).min(LATEST) }
    }
}
