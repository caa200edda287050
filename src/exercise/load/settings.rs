//! Joins the layers' settings, and lowers the whole to an [`Exercise`].

use std::collections::BTreeMap;
use std::path::Path;

use super::layer::{Layer, Layers};
use super::options::{Options, overrides};
use super::problem::{LoadError, Place, choose_from};
use super::scope::{Findings, Scope};
use super::{cases, scoring};
use crate::exercise::fingerprint::Ingredients;
use crate::exercise::format::{ExerciseFile, Names};
use crate::exercise::generator::Description;
use crate::exercise::{Case, Exercise, Harmless, Reading, RefereeSetting, Requirement, Sample};

/// The exercise as its cases need to know it.
pub struct Settings<'a> {
    pub layers: &'a [Layer],
    pub findings: &'a Findings,
    pub options: Options,
    pub draws: Option<Description>,
    /// The names of all declared readings, pinned or not.
    pub declared: Vec<&'a str>,
    pub readings: Vec<Reading>,
    pub has_reference: bool,
    pub has_referee: bool,
    /// No part of a file was left out as a mistake, so what seems to be missing really is.
    pub is_whole: bool,
    /// Not so while the exercise is being written.
    pub needs_cases: bool,
}

impl<'a> Settings<'a> {
    pub fn scope(&self, layer: &'a Layer) -> Scope<'a> {
        Scope { folder: layer.folder.as_deref(), findings: self.findings }
    }

    /// The value that the last layer to set one gives.
    pub fn last<T>(
        &self,
        key: &str,
        get: impl Fn(&'a ExerciseFile) -> &'a Option<T>,
    ) -> Option<(&'a T, Scope<'a>, Place)> {
        self.layers
            .iter()
            .rev()
            .find_map(|layer| Some((get(&layer.file).as_ref()?, self.scope(layer), layer.place.at(key))))
    }

    /// The tables of one array, from every layer.
    pub fn all<T>(
        &self,
        key: &str,
        get: impl Fn(&'a ExerciseFile) -> &'a Option<Vec<T>>,
    ) -> Vec<(&'a T, Scope<'a>, Place)> {
        let tables = |layer: &'a Layer| {
            let numbered = get(&layer.file).iter().flatten().enumerate();
            numbered.map(move |(index, table)| (table, self.scope(layer), layer.place.at(key).at(index)))
        };
        self.layers.iter().flat_map(tables).collect()
    }
}

pub fn lower(found: Layers, asked_for: &Path, needs_cases: bool) -> Result<Exercise, LoadError> {
    let Layers { layers, problems, .. } = found;
    let Some(own) = layers.last() else { return Err(LoadError::new(problems)) };
    let is_whole = problems.is_empty();
    let findings = Findings { problems: problems.into(), ..Findings::default() };
    let mut settings = Settings {
        layers: &layers,
        findings: &findings,
        options: Options::default(),
        draws: None,
        declared: Vec::new(),
        readings: Vec::new(),
        has_reference: layers.iter().any(|layer| layer.file.reference.is_some()),
        has_referee: layers.iter().any(|layer| layer.file.referee.is_some()),
        is_whole,
        needs_cases,
    };
    for layer in &layers {
        settings.options = settings.options.clone().with(&overrides!(&layer.file), settings.scope(layer), &layer.place);
    }
    settings.draws = settings
        .last("draws", |file| &file.draws)
        .map(|(piece, scope, place)| Description::lower(piece, scope, &place));
    lower_readings(&mut settings);

    let mut cases = cases::lower(&settings);
    let requirements = scoring::apply(&settings, &mut cases);
    if needs_cases && findings.problems.borrow().is_empty() {
        let place = Place::of_path(asked_for);
        if cases.is_empty() {
            let help = "record one with `grader add`, or write a `[[case]]` with a `name` and a `stdin`";
            settings.scope(own).report(&place, "this exercise has no cases", help);
        } else if cases.iter().all(|case| case.points.is_zero()) {
            settings.scope(own).report(&place, "no case is worth any points", "give one `points` above 0");
        }
    }

    let name =
        own.folder.as_deref().unwrap_or(asked_for).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let name = name.trim_start_matches("builtin:").to_owned();
    let mut folders: Vec<_> = layers.iter().rev().filter_map(|layer| layer.folder.clone()).collect();
    folders.dedup();
    let exercise = Exercise {
        title: settings
            .last("title", |file| &file.title)
            .map(|found| found.0)
            .filter(|title| !title.is_empty())
            .unwrap_or(&name)
            .clone(),
        name,
        seed: settings.last("seed", |file| &file.seed).map_or(1, |found| *found.0),
        folders,
        reference: settings
            .last("reference", |file| &file.reference)
            .map(|(name, scope, place)| scope.program(name, &place)),
        referee: settings.last("referee", |file| &file.referee).map(|(name, scope, place)| RefereeSetting {
            program: scope.program(name, &place),
            settings: referee_settings(&layers),
        }),
        entry: layers.iter().rev().flat_map(|layer| Names::of(&layer.file.entry)).cloned().collect(),
        flags: flags(&settings),
        samples: samples(&settings, &cases, &requirements),
        harmless: harmless(&settings),
        readings: settings.readings,
        draws: settings.draws,
        requirements,
        cases,
        ingredients: Ingredients::new(layers.iter().map(|layer| &layer.file), findings.paths.take()),
    };
    match findings.problems.take() {
        problems if problems.is_empty() => Ok(exercise),
        problems => Err(LoadError::new(problems)),
    }
}

fn lower_readings(settings: &mut Settings<'_>) {
    for (table, scope, place) in settings.all("reading", |file| &file.reading) {
        if settings.declared.contains(&table.name.as_str()) || table.name == "file" {
            scope.report(&place.at("name"), format!("the name `{}` is taken", table.name), "rename this reading");
        }
        settings.declared.push(&table.name);
        let reference_args = table.reference_args.clone().unwrap_or_default();
        settings.readings.push(Reading { name: Some(table.name.clone()), reference_args });
    }
    if let Some((pinned, scope, place)) = settings.last("pin_reading", |file| &file.pin_reading) {
        settings.readings.retain(|reading| reading.name.as_ref() == Some(pinned));
        if settings.readings.is_empty() && settings.is_whole {
            scope.report(
                &place,
                format!("no reading is named `{pinned}`"),
                choose_from(pinned, settings.declared.clone()),
            );
        }
    }
    if settings.readings.is_empty() {
        settings.readings.push(Reading::default());
    }
}

fn referee_settings(layers: &[Layer]) -> serde_json::Value {
    let mut tables = layers.iter().flat_map(|layer| layer.file.referee_settings.clone()).peekable();
    if tables.peek().is_some() { tables.flatten().collect() } else { serde_json::Value::Null }
}

fn flags(settings: &Settings<'_>) -> BTreeMap<String, Vec<String>> {
    let mut flags = BTreeMap::new();
    for layer in settings.layers {
        for (written, arguments) in layer.file.flags.iter().flatten() {
            let known: Vec<_> = crate::language::ALL.iter().map(|language| language.name().to_lowercase()).collect();
            let name = written.to_lowercase().replace("cpp", "c++");
            if !known.contains(&name) {
                let help = choose_from(&name, known.iter().map(String::as_str));
                settings.scope(layer).report(
                    &layer.place.at("flags").at(written),
                    format!("`{written}` is no language"),
                    help,
                );
            }
            flags.insert(name, arguments.clone());
        }
    }
    flags
}

fn samples(settings: &Settings<'_>, cases: &[Case], requirements: &[Requirement]) -> Vec<Sample> {
    let known = requirements.iter().map(|requirement| &*requirement.name).chain(cases.iter().map(|case| &*case.name));
    let mut samples = Vec::new();
    for (table, scope, place) in settings.all("sample", |file| &file.sample) {
        let fails = Names::of(&table.fails).to_vec();
        for name in fails.iter().filter(|name| settings.is_whole && !known.clone().any(|known| known == *name)) {
            let title = format!("no requirement or case is named `{name}`");
            scope.report(&place.at("fails"), title, choose_from(name, known.clone()));
        }
        if table.passes == Some(true) && !fails.is_empty() {
            scope.report(&place.at("passes"), "a sample cannot both pass and fail", "remove `passes` or `fails`");
        }
        let path = scope.existing(&table.path, &place.at("path"));
        samples.push(Sample { path, passes: table.passes.unwrap_or(fails.is_empty()), fails });
    }
    samples
}

fn harmless(settings: &Settings<'_>) -> Vec<Harmless> {
    let mut harmless = Vec::new();
    for (table, ..) in settings.all("harmless", |file| &file.harmless) {
        let changes = table.change.as_slice().iter();
        harmless.extend(changes.map(|change| Harmless { change: change.clone(), reason: table.reason.clone() }));
    }
    harmless
}
