//! The report that a student reads in a terminal.

use std::io::{self, Write};

use super::{Format, Report, usual_exit_status};
use crate::judge::Finding;

pub const FORMAT: Format =
    Format { name: "text", about: "For people", needs_exercise: false, write, exit_status: usual_exit_status };

fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{} of {}", report.grade.score, report.grade.max_score)
}

/// A finding with its evidence, as plain text that is safe on a terminal.
pub fn describe(finding: &Finding, _hint: Option<&str>) -> String {
    super::safe_text(&finding.message).into_owned()
}
