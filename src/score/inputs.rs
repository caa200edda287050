//! The three things that a grade is made from.

use std::collections::{HashMap, HashSet};

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::exercise::{Case, Exercise, LatePolicy, ManualMark, Part};
use crate::judge::{Finding, Verdict};

/// What scoring and reports need to know of an exercise. A class saves it, so that shards merge without the exercise.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rules {
    pub name: String,
    pub title: String,
    /// What points are summed under, in the exercise's order: the requirements that have cases, or else the parts,
    /// and then the marks by hand.
    pub requirements: Vec<String>,
    /// Those of the marks by hand come last.
    pub cases: Vec<CaseRule>,
    #[serde(default)]
    pub late: Option<LatePolicy>,
}

/// Each field is the [`Case`]'s of the same name, or its requirement's.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CaseRule {
    pub name: String,
    pub requirement: Option<String>,
    pub points: Decimal,
    pub hidden: bool,
    pub hint: Option<String>,
    pub group: Option<String>,
    pub depends_on: Vec<usize>,
    #[serde(skip_serializing_if = "Decimal::is_zero")]
    pub failure_costs: Decimal,
    /// In an assignment, where the names above start with it.
    pub part: Option<String>,
    /// It is no case, and has no verdict.
    pub manual: Option<ManualMark>,
}

impl CaseRule {
    /// Which of the rules' `requirements` its points count under.
    pub fn heading(&self) -> Option<&String> {
        self.part.as_ref().or(self.requirement.as_ref())
    }
}

impl Rules {
    /// With the parts' cases, and the marks by hand.
    pub fn of(exercise: &Exercise) -> Self {
        let mut rules = Self { late: exercise.late.clone(), ..Self::of_own_cases(exercise) };
        for Part { name: part, exercise } in &exercise.parts {
            let (first, within) = (rules.cases.len(), |name| format!("{part}: {name}"));
            rules.requirements.push(part.clone());
            rules.cases.extend(Self::of_own_cases(exercise).cases.into_iter().map(|rule| CaseRule {
                name: within(rule.name),
                requirement: rule.requirement.map(within),
                group: rule.group.map(within),
                depends_on: rule.depends_on.iter().map(|index| first + index).collect(),
                part: Some(part.clone()),
                ..rule
            }));
        }
        for mark in &exercise.manual {
            let (name, requirement, manual) = (mark.name.clone(), Some(mark.name.clone()), Some(mark.clone()));
            rules.requirements.push(name.clone());
            rules.cases.push(CaseRule { name, requirement, points: mark.points, manual, ..CaseRule::default() });
        }
        rules
    }

    pub fn of_own_cases(exercise: &Exercise) -> Self {
        let costs: HashMap<_, _> = exercise.requirements.iter().map(|it| (&it.name, it.failure_costs)).collect();
        let rule = |case: &Case| CaseRule {
            name: case.name.clone(),
            requirement: case.requirement.clone(),
            points: case.points,
            hidden: case.hidden,
            hint: case.hint.clone(),
            group: case.group.clone(),
            depends_on: case.depends_on.clone(),
            failure_costs: case.requirement.as_ref().and_then(|name| costs.get(name)).copied().unwrap_or_default(),
            ..CaseRule::default()
        };
        let tried: HashSet<_> = exercise.cases.iter().filter_map(|case| case.requirement.as_ref()).collect();
        let names = exercise.requirements.iter().map(|requirement| &requirement.name);
        Self {
            name: exercise.name.clone(),
            title: exercise.title.clone(),
            requirements: names.filter(|name| tried.contains(name)).cloned().collect(),
            cases: exercise.cases.iter().map(rule).collect(),
            late: None,
        }
    }

    /// What the cases of a requirement are worth, or with `None` the whole exercise.
    pub fn points(&self, requirement: Option<&String>) -> Decimal {
        let cases = self.cases.iter().filter(|case| requirement.is_none() || case.heading() == requirement);
        cases.map(|case| case.points).sum::<Decimal>().normalize()
    }
}

/// What was found in one submission. No dependency, group or decision has touched it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Verdicts {
    pub language: String,
    pub seed: u64,
    /// The reading that suits the submission best, when the exercise has several.
    pub reading: Option<String>,
    /// There was no source, so the rules about the source have no verdicts and do not count.
    pub source_rules_dropped: bool,
    pub notes: Vec<Note>,
    /// In the order of the rules' cases. `None` where a case was not graded.
    pub cases: Vec<Option<Verdict>>,
}

/// A remark on a submission as a whole.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Note {
    /// Already in words, as `submission` states a choice among the files.
    Worded(String),
    NoSource,
    SameAnswerThroughout,
    /// It neither reads its input nor defines the function.
    NoWayIn(Box<Finding>),
}

/// All that a person decided about one submission.
#[derive(Debug, Clone, Default)]
pub struct Decisions {
    /// Each is for the cases with these indices, in order: one case, or a whole requirement.
    pub parts: Vec<(Vec<usize>, Decision)>,
    /// Stands in for the score of all the cases.
    pub whole: Option<Decision>,
    pub added: Decimal,
    pub late_penalty: Decimal,
}

impl Decisions {
    pub const NONE: &Self = &Self { parts: Vec::new(), whole: None, added: Decimal::ZERO, late_penalty: Decimal::ZERO };
}

#[derive(Debug, Clone)]
pub struct Decision {
    pub points: Decimal,
    pub by: String,
}
