//! Fills in the instructor's own Canvas or Moodle file. Only final scores go in, and no other cell changes.

mod columns;
mod people;

use std::collections::HashMap;
use std::path::Path;

use rust_decimal::{Decimal, RoundingStrategy};

use self::people::Person;
use super::row::Row;
use super::sheet::{Line, Sheet, points};
use super::{ClassError, Student};
use crate::common::letters;
use crate::score::Rules;

pub struct Gradebook {
    sheet: Sheet,
    column: usize,
    places: Vec<StudentLine>,
    decimal_comma: bool,
    /// Those who handed in nothing.
    pub absent: Vec<Student>,
}

struct StudentLine {
    /// Only where its cells lie. Their text is dropped, to save memory.
    line: Line,
    /// The label of the submission that is this student's.
    label: Option<String>,
    is_excused: bool,
    out_of: Option<Decimal>,
}

/// What the owner of a filled-in gradebook should know about it.
#[derive(Debug, Clone)]
pub struct Filling {
    pub column: String,
    pub filled: usize,
    /// The column's maximum, where it is not the exercise's.
    pub scaled_to: Option<Decimal>,
    /// The labels of submissions that fit no line, or several.
    pub unplaced: Vec<String>,
}

impl Gradebook {
    pub fn open(path: &Path, title: Option<&str>, students: &[&Student], rules: &Rules) -> Result<Self, ClassError> {
        let expected = "a Canvas gradebook has `Student` and `ID`, and a Moodle worksheet `Identifier` and `Grade`; \
                        for one in another language, name the column for the grade with --column";
        let sheet = Sheet::open(path, |cells| columns::is_header(cells, title), expected)?;
        let layout = columns::Layout::of(&sheet, title, rules).map_err(|problem| sheet.error(None, problem))?;
        let (mut places, mut people, mut out_of_all, mut decimal_comma) = (Vec::new(), Vec::new(), None, false);
        for line in sheet.lines() {
            let mut line = line?;
            let maximum = |column| match line.cell(column) {
                "" => Ok(None),
                cell => points(cell).filter(|most| !most.is_sign_negative()).map(Some).ok_or_else(|| {
                    let problem = format!("the column's maximum, `{cell}`, is not a number such as 10 or 12.5");
                    sheet.error(Some(&line), problem)
                }),
            };
            decimal_comma |= line.cells.iter().any(|cell| cell.contains(',') && points(cell).is_some());
            if line.cells.iter().any(|cell| letters(cell) == "pointspossible") {
                out_of_all = maximum(Some(layout.grade))?;
            } else if let Some(person) = Person::on(&line, &layout) {
                let (out_of, is_excused) = (maximum(layout.maximum)?, letters(line.cell(Some(layout.grade))) == "ex");
                line.cells = Vec::new();
                places.push(StudentLine { line, label: None, is_excused, out_of });
                people.push(person);
            }
        }
        let owners = people::owners(&people, students, layout.platform);
        if owners.iter().all(Option::is_none) {
            let problem = "none of its students has a submission: is it from the same course and assignment?";
            return Err(sheet.error(None, problem.into()));
        }
        let expected =
            people.iter().zip(&owners).zip(&places).filter(|((_, owner), place)| owner.is_none() && !place.is_excused);
        let absent = people::absent(expected.map(|((person, _), _)| person), students, layout.platform);
        // An absent student may yet be given a score by an adjustment.
        let absent_labels: HashMap<_, _> =
            absent.iter().map(|student| ((&student.name, &student.id), &student.label)).collect();
        for ((place, person), owner) in places.iter_mut().zip(&people).zip(owners) {
            place.label =
                owner.or_else(|| absent_labels.get(&(&person.name, &person.id)).map(|label| label.to_string()));
            place.out_of = place.out_of.or(out_of_all);
        }
        Ok(Self { sheet, column: layout.grade, places, decimal_comma, absent })
    }

    pub fn fill(&self, rows: &[Row], max_score: Decimal) -> (Vec<u8>, Filling) {
        let mut scores: HashMap<_, _> = rows.iter().map(|row| (&row.student.label, (row.score, false))).collect();
        let (mut edits, mut scaled_to) = (Vec::new(), None);
        for place in &self.places {
            let Some((score, is_placed)) = place.label.as_ref().and_then(|label| scores.get_mut(label)) else {
                continue;
            };
            *is_placed = true;
            let Some(mut score) = score.filter(|_| !place.is_excused) else { continue };
            if let Some(out_of) = place.out_of.filter(|&out_of| out_of != max_score && !out_of.is_zero())
                && let Some(scaled) = score.checked_mul(out_of).and_then(|product| product.checked_div(max_score))
            {
                score = scaled.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero);
                scaled_to = Some(out_of);
            }
            let number = score.normalize().to_string().replace('.', if self.decimal_comma { "," } else { "." });
            edits.push((&place.line, number));
        }
        let unplaced = rows.iter().map(|row| &row.student.label).filter(|label| !scores[label].1).cloned().collect();
        let report =
            Filling { column: self.sheet.header[self.column].clone(), filled: edits.len(), scaled_to, unplaced };
        (self.sheet.edited(self.column, &edits), report)
    }
}
