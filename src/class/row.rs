//! Where each student stands once the instructor's adjustments are applied.

use std::collections::HashMap;

use rust_decimal::Decimal;

use super::Student;
use super::adjustments::Adjusted;
use super::behaviour::Behaviour;
use super::lateness::{Lateness, Worksheet};
use super::record::{Record, StudentResult};
use crate::common::grouped;
use crate::judge::{Fault, Status, Wording};
use crate::language::Obstacle;
use crate::report;
use crate::report::excerpt::listed;
use crate::score::{CaseResult, Decisions, Grade, Rules, Verdicts, score};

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
    /// What the grader chose or assumed, and no person has looked at yet.
    pub unchecked: Vec<String>,
    /// Each adjustment, in words.
    pub adjustments: Vec<String>,
    /// For the instructor, about an adjustment that has no effect.
    pub warning: Option<String>,
    /// How its answers in its own words are put.
    pub wordings: Vec<Wording>,
    pub is_late: bool,
    /// Its mistakes, and what the grader could not tell.
    pub behaviours: Vec<Behaviour>,
    /// The indices of the marks by hand that it still lacks.
    pub unmarked: Vec<usize>,
}

impl Row {
    pub fn new(record: &Record, rules: &Rules, adjusted: &Adjusted, worksheet: Option<&Worksheet>) -> Self {
        let policy = rules.late.as_ref().filter(|_| !matches!(record.outcome, StudentResult::Missing));
        let lateness = policy.map(|policy| Lateness::of(policy, &record.student, worksheet, adjusted));
        let (late_penalty, why) =
            policy.zip(lateness.as_ref()).and_then(|(policy, it)| it.penalty(policy, rules.points(None))).unzip();
        let decisions = Decisions { late_penalty: late_penalty.unwrap_or_default(), ..adjusted.decisions.clone() };
        let none = Verdicts::default();
        let grade = score(rules, record.verdicts().unwrap_or(&none), &decisions);
        let entries = || adjusted.entries.iter().map(|(entry, _)| entry);
        let again = record.handed_in_again.as_ref().filter(|again| entries().eq(&again.adjustments));
        let (standing, reason) = match &record.outcome {
            _ if adjusted.decisions.whole.is_some() && again.is_some_and(|it| it.had_no_program) => (
                Standing::Review,
                "A program came after the score was set. A person has to keep or remove that score.".into(),
            ),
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
        let (standing, reason) = match (lateness.as_ref().and_then(Lateness::doubt), standing) {
            (Some(more), Standing::Graded | Standing::Review) => {
                (Standing::Review, format!("{reason} {more}").trim_start().into())
            }
            _ => (standing, reason),
        };
        let (totals, is_to_mark) = (grade.totals(), record.verdicts().is_some() && adjusted.decisions.whole.is_none());
        let unmarked =
            grade.cases.iter().filter(|case| is_to_mark && case.rule.manual.is_some() && case.status == Status::Review);
        let words = adjusted.entries.iter().map(|(_, words)| words.clone()).chain(adjusted.missed_items(rules));
        let is_guessed = why.is_some() && record.student.late && adjusted.days_late.is_none();
        let entry = worksheet.and_then(|entries| entries.get(&record.student.label));
        let assumptions = [
            (
                is_guessed,
                "Canvas does not say how late it is, so it counts as one day. To change that, give `days_late`.",
            ),
            (
                entry.is_some_and(|it| it.is_draft) && record.verdicts().is_some(),
                "Moodle has it as a draft, which was not submitted. It is graded as it stands.",
            ),
        ];
        let assumptions = assumptions.into_iter().filter(|(holds, _)| *holds).map(|(_, words)| words.to_owned());
        let choices = record.choices.iter().cloned().chain(assumptions).filter(|_| !adjusted.has_looked(rules));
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
            unchecked: choices.chain(again.map(|_| "The files changed after a person gave points.".into())).collect(),
            is_late: why.is_some() || (policy.is_none() && record.student.late),
            adjustments: words.chain(why).collect(),
            behaviours: Behaviour::all_in(&grade),
            unmarked: unmarked.map(|case| case.index).collect(),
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
        on_one_line([&self.reason].into_iter().chain(&self.unchecked).chain(&self.adjustments).chain(&self.warning))
    }

    /// Why it needs a person.
    pub fn needs(&self) -> String {
        on_one_line([&self.reason].into_iter().chain(&self.unchecked).chain(&self.warning))
    }
}

fn on_one_line<'a>(remarks: impl Iterator<Item = &'a String>) -> String {
    remarks.filter(|remark| !remark.is_empty()).fold(String::new(), |line, remark| {
        let gap = if line.is_empty() {
            ""
        } else if line.ends_with(char::is_alphanumeric) {
            ". "
        } else {
            " "
        };
        line + gap + &Vec::from_iter(remark.split_whitespace()).join(" ")
    })
}

/// The places of the rows that need a person, with those that need one for the same reason together.
pub fn queue(rows: &[Row]) -> Vec<Vec<usize>> {
    grouped((0..rows.len()).filter(|&place| rows[place].needs_a_person()), |&place| rows[place].needs())
}

fn doubt(grade: &Grade<'_>) -> Option<String> {
    const NAMED: usize = 3;
    let pending = grade.cases.iter().filter(|case| case.status == Status::Review);
    let (unmarked, mut open): (Vec<_>, Vec<_>) = pending.partition(|case| case.rule.manual.is_some());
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
        let names = open.iter().map(|case| format!("`{}`", case.rule.name));
        reasons.push(format!("The grader cannot tell: {}.", listed(names, NAMED)));
    }
    reasons.extend(unmarked.iter().map(|case| format!("`{}` is not marked yet.", case.rule.name)));
    if grade.verdicts.source_rules_dropped {
        reasons.push("There is no source, so the rules about the source were not checked.".into());
    }
    (!reasons.is_empty()).then(|| reasons.join(" "))
}
