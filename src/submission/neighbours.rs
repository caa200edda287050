//! Finds the files that a program handed in as one file would load from beside it, were it run by hand.
//!
//! Only code is taken. Whatever else lies there, such as a gradebook, stays out of the program's reach.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::layout::exercise_programs;
use super::{Problem, Upload, Wanted, tidy};
use crate::exercise::MAIN_FILE;
use crate::language::{File, Language, Sign, folder_of};

/// A larger file was not written by hand, and would be slow to parse.
const LARGEST_SEARCHED: usize = 1 << 20;

/// Gives the entry, which was read from `folder`, and then all that it imports. Their paths start at one folder.
pub fn with_imports(
    entry: &File,
    language: &'static dyn Language,
    folder: &Path,
    wanted: &Wanted,
) -> Result<Vec<File>, Problem> {
    let entry = File { path: folder.join(&entry.path), bytes: entry.bytes.clone() };
    let top = language.import_root(&entry).to_owned();
    let excluded = if wanted.is_exercises_own { Vec::new() } else { exercises_own(&top, &wanted.excluded) };
    // No link is followed, since it could give any file the name of a module.
    let is_admitted = |path: &Path| {
        path.canonicalize().is_ok_and(|real| real == path) && !excluded.iter().any(|other| path.starts_with(other))
    };

    let mut upload = Upload::default();
    let (mut seen, mut pending) = (HashSet::from([entry.path.clone()]), VecDeque::from([entry]));
    let (mut found, mut packages) = (Vec::new(), BTreeMap::new());
    while let Some(file) = pending.pop_front() {
        let imported = (file.bytes.len() <= LARGEST_SEARCHED).then(|| language.imported_paths(&file, &top));
        for path in imported.into_iter().flatten() {
            if !seen.insert(path.clone()) || !is_admitted(&path) {
                continue;
            }
            let is_package = is_in_library(&path);
            // Of two packages of one name, the nearer is used.
            if is_package && packages.entry(place(&path, &top)).or_insert_with(|| path.clone()) != &path {
                continue;
            }
            let inside = WalkDir::new(&path).max_depth(if is_package { usize::MAX } else { 0 }).sort_by_file_name();
            for inner in inside.into_iter().flatten().filter(|inner| inner.file_type().is_file()) {
                if inner.depth() == 0 || is_admitted(inner.path()) && seen.insert(inner.path().to_owned()) {
                    let bytes = upload.read(&place(inner.path(), &top), fs::File::open(inner.path())?)?;
                    let mut file = File { path: inner.into_path(), bytes };
                    tidy::normalise_text(&mut file);
                    pending.push_back(file);
                }
            }
        }
        found.push(File { path: place(&file.path, &top), bytes: file.bytes });
    }
    Ok(found)
}

/// Where a file goes in the program's folder. A library from further up moves to the top.
fn place(path: &Path, top: &Path) -> PathBuf {
    let from_library =
        |_| path.iter().skip_while(|part| !Sign::LibraryFolder.includes(&part.to_string_lossy())).collect();
    path.strip_prefix(top).map_or_else(from_library, Path::to_owned)
}

fn is_in_library(path: &Path) -> bool {
    folder_of(path).iter().any(|part| Sign::LibraryFolder.includes(&part.to_string_lossy()))
}

/// What belongs to an exercise. The student may be working inside the exercise's own folder.
fn exercises_own(top: &Path, excluded: &[PathBuf]) -> Vec<PathBuf> {
    let programs = fs::read(top.join(MAIN_FILE)).map(|settings| exercise_programs(&settings)).unwrap_or_default();
    let all = excluded.iter().cloned().chain(programs.iter().map(|program| top.join(program)));
    all.filter_map(|path| path.canonicalize().ok()).filter(|path| !top.starts_with(path)).collect()
}
