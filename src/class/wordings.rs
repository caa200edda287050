//! Gathers a class's wordings, and asks about each unclear one once.

use std::cmp::Reverse;

use toml_edit::{DocumentMut, Item, Table};

use super::ClassError;
use super::row::Row;
use super::store::{Store, WORDINGS};
use crate::common::{grouped, safe_line};
use crate::exercise::{Rulings, decode_text, folded};
use crate::judge::{Status, Wording};
use crate::report::excerpt::listed;

const HEADING: &str = "\
# The grader could not tell what these texts mean. Change each \"?\" to \"yes\" or \"no\", and run `grader class` again.
# Copy this file into the exercise's folder, and its answers hold for every later class too.
";
/// How many students a question names.
const NAMED: usize = 10;

/// A wording, and the places among the rows of those who use it.
pub struct SharedWording<'a> {
    pub wording: &'a Wording,
    pub students: Vec<usize>,
}

/// Those with this status, the most common first.
pub fn wordings(rows: &[Row], status: Status) -> Vec<SharedWording<'_>> {
    let all = rows.iter().enumerate().flat_map(|(place, row)| row.wordings.iter().map(move |wording| (place, wording)));
    let groups = grouped(all.filter(|(_, it)| it.status == status), |(_, it)| (it.text.to_lowercase(), &it.means));
    let shared = |same: Vec<(usize, _)>| {
        let mut students: Vec<_> = same.iter().map(|(place, _)| *place).collect();
        students.dedup();
        SharedWording { wording: same[0].1, students }
    };
    let mut wordings: Vec<_> = groups.into_iter().map(shared).collect();
    wordings.sort_by_key(|it| Reverse(it.students.len()));
    wordings
}

/// Adds the new questions to the end of the file, and leaves all that is in it.
pub fn ask(store: &Store, rows: &[Row]) -> Result<(), ClassError> {
    let questions = wordings(rows, Status::Review);
    if questions.is_empty() {
        return Ok(());
    }
    // Read again, as a person may have edited it while the class was graded.
    let asked = rulings(store)?;
    let mut text = store.read(WORDINGS).and_then(|bytes| decode_text(&bytes)).unwrap_or(HEADING.into());
    let before = text.len();
    for SharedWording { wording, students } in
        questions.iter().filter(|it| !asked.has_question(&it.wording.text, &it.wording.means))
    {
        let names = listed(students.iter().map(|&place| &rows[place].student.label), NAMED);
        let example = format!("For {}: {}", wording.input, wording.example);
        let [said, means] = [&wording.text, &wording.means].map(|text| serde_json::Value::from(text.as_str()));
        text += &format!(
            "\n[[wording]]\n# {}\n# By {}\ntext = {said}\nmeans = {means}\nanswer = \"?\"\n",
            safe_line(&example),
            safe_line(&names)
        );
    }
    if text.len() > before { store.write(WORDINGS, text.as_bytes()) } else { Ok(()) }
}

pub fn rulings(store: &Store) -> Result<Rulings, ClassError> {
    Ok(store.has(WORDINGS).then(|| Rulings::open(&store.folder.join(WORDINGS))).transpose()?.unwrap_or_default())
}

/// The file's new text, with the answer to one question changed. `None` if that is no longer `from`.
pub fn answered(text: &str, question: [&str; 2], from: Option<bool>, to: Option<bool>) -> Option<String> {
    let word = |answer: Option<bool>| answer.map_or("?", |is_yes| if is_yes { "yes" } else { "no" });
    let mut document: DocumentMut = text.parse().ok()?;
    let tables = document.get_mut("wording")?.as_array_of_tables_mut()?;
    let has = |table: &Table, key, wanted| {
        table.get(key).and_then(Item::as_str).is_some_and(|it| folded(it) == folded(wanted))
    };
    let table = tables.iter_mut().find(|table| has(table, "text", question[0]) && has(table, "means", question[1]))?;
    let is_current = has(table, "answer", word(from)) || from.is_none() && has(table, "answer", "");
    let value = table.get_mut("answer")?.as_value_mut().filter(|_| is_current)?;
    let decor = value.decor().clone();
    *value = word(to).into();
    *value.decor_mut() = decor;
    Some(document.to_string())
}
