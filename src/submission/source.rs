//! A submission that was read, and the programs that it may hold.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::entry::{self, Start};
use super::error::{Problem, SubmissionError, listed, quoted};
use super::limits::MAX_PROGRAMS;
use super::{Upload, Wanted, copies, layout, neighbours, tidy};
use crate::common::digest;
use crate::language::references::{References, would_import_itself};
use crate::language::{
    File, Language, PlantedMistake, folder_of, is_binary_program, is_code, is_library, notebook, stem_of,
};

/// A program as it was handed in, read into memory. The files on disk are never touched again.
#[derive(Debug, Clone)]
pub struct Source {
    pub language: &'static dyn Language,
    /// Code and data alike, sorted by path.
    pub files: Vec<File>,
    /// The paths of those that are the exercise's, and not the student's own.
    pub provided: BTreeSet<PathBuf>,
    /// The index in `files` of the one where the program starts.
    pub entry: usize,
    /// The other files that could each be the program, likeliest first.
    pub rivals: Vec<Start>,
    /// Choices among the files that were likely but not certain, for the report to state.
    pub notes: Vec<String>,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self, SubmissionError> {
        Self::open_with(path, &Wanted::default())
    }

    /// A source file comes with the files that it imports from beside it. A class must not be read this way, since
    /// what lies beside one student's file is another's.
    pub fn open_with(path: &Path, wanted: &Wanted) -> Result<Self, SubmissionError> {
        let mut upload = Upload::default();
        let read = upload.add_path(path, &wanted.excluded).and_then(|()| {
            let is_source_file = path.is_file() && upload.holds_source();
            let source = Self::as_handed_in(upload, wanted)?;
            Ok(if is_source_file { source.with_imports(path, wanted)? } else { source }.providing(wanted))
        });
        read.map_err(|problem| SubmissionError { path: path.to_owned(), problem })
    }

    fn with_imports(self, path: &Path, wanted: &Wanted) -> Result<Self, Problem> {
        let path = path.canonicalize()?;
        let mut files = neighbours::with_imports(self.entry(), self.language, folder_of(&path), wanted)?;
        if files.len() == 1 {
            return Ok(self);
        }
        let entry = files[0].path.clone();
        files.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(Self { entry: files.partition_point(|file| file.path < entry), files, ..self })
    }

    /// For a program that is already in memory.
    pub fn from_files(files: Vec<File>) -> Result<Self, Problem> {
        Self::from_upload(Upload::of(&files)?, &Wanted::default())
    }

    pub fn from_upload(upload: Upload, wanted: &Wanted) -> Result<Self, Problem> {
        Ok(Self::as_handed_in(upload, wanted)?.providing(wanted))
    }

    fn as_handed_in(upload: Upload, wanted: &Wanted) -> Result<Self, Problem> {
        let mut notes = Vec::new();
        let mut files = upload.unpack()?;
        layout::drop_unrelated(&mut files);
        tidy::normalise(&mut files);
        copies::restore_names(&mut files, wanted, &mut notes);
        let ((entry, language), rivals) = entry::choose(&files, wanted)?;
        let (files, entry, rivals) = layout::around_entry(files, entry, &rivals, wanted);
        Ok(Self { language, files, provided: BTreeSet::new(), entry, rivals, notes })
    }

    /// The same program without these files, unless they are code or provided.
    pub fn without(&self, is_unwanted: impl Fn(&Path) -> bool) -> Cow<'_, Self> {
        let is_kept = |file: &File| {
            file.path == self.entry().path || is_code(file) || self.is_provided(file) || !is_unwanted(&file.path)
        };
        if self.files.iter().all(is_kept) {
            return Cow::Borrowed(self);
        }
        let files = self.files.iter().filter(|file| is_kept(file)).cloned().collect();
        let entry = self.files[..self.entry].iter().filter(|file| is_kept(file)).count();
        let (provided, notes) = (self.provided.clone(), self.notes.clone());
        Cow::Owned(Self { language: self.language, files, provided, entry, rivals: Vec::new(), notes })
    }

    pub fn entry(&self) -> &File {
        &self.files[self.entry]
    }

    pub fn is_provided(&self, file: &File) -> bool {
        self.provided.contains(&file.path)
    }

    /// The files that the student handed in, without those that the exercise has replaced.
    fn own_files(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| !self.is_provided(file))
    }

    /// The source files that the student wrote.
    pub fn own_code(&self) -> impl Iterator<Item = &File> {
        self.code().filter(|file| !self.is_provided(file))
    }

    /// The source files, the entry first. An executable has none, unless it is a script.
    pub fn code(&self) -> impl Iterator<Item = &File> {
        let entry = Some(self.entry()).filter(|file| !is_binary_program(&file.bytes));
        let others = self.files.iter().filter(|file| file.path != self.entry().path);
        entry.into_iter().chain(others.filter(|file| is_code(file) && !is_library(file)))
    }

    /// Some platforms count each uploaded file as a new attempt. So this adds the files of an earlier attempt
    /// that this one lacks, if it names them or they import it.
    pub fn completed_from(self, earlier: &Self, wanted: &Wanted) -> Result<Self, Problem> {
        let references = References::of(self.code());
        let is_tied = |file: &File| {
            wanted.has_parts
                || references.name(&file.path) && !would_import_itself(file, &file.path)
                || is_code(file) && References::of([file]).imports.contains(stem_of(&self.entry().path))
        };
        let is_lacked = |old: &File| self.files.binary_search_by(|file| file.path.cmp(&old.path)).is_err();
        let taken: Vec<_> = earlier.own_files().filter(|file| is_lacked(file) && is_tied(file)).collect();
        if taken.is_empty() {
            return Ok(self);
        }
        let upload = Upload::of(self.own_files().chain(taken.iter().copied()))?;
        let taken = listed(&taken.iter().map(|file| file.path.clone()).collect::<Vec<_>>());
        let note = format!("The latest attempt was graded together with {taken} from an earlier one.");
        Ok(Self { notes: [self.notes, vec![note]].concat(), ..Self::from_upload(upload, wanted)? })
    }

    /// Equal for two sources only if they hold the same files and start in the same one.
    pub fn fingerprint(&self) -> String {
        let files = self.files.iter().flat_map(|file| [file.path.as_os_str().as_bytes(), &file.bytes]);
        digest([self.language.name().as_bytes(), &self.entry.to_le_bytes()].into_iter().chain(files))
    }

    /// The entry counts whatever it is called.
    pub fn is_in_its_language(&self, file: &File) -> bool {
        file.path == self.entry().path || self.language.owns(file)
    }

    pub fn plantable_mistakes(&self) -> Vec<PlantedMistake<'_>> {
        let code = self.own_files().filter(|file| self.is_in_its_language(file));
        code.flat_map(|file| PlantedMistake::all_in(file, self.language)).collect()
    }

    pub fn with_mistake(&self, mistake: &PlantedMistake<'_>) -> Self {
        let mut source = self.clone();
        mistake.plant(&mut source.files);
        source
    }

    /// The submission as it is, and then as it would be if it started in each of the likeliest other files.
    pub fn programs(&self) -> impl Iterator<Item = Cow<'_, Self>> {
        let others = self.rivals.iter().enumerate().map(|(place, &(entry, language))| {
            let mut other = Self { entry, language, ..self.clone() };
            other.rivals[place] = (self.entry, self.language);
            Cow::Owned(other)
        });
        [Cow::Borrowed(self)].into_iter().chain(others).take(MAX_PROGRAMS)
    }

    /// The student's files, without the other programs that merely lie beside this one.
    pub fn program_files(&self) -> impl Iterator<Item = &File> {
        let mut apart: HashSet<_> = self.rivals.iter().map(|&(index, _)| &self.files[index].path).collect();
        if !apart.is_empty() {
            let references = References::of(self.code().filter(|file| !apart.contains(&file.path)));
            apart.retain(|path| !references.may_load(path));
        }
        // Nothing can load a notebook.
        let is_unused = |file: &File| file.extension() == notebook::EXTENSION && file.path != self.entry().path;
        self.own_files().filter(move |file| !apart.contains(&file.path) && !is_unused(file))
    }

    /// Says which file was graded, once the first `tried` of the programs were.
    pub fn choice_in_words(&self, tried: usize) -> String {
        let paths: Vec<_> = self.rivals.iter().map(|&(index, _)| self.files[index].path.clone()).collect();
        let (beaten, untried) = paths.split_at(tried.saturating_sub(1).min(paths.len()));
        let mut words = format!("{} was graded", quoted(&self.entry().path));
        if !beaten.is_empty() {
            words += &format!(", as it does at least as well as {}", listed(beaten));
        }
        if !untried.is_empty() {
            words += &format!(". Not tried: {}", listed(untried));
        }
        words + "."
    }
}
