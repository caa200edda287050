//! The class's page and each student's. Both are self-contained, and askama escapes all that goes into them.

mod index;
mod student;

use std::io;

use askama::Template;

pub use index::Index;

use super::record::{Outline, Record};
use super::row::Row;
use crate::grade::Grade;

#[derive(Template)]
#[template(path = "feedback.html")]
struct Feedback<'a> {
    title: &'a str,
    student: &'a str,
    sections: Vec<String>,
}

/// The page to hand to the student. It shows nothing of a hidden case but its name and points.
pub fn feedback(record: &Record, row: &Row, outline: &Outline) -> io::Result<String> {
    let grade = record.grade().map(Grade::for_student);
    let sections = student::sections(record, grade.as_ref(), row, outline, student::Reader::Student)?;
    Ok(Feedback { title: &outline.title, student: &row.student.label, sections }.render()?)
}

mod filters {
    use std::fmt::Display;

    use crate::report::safe_text;

    /// Spells out the characters that a browser would hide or obey.
    #[askama::filter_fn]
    pub fn plain(text: impl Display, _: &dyn askama::Values) -> askama::Result<String> {
        Ok(safe_text(&text.to_string()).into_owned())
    }
}
