//! Who a line of a gradebook is about.

use std::collections::HashSet;

use super::columns::{Layout, word_before_number};
use crate::class::Student;
use crate::class::lms::Platform;
use crate::class::sheet::{Line, points};
use crate::common::letters;

pub struct Person {
    pub name: String,
    /// The name in two halves, where the gradebook shows them.
    pub halves: Option<(String, String)>,
    /// The platform's own.
    pub id: String,
    /// What Moodle calls them while marking is blind.
    pub anonym: String,
    /// Logins, student numbers and e-mail addresses.
    pub aliases: Vec<String>,
    /// The cells of the layout's `teams`.
    pub teams: Vec<String>,
}

impl Person {
    /// `None` for a line that is about no student.
    pub fn on(line: &Line, layout: &Layout) -> Result<Option<Self>, String> {
        let cell = |column: usize| line.cell(Some(column));
        let parts: Vec<_> = layout.names.iter().map(|&column| cell(column)).collect();
        let name = parts.join(if layout.platform == Some(Platform::Canvas) { ", " } else { " " }).trim().to_owned();
        let halves = if let [one, other] = parts[..] { Some((one, other)) } else { name.split_once(',') };
        let id = id_in(line.cell(layout.id))?;
        // Brightspace puts `#` before its ids.
        let aliases = layout.aliases.iter().map(|&column| cell(column).trim_start_matches('#'));
        let aliases = aliases.flat_map(|alias| [alias, alias.split('@').next().unwrap_or(alias)]);
        let aliases: Vec<_> = aliases.filter(|alias| !alias.is_empty()).map(String::from).collect();
        // A line such as `Total` has a word in its first cell, and nothing else that a student has.
        let is_named = !name.is_empty() && (layout.aliases.is_empty() || !parts.contains(&""));
        let is_someone = if layout.id.is_some() { !id.is_empty() } else { is_named || !aliases.is_empty() };
        Ok(is_someone.then(|| Self {
            halves: halves.map(|(one, other)| (one.into(), other.into())),
            name: name.clone(),
            id,
            anonym: word_before_number(line.cell(layout.id)).unwrap_or_default(),
            aliases,
            teams: layout.teams.clone().map(|column| cell(column).into()).collect(),
        }))
    }

    /// The person as a student who handed in nothing, under a label that is not yet `taken`.
    pub fn as_absent(&self, platform: Option<Platform>, taken: &mut HashSet<String>) -> Student {
        let id = self.aliases.first().filter(|_| self.id.is_empty()).unwrap_or(&self.id).clone();
        let is_free = !self.name.is_empty() && !taken.contains(&self.name);
        let mut label = if is_free { self.name.clone() } else { format!("{} ({id})", self.name).trim().into() };
        while !taken.insert(label.clone()) {
            label.push('+');
        }
        Student { label, name: self.name.clone(), id, platform, ..Student::default() }
    }
}

/// Finds the account with which a teacher previews a Canvas course. Its name is translated, and its login is a hash.
pub fn test_student(people: &[Person]) -> Option<usize> {
    let is_hash = |alias: &String| alias.len() == 40 && alias.chars().all(|c| c.is_ascii_hexdigit());
    let only = |is_it: &dyn Fn(&Person) -> bool| {
        let mut places = (0..people.len()).filter(|&place| is_it(&people[place]));
        places.next().filter(|_| places.next().is_none())
    };
    only(&|person| !person.aliases.is_empty() && person.aliases.iter().all(is_hash))
        .or_else(|| only(&|person| is_test_students(&person.name)))
}

pub fn is_test_students(name: &str) -> bool {
    ["studenttest", "teststudent"].contains(&letters(name).as_str())
}

/// The number in `4711`, `Participant 4711`, or a spreadsheet's `4,711` and `4711.0`.
fn id_in(cell: &str) -> Result<String, String> {
    if let Some((digits, _)) = cell.split_once(['E', 'e'])
        && points(digits).is_some()
    {
        let whole = points(cell).map(|id| id.to_string()).filter(|id| id.len() <= letters(digits).len());
        return whole.ok_or(format!("a spreadsheet has rounded the id to `{cell}`: give the file as it was exported"));
    }
    let whole = [".0", ",0", ".00", ",00"].iter().find_map(|fraction| cell.strip_suffix(fraction)).unwrap_or(cell);
    Ok(letters(whole).chars().filter(char::is_ascii_digit).collect())
}
