//! Names an exercise by its content, so that a changed exercise is graded again.

use std::fs::File;
use std::path::PathBuf;

use walkdir::WalkDir;

use super::{ContentError, Exercise};

impl Exercise {
    /// Every file and folder that the exercise's settings name.
    pub fn named_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.named_paths.iter()
    }

    /// Those of them that are programs.
    pub fn programs(&self) -> impl Iterator<Item = &PathBuf> {
        self.programs.iter()
    }

    /// Changes whenever the settings do, or a file that they name. Reads every such file.
    pub fn fingerprint(&self) -> Result<String, ContentError> {
        let mut whole = blake3::Hasher::new();
        whole.update(self.settings_hash.as_bytes());
        for file in self.provided.iter() {
            whole.update(blake3::hash(file.path.as_os_str().as_encoded_bytes()).as_bytes());
        }
        for named in &self.named_paths {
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
