//! Finds and reads an exercise's files, and those of the exercises that it extends.

use std::fs;
use std::path::Path;

use super::place::TomlPlace;
use super::problem::choose_from;
use super::{kattis, pairs, shape};
use crate::exercise::decode_text;
use crate::exercise::format::{CaseFile, CaseTable, ExerciseFile, HANDOUT, MAIN_FILE, VERSION};

const MAX_DEPTH: usize = 8;

/// Other tools' settings, which may well lie beside an exercise.
const FOREIGN_FILES: &[&str] = &[
    "bunfig",
    "cargo",
    "clippy",
    "mise",
    "pdm",
    "pixi",
    "poetry",
    "pylock",
    "pyproject",
    "pyrefly",
    "ruff",
    "rust-toolchain",
    "rustfmt",
    "taplo",
    "ty",
    "uv",
];

#[derive(rust_embed::Embed)]
#[folder = "cases"]
struct Bundled;

pub fn bundled_names() -> Vec<String> {
    let mut names: Vec<_> =
        Bundled::iter().filter_map(|path| Some(path.strip_suffix(MAIN_FILE)?.strip_suffix('/')?.to_owned())).collect();
    names.sort();
    names
}

pub fn is_bundled(name: &Path) -> bool {
    bundled_names().iter().any(|bundled| name.as_os_str() == bundled.as_str())
}

/// Tells an exercise from a student's own folder, which is often named after one.
pub fn holds_exercise(folder: &Path) -> bool {
    [MAIN_FILE, "problem.yaml"].iter().any(|name| folder.join(name).is_file())
}

/// One file's settings and cases. Later layers override earlier ones.
pub struct Layer {
    pub file: ExerciseFile,
    pub place: TomlPlace,
}

impl Layer {
    pub fn of_cases(cases: Vec<CaseTable>, place: TomlPlace) -> Self {
        Self { file: ExerciseFile { case: Some(cases), ..ExerciseFile::default() }, place }
    }
}

/// The layers of the folder at `base/name`, or else of the bundled exercise of that name.
/// `depth` counts the exercises that extend it.
pub fn find(base: &Path, name: &Path, asked_at: &TomlPlace, depth: usize) -> Vec<Layer> {
    let path = base.join(name);
    let folder = exercise_folder(&path);
    if let Some(name) = name.to_str().and_then(|name| name.strip_prefix("builtin:")) {
        return of_bundled(name, asked_at, depth).unwrap_or_default();
    } else if is_bundled(name) && !holds_exercise(folder) {
        return of_bundled(&name.to_string_lossy(), asked_at, depth).unwrap_or_default();
    } else if folder.is_dir() {
        return of_folder(folder, asked_at, depth).unwrap_or_default();
    } else if path.exists() {
        asked_at.report("this is a file, and an exercise is a folder", "name its folder");
    } else {
        let help = choose_from(&name.to_string_lossy(), bundled_names().iter().map(String::as_str));
        asked_at.report("there is no such folder or bundled exercise", help);
    }
    Vec::new()
}

/// The one beside the file of this layer.
pub fn handout(layer: &Layer) -> Option<String> {
    let Some(folder) = &layer.place.folder else {
        return decode_text(&Bundled::get(layer.place.document.path.with_file_name(HANDOUT).to_str()?)?.data);
    };
    let found = fs::read_dir(folder).ok()?.flatten().find(|entry| entry.file_name().eq_ignore_ascii_case(HANDOUT))?;
    layer.place.read_text(&found.path())
}

fn of_bundled(name: &str, asked_at: &TomlPlace, depth: usize) -> Option<Vec<Layer>> {
    let place = asked_at.with_folder(None);
    let open = |path: &str| Some(place.in_file(path, decode_text(&Bundled::get(path)?.data)?));
    let Some(main) = open(&format!("{name}/{MAIN_FILE}")) else {
        place.in_file(name, "").report("no bundled exercise has this name", "");
        return None;
    };
    let adds_to_it = |path: &Path| path.parent() == Some(Path::new(name)) && adds_cases(path);
    let mut paths: Vec<_> = Bundled::iter().filter(|path| adds_to_it(Path::new(&**path))).collect();
    paths.sort();
    of_documents(main, paths.iter().filter_map(|path| open(path)).collect(), depth)
}

fn of_folder(folder: &Path, asked_at: &TomlPlace, depth: usize) -> Option<Vec<Layer>> {
    let listing = fs::canonicalize(folder).and_then(|absolute| {
        let paths: Result<Vec<_>, _> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect();
        paths.map(|paths| (absolute, paths))
    });
    let (absolute, mut paths) =
        listing.map_err(|error| asked_at.report(format!("cannot be read: {error}"), "")).ok()?;
    paths.sort();
    let place = asked_at.in_file(folder, "").with_folder(Some(&absolute));
    let has = |name: &str| paths.iter().any(|path| path.ends_with(name));
    if has(MAIN_FILE) {
        let open = |path: &Path| Some(place.in_file(path, place.read_text(path)?));
        let others = paths.iter().filter(|path| adds_cases(path) && path.is_file());
        of_documents(open(&folder.join(MAIN_FILE))?, others.filter_map(|path| open(path)).collect(), depth)
    } else if has("problem.yaml") {
        let place = place.in_file(folder.join("problem.yaml"), "");
        Some(vec![Layer { file: kattis::read(&absolute, &place), place }])
    } else {
        Some(vec![Layer::of_cases(pairs::in_bare_folder(&absolute, &place), place)])
    }
}

fn of_documents(main: TomlPlace, others: Vec<TomlPlace>, depth: usize) -> Option<Vec<Layer>> {
    let file: ExerciseFile = shape::read(&main)?;
    if let Some(version) = file.format.filter(|version| !(1..=VERSION).contains(version)) {
        // What seemed wrong so far may be right in that format.
        main.log.problems.take();
        let title = format!("this grader reads format {VERSION}, and the exercise is in format {version}");
        main.at("format").report(title, "install a newer grader");
        return None;
    }
    let mut layers = file.extends.as_ref().and_then(|parent| of_parent(parent, &main, depth + 1)).unwrap_or_default();
    let own = layers.len();
    layers.push(Layer { file, place: main.clone() });
    for place in others {
        if let Some(CaseFile { harmless, requirement, value, outcome, wording, case }) = shape::read(&place) {
            layers.push(Layer {
                file: ExerciseFile { harmless, requirement, value, outcome, wording, case, ..ExerciseFile::default() },
                place,
            });
        }
    }
    let files: Vec<_> = layers[own..].iter().map(|layer| &layer.file).collect();
    if let Some(folder) = &main.folder
        && let Some(cases) = pairs::of_exercise(folder, &files, &main)
    {
        layers.push(Layer::of_cases(cases, main.in_file(main.document.path.parent().unwrap_or(folder), "")));
    }
    Some(layers)
}

fn of_parent(parent: &str, child: &TomlPlace, depth: usize) -> Option<Vec<Layer>> {
    let place = child.at("extends");
    if depth > MAX_DEPTH {
        let title = format!("exercises extend each other in a circle, or more than {MAX_DEPTH} deep");
        place.report(title, "remove one `extends`");
        return None;
    }
    match &child.folder {
        Some(folder) => Some(find(folder, Path::new(parent), &place, depth)),
        None => of_bundled(parent, &place, depth),
    }
}

/// The folder that a path to it, or to its `exercise.toml`, means.
fn exercise_folder(path: &Path) -> &Path {
    if !(path.ends_with(MAIN_FILE) && path.is_file()) {
        return path;
    }
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn adds_cases(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let stem = name.strip_suffix(".toml");
    name != MAIN_FILE && stem.is_some_and(|stem| !stem.starts_with('.') && !FOREIGN_FILES.contains(&stem))
}
