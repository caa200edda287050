//! Judges one run of a program against what a case expects. Start at [`Attempt::judge`].

use std::borrow::Cow;

use serde_json::Value;

use super::compare::{ExpectedText, readable};
use super::prompts::{Answers, Dialogue, LastWait, View};
use super::{BuiltChecker, Exchange, Fault, Finding, Given, NoGrade, Stretch, Verdict, WrittenTo};
use super::{abnormal_ending, call, leftovers, mismatch};
use crate::exercise::{Call, Compare, Content, ContentError, ExitStatus, Expected, Input, Limits, Trial};
use crate::language::Obstacle;
use crate::run::{Ending, Limit, Transcript};
use crate::submission::Source;

/// How many exchanges of a conversation with a checker are kept.
const EXCHANGES: usize = 7;

fn is_doubt(finding: &Finding) -> bool {
    matches!(finding.fault, Fault::PromptOrAnswer(_))
}

/// One run, and all that it was run with.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub source: &'a Source,
    pub trial: &'a Trial,
    pub limits: &'a Limits,
    pub input: &'a Input,
    /// The call that was made. `None` also when the arguments of the input's call were typed.
    pub call: Option<&'a Call>,
    pub stdin: &'a [u8],
    pub transcript: &'a Transcript,
    /// What answers look like in the exercise's other cases.
    pub answers: &'a Answers,
    /// The case's checker, if it has one.
    pub checker: Option<&'a BuiltChecker<'a>>,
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
        let function = self.call.filter(|_| self.transcript.call.is_some()).map(|call| call.function.clone());
        let finding = Finding { given: self.given(), function, ..finding };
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
        let dialogue = Exchange::last_of(&self.transcript.turns, EXCHANGES);
        finding.map_or(Verdict::PASS, |finding| {
            Verdict::fail(Finding { dialogue, ..finding }).blamed(&self.transcript.turns, self.source)
        })
    }

    pub fn abnormal_ending(&self) -> Option<Finding> {
        abnormal_ending(&self.transcript.turns, self.transcript.ending, self.source, self.limits)
    }

    /// What the program answered, as an expected output would hold it.
    pub fn answer(&self) -> String {
        let dialogue = self.dialogue();
        if self.prompts_are_free() { dialogue.bare_answer() } else { dialogue.everything() }
    }

    /// Whether the input ran out only at a closing "press enter to exit".
    pub fn ended_on_a_key_press(&self) -> bool {
        self.dialogue().split_at_end_of_input().is_some_and(|(before, _)| before.asks_for_a_key())
    }

    pub fn has_read(&self) -> bool {
        self.transcript.turns.len() > 1
    }

    fn compare(&self) -> &Compare {
        &self.trial.compare
    }

    fn dialogue(&self) -> Dialogue<'_> {
        Dialogue::new(&self.transcript.turns, self.compare())
    }

    fn prompts_are_free(&self) -> bool {
        !self.compare().pin_prompts && self.compare().select.is_none()
    }

    fn fault(&self, expected: &Expected) -> Result<Option<Finding>, NoGrade> {
        let dialogue = self.dialogue();
        let stdout = self.expected_stdout(expected)?;
        let abnormal = self.abnormal_ending();
        let bad_status = self.bad_status();
        let mut output_fault = match (&stdout, &abnormal) {
            (Some(stdout), None) => self.output_fault(&dialogue, stdout)?,
            _ => None,
        };
        let faultless = abnormal.is_none() && bad_status.is_none() && output_fault.is_none();
        let excuse = if faultless { None } else { self.excuse(&dialogue, stdout.as_deref(), abnormal.as_ref())? };
        let excused = excuse.is_some();
        if let Some(verdict) = excuse {
            output_fault = verdict.finding.map(|finding| *finding);
        } else if let Some(finding) = abnormal {
            return Ok(Some(self.with_output(finding, &dialogue, stdout.as_deref())));
        }
        if let Some(call) = self.call {
            let value = match call::returned(call, self.transcript.call.as_ref()) {
                Ok(value) => value,
                Err(fault) => return Ok(Some((*fault).into())),
            };
            if let Some(finding) = self.call_fault(value, expected, stdout.as_deref(), &dialogue) {
                return Ok(Some(finding));
            }
        }
        if let Some(finding) = output_fault.take_if(|finding| !is_doubt(finding)) {
            return Ok(Some(finding));
        }
        let finding = leftovers::fault(self.transcript, expected, self.compare())?;
        Ok(finding.or_else(|| bad_status.filter(|_| !excused)).or(output_fault))
    }

    fn expected_stdout<'e>(&self, expected: &'e Expected) -> Result<Option<Cow<'e, [u8]>>, ContentError> {
        let stdout = expected.stdout.as_ref().map(Content::read).transpose()?;
        Ok(match &expected.returns {
            // A program that reads the arguments prints what the function would return.
            Some(value) if self.call.is_none() && stdout.as_deref().is_none_or(|text| text.trim_ascii().is_empty()) => {
                Some((call::plain(value) + "\n").into_bytes().into())
            }
            _ => stdout.or_else(|| self.compare().checker.as_ref().map(|_| Cow::default())),
        })
    }

    fn bad_status(&self) -> Option<Finding> {
        match (self.transcript.ending, self.trial.exit_status) {
            (Ending::Exited(status), ExitStatus::Is(wanted)) if status != wanted => {
                Some(Fault::WrongStatus { status, wanted }.into())
            }
            _ => None,
        }
    }

    fn known_answers(&self, stdout: &[u8]) -> Answers {
        let mut known = self.answers.clone();
        known.learn(&readable(stdout, self.compare()));
        known
    }

    fn output_fault(&self, dialogue: &Dialogue<'_>, stdout: &[u8]) -> Result<Option<Finding>, NoGrade> {
        let wanted = ExpectedText::new(stdout, self.compare());

        let ignored_input = !dialogue.has_read() && !self.stdin.trim_ascii().is_empty();
        let answers = if !self.prompts_are_free() {
            vec![View { answer: dialogue.everything(), doubt: None }]
        } else if ignored_input && !stdout.trim_ascii().is_empty() {
            Vec::new()
        } else if self.checker.is_none() && wanted.mismatch(&dialogue.after_first_read()).is_none() {
            return Ok(None);
        } else {
            dialogue.answers(&self.known_answers(stdout))
        };
        let (mut finding, mut doubted) = (None, None);
        for View { answer, doubt } in &answers {
            if let Some(checker) = self.checker {
                match checker.check([self.stdin, stdout], answer) {
                    Ok(None) => {}
                    Ok(Some(objection)) => {
                        finding.get_or_insert(Finding { actual: Some(Stretch::start_of(answer)), ..objection });
                        continue;
                    }
                    // The later views may hold prompts, which no checker has to understand.
                    Err(_) if finding.is_some() || doubted.is_some() => continue,
                    Err(error) => return Err(error),
                }
            } else if let Some(mismatch) = wanted.mismatch(answer) {
                finding.get_or_insert_with(|| mismatch::finding(&wanted, &mismatch, WrittenTo::Stdout));
                continue;
            }
            let Some(line) = doubt else { return Ok(None) };
            doubted.get_or_insert(line);
        }
        let fault = match doubted {
            Some(line) => Fault::PromptOrAnswer(Stretch::start_of(line)),
            None if ignored_input => Fault::NeverRead { has_printed: !dialogue.everything().trim().is_empty() },
            None => return Ok(finding),
        };
        Ok(Some(self.with_output(fault.into(), dialogue, Some(stdout))))
    }

    /// The verdict on the output of a program that had printed all that was expected when it met the end
    /// of its input, if what followed is only what comes of a closing "press enter to exit".
    fn excuse(
        &self,
        dialogue: &Dialogue<'_>,
        stdout: Option<&[u8]>,
        abnormal: Option<&Finding>,
    ) -> Result<Option<Verdict>, NoGrade> {
        let Some((before, after)) = dialogue.split_at_end_of_input() else { return Ok(None) };
        if self.compare().pin_prompts || self.call.is_some() {
            return Ok(None);
        }
        let known = self.known_answers(stdout.unwrap_or_default());
        let answered_again = after.lines().any(|line| known.resemble(line));
        let excusable = match (before.last_wait(&known), self.transcript.ending) {
            (LastWait::Closing, Ending::KeptAsking | Ending::Exceeded(Limit::Cpu | Limit::Idle | Limit::Output)) => {
                true
            }
            (_, Ending::KeptAsking | Ending::Exceeded(_)) | (LastWait::Looping, _) => false,
            (LastWait::Closing, _) => !answered_again,
            (LastWait::Unclear, _) => {
                after.trim().is_empty() && abnormal.is_some_and(|finding| finding.fault == Fault::WantedMoreInput)
            }
        };
        let fault = match stdout {
            _ if !excusable => return Ok(None),
            Some(stdout) => self.output_fault(&before, stdout)?,
            None => None,
        };
        Ok(fault.map_or(Some(Verdict::PASS), |finding| is_doubt(&finding).then(|| Verdict::review(finding))))
    }

    fn call_fault(
        &self,
        value: &Value,
        expected: &Expected,
        stdout: Option<&[u8]>,
        dialogue: &Dialogue<'_>,
    ) -> Option<Finding> {
        let printed = dialogue.everything();
        if let Some(wanted) = &expected.returns {
            return call::wrong_value(wanted, value, &printed, self.compare(), self.source.language);
        }
        let wanted = ExpectedText::new(stdout?, self.compare());
        (printed.trim().is_empty() && !value.is_null() && wanted.mismatch("").is_some()).then(|| {
            let fault = Fault::ReturnsInstead(Stretch::start_of(&call::literal(value, self.source.language)));
            Finding { expected: Some(Stretch::start_of(&wanted.text)), ..fault.into() }
        })
    }

    /// Adds what was expected, and a short stretch of what was printed.
    fn with_output(&self, finding: Finding, dialogue: &Dialogue<'_>, stdout: Option<&[u8]>) -> Finding {
        let printed = dialogue.as_shown();
        let flooded = matches!(self.transcript.ending, Ending::Exceeded(Limit::Output) | Ending::KeptAsking);
        let starts_wrong = flooded || matches!(finding.fault, Fault::NeverRead { .. });
        let actual = if starts_wrong { Stretch::start_of(&printed) } else { Stretch::end_of(&printed) };
        let expected = stdout.filter(|_| self.compare().checker.is_none());
        Finding {
            expected: expected.map(|stdout| Stretch::start_of(&ExpectedText::new(stdout, self.compare()).text)),
            actual: (!printed.trim().is_empty()).then_some(actual),
            ..finding
        }
    }

    pub fn given(&self) -> Given {
        Given {
            call: self.call.map(|call| Stretch::start_of(&call::written(call, self.source.language))),
            args: self.input.args.clone(),
            env: self.input.env.clone(),
            files: self.input.files.iter().map(|(path, _)| path.clone()).collect(),
            stdin: Stretch::start_of(&String::from_utf8_lossy(self.stdin)),
        }
    }
}
