//! The class's page, as a file and as `grader review` serves it. Its table is drawn from compact data, so the page is
//! quick at any size.

use std::io::{self, Write};

use askama::Template;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde_json::{Value, json};

use super::case::CaseSection;
use super::filters;
use super::forms::json;
use super::sections::{SECTIONS_PER_BLOCK, Sections};
use crate::class::behaviour::{SharedBehaviour, shared};
use crate::class::record::Manifest;
use crate::class::row::{Row, Standing, queue};
use crate::class::shard::Shard;
use crate::class::store::feedback_path;
use crate::class::wordings::{SharedWording, wordings};
use crate::common::{grouped, safe_line};
use crate::judge::Status;
use crate::report::WordedCase;
use crate::report::json::number;
use crate::score::Rules;

const MISTAKES_AT_FIRST: usize = 12;
/// Of any list, and of the students in one of its items. The rest are counted.
const SHOWN: usize = 100;
const LONGEST_IN_A_TITLE: usize = 40;

#[derive(Template)]
#[template(path = "index.html")]
struct Page<'a> {
    rules: &'a Rules,
    shard: Shard,
    rows: &'a [Row],
    /// Decisions can be made in it.
    is_live: bool,
    /// The final scores, lowest first.
    scores: Vec<Decimal>,
    mistakes: Vec<SharedBehaviour<'a>>,
    /// What the grader could not tell.
    doubts: Vec<SharedBehaviour<'a>>,
    /// Gives a case by a row's place and the case's index.
    example: &'a dyn Fn(usize, usize) -> Option<WordedCase>,
    /// Places among the rows, by the reason that they need a person.
    queue: Vec<Vec<usize>>,
    table: String,
}

struct Bar {
    label: String,
    students: usize,
    height_percent: usize,
}

/// With no `sections`, it is the page of a review, which asks for each student's details.
pub fn write_index(
    manifest: &Manifest,
    rows: &[Row],
    example: &dyn Fn(usize, usize) -> Option<WordedCase>,
    sections: Option<Sections>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (rules, shard, is_live) = (&manifest.exercise.rules, manifest.shard, sections.is_none());
    let [mistakes, doubts] =
        [Status::Fail, Status::Review].map(|it| shared(rows.iter().map(|row| &row.behaviours), it));
    let mut scores: Vec<_> = rows.iter().filter_map(|row| row.score).collect();
    scores.sort();
    let table = table_data(rules, rows, sections.as_ref().map_or(&[], |it| &it.by_row));
    Page { rules, shard, rows, is_live, scores, mistakes, doubts, example, queue: queue(rows), table }
        .write_into(out)?;
    sections.map_or(Ok(()), |sections| sections.write(out))?;
    out.write_all(b"</body>\n</html>\n")
}

/// JSON that is safe inside a script element.
fn table_data(rules: &Rules, rows: &[Row], sections: &[Vec<usize>]) -> String {
    let students = rows.iter().enumerate().map(|(place, row)| {
        let (label, score) = (&row.student.label, row.score.map(number));
        let requirements: Vec<_> = row.requirements.iter().map(|score| score.map(number)).collect();
        let (name, standing, needs) =
            (safe_line(label), row.standing.name(), (row.needs_a_person(), !row.unmarked.is_empty()));
        json!([name, standing, score, requirements, needs, feedback_path(label), sections.get(place)]).to_string()
    });
    let maxima: Value = rules.requirements.iter().map(|name| number(rules.points(Some(name)))).collect();
    let students = students.collect::<Vec<_>>().join(",");
    format!(r#"{{"sectionsPerBlock":{SECTIONS_PER_BLOCK},"maxima":{maxima},"students":[{students}]}}"#)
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

    fn label(&self, place: &usize) -> &str {
        &self.rows[*place].student.label
    }

    fn waiting(&self) -> usize {
        self.queue.iter().map(Vec::len).sum()
    }

    fn reason(&self, places: &[usize]) -> String {
        self.rows[places[0]].needs()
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

    fn example(&self, shared: &SharedBehaviour<'_>) -> Option<WordedCase> {
        let case = (self.example)(shared.students[0], shared.behaviour.cases[0])?;
        Some(case.for_every_case(Decimal::ZERO, shared.behaviour.points).unwrap_or(case))
    }

    /// The part or the requirements that it costs, or else the case of its example.
    fn topics(&self, shared: &SharedBehaviour<'_>, example: &WordedCase) -> String {
        if example.part.as_ref() == Some(&example.name) {
            return format!("“{}”", example.name);
        }
        let mut cases = shared.behaviour.cases.clone();
        cases.sort();
        let names = cases.iter().filter_map(|&at| self.rules.cases[at].requirement.as_deref());
        let mut topics = Vec::from_iter(grouped(names, |name| *name).into_iter().map(|same| same[0]));
        topics.sort_by_key(|name| self.rules.requirements.iter().position(|other| other == name));
        match topics.len() {
            0 => format!("“{}”", example.name),
            3.. if topics.len() == self.rules.requirements.len() && example.part.is_none() => {
                "every requirement".into()
            }
            _ => format!("“{}”", topics.join("”, “")),
        }
    }

    /// Each case's name and points.
    fn cases(&self, shared: &SharedBehaviour<'_>) -> String {
        json(&Vec::from_iter(
            shared.behaviour.cases.iter().map(|&at| (&self.rules.cases[at].name, self.rules.cases[at].points)),
        ))
    }

    fn unmarked(&self) -> usize {
        self.rows.iter().filter(|row| !row.unmarked.is_empty()).count()
    }

    /// Those of the queue that no question, doubt or mark stands for.
    fn others(&self) -> Vec<&Vec<usize>> {
        let is_asked = |row: &Row| {
            let statuses = row.behaviours.iter().map(|it| it.status).chain(row.wordings.iter().map(|it| it.status));
            !row.unmarked.is_empty() || statuses.into_iter().any(|status| status == Status::Review)
        };
        self.queue
            .iter()
            .filter(|places| !is_asked(&self.rows[places[0]]) || !self.rows[places[0]].unchecked.is_empty())
            .collect()
    }

    fn has_choices(&self, places: &[usize]) -> bool {
        !self.rows[places[0]].unchecked.is_empty()
    }

    fn has_no_program(&self, places: &[usize]) -> bool {
        matches!(self.rows[places[0]].standing, Standing::NoProgram | Standing::Missing)
    }
}

/// Tells a mistake from others of its kind.
fn title(case: &WordedCase) -> String {
    let short = |text: &Option<String>| {
        let text = text.as_deref()?.split_whitespace().collect::<Vec<_>>().join(" ").replace('`', "'");
        (1..=LONGEST_IN_A_TITLE).contains(&text.chars().count()).then_some(text)
    };
    let (input, actual) = case.finding.as_ref().map_or((None, None), |it| (short(&it.input), short(&it.actual)));
    let shown = [input.map(|input| format!(" for `{input}`")), actual.map(|actual| format!(", giving `{actual}`"))];
    case.mistake_title.clone() + &String::from_iter(shown.into_iter().flatten())
}
