//! Grades students' submissions, against one exercise or an assignment of several, with the references to vouch.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::grader::Grader;
use super::parts::{PartGrader, grade_parts};
use super::reference_check::ReferenceCheck;
use super::scripted::cases::SameMistake;
use crate::exercise::Exercise;
use crate::judge::{NoGrade, Verdict};
use crate::run::Runner;
use crate::score::{Note, Verdicts};
use crate::submission::{Source, Wanted};

pub struct SubmissionGrader<'a> {
    runner: &'a Runner,
    exercise: &'a Exercise,
    seed: u64,
    jobs: usize,
    is_same: SameMistake,
    /// One for each exercise that has cases.
    graders: Vec<(Grader<'a>, Wanted)>,
    references: OnceLock<Vec<ReferenceCheck<'a>>>,
}

impl<'a> SubmissionGrader<'a> {
    /// Spreads each submission's cases over `jobs` threads.
    pub fn new(runner: &'a Runner, exercise: &'a Exercise, seed: u64, jobs: usize, is_same: SameMistake) -> Self {
        let grader = |(exercise, seed)| {
            (Grader::new(runner, exercise, seed).jobs(jobs).thorough(is_same), Wanted::from(exercise))
        };
        let graders = exercise.with_cases(seed).into_iter().map(grader).collect();
        Self { runner, exercise, seed, jobs, is_same, graders, references: OnceLock::new() }
    }

    /// From then on, the references also vouch for each grade.
    pub fn check_references(&self, jobs: usize) -> Result<(), NoGrade> {
        if self.references.get().is_none() {
            let check = |(exercise, seed)| ReferenceCheck::run(self.runner, exercise, seed, jobs, self.is_same);
            let checks = self.exercise.with_cases(self.seed).into_iter().map(check).collect::<Result<_, _>>()?;
            self.references.get_or_init(|| checks);
        }
        Ok(())
    }

    /// Also gives the program that was graded. With some cases `chosen`, the others may be left out.
    pub fn grade<'s>(&self, source: &'s Source, chosen: &[usize]) -> Result<(Cow<'s, Source>, Verdicts), NoGrade> {
        let (graded, verdicts) = match &self.graders[..] {
            _ if !self.exercise.parts.is_empty() => self.grade_parts(source)?,
            [(grader, _)] if !chosen.is_empty() && chosen.iter().all(|&index| index < self.exercise.cases.len()) => {
                // All cases together settle which file is the program.
                let program =
                    if source.rivals.is_empty() { Cow::Borrowed(source) } else { grader.grade_best(source)?.0 };
                let verdicts = grader.grade_cases(&program, chosen)?;
                (program, verdicts)
            }
            graders => graders[0].0.grade_best(source)?,
        };
        // What looks like the student's mistake may be a provided file's, which the reference then shares.
        let exercises = self.exercise.with_cases(self.seed);
        if exercises.iter().any(|(it, _)| !it.provided.is_empty())
            && !verdicts.cases.iter().flatten().all(Verdict::passed)
        {
            self.check_references(self.jobs)?;
        }
        let mut rest = &verdicts.cases[..];
        for (reference, (exercise, _)) in self.references.get().into_iter().flatten().zip(exercises) {
            reference.allows(rest.split_off(..exercise.cases.len()).unwrap_or_default())?;
        }
        Ok((graded, verdicts))
    }

    fn grade_parts<'s>(&self, source: &'s Source) -> Result<(Cow<'s, Source>, Verdicts), NoGrade> {
        let parts = self.exercise.parts.iter().zip(&self.graders);
        let parts: Vec<_> = parts.map(|(part, (grader, wanted))| PartGrader { part, grader, wanted }).collect();
        let (mut verdicts, guesses) = grade_parts(self.runner, &parts, source)?;
        verdicts.notes.splice(..0, source.notes.iter().cloned().map(Note::Worded));
        let notes = [source.notes.clone(), guesses].concat();
        Ok((Cow::Owned(Source { notes, ..source.clone() }), Verdicts { seed: self.seed, ..verdicts }))
    }
}
