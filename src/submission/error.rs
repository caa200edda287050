//! Why a submission holds no program to grade.

use std::io;
use std::path::{Path, PathBuf};

use super::limits::{MAX_BYTES, MAX_DEPTH, MAX_FILES, MAX_NESTED_ZIPS};
use crate::language;

#[derive(Debug, thiserror::Error)]
#[error("{} {problem}", quoted(path))]
pub struct SubmissionError {
    pub path: PathBuf,
    pub problem: Problem,
}

/// Each message is one line, and finishes a sentence that starts with the submission's name.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("does not exist")]
    Missing,
    #[error("does not exist: did you mean {}?", quoted(.0))]
    MissingExtension(PathBuf),
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("is empty")]
    Empty,
    #[error("holds only empty source files: {}", listed(.0))]
    EmptySource(Vec<PathBuf>),
    #[error("is a device or a pipe, not a program")]
    NotAFile,
    /// The files that were there, each with what it is where that shows.
    #[error("has no program, only {}: {} ({})", described(.0), remedy(.0), extensions())]
    NoProgram(Vec<(PathBuf, Option<&'static str>)>),
    #[error("holds no code but {}, which the exercise replaces with its own: hand in the code that you wrote, under another name", listed(.0))]
    OnlyCopies(Vec<PathBuf>),
    /// The language of the exercise's driver.
    #[error("has no {0} code for the exercise's own program to use")]
    NothingToDrive(&'static str),
    #[error("holds several programs, {}: hand in only one, or name the one to start `main`", listed(.0))]
    SeveralPrograms(Vec<PathBuf>),
    #[error("is or holds a zip that cannot be opened: {0}")]
    BadZip(#[from] zip::result::ZipError),
    #[error("was refused: {} leads outside it", quoted(.0))]
    Escapes(PathBuf),
    #[error("is larger than the limit of {} MB, unpacked", MAX_BYTES >> 20)]
    TooLarge,
    #[error("holds more than the limit of {MAX_FILES} files")]
    TooManyFiles,
    #[error("has a name that is too long, or folders more than {MAX_DEPTH} deep")]
    PathTooLong,
    #[error("has zips inside zips more than {MAX_NESTED_ZIPS} deep")]
    TooManyZips,
}

pub(super) fn quoted(path: &Path) -> String {
    format!("`{}`", crate::common::safe_line(&path.to_string_lossy()))
}

pub(super) fn listed(paths: &[PathBuf]) -> String {
    first_few(paths.iter().map(|path| quoted(path)))
}

fn described(files: &[(PathBuf, Option<&str>)]) -> String {
    first_few(
        files.iter().map(|(path, kind)| quoted(path) + &kind.map(|kind| format!(" ({kind})")).unwrap_or_default()),
    )
}

fn remedy(files: &[(PathBuf, Option<&str>)]) -> &'static str {
    if files.iter().any(|(path, kind)| kind.is_none() && path.extension().is_none()) {
        "if that is source code, give the file its extension"
    } else {
        "hand in a source file"
    }
}

fn first_few(names: impl ExactSizeIterator<Item = String>) -> String {
    const SHOWN: usize = 8;
    let left_out = names.len().saturating_sub(SHOWN);
    let shown = names.take(SHOWN).collect::<Vec<_>>().join(", ");
    if left_out > 0 { format!("{shown} and {left_out} more") } else { shown }
}

fn extensions() -> String {
    let usual = language::ALL.iter().filter_map(|language| language.facts().extensions.first());
    usual.map(|extension| format!(".{extension}")).collect::<Vec<_>>().join(", ")
}
