//! One student's result, as pieces of HTML that the feedback page and the class's page share.

use askama::Template;
use rust_decimal::Decimal;

use super::case::{CaseSection, points};
use super::filters;
use super::forms::Forms;
use super::source::SourceSection;
use crate::class::adjustments::Adjusted;
use crate::class::record::Record;
use crate::class::row::{Row, Standing};
use crate::judge::Status;
use crate::report::{Reader, WordedCase, WordedGrade};
use crate::score::Rules;

/// Of the cases that share a mistake, this many are shown in full.
const EXAMPLES: usize = 3;

/// As a template, it is the score and the notes at the top.
#[derive(Template)]
#[template(path = "standing.html")]
pub struct StudentView<'a> {
    pub record: &'a Record,
    pub row: &'a Row,
    pub rules: &'a Rules,
    pub adjusted: &'a Adjusted,
    /// The record's, as the reader may see it.
    pub grade: Option<WordedGrade>,
    pub reader: Reader,
}

#[derive(Template)]
enum Section<'a> {
    #[template(path = "failures.html")]
    Failures { in_full: &'a [&'a WordedCase], named_only: &'a [&'a WordedCase] },
    #[template(path = "passes.html")]
    Passes { cases: Vec<&'a WordedCase> },
    #[template(path = "feedback.html")]
    Page { title: &'a str, student: &'a str, sections: Vec<String> },
}

impl StudentView<'_> {
    pub fn feedback_page(&self) -> askama::Result<String> {
        Section::Page { title: &self.rules.title, student: &self.row.student.label, sections: self.sections(false)? }
            .render()
    }

    pub fn with_forms(&self) -> askama::Result<String> {
        let (row, rules, adjusted) = (self.row, self.rules, self.adjusted);
        Forms { row, rules, adjusted, grade: self.grade.as_ref(), sections: self.sections(true)? }.render()
    }

    /// For marking, the source is in colour and comes first.
    pub fn sections(&self, is_for_marking: bool) -> askama::Result<Vec<String>> {
        let mut sections = vec![self.render()?];
        let cases = self.grade.as_ref().map_or(&[][..], |grade| &grade.cases);
        for cases in self.grade.iter().flat_map(WordedGrade::by_mistake) {
            let sum = |points: fn(&&WordedCase) -> Decimal| cases.iter().map(points).sum();
            let all = cases[0].for_every_case(sum(|case| case.score), sum(|case| case.max_score));
            let cases = all.as_ref().map_or(cases, |all| vec![all]);
            let (in_full, named_only) =
                cases.split_at(if cases[0].finding.is_some() { cases.len().min(EXAMPLES) } else { 1 });
            sections.push(Section::Failures { in_full, named_only }.render()?);
        }
        let passed: Vec<_> = cases.iter().filter(|case| case.status == Status::Pass && !case.is_manual).collect();
        if !passed.is_empty() {
            sections.push(Section::Passes { cases: passed }.render()?);
        }
        let places: Vec<_> =
            cases.iter().filter_map(|case| case.finding.as_ref()?.diagnosis.as_ref()?.place.as_ref()).collect();
        let files = self
            .record
            .files
            .iter()
            .enumerate()
            .filter(|(_, it)| it.picture.is_none() || self.reader == Reader::Instructor);
        let source = |(at, file)| SourceSection::new(file, at == 0, &places, self.adjusted, is_for_marking).render();
        let sources: Vec<_> = files.map(source).collect::<Result<_, _>>()?;
        let at = if is_for_marking && !self.row.unmarked.is_empty() { 1 } else { sections.len() };
        sections.splice(at..at, sources);
        Ok(sections)
    }

    fn reason(&self) -> &str {
        match (self.row.standing, self.reader) {
            // A fault's details may quote the reference, or a hidden case.
            (Standing::Fault, Reader::Student) => {
                "The grader could not finish. That is not your doing, and it has cost you nothing."
            }
            _ => &self.row.reason,
        }
    }

    fn notes(&self) -> impl Iterator<Item = &String> {
        self.grade.as_ref().map_or(&self.record.choices, |grade| &grade.notes).iter().chain(&self.row.adjustments)
    }

    /// Each requirement's name, score and maximum.
    fn requirements(&self) -> Vec<(&str, Option<Decimal>, Decimal)> {
        let rows = self.rules.requirements.iter().zip(&self.row.requirements).filter(|_| self.grade.is_some());
        rows.map(|(name, &score)| (name.as_str(), score, self.rules.points(Some(name)))).collect()
    }
}
