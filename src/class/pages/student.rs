//! One student's result, as pieces of HTML that the feedback page and the class's page share.

use askama::Template;
use rust_decimal::Decimal;

use super::filters;
use crate::class::record::{Record, ShownFile};
use crate::class::row::{Row, Standing};
use crate::judge::Status;
use crate::report::{Explanation, Reader, WordedCase, WordedGrade, status_word};
use crate::score::Rules;

/// Of the cases that share a mistake, this many are shown in full.
const EXAMPLES: usize = 3;

#[derive(Template)]
#[template(path = "standing.html")]
struct StandingSection<'a> {
    row: &'a Row,
    rules: &'a Rules,
    grade: Option<&'a WordedGrade>,
    reason: &'a str,
    notes: Vec<&'a String>,
}

#[derive(Template)]
enum Section<'a> {
    #[template(path = "failures.html")]
    Failures { in_full: &'a [&'a WordedCase], named_only: &'a [&'a WordedCase] },
    #[template(path = "passes.html")]
    Passes { cases: Vec<&'a WordedCase> },
    #[template(path = "source.html")]
    Source { file: &'a ShownFile },
}

/// What shows that a case did not pass.
#[derive(Template)]
#[template(path = "case.html")]
pub struct CaseSection<'a> {
    pub case: &'a WordedCase,
}

/// The text before the difference, the rest of that line, and the lines after it.
fn marked<'a>(finding: &Explanation, text: &'a str) -> (&'a str, &'a str, &'a str) {
    let Some(position) = finding.difference else { return (text, "", "") };
    let line_start: usize = text.split_inclusive('\n').take(position.line.saturating_sub(1)).map(str::len).sum();
    let line = text[line_start..].split('\n').next().unwrap_or_default();
    let offset = line.char_indices().nth(position.character.saturating_sub(1)).map_or(line.len(), |(at, _)| at);
    (&text[..line_start + offset], &line[offset..], &text[line_start + line.len()..])
}

fn points(case: &WordedCase) -> String {
    let most = case.max_score.normalize();
    match &case.settled_by {
        Some(by) => format!("{} of {most}, settled by {}", case.score.normalize(), crate::report::safe_line(by)),
        None if case.status == Status::Review => format!("{most} pending"),
        None => format!("{} of {most}", case.score.normalize()),
    }
}

impl StandingSection<'_> {
    /// Each requirement's name, score and maximum.
    fn requirements(&self) -> Vec<(&str, Option<Decimal>, Decimal)> {
        let rows = self.rules.requirements.iter().zip(&self.row.requirements).filter(|_| self.grade.is_some());
        rows.map(|(name, &score)| (name.as_str(), score, self.rules.points(Some(name)))).collect()
    }
}

/// `grade` is the record's, as this reader may see it.
pub fn sections(
    record: &Record,
    grade: Option<&WordedGrade>,
    row: &Row,
    rules: &Rules,
    reader: Reader,
) -> askama::Result<Vec<String>> {
    let reason = match (row.standing, reader) {
        // A fault's details may quote the reference, or a hidden case.
        (Standing::Fault, Reader::Student) => {
            "The grader could not finish. That is not your doing, and it has cost you nothing."
        }
        _ => &row.reason,
    };
    let notes = grade.map_or(&record.choices, |grade| &grade.notes).iter().chain(&row.adjustments).collect();
    let mut sections = vec![StandingSection { row, rules, grade, reason, notes }.render()?];
    if let Some(grade) = grade {
        for cases in grade.by_mistake() {
            let (in_full, named_only) =
                cases.split_at(if cases[0].finding.is_some() { cases.len().min(EXAMPLES) } else { 1 });
            sections.push(Section::Failures { in_full, named_only }.render()?);
        }
        let cases: Vec<_> = grade.cases.iter().filter(|case| case.status == Status::Pass).collect();
        if !cases.is_empty() {
            sections.push(Section::Passes { cases }.render()?);
        }
    }
    for file in &record.files {
        sections.push(Section::Source { file }.render()?);
    }
    Ok(sections)
}
