//! Why a class as a whole could not be graded. What goes wrong for one student goes in that student's row.

use std::io;
use std::path::{Path, PathBuf};

use super::Shard;
use crate::exercise::ContentError;

#[derive(Debug, thiserror::Error)]
pub enum ClassError {
    #[error(transparent)]
    Wordings(#[from] crate::exercise::LoadError),
    #[error(transparent)]
    Reference(#[from] crate::judge::NoGrade),
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("{} is neither a folder nor a zip that can be opened ({source})", path.display())]
    NotAClass { path: PathBuf, source: zip::result::ZipError },
    #[error("{} holds more than the limit of {limit} files: unpack it, and give the folder", path.display())]
    TooManyEntries { path: PathBuf, limit: usize },
    #[error("{} holds no submissions", .0.display())]
    NoSubmissions(PathBuf),
    #[error("{} holds the submissions: give --out a folder of its own", .0.display())]
    OutputAmongSubmissions(PathBuf),
    #[error("{} would be overwritten: move it, or give --out another folder", .0.display())]
    WouldOverwrite(PathBuf),
    #[error("{} holds no finished run of this version's `grader class`: run that again", .0.display())]
    Unfinished(PathBuf),
    /// A mistake in a gradebook or in the adjustments.
    #[error("{}{}: {problem}", path.display(), line.map(|line| format!(", line {line}")).unwrap_or_default())]
    Sheet { path: PathBuf, line: Option<usize>, problem: String },
    #[error(
        "the exercise has a `[late]` policy, and Moodle's download holds no times: give its grading worksheet as --gradebook"
    )]
    NoTimes,
    #[error("{} has changed since this page was loaded, so nothing was saved. The page now shows it as it is.", .0.display())]
    ChangedMeanwhile(PathBuf),
    #[error(
        "{0} is one shard, or was written by the grader's first version: review what `grader merge {0} --out DIR` writes"
    )]
    NeedsMerging(String),
    #[error("there are no shards to merge")]
    NoShards,
    #[error("{} and {} {difference}, so they cannot be merged", one.display(), other.display())]
    ShardsDiffer { one: PathBuf, other: PathBuf, difference: &'static str },
    #[error("{} and {} both hold shard {shard}", one.display(), other.display())]
    DuplicateShard { one: PathBuf, other: PathBuf, shard: Shard },
    #[error("missing shards: {}", .0.iter().map(Shard::to_string).collect::<Vec<_>>().join(", "))]
    MissingShards(Vec<Shard>),
    #[error("{} is one of the shards: give --out a folder of its own", .0.display())]
    OutputIsShard(PathBuf),
    #[error(transparent)]
    Exercise(#[from] ContentError),
    #[error(transparent)]
    Run(#[from] crate::run::RunError),
}

impl ClassError {
    pub(super) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Read { path: path.to_owned(), source }
    }

    pub(super) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Write { path: path.to_owned(), source }
    }
}
