//! Picks the file where the program starts, and the others that could be meant.

use std::collections::HashSet;
use std::path::PathBuf;

use bstr::ByteSlice;

use super::limits::MAX_PROGRAMS;
use super::replaced::Originals;
use super::tidy::foreign_kind;
use super::{Problem, Wanted};
use crate::common::letters;
use crate::language::references::{References, defines_function, reads_input};
use crate::language::{
    self, File, Language, Sign, is_code, is_executable, is_header, is_library, is_scaffolding, language_of, name_of,
    stem_of,
};

/// The index of a file where a program starts, and its language.
pub type Start = (usize, &'static dyn Language);

#[derive(Clone, Copy)]
struct PossibleStart<'a> {
    index: usize,
    file: &'a File,
    language: &'static dyn Language,
}

/// The likeliest start, and the other files that could be meant, likeliest first.
pub fn choose(files: &[File], wanted: &Wanted) -> Result<(Start, Vec<Start>), Problem> {
    if wanted.drivers().next().is_some() {
        return Ok((driven(files, wanted)?, Vec::new()));
    }
    let all = candidates(files, wanted)?;
    if let Some(first) = all.first().filter(|_| wanted.has_parts) {
        return Ok(((first.index, first.language), Vec::new()));
    }
    let mut left = all.clone();
    for name in &wanted.names {
        prefer(&mut left, |one| name_of(&one.file.path).eq_ignore_ascii_case(name));
    }
    if !(wanted.may_read_instead && left.iter().any(|one| reads_input(one.file))) {
        prefer(&mut left, |one| {
            !is_scaffolding(one.file) && wanted.functions.iter().any(|name| defines_function(one.file, name))
        });
    }
    let mut others = left.clone();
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
    prefer(&mut left, |one| !one.file.is_from_notebook());

    left.sort_by_key(|one| one.file.path.iter().count());
    let Some(&first) = left.first() else { return Err(Problem::Empty) };
    left.retain(|one| one.file.path.iter().count() == first.file.path.iter().count());
    let tied: HashSet<_> = left.iter().map(|one| &one.file.bytes).collect();
    if tied.len() > if wanted.tries_several { MAX_PROGRAMS } else { 1 } {
        return Err(Problem::SeveralPrograms(paths(left.iter().map(|one| one.file))));
    }
    others.retain(|one| wanted.tries_several && one.file.bytes != first.file.bytes);
    keep_programs(&mut others, first, &all);
    others.sort_by_cached_key(|one| {
        let is_named = letters(stem_of(&one.file.path)).contains(&exercise) || is_main(one.file);
        (!tied.contains(&one.file.bytes), is_scaffolding(one.file), !is_named, one.file.path.iter().count())
    });
    let mut seen = HashSet::new();
    others.retain(|one| seen.insert(&one.file.bytes));
    let start = |one: PossibleStart<'_>| (one.index, one.language);
    Ok((start(first), others.into_iter().map(start).collect()))
}

/// The student's file that a driver is likeliest to use, and that driver's language.
fn driven(files: &[File], wanted: &Wanted) -> Result<Start, Problem> {
    let originals = Originals::of(wanted);
    let own = || files.iter().enumerate().filter(|(_, file)| !is_library(file) && !originals.may_replace(file));
    let used = References::of(wanted.drivers().map(|(driver, _)| driver));
    for (_, language) in wanted.drivers() {
        let code = own().filter(|(_, file)| language.owns(file) && foreign_kind(file).is_none());
        let rank = |file: &File| {
            (is_header(&file.path), !used.name(&file.path), is_scaffolding(file), file.path.iter().count())
        };
        if let Some((index, _)) = code.min_by_key(|(_, file)| rank(file)) {
            return Ok((index, language));
        }
    }
    candidates(files, wanted)?;
    Err(Problem::NothingToDrive(wanted.drivers().next().map_or("", |(_, language)| language.name())))
}

/// Keeps the files that are programs in their own right. If a part of a program were tried alone, a broken
/// program could pass because one of its parts works.
fn keep_programs<'a>(others: &mut Vec<PossibleStart<'a>>, first: PossibleStart<'a>, all: &[PossibleStart<'a>]) {
    if others.is_empty() {
        return;
    }
    let imported = named_by_others(all, |references| references.imports);
    let used = References::of([first.file]).classes;
    let stems: HashSet<_> = all.iter().map(|one| stem_of(&one.file.path)).collect();
    others.retain(|one| {
        // Nothing can import a notebook, though it may be named after a package.
        if one.file.is_from_notebook() {
            return true;
        }
        let stem = stem_of(&one.file.path);
        // Beginners do call their program `test.py`.
        let is_tool = is_scaffolding(one.file)
            && (!stem.eq_ignore_ascii_case("test") || !References::of([one.file]).imports.is_disjoint(&stems));
        let is_part = imported.contains(stem) || used.contains(stem);
        !is_tool && !is_part && one.language.could_start_in(&one.file.bytes.to_str_lossy())
    });
}

/// The source files, or else the executables.
fn candidates<'a>(files: &'a [File], wanted: &Wanted) -> Result<Vec<PossibleStart<'a>>, Problem> {
    let originals = Originals::of(wanted);
    let in_language = |language_of: fn(&File) -> Option<&'static dyn Language>| -> Vec<_> {
        let own = files.iter().enumerate().filter(|(_, file)| !is_library(file) && !is_header(&file.path));
        own.filter(|(_, file)| foreign_kind(file).is_none() && !originals.may_replace(file))
            .filter_map(|(index, file)| Some(PossibleStart { index, file, language: language_of(file)? }))
            .collect()
    };
    let is_blank = |file: &File| file.bytes.trim().is_empty();
    let (blank, mut found): (Vec<_>, Vec<_>) =
        in_language(|file| language_of(&file.path, &file.bytes)).into_iter().partition(|one| is_blank(one.file));
    if found.is_empty() {
        found = in_language(|file| is_executable(&file.bytes).then_some(language::EXECUTABLE));
    }
    if found.is_empty() && wanted.has_code_cases {
        // A class may well be all in its header.
        let headers =
            files.iter().enumerate().filter(|(_, file)| is_header(&file.path) && !originals.may_replace(file));
        let start = |(index, file): (usize, &'a File)| {
            Some(PossibleStart { index, file, language: language_of(&file.path.with_extension("cpp"), &file.bytes)? })
        };
        found = headers.filter_map(start).collect();
    }
    let copies = || paths(files.iter().filter(|file| is_code(file) && originals.may_replace(file)));
    match files {
        _ if !found.is_empty() => Ok(found),
        _ if blank.is_empty() && !copies().is_empty() => Err(Problem::OnlyCopies(copies())),
        [] => Err(Problem::Empty),
        [file] if is_blank(file) => Err(Problem::Empty),
        _ if !blank.is_empty() => Err(Problem::EmptySource(paths(blank.iter().map(|one| one.file)))),
        _ => Err(Problem::NoProgram(files.iter().map(|file| (file.path.clone(), foreign_kind(file))).collect())),
    }
}

/// Keeps the candidates that pass the test, unless none does.
fn prefer(candidates: &mut Vec<PossibleStart<'_>>, test: impl Fn(&PossibleStart<'_>) -> bool) {
    if candidates.len() > 1 {
        let passing: Vec<_> = candidates.iter().copied().filter(test).collect();
        if !passing.is_empty() {
            *candidates = passing;
        }
    }
}

/// Keeps the candidates that no other file refers to, unless there are none. `names` picks the kind of reference.
fn prefer_unnamed<'a>(
    left: &mut Vec<PossibleStart<'a>>,
    all: &[PossibleStart<'a>],
    names: fn(References<'a>) -> HashSet<&'a str>,
) {
    if left.len() > 1 {
        let named = named_by_others(all, names);
        prefer(left, |one| is_main(one.file) || !named.contains(stem_of(&one.file.path)));
    }
}

fn named_by_others<'a>(all: &[PossibleStart<'a>], names: fn(References<'a>) -> HashSet<&'a str>) -> HashSet<&'a str> {
    let named_by = |other: &PossibleStart<'a>| {
        let own = stem_of(&other.file.path);
        names(References::of([other.file])).into_iter().filter(move |&name| name != own)
    };
    all.iter().filter(|other| !is_scaffolding(other.file)).flat_map(named_by).collect()
}

fn is_main(file: &File) -> bool {
    let name = letters(stem_of(&file.path));
    name == "main" || Sign::MainName.includes(&name)
}

fn paths<'a>(files: impl Iterator<Item = &'a File>) -> Vec<PathBuf> {
    files.map(|file| file.path.clone()).collect()
}
