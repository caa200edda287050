//! Looks for the cause of each failure in a second build of the program, where its language offers one.
//!
//! Start at [`Inspector`]. It adds a diagnosis to a finding and never changes a status, so whatever goes wrong here is
//! passed over. A program that passes costs nothing, and one that fails costs a build and a few runs.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::scripted::cases::{CaseRunner, SameMistake, ScriptedCase, TimeLimit};
use super::scripted::choice::ScriptedRun;
use super::setup::{ArgumentsBy, Setup};
use crate::exercise::{Input, Limits};
use crate::judge::referee::GameLog;
use crate::judge::{Fault, Finding, Slip, Status, Stretch, Verdict, screen};
use crate::language::{Clues, Diagnosis, SecondBuild};
use crate::run::{Ending, Limit, Program};
use crate::score::Verdicts;

/// How many failed cases of one program are run again: the open ones, and the hidden ones apart from them.
const MOST_INSPECTED: usize = 12;

pub struct Inspector<'a> {
    /// Of the graded build.
    graded: CaseRunner<'a>,
    /// Each is built when it is first needed.
    builds: Vec<(SecondBuild, OnceCell<Option<Program>>)>,
}

/// A failed case, and how to run it again.
struct FailedCase<'a> {
    case: ScriptedCase<'a>,
    by: ArgumentsBy,
    input_index: usize,
    /// What the finding shows in place of that input.
    smallest: Option<&'a Input>,
    finding: &'a mut Finding,
}

impl<'a> Inspector<'a> {
    pub fn new(graded: CaseRunner<'a>) -> Self {
        let inspections = graded.program.source().language.inspections();
        Self { graded, builds: inspections.iter().map(|inspection| (*inspection, OnceCell::new())).collect() }
    }

    /// `smallest` holds the inputs that shrinking found, by the index of their case.
    pub fn explain_cases(
        &self,
        run: &mut ScriptedRun<'_>,
        cases: &[ScriptedCase<'_>],
        smallest: &HashMap<usize, Input>,
        is_same: SameMistake,
    ) {
        if self.builds.is_empty() {
            return;
        }
        let mut mistakes: Vec<Vec<FailedCase<'_>>> = Vec::new();
        for (&case, outcome) in cases.iter().zip(&mut run.outcomes) {
            let (verdict, input_index) = &mut outcome.verdicts[run.reading];
            let Some(finding) = unexplained(verdict).filter(|finding| may_have_a_cause(&finding.fault)) else {
                continue;
            };
            let (by, input_index, smallest) = (run.runner.by, *input_index, smallest.get(&case.index));
            let failed = FailedCase { case, by, input_index, smallest, finding };
            match mistakes.iter_mut().find(|mistake| mistake[0].is_like(&failed, is_same)) {
                Some(mistake) => mistake.push(failed),
                None => mistakes.push(vec![failed]),
            }
        }
        // Nothing that a student sees may depend on a hidden case, not even which cases get their turn.
        let mut runs_left = [MOST_INSPECTED; 2];
        for mistake in &mut mistakes {
            // A report shows the shortest input.
            mistake.sort_by_key(|failed| failed.finding.given.stdin.text.len());
            let is_hidden = mistake[0].case.case.hidden;
            self.explain_mistake(mistake, &mut runs_left[usize::from(is_hidden)]);
        }
    }

    /// A game cannot be run again without its referee. So when one has crashed, all are played by the traced build.
    pub fn explain_games(&self, plays: &[usize], verdicts: &mut Verdicts) {
        let (CaseRunner { own, runner, .. }, mut replayed) = (self.graded, None);
        for (position, &index) in plays.iter().enumerate() {
            let finding = verdicts.cases[index].as_mut().and_then(unexplained);
            let Some(finding) = finding.filter(|finding| is_crash(&finding.fault)) else { continue };
            let replayed = replayed.get_or_insert_with(|| {
                own.referee(runner, self.built(SecondBuild::Traced)?, plays, &GameLog::default()).ok()
            });
            let again = replayed.as_ref().and_then(|verdicts| verdicts[position].finding.as_deref());
            // The report of a crash is part of what was last printed, so only what was typed is compared.
            let typed = |finding: &Finding| Vec::from_iter(finding.dialogue.iter().map(|it| it.typed.clone()));
            let same = again.filter(|again| is_crash(&again.fault) && typed(again) == typed(finding));
            if let Some(diagnosis) = same.and_then(|again| again.diagnosis.clone()) {
                finding.diagnosis = Some(diagnosis);
            }
        }
    }

    fn explain_mistake(&self, mistake: &mut [FailedCase<'_>], runs_left: &mut usize) {
        let mut inspect = |failed: &mut FailedCase<'_>| {
            *runs_left = runs_left.checked_sub(1)?;
            let diagnosis = self.cause(failed)?;
            record(failed.finding, diagnosis.clone());
            Some(diagnosis)
        };
        let [first, others @ ..] = mistake else { return };
        let cause = inspect(first);
        // Two causes may look alike until they are inspected. Where the two ends agree, the rest are not run.
        let [between @ .., last] = others else { return };
        match (cause, inspect(last)) {
            (None, None) => {}
            (Some(cause), Some(other)) if (&cause.place, &cause.advice) == (&other.place, &other.advice) => {
                // An error's own text may quote one case's values.
                let error = if other.error == cause.error { other.error } else { String::new() };
                for failed in between {
                    let error = failed.finding.diagnosis.take().map_or_else(|| error.clone(), |own| own.error);
                    record(failed.finding, Diagnosis { error, ..cause.clone() });
                }
            }
            _ => between.iter_mut().for_each(|failed| drop(inspect(failed))),
        }
    }

    /// A crash goes from one inspection to the next until it has a line. The first advice stays.
    fn cause(&self, failed: &FailedCase<'_>) -> Option<Diagnosis> {
        let mut known: Option<Diagnosis> = None;
        for (inspection, _) in &self.builds {
            if let Some(found) = self.inspect(*inspection, failed) {
                let advice = known.map(|known| known.advice).filter(|advice| !advice.is_empty());
                known = Some(Diagnosis { advice: advice.unwrap_or(found.advice), ..found });
            }
            if !is_crash(&failed.finding.fault) || known.as_ref().is_some_and(|known| known.place.is_some()) {
                break;
            }
        }
        known
    }

    fn inspect(&self, inspection: SecondBuild, failed: &FailedCase<'_>) -> Option<Diagnosis> {
        let (built, ScriptedCase { index, case, trial }) = (self.built(inspection)?, failed.case);
        let CaseRunner { own, runner, program: graded, .. } = self.graded;
        let ready = own.ready_input(index, trial, failed.input_index).ok()?;
        let time = if failed.finding.fault.hang().is_some() { TimeLimit::Short } else { TimeLimit::Full };
        // The checks need memory of their own.
        let limits = Limits { memory_mb: case.limits.memory_mb.max(Limits::default().memory_mb), ..case.limits };
        let input = failed.smallest.unwrap_or(ready.input(trial));
        let mut setup = Setup::new(trial, input, time.applied_to(limits), failed.by).ok()?;
        // The two builds are compared, so both get the same randomness and the same clock.
        setup.launch.steering.get_or_insert_default();
        let partner = own.checker(trial).ok()?.filter(|checker| checker.settings.interactive);
        let run = |program| {
            let Some(checker) = &partner else { return runner.run(program, &setup.launch, &setup.stdin).ok() };
            let answer = ready.expected.iter().find_map(|expected| expected.stdout.clone()).unwrap_or_default();
            let session = runner.start(program, &setup.launch).ok()?;
            Some(checker.converse([&setup.stdin, &answer.read().ok()?], session, |_| true).ok()?.0)
        };
        let inspected = run(built)?;
        let differs = !matches!(inspected.ending, Ending::Exceeded(_) | Ending::Signalled(_))
            && run(graded).is_some_and(|it| (it.ending, it.stdout()) != (inspected.ending, inspected.stdout()));
        let source = graded.source();
        let diagnosis = source.language.find_cause(&Clues {
            files: &source.files,
            built: built.built(),
            errors: &screen(&inspected.stderr()),
            crashed: is_crash(&failed.finding.fault),
            differs,
        })?;
        Some(Diagnosis { error: Stretch::start_of(&diagnosis.error).text, ..diagnosis })
    }

    fn built(&self, inspection: SecondBuild) -> Option<&Program> {
        let (_, build) = self.builds.iter().find(|(offered, _)| *offered == inspection)?;
        let source = self.graded.program.source();
        let flags = self.graded.own.exercise.flags_for(source.language.name());
        build.get_or_init(|| self.graded.runner.build_inspected(source, flags, inspection)).as_ref()
    }
}

impl FailedCase<'_> {
    fn is_like(&self, other: &Self, is_same: SameMistake) -> bool {
        let both = [self, other].map(|failed| (&*failed.finding, failed.case.case.requirement.as_deref()));
        let same_signal = !is_crash(&self.finding.fault) || self.finding.fault == other.finding.fault;
        self.case.case.hidden == other.case.case.hidden && same_signal && is_same(both)
    }
}

/// The finding of a failure that has no line yet.
fn unexplained(verdict: &mut Verdict) -> Option<&mut Finding> {
    let has_line = |finding: &Finding| finding.diagnosis.as_ref().is_some_and(|it| it.place.is_some());
    verdict.finding.as_deref_mut().filter(|finding| verdict.status == Status::Fail && !has_line(finding))
}

/// A slip in the wording, or a program that reads nothing, is not worth a build.
fn may_have_a_cause(fault: &Fault) -> bool {
    match fault {
        Fault::Differs(_, slip) => !matches!(slip, Slip::Capitals | Slip::Spacing | Slip::Punctuation),
        Fault::Exceeded { limit, .. } => matches!(limit, Limit::Cpu | Limit::Output),
        Fault::Crashed { .. } | Fault::WrongStatus { .. } | Fault::WantedMoreInput => true,
        fault => fault.is_wrong_answer(),
    }
}

fn is_crash(fault: &Fault) -> bool {
    match fault {
        Fault::Referee { trouble, .. } => trouble.as_deref().is_some_and(is_crash),
        fault => matches!(fault, Fault::Crashed { .. }),
    }
}

fn record(finding: &mut Finding, diagnosis: Diagnosis) {
    // The general words for a signal list many causes, of which one is now known.
    if let Fault::Crashed { signal } = &mut finding.fault
        && !diagnosis.advice.is_empty()
    {
        *signal = None;
    }
    finding.diagnosis = Some(diagnosis);
}
