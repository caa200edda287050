//! Shares each requirement's points among its cases, exactly.

use std::collections::HashMap;

use rust_decimal::Decimal;

use super::layer::Layer;
use super::place::TomlPlace;
use super::problem::choose_from;
use super::settings::ExerciseSettings;
use super::share::{MAX_PLACES, share};
use crate::common::closest;
use crate::exercise::format::RequirementTable;
use crate::exercise::{Case, ManualMark, Part, Requirement, RubricItem};

const MAX_POINTS: f64 = 1_000_000.0;

/// The number exactly as it was written, which is what printing a float gives back.
pub fn points(number: Option<f64>, table: &TomlPlace, key: &str) -> Option<Decimal> {
    let number = number.filter(|&number| table.within(key, number, 0.0..=MAX_POINTS))?;
    Some(number.abs().to_string().parse::<Decimal>().ok()?.round_dp(MAX_PLACES))
}

/// Gives the cases, and those of the parts, their final points and groups.
pub fn apply(
    settings: &ExerciseSettings<'_>,
    cases: &mut [Case],
    parts: &mut [Part],
    needs_cases: bool,
) -> (Vec<Requirement>, Vec<ManualMark>) {
    let mut manual = Vec::new();
    let mut requirements: Vec<Requirement> = Vec::new();
    let mut tables: HashMap<&str, (RequirementTable, TomlPlace)> = HashMap::new();
    for (table, place) in settings.all("requirement", |file| &file.requirement) {
        let mut joined = table.clone();
        // An exercise may change a requirement of the one that it extends.
        if let Some((earlier, earlier_place)) = tables.remove(table.name.as_str()) {
            if earlier_place.folder == place.folder {
                place.at("name").report(format!("two requirements are named `{}`", table.name), "remove one");
            }
            joined.description = joined.description.or(earlier.description);
            joined.points = joined.points.or(earlier.points);
            joined.failure_costs = joined.failure_costs.or(earlier.failure_costs);
            joined.all_or_nothing = joined.all_or_nothing.or(earlier.all_or_nothing);
            joined.manual = joined.manual.or(earlier.manual);
            joined.rubric = joined.rubric.or(earlier.rubric);
        } else {
            requirements.push(Requirement {
                name: table.name.clone(),
                description: None,
                failure_costs: Decimal::ZERO,
            });
        }
        tables.insert(&table.name, (joined, place));
    }

    let mut members: HashMap<String, Vec<&mut Case>> = HashMap::new();
    for case in cases.iter_mut() {
        let Some(name) = case.requirement.clone() else { continue };
        if !tables.contains_key(name.as_str()) && !members.contains_key(&name) {
            requirements.push(Requirement { name: name.clone(), description: None, failure_costs: Decimal::ZERO });
        }
        members.entry(name).or_default().push(case);
    }
    let undeclared: Vec<_> = requirements[tables.len()..].iter().map(|requirement| requirement.name.clone()).collect();
    for requirement in &mut requirements {
        let Some((table, place)) = tables.remove(requirement.name.as_str()) else { continue };
        requirement.description.clone_from(&table.description);
        let costs = table.failure_costs.filter(|&share| place.within("failure_costs", share, 0.0..=1.0));
        requirement.failure_costs = points(costs, &place, "failure_costs").unwrap_or_default();
        let mut own = members.remove(&table.name).unwrap_or_default();
        if table.manual == Some(true) {
            if !own.is_empty() || parts.iter().any(|part| part.name.to_lowercase() == table.name.to_lowercase()) {
                place
                    .at("manual")
                    .report("a case or a part has this name too", "rename the requirement that a person marks");
            }
            manual.push(manual_mark(table, &place));
            continue;
        } else if table.rubric.is_some() {
            place.at("rubric").report("only a requirement that a person marks has a rubric", "add `manual = true`");
        }
        if table.all_or_nothing == Some(true) {
            own.iter_mut().for_each(|case| case.group = Some(table.name.clone()));
        }
        let Some(total) = points(table.points, &place, "points") else { continue };
        if own.is_empty() && !total.is_zero() && place.is_whole() && needs_cases {
            let known = undeclared.iter().map(String::as_str);
            let help = match closest(&table.name, known.clone()) {
                Some(_) => choose_from(&table.name, known),
                None if !parts.is_empty() => "add `manual = true`".into(),
                None => format!("give a case `requirement = \"{}\"`", table.name),
            };
            place.at("name").report("this requirement has points, and no case to earn them by", help);
        }
        share_among(total, own);
    }

    if let Some(Layer { file, place }) = settings.layers.iter().rfind(|layer| layer.file.total_points.is_some())
        && let Some(total) = points(file.total_points, place, "total_points")
    {
        let left = total - manual.iter().map(|mark| mark.points).sum::<Decimal>();
        if left <= Decimal::ZERO && !manual.is_empty() {
            place.at("total_points").report("the marks by hand leave no points for the cases", "raise the total");
        }
        let of_parts = parts.iter_mut().flat_map(|part| &mut part.exercise.cases);
        share_among(left.max(Decimal::ZERO), cases.iter_mut().chain(of_parts).collect());
    }
    requirements.retain(|requirement| manual.iter().all(|mark| mark.name != requirement.name));
    (requirements, manual)
}

fn manual_mark(table: RequirementTable, place: &TomlPlace) -> ManualMark {
    if table.points.is_none() {
        place.at("manual").report("a requirement that a person marks needs `points`", "say how many it is worth");
    }
    let mut rubric: Vec<RubricItem> = Vec::new();
    for (index, item) in table.rubric.into_iter().flatten().enumerate() {
        let (place, comment) = (place.at("rubric").at(index), item.comment.trim().to_owned());
        if comment.is_empty() || comment.contains(char::is_control) || rubric.iter().any(|it| it.comment == comment) {
            place.at("comment").report("each item needs a comment of its own, on one line", "say what the student did");
        }
        let size = points(Some(item.points.abs()), &place, "points").unwrap_or_default();
        rubric.push(RubricItem { comment, points: if item.points < 0.0 { -size } else { size } });
    }
    let points = points(table.points, place, "points").unwrap_or_default();
    ManualMark { name: table.name, description: table.description, points, rubric }
}

pub fn share_among(total: Decimal, cases: Vec<&mut Case>) {
    let weights: Vec<_> = cases.iter().map(|case| case.points).collect();
    for (case, points) in cases.into_iter().zip(share(total, &weights)) {
        case.points = points;
    }
}
