//! Makes cases of input files and answer files that share a name.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::layer::{Layer, Layers};
use super::problem::{Place, Problem};
use super::{MAIN_FILE, MAX_CASES};
use crate::exercise::format::{CaseTable, ExerciseFile, PairsTable, PerReading, Text};

const MAX_FILES_SEARCHED: usize = 10 * MAX_CASES;

/// Adds a folder that has no `exercise.toml`.
pub fn add_bare_folder(layers: &mut Layers, shown: &Path, folder: PathBuf) {
    let place = Place::of_path(shown);
    let table = PairsTable { folder: ".".into(), ..PairsTable::default() };
    let cases = find(&folder, &table, usize::MAX, &place, &mut layers.problems);
    if cases.is_empty() {
        let title = format!("this folder has no {MAIN_FILE}, and no pairs of .in and .ans files");
        layers.problems.push(place.problem(title, "start an exercise with `grader new`"));
    }
    add_cases(layers, cases, place, folder);
}

/// Adds the `[[pairs]]` of the layer numbered `own`, or else the pairs that lie beside its file.
pub fn add_declared(layers: &mut Layers, own: usize) {
    let Layer { file, place, folder: Some(folder) } = &layers.layers[own] else { return };
    let (place, folder) = (place.clone(), folder.clone());
    let mut cases = Vec::new();
    if let Some(tables) = &file.pairs {
        for (index, table) in tables.iter().enumerate() {
            let place = place.at("pairs").at(index).at("folder");
            let found = find(&folder, table, usize::MAX, &place, &mut layers.problems);
            if found.is_empty() {
                let help = "name the files with `input = \"*.in\"` and `output = \"*.ans\"`";
                layers.problems.push(place.problem("this folder holds no pairs", help));
            }
            cases.extend(found);
        }
    } else {
        let table = PairsTable { folder: ".".into(), ..PairsTable::default() };
        cases = find(&folder, &table, 1, &place, &mut Vec::new());
        if !cases.is_empty() {
            let named = files_named_by(&layers.layers[own..]);
            cases.retain(|case| !matches!(&case.stdin, Some(Text::File { file }) if named.contains(file.as_str())));
        }
        // A lone `.in` file is as likely to be `requirements.in` as a case.
        if cases.iter().all(|case| case.stdout.is_none()) {
            return;
        }
    }
    add_cases(layers, cases, Place::of_path(place.document.path.parent().unwrap_or(&folder)), folder);
}

fn add_cases(layers: &mut Layers, cases: Vec<CaseTable>, place: Place, folder: PathBuf) {
    let file = ExerciseFile { case: Some(cases), ..ExerciseFile::default() };
    layers.layers.push(Layer { file, place, folder: Some(folder) });
}

fn files_named_by(layers: &[Layer]) -> HashSet<&str> {
    let cases = || layers.iter().flat_map(|layer| layer.file.case.iter().flatten());
    let tables = layers.iter().map(|layer| &layer.file.files).chain(cases().map(|case| &case.files));
    let texts = cases().flat_map(|case| &case.stdin).chain(tables.flatten().flat_map(BTreeMap::values));
    texts
        .filter_map(|text| if let Text::File { file } = text { Some(file.trim_start_matches("./")) } else { None })
        .collect()
}

/// A case for each input under the table's folder, in order of name, with paths that start at `base`.
pub fn find(
    base: &Path,
    table: &PairsTable,
    depth: usize,
    place: &Place,
    problems: &mut Vec<Problem>,
) -> Vec<CaseTable> {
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
            problems.push(place.problem(format!("this folder holds more than {MAX_FILES_SEARCHED} files"), ""));
            break;
        }
        let entry = match entry {
            Ok(entry) if entry.file_type().is_file() => entry,
            Ok(_) => continue,
            Err(error) => {
                problems.push(place.problem(error.to_string(), ""));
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
        problems
            .push(place.problem(format!("`{file}` has no input file"), "add one, even if empty, or remove the answer"));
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
