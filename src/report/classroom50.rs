//! The grade as Classroom 50's `result.json`, in which all points are whole numbers, and its `release-body.md`.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;

use rust_decimal::{Decimal, RoundingStrategy};
use serde_json::{Value, json};

use super::github::summary;
use super::json::number;
use super::platform::explanation;
use super::{Report, WordedGrade};
use crate::common::safe_line;
use crate::judge::Status;
use crate::score::Totals;

/// Of all that the grader writes, students see only this file, as the text of a release.
const BODY: &str = "release-body.md";
/// GitHub refuses a release with more than 125,000 characters, and the platform adds some of its own.
const BODY_BYTES: usize = 100_000;

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let (grade, totals) = (report.grade, report.grade.totals);
    // The platform takes any score for final, and 0 of 0 for none.
    let is_final = totals.pending.is_zero();
    let (score, max_score) = if is_final { whole_total(totals) } else { Default::default() };
    // The totals have to be the sums of the tests. Where cases cannot carry the points, one more test does.
    let cases_add_up =
        is_final && grade.cases.iter().all(|case| case.score.is_integer() && case.max_score.is_integer());
    let tests = grade.cases.iter().map(|case| {
        let points = if cases_add_up { (case.score, case.max_score) } else { Default::default() };
        let pending = (case.status == Status::Review).then(|| format!(" ({} pending)", case.max_score.normalize()));
        let name = format!("{}{}", safe_line(&case.name), pending.unwrap_or_default());
        test(&name, case.status == Status::Pass, points, &explanation(case))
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
    write_body(grade).map_err(|error| io::Error::other(format!("cannot write {BODY}: {error}")))?;
    writeln!(out, "{result}")
}

fn write_body(grade: &WordedGrade) -> io::Result<()> {
    // The folder is the student's, so a file of this name may be a link to anywhere.
    let mut draft = tempfile::NamedTempFile::new_in(".")?;
    draft.write_all(summary(grade, BODY_BYTES, "There is no room for the other cases.\n").as_bytes())?;
    draft.as_file().set_permissions(fs::Permissions::from_mode(0o644))?;
    draft.persist(BODY)?;
    Ok(())
}

fn test(name: &str, passed: bool, (score, max_score): (Decimal, Decimal), output: &str) -> Value {
    json!({"test-name": name, "passed": passed, "score": number(score), "max-score": number(max_score), "output": output})
}

/// The score and the maximum. Rounding never gives full marks.
fn whole_total(totals: Totals) -> (Decimal, Decimal) {
    let unit = Decimal::from_i128_with_scale(1, totals.max_score.normalize().scale());
    let whole = |points: Decimal| (points / unit).round_dp_with_strategy(0, RoundingStrategy::MidpointAwayFromZero);
    let lost = if totals.score < totals.max_score { Decimal::ONE } else { Decimal::ZERO };
    let max_score = whole(totals.max_score);
    (whole(totals.score).min(max_score - lost), max_score)
}

fn variable(name: &str) -> io::Result<String> {
    let value = std::env::var(name).ok().filter(|value| !value.is_empty());
    value.ok_or_else(|| {
        io::Error::other(format!("the format classroom50 needs the variable {name}, which Classroom 50 sets"))
    })
}
