//! Runs a program on many cases at once, and judges each run under every reading.
//!
//! Start at [`Sweep::run`]. Its results are the same whatever the number of jobs.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::expectation::input_count;
use super::launch::{Setup, Way};
use super::parallel::in_parallel;
use super::{GradeError, Grader};
use crate::exercise::{Expected, Input, Limits, Trial};
use crate::judge::{Finding, NEVER_FINISHED, RAN_TOO_LONG, Verdict};
use crate::run::Program;

/// How many more cases a program gets, on a short leash, after hanging on its first two.
const SHORT_TRIES: usize = 10;

/// A case's index in the exercise, and what it runs.
pub type Entry<'a> = (usize, &'a Trial);

#[derive(Clone, Copy)]
pub struct Sweep<'a> {
    pub grader: &'a Grader<'a>,
    pub program: &'a Program,
    pub way: Way,
}

/// What became of one run, or of all the runs of one case.
#[derive(Clone)]
pub struct Outcome {
    /// For each reading: the verdict, and the number of the input that gave it.
    pub verdicts: Vec<(Verdict, usize)>,
    pub has_read: bool,
    /// A hash of all that it printed and returned.
    pub output: u64,
}

impl Outcome {
    fn of_all_readings(verdict: &Verdict, readings: usize) -> Self {
        Self { verdicts: vec![(verdict.clone(), 0); readings], has_read: false, output: 0 }
    }

    pub fn finding(&self) -> Option<&Finding> {
        self.verdicts.first()?.0.finding.as_ref()
    }

    pub fn hung(&self) -> bool {
        self.finding().is_some_and(|finding| [RAN_TOO_LONG, NEVER_FINISHED].contains(&&*finding.mistake))
    }
}

/// Enough for a program that is not stuck.
pub fn short_leash(limits: Limits) -> Limits {
    let shorter = |time: Duration, share| (time / share).max(Duration::from_millis(250)).min(time);
    Limits { cpu: shorter(limits.cpu, 8), idle: shorter(limits.idle, 50), ..limits }
}

impl Sweep<'_> {
    /// One outcome for each case, in their order.
    pub fn run(&self, cases: &[Entry<'_>]) -> Result<Vec<Outcome>, GradeError> {
        let readings = self.grader.exercise.readings.len();
        let mut outcomes: Vec<Option<Outcome>> = vec![None; cases.len()];
        let probes = self.probes(cases);
        let probed = in_parallel(self.grader.jobs, &probes, |&position| self.try_input(cases[position], 0))?;
        let always_hangs =
            !probed.is_empty() && probed.iter().all(Outcome::hung) && self.hangs_elsewhere(cases, &probes)?;
        probes.iter().zip(probed).for_each(|(&position, outcome)| outcomes[position] = Some(outcome));
        if always_hangs {
            let name = &self.grader.exercise.cases[cases[probes[0]].0].name;
            let message = format!("Not run, since your program finished neither \"{name}\" nor any other case tried.");
            let skipped = Outcome::of_all_readings(&Verdict::skipped(Finding::new("not run", message)), readings);
            return Ok(outcomes.into_iter().map(|outcome| outcome.unwrap_or_else(|| skipped.clone())).collect());
        }

        // For each case and reading, the lowest input known to fail. Higher ones need no run.
        let first_failures: Vec<_> = (0..cases.len() * readings).map(|_| AtomicUsize::new(usize::MAX)).collect();
        let failures_of = |position: usize| &first_failures[position * readings..][..readings];
        let record = |position, outcome: &Outcome| {
            for (first, (verdict, index)) in failures_of(position).iter().zip(&outcome.verdicts) {
                first.fetch_min(if verdict.passed() { usize::MAX } else { *index }, Ordering::Relaxed);
            }
        };
        let mut runs = Vec::new();
        for (position, (_, trial)) in cases.iter().enumerate() {
            outcomes[position].iter().for_each(|outcome| record(position, outcome));
            runs.extend((outcomes[position].is_some().into()..input_count(trial)).map(|index| (position, index)));
        }
        let results = in_parallel(self.grader.jobs, &runs, |&(position, index)| {
            if failures_of(position).iter().all(|first| first.load(Ordering::Relaxed) < index) {
                return Ok(None);
            }
            self.try_input(cases[position], index).inspect(|outcome| record(position, outcome)).map(Some)
        })?;
        for (&(position, _), later) in runs.iter().zip(results) {
            let (Some(outcome), Some(later)) = (&mut outcomes[position], &later) else {
                outcomes[position] = outcomes[position].take().or(later);
                continue;
            };
            let passing = outcome.verdicts.iter_mut().zip(&later.verdicts).filter(|((so_far, _), _)| so_far.passed());
            passing.for_each(|(verdict, later)| verdict.clone_from(later));
        }
        Ok(outcomes.into_iter().flatten().collect())
    }

    /// The positions of two cases far apart, whose failure the student could see.
    fn probes(&self, cases: &[Entry<'_>]) -> Vec<usize> {
        if cases.len() <= 3 {
            return Vec::new();
        }
        let first = cases.iter().position(|(case, _)| !self.grader.exercise.cases[*case].hidden).unwrap_or(0);
        vec![first, if first == cases.len() - 1 { 0 } else { cases.len() - 1 }]
    }

    fn hangs_elsewhere(&self, cases: &[Entry<'_>], probes: &[usize]) -> Result<bool, GradeError> {
        let others = (0..cases.len()).filter(|position| !probes.contains(position));
        let sample: Vec<_> = others.step_by(cases.len().div_ceil(SHORT_TRIES)).collect();
        let outcomes = in_parallel(self.grader.jobs, &sample, |&position| {
            let (case, trial) = cases[position];
            let prepared = self.grader.prepared(case, trial, 0)?;
            let limits = short_leash(self.grader.exercise.cases[case].limits);
            self.try_once(trial, prepared.input(trial), &prepared.expected, limits)
        })?;
        Ok(outcomes.iter().all(Outcome::hung))
    }

    pub fn try_input(&self, (case, trial): Entry<'_>, index: usize) -> Result<Outcome, GradeError> {
        let prepared = self.grader.prepared(case, trial, index)?;
        let limits = self.grader.exercise.cases[case].limits;
        let mut outcome = self.try_once(trial, prepared.input(trial), &prepared.expected, limits)?;
        outcome.verdicts.iter_mut().for_each(|(_, input)| *input = index);
        Ok(outcome)
    }

    /// Runs the program once, and judges the run against each expectation.
    pub fn try_once(
        &self,
        trial: &Trial,
        input: &Input,
        expected: &[Expected],
        limits: Limits,
    ) -> Result<Outcome, GradeError> {
        let source = self.program.source();
        let setup = Setup::new(trial, input, limits, self.way)?;
        if let Some(call) = setup.call.filter(|_| !source.language.has_callable_functions()) {
            let message = format!(
                "This case calls the function `{}`, which the grader cannot do in a program of this kind ({}).",
                call.function,
                source.language.name()
            );
            return Ok(Outcome::of_all_readings(
                &Verdict::review(Finding::new("cannot be called", message)),
                expected.len(),
            ));
        }
        if let Some(checker) = trial.compare.interactive_checker() {
            let answer = expected.iter().find_map(|expected| expected.stdout.clone()).unwrap_or_default();
            let talk = self.grader.converse(checker, &setup.stdin, &answer.read()?, self.program, &setup.launch)?;
            let verdict = setup.attempt(source, &talk.transcript).judge_conversation(talk.objection.as_deref());
            return Ok(Outcome::of_all_readings(&verdict, expected.len()));
        }
        let transcript = self.grader.runner.run(self.program, &setup.launch, &setup.stdin)?;
        let attempt = setup.attempt(source, &transcript);
        let verdicts = expected.iter().map(|expected| Ok((attempt.judge(expected, self.grader)?, 0)));
        let mut hasher = DefaultHasher::new();
        transcript.turns.iter().for_each(|turn| hasher.write(&turn.stdout));
        transcript.call.iter().for_each(|outcome| format!("{outcome:?}").hash(&mut hasher));
        let verdicts = verdicts.collect::<Result<_, GradeError>>()?;
        Ok(Outcome { verdicts, has_read: attempt.has_read(), output: hasher.finish() })
    }
}
