//! Reads the files that an exercise provides.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::layer::Layer;
use super::place::TomlPlace;
use crate::exercise::format::Names;
use crate::exercise::{Case, Content, Exercise, ProgramRef};
use crate::language::{File, Sign};

/// For all of them together. They are copied for each submission.
const MAX_MB: u64 = 64;

/// Each file under the path that it has beside a submission. A later layer's replaces an earlier one's.
pub fn files(layers: &[Layer], exercise: &Exercise) -> Vec<File> {
    let secrets = secrets(exercise);
    let (mut files, mut bytes_read) = (BTreeMap::new(), 0);
    for Layer { file, place } in layers {
        let place = place.at("provide");
        let mut own = BTreeMap::new();
        for name in Names::of(&file.provide) {
            for (path, on_disk) in listed(name, &place, &secrets) {
                if own.insert(path.clone(), on_disk.clone()).is_some_and(|other| other != on_disk) {
                    place.report(format!("two provided files are called `{}`", path.display()), "rename one");
                }
            }
        }
        for (path, on_disk) in own {
            bytes_read += on_disk.metadata().map_or(0, |facts| facts.len());
            if bytes_read > MAX_MB << 20 {
                let help = "give a large file to the cases that need it, under `files`";
                place.report(format!("the provided files are larger than the limit of {MAX_MB} MB"), help);
                return Vec::new();
            }
            match fs::read(&on_disk) {
                Ok(bytes) => _ = files.insert(path, bytes),
                Err(error) => place.report(format!("`{}` cannot be read: {error}", path.display()), ""),
            }
        }
    }
    files.into_iter().map(|(path, bytes)| File { path, bytes }).collect()
}

/// The files that one name stands for: where each goes, and where it is.
fn listed(name: &str, place: &TomlPlace, secrets: &[PathBuf]) -> Vec<(PathBuf, PathBuf)> {
    let root = place.named_path(name);
    let is_litter = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() > 0 && (name.starts_with('.') || Sign::Litter.includes(&name))
    };
    let walk = WalkDir::new(&root).follow_links(true).into_iter().filter_entry(|entry| !is_litter(entry));
    let mut files = Vec::new();
    for entry in walk.filter(|_| root.exists()) {
        match entry {
            Err(error) => place.report(format!("`{name}` cannot be read: {error}"), ""),
            Ok(entry) if entry.path().canonicalize().is_ok_and(|real| secrets.contains(&real)) => {
                let title = format!("`{name}` would give students the reference, the cases or an expected output");
                place.report(title, "keep the files to provide apart from those");
                return Vec::new();
            }
            Ok(entry) if entry.file_type().is_file() => {
                let inside = entry.path().strip_prefix(&root).unwrap_or(entry.path());
                let path = Path::new(root.file_name().unwrap_or_default()).join(inside);
                files.push((path.components().collect(), entry.into_path()));
            }
            Ok(_) => {}
        }
    }
    files
}

fn secrets(exercise: &Exercise) -> Vec<PathBuf> {
    let expected = exercise.cases.iter().filter_map(Case::trial).flat_map(|trial| &trial.expected);
    let answers = expected.flat_map(|one| {
        [&one.stdout, &one.stderr].into_iter().chain(one.files.iter().map(|(_, content)| content)).flatten()
    });
    let answers = answers.filter_map(|content| match content {
        Content::TextFile(path) | Content::DataFile(path) => Some(path),
        Content::Inline(_) => None,
    });
    let reference = if let Some(ProgramRef::Path(path)) = &exercise.reference { Some(path) } else { None };
    answers.chain(reference).chain(&exercise.folders).filter_map(|path| path.canonicalize().ok()).collect()
}
