//! The instructor's work on an exercise: starting it, adding cases, filling in answers, checking it,
//! and making the students' copy. Only [`play`] prints, and no file changes until all its work is done.

pub mod add;
pub mod bundle;
pub mod check;
mod edit;
pub mod files;
pub mod generate;
pub mod learn;
mod literal;
pub mod new;
pub mod play;
mod write;

use std::io;
use std::path::{Path, PathBuf};

use crate::exercise::{ContentError, LoadError};
use crate::judge::NoGrade;
use crate::run::RunError;
use crate::submission::SubmissionError;

/// Why a piece of work on an exercise was not done.
#[derive(Debug, thiserror::Error)]
pub enum AuthorError {
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Grade(#[from] NoGrade),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Submission(#[from] SubmissionError),
    #[error(transparent)]
    Content(#[from] ContentError),
    #[error("{}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("this exercise has no reference: add `reference = \"FILE\"` to its exercise.toml")]
    NoReference,
    /// What was asked cannot be done, and what to do instead.
    #[error("{0}")]
    Refused(String),
}

/// Names the file that an input or output error is about.
fn about(path: &Path) -> impl Fn(io::Error) -> AuthorError {
    move |source| AuthorError::File { path: path.into(), source }
}
