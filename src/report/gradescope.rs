//! The grade as Gradescope's `results.json`.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::json::number;
use super::platform::{explanation, remarks};
use super::{Report, WordedCase};
use crate::common::safe_line;
use crate::judge::Status;

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let grade = report.grade;
    let results = json!({
        "score": number(grade.totals.score),
        "output": remarks(grade).join("\n"),
        // Gradescope would otherwise take some of these texts for HTML.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"pending": number(grade.totals.pending), "max_score": number(grade.totals.max_score)},
        "tests": grade.cases.iter().map(test).collect::<Value>(),
    });
    writeln!(out, "{results}")
}

fn test(case: &WordedCase) -> Value {
    let mut test = json!({
        "name": safe_line(&case.name),
        "output": explanation(case),
        "tags": case.requirement.as_slice(),
        "visibility": if case.hidden { "after_published" } else { "visible" },
    });
    if case.status == Status::Review {
        // With neither a score nor a status, the test shows as neither passed nor failed.
        test["name"] = format!("{} ({} pending)", safe_line(&case.name), case.max_score.normalize()).into();
    } else {
        test["score"] = number(case.score);
        test["max_score"] = number(case.max_score);
        test["status"] = if case.status == Status::Pass { "passed" } else { "failed" }.into();
    }
    test
}
