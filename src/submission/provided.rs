//! Makes an exercise's own files part of a [`Source`], in place of the student's copies of them.
//!
//! Start at [`Source::providing`]. A copy is overwritten where it lies, so that whatever refers to it still finds it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::error::quoted;
use super::limits::MAX_PROGRAMS;
use super::replaced::{Originals, folded};
use super::{Source, Wanted, layout};
use crate::language::references::References;
use crate::language::{File, folder_of, is_code, is_header, stem_of};

impl Source {
    /// With the exercise's files beside it. If a driver among them is in its language, it then starts there.
    pub fn providing(self, wanted: &Wanted) -> Self {
        if wanted.provided.is_empty() { self } else { add(self, wanted) }
    }
}

fn add(mut source: Source, wanted: &Wanted) -> Source {
    let starts = [(source.entry, source.language)].into_iter().chain(source.rivals.iter().copied());
    let homes = starts.clone().take(MAX_PROGRAMS).map(|start| layout::home(&source.files, start, wanted));
    let homes: Vec<_> = homes.collect();
    give_imported_name(&mut source, &homes[0], wanted);
    let own_start = source.entry().path.clone();
    let rivals: Vec<_> =
        source.rivals.iter().map(|&(at, language)| (source.files[at].path.clone(), language)).collect();
    // Data is opened in the top folder, and modules are looked for beside the start.
    let folders: BTreeSet<_> = homes.iter().map(PathBuf::as_path).chain([Path::new("")]).collect();

    let (mut files, mut provided) = (BTreeMap::new(), BTreeSet::new());
    let originals = Originals::of(wanted);
    for file in source.files {
        let beside = || folders.iter().copied().chain([folder_of(&own_start)]);
        let is_in_place = |original: &Path| beside().any(|folder| folded(&file.path) == folded(&folder.join(original)));
        match originals.find(&file, is_in_place) {
            Some(original) => {
                provided.insert(file.path.clone());
                files.insert(file.path, original.bytes.clone())
            }
            None => files.insert(file.path, file.bytes),
        };
    }
    for (folder, file) in folders.iter().flat_map(|folder| wanted.provided.iter().map(move |file| (folder, file))) {
        let path = folder.join(&file.path);
        // A file and a folder cannot share a name. Only the start itself stays in the way.
        let clashes = |other: &Path| other != path && (other.starts_with(&path) || path.starts_with(other));
        if !clashes(&own_start) {
            let inside = files.range(path.clone()..).map(|(other, _)| other).take_while(|it| it.starts_with(&path));
            for other in Vec::from_iter(inside.cloned().chain(path.ancestors().map(Path::to_owned))) {
                files.remove(&other);
            }
            provided.insert(path.clone());
            files.insert(path, file.bytes.clone());
        }
    }

    let files: Vec<_> = files.into_iter().map(|(path, bytes)| File { path, bytes }).collect();
    let index_of = |path: &Path| files.binary_search_by(|file| file.path.as_path().cmp(path)).ok();
    let driver = wanted.drivers().find(|(_, language)| language.name() == source.language.name());
    let entry = driver.and_then(|(driver, _)| index_of(&homes[0].join(&driver.path))).or(index_of(&own_start));
    let rivals = rivals.iter().filter_map(|(path, language)| Some((index_of(path)?, *language))).collect();
    Source { entry: entry.expect("the start is kept"), rivals, files, provided, ..source }
}

/// A driver imports the student's code by a fixed name, which the file that was handed in may lack.
fn give_imported_name(source: &mut Source, home: &Path, wanted: &Wanted) {
    let imports = References::of(wanted.drivers().map(|(driver, _)| driver)).imports;
    let start = &source.entry().path.clone();
    let extension = source.language.facts().extensions.first().unwrap_or(&"");
    let stems = wanted.names.iter().map(|name| stem_of(Path::new(name))).chain([stem_of(start)]);
    let mut paths = stems.filter(|stem| imports.contains(stem)).map(|stem| home.join(format!("{stem}.{extension}")));
    let is_provided = |path: &PathBuf| wanted.provided.iter().any(|file| stem_of(&file.path) == stem_of(path));
    let Some(path) = paths.find(|path| !is_provided(path)) else { return };
    let has_it = |file: &File| {
        let is_module =
            stem_of(&file.path) == stem_of(&path) && (file.path != *start || start.extension() == path.extension());
        is_code(file) && is_module || file.path.starts_with(path.with_extension(""))
    };
    let is_needed_as_it_is = References::of(source.own_code().skip(1)).name(start) || is_header(start);
    if !source.files.iter().any(has_it) && !is_needed_as_it_is {
        source.notes.push(format!("{} was graded as {}, which the exercise imports.", quoted(start), quoted(&path)));
        source.files[source.entry].path = path;
    }
}
