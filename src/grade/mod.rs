//! Grades submissions against one exercise. Start at [`Grader`].
#![allow(unused_variables, dead_code)]

mod result;

pub use result::{CaseResult, Grade};

use crate::exercise::{Case, ContentError, Exercise, Expected, Input, Trial};
use crate::judge::Finding;
use crate::run::{RunError, Runner};
use crate::submission::Source;

/// Why there is no grade. Never the student's fault.
#[derive(Debug, thiserror::Error)]
pub enum GradeError {
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Content(#[from] ContentError),
    /// The exercise's reference, checker or generator did not build, crashed or hit a limit.
    #[error("{0}")]
    OwnProgram(String),
}

/// Grades any number of submissions, from any number of threads. Generated inputs and the reference's
/// answers to them are worked out once, when first needed.
pub struct Grader<'a> {
    runner: &'a Runner,
    exercise: &'a Exercise,
    seed: u64,
}

impl<'a> Grader<'a> {
    pub fn new(runner: &'a Runner, exercise: &'a Exercise, seed: u64) -> Self {
        Self { runner, exercise, seed }
    }

    /// Spreads each submission's cases over this many threads. The default is one.
    pub fn jobs(self, jobs: usize) -> Self {
        todo!()
    }

    /// Leaves failing generated inputs as they were drawn, for a caller that wants only the score.
    pub fn without_shrinking(self) -> Self {
        todo!()
    }

    pub fn grade(&self, source: &Source) -> Result<Grade, GradeError> {
        todo!()
    }

    /// Grades only the cases with these indices, and those that they depend on.
    pub fn grade_cases(&self, source: &Source, cases: &[usize]) -> Result<Grade, GradeError> {
        todo!()
    }

    /// The grade of something that is no program at all: every case fails with this finding.
    pub fn zero(exercise: &Exercise, seed: u64, finding: &Finding) -> Grade {
        todo!()
    }

    /// What the reference makes of `input`, under one reading: every part that the trial compares
    /// (`stdout`, without its prompts unless they are pinned; `returns`; `stderr` and `files` if named).
    pub fn expectation(
        &self,
        case: &Case,
        trial: &Trial,
        input: &Input,
        reading: usize,
    ) -> Result<Expected, GradeError> {
        todo!()
    }

    /// The input numbered `index` of a generated case. `None` when the case is not generated.
    pub fn drawn_input(&self, case: usize, index: usize) -> Result<Option<Input>, GradeError> {
        todo!()
    }
}
