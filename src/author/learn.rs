//! Writes down the values and outcomes that the reference's answers show, for their author to read and change.

use serde_json::json;

use super::edit::Edits;
use super::{AuthorError, write};
use crate::exercise::{AnswerTables, Exercise, MAIN_FILE};
use crate::grade::OwnPrograms;

const HEADING: &str = "\
# What an answer in a student's own words must hold. `{}` is a value, and `#` is any other number.
# To strike one out, add `ignore = true`. To merge two, list both lines in one table and delete the other.
# `precision = 0.1`, `require = [\"word\"]` and `forbid = [\"word\"]` make one stricter.
";

/// Those that are not yet written. Fails if there is nothing at all to go by.
pub fn unwritten(own: &OwnPrograms<'_>, jobs: usize) -> Result<AnswerTables, AuthorError> {
    if !own.exercise.takes_own_words() {
        return Ok(AnswerTables::default());
    }
    own.specification(jobs)?;
    Ok(own.unwritten_answers(jobs)?)
}

pub fn as_toml(tables: &AnswerTables) -> String {
    let some = |tables: &[_]| (!tables.is_empty()).then(|| json!(tables));
    write::document(&json!({ "value": some(&tables.values), "outcome": some(&tables.outcomes) }))
}

pub fn append(exercise: &Exercise, tables: &AnswerTables) -> Result<(), AuthorError> {
    let no_folder = || AuthorError::Refused("a bundled exercise cannot be changed".into());
    let heading = if exercise.answers.is_empty() { HEADING } else { "" };
    let mut edits = Edits::default();
    edits.append(
        &exercise.folders.first().ok_or_else(no_folder)?.join(MAIN_FILE),
        &format!("{heading}{}", as_toml(tables)),
    )?;
    edits.save()
}
