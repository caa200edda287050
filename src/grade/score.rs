//! Turns verdicts into exact points, minding dependencies and groups.

use std::collections::HashMap;

use rust_decimal::Decimal;

use super::{CaseResult, Grade, WAITS_FOR};
use crate::exercise::Exercise;
use crate::judge::{Finding, Status, Verdict};

/// One for each of the exercise's cases. `None` where a case is not graded.
pub type Verdicts = Vec<Option<Verdict>>;

pub fn results(exercise: &Exercise, verdicts: Verdicts) -> Vec<Option<CaseResult>> {
    let mut results: Vec<Option<CaseResult>> = Vec::with_capacity(verdicts.len());
    for (case, verdict) in exercise.cases.iter().zip(verdicts) {
        let result = verdict.map(|verdict| {
            let needed = case.depends_on.iter().filter_map(|&index| results.get(index)?.as_ref());
            let verdict = match needed.max_by_key(|result| severity(result.status)) {
                // The failure that it shares with the other says more than a skip would.
                Some(other) if other.finding == verdict.finding && other.status == verdict.status => verdict,
                Some(other) if is_lost(other.status) => {
                    let message = format!("This case counts only once \"{}\" passes.", other.name);
                    Verdict::skipped(Finding::new(format!("needs {}", other.name), message))
                }
                Some(other) if other.status == Status::Review && verdict.passed() => waits_for(&other.name),
                _ => verdict,
            };
            CaseResult {
                name: case.name.clone(),
                requirement: case.requirement.clone(),
                status: verdict.status,
                score: if verdict.passed() { case.points } else { Decimal::ZERO },
                max_score: case.points,
                hidden: case.hidden,
                hint: case.hint.clone().filter(|_| !verdict.passed()),
                finding: verdict.finding,
            }
        });
        results.push(result);
    }
    apply_groups(exercise, &mut results);
    results
}

fn apply_groups(exercise: &Exercise, results: &mut [Option<CaseResult>]) {
    let mut worst: HashMap<&str, (Status, &str)> = HashMap::new();
    for (case, result) in exercise.cases.iter().zip(&*results) {
        if let (Some(group), Some(result)) = (&case.group, result) {
            let worst = worst.entry(group).or_insert((result.status, &case.name));
            if severity(result.status) > severity(worst.0) {
                *worst = (result.status, &case.name);
            }
        }
    }
    for (case, result) in exercise.cases.iter().zip(results) {
        let (Some(group), Some(result)) = (&case.group, result) else { continue };
        let Some(&(status, other)) = worst.get(&**group) else { continue };
        if status == Status::Pass || result.status != Status::Pass {
            continue;
        }
        result.score = Decimal::ZERO;
        if is_lost(status) {
            let message = format!("The cases of `{group}` earn points only if all pass, and \"{other}\" did not.");
            result.finding = Some(Finding::new(format!("group {group}"), message));
        } else {
            Verdict { status: result.status, finding: result.finding } = waits_for(other);
        }
    }
}

fn waits_for(other: &str) -> Verdict {
    let message = format!("This case passed, and counts once a person has accepted \"{other}\".");
    Verdict::review(Finding::new(format!("{WAITS_FOR}{other}"), message))
}

fn is_lost(status: Status) -> bool {
    matches!(status, Status::Fail | Status::Skipped)
}

fn severity(status: Status) -> u8 {
    match status {
        Status::Pass => 0,
        Status::Review => 1,
        Status::Skipped => 2,
        Status::Fail => 3,
    }
}

/// A grade of these cases, with nothing said yet about the submission.
pub fn total(exercise: &Exercise, seed: u64, cases: Vec<CaseResult>) -> Grade {
    let sum = |points: fn(&CaseResult) -> Decimal| cases.iter().map(points).sum::<Decimal>().normalize();
    Grade {
        exercise: exercise.name.clone(),
        title: exercise.title.clone(),
        language: String::new(),
        seed,
        reading: None,
        score: sum(|case| case.score),
        pending: sum(|case| if case.status == Status::Review { case.max_score } else { Decimal::ZERO }),
        max_score: sum(|case| case.max_score),
        source_rules_dropped: false,
        notes: Vec::new(),
        cases,
    }
}
