//! Picks the reading, and the way of giving a program its arguments, that suit the program best.

use std::collections::HashSet;

use rust_decimal::Decimal;

use super::cases::{CaseRunner, Outcome, ScriptedCase, TimeLimit};
use super::hangs::run_all;
use super::together::judge_together;
use crate::grade::setup::{ArgumentsBy, may_be_typed};
use crate::judge::{Fault, NoGrade, Status, Verdict};
use crate::score::{Decisions, Note, Rules, Verdicts, score};

/// A program's outcomes on all the scripted cases, and the reading that suits them best.
pub struct ScriptedRun<'a> {
    pub runner: CaseRunner<'a>,
    pub outcomes: Vec<Outcome>,
    pub reading: usize,
    pub notes: Vec<Note>,
    /// The score, and the number of cases passed, which counts when some are worth nothing.
    /// An excused failure only breaks a tie, since one charge may cost less than the reading that the program follows.
    merit: (Decimal, usize, usize),
}

type RunResult<'a> = Result<ScriptedRun<'a>, NoGrade>;

/// `others` holds the verdicts of the cases that are not scripted, on which points may depend.
pub fn best_run<'a>(
    runner: CaseRunner<'a>,
    cases: &[ScriptedCase<'_>],
    rules: &Rules,
    others: &Verdicts,
) -> RunResult<'a> {
    let run = |runner| {
        let mut outcomes = run_all(runner, cases)?;
        judge_together(runner, &mut outcomes)?;
        let merit = |reading: usize| {
            let mut verdicts = others.clone();
            for (case, outcome) in cases.iter().zip(&outcomes) {
                verdicts.cases[case.index] =
                    Some(Verdict { status: outcome.verdicts[reading].0.status, ..Verdict::PASS });
            }
            let grade = score(rules, &verdicts, Decisions::NONE);
            let excused = outcomes.iter().filter(|outcome| outcome.verdicts[reading].0.is_excused()).count();
            (grade.totals().score, grade.cases.iter().filter(|case| case.status == Status::Pass).count(), excused)
        };
        let merits = (0..runner.own.exercise.readings.len()).rev().map(|reading| (reading, merit(reading)));
        let (reading, merit) = merits.max_by_key(|(_, merit)| *merit).unwrap_or_default();
        Ok(ScriptedRun { runner, outcomes, reading, notes: Vec::new(), merit })
    };
    let mut best = call_or_type(runner, cases, run)?;
    let is_hard_coded = same_answer_throughout(cases, &best);
    best.notes.extend(is_hard_coded.then_some(Note::SameAnswerThroughout));
    Ok(best)
}

/// Tries one case each way first, so that few programs are run on every case twice.
fn call_or_type<'a>(
    runner: CaseRunner<'a>,
    cases: &[ScriptedCase<'_>],
    run: impl Fn(CaseRunner<'a>) -> RunResult<'a>,
) -> RunResult<'a> {
    let [called, typed] = [ArgumentsBy::Call, ArgumentsBy::Typing].map(|by| CaseRunner { by, ..runner });
    let language = runner.program.source().language;
    // What a hidden case shows must not reach the notes.
    let sample = cases.iter().copied().filter(|case| may_be_typed(case.trial)).min_by_key(|case| case.case.hidden);
    let Some(sample) = sample.filter(|_| language.has_callable_functions()) else { return run(typed) };
    let reads = || typed.try_input(sample, 0, TimeLimit::Full).map(|outcome| outcome.has_read);
    if !language.functions_stand_alone() && reads()? {
        return run(typed);
    }
    if let Some(lack) = called.try_input(sample, 0, TimeLimit::Full)?.finding().filter(|it| it.fault.lacks_function()) {
        let mut best = run(typed)?;
        let mut findings = best.outcomes.iter().filter_map(Outcome::finding);
        if findings.any(|finding| matches!(finding.fault, Fault::NeverRead { .. })) {
            match lack.fault {
                Fault::WrongParameters { .. } => return run(called),
                Fault::FunctionMissing(Some(_)) if best.outcomes.iter().all(|it| !it.has_read) => return run(called),
                _ => best.notes.push(Note::NoWayIn(lack.clone().into())),
            }
        }
        return Ok(best);
    }
    let first = run(called)?;
    let mut flexible = cases.iter().zip(&first.outcomes).filter(|(case, _)| may_be_typed(case.trial));
    if flexible.all(|(_, outcome)| outcome.verdicts[first.reading].0.passed()) || !reads()? {
        return Ok(first);
    }
    let second = run(typed)?;
    Ok(if second.merit > first.merit { second } else { first })
}

/// Whether the program takes its input and pays it no heed. Hidden cases have no say in it.
fn same_answer_throughout(cases: &[ScriptedCase<'_>], run: &ScriptedRun<'_>) -> bool {
    let (mut outputs, mut expectations) = (HashSet::new(), HashSet::new());
    for (_, outcome) in cases.iter().zip(&run.outcomes).filter(|(case, _)| !case.case.hidden) {
        let (verdict, index) = &outcome.verdicts[run.reading];
        if !verdict.passed() && !verdict.fault().is_some_and(Fault::is_wrong_answer) {
            return false;
        }
        outputs.insert(outcome.output);
        expectations.extend((*index == 0).then(|| verdict.finding.as_ref().map(|finding| &finding.expected)));
    }
    outputs.len() == 1 && expectations.len() > 1
}
