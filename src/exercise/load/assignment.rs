//! Loads an assignment's parts, and the policy for late work.

use std::path::Path;

use jiff::civil::{Date, DateTime};
use rust_decimal::Decimal;

use super::place::TomlPlace;
use super::scoring::{points, share_among};
use super::settings::ExerciseSettings;
use crate::exercise::format::{self, PartTable, YesOrNo};
use crate::exercise::{Exercise, LatePolicy, Part};

const MAX_PARTS: usize = 50;
/// What may stand beside `[[part]]`. All else belongs to one exercise.
const KEYS: &[&str] = &["format", "title", "extends", "seed", "total_points", "late", "part", "requirement", "wording"];

/// `open` gives the exercise that a table names, unless that has a mistake.
pub fn parts(settings: &ExerciseSettings<'_>, open: impl Fn(&Path, &TomlPlace) -> Option<Exercise>) -> Vec<Part> {
    let tables = settings.all("part", |file| &file.part);
    for layer in settings.layers.iter().filter(|_| !tables.is_empty()) {
        if let Some(key) = format::keys_set(&layer.file).find(|key| !KEYS.contains(&key.as_str())) {
            layer.place.at(&key).report(format!("an assignment of parts cannot have `{key}`"), "move it into a part");
        }
    }
    let mut parts: Vec<Part> = Vec::new();
    for (PartTable { exercise, name, points: total }, place) in tables {
        if parts.len() == MAX_PARTS {
            place.report(format!("an assignment can have at most {MAX_PARTS} parts"), "split it in two");
            break;
        }
        let Some(mut exercise) = open(Path::new(exercise), &place.at("exercise")) else { continue };
        let name = name.clone().unwrap_or(exercise.name.clone());
        if parts.iter().any(|other| other.name.to_lowercase() == name.to_lowercase()) || name.trim().is_empty() {
            place.report(format!("`{name}` does not tell this part from the others"), "give it a `name` of its own");
        }
        if !exercise.manual.is_empty() {
            place.at("exercise").report("a part cannot have a `manual` requirement", "move that beside the parts");
        }
        if let Some(total) = points(*total, &place, "points") {
            share_among(total, exercise.cases.iter_mut().collect());
        }
        exercise.seed = settings.last("seed", |file| &file.seed).map_or(exercise.seed, |(seed, _)| *seed);
        parts.push(Part { name, exercise });
    }
    parts
}

/// Makes the parts' files the assignment's, to be kept secret and watched for changes, and its rulings theirs.
pub fn join(assignment: &mut Exercise) {
    for Part { exercise: part, .. } in &mut assignment.parts {
        assignment.folders.extend(part.folders.iter().cloned());
        assignment.named_paths.extend(part.named_paths.iter().cloned());
        assignment.programs.extend(part.programs.iter().cloned());
        let hashes = [assignment.settings_hash, part.settings_hash].map(|hash| *hash.as_bytes());
        assignment.settings_hash = blake3::hash(hashes.as_flattened());
        for table in assignment.rulings.tables() {
            part.rulings.insert(&table.text, &table.means, Some(matches!(table.answer, YesOrNo::Flag(true))));
        }
    }
}

pub fn late(settings: &ExerciseSettings<'_>) -> Option<LatePolicy> {
    let (table, place) = settings.last("late", |file| &file.late)?;
    let percent = |key, number: f64| points(place.within(key, number, 0.0..=100.0).then_some(number), &place, key);
    let written = table.due.trim();
    let due = if written.contains(':') {
        written.parse::<DateTime>()
    } else {
        written.parse().map(|day: Date| day.at(23, 59, 0, 0))
    };
    let has_zone = written.parse::<jiff::Timestamp>().is_ok();
    let Some(due) = due.ok().filter(|_| !has_zone) else {
        let help = "write it like \"2027-03-01 23:59\", with no time zone";
        place.at("due").report(format!("`{written}` is not a date and a time"), help);
        return None;
    };
    Some(LatePolicy {
        due: due.date().at(due.hour(), due.minute(), 0, 0),
        percent_per_day: percent("percent_per_day", table.percent_per_day)?,
        grace_minutes: table.grace_minutes.unwrap_or(0),
        cap_percent: table.cap_percent.map_or(Some(Decimal::ONE_HUNDRED), |cap| percent("cap_percent", cap))?,
    })
}
