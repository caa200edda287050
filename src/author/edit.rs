//! Changes an exercise's files, keeping their comments, layout and line endings.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use serde_json::Value;
use toml_edit::{DocumentMut, Item, TableLike};

use super::files::draft_of;
use super::{AuthorError, about, write};
use crate::exercise::format::VERSION;
use crate::exercise::{Case, Exercise, MAIN_FILE, Origin, decode_text};

/// Changes that are kept in memory until [`Edits::save`].
#[derive(Default)]
pub struct Edits {
    documents: BTreeMap<PathBuf, DocumentMut>,
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl Edits {
    fn document(&mut self, path: &Path) -> Result<&mut DocumentMut, AuthorError> {
        Ok(match self.documents.entry(path.canonicalize().map_err(about(path))?) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(read(path)?.parse().map_err(|_| changed_meanwhile(path))?),
        })
    }

    /// Says that the exercise is in the newest format, if the values that are being written rely on that.
    pub fn state_format(&mut self, exercise: &Exercise, case: &Case) -> Result<(), AuthorError> {
        let is_called = case.trial().is_some_and(|trial| trial.input.call.is_some());
        if let Some(folder) = exercise.folders.first().filter(|_| is_called && exercise.format == VERSION) {
            set(self.document(&folder.join(MAIN_FILE))?.as_table_mut(), "format", &VERSION.into());
        }
        Ok(())
    }

    /// The table of the case with this name.
    pub fn case(&mut self, origin: &Origin, name: &str) -> Result<&mut dyn TableLike, AuthorError> {
        let cases = self.document(&origin.file)?.get_mut("case");
        let table = cases.and_then(|cases| cases.get_mut(origin.index)).and_then(Item::as_table_like_mut);
        table
            .filter(|table| table.get("name").and_then(Item::as_str) == Some(name))
            .ok_or_else(|| changed_meanwhile(&origin.file))
    }

    /// Adds tables to the end of a file.
    pub fn append(&mut self, path: &Path, tables: &str) -> Result<(), AuthorError> {
        let text = format!("{}\n\n{}", read(path)?.trim_end(), tables.trim_start());
        let refusal =
            || format!("{} lists its cases as `case = [...]`: write them as `[[case]]` tables", path.display());
        *self.document(path)? = text.parse().map_err(|_| AuthorError::Refused(refusal()))?;
        Ok(())
    }

    pub fn replace(&mut self, path: PathBuf, bytes: Vec<u8>) {
        self.files.insert(path, bytes);
    }

    /// Writes every file beside its place first, so that a full disk changes none.
    pub fn save(mut self) -> Result<(), AuthorError> {
        for (path, document) in self.documents {
            let before = fs::read(&path).map_err(about(&path))?;
            let mark = if before.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
            let line_end = if before.contains_str("\r\n") { "\r\n" } else { "\n" };
            self.files.insert(path, format!("{mark}{}", document.to_string().replace('\n', line_end)).into());
        }
        let drafts = self.files.iter().map(|(path, bytes)| draft_of(path, bytes).map_err(about(path)));
        let drafts = drafts.collect::<Result<Vec<_>, _>>()?;
        drafts
            .into_iter()
            .try_for_each(|(draft, path)| draft.persist(&path).map_err(|failure| about(&path)(failure.error)))
    }
}

/// Sets a key, and keeps any comments around its old value.
pub fn set(table: &mut dyn TableLike, key: &str, setting: &Value) {
    let mut new = write::value(setting);
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        None => drop(table.insert(key, Item::Value(new))),
    }
}

fn read(path: &Path) -> Result<String, AuthorError> {
    decode_text(&fs::read(path).map_err(about(path))?).ok_or_else(|| changed_meanwhile(path))
}

fn changed_meanwhile(path: &Path) -> AuthorError {
    AuthorError::Refused(format!("{} changed while the grader was working: run the command again", path.display()))
}
