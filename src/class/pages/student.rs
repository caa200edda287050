//! One student's result, as pieces of HTML that the feedback page and the class's page share.

use askama::Template;
use rust_decimal::Decimal;

use super::filters;
use crate::class::mistakes::by_mistake;
use crate::class::record::{Outline, Record, ShownFile};
use crate::class::row::{Row, Standing};
use crate::grade::{CaseResult, Grade};
use crate::judge::{Finding, Status};

/// Of the cases that share a mistake, this many are shown in full.
const EXAMPLES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Student,
    Instructor,
}

#[derive(Template)]
#[template(path = "standing.html")]
struct StandingSection<'a> {
    row: &'a Row,
    outline: &'a Outline,
    grade: Option<&'a Grade>,
    reason: &'a str,
    notes: Vec<&'a String>,
}

#[derive(Template)]
#[template(path = "failures.html")]
struct FailureSection<'a> {
    first: Evidence<'a>,
    more: Vec<Evidence<'a>>,
    named_only: Vec<&'a CaseResult>,
}

#[derive(Template)]
#[template(path = "passes.html")]
struct PassSection<'a> {
    cases: Vec<&'a CaseResult>,
}

#[derive(Template)]
#[template(path = "source.html")]
struct SourceSection<'a> {
    file: &'a ShownFile,
}

/// What shows that a case did not pass.
#[derive(Template)]
#[template(path = "evidence.html")]
pub struct Evidence<'a> {
    pub case: &'a CaseResult,
}

/// A text, cut around the character to mark.
struct Marked<'a> {
    before: &'a str,
    mark: &'a str,
    after: &'a str,
}

impl Evidence<'_> {
    fn marked<'a>(&self, finding: &Finding, text: &'a str) -> Marked<'a> {
        let Some(position) = finding.difference else { return Marked { before: text, mark: "", after: "" } };
        let line_start: usize = text.split_inclusive('\n').take(position.line.saturating_sub(1)).map(str::len).sum();
        let line = text[line_start..].split('\n').next().unwrap_or_default();
        let (offset, length) = line
            .char_indices()
            .nth(position.character.saturating_sub(1))
            .map_or((line.len(), 0), |(at, c)| (at, c.len_utf8()));
        let (before, rest) = text.split_at(line_start + offset);
        Marked { before, mark: &rest[..length], after: &rest[length..] }
    }
}

fn status_word(case: &CaseResult) -> &'static str {
    match case.status {
        Status::Pass => "passed",
        Status::Fail => "failed",
        Status::Review => "review",
        Status::Skipped => "skipped",
    }
}

fn points(case: &CaseResult) -> String {
    let most = case.max_score.normalize();
    if case.status == Status::Review {
        format!("{most} pending")
    } else {
        format!("{} of {most}", case.score.normalize())
    }
}

impl StandingSection<'_> {
    /// Each requirement's name, score and maximum.
    fn requirements(&self) -> Vec<(&str, Option<Decimal>, Decimal)> {
        let rows = self.outline.requirements.iter().zip(&self.outline.requirement_points).zip(&self.row.requirements);
        rows.filter(|_| self.grade.is_some()).map(|((name, &most), &score)| (name.as_str(), score, most)).collect()
    }
}

/// `grade` is the record's, as this reader may see it.
pub fn sections(
    record: &Record,
    grade: Option<&Grade>,
    row: &Row,
    outline: &Outline,
    reader: Reader,
) -> askama::Result<Vec<String>> {
    let reason = match (row.standing, reader) {
        // A fault's details may quote the reference, or a hidden case.
        (Standing::Fault, Reader::Student) => {
            "The grader could not finish. That is not your doing, and it has cost you nothing."
        }
        _ => &row.reason,
    };
    let graded_notes = grade.iter().flat_map(|grade| &grade.notes).filter(|note| !record.choices.contains(note));
    let notes = record.choices.iter().chain(graded_notes).chain(&row.adjustments).collect();
    let mut sections = vec![StandingSection { row, outline, grade, reason, notes }.render()?];
    if let Some(grade) = grade {
        for cases in by_mistake(grade) {
            let is_shown = |place: usize, case: &CaseResult| place < EXAMPLES && case.finding.is_some();
            let (more, named_only): (Vec<_>, Vec<_>) =
                cases.iter().copied().enumerate().skip(1).partition(|&(place, case)| is_shown(place, case));
            let more = more.into_iter().map(|(_, case)| Evidence { case }).collect();
            let named_only = named_only.into_iter().map(|(_, case)| case).collect();
            sections.push(FailureSection { first: Evidence { case: cases[0] }, more, named_only }.render()?);
        }
        let cases: Vec<_> = grade.cases.iter().filter(|case| case.status == Status::Pass).collect();
        if !cases.is_empty() {
            sections.push(PassSection { cases }.render()?);
        }
    }
    for file in &record.files {
        sections.push(SourceSection { file }.render()?);
    }
    Ok(sections)
}
