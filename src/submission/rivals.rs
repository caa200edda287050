//! A submission in which several files could each be the program.

use std::borrow::Cow;
use std::collections::HashSet;

use super::error::{listed, quoted};
use super::references::References;
use super::{MAX_PROGRAMS, Source};
use crate::language::File;

impl Source {
    /// The submission as it is, and then as it would be if it started in each of its likeliest rivals.
    pub fn programs(&self) -> impl Iterator<Item = Cow<'_, Self>> {
        let others = self.rivals.iter().enumerate().map(|(place, &(entry, language))| {
            let mut other = Self { entry, language, ..self.clone() };
            other.rivals[place] = (self.entry, self.language);
            Cow::Owned(other)
        });
        [Cow::Borrowed(self)].into_iter().chain(others).take(MAX_PROGRAMS)
    }

    /// The files, without the other programs that merely lie beside this one.
    pub fn program_files(&self) -> impl Iterator<Item = &File> {
        let mut apart: HashSet<_> = self.rivals.iter().map(|&(index, _)| &self.files[index].path).collect();
        if !apart.is_empty() {
            let references = References::of(self.own_code().filter(|file| !apart.contains(&file.path)));
            apart.retain(|path| !references.may_load(path));
        }
        self.files.iter().filter(move |file| !apart.contains(&file.path))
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
