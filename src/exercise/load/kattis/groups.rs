//! Scoring in the format of 2025-09: `secret` holds either cases or one level of groups.

use std::path::Path;

use rust_decimal::Decimal;

use super::awards::{self, Award, Cases, Refusal};
use super::files::{GROUP_FILE, Package, name_of, words};
use crate::exercise::load::problem::choose_from;

pub const KEYS: &[&str] = &["max_score", "score_aggregation", "require_pass"];
const SECRET: &str = "data/secret";
const SAMPLE: &str = "data/sample";

#[derive(Clone, Copy, PartialEq)]
enum Aggregation {
    PassFail,
    Sum,
    Min,
}

/// The settings of `secret`, or of a group in it.
struct Group {
    file: String,
    /// `None` is unbounded.
    max_score: Option<Decimal>,
    aggregation: Aggregation,
    require_pass: Vec<String>,
}

/// The name of a group that others may require, and all that must pass for it to count as passed.
type Gate = (String, Cases);

/// `paths` are the cases', and `files` those of the settings.
pub fn awards(package: &mut Package<'_>, paths: &[String], files: &[String]) -> Result<Vec<Award>, Refusal> {
    let inside = |folder| (0..paths.len()).filter(|&index| Path::new(&paths[index]).starts_with(folder)).collect();
    let mut gates: Vec<Gate> = vec![("sample".into(), inside(SAMPLE))];
    let secret = Group::read(package, SECRET)?;
    let required = secret.required(&gates)?;
    let folders = group_folders(package, files)?;
    let mut loose: Cases = inside(SECRET);
    if folders.is_empty() {
        return Ok(awards::needing(secret.of_cases(loose)?, &required));
    }

    let mut parts = Vec::new();
    for folder in folders {
        let (group, cases): (_, Cases) = (Group::read(package, folder)?, inside(folder));
        if cases.is_empty() {
            return Err(Refusal::new(folder, "this group holds no cases", ""));
        }
        let required = group.required(&gates)?;
        if group.aggregation == Aggregation::PassFail {
            gates.push((name_of(folder), &cases | &required));
        }
        loose = &loose - &cases;
        // Where all must pass, a group's own points play no part.
        if secret.aggregation != Aggregation::PassFail {
            parts.push(awards::needing(group.of_cases(cases)?, &required));
        } else {
            parts.push(awards::needing(Award::for_all(Decimal::ONE, cases), &required));
        }
    }
    if let Some(&case) = loose.first() {
        let help = format!("move it into one, or give its folder a {GROUP_FILE}");
        return Err(Refusal::new(&format!("{}.in", paths[case]), "this case is in none of the groups", help));
    }
    Ok(awards::needing(secret.of_groups(parts)?, &required))
}

/// In the order in which they are judged.
fn group_folders<'a>(package: &mut Package<'_>, files: &'a [String]) -> Result<Vec<&'a str>, Refusal> {
    let mut groups = Vec::new();
    for file in files {
        let folder = file.rsplit_once('/').map_or("", |(folder, _)| folder);
        if Path::new(folder).parent() == Some(Path::new(SECRET)) {
            groups.push(folder);
        } else if folder != SECRET && Path::new(folder).starts_with(SECRET) {
            return Err(Refusal::new(file, "a group must lie directly in data/secret", "groups cannot be nested"));
        } else if let Some(key) = KEYS.iter().find(|&&key| folder != SECRET && !package.yaml(file)[key].is_badvalue()) {
            return Err(Refusal::new(file, format!("`{key}` belongs in data/secret, or in a group inside it"), ""));
        }
    }
    Ok(groups)
}

impl Group {
    fn read(package: &mut Package<'_>, folder: &str) -> Result<Self, Refusal> {
        let (file, is_secret) = (format!("{folder}/{GROUP_FILE}"), folder == SECRET);
        let yaml = package.yaml(&file);
        let max_score = match &yaml["max_score"] {
            value if value.as_str() == Some("unbounded") => None,
            value => awards::points(&file, "max_score", value)?.or(is_secret.then_some(Decimal::ONE_HUNDRED)),
        };
        let aggregation = match words(&yaml["score_aggregation"]).join(" ").as_str() {
            "" if is_secret => Aggregation::Sum,
            "" | "pass-fail" => Aggregation::PassFail,
            "sum" => Aggregation::Sum,
            "min" => Aggregation::Min,
            other => {
                let help = choose_from(other, ["pass-fail", "sum", "min"]);
                return Err(Refusal::new(&file, format!("`{other}` is no `score_aggregation`"), help));
            }
        };
        Ok(Self { max_score, aggregation, require_pass: words(&yaml["require_pass"]), file })
    }

    fn required(&self, gates: &[Gate]) -> Result<Cases, Refusal> {
        let mut cases = Cases::new();
        for name in &self.require_pass {
            let Some((_, gate)) = gates.iter().find(|(known, _)| known == name) else {
                let title = format!("`require_pass` names `{name}`, which is no earlier pass-fail group");
                return Err(Refusal::new(&self.file, title, choose_from(name, gates.iter().map(|gate| &*gate.0))));
            };
            cases.extend(gate);
        }
        Ok(cases)
    }

    fn bounded(&self) -> Result<Decimal, Refusal> {
        let title = "this group has no `max_score`, and unbounded scores are not supported";
        self.max_score.ok_or_else(|| Refusal::new(&self.file, title, "give it one"))
    }

    fn of_cases(&self, cases: Cases) -> Result<Vec<Award>, Refusal> {
        let most = self.bounded()?;
        Ok(match self.aggregation {
            Aggregation::PassFail | Aggregation::Min => Award::for_all(most, cases),
            Aggregation::Sum => cases
                .iter()
                .flat_map(|&case| Award::for_all(most / Decimal::from(cases.len()), [case].into()))
                .collect(),
        })
    }

    fn of_groups(&self, parts: Vec<Vec<Award>>) -> Result<Vec<Award>, Refusal> {
        let least = |parts| awards::least(parts).ok_or_else(|| Refusal::too_intricate(&self.file, "the `min` of sums"));
        let awards = match self.aggregation {
            Aggregation::Sum => parts.concat(),
            Aggregation::Min => least(parts)?,
            Aggregation::PassFail => {
                let points = self.bounded()?;
                least(parts)?.into_iter().map(|award| Award { points, ..award }).collect()
            }
        };
        let total = awards::total(&awards);
        if let Some(most) = self.max_score.filter(|&most| total > most) {
            let title = format!("the groups give {total} points, and the `max_score` of `secret` is {most}");
            return Err(Refusal::new(SECRET, title, format!("put `max_score: {total}` in {}", self.file)));
        }
        Ok(awards)
    }
}
