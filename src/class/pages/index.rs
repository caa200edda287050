//! The class's page. The table is drawn from compact data, and each student's details lie at the end of the
//! file as text until someone opens them, so the page is quick at any size.

use std::collections::HashMap;
use std::fs;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use askama::Template;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde_json::{Value, json};

use super::filters;
use super::student::{CaseSection, sections};
use crate::class::mistakes::{CommonMistake, Mistakes};
use crate::class::record::Record;
use crate::class::row::Row;
use crate::class::store::feedback_path;
use crate::class::{Shard, SharedWording, wordings};
use crate::judge::Status;
use crate::report::json::number;
use crate::report::{Reader, WordedGrade, safe_line};
use crate::score::Rules;

const SHOWN_MISTAKES: usize = 12;
/// Of the reasons, and of the students under each.
const SHOWN_IN_QUEUE: usize = 100;
/// The sections are kept in blocks, so that opening a student parses only a few of them.
const SECTIONS_PER_BLOCK: usize = 200;

pub struct Index<'a> {
    rules: &'a Rules,
    rows: &'a [Row],
    mistakes: Mistakes,
    /// Each distinct section once, in an unnamed file.
    blocks: BufWriter<fs::File>,
    section_numbers: HashMap<blake3::Hash, usize>,
    sections_by_row: Vec<Vec<usize>>,
}

#[derive(Template)]
#[template(path = "index.html")]
struct Page<'a> {
    rules: &'a Rules,
    shard: Shard,
    rows: &'a [Row],
    /// The final scores, lowest first.
    scores: Vec<Decimal>,
    mistakes: Vec<CommonMistake>,
    /// Places among the rows, by the reason that they need a person.
    queue: Vec<Vec<usize>>,
    table: String,
}

struct Bar {
    label: String,
    students: usize,
    height_percent: usize,
}

impl<'a> Index<'a> {
    pub fn new(scratch: &Path, rules: &'a Rules, rows: &'a [Row]) -> io::Result<Self> {
        let blocks = BufWriter::new(tempfile::tempfile_in(scratch)?);
        Ok(Self {
            rules,
            rows,
            mistakes: Mistakes::default(),
            blocks,
            section_numbers: HashMap::new(),
            sections_by_row: Vec::new(),
        })
    }

    /// Takes the record of each row in turn.
    pub fn add(&mut self, record: &Record, grade: Option<&WordedGrade>) -> io::Result<()> {
        let place = self.sections_by_row.len();
        if let Some(grade) = grade {
            self.mistakes.add(place, grade);
        }
        let mut numbers = Vec::new();
        for section in sections(record, grade, &self.rows[place], self.rules, Reader::Instructor)? {
            let next = self.section_numbers.len();
            let number = *self.section_numbers.entry(blake3::hash(section.as_bytes())).or_insert(next);
            if number == next {
                let opening = match next {
                    0 => "<script type=\"application/json\" class=\"sections\">[",
                    _ if next.is_multiple_of(SECTIONS_PER_BLOCK) => {
                        "]</script>\n<script type=\"application/json\" class=\"sections\">["
                    }
                    _ => ",",
                };
                // Only the templates' own tags are left in a section, and none of them ends a script.
                write!(self.blocks, "{opening}{}", Value::String(section))?;
            }
            numbers.push(number);
        }
        self.sections_by_row.push(numbers);
        Ok(())
    }

    pub fn finish(self, shard: Shard, out: &mut dyn Write) -> io::Result<()> {
        let (rules, rows) = (self.rules, self.rows);
        let mut mistakes = self.mistakes.most_common_first();
        mistakes.truncate(SHOWN_MISTAKES);
        let mut scores: Vec<_> = rows.iter().filter_map(|row| row.score).collect();
        scores.sort();
        let queue = crate::class::queue(rows);
        let table = table_data(rules, rows, &self.sections_by_row, &mistakes);
        Page { rules, shard, rows, scores, mistakes, queue, table }.write_into(out)?;

        let mut blocks = self.blocks.into_inner().map_err(io::IntoInnerError::into_error)?;
        blocks.rewind()?;
        if io::copy(&mut blocks, out)? > 0 {
            out.write_all(b"]</script>\n")?;
        }
        out.write_all(b"</body>\n</html>\n")
    }
}

/// JSON that is safe inside a script element.
fn table_data(rules: &Rules, rows: &[Row], sections: &[Vec<usize>], mistakes: &[CommonMistake]) -> String {
    let students = rows.iter().zip(sections).map(|(row, sections)| {
        let (label, score) = (&row.student.label, row.score.map(number));
        let requirements: Vec<_> = row.requirements.iter().map(|score| score.map(number)).collect();
        let (name, standing) = (safe_line(label), row.standing.name());
        json!([name, standing, score, requirements, row.needs_a_person(), feedback_path(label), sections]).to_string()
    });
    let maxima: Value = rules.requirements.iter().map(|name| number(rules.points(Some(name)))).collect();
    let mistakes: Value = mistakes.iter().map(|mistake| mistake.students.clone()).collect();
    let students = students.collect::<Vec<_>>().join(",");
    format!(
        r#"{{"sectionsPerBlock":{SECTIONS_PER_BLOCK},"maxima":{maxima},"mistakes":{mistakes},"students":[{students}]}}"#
    )
    .replace('<', "\\u003c")
}

impl Page<'_> {
    /// Each list that is not empty, under its heading.
    fn wordings(&self) -> Vec<(&'static str, Vec<SharedWording<'_>>)> {
        let lists = [
            ("Questions", Status::Review),
            ("Wordings that passed", Status::Pass),
            ("Wordings that failed", Status::Fail),
        ];
        let lists = lists.map(|(heading, status)| (heading, wordings(self.rows, status)));
        lists.into_iter().filter(|(_, list)| !list.is_empty()).collect()
    }

    fn waiting(&self) -> usize {
        self.queue.iter().map(Vec::len).sum()
    }

    fn reason(&self, places: &[usize]) -> String {
        self.rows[places[0]].remarks()
    }

    fn median(&self) -> Option<Decimal> {
        let count = self.scores.len();
        let middle = self.scores.get(count / 2)? + self.scores.get(count.checked_sub(1)? / 2)?;
        Some((middle / Decimal::TWO).round_dp(2).normalize())
    }

    fn mean(&self) -> Option<Decimal> {
        Some(self.scores.iter().sum::<Decimal>().checked_div(self.scores.len().into())?.round_dp(1).normalize())
    }

    /// A bar for each tenth of the points, and one for full marks.
    fn bars(&self) -> Vec<Bar> {
        let (mut counts, max_score) = ([0; 11], self.rules.points(None));
        for score in &self.scores {
            let tenths = (score * Decimal::TEN).checked_div(max_score).and_then(|tenths| tenths.floor().to_usize());
            counts[tenths.unwrap_or(10).min(10)] += 1;
        }
        let tallest = counts.into_iter().fold(1, usize::max);
        let label = |tenth: usize| if tenth == 10 { "full".into() } else { format!("{}%", tenth * 10) };
        let bar = |(tenth, students)| Bar { label: label(tenth), students, height_percent: students * 100 / tallest };
        counts.into_iter().enumerate().map(bar).collect()
    }

    fn topics(&self, mistake: &CommonMistake) -> String {
        let is_all = mistake.topics.len() > 2 && mistake.topics.len() == self.rules.requirements.len();
        if is_all { "every requirement".into() } else { format!("“{}”", mistake.topics.join("”, “")) }
    }
}
