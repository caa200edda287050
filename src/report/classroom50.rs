//! The grade as Classroom 50's `result.json`, in which all points are whole numbers.

use std::io::{self, Write};

use rust_decimal::{Decimal, RoundingStrategy};
use serde_json::{Value, json};

use super::json::number;
use super::platform::explanation;
use super::{Report, WordedCase, safe_line};
use crate::judge::Status;
use crate::score::Totals;

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let (grade, totals) = (report.grade, report.grade.totals);
    // The totals have to be the sums of the tests. Where cases cannot carry the points, one more test does.
    let settled = |case: &&WordedCase| case.status != Status::Review;
    let (score, max_score) = whole_total(totals);
    let cases_add_up = grade.cases.iter().all(|case| case.score.is_integer() && case.max_score.is_integer())
        && grade.cases.iter().filter(settled).map(|case| case.max_score).sum::<Decimal>() == max_score;
    let tests = grade.cases.iter().map(|case| {
        let points = if cases_add_up && settled(&case) { (case.score, case.max_score) } else { Default::default() };
        let pending = if settled(&case) { String::new() } else { format!(" ({} pending)", case.max_score.normalize()) };
        test(&format!("{}{pending}", safe_line(&case.name)), case.status == Status::Pass, points, &explanation(case))
    });
    let exact = format!("{} of {} points", totals.score.normalize(), totals.max_score.normalize());
    let total = (!cases_add_up).then(|| test("Points", totals.status == Status::Pass, (score, max_score), &exact));

    let commit = variable("COMMIT_URL")?;
    let mut result = json!({
        "schema": "classroom50/result/v1",
        "classroom": variable("CLASSROOM")?,
        "assignment": variable("ASSIGNMENT")?,
        "submission": variable("SUBMISSION_TAG")?,
        "commit": commit,
        "release": variable("RELEASE_URL")?,
        "review": variable("REVIEW_URL").unwrap_or(commit),
        "datetime": jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
        "score": number(score),
        "max-score": number(max_score),
        "tests": tests.chain(total).collect::<Value>(),
    });
    // The platform's runner stamps these itself, as it does the time.
    for (key, name) in [("owner", "OWNER"), ("assignment_type", "ASSIGNMENT_TYPE")] {
        if let Ok(value) = variable(name) {
            result[key] = value.into();
        }
    }
    writeln!(out, "{result}")
}

fn test(name: &str, passed: bool, (score, max_score): (Decimal, Decimal), output: &str) -> Value {
    json!({"test-name": name, "passed": passed, "score": number(score), "max-score": number(max_score), "output": output})
}

/// The score and the maximum, without the points that are pending. Rounding never gives full marks.
fn whole_total(totals: Totals) -> (Decimal, Decimal) {
    let unit = Decimal::from_i128_with_scale(1, totals.max_score.normalize().scale());
    let whole = |points: Decimal| (points / unit).round_dp_with_strategy(0, RoundingStrategy::MidpointAwayFromZero);
    let settled = totals.max_score - totals.pending;
    let lost = if totals.score < settled { Decimal::ONE } else { Decimal::ZERO };
    let max_score = whole(settled).max(lost);
    (whole(totals.score).min(max_score - lost), max_score)
}

fn variable(name: &str) -> io::Result<String> {
    let value = std::env::var(name).ok().filter(|value| !value.is_empty());
    value.ok_or_else(|| {
        io::Error::other(format!("the format classroom50 needs the variable {name}, which Classroom 50 sets"))
    })
}
