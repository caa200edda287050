//! Lets a referee play a program that no fixed script could, and collects its verdicts.
//!
//! Start at [`Referee::judge`]. A referee starts games through [`Games`] and plays each as a [`Game`].
//! One that is compiled in calls them directly; any other program sends the same operations as JSON
//! lines (see [`Request`]). Whatever goes wrong with a referee is a [`RefereeError`], never a verdict.

mod external;
mod game;
mod protocol;

use std::path::PathBuf;

use serde::Serialize;
use serde_json::Value;

pub use game::{Game, Games};
pub use protocol::Request;

use super::Verdict;
use crate::run::{Program, RunError};

/// One case for a referee.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Play<'a> {
    pub name: &'a str,
    pub requirement: Option<&'a str>,
    /// The case's `play`, which only the referee understands.
    pub play: &'a Value,
}

/// A referee that is compiled into the grader.
#[derive(Debug, Clone, Copy)]
pub struct Builtin {
    /// Gives one verdict for each case, in their order.
    pub judge: fn(&Games<'_>, &[Play<'_>]) -> Result<Vec<Verdict>, RefereeError>,
}

#[derive(Clone, Copy)]
pub enum Referee<'a> {
    Builtin(Builtin),
    /// The exercise's own program, and the folders that it may read.
    Program {
        program: &'a Program,
        readable: &'a [PathBuf],
    },
}

/// A fault of the exercise or the grader, never of the student.
#[derive(Debug, thiserror::Error)]
pub enum RefereeError {
    #[error("the `play` of the case \"{case}\" is not understood: {problem}")]
    BadPlay { case: String, problem: String },
    #[error("the exercise's referee sent a message that is not understood: {problem}\n  {line}")]
    BadMessage { line: String, problem: String },
    #[error("the exercise's referee {0}")]
    Failed(String),
    #[error(transparent)]
    Run(#[from] RunError),
}

impl Referee<'_> {
    /// Gives one verdict for each case, in their order.
    pub fn judge(self, table: &Games<'_>, cases: &[Play<'_>]) -> Result<Vec<Verdict>, RefereeError> {
        match self {
            _ if cases.is_empty() => Ok(Vec::new()),
            Self::Builtin(builtin) => (builtin.judge)(table, cases),
            Self::Program { program, readable } => external::judge(program, readable, table, cases),
        }
    }
}
