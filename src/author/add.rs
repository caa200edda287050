//! Adds a case, with the reference's answer, to the end of an exercise.

use std::path::Path;

use serde_json::{Value, json};

use super::edit::Edits;
use super::generate::{per_reading, text, update, upgraded, values_by_key};
use super::{AuthorError, write};
use crate::exercise::format::{CallTable, CaseTable, Text};
use crate::exercise::value::untagged;
use crate::exercise::{Call, Exercise, MAIN_FILE};
use crate::grade::OwnPrograms;
use crate::judge::RecordedOutput;
use crate::run::Runner;

const MAX_NAME_LENGTH: usize = 40;

/// Reads a call such as `area(3, 4.5)`, whose arguments are written as in JSON or Python.
pub fn parse_call(written: &str) -> Result<CallTable, AuthorError> {
    let help = "write it like `area(3, 4.5, \"cm\", [1, 2])`, or use --code for anything but literals";
    super::literal::parse_call(written)
        .ok_or_else(|| AuthorError::Refused(format!("`{written}` is not a call: {help}")))
}

/// A name that says what the input is, and that no case has yet.
pub fn name_for(exercise: &Exercise, table: &CaseTable) -> String {
    let mut parts = table.args.clone().unwrap_or_default();
    if let Some(call) = &table.call {
        let written = |value: &Value| value["$json"].as_str().map_or(untagged(value).to_string(), String::from);
        let (args, keywords) = (call.args.clone().unwrap_or_default(), call.keywords.clone().unwrap_or_default());
        parts.push(Call { function: call.function.clone(), args, keywords, ..Call::default() }.written(written));
    }
    parts.extend(table.code.iter().flat_map(|code| code.trim().lines().last()).map(String::from));
    if let Some(Text::Inline(typed)) = &table.stdin {
        parts.extend(typed.lines().filter(|line| !line.trim().is_empty()).take(MAX_NAME_LENGTH).map(String::from));
    }
    let summary: String =
        parts.join(", ").chars().filter(|letter| !letter.is_control()).take(MAX_NAME_LENGTH).collect();
    let base = match summary.trim() {
        // A hidden case's name is shown to students.
        _ if table.hidden == Some(true) => "hidden case".into(),
        "" => "no input".into(),
        call if table.call.is_some() || table.code.is_some() => call.into(),
        input => format!("input {input}"),
    };
    let is_free = |name: &String| exercise.cases.iter().all(|case| case.name != *name);
    [base.clone()].into_iter().chain((2..).map(|number| format!("{base} ({number})"))).find(is_free).unwrap_or(base)
}

/// Gives the TOML that was added, and how the reference's output was taken apart.
pub fn append(runner: &Runner, folder: &Path, table: CaseTable) -> Result<(String, RecordedOutput), AuthorError> {
    let mut written = serde_json::to_value(&table).unwrap_or_default();
    let exercise = upgraded(Exercise::open_draft(folder, Some(table))?);
    let file = exercise.folders.first().map(|folder| folder.join(MAIN_FILE)).filter(|file| file.is_file());
    let file = file.ok_or_else(|| {
        AuthorError::Refused(format!("{} has no {MAIN_FILE}: start one with `grader new`", folder.display()))
    })?;
    let own = OwnPrograms::new(runner, &exercise, exercise.seed);
    let answer = exercise.cases.last().map(|case| update(&own, case, true)).transpose()?.flatten();
    let (expected, settings, recording) = answer.map(|it| (it.expected, it.settings, it.recording)).unwrap_or_default();
    settings.into_iter().for_each(|(key, setting)| written[key] = setting);

    let printed: Result<Vec<_>, _> = expected.iter().map(|one| one.stdout.as_ref().map(text).transpose()).collect();
    written["stdout"] = per_reading(&exercise, printed?).unwrap_or_default();
    values_by_key(&expected)
        .for_each(|(key, values)| written[key] = per_reading(&exercise, values).unwrap_or_default());
    let added = write::document(&json!({ "case": [written] }));
    let mut edits = Edits::default();
    edits.append(&file, &added)?;
    exercise.cases.last().map(|case| edits.state_format(&exercise, case)).transpose()?;
    edits.save()?;
    Ok((added, recording))
}
