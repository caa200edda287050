//! When to look at a running program.
//!
//! Nothing announces that a program has begun to wait, and each look interrupts it. Output does wake
//! the grader, so the pace only decides how soon a wait is noticed, never whether it is.

use std::time::{Duration, Instant};

/// A read follows its prompt sooner than a timer could wake us.
const PROMPT_TO_READ: Duration = Duration::from_micros(100);
const SOONEST: Duration = Duration::from_micros(50);
const LATEST: Duration = Duration::from_millis(2);

/// How long a program is left alone at the start of a turn, going by how an earlier turn went.
#[derive(Debug, Clone, Copy, Default)]
pub struct Habit(Duration);

/// The looks of one turn.
pub struct Pace {
    habit: Habit,
    has_printed: bool,
    last_sign: Instant,
}

impl Pace {
    pub fn new(habit: Habit) -> Self {
        Self { habit, has_printed: false, last_sign: Instant::now() }
    }

    pub fn printed(&mut self) {
        (self.has_printed, self.last_sign) = (true, Instant::now());
    }

    /// Often after a sign of life, then less so.
    pub fn pause(&self) -> Duration {
        let quiet = self.last_sign.elapsed();
        if self.has_printed && quiet < PROMPT_TO_READ {
            // Its output may have woken us on its own core.
            std::thread::yield_now();
            return Duration::ZERO;
        }
        let expected = if self.has_printed { Duration::ZERO } else { self.habit.0.saturating_sub(quiet) };
        expected.max(quiet / 3).clamp(SOONEST, LATEST)
    }

    /// What this turn suggests, now that it has ended in a wait: a program that prompts will do so again.
    pub fn habit(&self) -> Habit {
        Habit(if self.has_printed { LATEST } else { (self.last_sign.elapsed() * 2 / 3).min(LATEST) })
    }
}
