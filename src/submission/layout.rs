//! Decides which files belong to the program, and in which folder it runs.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::Wanted;
use super::entry::Start;
use super::names::archive_path;
use super::tidy::holds_source;
use crate::exercise::MAIN_FILE;
use crate::language::references::References;
use crate::language::{File, Sign, extension_of, folder_of, is_binary_program, is_code, is_library, name_of, stem_of};

/// Drops virtual environments and exercises, so that no expected output reaches the program's folder.
pub fn drop_unrelated(files: &mut Vec<File>) {
    let named = |name| files.iter().filter(move |file| name_of(&file.path) == name);
    let markers: Vec<_> = Sign::EnvironmentMarker.all().chain([MAIN_FILE]).flat_map(named).cloned().collect();
    for marker in markers {
        let folder = folder_of(&marker.path);
        if files.iter().any(|file| !file.path.starts_with(folder) && holds_source(&file.path, &file.bytes)) {
            files.retain(|file| !file.path.starts_with(folder));
        } else if name_of(&marker.path) == MAIN_FILE {
            // The student works inside the exercise's own folder.
            let programs = exercise_programs(&marker.bytes);
            let is_exercises = |path: &Path| {
                ["toml", "ans", "out"].contains(&extension_of(path).as_str())
                    || programs.iter().any(|program| path.starts_with(program))
            };
            files.retain(|file| !file.path.strip_prefix(folder).is_ok_and(is_exercises));
        }
    }
}

pub fn exercise_programs(exercise_file: &[u8]) -> Vec<PathBuf> {
    let settings: toml::Table = toml::from_slice(exercise_file).unwrap_or_default();
    let named = ["reference", "referee", "checker"].iter().filter_map(|&key| settings.get(key)?.as_str());
    named.chain(["submissions"]).filter_map(archive_path).filter(|path| path != Path::new("")).collect()
}

/// The folder in which the provided files must lie for this start to find them, and for a driver to find it.
pub fn home(files: &[File], (index, language): Start, wanted: &Wanted) -> PathBuf {
    outside_packages(language.import_root(&files[index]), files, wanted)
}

/// A driver that imports a folder as a package must lie outside it.
fn outside_packages(folder: &Path, files: &[File], wanted: &Wanted) -> PathBuf {
    let imports = References::of(wanted.drivers().map(|(driver, _)| driver)).imports;
    let is_package = |folder: &Path| {
        let is_namesake = |file: &File| folder_of(&file.path) == folder && stem_of(&file.path) == name_of(folder);
        folder.parent().is_some() && imports.contains(name_of(folder)) && !files.iter().any(is_namesake)
    };
    folder.ancestors().find(|folder| !is_package(folder)).unwrap_or(folder).to_owned()
}

/// Makes the innermost folder that holds all the code the top one. Gives the files sorted, with the new index of
/// the entry and of each other possible start that is left.
///
/// Data files from outside that folder move into it, since a program in `src/` may be run from the folder above.
pub fn around_entry(
    files: Vec<File>,
    entry: usize,
    rivals: &[Start],
    wanted: &Wanted,
) -> (Vec<File>, usize, Vec<Start>) {
    let mut top = outside_packages(folder_of(&files[entry].path), &files, wanted);
    for file in files.iter().filter(|file| is_code(file)) {
        while !file.path.starts_with(&top) && top.pop() {}
    }
    let moved =
        |path: &Path| top.ancestors().find_map(|folder| path.strip_prefix(folder).ok()).unwrap_or(path).to_owned();
    let entry_path = moved(&files[entry].path);
    let rivals: Vec<_> = rivals.iter().map(|&(index, language)| (moved(&files[index].path), language)).collect();
    let from_source = is_code(&files[entry]);

    let mut files: Vec<_> = files.into_iter().enumerate().collect();
    files.sort_by_key(|(index, file)| (*index != entry, !file.path.starts_with(&top)));
    let mut placed = BTreeMap::new();
    let mut folders = HashSet::new();
    for (_, file) in files {
        let path = moved(&file.path);
        let is_built = is_binary_program(&file.bytes) || Sign::BuildProduct.includes(&extension_of(&path));
        let is_stale_build = is_built && !is_library(&file);
        let clashes = folders.contains(&path) || path.ancestors().any(|place| placed.contains_key(place));
        if !clashes && (path == entry_path || !(from_source && is_stale_build)) {
            folders.extend(folder_of(&path).ancestors().map(Path::to_owned));
            placed.insert(path, file.bytes);
        }
    }
    let entry = placed.keys().take_while(|&path| *path != entry_path).count();
    let files: Vec<_> = placed.into_iter().map(|(path, bytes)| File { path, bytes }).collect();
    let index_of = |path| files.binary_search_by(|file| file.path.cmp(&path)).ok().filter(|&index| index != entry);
    let rivals = rivals.into_iter().filter_map(|(path, language)| Some((index_of(path)?, language))).collect();
    (files, entry, rivals)
}
