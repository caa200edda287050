//! Runs each distinct failure again the plainest way, so that none of the grader's shortcuts costs a point.

use super::cases::{CaseRunner, SameMistake, ScriptedCase, TimeLimit};
use super::choice::ScriptedRun;
use crate::common::in_parallel;
use crate::judge::{Finding, NoGrade};
use crate::run::{Limit, Runner};

struct Failure<'a> {
    case: ScriptedCase<'a>,
    input: usize,
    finding: &'a Finding,
    was_typed_ahead: bool,
}

/// Whether every one of them comes about again.
pub fn are_confirmed(
    run: &ScriptedRun<'_>,
    cases: &[ScriptedCase<'_>],
    plain: &Runner,
    is_same: SameMistake,
) -> Result<bool, NoGrade> {
    let mut distinct: Vec<Failure<'_>> = Vec::new();
    for (&case, outcome) in cases.iter().zip(&run.outcomes) {
        let (verdict, input) = &outcome.verdicts[run.reading];

        let Some(finding) = verdict.finding.as_deref().filter(|_| verdict.is_adverse()) else { continue };
        // One symptom may have two causes, where only some of its runs were typed ahead.
        let repeats = |earlier: &Failure<'_>| {
            let both = [(earlier.finding, earlier.case), (finding, case)];
            earlier.was_typed_ahead == outcome.was_typed_ahead
                && is_same(both.map(|(finding, it)| (finding, it.case.requirement.as_deref())))
        };
        if !distinct.iter().any(repeats) {
            distinct.push(Failure { case, input: *input, finding, was_typed_ahead: outcome.was_typed_ahead });
        }
    }
    let runner = CaseRunner { runner: plain, ..run.runner };
    let repeated = in_parallel(runner.jobs, &distinct, |failure| {
        let (verdict, _) = &runner.try_input(failure.case, failure.input, TimeLimit::Full)?.verdicts[run.reading];
        // A long input costs a program more time line by line than at once, which is no news about its fault.
        let is_slowed = |again: &Finding| failure.was_typed_ahead && again.fault.hang() == Some(Limit::Cpu);
        let is_alike = |again: &Finding| is_same([(failure.finding, None), (again, None)]);
        Ok::<_, NoGrade>(verdict.finding.as_deref().is_some_and(|again| is_alike(again) || is_slowed(again)))
    })?;
    Ok(!repeated.contains(&false))
}
