//! The three things that a grade is made from.

use std::collections::{HashMap, HashSet};

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::exercise::{Case, Exercise};
use crate::judge::{Finding, Verdict};

/// What scoring and reports need to know of an exercise. A class saves it, so that shards merge without the exercise.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rules {
    pub name: String,
    pub title: String,
    /// Those that have cases, in the exercise's order.
    pub requirements: Vec<String>,
    pub cases: Vec<CaseRule>,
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
}

impl Rules {
    pub fn of(exercise: &Exercise) -> Self {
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
        };
        let tried: HashSet<_> = exercise.cases.iter().filter_map(|case| case.requirement.as_ref()).collect();
        let names = exercise.requirements.iter().map(|requirement| &requirement.name);
        Self {
            name: exercise.name.clone(),
            title: exercise.title.clone(),
            requirements: names.filter(|name| tried.contains(name)).cloned().collect(),
            cases: exercise.cases.iter().map(rule).collect(),
        }
    }

    /// What the cases of a requirement are worth, or with `None` the whole exercise.
    pub fn points(&self, requirement: Option<&String>) -> Decimal {
        let cases = self.cases.iter().filter(|case| requirement.is_none() || case.requirement.as_ref() == requirement);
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
}

impl Decisions {
    pub const NONE: &Self = &Self { parts: Vec::new(), whole: None, added: Decimal::ZERO };
}

#[derive(Debug, Clone)]
pub struct Decision {
    pub points: Decimal,
    pub by: String,
}
