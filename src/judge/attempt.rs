//! One run of a program, with all that is needed to judge it.

use std::borrow::Cow;

use super::dialogue::{Answers, Dialogue};
use super::value::{literal, plain};
use super::{BuiltChecker, Finding, Given, NoGrade, Stretch, abnormal_ending};
use crate::exercise::{Call, Compare, Content, ContentError, Expected, Input, Limits, Trial};
use crate::run::Transcript;
use crate::submission::Source;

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
    /// Asks the reference whether a program may start another round after this input.
    pub further_rounds: &'a dyn Fn() -> Result<Option<bool>, NoGrade>,
    /// What it printed is left to be judged together with its other runs.
    pub takes_own_words: bool,
}

impl Attempt<'_> {
    pub fn abnormal_ending(&self) -> Option<Finding> {
        abnormal_ending(&self.transcript.turns, self.transcript.ending, self.source, self.limits)
    }

    pub fn has_read(&self) -> bool {
        self.transcript.turns.len() > 1
    }

    pub(super) fn compare(&self) -> &Compare {
        &self.trial.compare
    }

    pub(super) fn dialogue(&self) -> Dialogue<'_> {
        Dialogue::new(&self.transcript.turns, self.transcript.ending, self.compare())
    }

    pub(super) fn expected_stdout<'e>(&self, expected: &'e Expected) -> Result<Option<Cow<'e, [u8]>>, ContentError> {
        let stdout = expected.stdout.as_ref().map(Content::read).transpose()?;
        Ok(match &expected.returns {
            // A program that reads the arguments prints what the function would return.
            Some(value) if self.call.is_none() && stdout.as_deref().is_none_or(|text| text.trim_ascii().is_empty()) => {
                Some((plain(value) + "\n").into_bytes().into())
            }
            _ => stdout.or_else(|| self.compare().checker.as_ref().map(|_| Cow::default())),
        })
    }

    pub fn given(&self) -> Given {
        Given {
            call: self
                .call
                .map(|call| Stretch::start_of(call.written(|value| literal(value, self.source.language)).trim())),
            args: self.input.args.clone(),
            env: self.input.env.clone(),
            files: self.input.files.iter().map(|(path, _)| path.clone()).collect(),
            stdin: Stretch::start_of(&String::from_utf8_lossy(self.stdin)),
        }
    }
}
