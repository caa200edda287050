//! Judges one run of a program against what a case expects. Start at [`Attempt::judge`].

use std::borrow::Cow;

use serde_json::Value;

use super::compare::{Wanted, readable};
use super::ending::{WANTED_MORE_INPUT, abnormal_ending, wrong_status};
use super::excerpt::{head, last_exchanges, tail};
use super::prompts::{Answers, Dialogue, LastWait, View};
use super::{Finding, Verdict, call, leftovers, mismatch};
use crate::exercise::{Call, Compare, Content, ContentError, ExitStatus, Expected, Input, Limits, Trial};
use crate::run::{Ending, Limit, Transcript};
use crate::submission::Source;

pub const NEVER_READ: &str = "never read its input";
const PROMPT_OR_ANSWER: &str = "prompt or extra answer";

fn is_doubt(finding: &Finding) -> bool {
    finding.mistake == PROMPT_OR_ANSWER
}

/// Whether the finding is that the program never got as far as an answer.
pub fn gave_no_answer(finding: &Finding) -> bool {
    call::lacks_function(finding) || [NEVER_READ, call::RETURNS_INSTEAD].contains(&&*finding.mistake)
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
}

/// What judging needs from the rest of the exercise.
pub trait Context {
    type Error: From<ContentError>;
    /// What answers look like in its other cases.
    fn answers(&self) -> &Answers;
    /// What the case's checker has against this answer.
    fn objection(&self, attempt: &Attempt<'_>, expected: &[u8], answer: &str) -> Result<Option<String>, Self::Error>;
}

impl Attempt<'_> {
    pub fn judge<C: Context>(&self, expected: &Expected, context: &C) -> Result<Verdict, C::Error> {
        let Some(finding) = self.fault(expected, context)? else { return Ok(Verdict::PASS) };
        // What stops a program before the call has an outcome is the same for every function.
        let function = self.call.filter(|_| self.transcript.call.is_some()).map(|call| call.function.clone());
        let finding = Finding { input: self.shown_input(), function, ..finding };
        Ok(if is_doubt(&finding) { Verdict::review(finding) } else { Verdict::fail(finding) })
    }

    /// Judges a run in which the program talked with a checker.
    pub fn judge_conversation(&self, objection: Option<&str>) -> Verdict {
        let abnormal = abnormal_ending(self.transcript, self.source, self.limits);
        let Some(finding) = abnormal.or(objection.map(mismatch::rejected)).or_else(|| self.bad_status()) else {
            return Verdict::PASS;
        };
        Verdict::fail(Finding { dialogue: last_exchanges(&self.transcript.turns), ..finding })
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

    fn fault<C: Context>(&self, expected: &Expected, context: &C) -> Result<Option<Finding>, C::Error> {
        let dialogue = self.dialogue();
        let stdout = self.expected_stdout(expected)?;
        let abnormal = abnormal_ending(self.transcript, self.source, self.limits);
        let bad_status = self.bad_status();
        let mut output_fault = match (&stdout, &abnormal) {
            (Some(stdout), None) => self.output_fault(&dialogue, stdout, context)?,
            _ => None,
        };
        let faultless = abnormal.is_none() && bad_status.is_none() && output_fault.is_none();
        let excuse =
            if faultless { None } else { self.excuse(&dialogue, stdout.as_deref(), abnormal.as_ref(), context)? };
        let excused = excuse.is_some();
        if let Some(verdict) = excuse {
            output_fault = verdict.finding;
        } else if let Some(finding) = abnormal {
            return Ok(Some(self.with_output(finding, &dialogue, stdout.as_deref())));
        }
        if let Some(call) = self.call {
            let value = match call::returned(call, self.transcript.call.as_ref()) {
                Ok(value) => value,
                Err(finding) => return Ok(Some(*finding)),
            };
            if let Some(finding) = self.call_fault(call, value, expected, stdout.as_deref(), &dialogue) {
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
            (Ending::Exited(status), ExitStatus::Is(wanted)) if status != wanted => Some(wrong_status(status, wanted)),
            _ => None,
        }
    }

    fn known_answers<C: Context>(&self, stdout: &[u8], context: &C) -> Answers {
        let mut known = context.answers().clone();
        known.learn(&readable(stdout, self.compare()));
        known
    }

    fn output_fault<C: Context>(
        &self,
        dialogue: &Dialogue<'_>,
        stdout: &[u8],
        context: &C,
    ) -> Result<Option<Finding>, C::Error> {
        let wanted = Wanted::new(stdout, self.compare());
        let has_checker = self.compare().checker.is_some();
        let ignored_input = !dialogue.has_read() && !self.stdin.trim_ascii().is_empty();
        let answers = if !self.prompts_are_free() {
            vec![View { answer: dialogue.everything(), doubt: None }]
        } else if ignored_input && !stdout.trim_ascii().is_empty() {
            Vec::new()
        } else if !has_checker && wanted.mismatch(&dialogue.after_first_read()).is_none() {
            return Ok(None);
        } else {
            dialogue.answers(&self.known_answers(stdout, context))
        };
        let (mut finding, mut doubted) = (None, None);
        for View { answer, doubt } in &answers {
            if has_checker {
                match context.objection(self, stdout, answer) {
                    Ok(None) => {}
                    Ok(Some(objection)) => {
                        finding.get_or_insert(Finding { actual: Some(head(answer)), ..mismatch::rejected(&objection) });
                        continue;
                    }
                    // The later views may hold prompts, which no checker has to understand.
                    Err(_) if finding.is_some() || doubted.is_some() => continue,
                    Err(error) => return Err(error),
                }
            } else if let Some(mismatch) = wanted.mismatch(answer) {
                finding.get_or_insert_with(|| mismatch::finding(&wanted, &mismatch));
                continue;
            }
            let Some(line) = doubt else { return Ok(None) };
            doubted.get_or_insert(line);
        }
        if let Some(line) = doubted {
            let message = format!(
                "The expected answers are there, but `{}` may be a prompt or an extra answer. Print only the answers \
                 that are asked for, and make each prompt a plain question, ending in `?` or `:`.",
                head(line)
            );
            return Ok(Some(self.with_output(Finding::new(PROMPT_OR_ANSWER, message), dialogue, Some(stdout))));
        }
        let printed = dialogue.everything();
        if ignored_input {
            let message = match printed.trim() {
                "" => "Your program never read its input, and printed nothing.",
                _ => "Your program never read its input, so it only prints a hard-coded answer.",
            };
            let never_read = Finding::new(NEVER_READ, message);
            finding = Some(self.with_output(never_read, dialogue, Some(stdout)));
        }
        Ok(finding)
    }

    /// The verdict on the output of a program that had printed all that was expected when it met the end
    /// of its input, if what followed is only what comes of a closing "press enter to exit".
    fn excuse<C: Context>(
        &self,
        dialogue: &Dialogue<'_>,
        stdout: Option<&[u8]>,
        abnormal: Option<&Finding>,
        context: &C,
    ) -> Result<Option<Verdict>, C::Error> {
        let Some((before, after)) = dialogue.split_at_end_of_input() else { return Ok(None) };
        if self.compare().pin_prompts || self.call.is_some() {
            return Ok(None);
        }
        let known = self.known_answers(stdout.unwrap_or_default(), context);
        let answered_again = after.lines().any(|line| known.resemble(line));
        let excusable = match (before.last_wait(&known), self.transcript.ending) {
            (LastWait::Closing, Ending::KeptAsking | Ending::Exceeded(Limit::Cpu | Limit::Idle | Limit::Output)) => {
                true
            }
            (_, Ending::KeptAsking | Ending::Exceeded(_)) | (LastWait::Looping, _) => false,
            (LastWait::Closing, _) => !answered_again,
            (LastWait::Unclear, _) => {
                after.trim().is_empty() && abnormal.is_some_and(|finding| finding.mistake == WANTED_MORE_INPUT)
            }
        };
        let fault = match stdout {
            _ if !excusable => return Ok(None),
            Some(stdout) => self.output_fault(&before, stdout, context)?,
            None => None,
        };
        Ok(fault.map_or(Some(Verdict::PASS), |finding| is_doubt(&finding).then(|| Verdict::review(finding))))
    }

    fn call_fault(
        &self,
        call: &Call,
        value: &Value,
        expected: &Expected,
        stdout: Option<&[u8]>,
        dialogue: &Dialogue<'_>,
    ) -> Option<Finding> {
        let printed = dialogue.everything();
        if let Some(wanted) = &expected.returns {
            return call::wrong_value(call, wanted, value, &printed, self.compare(), self.source.language);
        }
        let wanted = Wanted::new(stdout?, self.compare());
        (printed.trim().is_empty() && !value.is_null() && wanted.mismatch("").is_some()).then(|| {
            let message = format!(
                "`{}` returns {}, but it must print its answer. Only what it prints is compared.",
                call.function,
                head(&call::literal(value, self.source.language))
            );
            Finding { expected: Some(head(&wanted.text)), ..Finding::new(call::RETURNS_INSTEAD, message) }
        })
    }

    /// Adds what was expected, and a short stretch of what was printed.
    fn with_output(&self, finding: Finding, dialogue: &Dialogue<'_>, stdout: Option<&[u8]>) -> Finding {
        let printed = dialogue.as_shown();
        let flooded = matches!(self.transcript.ending, Ending::Exceeded(Limit::Output) | Ending::KeptAsking);
        let actual = if flooded || finding.mistake == NEVER_READ { head(&printed) } else { tail(&printed) };
        let expected = stdout.filter(|_| self.compare().checker.is_none());
        Finding {
            expected: expected.map(|stdout| head(&Wanted::new(stdout, self.compare()).text)),
            actual: (!actual.trim().is_empty()).then_some(actual),
            ..finding
        }
    }

    pub fn shown_input(&self) -> Option<String> {
        let mut shown = String::new();
        if let Some(call) = self.call {
            shown += &format!("{}\n", call::written(call, self.source.language));
        }
        if !self.input.args.is_empty() {
            let arguments = shlex::try_join(self.input.args.iter().map(String::as_str)).unwrap_or_default();
            shown += &format!("(arguments: {arguments})\n");
        }
        shown.extend(self.input.env.iter().map(|(name, value)| format!("(environment: {name}={value})\n")));
        shown.extend(self.input.files.iter().map(|(path, _)| format!("(file: {})\n", path.display())));
        shown += &String::from_utf8_lossy(self.stdin);
        (!shown.is_empty()).then(|| head(&shown))
    }
}
