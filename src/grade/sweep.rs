//! Runs a program on many cases at once, and judges each run under every reading.
//!
//! Start at [`Sweep::until_hangs`]. Its results are the same whatever the number of jobs.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, PoisonError};

use super::expectation::input_count;
use super::hangs::Leash;
use super::launch::{Setup, Way};
use super::{GradeError, Grader};
use crate::common::in_parallel;
use crate::exercise::{Expected, Input, Limits, Trial};
use crate::judge::{Finding, NEVER_FINISHED, RAN_TOO_LONG, Status, Verdict};
use crate::run::Program;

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
    pub fn of_all_readings(verdict: &Verdict, readings: usize) -> Self {
        Self { verdicts: vec![(verdict.clone(), 0); readings], has_read: false, output: 0 }
    }

    pub fn finding(&self) -> Option<&Finding> {
        self.verdicts.first()?.0.finding.as_ref()
    }

    pub fn failure(&self) -> Option<&Finding> {
        self.finding().filter(|_| self.verdicts[0].0.status == Status::Fail)
    }

    pub fn hung(&self) -> bool {
        let mut findings = self.verdicts.iter().filter_map(|(verdict, _)| verdict.finding.as_ref());
        findings.any(|finding| [RAN_TOO_LONG, NEVER_FINISHED].contains(&&*finding.mistake))
    }
}

/// The results so far of runs that finish in any order.
struct Progress {
    outcomes: Vec<Option<Outcome>>,
    most_hangs: usize,
    /// No case from this position on is started, as those before it may use up the hangs.
    end: usize,
}

impl Progress {
    fn new(cases: usize, most_hangs: usize) -> Self {
        Self { outcomes: vec![None; cases], most_hangs, end: cases }
    }

    /// An input is not needed once an earlier one has failed under every reading.
    fn needs(&self, position: usize, index: usize) -> bool {
        let is_open = |(verdict, first): &(Verdict, usize)| leniency(verdict) > 0 || *first > index;
        position < self.end && self.outcomes[position].as_ref().is_none_or(|so_far| so_far.verdicts.iter().any(is_open))
    }

    /// Keeps, for each reading, the worst verdict with the lowest input.
    fn record(&mut self, position: usize, index: usize, mut outcome: Outcome) {
        if outcome.hung() {
            self.end = self.end.min(position.saturating_add(self.most_hangs));
        }
        outcome.verdicts.iter_mut().for_each(|(_, input)| *input = index);
        let Some(so_far) = &mut self.outcomes[position] else { return self.outcomes[position] = Some(outcome) };
        if index == 0 {
            (so_far.has_read, so_far.output) = (outcome.has_read, outcome.output);
        }
        for (kept, new) in so_far.verdicts.iter_mut().zip(outcome.verdicts) {
            if (leniency(&new.0), new.1) < (leniency(&kept.0), kept.1) {
                *kept = new;
            }
        }
    }

    fn take_outcomes(&mut self) -> Vec<Outcome> {
        self.outcomes.drain(..self.end).flatten().collect()
    }
}

/// A doubt about one input must not hide a failure on a later one.
fn leniency(verdict: &Verdict) -> u8 {
    match verdict.status {
        Status::Fail | Status::Skipped => 0,
        Status::Review => 1,
        Status::Pass => 2,
    }
}

impl Sweep<'_> {
    /// The outcomes of the cases in their order, up to the one with which `most_hangs` of them have hung.
    pub fn until_hangs(
        &self,
        cases: &[Entry<'_>],
        leash: Leash,
        most_hangs: usize,
    ) -> Result<Vec<Outcome>, GradeError> {
        let (mut outcomes, mut hangs) = (Vec::new(), 0);
        while outcomes.len() < cases.len() && hangs < most_hangs {
            for outcome in self.some(&cases[outcomes.len()..], leash, most_hangs - hangs)? {
                if hangs < most_hangs {
                    hangs += usize::from(outcome.hung());
                    outcomes.push(outcome);
                }
            }
        }
        Ok(outcomes)
    }

    /// The outcomes of one or more of the first cases. How many depends on which runs were quickest.
    fn some(&self, cases: &[Entry<'_>], leash: Leash, most_hangs: usize) -> Result<Vec<Outcome>, GradeError> {
        let progress = Mutex::new(Progress::new(cases.len(), most_hangs));
        let progress = || progress.lock().unwrap_or_else(PoisonError::into_inner);
        let inputs =
            |(position, (_, trial)): (usize, &Entry<'_>)| (0..input_count(trial)).map(move |index| (position, index));
        let runs: Vec<_> = cases.iter().enumerate().flat_map(inputs).collect();
        in_parallel(self.grader.jobs, &runs, |&(position, index)| {
            if progress().needs(position, index) {
                let outcome = self.try_input(cases[position], index, leash)?;
                progress().record(position, index, outcome);
            }
            Ok::<_, GradeError>(())
        })?;
        Ok(progress().take_outcomes())
    }

    pub fn try_input(&self, (case, trial): Entry<'_>, index: usize, leash: Leash) -> Result<Outcome, GradeError> {
        let prepared = self.grader.prepared(case, trial, index)?;
        let limits = leash.limits(self.grader.exercise.cases[case].limits);
        self.try_once(trial, prepared.input(trial), &prepared.expected, limits)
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
