//! Names an exercise by its content, so that a changed exercise is graded again.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::PathBuf;

use walkdir::WalkDir;

use super::format::ExerciseFile;
use super::{ContentError, Exercise};

/// What an exercise was made from. Comments, layout and its place on disk play no part.
#[derive(Debug, Clone)]
pub(super) struct Ingredients {
    settings: blake3::Hash,
    paths: BTreeSet<PathBuf>,
}

impl Ingredients {
    pub fn new<'a>(files: impl Iterator<Item = &'a ExerciseFile>, paths: BTreeSet<PathBuf>) -> Self {
        let mut hasher = blake3::Hasher::new();
        for file in files {
            hasher.update(&serde_json::to_vec(file).unwrap_or_default());
        }
        Self { settings: hasher.finalize(), paths }
    }
}

impl Exercise {
    /// Every file and folder that the exercise's settings name.
    pub fn named_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.ingredients.paths.iter()
    }

    /// Changes whenever anything that could change a grade does. Reads every file that cases name.
    pub fn fingerprint(&self) -> Result<String, ContentError> {
        let mut whole = blake3::Hasher::new();
        whole.update(self.ingredients.settings.as_bytes());
        for named in &self.ingredients.paths {
            let walk = WalkDir::new(named).follow_links(true).sort_by_file_name().into_iter();
            for entry in walk.filter_entry(|entry| entry.file_name() != "__pycache__" && entry.file_name() != ".git") {
                let entry = entry.map_err(|error| ContentError { path: named.clone(), source: error.into() })?;
                if entry.file_type().is_file() {
                    let mut one = blake3::Hasher::new();
                    one.update(entry.file_name().as_encoded_bytes());
                    File::open(entry.path())
                        .and_then(|file| one.update_reader(file).map(drop))
                        .map_err(|source| ContentError { path: entry.path().into(), source })?;
                    whole.update(one.finalize().as_bytes());
                }
            }
        }
        Ok(whole.finalize().to_hex()[..32].into())
    }
}
