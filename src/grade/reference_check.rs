//! Grades the reference before anyone else, so that an exercise that does not work here costs nobody a point.

use super::{Grader, OwnPrograms, Reference, SameMistake};
use crate::exercise::{Exercise, ProgramRef};
use crate::judge::{NoGrade, Status, Verdict};
use crate::language::EXECUTABLE;
use crate::run::Runner;
use crate::submission::Source;

pub struct ReferenceCheck<'a> {
    pub runner: &'a Runner,
    pub exercise: &'a Exercise,
    pub seed: u64,
    pub jobs: usize,
    pub is_same: SameMistake,
}

impl ReferenceCheck<'_> {
    /// A pass is remembered until the exercise, the toolchain or the machine changes.
    pub fn run(&self) -> Result<(), NoGrade> {
        let Self { runner, exercise, seed, .. } = *self;
        // A bundled exercise is tested with the grader itself.
        let Some(reference) = exercise.reference.as_ref().filter(|_| !exercise.folders.is_empty()) else {
            return Ok(());
        };
        let key = format!("reference {} {seed}", exercise.fingerprint()?);
        let ProgramRef::Path(path) = reference else {
            return runner.unless_passed(&key, EXECUTABLE, || self.builtin());
        };
        let source =
            Source::open(path).map_err(|error| NoGrade::Exercise(format!("the reference cannot be used: {error}")))?;
        runner.unless_passed(&key, source.language, || self.as_submission(&source))
    }

    fn as_submission(&self, source: &Source) -> Result<(), NoGrade> {
        (0..self.exercise.readings.len()).try_for_each(|reading| {
            let exercise = self.exercise.as_reference_takes_it(reading);
            let verdicts =
                Grader::new(self.runner, &exercise, self.seed).jobs(self.jobs).thorough(self.is_same).grade(source)?;
            verdicts.cases.into_iter().enumerate().try_for_each(|(index, verdict)| self.accept(index, verdict))
        })
    }

    /// It runs inside the grader, so all that can be wrong is an expected output.
    fn builtin(&self) -> Result<(), NoGrade> {
        let own = &OwnPrograms::new(self.runner, self.exercise, self.seed);
        for (index, case) in self.exercise.cases.iter().enumerate() {
            let Some(trial) = case.trial().filter(|trial| trial.generator.is_none()) else { continue };
            for (reading, expected) in trial.expected.iter().enumerate() {
                let finding = Reference { own, case, trial, reading }.fault(expected)?;
                self.accept(index, finding.map(|finding| Verdict::fail(*finding)))?;
            }
        }
        Ok(())
    }

    /// A question that is left to a person costs no student anything, and so is no reason to stop.
    fn accept(&self, index: usize, verdict: Option<Verdict>) -> Result<(), NoGrade> {
        let Some(verdict) = verdict.filter(|it| it.status == Status::Fail || it.obstacle().is_some()) else {
            return Ok(());
        };
        let case = &self.exercise.cases[index];
        let what =
            format!("the reference does not pass the case \"{}\" on this machine, so nobody is graded", case.name);
        // Students can read a platform's log.
        Err(match verdict.finding.filter(|_| !case.hidden) {
            Some(finding) => NoGrade::OwnProgram { what, finding },
            None => NoGrade::Exercise(format!("{what}. `grader check` shows why.")),
        })
    }
}
