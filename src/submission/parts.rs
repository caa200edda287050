//! Takes apart a submission that holds a program for each part of an assignment.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::{Problem, Source, Upload, Wanted};
use crate::common::letters;
use crate::language::references::{References, defines_function};
use crate::language::{
    File, by_extension, is_code, is_header, is_library, is_scaffolding, language_of, name_of, stem_of,
};

impl Source {
    /// The files that are neither code nor named by any.
    pub fn strays(&self) -> impl Iterator<Item = &File> {
        let (used, code) = (References::of(self.code()), HashSet::<_>::from_iter(self.code().map(|file| &file.path)));
        self.files.iter().filter(move |file| !code.contains(&file.path) && !used.name(&file.path))
    }

    /// The files in which the part called `name` could start, each with whether it is plainly meant for it.
    pub fn starts_for(&self, name: &str, wanted: &Wanted) -> Vec<(&File, bool)> {
        let names = [name, &wanted.exercise].map(letters);
        let is_meant = |file: &File| {
            let path = letters(&file.path.with_extension("").to_string_lossy());
            // `ex1` is not in `ex12`.
            let is_in_path = |name: &String| {
                let ends = path.match_indices(name.as_str()).map(|(at, _)| &path[at + name.len()..]);
                !name.is_empty() && ends.into_iter().any(|rest| !rest.starts_with(|it: char| it.is_ascii_digit()))
            };
            names.iter().any(is_in_path)
                || wanted.names.iter().any(|name| name_of(&file.path).eq_ignore_ascii_case(name))
                || wanted.functions.iter().any(|name| defines_function(file, name))
        };
        let needs_no_start = wanted.has_code_cases || !wanted.functions.is_empty() || !wanted.names.is_empty();
        let may_start = |file: &&File| {
            let is_program =
                language_of(&file.path, &file.bytes).is_some() && !is_header(&file.path) && !is_library(file);
            (is_program || file.path == self.entry().path) && (needs_no_start || can_start(file))
        };
        let mut importers: HashMap<&str, Vec<&Path>> = HashMap::new();
        for file in self.code().filter(|file| !is_scaffolding(file)) {
            References::of([file])
                .imports
                .into_iter()
                .for_each(|name| importers.entry(name).or_default().push(&file.path));
        }
        let is_helper = |file: &File| {
            is_scaffolding(file)
                || importers.get(stem_of(&file.path)).is_some_and(|all| all.iter().any(|it| *it != file.path))
        };
        let mut starts: Vec<_> = self
            .files
            .iter()
            .filter(may_start)
            .map(|file| (file, is_meant(file) && !is_scaffolding(file), is_helper(file)))
            .collect();
        starts.retain(|(_, is_meant, is_helper)| *is_meant || !is_helper);
        starts.sort_by_key(|(file, is_meant, is_helper)| (!is_meant, *is_helper, !can_start(file)));
        starts.into_iter().map(|(file, is_meant, _)| (file, is_meant)).collect()
    }

    /// The program that starts in this file, without the other parts' programs.
    pub fn part(&self, start: &File, wanted: &Wanted) -> Result<Self, Problem> {
        let top = |file: &'_ File| {
            file.path.parent().and_then(|folder| folder.iter().next()).map(|top| Path::new(top).to_owned())
        };
        let others: HashSet<_> = self
            .code()
            .filter(|file| can_start(file))
            .filter_map(top)
            .filter(|it| Some(it) != top(start).as_ref())
            .collect();
        let is_apart = |file: &&File| {
            let is_other_language = by_extension(&file.path).is_some()
                && language_of(&start.path, &start.bytes).is_some_and(|its| !its.owns(file));
            file.path != start.path
                && (top(file).is_some_and(|it| others.contains(&it))
                    || is_code(file) && (can_start(file) || is_other_language))
        };
        let (mut apart, mut kept): (Vec<_>, Vec<_>) = self.files.iter().partition(is_apart);
        loop {
            let used = References::of(kept.iter().copied().filter(|file| is_code(file) || file.path == start.path));
            let is_used = |file: &mut &File| {
                used.name(&file.path) || file.path.iter().any(|name| used.imports.contains(&*name.to_string_lossy()))
            };
            let more: Vec<_> = apart.extract_if(.., is_used).collect();
            if more.is_empty() {
                break;
            }
            kept.extend(more);
        }
        let names = wanted.names.iter().cloned().chain([name_of(&start.path).to_owned()]);
        let wanted = Wanted { names: names.collect(), ..wanted.clone() };
        Ok(Self { rivals: Vec::new(), ..Self::from_upload(Upload::of(kept)?, &wanted)? })
    }
}

fn can_start(file: &File) -> bool {
    !is_header(&file.path)
        && language_of(&file.path, &file.bytes).is_none_or(|language| language.could_start_in(&file.text()))
}
