//! Carries a person's decisions on single cases through to the cases that hang on them.

use std::collections::{HashMap, HashSet};

use rust_decimal::Decimal;

use super::record::Outline;
use crate::grade::{CaseResult, Grade, WAITS_FOR};
use crate::judge::{Finding, Status};

/// `scores` are by the case's name.
pub fn apply(scores: &HashMap<String, Decimal>, grade: &mut Grade, outline: &Outline) {
    for case in &mut grade.cases {
        if let Some(&score) = scores.get(&case.name) {
            case.score = score;
            case.status = if score == case.max_score { Status::Pass } else { Status::Fail };
            case.finding.take_if(|_| score == case.max_score);
        }
    }
    while release_waiting(grade) {}

    let groups: HashMap<_, _> =
        outline.cases.iter().filter_map(|case| Some((&case.name, case.group.as_ref()?))).collect();
    let groups_with = |statuses: &[Status]| -> HashSet<_> {
        let cases = grade.cases.iter().filter(|case| statuses.contains(&case.status));
        cases.filter_map(|case| groups.get(&case.name)).collect()
    };
    let (lost, open) = (groups_with(&[Status::Fail, Status::Skipped]), groups_with(&[Status::Review]));
    for case in grade.cases.iter_mut().filter(|case| case.status == Status::Pass && !scores.contains_key(&case.name)) {
        match groups.get(&case.name) {
            Some(group) if lost.contains(group) => case.score = Decimal::ZERO,
            Some(group) if open.contains(group) => (case.status, case.score) = (Status::Review, Decimal::ZERO),
            Some(_) => (case.score, case.finding) = (case.max_score, None),
            None => {}
        }
    }
    let in_review = grade.cases.iter().filter(|case| case.status == Status::Review);
    grade.pending = in_review.map(|case| case.max_score).sum::<Decimal>().normalize();
    grade.score = grade.cases.iter().map(|case| case.score).sum::<Decimal>().normalize();
}

/// The name of the case whose review is all that this one waits for.
pub fn awaited(case: &CaseResult) -> Option<&str> {
    case.finding.as_ref().filter(|_| case.status == Status::Review)?.mistake.strip_prefix(WAITS_FOR)
}

/// Settles the cases that waited for one that is now settled, and says whether there were any.
fn release_waiting(grade: &mut Grade) -> bool {
    let statuses: HashMap<_, _> = grade.cases.iter().map(|case| (case.name.clone(), case.status)).collect();
    let mut any = false;
    for case in &mut grade.cases {
        let Some((other, status)) = awaited(case).and_then(|other| statuses.get_key_value(other)) else { continue };
        match status {
            Status::Review => continue,
            Status::Pass => (case.status, case.score, case.finding) = (Status::Pass, case.max_score, None),
            Status::Fail | Status::Skipped => {
                case.status = Status::Skipped;
                case.finding = Some(Finding::new("not accepted", format!("This case counts only with \"{other}\".")));
            }
        }
        any = true;
    }
    any
}
