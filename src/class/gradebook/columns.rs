//! Which column of a gradebook holds what. Where a platform translates its titles, the cells below them tell.

use std::collections::HashSet;
use std::ops::Range;

use super::titles::{assignment, grade_column};
use crate::class::lms::Platform;
use crate::class::sheet::{Line, Sheet, points};
use crate::class::{ClassError, Student, dates};
use crate::common::letters;
use crate::score::Rules;

pub const EXPECTED: &str = "give a gradebook as Canvas, Moodle, Blackboard or Brightspace exports it";
/// Besides the name and the platform's own id, what a plain folder of submissions may be named by.
const ALIASES: [&str; 6] = ["SIS User ID", "SIS Login ID", "Integration ID", "ID number", "Email address", "Username"];
/// How many lines are looked at to tell what a column holds.
const SAMPLE: usize = 1000;

#[derive(Default)]
pub struct Layout {
    /// Whose ids the `id` column holds.
    pub platform: Option<Platform>,
    pub id: Option<usize>,
    /// Together they hold the name.
    pub names: Vec<usize>,
    pub aliases: Vec<usize>,
    /// In a worksheet for teams, one of these names each student's.
    pub teams: Range<usize>,
    pub grade: usize,
    /// Moodle's worksheet gives the maximum on every line.
    pub maximum: Option<usize>,
    /// These three are in Moodle's worksheet alone.
    pub handed_in: Option<usize>,
    pub deadlines: Vec<usize>,
    pub feedback: Option<usize>,
}

pub fn is_header(cells: &[String], below: &[String], grade_title: Option<&str>) -> bool {
    let has = |title: &str| cells.iter().any(|cell| letters(cell) == letters(title));
    let titles = cells.iter().filter(|cell| !cell.is_empty()).count();
    let starts_with_participant =
        |cells: &[String]| cells.first().is_some_and(|cell| word_before_number(cell).is_some());
    titles > 1 && (has("Student") || has("Identifier") || has("First name") || grade_title.is_some_and(has))
        || titles > 2 && cells.iter().any(|cell| assignment(cell).is_some())
        || titles > 3 && !starts_with_participant(cells) && starts_with_participant(below)
}

/// `participant` from `Participant 21`, and `teilnehmerin` from `Teilnehmer/in21`.
pub fn word_before_number(cell: &str) -> Option<String> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    (word != cell && !word.contains(|c: char| c.is_ascii_digit())).then(|| letters(word))
}

impl Layout {
    pub fn of(sheet: &Sheet, title: Option<&str>, students: &[&Student], rules: &Rules) -> Result<Self, ClassError> {
        let table = Table { sheet, lines: sheet.lines().take(SAMPLE).collect::<Result<_, _>>()? };
        let layout = table.layout(title, students, rules).map_err(|problem| sheet.error(None, problem))?;
        Ok(table.with_times_and_feedback(layout))
    }
}

struct Table<'a> {
    sheet: &'a Sheet,
    lines: Vec<Line>,
}

impl Table<'_> {
    fn layout(&self, title: Option<&str>, students: &[&Student], rules: &Rules) -> Result<Layout, String> {
        let (sheet, grade) = (self.sheet, || grade_column(self.sheet, title, rules));
        let first_assignment = sheet.header.iter().position(|cell| assignment(cell).is_some());
        let layout = Layout { aliases: self.titled(&ALIASES), ..Layout::default() };
        let moodle = Some(Platform::Moodle);
        // Canvas never translates these titles.
        if sheet.column("Student").is_some() || sheet.column("FirstName").and(sheet.column("ID")).is_some() {
            let id = sheet.column("ID").ok_or("it has no `ID` column, by which Canvas knows each student")?;
            let names =
                sheet.column("Student").map_or_else(|| self.titled(&["LastName", "FirstName"]), |one| vec![one]);
            Ok(Layout { platform: Some(Platform::Canvas), id: Some(id), names, grade: grade()?, ..layout })
        } else if let Some(id) = sheet.column("Identifier") {
            let maximum =
                sheet.column("Maximum Grade").ok_or("it has no `Maximum Grade` column: is the grade in points?")?;
            let teams = sheet.column("Group").map_or(0..0, |group| group..group + 1);
            let names = vec![sheet.column("Full name").unwrap_or(id)];
            Ok(Layout {
                platform: moodle,
                id: Some(id),
                names,
                teams,
                grade: grade()?,
                maximum: Some(maximum),
                ..layout
            })
        } else if first_assignment.is_some() || sheet.column("First name").is_some() {
            Ok(self.list(first_assignment.unwrap_or(0), Layout { grade: grade()?, ..layout }))
        } else {
            self.translated_worksheet(title.map(|_| grade()).transpose()?, students)
        }
    }

    /// A whole course's grades, in which what is known of each student comes before the assignments.
    fn list(&self, first_assignment: usize, mut layout: Layout) -> Layout {
        layout.names = self.titled(&["First name", "Last name", "Surname"]);
        if layout.names.is_empty() {
            let is_name = |cell: &str| !cell.is_empty() && !cell.contains(|c: char| c.is_numeric() || "@#".contains(c));
            let holds_names =
                |&column: &usize| self.cells(column).filter(|cell| is_name(cell)).count() * 2 > self.lines.len();
            layout.names = (0..first_assignment).filter(holds_names).take(2).collect();
        }
        layout
            .aliases
            .extend((0..first_assignment).filter(|column| !layout.names.contains(column) && self.is_key(*column)));
        layout
    }

    /// Moodle keeps the order: the participant, the name, more about them, the status, any team, the grade, its
    /// maximum, and whether it may be changed.
    fn translated_worksheet(&self, grade: Option<usize>, students: &[&Student]) -> Result<Layout, String> {
        let words: HashSet<_> = self.cells(0).map(word_before_number).collect();
        let [Some(participant)] = &Vec::from_iter(words)[..] else {
            return Err(format!("its layout is not one that the grader knows: {EXPECTED}"));
        };
        let is_from_moodle = students.iter().any(|student| student.platform == Some(Platform::Moodle));
        let is_grade = |&column: &usize| {
            let maxima: HashSet<_> = self.cells(column + 1).map(points).collect();
            self.cells(column).all(|cell| cell.is_empty() || points(cell).is_some())
                && maxima.len() == 1
                && !maxima.contains(&None)
                && (is_from_moodle || self.cells(column + 2).all(|cell| cell.starts_with(char::is_alphabetic)))
        };
        let choices = grade.map_or(2..self.sheet.header.len(), |grade| grade..grade + 1);
        let grade = match choices.filter(is_grade).collect::<Vec<_>>()[..] {
            [only] => only,
            [] => return Err("it has no column for a grade in points, with the maximum beside it".into()),
            _ => return Err("more than one column could be the grade's: name it with --column".into()),
        };
        // With blind marking there is no name, and the status stands in its place.
        let is_blind = students.iter().any(|student| letters(&student.name) == *participant)
            || self.cells(1).collect::<HashSet<_>>().len() * 2 < self.lines.len();
        Ok(Layout {
            platform: Some(Platform::Moodle),
            id: Some(0),
            names: vec![if is_blind { 0 } else { 1 }],
            // The column just before the grade is the status, the team or the marker.
            aliases: (2..grade.saturating_sub(1)).filter(|&column| self.is_key(column)).collect(),
            teams: 2..grade,
            grade,
            maximum: Some(grade + 1),
            ..Layout::default()
        })
    }

    /// English titles tell the columns in any order. Otherwise, after the maximum come the time of the submission, any
    /// text that was handed in, the time of the grade, and the feedback. Before the grade, the status may name an
    /// extension, and three more dates may be a student's own.
    fn with_times_and_feedback(&self, layout: Layout) -> Layout {
        let Some(maximum) = layout.maximum else { return layout };
        let has_dates = |column: &usize| self.cells(*column).any(dates::has_year);
        let is_time = |column: usize| self.cells(column).all(|cell| cell == "-" || dates::has_year(cell));
        let (last, titled) = (self.sheet.header.len() - 1, |title| self.sheet.column(title));
        let mut later = (maximum + 1..=last).filter(|&column| Some(column) != titled("Last modified (grade)"));
        let handed_in = titled("Last modified (submission)").or_else(|| later.find(has_dates));
        let feedback =
            titled("Feedback comments").or((last > maximum + 2 && is_time(last - 1) && !is_time(last)).then_some(last));
        let deadlines = if titled("Identifier").is_some() && titled("Last modified (submission)").is_some() {
            self.titled(&["Status", "Due date"])
        } else {
            let (own, statuses): (Vec<_>, Vec<_>) = (1..layout.grade).filter(has_dates).partition(|&it| is_time(it));
            statuses.into_iter().chain(own.get(own.len() / 2).copied()).collect()
        };
        Layout { handed_in, feedback, deadlines, ..layout }
    }

    fn titled(&self, titles: &[&str]) -> Vec<usize> {
        titles.iter().filter_map(|title| self.sheet.column(title)).collect()
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.lines.iter().map(move |line| line.cell(Some(column)))
    }

    /// No two students share a value, as with a login or an e-mail address.
    fn is_key(&self, column: usize) -> bool {
        let mut seen = HashSet::new();
        self.cells(column).all(|cell| cell.is_empty() || seen.insert(cell))
    }
}
