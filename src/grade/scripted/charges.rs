//! Gives each `charged_for` case its verdict, from the runs of the other cases.

use crate::exercise::{Case, Charge};
use crate::grade::own::{OwnPrograms, input_count};
use crate::judge::{Fault, Finding, NoGrade, Status, Verdict};
use crate::score::Verdicts;

struct JudgedCase<'a> {
    index: usize,
    case: &'a Case,
    verdict: &'a Verdict,
}

/// `graded` are the cases that were to be graded. A run whose fault is charged to another case then passes, or is
/// skipped if it gave no answer to go by.
pub fn settle_charges(
    own: &OwnPrograms<'_>,
    graded: &[(usize, &Case)],
    verdicts: &mut Verdicts,
) -> Result<(), NoGrade> {
    let (exercise, found) = (own.exercise, &verdicts.cases);
    let reading = exercise.readings.iter().position(|it| it.name == verdicts.reading).unwrap_or_default();
    let runs = graded.iter().filter(|(_, case)| case.trial().is_some());
    let runs: Vec<_> =
        runs.filter_map(|&(index, case)| Some(JudgedCase { index, case, verdict: found[index].as_ref()? })).collect();
    let mut changes = Vec::new();
    for (index, case) in exercise.cases.iter().enumerate() {
        // A program that did not build has that verdict in every case.
        let Some(charge) = case.charge().filter(|_| found[index].is_none()) else { continue };
        let mut charged: Vec<_> = runs.iter().filter(|run| run.verdict.charged_to() == Some(index)).collect();
        let mut telling = Vec::new();
        for run in &runs {
            if is_telling(own, run, reading, charge)? {
                telling.push(run);
            }
        }
        let is_shown_right = telling.is_empty()
            || telling.iter().any(|JudgedCase { verdict, .. }| has_answered(verdict))
            || runs.iter().any(|run| has_printed(run.verdict, charge));
        if let (Charge::Wording(message), false) = (charge, is_shown_right) {
            let is_unknown = |finding| own.charges.is_unknown_wording(message, finding);
            let failed = runs.iter().filter(|run| run.verdict.status == Status::Fail);
            charged.extend(failed.filter(|run| run.verdict.finding.as_deref().is_some_and(is_unknown)));
        }
        let in_review: Vec<_> = telling.into_iter().filter(|run| run.verdict.status == Status::Review).collect();
        let verdict = if !charged.is_empty() {
            Verdict::fail(simplest(&charged).unwrap_or(Fault::InHiddenCase.into()))
        } else if is_shown_right {
            Verdict::PASS
        } else if !in_review.is_empty() {
            Verdict::review(simplest(&in_review).unwrap_or(Fault::NothingToJudge.into()))
        } else {
            Verdict::new(Status::Skipped, Fault::NothingToJudge)
        };
        changes.extend(graded.iter().any(|(other, _)| *other == index).then_some((index, verdict)));
        changes.extend(charged.iter().map(|run| (run.index, relieved(run, &case.name))));
    }
    changes.into_iter().for_each(|(index, verdict)| verdicts.cases[index] = Some(verdict));
    Ok(())
}

/// Whether some input of its case could show this kind of fault.
fn is_telling(own: &OwnPrograms<'_>, run: &JudgedCase<'_>, reading: usize, charge: &Charge) -> Result<bool, NoGrade> {
    let Some(trial) = run.case.trial() else { return Ok(false) };
    for input in 0..input_count(trial) {
        let ready = own.ready_input(run.index, trial, input).map_err(|error| error.in_case(run.case))?;
        let due = ready.expected[reading].stdout.as_ref().map(|stdout| stdout.read()).transpose()?;
        if charge.applies_to(&String::from_utf8_lossy(&due.unwrap_or_default())) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// An answer in the student's own words counts, since a person's ruling may yet make it right.
fn has_answered(verdict: &Verdict) -> bool {
    verdict.passed() || verdict.is_excused() || !verdict.wordings.is_empty()
}

/// A message that is printed at the wrong time is still worded rightly.
fn has_printed(verdict: &Verdict, charge: &Charge) -> bool {
    let mut lines = verdict.finding.iter().flat_map(|finding| &finding.actual).flat_map(|actual| actual.text.lines());
    matches!(charge, Charge::Wording(_)) && lines.any(|line| charge.applies_to(line))
}

/// Of those that a student may see. One with its cause comes first.
fn simplest(runs: &[&JudgedCase<'_>]) -> Option<Finding> {
    let findings = runs.iter().filter(|run| !run.case.hidden).filter_map(|run| run.verdict.finding.as_deref());
    let size = |Finding { given, .. }: &Finding| {
        given.stdin.text.len() + given.call.as_ref().map_or(0, |call| call.text.len()) + given.args.concat().len()
    };
    findings.min_by_key(|finding| (finding.diagnosis.is_none(), size(finding))).cloned()
}

/// A hidden case is not skipped, since the instructor's pages show a failure's evidence and no other case has it.
fn relieved(run: &JudgedCase<'_>, charged_to: &str) -> Verdict {
    match run.verdict.finding.as_deref() {
        Some(finding) if run.verdict.is_excused() => {
            Verdict::new(Status::Pass, Finding { fault: Fault::ChargedTo(charged_to.into()), ..finding.clone() })
        }
        _ if run.case.hidden => run.verdict.clone(),
        _ => Verdict { status: Status::Skipped, ..run.verdict.clone() },
    }
}
