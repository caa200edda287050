//! The grade as JUnit XML, which GitLab and Jenkins show.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::platform::{explanation, headline};
use super::{Report, WordedCase};
use crate::common::safe_text;
use crate::judge::Status;

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let (grade, totals) = (report.grade, report.grade.totals);
    let mut suite = TestSuite::new(legal(&grade.title));
    for (name, points) in [("score", totals.score), ("pending", totals.pending), ("max_score", totals.max_score)] {
        suite.add_property((name, points.normalize().to_string().as_str()));
    }
    suite.add_test_cases(grade.cases.iter().map(|case| test_case(case, &grade.exercise)));
    if !grade.notes.is_empty() {
        suite.set_system_out(legal(&grade.notes.join("\n")));
    }
    let mut junit = quick_junit::Report::new(legal(&grade.exercise));
    junit.add_test_suite(suite);
    junit.serialize(out).map_err(io::Error::other)
}

fn test_case(case: &WordedCase, exercise: &str) -> TestCase {
    let mut status = match case.status {
        Status::Pass => TestCaseStatus::success(),
        Status::Fail => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Review | Status::Skipped => TestCaseStatus::skipped(),
    };
    // Jenkins shows the message, and GitLab the body.
    status.set_message(legal(&headline(case))).set_description(legal(&explanation(case)));
    let mut test = TestCase::new(legal(&case.name), status);
    // Jenkins splits the class name at its last dot.
    let class: Vec<_> =
        [exercise].into_iter().chain(case.requirement.as_deref()).map(|part| part.replace('.', "_")).collect();
    test.set_classname(legal(&class.join(".")));
    test
}

/// XML 1.0 has no way to write these two, nor most control characters.
fn legal(text: &str) -> String {
    safe_text(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
