//! One submission's report, as a feedback page has it, with no class around it.

use super::Student;
use super::adjustments::Adjusted;
use super::pages::StudentView;
use super::record::{Record, StudentResult};
use super::row::Row;
use crate::grade::SubmissionGrader;
use crate::judge::NoGrade;
use crate::report::{Reader, WordedGrade};
use crate::score::{Decisions, Rules, score};
use crate::submission::Source;

/// Grades it, and gives HTML.
pub fn practice_report(grader: &SubmissionGrader<'_>, rules: &Rules, source: &Source) -> Result<String, NoGrade> {
    let (chosen, verdicts) = grader.grade(source, &[])?;
    let record = Record::new(Student::default(), StudentResult::Graded(verdicts)).with_source(&chosen);
    let (adjusted, reader) = (&Adjusted::default(), Reader::Student);
    let grade = record.verdicts().map(|verdicts| WordedGrade::new(&score(rules, verdicts, Decisions::NONE), reader));
    let view =
        StudentView { record: &record, row: &Row::new(&record, rules, adjusted, None), rules, adjusted, grade, reader };
    Ok(view.sections(false).map_err(|error| NoGrade::Run(error.into_io_error().into()))?.concat())
}
