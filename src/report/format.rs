//! What every format is given, and what it has to provide.

use std::io::{self, Write};

use super::{WordedGrade, safe_line};
use crate::judge::Status;

#[derive(Debug)]
pub struct Format {
    pub name: &'static str,
    pub about: &'static str,
    /// The grade counts, so the exercise must be named and is never guessed.
    pub needs_exercise: bool,
    pub write: fn(&Report<'_>, &mut dyn Write) -> io::Result<()>,
    pub exit_status: fn(&WordedGrade) -> u8,
}

/// A grade, and how it was asked for.
#[derive(Debug, Clone, Copy)]
pub struct Report<'a> {
    /// Worded for its student.
    pub grade: &'a WordedGrade,
    /// The submission's path, as it was given.
    pub submission: &'a str,
    /// The value of `--exercise` that gives this exercise.
    pub exercise: &'a str,
}

impl Report<'_> {
    /// The command that grades one case again, quoted for a shell.
    pub fn replay(&self, case: &str) -> String {
        let seed = self.grade.seed.to_string();
        let words = ["grader", "run", self.submission, "--exercise", self.exercise, "--seed", &seed, "--case", case];
        let quoted = words.map(|word| shlex::try_quote(&safe_line(word)).unwrap_or_default().into_owned());
        quoted.join(" ")
    }
}

/// 0 for full marks, 1 when points were lost, 3 when only a person's look is missing.
pub fn usual_exit_status(grade: &WordedGrade) -> u8 {
    match grade.status {
        Status::Pass => 0,
        Status::Fail | Status::Skipped => 1,
        Status::Review => 3,
    }
}
