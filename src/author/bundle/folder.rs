//! The files of the students' copy, other than its TOML.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::author::files::copy;
use crate::author::{AuthorError, about};
use crate::exercise::format::Text;
use crate::exercise::{Content, Exercise, ProgramRef};
use crate::language::folder_of;
use crate::submission::{Source, imported_by};

/// Longer text goes in a file of its own.
const MAX_INLINE: usize = 4096;
const PROVIDED: &str = "provided";

pub struct CopyFolder<'a> {
    exercise: &'a Exercise,
    path: &'a Path,
    /// Where each file or content is in the copy.
    copied: HashMap<blake3::Hash, String>,
    /// The checkers and referees among them.
    pub programs: Vec<String>,
}

impl<'a> CopyFolder<'a> {
    pub fn new(exercise: &'a Exercise, path: &'a Path) -> Self {
        Self { exercise, path, copied: HashMap::new(), programs: Vec::new() }
    }

    /// Writes the provided files, and gives the names under which the copy provides them.
    pub fn provided(&self) -> Result<Vec<String>, AuthorError> {
        let mut names = Vec::new();
        for file in self.exercise.provided.iter() {
            self.write(&Path::new(PROVIDED).join(&file.path), &file.bytes)?;
            names.extend(file.path.iter().next().map(|top| format!("{PROVIDED}/{}", top.display())));
        }
        names.dedup();
        Ok(names)
    }

    pub fn write(&self, name: &Path, bytes: &[u8]) -> Result<(), AuthorError> {
        let path = self.path.join(name);
        fs::create_dir_all(folder_of(&path)).and_then(|()| fs::write(&path, bytes)).map_err(about(self.path))
    }

    pub fn text(&mut self, content: &Content) -> Result<Text, AuthorError> {
        let bytes = content.read()?;
        // Reading a file back would change its line endings, so text that has any stays inline.
        if let Some(text) = str::from_utf8(&bytes).ok().filter(|text| text.len() <= MAX_INLINE || text.contains('\r')) {
            return Ok(Text::Inline(text.into()));
        }
        let name = format!("data/{}.txt", self.copied.len() + 1);
        let file = self.copied.entry(blake3::hash(&bytes)).or_insert(name).clone();
        self.write(file.as_ref(), &bytes)?;
        Ok(Text::File { file })
    }

    pub fn program(&mut self, program: &ProgramRef) -> Result<String, AuthorError> {
        let ProgramRef::Path(path) = program else { return Ok(program.to_string()) };
        let key = blake3::hash(path.as_os_str().as_encoded_bytes());
        if let Some(name) = self.copied.get(&key) {
            return Ok(name.clone());
        }
        let imported = imported_by(path);
        let reference = self.exercise.reference.as_ref().map(|reference| PathBuf::from(reference.to_string()));
        let real_reference = reference.as_ref().and_then(|reference| reference.canonicalize().ok());
        if real_reference.is_some_and(|reference| imported.iter().any(|file| file.starts_with(&reference))) {
            return Err(AuthorError::Refused(format!(
                "students need {program}, which imports the reference: keep it apart"
            )));
        }
        if reference.iter().chain(&self.exercise.folders).any(|secret| secret.starts_with(path)) {
            let refusal = format!("students need {program}, which holds the reference or the cases: keep it apart");
            return Err(AuthorError::Refused(refusal));
        }
        let folder = PathBuf::from(format!("programs/{}", self.programs.len() + 1));
        let mut name = folder.join(path.file_name().unwrap_or_default());
        if imported.is_empty() {
            copy(path, &self.path.join(&name))?;
        } else {
            let source = Source::of_own_program(path)?;
            source.files.iter().try_for_each(|file| self.write(&folder.join(&file.path), &file.bytes))?;
            name = folder.join(&source.entry().path);
        }
        let name = name.to_string_lossy().into_owned();
        self.copied.insert(key, name.clone());
        self.programs.push(name.clone());
        Ok(name)
    }
}
