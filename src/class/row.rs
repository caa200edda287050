//! Where each student stands once the instructor's adjustments are applied.

use std::collections::HashMap;

use rust_decimal::Decimal;

use super::Student;
use super::adjustments::Adjustments;
use super::record::{Record, StudentResult};
use crate::common::grouped;
use crate::judge::{Fault, Status, Wording};
use crate::language::Obstacle;
use crate::report;
use crate::score::{CaseResult, Grade, Rules, Verdicts, score};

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
    /// In the order of the rules' requirements. `None` where the points are not settled.
    pub requirements: Vec<Option<Decimal>>,
    /// Why there is no final score. Empty when there is one.
    pub reason: String,
    /// Choices among the student's files that no person has looked at yet.
    pub unchecked: Vec<String>,
    /// Each adjustment, in words.
    pub adjustments: Vec<String>,
    /// For the instructor, about an adjustment that has no effect.
    pub warning: Option<String>,
    /// How its answers in its own words are put.
    pub wordings: Vec<Wording>,
}

impl Row {
    pub fn new(record: &Record, rules: &Rules, adjustments: &Adjustments) -> Self {
        let (adjusted, none) = (adjustments.of(&record.student.label), Verdicts::default());
        let grade = score(rules, record.verdicts().unwrap_or(&none), &adjusted.decisions);
        let (standing, reason) = match &record.outcome {
            _ if adjusted.decisions.whole.is_some() => (Standing::Graded, String::new()),
            StudentResult::Graded(_) => {
                doubt(&grade).map_or((Standing::Graded, String::new()), |why| (Standing::Review, why))
            }
            StudentResult::NoProgram(reason) => (Standing::NoProgram, reason.clone()),
            StudentResult::Missing => (Standing::Missing, "Nothing was handed in.".into()),
            StudentResult::Fault(fault) => {
                (Standing::Fault, format!("The grader failed, and this is not the student's doing: {fault}"))
            }
        };
        let totals = grade.totals();
        let by_name: HashMap<_, _> = grade.by_requirement().into_iter().collect();
        let settled = |name: &String| Some(by_name.get(&Some(name.as_str())).filter(|totals| !totals.is_open)?.score);
        Self {
            student: record.student.clone(),
            standing,
            score: (standing == Standing::Graded).then_some(grade.adjusted_score),
            earned_and_pending: (standing == Standing::Review)
                .then(|| (grade.adjusted_score, (totals.pending + rules.points(None) - totals.max_score).normalize())),
            requirements: rules.requirements.iter().map(settled).collect(),
            reason,
            unchecked: if adjusted.words.is_empty() { record.choices.clone() } else { Vec::new() },
            adjustments: adjusted.words.clone(),
            wordings: Wording::distinct(grade.verdicts.cases.iter().flatten().flat_map(|it| it.wordings.clone())),
            warning: (matches!(standing, Standing::NoProgram | Standing::Missing)
                && !adjusted.decisions.added.is_zero())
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

/// The places of the rows that need a person, with those that need one for the same reason together.
pub fn queue(rows: &[Row]) -> Vec<Vec<usize>> {
    grouped((0..rows.len()).filter(|&place| rows[place].needs_a_person()), |&place| rows[place].remarks())
}

fn doubt(grade: &Grade<'_>) -> Option<String> {
    const NAMED: usize = 3;
    let mut open: Vec<_> = grade.cases.iter().filter(|case| case.status == Status::Review).collect();
    open.sort_by_key(|case| (case.blocker.is_some(), case.rule.hidden));
    let mut reasons = Vec::new();
    let obstructed = open.iter().find_map(|case| match &case.finding?.fault {
        Fault::Obstructed(obstacle) => Some((obstacle, case.rule.hidden)),
        _ => None,
    });
    let is_about_wording =
        |case: &CaseResult<'_>| case.finding.is_some_and(|it| matches!(it.fault, Fault::UnclearWording { .. }));
    if let Some((obstacle, is_hidden)) = obstructed {
        // A program chooses the name, and the student sees this. It could be a hidden case's input.
        let unnamed = is_hidden && matches!(obstacle, Obstacle::MissingPackage(_));
        reasons.push(if unnamed {
            "The program needs a package that is not installed here. Its cases name it.".into()
        } else {
            report::obstacle(obstacle, "The program")
        });
    } else if !open.is_empty() && open.iter().all(|case| case.blocker.is_some() || is_about_wording(case)) {
        reasons.push("A person has to say what its wording means.".into());
    } else if !open.is_empty() {
        let names: Vec<_> = open.iter().take(NAMED).map(|case| format!("`{}`", case.rule.name)).collect();
        let more = if open.len() > NAMED { format!(" and {} more", open.len() - NAMED) } else { String::new() };
        reasons.push(format!("The grader cannot tell: {}{more}.", names.join(", ")));
    }
    if grade.verdicts.source_rules_dropped {
        reasons.push("There is no source, so the rules about the source were not checked.".into());
    }
    (!reasons.is_empty()).then(|| reasons.join(" "))
}
