//! Turns a file, a folder or a zip into a [`Source`]: what was handed in, and in which language.

use std::path::Path;

use crate::language::{File, Language};

/// A program as it was handed in, read into memory. The files on disk are never touched again.
#[derive(Debug, Clone)]
pub struct Source {
    pub language: &'static dyn Language,
    /// Code and data alike, sorted by path.
    pub files: Vec<File>,
    /// The index in `files` of the one where the program starts.
    pub entry: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum SubmissionError {}

impl Source {
    pub fn open(_path: &Path) -> Result<Self, SubmissionError> {
        todo!()
    }

    pub fn entry(&self) -> &File {
        &self.files[self.entry]
    }
}
