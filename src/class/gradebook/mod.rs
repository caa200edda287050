//! Fills in the instructor's own gradebook. Only final scores go in, and no other cell changes.

mod columns;
mod matching;
mod people;
mod placing;
mod titles;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use rust_decimal::{Decimal, RoundingStrategy};

use self::columns::Layout;
use self::people::Person;
use self::placing::{Claim, Placing};
use super::lateness::{Worksheet, WorksheetEntry};
use super::lms::Platform;
use super::row::{Row, Standing};
use super::sheet::{Line, Sheet, points};
use super::{ClassError, Student, dates};
use crate::common::{letters, safe_line};
use crate::report::excerpt::listed;
use crate::score::Rules;

/// Starts the grader's own feedback.
const SCORE: &str = "Score: ";
/// How Moodle's status `Draft (not submitted)` starts, in some of its languages.
const DRAFT: [&str; 9] = [
    "Draft (",
    "Entwurf (",
    "Brouillon (",
    "Borrador (",
    "Bozza (",
    "Rascunho (",
    "Concept (",
    "Utkast (",
    "Luonnos (",
];
/// How many students a note names.
const NAMED: usize = 10;

pub struct Gradebook {
    sheet: Sheet,
    layout: Layout,
    places: Vec<StudentLine>,
    decimal_comma: bool,
    placing: Placing,
    /// Those who have no submission under their own name. An adjustment may yet give them a score.
    pub absent: Vec<Student>,
    /// The labels of those among them who may have a part in some submission.
    unsure: HashSet<String>,
    /// Empty unless it is Moodle's worksheet.
    pub worksheet: Worksheet,
}

struct StudentLine {
    /// Only where its cells lie. Their text is dropped, to save memory.
    line: Line,
    /// The label of the row that is this student's.
    label: Option<String>,
    /// The grade's cell, as it was given.
    grade: String,
    out_of: Option<Decimal>,
    has_feedback: bool,
}

/// What the owner of a filled-in gradebook should know about it.
#[derive(Debug, Clone)]
pub struct Filling {
    pub column: String,
    pub filled: usize,
    /// The column's maximum, where it is not the exercise's.
    pub scaled_to: Option<Decimal>,
    pub notes: Vec<String>,
    /// The submissions that fit no line for certain, each with the reason.
    pub unplaced: Vec<String>,
    /// Some submission has no line, or some line may lack a grade that it is due.
    pub needs_a_person: bool,
}

impl Gradebook {
    pub fn open(path: &Path, title: Option<&str>, students: &[&Student], rules: &Rules) -> Result<Self, ClassError> {
        let sheet = Sheet::parse(
            path,
            Sheet::read(path)?,
            |cells, below| columns::is_header(cells, below, title),
            columns::EXPECTED,
        )?;
        let layout = Layout::of(&sheet, title, students, rules)?;
        let maximum = |cell: &str, line: Option<&Line>| match cell {
            "" => Ok(None),
            _ => points(cell).filter(|most| !most.is_sign_negative()).map(Some).ok_or_else(|| {
                sheet.error(line, format!("the column's maximum, `{cell}`, is not a number such as 10 or 12.5"))
            }),
        };
        let in_title = titles::assignment(&sheet.header[layout.grade]).and_then(|column| column.maximum);
        let mut out_of_all = maximum(in_title.unwrap_or_default(), None)?;
        let (mut places, mut people, mut decimal_comma) = (Vec::new(), Vec::new(), false);
        let mut entries = Vec::new();
        for line in sheet.lines() {
            let mut line = line?;
            let grade = line.cell(Some(layout.grade)).to_owned();
            decimal_comma |= line.cells.iter().any(|cell| cell.contains(',') && points(cell).is_some());
            // Canvas's line of maxima is the one above the students that has numbers and no id.
            let is_above_students = layout.id.is_some() && line.cell(layout.id).is_empty() && people.is_empty();
            if is_above_students && points(&grade).is_some()
                || line.cells.iter().any(|cell| letters(cell) == "pointspossible")
            {
                out_of_all = maximum(&grade, Some(&line))?;
            } else if let Some(person) =
                Person::on(&line, &layout).map_err(|problem| sheet.error(Some(&line), problem))?
            {
                let out_of = maximum(line.cell(layout.maximum), Some(&line))?;
                entries.push(worksheet_entry(&line, &layout));
                // What an earlier upload left there is out of date.
                let has_feedback = Some(line.cell(layout.feedback))
                    .is_some_and(|it| !it.is_empty() && !it.trim_start_matches("<p>").starts_with(SCORE));
                line.cells = Vec::new();
                places.push(StudentLine { line, label: None, grade, out_of, has_feedback });
                people.push(person);
            }
        }

        let placing = Placing::of(&people, students, layout.platform).map_err(|problem| sheet.error(None, problem))?;
        let mut taken: HashSet<_> = students.iter().map(|student| student.label.clone()).collect();
        let (mut absent, mut unsure, most) = (Vec::new(), HashSet::new(), rules.points(None));
        for ((place, person), claim) in places.iter_mut().zip(&people).zip(&placing.claims) {
            place.out_of = place.out_of.or(out_of_all);
            if place.out_of.is_none() && place.grade.ends_with('%') {
                return Err(sheet.error(Some(&place.line), "the column shows percentages: export it in points".into()));
            }
            if place.out_of.is_none() && points(&place.grade).is_some_and(|grade| grade > most) {
                let problem = format!(
                    "the file states no maximum, and the grade {} shows that it is not the exercise's {most}: \
                     give the exercise the same `total_points`, or empty this cell if it holds a bonus",
                    place.grade
                );
                return Err(sheet.error(Some(&place.line), problem));
            }
            place.label = match claim {
                Claim::By(label) => Some(label.clone()),
                Claim::NotAStudent => None,
                // Canvas writes `N/A` for those who were not given the assignment.
                _ if place.is_excused() || place.grade == "N/A" => None,
                Claim::None | Claim::Unsure => {
                    let student = person.as_absent(layout.platform, &mut taken);
                    let label = student.label.clone();
                    unsure.extend(matches!(claim, Claim::Unsure).then(|| label.clone()));
                    absent.push(student);
                    Some(label)
                }
            };
        }
        let entries = places.iter().zip(entries).filter_map(|(place, entry)| Some((place.label.clone()?, entry?)));
        let worksheet = entries.collect();
        Ok(Self { sheet, layout, places, decimal_comma, placing, absent, unsure, worksheet })
    }

    pub fn has_times(&self) -> bool {
        self.layout.handed_in.is_some()
    }

    /// Whether it is certain that this absent student handed in nothing.
    pub fn is_missing(&self, student: &Student) -> bool {
        !self.unsure.contains(&student.label)
    }

    pub fn fill(&self, rows: &[Row], rules: &Rules) -> (Vec<u8>, Filling) {
        let by_label: HashMap<_, _> = rows.iter().map(|row| (&row.student.label, row)).collect();
        let mut replaced = Vec::new();
        let (mut edits, mut filled, mut scaled_to, mut capped) = (Vec::new(), 0, None, 0);
        let maxima = Vec::from_iter(rules.requirements.iter().map(|name| (name, rules.points(Some(name)))));
        let max_score = rules.points(None);
        for place in self.places.iter().filter(|place| !place.is_excused()) {
            let Some(row) = place.label.as_ref().and_then(|label| by_label.get(label)) else { continue };
            let earlier = place.has_grade().then(|| format!("{} ({})", row.student.label, place.grade));
            let Some(mut score) = row.score else {
                // A review will replace it, and prints no summary.
                replaced.extend(earlier.filter(|_| row.standing != Standing::Missing));
                continue;
            };
            if let Some(out_of) = place.out_of.filter(|out_of| !out_of.is_zero()) {
                if out_of != max_score {
                    (score, scaled_to) = (scaled(score, max_score, out_of), Some(out_of));
                }
                if score > out_of && self.layout.platform == Some(Platform::Moodle) {
                    (score, capped) = (out_of, capped + 1);
                }
            }
            replaced.extend(earlier.filter(|_| points(&place.grade) != Some(score)));
            let number = score.normalize().to_string().replace('.', if self.decimal_comma { "," } else { "." });
            edits.push((&place.line, self.layout.grade, number));
            edits.extend(
                self.layout
                    .feedback
                    .filter(|_| !place.has_feedback)
                    .map(|at| (&place.line, at, feedback(row, max_score, &maxima))),
            );
            filled += 1;
        }

        let open = self.unsure.iter().filter(|label| by_label.get(label).is_none_or(|row| row.score.is_none())).count();
        let notes = [
            self.places.iter().any(|place| place.out_of.is_none()).then(|| {
                format!("The file states no maximum. Before you upload it, see that the column's is {max_score}.")
            }),
            (!replaced.is_empty()).then(|| {
                format!(
                    "A final score replaces the grade that the file has for {}. To keep one, give it as a `score` in \
                     the adjustments.",
                    listed(replaced.iter(), NAMED)
                )
            }),
            (capped > 0).then(|| format!("Scores cut to the maximum, as Moodle drops a higher one: {capped}.")),
            (self.layout.platform == Some(Platform::Canvas)
                && rows.iter().any(|row| row.is_late && rules.late.is_some()))
            .then(|| {
                "Late work has already lost points. Turn off Canvas's own late policy, or it takes them again.".into()
            }),
            self.placing.group.as_ref().filter(|_| open > 0).map(|group| {
                format!(
                    "`{group}` is not its sender's name, so this seems to be group work. Each group's score is on one \
                     member's line, and Canvas gives it to the others at the upload. The file does not say who they \
                     are, so check in Canvas afterwards. Lines left as they were: {open}."
                )
            }),
        ];
        let report = Filling {
            column: self.sheet.header[self.layout.grade].clone(),
            filled,
            scaled_to,
            notes: notes.into_iter().flatten().collect(),
            unplaced: self.placing.unplaced.clone(),
            needs_a_person: open > 0 || !self.placing.unplaced.is_empty(),
        };
        (self.sheet.edited(edits), report)
    }
}

impl StudentLine {
    fn is_excused(&self) -> bool {
        letters(&self.grade) == "ex"
    }

    fn has_grade(&self) -> bool {
        !["", "-", "N/A"].contains(&self.grade.as_str())
    }
}

/// `None` unless the line is in Moodle's worksheet.
fn worksheet_entry(line: &Line, layout: &Layout) -> Option<WorksheetEntry> {
    let dated = |column: &usize| Some(line.cell(Some(*column)).to_owned()).filter(|cell| dates::has_year(cell));
    layout.maximum.map(|_| WorksheetEntry {
        is_draft: line.cells.iter().any(|cell| DRAFT.iter().any(|start| cell.starts_with(start))),
        handed_in: layout.handed_in.as_ref().and_then(dated).unwrap_or_default(),
        deadlines: layout.deadlines.iter().filter_map(dated).collect(),
    })
}

/// Moodle reads this as HTML. It starts with a word, so that no spreadsheet takes it for a formula.
fn feedback(row: &Row, max_score: Decimal, maxima: &[(&String, Decimal)]) -> String {
    let total = row.score.map(|score| format!("{SCORE}{score} of {max_score}"));
    let parts = maxima
        .iter()
        .zip(&row.requirements)
        .filter_map(|((name, most), score)| Some(format!("{name}: {} of {most}", (*score)?)));
    let lines = total.into_iter().chain(parts).chain(row.adjustments.iter().map(|words| words.replace('`', "")));
    let escaped = lines.map(|line| safe_line(&line).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"));
    Vec::from_iter(escaped).join("<br>")
}

/// To two decimals. Rounding neither gives full marks nor takes them away.
fn scaled(score: Decimal, max_score: Decimal, out_of: Decimal) -> Decimal {
    let exact = score.checked_mul(out_of).and_then(|product| product.checked_div(max_score)).unwrap_or(score);
    let rounded = exact.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero);
    match score.cmp(&max_score) {
        std::cmp::Ordering::Less if rounded >= out_of => exact.trunc_with_scale(2),
        std::cmp::Ordering::Equal => out_of,
        _ => rounded,
    }
}
