//! Judges one run of a program against what a case expects. Start at [`Attempt::judge`].

use super::dialogue::Dialogue;
use super::last_input::AtEndOfInput;
use super::{Attempt, Exchange, Fault, Finding, NoGrade, Verdict, leftovers};
use crate::exercise::{ExitStatus, Expected, Limits};
use crate::language::Obstacle;
use crate::run::{Ending, Limit};

fn is_doubt(finding: &Finding) -> bool {
    matches!(
        finding.fault,
        Fault::PromptOrAnswer(_) | Fault::MaybeNotRefused(_) | Fault::MaybeDidNotStop | Fault::PrintsOtherwise
    )
}

impl Attempt<'_> {
    pub fn judge(&self, expected: &Expected) -> Result<Verdict, NoGrade> {
        let Some(finding) = self.fault(expected)? else { return Ok(Verdict::PASS) };
        if self.transcript.was_polling {
            return Ok(Verdict::review(Finding {
                given: self.given(),
                ..Fault::Obstructed(Obstacle::UnseenWait).into()
            }));
        }
        // What stops a program before the call has an outcome is the same for every function.
        let function = self
            .call
            .filter(|call| self.transcript.call.is_some() && call.code.is_none())
            .map(|call| call.function.clone());
        let mut finding = Finding { given: self.given(), function, ..finding };
        let has_unseen_errors = finding.diagnosis.is_none() && !self.transcript.stderr().trim_ascii().is_empty();
        if finding.dialogue.is_empty() && has_unseen_errors {
            finding.dialogue = Exchange::last_of(&self.transcript.turns, Exchange::USUALLY_KEPT);
        }
        // A thread for each item of the input is wasteful, but wrong only where the exercise has lowered the limit.
        let has_many_tasks =
            self.transcript.ending == Ending::Exceeded(Limit::Tasks) && self.limits.tasks >= Limits::default().tasks;
        Ok(if is_doubt(&finding) || has_many_tasks {
            Verdict::review(finding)
        } else {
            Verdict::fail(finding).blamed(&self.transcript.turns, self.source)
        })
    }

    /// Judges a run in which the program talked with a checker. A move that was rejected came before all else.
    pub fn judge_conversation(&self, objection: Option<Finding>) -> Verdict {
        let finding = objection.or_else(|| self.abnormal_ending()).or_else(|| self.bad_status());
        let dialogue = Exchange::last_of(&self.transcript.turns, Exchange::USUALLY_KEPT);
        finding.map_or(Verdict::PASS, |finding| {
            Verdict::fail(Finding { dialogue, ..finding }).blamed(&self.transcript.turns, self.source)
        })
    }

    fn fault(&self, expected: &Expected) -> Result<Option<Finding>, NoGrade> {
        let dialogue = self.dialogue();
        let stdout = self.expected_stdout(expected)?.filter(|_| {
            self.checker_of_value(expected).is_none() && (expected.raises.is_none() || expected.stdout.is_some())
        });
        let output_fault = |dialogue: &Dialogue<'_>| {
            let finding = stdout.as_ref().map_or(Ok(None), |stdout| self.output_fault(dialogue, stdout))?;
            let is_wrong = finding.as_ref().is_some_and(|finding| !is_doubt(finding));
            let refusal = self.refusal_fault(dialogue, stdout.as_deref().unwrap_or_default(), is_wrong);
            Ok::<_, NoGrade>(refusal.filter(|it| !is_wrong || !is_doubt(it)).or(finding))
        };
        let (mut abnormal, mut bad_ending) = (self.abnormal_ending(), self.bad_status());
        if let Some(finding) = self.exception_fault(expected) {
            return Ok(Some(Finding {
                diagnosis: abnormal
                    .and_then(|it| it.diagnosis)
                    .filter(|it| it.place.is_some() || it.obstacle.is_some()),
                ..finding
            }));
        } else if expected.raises.is_some() && self.raised().is_some() {
            (abnormal, bad_ending) = (None, None);
        }
        let mut printed = if abnormal.is_none() { output_fault(&dialogue)? } else { None };
        let split = dialogue.split_at_end_of_input();
        let with_end =
            |fault: Fault, dialogue: &Dialogue<'_>| Finding { dialogue: dialogue.exchanges(None), ..fault.into() };
        if self.trial.part_way {
            let is_waiting = split.is_some_and(|(before, _)| !before.asks_for_a_key() || self.compare().pin_prompts);
            bad_ending = (!is_waiting).then(|| with_end(Fault::StoppedEarly, &dialogue));
        } else if let Some(split @ (before, _)) = &split {
            let is_faultless = abnormal.is_none() && bad_ending.is_none() && printed.is_none();
            let rule = self.at_end_of_input(split, stdout.as_deref().unwrap_or_default(), is_faultless)?;
            if !matches!(rule, AtEndOfInput::AllCounts) {
                let so_far = output_fault(before)?;
                let did_not_stop =
                    if let AtEndOfInput::WentOn(fault) = rule { Some(with_end(fault, before)) } else { None };
                match so_far {
                    so_far if so_far.as_ref().is_none_or(is_doubt) => {
                        (abnormal, printed, bad_ending) = (None, so_far, did_not_stop)
                    }
                    // Whatever it printed after that wait, it had answered wrongly before.
                    Some(wrong) if abnormal.is_some() && !wrong.fault.lacks_output() => {
                        (abnormal, printed) = (None, Some(wrong))
                    }
                    _ => bad_ending = did_not_stop.or(bad_ending),
                }
            }
        }
        if let Some(finding) = abnormal {
            return Ok(Some(self.with_output(finding, &dialogue, stdout.as_deref())));
        }
        if let Some(call) = self.call
            && let Some(finding) = self.call_fault(call, expected, stdout.as_deref(), &dialogue.everything())?
        {
            return Ok(Some(finding));
        }
        if let Some(finding) = printed.take_if(|finding| !is_doubt(finding)) {
            return Ok(Some(finding));
        }
        let finding = leftovers::fault(self.transcript, expected, self.compare())?;
        Ok(finding.or(bad_ending).or(printed))
    }

    fn bad_status(&self) -> Option<Finding> {
        match (self.transcript.ending, self.trial.exit_status) {
            (Ending::Exited(status), ExitStatus::Is(wanted)) if status != wanted => {
                Some(Fault::WrongStatus { status, wanted }.into())
            }
            (Ending::Exited(0), ExitStatus::Nonzero) => Some(Fault::StatusZero.into()),
            _ => None,
        }
    }
}
