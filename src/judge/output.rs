//! Judges what a program printed against the expected text, and records what a reference printed.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::compare::{Difference, ExpectedText, readable};
use super::dialogue::{Answers, Dialogue, Guide, Labelling, Role, SourceSigns, shape};
use super::{Attempt, Fault, Finding, NoGrade, Stretch, WrittenTo, mismatch};
use crate::exercise::ExitStatus;
use crate::run::{Ending, Limit};

/// How many lines of an error's message are told from what was written above it.
const MESSAGE_LINES: usize = 5;

/// A reference's output, taken apart.
#[derive(Debug, Default)]
pub struct RecordedOutput {
    /// As an expected output holds it.
    pub answer: String,
    /// One line of each shape that was taken for a prompt or a remark.
    pub left_out: Vec<String>,
    /// One of each that was kept, though it may be a prompt.
    pub unsure: Vec<String>,
}

impl Attempt<'_> {
    pub fn recording(&self) -> RecordedOutput {
        let whole = self.dialogue();
        let is_cut_short = self.trial.part_way || self.abnormal_ending().is_some();
        let mut dialogue = whole.split_at_end_of_input().filter(|_| is_cut_short).map_or(whole, |(it, _)| it);
        if self.may_answer_on_stderr() && self.trial.expected.iter().all(|it| it.stderr.is_none()) {
            dialogue = dialogue.with_last_errors(usize::MAX, self.compare());
        }
        if !self.prompts_are_free() {
            let answer = if self.compare().pin_prompts { dialogue.everything() } else { dialogue.as_shown() };
            return RecordedOutput { answer, ..RecordedOutput::default() };
        }
        let labelling = dialogue.labelled(self.guide(self.answers, None));
        let distinct = |roles: &[Role]| {
            let mut shapes = HashSet::from([String::new()]);
            let pieces = labelling.pieces.iter().filter(|it| roles.contains(&it.role) && shapes.insert(shape(it.text)));
            pieces.map(|piece| piece.text.trim().to_owned()).collect()
        };
        let (left_out, unsure) = (distinct(&[Role::Prompt, Role::Remark]), distinct(&[Role::Unsure]));
        RecordedOutput { answer: labelling.recorded(), left_out, unsure }
    }

    fn prompts_are_free(&self) -> bool {
        !self.compare().pin_prompts && self.compare().select.is_none()
    }

    pub(super) fn may_answer_on_stderr(&self) -> bool {
        self.trial.exit_status == ExitStatus::Nonzero && !self.transcript.stderr().trim_ascii().is_empty()
    }

    pub(super) fn guide<'g>(&'g self, known: &'g Answers, expected: Option<&'g str>) -> Guide<'g> {
        let (compare, refused, signs) = (self.compare(), &self.trial.refused, SourceSigns::of(self.source));
        Guide {
            known,
            expected,
            compare,
            refused,
            signs,
            files: &self.source.files,
            is_reviewed: self.trial.generator.is_none(),
        }
    }

    /// Hands `look` all that the case's expected output shows about a student's dialogue.
    pub(super) fn with_guide<T>(&self, stdout: &[u8], look: impl FnOnce(Guide<'_>) -> T) -> T {
        // With `select`, the expected text holds the prompts too.
        if self.takes_own_words || self.compare().select.is_some() {
            return look(Guide { is_reviewed: false, ..self.guide(&Answers::default(), None) });
        }
        let (expected, mut known) = (readable(stdout, self.compare()), self.answers.clone());
        known.learn(&expected);
        look(self.guide(&known, Some(&expected)))
    }

    pub(super) fn output_fault(&self, dialogue: &Dialogue<'_>, stdout: &[u8]) -> Result<Option<Finding>, NoGrade> {
        // One that ends with an error has refused something else, such as its arguments.
        let has_refused = matches!(self.transcript.ending, Ending::Exited(status) if status != 0);
        let ignored_input = !has_refused && !dialogue.has_read() && !self.stdin.trim_ascii().is_empty();
        let never_read = || {
            let fault = Fault::NeverRead { has_printed: !dialogue.everything().trim().is_empty() };
            self.with_output(fault.into(), dialogue, Some(stdout))
        };
        if ignored_input && self.prompts_are_free() && !stdout.trim_ascii().is_empty() {
            return Ok(Some(never_read()));
        }
        let mut finding = if self.takes_own_words { None } else { self.difference(dialogue, stdout)? };
        // What stands above the message on standard error is as free as ever.
        for lines in (1..=stdout.lines().count().min(MESSAGE_LINES)).chain([usize::MAX]) {
            if finding.is_some() && self.may_answer_on_stderr() {
                finding = self.difference(&dialogue.with_last_errors(lines, self.compare()), stdout)?;
            }
        }
        Ok(finding.map(|finding| if ignored_input { never_read() } else { finding }))
    }

    fn difference(&self, dialogue: &Dialogue<'_>, stdout: &[u8]) -> Result<Option<Finding>, NoGrade> {
        let (compare, wanted) = (self.compare(), ExpectedText::new(stdout, self.compare()));
        let objection = |answer: &str| match self.checker {
            Some(checker) => Ok::<_, NoGrade>(
                checker
                    .check([self.stdin, stdout], answer)?
                    .map(|objection| Finding { actual: Some(Stretch::start_of(answer)), ..objection }),
            ),
            None => Ok(wanted.mismatch(answer).map(|it| mismatch::finding(&wanted, &it, WrittenTo::Stdout))),
        };
        if compare.pin_prompts {
            return objection(&dialogue.everything());
        }
        // Output that is the expected text to the letter needs no labelling.
        let is_verbatim = |text: String| self.checker.is_none() && wanted.mismatch(&text).is_none();
        if compare.select.is_some() {
            let finding = objection(&dialogue.as_shown())?;
            return Ok(finding.filter(|_| wanted.text.is_empty() || !is_verbatim(dialogue.everything())));
        }
        let reply = dialogue.after_first_read();
        let has_replied = !reply.trim().is_empty();
        if is_verbatim(reply) || (has_replied && is_verbatim(dialogue.everything())) {
            return Ok(None);
        }
        self.with_guide(stdout, |guide| {
            let mut labelling = dialogue.labelled(guide);
            let Some(finding) = objection(&labelling.answer())? else {
                let Some(unsure) = labelling.with_role(Role::Unsure).next() else { return Ok(None) };
                let doubt = Fault::PromptOrAnswer(Stretch::start_of(unsure.text.trim())).into();
                return Ok(Some(Finding { dialogue: labelling.exchanges(Some(unsure)), ..doubt }));
            };
            // Such an expected text does not show what every answer looks like, so the output is read as a reference's is.
            if self.checker.is_some() || compare.regex || !compare.mask.is_empty() {
                let recorded = dialogue.labelled(Guide { expected: None, is_reviewed: false, ..guide }).recorded();
                if recorded != labelling.answer() && matches!(objection(&recorded), Ok(None)) {
                    return Ok(None);
                }
            }
            Ok(Some(self.shown(finding, &mut labelling, &wanted)))
        })
    }

    /// Adds the dialogue to a wrong answer, with a mark where it goes wrong.
    fn shown(&self, mut finding: Finding, labelling: &mut Labelling<'_>, wanted: &ExpectedText<'_>) -> Finding {
        let mut line = None;
        if self.checker.is_none() && !self.compare().regex {
            labelling.claim_near_misses(&wanted.text);
            if let Some(found) = wanted.mismatch(&labelling.answer()) {
                finding = mismatch::finding(wanted, &found, WrittenTo::Stdout);
                if let Difference::At { expected, actual } = found.difference {
                    // Where only one of the texts has a further line, that line is the difference.
                    let goes_on = |text: &str| text.is_empty() || text.starts_with('\n');
                    let (before, rest) = found.actual.split_at(actual);
                    let is_next = goes_on(rest) && goes_on(&wanted.text[expected..]);
                    let whole_lines = &before[..if is_next { actual } else { before.rfind('\n').unwrap_or(0) }];
                    line = Some(whole_lines.lines().filter(|line| !line.trim().is_empty()).count());
                }
            }
        }
        let is_all_answer = labelling.pieces.iter().all(|it| it.role == Role::Answer || it.text.trim().is_empty());
        if !is_all_answer {
            finding.dialogue = labelling.exchanges(line.and_then(|line| labelling.with_role(Role::Answer).nth(line)));
        }
        finding
    }

    /// Adds what was expected, and a short stretch of what was printed.
    pub(super) fn with_output(&self, finding: Finding, dialogue: &Dialogue<'_>, stdout: Option<&[u8]>) -> Finding {
        let printed = dialogue.as_shown();
        let flooded = matches!(self.transcript.ending, Ending::Exceeded(Limit::Output) | Ending::KeptAsking);
        let starts_wrong = flooded || matches!(finding.fault, Fault::NeverRead { .. });
        let actual = if starts_wrong { Stretch::start_of(&printed) } else { Stretch::end_of(&printed) };
        let expected = stdout.filter(|_| self.compare().checker.is_none() && !self.takes_own_words);
        Finding {
            expected: expected.map(|stdout| Stretch::start_of(&ExpectedText::new(stdout, self.compare()).text)),
            actual: (!printed.trim().is_empty()).then_some(actual),
            ..finding
        }
    }
}
