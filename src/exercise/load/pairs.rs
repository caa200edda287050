//! Makes cases of input files and answer files that share a name.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::place::TomlPlace;
use crate::exercise::format::{CaseTable, ExerciseFile, MAIN_FILE, MAX_CASES, PairsTable, PerReading, Text};

const MAX_FILES_SEARCHED: usize = 10 * MAX_CASES;

/// The cases of a folder that has no `exercise.toml`.
pub fn in_bare_folder(folder: &Path, place: &TomlPlace) -> Vec<CaseTable> {
    let cases = find(folder, &PairsTable { folder: ".".into(), ..PairsTable::default() }, usize::MAX, place);
    if cases.is_empty() {
        let title = format!("this folder has no {MAIN_FILE}, and no pairs of .in and .ans files");
        place.report(title, "start an exercise with `grader new`");
    }
    cases
}

/// The cases of an exercise's `[[pairs]]`, or else of the pairs that lie beside it. `files` starts with its main one.
pub fn of_exercise(folder: &Path, files: &[&ExerciseFile], place: &TomlPlace) -> Option<Vec<CaseTable>> {
    let Some(tables) = &files[0].pairs else { return undeclared(folder, files) };
    let of_table = |(index, table)| {
        let place = place.at("pairs").at(index).at("folder");
        let cases = find(folder, table, usize::MAX, &place);
        if cases.is_empty() {
            place.report(
                "this folder holds no pairs",
                "name the files with `input = \"*.in\"` and `output = \"*.ans\"`",
            );
        }
        cases
    };
    Some(tables.iter().enumerate().flat_map(of_table).collect())
}

fn undeclared(folder: &Path, files: &[&ExerciseFile]) -> Option<Vec<CaseTable>> {
    // Nobody asked for these, so their problems go to a log that nobody reads.
    let mut cases = find(folder, &PairsTable { folder: ".".into(), ..PairsTable::default() }, 1, &TomlPlace::default());
    if !cases.is_empty() {
        let named = files_named_by(files);
        cases.retain(|case| !matches!(&case.stdin, Some(Text::File { file }) if named.contains(file.as_str())));
    }
    // A lone `.in` file is as likely to be `requirements.in` as a case.
    cases.iter().any(|case| case.stdout.is_some()).then_some(cases)
}

fn files_named_by<'a>(files: &[&'a ExerciseFile]) -> HashSet<&'a str> {
    let cases = || files.iter().flat_map(|file| file.case.iter().flatten());
    let tables = files.iter().map(|file| &file.files).chain(cases().map(|case| &case.files));
    let texts = cases().flat_map(|case| &case.stdin).chain(tables.flatten().flat_map(BTreeMap::values));
    texts
        .filter_map(|text| if let Text::File { file } = text { Some(file.trim_start_matches("./")) } else { None })
        .collect()
}

/// A case for each input under the table's folder, in order of name, with paths that start at `base`.
pub fn find(base: &Path, table: &PairsTable, depth: usize, place: &TomlPlace) -> Vec<CaseTable> {
    let input_form = table.input.as_deref().unwrap_or("*.in");
    let answer_forms = table.output.as_deref().map_or(vec!["*.ans", "*.out"], |form| vec![form]);
    let (mut inputs, mut answers) = (BTreeMap::new(), BTreeMap::new());
    let walk = WalkDir::new(base.join(&table.folder)).max_depth(depth).follow_links(true).sort_by_file_name();
    let wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "__MACOSX" || name.ends_with(".files"))
    };
    for (searched, entry) in walk.into_iter().filter_entry(wanted).enumerate() {
        if searched > MAX_FILES_SEARCHED {
            place.report(format!("this folder holds more than {MAX_FILES_SEARCHED} files"), "");
            break;
        }
        let entry = match entry {
            Ok(entry) if entry.file_type().is_file() => entry,
            Ok(_) => continue,
            Err(error) => {
                place.report(error.to_string(), "");
                continue;
            }
        };
        let path: PathBuf = entry.path().strip_prefix(base).unwrap_or(entry.path()).components().collect();
        let file = path.to_string_lossy().into_owned();
        if let Some(name) = case_name(&path, input_form) {
            inputs.insert(name, file);
        } else if let Some(name) = answer_forms.iter().find_map(|form| case_name(&path, form)) {
            // `.ans` sorts first, and so wins over an `.out` that some run left beside it.
            answers.entry(name).or_insert(file);
        }
    }
    let mut cases: Vec<_> = inputs
        .into_iter()
        .map(|(name, file)| CaseTable {
            stdin: Some(Text::File { file }),
            stdout: answers.remove(&name).map(|file| PerReading::Same(Text::File { file })),
            requirement: table.requirement.clone(),
            points: table.points,
            hidden: table.hidden,
            name,
            ..CaseTable::default()
        })
        .collect();
    cases.sort_by_cached_key(|case| natural_order(&case.name));
    for file in answers.values().filter(|file| !Path::new(file).ends_with("a.out")) {
        place.report(format!("`{file}` has no input file"), "add one, even if empty, or remove the answer");
    }
    cases
}

/// The path with only what the form's `*` stands for left of its file name.
fn case_name(path: &Path, form: &str) -> Option<String> {
    let (before, after) = form.split_once('*')?;
    let name = path.file_name()?.to_string_lossy();
    let (start, rest) = name.split_at_checked(before.len())?;
    let (stem, end) = rest.split_at_checked(rest.len().checked_sub(after.len())?)?;
    (start.eq_ignore_ascii_case(before) && end.eq_ignore_ascii_case(after))
        .then(|| path.with_file_name(stem).to_string_lossy().into_owned())
}

/// Puts `2` before `10`.
fn natural_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.to_vec())).collect()
}
