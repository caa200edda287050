//! The settings that both an exercise and a case can have.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::exercise::{Compare, ExitStatus, Limits, Pattern};

/// One, or a list of them.
#[derive(Debug, Clone, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Names {
    One(String),
    Many(Vec<String>),
}

impl Names {
    pub fn of(names: &Option<Self>) -> &[String] {
        names.as_ref().map_or(&[], Self::as_slice)
    }

    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Many(names) => names,
        }
    }
}

/// A number from 0 to 255, "nonzero" or "any".
#[derive(Debug, Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum ExitStatusSetting {
    Is(u8),
    Word(StatusWord),
}

#[derive(Debug, Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum StatusWord {
    Any,
    Nonzero,
}

impl From<ExitStatus> for ExitStatusSetting {
    fn from(status: ExitStatus) -> Self {
        match status {
            ExitStatus::Is(status) => Self::Is(status as u8),
            ExitStatus::Nonzero => Self::Word(StatusWord::Nonzero),
            ExitStatus::Any => Self::Word(StatusWord::Any),
        }
    }
}

/// What one run of a program may use.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "`limits`")]
pub struct LimitsTable {
    /// Processor time.
    pub cpu_seconds: Option<f64>,
    /// Time asleep, or blocked on anything but the input.
    pub idle_seconds: Option<f64>,
    pub memory_mb: Option<u64>,
    /// Standard output and standard error together.
    pub output_kb: Option<u64>,
    /// Files that it writes.
    pub disk_mb: Option<u64>,
    /// Processes and threads together.
    pub tasks: Option<u64>,
}

/// How output is compared. A case inherits each option that it does not set.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "`compare`")]
pub struct CompareTable {
    /// Answers may be worded freely. `grader generate` writes down what they must hold.
    pub own_words: Option<bool>,
    /// Forgives nothing in the answer: not spaces, blank lines or line endings.
    pub exact: Option<bool>,
    /// The expected output is all that the program prints, prompts included.
    pub pin_prompts: Option<bool>,
    pub ignore_case: Option<bool>,
    /// Forgives blank lines inside the answer too.
    pub ignore_blank_lines: Option<bool>,
    /// Compares words, whatever the white space between them.
    pub tokens: Option<bool>,
    /// Numbers match when they differ by at most this.
    pub absolute_tolerance: Option<f64>,
    /// Numbers match when they differ by at most this fraction of the expected one.
    pub relative_tolerance: Option<f64>,
    /// Lines may come in any order.
    pub any_order: Option<bool>,
    /// The expected output is a regular expression for the whole answer.
    pub regex: Option<bool>,
    /// Regular expressions. What they match, on either side, counts as equal.
    pub mask: Option<Vec<String>>,
    /// A regular expression. Only its matches (their groups, if it has any) are compared.
    pub select: Option<String>,
    /// Regular expressions. A line that matches is an answer, though it looks like a prompt.
    pub answer_lines: Option<Vec<String>>,
    /// Regular expressions. A line that matches is a prompt, though it looks like an answer.
    pub prompt_lines: Option<Vec<String>>,
    /// Whether a program may start another round when the input is used up. Unless set, the reference shows it.
    pub further_rounds: Option<bool>,
    /// A program that decides: `checker INPUT EXPECTED FEEDBACK_FOLDER < output`. Status 0 accepts, 1 rejects.
    pub checker: Option<String>,
    /// More arguments for the checker.
    pub checker_args: Option<Vec<String>>,
    /// The checker accepts with status 42 and rejects with 43.
    pub kattis_checker: Option<bool>,
    /// The checker runs beside the program, and each reads what the other prints.
    pub interactive: Option<bool>,
}

impl From<&Limits> for LimitsTable {
    fn from(limits: &Limits) -> Self {
        Self {
            cpu_seconds: Some(limits.cpu.as_secs_f64()),
            idle_seconds: Some(limits.idle.as_secs_f64()),
            memory_mb: Some(limits.memory_mb),
            output_kb: Some(limits.output_bytes.div_ceil(1024) as u64),
            disk_mb: Some(limits.disk_mb),
            tasks: Some(limits.tasks as u64),
        }
    }
}

impl From<&Compare> for CompareTable {
    fn from(compare: &Compare) -> Self {
        let set = |flag: bool| flag.then_some(true);
        let source = |pattern: &Pattern| pattern.regex().as_str().to_owned();
        let sources = |patterns: &[Pattern]| (!patterns.is_empty()).then(|| patterns.iter().map(source).collect());
        let checker = compare.checker.as_ref();
        Self {
            exact: set(compare.exact),
            pin_prompts: set(compare.pin_prompts),
            ignore_case: set(compare.ignore_case),
            ignore_blank_lines: set(compare.ignore_blank_lines),
            tokens: set(compare.tokens),
            absolute_tolerance: compare.absolute_tolerance,
            relative_tolerance: compare.relative_tolerance,
            any_order: set(compare.any_order),
            regex: set(compare.regex),
            mask: sources(&compare.mask),
            answer_lines: sources(&compare.answer_lines),
            prompt_lines: sources(&compare.prompt_lines),
            further_rounds: compare.further_rounds,
            own_words: set(compare.own_words),
            select: compare.select.as_ref().map(source),
            checker: checker.map(|checker| checker.program.to_string()),
            checker_args: checker.map(|checker| checker.args.clone()).filter(|args| !args.is_empty()),
            interactive: checker.and_then(|checker| set(checker.interactive)),
            kattis_checker: checker.and_then(|checker| set(checker.kattis)),
        }
    }
}
