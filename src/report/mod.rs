//! Puts a grade into words for its reader.
//!
//! Start at [`WordedGrade`], which every format is written from. Each format has a file, and a variant in [`Format`].

mod classroom50;
mod endings;
pub mod excerpt;
mod explanation;
mod github;
mod gradescope;
pub mod json;
mod junit;
mod label;
mod layout;
mod mistake;
mod notes;
mod platform;
mod text;
mod unit_tests;
mod worded;
mod wording;

pub use endings::obstacle;
pub use explanation::Explanation;
pub use layout::describe;
pub use mistake::{Mistake, MistakeKind, same_mistake};
pub use worded::{Reader, Report, WordedCase, WordedGrade};
pub use wording::status_word;

use crate::judge::Status;

/// The values of `--format`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    Text,
    /// One object, for other programs
    Json,
    /// JUnit XML, for GitLab and Jenkins
    Junit,
    /// Gradescope's results.json
    Gradescope,
    /// A log, annotations and a step summary for GitHub Actions
    Github,
    /// Classroom 50's result.json
    Classroom50,
}

impl Format {
    /// Writes the report, and gives the exit status.
    pub fn write(self, report: &Report<'_>, out: &mut dyn std::io::Write) -> std::io::Result<u8> {
        match self {
            Self::Text => text::write(report, out),
            Self::Json => json::write(report, out),
            Self::Junit => junit::write(report, out),
            Self::Gradescope => gradescope::write(report, out),
            Self::Github => github::write(report, out),
            Self::Classroom50 => classroom50::write(report, out),
        }?;
        Ok(match (self, report.grade.totals.status) {
            // A platform that reads the grade from a file takes any other status for a fault of its own.
            (Self::Gradescope | Self::Classroom50, _) | (_, Status::Pass) => 0,
            (_, Status::Fail | Status::Skipped) => 1,
            (_, Status::Review) => 3,
        })
    }
}
