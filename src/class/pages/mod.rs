//! The class's page and each student's. Both are self-contained, and askama escapes all that goes into them.

mod filters;
mod index;
mod student;

use askama::Template;

pub use index::Index;

use super::record::Record;
use super::row::Row;
use crate::report::{Reader, WordedGrade};
use crate::score::Rules;

#[derive(Template)]
#[template(path = "feedback.html")]
struct Feedback<'a> {
    title: &'a str,
    student: &'a str,
    sections: Vec<String>,
}

/// The page to hand to the student. `grade` is worded for them.
pub fn feedback(record: &Record, grade: Option<&WordedGrade>, row: &Row, rules: &Rules) -> askama::Result<String> {
    let sections = student::sections(record, grade, row, rules, Reader::Student)?;
    Feedback { title: &rules.title, student: &row.student.label, sections }.render()
}
