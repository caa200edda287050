//! What every format is given.

use super::{WordedGrade, safe_line};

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
