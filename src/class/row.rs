//! Where each student stands once the instructor's adjustments are applied.

use std::collections::HashMap;

use rust_decimal::Decimal;

use super::Student;
use super::adjustments::Adjustments;
use super::decisions::awaited;
use super::record::{Outcome, Outline, Record};
use crate::grade::Grade;
use crate::judge::Status;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Graded,
    /// Some points wait for a person.
    Review,
    NoProgram,
    Missing,
    Fault,
}

impl Standing {
    pub fn name(self) -> &'static str {
        match self {
            Self::Graded => "graded",
            Self::Review => "review",
            Self::NoProgram => "no_program",
            Self::Missing => "missing",
            Self::Fault => "fault",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Row {
    pub student: Student,
    pub standing: Standing,
    /// There only when it is final.
    pub score: Option<Decimal>,
    /// For a submission in review: the points that it has so far, and those that wait.
    pub earned_and_pending: Option<(Decimal, Decimal)>,
    /// In the outline's order. `None` where the points are not settled.
    pub requirements: Vec<Option<Decimal>>,
    /// Why there is no final score. Empty when there is one.
    pub reason: String,
    /// Choices among the student's files that no person has looked at yet.
    pub unchecked: Vec<String>,
    /// Each adjustment, in words.
    pub adjustments: Vec<String>,
    /// For the instructor, about an adjustment that has no effect.
    pub warning: Option<String>,
}

impl Row {
    /// Writes the instructor's decisions on single cases into the record's grade.
    pub fn new(record: &mut Record, outline: &Outline, adjustments: &Adjustments) -> Self {
        let adjusted = adjustments.of(&record.student.label);
        if let Outcome::Graded(grade) = &mut record.outcome {
            adjusted.decide_cases(grade, outline);
        }
        let (standing, reason) = match &record.outcome {
            _ if adjusted.total.is_some() => (Standing::Graded, String::new()),
            Outcome::Graded(grade) => {
                doubt(grade).map_or((Standing::Graded, String::new()), |why| (Standing::Review, why))
            }
            Outcome::NoProgram(reason) => (Standing::NoProgram, reason.clone()),
            Outcome::Missing => (Standing::Missing, "Nothing was handed in.".into()),
            Outcome::Fault(fault) => {
                (Standing::Fault, format!("The grader failed, and this is not the student's doing: {fault}"))
            }
        };
        let grade = record.grade();
        let earned = adjusted.total.or(grade.map(|grade| grade.score));
        let earned = earned.map(|earned| (earned + adjusted.added).max(Decimal::ZERO).normalize());
        let pending = grade.map(|grade| (grade.pending + outline.max_score - grade.max_score).normalize());
        Self {
            student: record.student.clone(),
            standing,
            score: earned.filter(|_| standing == Standing::Graded),
            earned_and_pending: earned.zip(pending).filter(|_| standing == Standing::Review),
            requirements: by_requirement(grade, outline),
            reason,
            unchecked: if adjusted.words.is_empty() { record.choices.clone() } else { Vec::new() },
            adjustments: adjusted.words.clone(),
            warning: (matches!(standing, Standing::NoProgram | Standing::Missing) && !adjusted.added.is_zero())
                .then(|| "`add` has no effect, as there is no grade to add to: use `score`.".into()),
        }
    }

    pub fn needs_a_person(&self) -> bool {
        self.score.is_none() || !self.unchecked.is_empty()
    }

    /// All that a reader of the score should know, on one line.
    pub fn remarks(&self) -> String {
        let remarks = [&self.reason].into_iter().chain(&self.unchecked).chain(&self.adjustments).chain(&self.warning);
        remarks.flat_map(|remark| remark.split_whitespace()).collect::<Vec<_>>().join(" ")
    }
}

fn doubt(grade: &Grade) -> Option<String> {
    const NAMED: usize = 3;
    let mut open: Vec<_> = grade.cases.iter().filter(|case| case.status == Status::Review).collect();
    open.sort_by_key(|case| awaited(case).is_some());
    let mut reasons = Vec::new();
    if !open.is_empty() {
        let names: Vec<_> = open.iter().take(NAMED).map(|case| format!("`{}`", case.name)).collect();
        let more = if open.len() > NAMED { format!(" and {} more", open.len() - NAMED) } else { String::new() };
        reasons.push(format!("The grader cannot tell: {}{more}.", names.join(", ")));
    }
    if grade.source_rules_dropped {
        reasons.push("There is no source, so the rules about the source were not checked.".into());
    }
    (!reasons.is_empty()).then(|| reasons.join(" "))
}

fn by_requirement(grade: Option<&Grade>, outline: &Outline) -> Vec<Option<Decimal>> {
    let mut sums = HashMap::new();
    for case in grade.iter().flat_map(|grade| &grade.cases) {
        let sum = sums.entry(case.requirement.as_deref()).or_insert(Some(Decimal::ZERO));
        *sum = sum.filter(|_| case.status != Status::Review).map(|sum| sum + case.score);
    }
    outline.requirements.iter().map(|name| Some((*sums.get(&Some(name.as_str()))?)?.normalize())).collect()
}
