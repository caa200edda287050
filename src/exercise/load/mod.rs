//! Loads an exercise: reads its files into layers, checks them, and lowers them to the model.
//!
//! No step stops at a mistake, so one run lists all of an exercise's problems.

mod cases;
mod kattis;
mod layer;
mod options;
mod pairs;
mod problem;
mod scope;
mod scoring;
mod settings;
mod shape;
mod trial;

use std::path::Path;

use layer::{Layer, Layers};
pub(super) use options::report_bad_regex;
pub use problem::LoadError;
pub(super) use problem::Place;
pub(super) use scope::Scope;
pub use scoring::share;

use super::Exercise;
use super::format::{CaseTable, ExerciseFile};

/// The file that makes a folder an exercise.
pub const MAIN_FILE: &str = "exercise.toml";
pub const MAX_CASES: usize = 100_000;
const MAX_FILE_MB: u64 = 16;
const MAX_DATA_FILE_MB: u64 = 256;

impl Exercise {
    /// Opens a folder, its `exercise.toml`, or else the bundled exercise of that name.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = name_or_path.as_ref();
        // In a student's checkout, a planted folder must not stand in for the bundled exercise.
        if layer::is_bundled(path) && layer::holds_exercise(path) {
            let help = format!("write `./{0}` for the folder, or `builtin:{0}` for the bundled one", path.display());
            return Err(Place::of_path(path)
                .problem("both a folder and a bundled exercise have this name", help)
                .into());
        }
        let mut layers = Layers::default();
        layers.add(Path::new(""), path, &Place::of_path(path));
        settings::lower(layers, path, true)
    }

    /// Opens an exercise that is still being written, and may have no cases, as if it ended with `extra`.
    pub fn open_draft(path: &Path, extra: Option<CaseTable>) -> Result<Self, LoadError> {
        let mut layers = Layers::default();
        layers.add(Path::new(""), path, &Place::of_path(path));
        if let (Some(case), Some(own)) = (extra, layers.layers.last()) {
            let file = ExerciseFile { case: Some(vec![case]), ..ExerciseFile::default() };
            layers.layers.push(Layer { file, place: Place::of_path(path), folder: own.folder.clone() });
        }
        settings::lower(layers, path, false)
    }

    /// Opens a bundled exercise, whatever the current folder holds.
    pub fn bundled(name: &str) -> Result<Self, LoadError> {
        let mut layers = Layers::default();
        layers.add_bundled(name);
        settings::lower(layers, Path::new(name), true)
    }

    pub fn bundled_names() -> Vec<String> {
        layer::bundled_names()
    }
}
