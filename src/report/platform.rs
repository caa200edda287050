//! The wording that the formats of CI and course platforms share.

use super::{WordedCase, WordedGrade, describe};
use crate::common::safe_line;
use crate::judge::Status;

const PENDING: &str = "The grader cannot tell, so these points wait for a person.";

/// One line on a case that did not pass.
pub fn headline(case: &WordedCase) -> String {
    let message = case.finding.as_ref().and_then(|finding| finding.message.lines().next());
    match (case.status, message) {
        (Status::Pass, _) => String::new(),
        _ if case.is_manual => "A person marks this.".into(),
        (Status::Review, _) => PENDING.into(),
        (_, Some(message)) => safe_line(message).into_owned(),
        (_, None) => "This case is hidden, and did not pass.".into(),
    }
}

/// All that there is to say about a case, as plain text.
pub fn explanation(case: &WordedCase) -> String {
    match (&case.finding, case.status) {
        (Some(finding), Status::Review) => format!("{PENDING}\n{}", describe(finding, None)),
        (Some(finding), _) => describe(finding, case.hint.as_deref()),
        (None, _) => headline(case),
    }
}

/// What a reader of the total has to know.
pub fn remarks(grade: &WordedGrade) -> Vec<String> {
    let is_open = grade.cases.iter().any(|case| case.status == Status::Review);
    let points = grade.totals.pending.normalize();
    let pending = is_open.then(|| format!("This score is not final: {points} of the points wait for a person."));
    let reading = grade.reading.as_ref().map(|reading| format!("Graded under the reading `{reading}`."));
    let remarks = pending.into_iter().chain(reading).chain(grade.notes.iter().cloned());
    remarks.map(|remark| safe_line(&remark).into_owned()).collect()
}
