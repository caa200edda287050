//! Turns each `[[case]]` table into a [`Case`].

use std::collections::HashMap;
use std::ops::Range;

use rust_decimal::Decimal;

use super::place::TomlPlace;
use super::problem::choose_from;
use super::settings::ExerciseSettings;
use super::{scoring, trial, unit_tests};
use crate::common::closest;
use crate::exercise::format::{self, CaseTable, ChargeSetting, MAX_CASES, Names, RuleTable, SourceTable};
use crate::exercise::{Case, Charge, Check, Construct, Origin, SourceRule};

const KEYS_OF_ANY_CASE: &[&str] = &["name", "requirement", "points", "hidden", "hint", "group", "depends_on", "limits"];

pub fn load(settings: &ExerciseSettings<'_>) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    let mut indices: HashMap<String, Range<usize>> = HashMap::new();
    for layer in settings.layers {
        let tables = layer.file.case.as_deref().unwrap_or_default();
        if cases.len() + tables.len() > MAX_CASES {
            layer.place.report(format!("an exercise can have at most {MAX_CASES} cases"), "split it in two");
            break;
        }
        let is_editable = layer.place.folder.is_some() && !layer.place.document.text.is_empty();
        for (index, table) in tables.iter().enumerate() {
            let place = layer.place.at("case").at(index);
            let depends_on = dependencies(table, &indices, &place);
            if table.name.trim().is_empty() || table.name.contains(char::is_control) {
                place.at("name").report("a case's name must be one line of text", "say what the case tries");
            }
            let options = settings.options.clone().with(table, &place);
            let first = cases.len();
            cases.extend(unit_tests::expanded(Case {
                name: table.name.clone(),
                requirement: table.requirement.clone(),
                points: scoring::points(table.points, &place, "points").unwrap_or(Decimal::ONE),
                hidden: table.hidden.unwrap_or(false),
                hint: table.hint.clone(),
                group: table.group.clone(),
                depends_on,
                limits: options.limits,
                origin: is_editable.then(|| Origin { file: place.document.path.clone(), index }),
                check: other_check(table, settings, &place)
                    .unwrap_or_else(|| Check::Run(Box::new(trial::load(table, options, settings, &place)))),
            }));
            // A table of unit tests goes by its own name, and each test by one more.
            let tests = (first..cases.len()).filter(|&at| cases[at].name != table.name);
            let tests = tests.map(|at| (cases[at].name.clone(), at..at + 1));
            for (name, range) in tests.chain([(table.name.clone(), first..cases.len())]) {
                if indices.insert(name.clone(), range).is_some() && !name.trim().is_empty() {
                    place.at("name").report(format!("two cases are named `{name}`"), "rename one of them");
                }
            }
        }
    }
    cases
}

fn dependencies(table: &CaseTable, earlier: &HashMap<String, Range<usize>>, place: &TomlPlace) -> Vec<usize> {
    let index_of = |name: &String| {
        let index = earlier.get(name).cloned();
        if index.is_none() && place.is_whole() {
            // Looking for a near name takes time for each case, so only the first few problems get one.
            let is_early = place.problem_count() < 10;
            let near = is_early.then(|| closest(name, earlier.keys().map(String::as_str))).flatten();
            let help = near.map_or("a case can depend only on one above it".into(), |near| choose_from(name, [near]));
            place.at("depends_on").report(format!("no earlier case is named `{name}`"), help);
        }
        index
    };
    Names::of(&table.depends_on).iter().filter_map(index_of).flatten().collect()
}

/// The check of a case that does not compare one run's output.
fn other_check(table: &CaseTable, settings: &ExerciseSettings<'_>, place: &TomlPlace) -> Option<Check> {
    let (kind, check) = match (&table.source, &table.play) {
        (Some(source), _) => ("source", Check::Source(source_rules(source, &place.at("source")))),
        (None, Some(game)) => ("play", Check::Play(game.clone())),
        (None, None) if table.unit_tests.is_none() => {
            let charge = charge(table.charged_for.as_ref()?, &place.at("charged_for"));
            ("charged_for", charge.map_or(Check::Source(Vec::new()), Check::Charge))
        }
        (None, None) => {
            let first = unit_tests::first(&table.name, table.unit_tests.as_ref()?, &place.at("unit_tests"));
            ("unit_tests", first.unwrap_or(Check::Source(Vec::new())))
        }
    };
    if kind == "play" && !settings.has_referee && place.is_whole() {
        place.at("play").report("there is no referee to play this", "add `referee = \"FILE\"` to exercise.toml");
    }
    for key in format::keys_set(table).filter(|key| key != kind && !KEYS_OF_ANY_CASE.contains(&key.as_str())) {
        place.at(&key).report(format!("a case with `{kind}` cannot also have `{key}`"), "make it two cases");
    }
    Some(check)
}

fn charge(setting: &ChargeSetting, place: &TomlPlace) -> Option<Charge> {
    match setting {
        ChargeSetting::Crash => Some(Charge::Crash),
        ChargeSetting::Capitals => Some(Charge::Capitals),
        ChargeSetting::Wording(message) => {
            if message.trim().lines().count() != 1 {
                place.at("wording").report("a message must be one line of text", "give each message a case");
            }
            Some(Charge::Wording(message.trim().into()))
        }
        ChargeSetting::Part(source) => place.at("part").pattern(source).map(Charge::Part),
    }
}

fn source_rules(table: &SourceTable, place: &TomlPlace) -> Vec<SourceRule> {
    let mut rules: Vec<_> = Names::of(&table.defines).iter().cloned().map(SourceRule::Defines).collect();
    rules.extend(table.uses.iter().flat_map(constructs).map(SourceRule::Uses));
    rules.extend(table.avoids.iter().flat_map(constructs).map(SourceRule::Avoids));
    rules.extend(table.comments.filter(|&least| least > 0).map(SourceRule::HasComments));
    if rules.is_empty() && place.is_whole() {
        place.report("`source` holds no rule", "add `defines`, `uses`, `avoids` or `comments`");
    }
    rules
}

fn constructs(table: &RuleTable) -> impl Iterator<Item = Construct> {
    let calls = Names::of(&table.call).iter().cloned().map(Construct::Call);
    let imports = Names::of(&table.import).iter().cloned().map(Construct::Import);
    let recursion = (table.recursion == Some(true)).then_some(Construct::Recursion);
    calls.chain(imports).chain(table.r#loop.map(Construct::Loop)).chain(recursion)
}
