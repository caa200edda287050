//! Turns a file, a folder or a zip into a [`Source`]: what was handed in, and in which language.
//!
//! Start at [`Source::open_with`]. The files are first read into an [`Upload`], within the limits. The upload is
//! then tidied, and the file where the program starts is picked. Nothing here writes to disk.

mod copies;
mod entry;
mod error;
mod layout;
pub mod names;
mod recognise;
mod references;
mod rivals;
mod upload;

use std::collections::BTreeSet;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

pub use error::{Problem, SubmissionError};
pub use upload::{MAX_BYTES, MAX_DEPTH, MAX_FILES, MAX_NESTED_ZIPS, Upload};

use self::references::{References, would_import_itself};
use crate::exercise::{Check, Exercise, ProgramRef};
use crate::language::{File, Language, extension_of};

/// How many of one submission's programs are tried.
pub const MAX_PROGRAMS: usize = 5;

/// The index of a file where a program starts, and its language.
pub type Start = (usize, &'static dyn Language);

/// A program as it was handed in, read into memory. The files on disk are never touched again.
#[derive(Debug, Clone)]
pub struct Source {
    pub language: &'static dyn Language,
    /// Code and data alike, sorted by path.
    pub files: Vec<File>,
    /// The index in `files` of the one where the program starts.
    pub entry: usize,
    /// The other files that could each be the program, likeliest first.
    pub rivals: Vec<Start>,
    /// Choices among the files that were likely but not certain, for the report to state.
    pub notes: Vec<String>,
}

/// What an exercise knows that helps to read a submission.
#[derive(Debug, Clone, Default)]
pub struct Wanted {
    /// The exercise's name, which students often give to their main file.
    pub exercise: String,
    /// Names for the file where the program starts, best first. One with an extension is prescribed; one without
    /// is only a hint.
    pub names: Vec<String>,
    /// The functions that cases call.
    pub functions: Vec<String>,
    /// Every case that calls a function would as soon type its arguments.
    pub may_read_instead: bool,
    /// The exercise's folder and programs, and whatever else a folder submission must not take in.
    pub excluded: Vec<PathBuf>,
    /// The caller tries each of [`Source::programs`], so that a tie among a few is no reason to refuse.
    pub tries_several: bool,
}

impl From<&Exercise> for Wanted {
    fn from(exercise: &Exercise) -> Self {
        let programs = exercise.reference.iter().chain(exercise.referee.iter().map(|referee| &referee.program));
        let programs = programs.filter_map(|program| match program {
            ProgramRef::Path(path) => Some(path.clone()),
            ProgramRef::Builtin(_) => None,
        });
        let excluded = exercise.folders.iter().cloned().chain(programs).collect();
        let calls = exercise.cases.iter().filter_map(|case| match &case.check {
            Check::Run(trial) => trial.input.call.as_ref(),
            Check::Play(_) | Check::Source(_) => None,
        });
        let functions: BTreeSet<_> = calls.clone().map(|call| &call.function).collect();
        Self {
            exercise: exercise.name.clone(),
            names: exercise.entry.clone(),
            functions: functions.into_iter().cloned().collect(),
            may_read_instead: calls.clone().all(|call| call.or_stdin),
            excluded,
            tries_several: true,
        }
    }
}

impl Source {
    pub fn open(path: &Path) -> Result<Self, SubmissionError> {
        Self::open_with(path, &Wanted::default())
    }

    pub fn open_with(path: &Path, wanted: &Wanted) -> Result<Self, SubmissionError> {
        let mut upload = Upload::default();
        upload
            .add_path(path, &wanted.excluded)
            .and_then(|()| Self::from_upload(upload, wanted))
            .map_err(|problem| SubmissionError { path: path.to_owned(), problem })
    }

    /// For a program that is already in memory.
    pub fn from_files(files: Vec<File>) -> Result<Self, Problem> {
        let mut upload = Upload::default();
        for file in files {
            upload.add(&file.path, file.bytes.as_slice())?;
        }
        Self::from_upload(upload, &Wanted::default())
    }

    pub fn from_upload(upload: Upload, wanted: &Wanted) -> Result<Self, Problem> {
        let mut notes = Vec::new();
        let mut files = upload.unpack()?;
        layout::drop_bystanders(&mut files);
        recognise::normalise(&mut files);
        copies::restore_names(&mut files, wanted, &mut notes);
        let ((entry, language), rivals) = entry::choose(&files, wanted)?;
        let (files, entry, rivals) = layout::around_entry(files, entry, &rivals);
        Ok(Self { language, files, entry, rivals, notes })
    }

    pub fn entry(&self) -> &File {
        &self.files[self.entry]
    }

    /// The source files that the student wrote, the entry first. An executable has none, unless it is a script.
    pub fn own_code(&self) -> impl Iterator<Item = &File> {
        let entry = Some(self.entry()).filter(|file| !recognise::is_binary_program(&file.bytes));
        let others = self.files.iter().filter(|file| file.path != self.entry().path);
        entry.into_iter().chain(others.filter(|file| recognise::is_code(file) && !recognise::is_library(file)))
    }

    /// Takes over the files of an earlier attempt that this one lacks and is tied to: those that it names, and
    /// those that import it. Some platforms make an attempt of every upload.
    pub fn completed_from(self, earlier: &Self, wanted: &Wanted) -> Result<Self, Problem> {
        let references = References::of(self.own_code());
        let is_tied = |file: &File| {
            references.name(&file.path) && !would_import_itself(file, &file.path)
                || recognise::is_code(file) && References::of([file]).imports.contains(stem_of(&self.entry().path))
        };
        let is_lacked = |old: &File| self.files.binary_search_by(|file| file.path.cmp(&old.path)).is_err();
        let taken: Vec<_> = earlier.files.iter().filter(|file| is_lacked(file) && is_tied(file)).collect();
        if taken.is_empty() {
            return Ok(self);
        }
        let mut upload = Upload::default();
        for file in self.files.iter().chain(taken.iter().copied()) {
            upload.add(&file.path, file.bytes.as_slice())?;
        }
        let taken = error::listed(&taken.iter().map(|file| file.path.clone()).collect::<Vec<_>>());
        let note = format!("The latest attempt was graded together with {taken} from an earlier one.");
        Ok(Self { notes: [self.notes, vec![note]].concat(), ..Self::from_upload(upload, wanted)? })
    }

    /// Equal for two sources only if they hold the same files and start in the same one.
    pub fn fingerprint(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        let files = self.files.iter().flat_map(|file| [file.path.as_os_str().as_bytes(), &file.bytes]);
        for part in [self.language.name().as_bytes(), &self.entry.to_le_bytes()].into_iter().chain(files) {
            hasher.update(&part.len().to_le_bytes()).update(part);
        }
        hasher.finalize()
    }
}

/// Paths are made UTF-8 as they enter an [`Upload`].
fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn stem_of(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}
