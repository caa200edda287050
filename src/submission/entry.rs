//! Picks the file where the program starts.

use std::collections::HashSet;
use std::path::PathBuf;

use bstr::ByteSlice;

use super::error::{listed, quoted};
use super::recognise::{foreign_kind, is_executable, is_header, is_library, language_of};
use super::references::{References, defines_function, reads_input};
use super::{Problem, Wanted, extension_of, name_of, stem_of};
use crate::language::{self, File, Language};

#[derive(Clone, Copy)]
struct Candidate<'a> {
    index: usize,
    file: &'a File,
    language: &'static dyn Language,
}

/// The index of that file, and its language.
pub fn choose(
    files: &[File],
    wanted: &Wanted,
    notes: &mut Vec<String>,
) -> Result<(usize, &'static dyn Language), Problem> {
    let all = candidates(files)?;
    let mut left = all.clone();
    for name in &wanted.names {
        prefer(&mut left, |one| name_of(&one.file.path).eq_ignore_ascii_case(name));
    }
    if !(wanted.may_read_instead && left.iter().any(|one| reads_input(one.file))) {
        prefer(&mut left, |one| {
            !is_scaffolding(one.file) && wanted.functions.iter().any(|name| defines_function(one.file, name))
        });
    }
    prefer(&mut left, |one| one.language.could_start_in(&one.file.bytes.to_str_lossy()));
    prefer(&mut left, |one| !is_scaffolding(one.file));
    prefer_unnamed(&mut left, &all, |references| references.imports);
    for name in &wanted.names {
        prefer(&mut left, |one| letters(stem_of(&one.file.path)) == letters(name));
    }
    let exercise = letters(&wanted.exercise);
    prefer(&mut left, |one| !exercise.is_empty() && letters(stem_of(&one.file.path)).contains(&exercise));
    prefer(&mut left, |one| is_main(one.file));
    prefer_unnamed(&mut left, &all, |references| references.classes);

    left.sort_by_key(|one| one.file.path.iter().count());
    let Some((first, others)) = left.split_first() else { return Err(Problem::Empty) };
    let rivals: Vec<_> = others.iter().filter(|other| other.file.bytes != first.file.bytes).collect();
    if let Some(next) = rivals.first() {
        if next.file.path.iter().count() == first.file.path.iter().count() {
            return Err(Problem::SeveralPrograms(paths(left.iter().map(|one| one.file))));
        }
        let (chosen, others) = (quoted(&first.file.path), listed(&paths(rivals.iter().map(|one| one.file))));
        notes.push(format!("{chosen} was graded as the program in the outermost folder, in place of {others}."));
    }
    Ok((first.index, first.language))
}

/// The source files, or else the executables.
fn candidates(files: &[File]) -> Result<Vec<Candidate<'_>>, Problem> {
    let in_language = |language_of: fn(&File) -> Option<&'static dyn Language>| -> Vec<_> {
        let own = files.iter().enumerate().filter(|(_, file)| !is_library(file) && !is_header(&file.path));
        own.filter(|(_, file)| foreign_kind(&file.bytes).is_none())
            .filter_map(|(index, file)| Some(Candidate { index, file, language: language_of(file)? }))
            .collect()
    };
    let is_blank = |file: &File| file.bytes.trim().is_empty();
    let (blank, mut found): (Vec<_>, Vec<_>) =
        in_language(|file| language_of(&file.path, &file.bytes)).into_iter().partition(|one| is_blank(one.file));
    if found.is_empty() {
        found = in_language(|file| is_executable(&file.bytes).then_some(language::EXECUTABLE));
    }
    match files {
        _ if !found.is_empty() => Ok(found),
        [] => Err(Problem::Empty),
        [file] if is_blank(file) => Err(Problem::Empty),
        _ if !blank.is_empty() => Err(Problem::EmptySource(paths(blank.iter().map(|one| one.file)))),
        _ => Err(Problem::NoProgram(files.iter().map(|file| (file.path.clone(), foreign_kind(&file.bytes))).collect())),
    }
}

/// Keeps the candidates that pass the test, unless none does.
fn prefer(candidates: &mut Vec<Candidate<'_>>, test: impl Fn(&Candidate<'_>) -> bool) {
    if candidates.len() > 1 {
        let passing: Vec<_> = candidates.iter().copied().filter(test).collect();
        if !passing.is_empty() {
            *candidates = passing;
        }
    }
}

/// Keeps the candidates that no other names among these of its references, unless all are named.
fn prefer_unnamed<'a>(
    left: &mut Vec<Candidate<'a>>,
    all: &[Candidate<'a>],
    names: fn(References<'a>) -> HashSet<&'a str>,
) {
    if left.len() > 1 {
        let others = all.iter().filter(|other| !is_scaffolding(other.file));
        let named_by = |other: &Candidate<'a>| {
            let own = stem_of(&other.file.path);
            names(References::of([other.file])).into_iter().filter(move |&name| name != own)
        };
        let named: HashSet<_> = others.flat_map(named_by).collect();
        prefer(left, |one| is_main(one.file) || !named.contains(stem_of(&one.file.path)));
    }
}

/// Tests, and the files that tools ask for.
fn is_scaffolding(file: &File) -> bool {
    let stem = stem_of(&file.path).to_lowercase();
    ["test", "tests", "setup", "conftest", "__init__", "build", "gradlew", "mvnw"].contains(&stem.as_str())
        || stem.starts_with("test_")
        || stem_of(&file.path).ends_with("Test")
        || ["_test", "_tests", ".test", ".spec", ".config"].iter().any(|end| stem.ends_with(end))
        || ["o", "so"].contains(&extension_of(&file.path).as_str())
        || file.path.iter().any(|part| part == "test" || part == "tests")
}

fn is_main(file: &File) -> bool {
    ["main", "index"].contains(&letters(stem_of(&file.path)).as_str())
}

fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn paths<'a>(files: impl Iterator<Item = &'a File>) -> Vec<PathBuf> {
    files.map(|file| file.path.clone()).collect()
}
