//! The lines of `adjustments.csv`, and how some are added or removed with no other byte changed.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::class::ClassError;
use crate::class::sheet::{Line, Sheet, inert, without_guard};
use crate::common::letters;

/// Every file has the first five.
const TITLES: [&str; 9] = ["student", "case", "score", "add", "comment", "by", "line", "extension", "days_late"];
const USUAL: usize = 5;

/// One line of the file.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Adjustment {
    pub student: String,
    pub case: String,
    pub score: String,
    pub add: String,
    pub comment: String,
    pub by: String,
    pub line: String,
    pub extension: String,
    pub days_late: String,
}

impl Adjustment {
    fn of(cells: [&str; TITLES.len()]) -> Self {
        let [student, case, score, add, comment, by, line, extension, days_late] =
            cells.map(|cell| without_guard(cell.trim()).trim().nfc().collect());
        Self { student, case, score, add, comment, by, line, extension, days_late }
    }

    fn texts(&self) -> [&str; TITLES.len()] {
        let Self { student, case, score, add, comment, by, line, extension, days_late } = self;
        [student, case, score, add, comment, by, line, extension, days_late].map(String::as_str)
    }

    /// As a spreadsheet may open them. `score` and `add` are numbers, or else the line is refused.
    fn cells(&self) -> [String; TITLES.len()] {
        let is_number = |column: usize| ["score", "add"].contains(&TITLES[column]);
        std::array::from_fn(
            |column| if is_number(column) { self.texts()[column].into() } else { inert(self.texts()[column]) },
        )
    }
}

pub fn empty_file() -> String {
    TITLES[..USUAL].join(",") + "\n"
}

pub struct AdjustmentsFile {
    pub sheet: Sheet,
    columns: [Option<usize>; TITLES.len()],
}

impl AdjustmentsFile {
    pub fn parse(path: &Path, bytes: Vec<u8>) -> Result<Self, ClassError> {
        let is_header = |cells: &[String], _: &[String]| {
            let has = |title: &str| cells.iter().any(|cell| letters(cell) == letters(title));
            has("student") && ["score", "add", "extension", "days_late"].into_iter().any(has)
        };
        let sheet = Sheet::parse(path, bytes, is_header, &format!("it starts with `{}`", empty_file().trim_end()))?;
        let columns = TITLES.map(|title| sheet.column(title));
        // While one of the columns is lacking, another title may be a misspelling of it.
        let is_doubtful =
            |title: &str| columns[..USUAL].contains(&None) || TITLES.map(letters).contains(&letters(title));
        let mut others = sheet.header.iter().enumerate().filter(|(index, _)| !columns.contains(&Some(*index)));
        if let Some((_, title)) = others.find(|(_, title)| !title.is_empty() && is_doubtful(title)) {
            let problem = format!("the column `{title}` is unknown or repeated: the columns are {}", TITLES.join(", "));
            return Err(sheet.error(None, problem));
        }
        Ok(Self { sheet, columns })
    }

    pub fn entry(&self, line: &Line) -> Result<Adjustment, String> {
        let is_titled = |index| self.sheet.header.get(index).is_some_and(|title: &String| !title.is_empty());
        match line.cells.iter().enumerate().find(|&(index, cell)| !cell.is_empty() && !is_titled(index)) {
            Some((_, stray)) => Err(format!("`{stray}` is in no column: put quotes around a cell that holds a comma")),
            None => Ok(Adjustment::of(self.columns.map(|column| line.cell(column)))),
        }
    }

    /// The file's new bytes. `None` if a line that is to be removed is no longer there.
    pub fn changed(mut self, remove: &[Adjustment], add: &[Adjustment]) -> Option<Vec<u8>> {
        let as_read = |entry: &Adjustment| Adjustment::of(entry.cells().each_ref().map(String::as_str));
        let mut wanted = HashMap::<_, usize>::new();
        remove.iter().for_each(|entry| *wanted.entry(as_read(entry)).or_default() += 1);
        let is_wanted = |line: &Line| {
            let left =
                self.entry(line).ok().and_then(|entry| wanted.get_mut(&as_read(&entry)).filter(|left| **left > 0));
            left.map(|left| *left -= 1).is_some()
        };
        let removed: Vec<_> = self.sheet.lines().flatten().filter(is_wanted).collect();
        let (mut titles, width) = (Vec::new(), self.sheet.header.len());
        for (index, column) in self.columns.iter_mut().enumerate() {
            if column.is_none() && add.iter().any(|entry| !entry.texts()[index].is_empty()) {
                *column = Some(width + titles.len());
                titles.push(TITLES[index]);
            }
        }
        let row = |entry: &Adjustment| {
            let mut row = vec![String::new(); width + titles.len()];
            self.columns
                .iter()
                .zip(entry.cells())
                .for_each(|(column, cell)| column.iter().for_each(|&at| row[at] = cell.clone()));
            row
        };
        (removed.len() == remove.len())
            .then(|| self.sheet.changed(&removed, &titles, &Vec::from_iter(add.iter().map(row))))
    }
}
