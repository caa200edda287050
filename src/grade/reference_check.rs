//! Grades the reference before anyone else, so that an exercise that does not work here costs nobody a point.

use std::sync::OnceLock;

use super::scripted::cases::SameMistake;
use super::{Grader, OwnPrograms, Reference};
use crate::exercise::{Exercise, ProgramRef};
use crate::judge::{Fault, NoGrade, Verdict};
use crate::language::EXECUTABLE;
use crate::run::Runner;
use crate::submission::{Source, fingerprint};

pub struct ReferenceCheck<'a> {
    runner: &'a Runner,
    exercise: &'a Exercise,
    seed: u64,
    jobs: usize,
    is_same: SameMistake,
    /// What is wrong, once the reference has really been run by this process.
    fault: OnceLock<Option<String>>,
}

impl<'a> ReferenceCheck<'a> {
    /// A pass is remembered until the exercise, the toolchain or the machine changes.
    pub fn run(
        runner: &'a Runner,
        exercise: &'a Exercise,
        seed: u64,
        jobs: usize,
        is_same: SameMistake,
    ) -> Result<Self, NoGrade> {
        let check = Self { runner, exercise, seed, jobs, is_same, fault: OnceLock::new() };
        // A bundled exercise is tested with the grader itself.
        if exercise.reference.is_none() || exercise.folders.is_empty() {
            return Ok(Self { fault: None.into(), ..check });
        }
        let key = format!("reference {} {seed}", fingerprint(exercise)?);
        let source = check.sources().next().and_then(Result::ok);
        let language = source.map(|source| source.language).filter(|language| runner.toolchain(*language).is_ok());
        runner.unless_passed(&key, language.unwrap_or(EXECUTABLE), || {
            check.afresh().map(|()| _ = check.fault.set(None))
        })?;
        Ok(check)
    }

    /// A package may have broken since the reference passed. That shows as a crash, so none is charged on its memory.
    pub fn allows(&self, verdicts: &[Option<Verdict>]) -> Result<(), NoGrade> {
        let is_crash =
            |fault: &Fault| matches!(fault, Fault::Crashed { .. } | Fault::DidNotCompile | Fault::Referee { .. });
        if !verdicts.iter().flatten().filter_map(Verdict::fault).any(is_crash) {
            return Ok(());
        }
        let fault = self.fault.get_or_init(|| self.afresh().err().map(|error| error.for_student().to_string()));
        fault.clone().map_or(Ok(()), |fault| Err(NoGrade::Exercise(fault)))
    }

    /// The reference. Where that is only the first of several right samples, as in a Kattis package, the others too.
    fn sources(&self) -> impl Iterator<Item = Result<Source, NoGrade>> {
        let reference = if let Some(ProgramRef::Path(path)) = &self.exercise.reference { Some(path) } else { None };
        let right = || self.exercise.samples.iter().filter(|sample| sample.passes).map(|sample| &sample.path);
        let is_sample = right().next() == reference;
        let paths = reference.into_iter().chain(right().skip(1).filter(move |_| is_sample));
        paths.map(|path| {
            Source::of_reference(path, self.exercise)
                .map_err(|error| NoGrade::Exercise(format!("the reference cannot be used: {error}")))
        })
    }

    fn afresh(&self) -> Result<(), NoGrade> {
        let mut results = self.sources().map(|source| self.as_submission(&source?));
        let Some(first) = results.next() else { return self.builtin() };
        first.or_else(|error| results.find(Result::is_ok).unwrap_or(Err(error)))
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
                let finding =
                    Reference { own, case, trial, reading }.fault(expected).map_err(|error| error.in_case(case))?;
                self.accept(index, finding.map(|finding| Verdict::fail(*finding)))?;
            }
        }
        Ok(())
    }

    /// A question that is left to a person costs no student anything, and so is no reason to stop.
    fn accept(&self, index: usize, verdict: Option<Verdict>) -> Result<(), NoGrade> {
        let Some(verdict) = verdict.filter(Verdict::is_adverse) else {
            return Ok(());
        };
        let case = &self.exercise.cases[index];
        let what =
            format!("the reference does not pass the case \"{}\" on this machine, so nobody is graded", case.name);
        let finding = verdict.finding.ok_or_else(|| NoGrade::Exercise(what.clone()))?;
        Err(NoGrade::OwnProgram { what, finding }.in_case(case))
    }
}
