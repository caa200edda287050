//! A finished grade: all that any report needs, and what a class saves.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::judge::{Finding, Status, WRONG_ANSWER};

pub const DID_NOT_COMPILE: &str = "did not compile";
/// With a case's name after it, the mistake of a case that passed and counts once that one is accepted.
pub const WAITS_FOR: &str = "waits for ";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    pub exercise: String,
    pub title: String,
    pub language: String,
    pub seed: u64,
    /// The reading that suits the submission best, when the exercise has several.
    pub reading: Option<String>,
    pub score: Decimal,
    /// The points of the cases under review, which `score` does not yet hold.
    pub pending: Decimal,
    pub max_score: Decimal,
    /// There was no source, so rules about the source are not in `max_score`.
    pub source_rules_dropped: bool,
    /// Remarks on the submission as a whole.
    pub notes: Vec<String>,
    pub cases: Vec<CaseResult>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub requirement: Option<String>,
    pub status: Status,
    pub score: Decimal,
    pub max_score: Decimal,
    pub hidden: bool,
    pub hint: Option<String>,
    pub finding: Option<Finding>,
}

impl CaseResult {
    /// Equal for cases that failed by one mistake. Wrong answers under two requirements are two mistakes,
    /// and so is anything in two functions.
    pub fn mistake(&self) -> Option<(&str, [Option<&str>; 2])> {
        let finding = self.finding.as_ref()?;
        let requirement = self.requirement.as_deref().filter(|_| finding.mistake == WRONG_ANSWER);
        Some((&finding.mistake, [requirement, finding.function.as_deref()]))
    }
}

impl Grade {
    /// The grade as its student may see it: hidden cases keep only their name and points.
    pub fn for_student(&self) -> Self {
        let mut grade = self.clone();
        for case in grade.cases.iter_mut().filter(|case| case.hidden) {
            case.hint = None;
            // A compiler never sees a case, so what it said gives nothing away.
            case.finding.take_if(|finding| finding.mistake != DID_NOT_COMPILE);
        }
        grade
    }

    /// `Fail` when points were lost, `Review` when none were but something needs a person's look.
    pub fn status(&self) -> Status {
        Status::of_all(self.cases.iter().map(|case| case.status))
    }
}
