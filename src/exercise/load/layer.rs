//! Finds and reads an exercise's files, and those of the exercises that it extends.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::problem::{Document, Place, Problem, choose_from};
use super::{MAIN_FILE, MAX_FILE_MB, kattis, pairs, shape};
use crate::exercise::format::{CaseFile, ExerciseFile, VERSION};
use crate::exercise::{Origin, decode_text};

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
    pub place: Place,
    /// Absolute: where its paths start. `None` when it is bundled.
    pub folder: Option<PathBuf>,
}

impl Layer {
    /// Where one of its cases can be edited.
    pub fn origin(&self, index: usize) -> Option<Origin> {
        let document = &self.place.document;
        (self.folder.is_some() && !document.text.is_empty()).then(|| Origin { file: document.path.clone(), index })
    }
}

#[derive(Default)]
pub struct Layers {
    pub layers: Vec<Layer>,
    pub problems: Vec<Problem>,
    depth: usize,
}

impl Layers {
    /// Adds the folder at `base/name`, or else the bundled exercise of that name.
    pub fn add(&mut self, base: &Path, name: &Path, asked_at: &Place) {
        let path = base.join(name);
        let folder = exercise_folder(&path);
        if let Some(name) = name.to_str().and_then(|name| name.strip_prefix("builtin:")) {
            self.add_bundled(name);
        } else if is_bundled(name) && !holds_exercise(folder) {
            self.add_bundled(&name.to_string_lossy());
        } else if folder.is_dir() {
            self.add_folder(folder, asked_at);
        } else if path.exists() {
            self.problems.push(asked_at.problem("this is a file, and an exercise is a folder", "name its folder"));
        } else {
            let names = bundled_names();
            let help = choose_from(&name.to_string_lossy(), names.iter().map(String::as_str));
            self.problems.push(asked_at.problem("there is no such folder or bundled exercise", help));
        }
    }

    pub fn add_bundled(&mut self, name: &str) {
        let mut paths: Vec<_> = Bundled::iter()
            .filter(|path| Path::new(&**path).parent() == Some(Path::new(name)) && adds_cases(Path::new(&**path)))
            .collect();
        paths.sort();
        let open =
            |path: &str| Some(Arc::new(Document { path: path.into(), text: decode_text(&Bundled::get(path)?.data)? }));
        match open(&format!("{name}/{MAIN_FILE}")) {
            Some(main) => self.add_documents(&main, paths.iter().filter_map(|path| open(path)).collect(), None),
            None => self.problems.push(Place::of_path(name).problem("no bundled exercise has this name", "")),
        }
    }

    fn add_folder(&mut self, folder: &Path, asked_at: &Place) {
        let listing = fs::canonicalize(folder).and_then(|absolute| {
            let names: Result<Vec<_>, _> = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect();
            names.map(|names| (absolute, names))
        });
        let (absolute, mut names) = match listing {
            Ok(listing) => listing,
            Err(error) => return self.problems.push(asked_at.problem(format!("cannot be read: {error}"), "")),
        };
        names.sort();
        let has = |name: &str| names.iter().any(|found| found == name);
        if has("problem.yaml") && !has(MAIN_FILE) {
            return kattis::add(self, folder, absolute);
        }
        if !has(MAIN_FILE) {
            return pairs::add_bare_folder(self, folder, absolute);
        }
        let Some(main) = self.document(folder.join(MAIN_FILE)) else { return };
        let others = names.iter().map(|name| folder.join(name)).filter(|path| adds_cases(path) && path.is_file());
        let others = others.filter_map(|path| self.document(path)).collect();
        self.add_documents(&main, others, Some(absolute));
    }

    fn document(&mut self, path: PathBuf) -> Option<Arc<Document>> {
        match read_text(&path) {
            Ok(text) => Some(Arc::new(Document { path, text })),
            Err(problem) => {
                self.problems.push(problem);
                None
            }
        }
    }

    fn add_documents(&mut self, main: &Arc<Document>, others: Vec<Arc<Document>>, folder: Option<PathBuf>) {
        let Some(file) = shape::read::<ExerciseFile>(main, &mut self.problems) else { return };
        let place = Place::top_of(main);
        if let Some(version) = file.format.filter(|version| !(1..=VERSION).contains(version)) {
            let title = format!("this grader reads format {VERSION}, and the exercise is in format {version}");
            self.problems = vec![place.at("format").problem(title, "install a newer grader")];
            return;
        }
        if let Some(parent) = &file.extends {
            self.add_parent(parent, &place, folder.as_deref());
        }
        let own = self.layers.len();
        self.layers.push(Layer { file, place, folder: folder.clone() });
        for document in others {
            if let Some(CaseFile { harmless, requirement, case }) = shape::read(&document, &mut self.problems) {
                let file = ExerciseFile { harmless, requirement, case, ..ExerciseFile::default() };
                self.layers.push(Layer { file, place: Place::top_of(&document), folder: folder.clone() });
            }
        }
        pairs::add_declared(self, own);
    }

    fn add_parent(&mut self, parent: &str, child: &Place, folder: Option<&Path>) {
        let place = child.at("extends");
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            let title = format!("exercises extend each other in a circle, or more than {MAX_DEPTH} deep");
            self.problems.push(place.problem(title, "remove one `extends`"));
        } else if let Some(folder) = folder {
            self.add(folder, Path::new(parent), &place);
        } else {
            self.add_bundled(parent);
        }
    }
}

/// The folder that a path to it, or to its `exercise.toml`, means.
pub fn exercise_folder(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if path.ends_with(MAIN_FILE) && path.is_file() => {
            if parent.as_os_str().is_empty() {
                Path::new(".")
            } else {
                parent
            }
        }
        _ => path,
    }
}

pub fn read_text(path: &Path) -> Result<String, Problem> {
    let place = Place::of_path(path);
    let mut bytes = Vec::new();
    let read = fs::File::open(path).and_then(|file| file.take((MAX_FILE_MB << 20) + 1).read_to_end(&mut bytes));
    match read {
        Err(error) => Err(place.problem(format!("cannot be read: {error}"), "")),
        Ok(size) if size as u64 > MAX_FILE_MB << 20 => Err(place.problem(
            format!("is larger than the limit of {MAX_FILE_MB} MB"),
            "keep long inputs in files of their own: `stdin = { file = \"big.in\" }`",
        )),
        Ok(_) => decode_text(&bytes)
            .ok_or_else(|| place.problem("is not UTF-8 text", "save it again with the encoding UTF-8")),
    }
}

fn adds_cases(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let stem = name.strip_suffix(".toml");
    name != MAIN_FILE && stem.is_some_and(|stem| !stem.starts_with('.') && !FOREIGN_FILES.contains(&stem))
}
