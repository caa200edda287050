//! Why a program was not run.

use std::path::PathBuf;

/// A fault of the machine or the grader, never of the student.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("{language} programs cannot be run here: {install}")]
    MissingToolchain { language: &'static str, install: &'static str },
    #[error("{version} ({program}) is too old: {install}")]
    OldToolchain { version: String, program: PathBuf, install: &'static str },
    #[error("{language} is installed but does not work here, even on a program known to be right: {reason}")]
    BrokenToolchain { language: &'static str, reason: String },
    #[error(
        "this machine cannot confine programs: {0}. To run them anyway, with all your own rights, add --no-sandbox"
    )]
    CannotConfine(String),
    #[error(
        "this machine has no Landlock, and any user may read {0}. Make it private (chmod go-rwx), or add \
         --no-sandbox to run programs with all your own rights"
    )]
    Exposed(PathBuf),
    #[error(
        "the program cannot be started on this machine; it may be for another system, or lack its interpreter ({0})"
    )]
    CannotStart(std::io::Error),
    #[error("this machine is too busy to run the program; try again later")]
    Starved,
    #[error("the disk that holds temporary files is full; make room, or set TMPDIR to another")]
    DiskFull,
    #[error("the code with which the grader starts this program crashed")]
    LauncherCrashed,
    #[error("the grading was interrupted")]
    Interrupted,
    #[error("the grader could not run the program: {0}")]
    Io(#[from] std::io::Error),
}

impl From<rustix::io::Errno> for RunError {
    fn from(errno: rustix::io::Errno) -> Self {
        Self::Io(errno.into())
    }
}
