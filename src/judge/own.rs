//! An exercise's own programs: its reference, generators, checkers and referee. Their faults are never a student's.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Fault, Finding, Stretch, abnormal_ending, screen};
use crate::exercise::{Case, ContentError, Limits};
use crate::run::{Ending, Launch, Program, RunError, Runner, Transcript};

/// Why there is no grade. It is never the student's doing.
#[derive(Debug, thiserror::Error)]
pub enum NoGrade {
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Content(#[from] ContentError),
    /// The exercise lacks a program that it needs, or that program breaks the rules of its job.
    #[error("{0}")]
    Exercise(String),
    /// One of the exercise's own programs did not build, crashed or hit a limit.
    #[error("{what}. {finding}")]
    OwnProgram { what: String, finding: Box<Finding> },
    /// The cause may quote a hidden case, so only an instructor may read it.
    #[error("{cause}")]
    InHiddenCase { case: String, cause: Box<NoGrade> },
    #[error("there is nothing to grade: every case is about the source, and the submission has none")]
    NeedsSource,
}

impl NoGrade {
    pub fn in_case(self, case: &Case) -> Self {
        let quotes_it = case.hidden && matches!(self, Self::OwnProgram { .. });
        if quotes_it { Self::InHiddenCase { case: case.name.clone(), cause: self.into() } } else { self }
    }

    pub fn for_student(self) -> Self {
        let Self::InHiddenCase { case, .. } = self else { return self };
        Self::Exercise(format!(
            "one of the exercise's own programs fails the hidden case \"{case}\", so there is no grade. `grader class` \
             shows the instructor how."
        ))
    }
}

pub struct OwnProgram<'a> {
    pub runner: &'a Runner,
    pub program: Arc<Program>,
    /// How errors name it.
    pub name: String,
    /// The exercise's folders.
    pub readable: &'a [PathBuf],
}

impl OwnProgram<'_> {
    /// It may use far more than a student's program.
    pub fn launch(&self, args: Vec<String>) -> Launch {
        let usual = Limits::default();
        let limits = Limits {
            cpu: usual.cpu * 10,
            output_bytes: usual.output_bytes * 16,
            memory_mb: usual.memory_mb * 2,
            ..usual
        };
        Launch { args, readable: self.readable.to_vec(), limits, ..Launch::default() }
    }

    /// The status with which a run ended, if it is one of the `allowed` and no crash lies behind it.
    pub fn exit_status(&self, run: &Transcript, limits: &Limits, allowed: &[i32]) -> Result<i32, NoGrade> {
        let status = if let Ending::Exited(status) = run.ending { status } else { -1 };
        let finding = match abnormal_ending(&run.turns, run.ending, self.program.source(), limits) {
            None if allowed.contains(&status) => return Ok(status),
            abnormal => abnormal.unwrap_or_else(|| Fault::WrongStatus { status, wanted: allowed[0] }.into()),
        };
        let finding = Finding { actual: Some(Stretch::end_of(&screen(&run.stderr()))), ..finding };
        Err(NoGrade::OwnProgram { what: format!("{} failed", self.name), finding: finding.into() })
    }
}
