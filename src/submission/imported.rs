//! The files that an exercise's own programs import from beside them, which its settings do not name.

use std::path::{Path, PathBuf};

use super::{Source, SubmissionError, Wanted};
use crate::common::digest;
use crate::exercise::{ContentError, Exercise};

impl Source {
    /// A checker, a referee or a generator. Unlike a submission, it may import any of the exercise's code.
    pub fn of_own_program(path: &Path) -> Result<Self, SubmissionError> {
        Self::open_with(path, &Wanted { is_exercises_own: true, ..Wanted::default() })
    }

    /// The reference, or a sample that stands in for it, with what the exercise provides.
    pub fn of_reference(path: &Path, exercise: &Exercise) -> Result<Self, SubmissionError> {
        let Wanted { names, provided, .. } = Wanted::from(exercise);
        let mut wanted = Wanted { names, provided, ..Wanted::default() };
        if wanted.drivers().next().is_none() {
            wanted.names.clear();
        }
        Self::open_with(path, &wanted)
    }
}

/// Where each file lies that the program at `path` imports. A folder or a zip holds all of its own.
pub fn imported_by(path: &Path) -> Vec<PathBuf> {
    let found = || {
        let (source, path) = (Source::of_own_program(path).ok()?, path.canonicalize().ok()?);
        let top = path.ancestors().nth(source.entry().path.iter().count()).filter(|_| path.is_file())?;
        let others = source.files.iter().filter(|file| file.path != source.entry().path);
        Some(others.map(|file| top.join(&file.path)).filter(|path| path.is_file()).collect())
    };
    found().unwrap_or_default()
}

/// Changes whenever the exercise does, or a file that one of its programs imports.
pub fn fingerprint(exercise: &Exercise) -> Result<String, ContentError> {
    let read = |path: PathBuf| std::fs::read(&path).map_err(|source| ContentError { path, source });
    let imported = exercise.programs().flat_map(|program| imported_by(program)).map(read);
    let (own, imported) = (exercise.fingerprint()?, imported.collect::<Result<Vec<_>, _>>()?);
    Ok(if imported.is_empty() { own } else { digest(imported.iter().map(Vec::as_slice).chain([own.as_bytes()])) })
}
