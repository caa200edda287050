//! How a case's output is to be compared.

use regex::{Regex, RegexBuilder};

use super::ProgramRef;

/// The default frees prompts, forgives line endings, trailing spaces, surrounding blank lines and
/// colours, and is otherwise exact.
#[derive(Debug, Clone, Default)]
pub struct Compare {
    /// Forgives nothing in the answer: not spaces, blank lines or line endings.
    pub exact: bool,
    /// The expected output is all that the program prints, prompts included, and nothing is free.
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
    /// What these match, on either side, counts as equal.
    pub mask: Vec<Pattern>,
    /// Keeps only its matches (their groups, if it has any), one to a line, of all that the program
    /// prints, prompts included. The expected output is cut down in the same way.
    pub select: Option<Pattern>,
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
