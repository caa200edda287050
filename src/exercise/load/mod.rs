//! Loads an exercise: reads its files into layers, checks them, and turns them into the model.
//!
//! No step stops at a mistake, so one run lists all of an exercise's problems.

mod cases;
mod generate;
mod kattis;
mod layer;
mod options;
mod own_words;
mod pairs;
mod pattern;
mod place;
mod problem;
mod provide;
mod scoring;
mod settings;
mod shape;
mod share;
mod trial;
mod unit_tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use layer::Layer;
use place::TomlPlace;
pub use problem::LoadError;
use problem::choose_from;
use settings::ExerciseSettings;
pub use share::share;

use super::format::{CaseTable, HarmlessTable, Names};
use super::{Case, Exercise, Harmless, ProgramRef, RefereeSetting, Requirement, Sample};
use crate::language::name_of;

impl Exercise {
    /// Opens a folder, its `exercise.toml`, or else the bundled exercise of that name.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = name_or_path.as_ref();
        let place = TomlPlace::default().in_file(path, "");
        // In a student's checkout, a planted folder must not stand in for the bundled exercise.
        if layer::is_bundled(path) && layer::holds_exercise(path) {
            let help = format!("write `./{0}` for the folder, or `builtin:{0}` for the bundled one", path.display());
            place.report("both a folder and a bundled exercise have this name", help);
            return Err(LoadError::new(place.log.problems.take()));
        }
        assemble(&layer::find(Path::new(""), path, &place, 0), &place, true)
    }

    /// Opens an exercise that is still being written, and may have no cases, as if it ended with `extra`.
    pub fn open_draft(path: &Path, extra: Option<CaseTable>) -> Result<Self, LoadError> {
        let place = TomlPlace::default().in_file(path, "");
        let mut layers = layer::find(Path::new(""), path, &place, 0);
        if let (Some(case), Some(own)) = (extra, layers.last()) {
            layers.push(Layer::of_cases(vec![case], own.place.in_file(path, "")));
        }
        assemble(&layers, &place, false)
    }

    /// Opens a bundled exercise, whatever the current folder holds.
    pub fn bundled(name: &str) -> Result<Self, LoadError> {
        Self::open(format!("builtin:{name}"))
    }

    pub fn bundled_names() -> Vec<String> {
        layer::bundled_names()
    }
}

/// `whole` stands for the exercise as it was asked for.
fn assemble(layers: &[Layer], whole: &TomlPlace, needs_cases: bool) -> Result<Exercise, LoadError> {
    let Some(own) = layers.last() else { return Err(LoadError::new(whole.log.problems.take())) };
    whole.log.is_whole.set(whole.problem_count() == 0);
    let settings = ExerciseSettings::of(layers);
    let mut cases = cases::load(&settings);
    let requirements = scoring::apply(&settings, &mut cases, needs_cases);
    if needs_cases && whole.problem_count() == 0 {
        if cases.is_empty() {
            let help = "record one with `grader add`, or write a `[[case]]` with a `name` and a `stdin`";
            whole.report("this exercise has no cases", help);
        } else if cases.iter().all(|case| case.points.is_zero()) {
            whole.report("no case is worth any points", "give one `points` above 0");
        }
    }

    let name = own.place.folder.as_deref().unwrap_or(&whole.document.path).file_name().unwrap_or_default();
    let name = name.to_string_lossy().trim_start_matches("builtin:").to_owned();
    let title = settings.last("title", |file| &file.title).filter(|(title, _)| !title.is_empty());
    let mut folders: Vec<_> = layers.iter().rev().filter_map(|layer| layer.place.folder.as_deref()).collect();
    folders.dedup();
    let mut settings_hash = blake3::Hasher::new();
    for layer in layers {
        settings_hash.update(&serde_json::to_vec(&layer.file).unwrap_or_default());
    }
    let mut exercise = Exercise {
        title: title.map_or(&name, |(title, _)| title).clone(),
        name,
        seed: settings.last("seed", |file| &file.seed).map_or(1, |(seed, _)| *seed),
        folders: folders.into_iter().map(Path::to_owned).collect(),
        reference: settings.last("reference", |file| &file.reference).map(|(name, place)| place.program(name)),
        referee: (settings.last("referee", |file| &file.referee))
            .map(|(name, place)| RefereeSetting { program: place.program(name), settings: referee_settings(layers) }),
        format: settings.format,
        code_language: settings.last("code_language", |file| &file.code_language).map(|(name, _)| name.clone()),
        entry: layers.iter().rev().flat_map(|layer| Names::of(&layer.file.entry)).cloned().collect(),
        provided: [].into(),
        flags: flags(layers),
        samples: samples(&settings, &cases, &requirements),
        harmless: settings.all("harmless", |file| &file.harmless).into_iter().flat_map(harmless).collect(),
        answers: own_words::answer_tables(&settings),
        rulings: own_words::rulings(settings.all("wording", |file| &file.wording)),
        readings: settings.readings,
        draws: settings.draws,
        requirements,
        cases,
        settings_hash: settings_hash.finalize(),
        named_paths: BTreeSet::new(),
        programs: whole.log.programs.take(),
    };
    exercise.provided = provide::files(layers, &exercise).into();
    exercise.named_paths = whole.log.named_paths.take();
    // A driver knows a student's file by the name that the reference has.
    if let Some(ProgramRef::Path(reference)) = &exercise.reference
        && exercise.provided.iter().any(|file| exercise.entry.iter().any(|name| file.is_called(name)))
    {
        exercise.entry.push(name_of(reference).into());
    }
    if whole.problem_count() == 0 { Ok(exercise) } else { Err(LoadError::new(whole.log.problems.take())) }
}

fn referee_settings(layers: &[Layer]) -> serde_json::Value {
    let mut tables = layers.iter().flat_map(|layer| layer.file.referee_settings.clone()).peekable();
    if tables.peek().is_some() { tables.flatten().collect() } else { serde_json::Value::Null }
}

fn flags(layers: &[Layer]) -> BTreeMap<String, Vec<String>> {
    let mut flags = BTreeMap::new();
    for Layer { file, place } in layers {
        for (written, arguments) in file.flags.iter().flatten() {
            let known: Vec<_> = crate::language::ALL.iter().map(|language| language.name().to_lowercase()).collect();
            let name = written.to_lowercase().replace("cpp", "c++");
            if !known.contains(&name) {
                let help = choose_from(&name, known.iter().map(String::as_str));
                place.at("flags").at(written).report(format!("`{written}` is no language"), help);
            }
            flags.insert(name, arguments.clone());
        }
    }
    flags
}

fn samples(settings: &ExerciseSettings<'_>, cases: &[Case], requirements: &[Requirement]) -> Vec<Sample> {
    let known = requirements.iter().map(|requirement| &*requirement.name).chain(cases.iter().map(|case| &*case.name));
    let known = known.chain(cases.iter().filter_map(|case| Some(&*case.unit_test()?.suite.name)));
    let mut samples = Vec::new();
    for (table, place) in settings.all("sample", |file| &file.sample) {
        let fails = Names::of(&table.fails).to_vec();
        for name in fails.iter().filter(|name| place.is_whole() && !known.clone().any(|known| known == *name)) {
            let title = format!("no requirement or case is named `{name}`");
            place.at("fails").report(title, choose_from(name, known.clone()));
        }
        if table.passes == Some(true) && !fails.is_empty() {
            place.at("passes").report("a sample cannot both pass and fail", "remove `passes` or `fails`");
        }
        let path = place.at("path").existing(&table.path);
        samples.push(Sample { path, passes: table.passes.unwrap_or(fails.is_empty()), fails });
    }
    samples
}

fn harmless((table, _): (&HarmlessTable, TomlPlace)) -> impl Iterator<Item = Harmless> {
    table.change.as_slice().iter().map(|change| Harmless { change: change.clone(), reason: table.reason.clone() })
}
