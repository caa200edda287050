//! Reads the title that a platform gives to an assignment's column. Its words may be in any language.

use std::sync::LazyLock;

use regex::Regex;

use crate::class::sheet::Sheet;
use crate::common::letters;
use crate::score::Rules;

pub struct Assignment<'a> {
    /// What the instructor calls it.
    pub name: &'a str,
    pub maximum: Option<&'a str>,
}

pub fn assignment(title: &str) -> Option<Assignment<'_>> {
    static FORMS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        [
            // Blackboard: `Lab 1 [Total Pts: 10 Score] |4711`
            r"^(?<name>.+)\[[^\[\]]*[:：][^\[\]\d]*(?<most>\d(?:[\d.,\s]*\d)?)[^\[\]]*\]\s*(?:\|\d+)?$",
            // Brightspace: `Lab 1 Points Grade <Numeric MaxPoints:10 Weight:5>`
            r"^(?<name>.+?)(?: Points Grade)?\s*<[^<>:]*:\s*(?<most>\d[\d.,]*)[^<>]*>$",
            // Canvas: `Lab 1 (4711)`
            r"^(?<name>.+)[(（]\d+[)）]$",
            // Moodle: `Assignment: Lab 1 (Real)`
            r"^[^:：]+[:：](?<name>.+)[(（][^()（）]+[)）]$",
        ]
        .map(|form| Regex::new(form).expect("the pattern is valid"))
    });
    // Moodle's other ways to show a grade.
    if ["(Percentage)", "(Letter)", "(Feedback)"].iter().any(|tag| title.ends_with(tag)) {
        return None;
    }
    let found = FORMS.iter().find_map(|form| form.captures(title))?;
    Some(Assignment { name: found.name("name")?.as_str(), maximum: found.name("most").map(|most| most.as_str()) })
}

/// The column with this title, or else the one that is named as the exercise is.
pub fn grade_column(sheet: &Sheet, title: Option<&str>, rules: &Rules) -> Result<usize, String> {
    let all = || sheet.header.iter().enumerate();
    let called = |title: &str| -> Vec<_> {
        let is_it = |other: &str| letters(other) == letters(title);
        let has_it = |cell: &str| is_it(cell) || assignment(cell).is_some_and(|column| is_it(column.name));
        let exact: Vec<_> = all().filter(|(_, cell)| *cell == title).map(|(index, _)| index).collect();
        if exact.is_empty() { all().filter(|(_, cell)| has_it(cell)).map(|(index, _)| index).collect() } else { exact }
    };
    let found = match title {
        Some(title) => called(title),
        // A lone column of another name may well be last week's.
        None => ["Grade", &rules.title, &rules.name]
            .map(called)
            .into_iter()
            .find(|found| !found.is_empty())
            .unwrap_or_default(),
    };
    if let [only] = found[..] {
        return Ok(only);
    }
    let has_assignments = all().any(|(_, cell)| assignment(cell).is_some());
    let choices = all().filter(|(_, cell)| !has_assignments || assignment(cell).is_some());
    let choices: Vec<_> = choices.map(|(_, cell)| format!("`{cell}`")).collect();
    let (count, title) = (if found.is_empty() { "no" } else { "more than one" }, title.unwrap_or(&rules.title));
    Err(format!("{count} column is called `{title}`: choose with --column among {}", choices.join(", ")))
}
