//! Picks the file where the program starts, and the others that could be meant.

use std::collections::HashSet;
use std::path::PathBuf;

use bstr::ByteSlice;

use super::recognise::{foreign_kind, is_executable, is_header, is_library, language_of};
use super::references::{References, defines_function, reads_input};
use super::{MAX_PROGRAMS, Problem, Start, Wanted, extension_of, name_of, stem_of};
use crate::language::{self, File, Language};

#[derive(Clone, Copy)]
struct Candidate<'a> {
    index: usize,
    file: &'a File,
    language: &'static dyn Language,
}

/// The likeliest start, and then its rivals, likeliest first.
pub fn choose(files: &[File], wanted: &Wanted) -> Result<(Start, Vec<Start>), Problem> {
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
    let mut rivals = left.clone();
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
    let Some(&first) = left.first() else { return Err(Problem::Empty) };
    left.retain(|one| one.file.path.iter().count() == first.file.path.iter().count());
    let tied: HashSet<_> = left.iter().map(|one| &one.file.bytes).collect();
    if tied.len() > if wanted.tries_several { MAX_PROGRAMS } else { 1 } {
        return Err(Problem::SeveralPrograms(paths(left.iter().map(|one| one.file))));
    }
    rivals.retain(|one| wanted.tries_several && one.file.bytes != first.file.bytes);
    keep_programs(&mut rivals, first, &all);
    rivals.sort_by_cached_key(|one| {
        let is_named = letters(stem_of(&one.file.path)).contains(&exercise) || is_main(one.file);
        (!tied.contains(&one.file.bytes), is_scaffolding(one.file), !is_named, one.file.path.iter().count())
    });
    let mut seen = HashSet::new();
    rivals.retain(|one| seen.insert(&one.file.bytes));
    let start = |one: Candidate<'_>| (one.index, one.language);
    Ok((start(first), rivals.into_iter().map(start).collect()))
}

/// Keeps the rivals that stand alone. A part of a program is none, or a broken whole could pass on a sound part.
fn keep_programs<'a>(rivals: &mut Vec<Candidate<'a>>, first: Candidate<'a>, all: &[Candidate<'a>]) {
    if rivals.is_empty() {
        return;
    }
    let imported = named_by_others(all, |references| references.imports);
    let used = References::of([first.file]).classes;
    let stems: HashSet<_> = all.iter().map(|one| stem_of(&one.file.path)).collect();
    rivals.retain(|one| {
        let stem = stem_of(&one.file.path);
        // Beginners do call their program `test.py`.
        let is_tool = is_scaffolding(one.file)
            && (!stem.eq_ignore_ascii_case("test") || !References::of([one.file]).imports.is_disjoint(&stems));
        let is_part = imported.contains(stem) || used.contains(stem);
        !is_tool && !is_part && one.language.could_start_in(&one.file.bytes.to_str_lossy())
    });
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
        let named = named_by_others(all, names);
        prefer(left, |one| is_main(one.file) || !named.contains(stem_of(&one.file.path)));
    }
}

fn named_by_others<'a>(all: &[Candidate<'a>], names: fn(References<'a>) -> HashSet<&'a str>) -> HashSet<&'a str> {
    let named_by = |other: &Candidate<'a>| {
        let own = stem_of(&other.file.path);
        names(References::of([other.file])).into_iter().filter(move |&name| name != own)
    };
    all.iter().filter(|other| !is_scaffolding(other.file)).flat_map(named_by).collect()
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
