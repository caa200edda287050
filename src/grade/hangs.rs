//! Keeps a program that hangs from costing the full time limit on each of many cases.
//!
//! Start at [`Sweep::run`]. Only a program that has already run too long on two cases is ever cut
//! short, and a case that was cut short is skipped, never failed.

use std::time::Duration;

use super::GradeError;
use super::sweep::{Entry, Outcome, Sweep};
use crate::exercise::Limits;
use crate::judge::{Finding, Verdict};

/// How many cases may hang at the full limit before the leash is shortened, and again afterwards.
const FULL_HANGS: usize = 2;
/// How many more cases a program gets to show that it finishes anything at all.
const SAMPLE: usize = 10;

#[derive(Clone, Copy)]
pub enum Leash {
    Full,
    /// Enough for nearly any run that is not stuck.
    Short,
}

impl Leash {
    pub fn limits(self, limits: Limits) -> Limits {
        let shorter = |time: Duration, share| (time / share).max(Duration::from_millis(250)).min(time);
        match self {
            Self::Full => limits,
            Self::Short => Limits { cpu: shorter(limits.cpu, 8), idle: shorter(limits.idle, 50), ..limits },
        }
    }
}

impl Sweep<'_> {
    /// One outcome for each case, in their order.
    pub fn run(&self, cases: &[Entry<'_>]) -> Result<Vec<Outcome>, GradeError> {
        let most_hangs = if cases.len() <= 2 * FULL_HANGS { usize::MAX } else { FULL_HANGS };
        let mut outcomes = self.until_hangs(cases, Leash::Full, most_hangs)?;
        let (done, rest) = cases.split_at(outcomes.len());
        let Some(example) = outcomes.iter().position(Outcome::hung).filter(|_| !rest.is_empty()) else {
            return Ok(outcomes);
        };
        let sample: Vec<_> = rest.iter().copied().step_by(rest.len().div_ceil(SAMPLE)).collect();
        let never_finishes =
            outcomes.iter().all(Outcome::hung) && self.on_short_leash(&sample)?.iter().all(Option::is_none);
        let later = if never_finishes { vec![None; rest.len()] } else { self.with_second_chances(rest)? };

        let name = &self.grader.exercise.cases[done[example].0].name;
        let message =
            format!("Not run to its end, since your program had already run too long on \"{name}\" and others.");
        let skipped = Verdict::skipped(Finding::new("cut short", message));
        let skipped = Outcome::of_all_readings(&skipped, self.grader.exercise.readings.len());
        outcomes.extend(later.into_iter().map(|outcome| outcome.unwrap_or_else(|| skipped.clone())));
        Ok(outcomes)
    }

    /// `None` for each case that the leash cut short.
    fn on_short_leash(&self, cases: &[Entry<'_>]) -> Result<Vec<Option<Outcome>>, GradeError> {
        let outcomes = self.until_hangs(cases, Leash::Short, usize::MAX)?;
        Ok(outcomes.into_iter().map(|outcome| (!outcome.hung()).then_some(outcome)).collect())
    }

    /// Gives the full limit to what the short leash cut off, for as long as it turns out to be only slow.
    fn with_second_chances(&self, cases: &[Entry<'_>]) -> Result<Vec<Option<Outcome>>, GradeError> {
        let mut outcomes = self.on_short_leash(cases)?;
        let cut_short = cases.iter().zip(&outcomes).filter(|(_, outcome)| outcome.is_none());
        let again = self.until_hangs(&cut_short.map(|(case, _)| *case).collect::<Vec<_>>(), Leash::Full, FULL_HANGS)?;
        outcomes
            .iter_mut()
            .filter(|outcome| outcome.is_none())
            .zip(again)
            .for_each(|(gap, outcome)| *gap = Some(outcome));
        Ok(outcomes)
    }
}
