//! How a case's output is to be compared.

use regex::{Regex, RegexBuilder};

use super::ProgramRef;

/// By default a program may word its prompts as it likes. Line endings, trailing spaces, surrounding blank
/// lines and colours are forgiven, and everything else must match exactly.
#[derive(Debug, Clone, Default)]
pub struct Compare {
    /// Forgives nothing in the answer: not spaces, blank lines or line endings.
    pub exact: bool,
    /// The expected output is all that the program prints, so even its prompts must match.
    pub pin_prompts: bool,
    pub ignore_case: bool,
    pub ignore_blank_lines: bool,
    /// Compares words, whatever the white space between them.
    pub tokens: bool,
    /// Numbers match when they meet either tolerance.
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// Lines may come in any order.
    pub any_order: bool,
    /// The expected output is a regular expression, already known to parse, for the whole answer.
    pub regex: bool,
    /// Decides in place of all the above.
    pub checker: Option<Checker>,
    /// Text that matches one of these is blanked out of both outputs before they are compared.
    pub mask: Vec<Pattern>,
    /// Only its matches are compared, one to a line, or only their groups if it has any. It is applied to the
    /// expected output, and to all that the program prints, prompts included.
    pub select: Option<Pattern>,
    /// A line that matches one of these is an answer, or a prompt, whatever else shows.
    pub answer_lines: Vec<Pattern>,
    pub prompt_lines: Vec<Pattern>,
    /// Whether a program may ask an earlier question again once the input is used up. `None` leaves it to the reference.
    pub further_rounds: Option<bool>,
    /// A student's answer may be worded freely. The exercise's values and outcomes say what it must hold.
    pub own_words: bool,
}

impl Compare {
    pub fn interactive_checker(&self) -> Option<&Checker> {
        self.checker.as_ref().filter(|checker| checker.interactive)
    }
}

/// Run as `checker INPUT_FILE EXPECTED_FILE FEEDBACK_FOLDER ARGS...`, with the program's output as its input.
#[derive(Debug, Clone)]
pub struct Checker {
    pub program: ProgramRef,
    pub args: Vec<String>,
    /// Status 42 accepts and 43 rejects. Otherwise 0 accepts, and 1 rejects with what it printed.
    /// Any other ending is the checker's fault.
    pub kattis: bool,
    /// It runs beside the program, and each reads what the other prints. The program gets no other input.
    pub interactive: bool,
}

/// A regular expression in which `^` and `$` match at each line.
#[derive(Debug, Clone)]
pub struct Pattern(Regex);

impl Pattern {
    pub fn new(source: &str) -> Result<Self, regex::Error> {
        RegexBuilder::new(source).multi_line(true).build().map(Self)
    }

    pub fn regex(&self) -> &Regex {
        &self.0
    }
}
