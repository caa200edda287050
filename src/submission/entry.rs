//! Picks the file where the program starts.

use std::collections::HashMap;
use std::path::PathBuf;

use bstr::ByteSlice;

use super::error::{listed, quoted};
use super::recognise::{foreign_kind, imported_words, is_executable, is_header, language_of};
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
            !is_scaffolding(one.file) && wanted.functions.iter().any(|name| defines(one.file, name))
        });
    }
    prefer(&mut left, |one| one.language.could_start_in(&one.file.bytes.to_str_lossy()));
    prefer(&mut left, |one| !is_scaffolding(one.file));
    if left.len() > 1 {
        let importers = importers(&all);
        prefer(&mut left, |one| {
            let importers = importers.get(stem_of(&one.file.path));
            is_main(one.file) || importers.is_none_or(|importers| importers == &[one.index])
        });
    }
    for name in &wanted.names {
        prefer(&mut left, |one| letters(stem_of(&one.file.path)) == letters(name));
    }
    let exercise = letters(&wanted.exercise);
    prefer(&mut left, |one| !exercise.is_empty() && letters(stem_of(&one.file.path)).contains(&exercise));
    prefer(&mut left, |one| is_main(one.file));
    prefer(&mut left, |one| !is_class_used_by_another(one, &all));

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

/// For each word on an import line, the files that have it.
fn importers<'a>(candidates: &[Candidate<'a>]) -> HashMap<&'a str, Vec<usize>> {
    let mut importers: HashMap<_, Vec<_>> = HashMap::new();
    for candidate in candidates.iter().filter(|candidate| !is_scaffolding(candidate.file)) {
        for word in imported_words(candidate.file) {
            importers.entry(word).or_default().push(candidate.index);
        }
    }
    importers
}

/// Java needs no import for a class beside it.
fn is_class_used_by_another(one: &Candidate<'_>, all: &[Candidate<'_>]) -> bool {
    let class = stem_of(&one.file.path);
    let uses = [format!("{class}."), format!("new {class}(")];
    let mut others = all.iter().filter(|other| stem_of(&other.file.path) != class && !is_scaffolding(other.file));
    class.starts_with(char::is_uppercase)
        && others.any(|other| uses.iter().any(|text| other.file.bytes.contains_str(text)))
}

fn reads_input(file: &File) -> bool {
    ["input(", "stdin", "System.in", "readFileSync(0"].iter().any(|sign| file.bytes.contains_str(sign))
}

/// Goes by the text, in the languages whose functions a case can call.
fn defines(file: &File, function: &str) -> bool {
    let name = function.rsplit('.').next().unwrap_or(function);
    let (call, assignment) = (format!(" {name}("), format!(" {name} = "));
    let is_definition = |line: &[u8]| ["def ", "function ", "static "].iter().any(|word| line.contains_str(word));
    file.bytes.lines().any(|line| {
        line.contains_str(&call) && is_definition(line) || line.contains_str(&assignment) && line.contains_str("=>")
    })
}

pub fn is_library(file: &File) -> bool {
    file.path.iter().any(|part| part == "node_modules")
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
