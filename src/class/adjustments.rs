//! The instructor's decisions, kept in one small CSV file and applied afresh to every grading.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use rust_decimal::Decimal;

use super::sheet::{Sheet, inert, points};
use super::{ClassError, Student};
use crate::common::{closest, letters};
use crate::score::{CaseRule, Decision, Decisions, Rules};

pub const COLUMNS: [&str; 5] = ["student", "case", "score", "add", "comment"];

#[derive(Debug, Default)]
pub struct Adjustments {
    by_label: HashMap<String, Adjusted>,
    nothing: Adjusted,
}

/// All that was decided about one student.
#[derive(Debug, Default)]
pub struct Adjusted {
    pub decisions: Decisions,
    /// Each line of the file, as the student reads it.
    pub words: Vec<String>,
}

impl Adjustments {
    pub fn read(path: &Path, students: &[&Student], rules: &Rules) -> Result<Self, ClassError> {
        let is_header = |cells: &[String]| {
            let has = |title: &str| cells.iter().any(|cell| letters(cell) == title);
            has("student") && (has("score") || has("add"))
        };
        let sheet = Sheet::open(path, is_header, &format!("it starts with `{}`", COLUMNS.join(",")))?;
        let (columns, by) = (COLUMNS.map(|title| sheet.column(title)), sheet.column("by"));
        // While one of the columns is lacking, another title may be a misspelling of it.
        let is_doubtful = |title: &str| columns.contains(&None) || COLUMNS.contains(&letters(title).as_str());
        let mut others =
            sheet.header.iter().enumerate().filter(|(index, _)| !columns.contains(&Some(*index)) && by != Some(*index));
        if let Some((_, title)) = others.find(|(_, title)| !title.is_empty() && is_doubtful(title)) {
            let problem =
                format!("the column `{title}` is unknown or repeated: the columns are {}, by", COLUMNS.join(", "));
            return Err(sheet.error(None, problem));
        }
        let directory = Directory::of(students);
        let mut adjustments = Self::default();
        for line in sheet.lines() {
            let line = line?;
            let is_remark = line.cells[0].starts_with('#') && directory.find(&line.cells[0]).is_err();
            if is_remark {
                continue;
            }
            let is_titled = |index| sheet.header.get(index).is_some_and(|title: &String| !title.is_empty());
            let added = match line.cells.iter().enumerate().find(|&(index, cell)| !cell.is_empty() && !is_titled(index))
            {
                Some((_, stray)) => {
                    Err(format!("`{stray}` is in no column: put quotes around a cell that holds a comma"))
                }
                None => adjustments.add(columns.map(|column| line.cell(column)), line.cell(by), &directory, rules),
            };
            added.map_err(|problem| sheet.error(Some(&line), problem))?;
        }
        Ok(adjustments)
    }

    fn add(&mut self, cells: [&str; 5], by: &str, directory: &Directory<'_>, rules: &Rules) -> Result<(), String> {
        let [student, case, score, add, comment] = cells;
        let adjusted = self.by_label.entry(directory.find(student)?.into()).or_default();
        let number =
            |cell: &str| points(cell).ok_or_else(|| format!("`{cell}` is not a number of points, such as 2 or 0.5"));
        let out_of = |most: Decimal| match number(score)? {
            score if (Decimal::ZERO..=most).contains(&score) => Ok(score),
            _ => Err(format!("the score {score} is not between 0 and {most}: for a bonus or a penalty, use `add`")),
        };
        let twice = || Err(format!("an earlier line already sets this score for `{student}`"));
        let decision = |points| Decision { points, by: if by.is_empty() { "the instructor" } else { by }.into() };
        let Decisions { parts, whole, added } = &mut adjusted.decisions;
        let change = match (case, score, add) {
            ("", "", "") if !comment.is_empty() => "Comment".into(),
            ("", "", _) if !add.is_empty() => {
                *added += number(add)?;
                format!("Adjusted by {:+}", number(add)?)
            }
            (_, "", "") => return Err("the line gives no `score`".into()),
            ("", _, "") => {
                let total = out_of(rules.points(None))?;
                if whole.replace(decision(total)).is_some() {
                    return twice();
                }
                format!("Score set to {total}")
            }
            (_, _, "") => {
                let cases = cases_called(case, rules)?;
                let most = cases.iter().map(|&index| rules.cases[index].points).sum::<Decimal>().normalize();
                let given = out_of(most)?;
                if parts.iter().flat_map(|(earlier, _)| earlier).any(|index| cases.binary_search(index).is_ok()) {
                    return twice();
                }
                parts.push((cases, decision(given)));
                format!("`{case}` set to {given} of {most}")
            }
            _ => return Err("`add` goes on a line of its own, with no `case` and no `score`".into()),
        };
        let change = if by.is_empty() { change } else { format!("{change} by {by}") };
        adjusted.words.push(if comment.is_empty() { format!("{change}.") } else { format!("{change}: {comment}") });
        Ok(())
    }

    pub fn of(&self, label: &str) -> &Adjusted {
        self.by_label.get(label).unwrap_or(&self.nothing)
    }
}

/// The index of the case of that name, or else those of all the cases of that requirement.
fn cases_called(name: &str, rules: &Rules) -> Result<Vec<usize>, String> {
    let loosely = |other: &String| other.to_lowercase() == name.to_lowercase();
    let indices = |is_it: &dyn Fn(&CaseRule) -> bool| {
        (0..rules.cases.len()).filter(|&index| is_it(&rules.cases[index])).collect::<Vec<_>>()
    };
    let requirement = rules.requirements.iter().find(|requirement| loosely(requirement));
    let meanings = [
        indices(&|case| case.name == name),
        indices(&|case| requirement.is_some() && case.requirement.as_ref() == requirement),
        Some(indices(&|case| loosely(&case.name))).filter(|cases| cases.len() == 1).unwrap_or_default(),
    ];
    meanings.into_iter().find(|cases| !cases.is_empty()).ok_or_else(|| {
        let known =
            rules.cases.iter().map(|case| case.name.as_str()).chain(rules.requirements.iter().map(String::as_str));
        format!("the exercise has no case or requirement called `{name}`{}", suggestion(name, known))
    })
}

/// Finds a student's label from what an instructor would write: the label as `grades.csv` has it, or else an id or a name.
struct Directory<'a> {
    exact: HashMap<String, &'a str>,
    loose: HashMap<String, Vec<&'a str>>,
}

impl<'a> Directory<'a> {
    fn of(students: &[&'a Student]) -> Self {
        let (mut exact, mut loose) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for student in students {
            let label = student.label.as_str();
            exact.extend([(inert(label), label), (label.to_owned(), label)]);
            let keys = HashSet::from([label, &student.name, &student.id].map(letters));
            keys.into_iter().filter(|key| !key.is_empty()).for_each(|key| loose.entry(key).or_default().push(label));
        }
        Self { exact, loose }
    }

    fn find(&self, written: &str) -> Result<&'a str, String> {
        match (self.exact.get(written), self.loose.get(&letters(written)).map(Vec::as_slice)) {
            (Some(label), _) | (None, Some([label])) => Ok(label),
            (None, Some(labels)) => Err(format!("`{written}` could be any of `{}`", labels.join("`, `"))),
            _ if written.is_empty() => Err("the line names no `student`".into()),
            _ => Err(format!(
                "the class has no student `{written}`{}",
                suggestion(written, self.exact.values().copied())
            )),
        }
    }
}

fn suggestion<'a>(written: &str, known: impl Iterator<Item = &'a str>) -> String {
    closest(written, known).map(|name| format!(": did you mean `{name}`?")).unwrap_or_default()
}
