//! Adds a case, with the reference's answer, to the end of an exercise.

use std::path::Path;

use serde_json::{Value, json};

use super::edit::Edits;
use super::generate::{per_reading, text, update};
use super::{AuthorError, write};
use crate::exercise::format::{CallTable, CaseTable, Text};
use crate::exercise::{Exercise, MAIN_FILE};
use crate::grade::OwnPrograms;
use crate::judge::RecordedOutput;
use crate::run::Runner;

const MAX_NAME_LENGTH: usize = 40;

/// Reads a call such as `area(3, 4.5)`, whose arguments are written as in JSON, TOML or Python.
pub fn parse_call(written: &str) -> Result<CallTable, AuthorError> {
    let parse = || {
        let (function, args) = written.trim().strip_suffix(')')?.split_once('(')?;
        let word = regex::Regex::new(r#""(?:[^"\\]|\\.)*"|'[^']*'|\b(?:True|False|None)\b"#).ok()?;
        let json = word.replace_all(args, |found: &regex::Captures<'_>| match &found[0] {
            "None" => "null".into(),
            flag @ ("True" | "False") => flag.to_lowercase(),
            quoted if quoted.starts_with('\'') => Value::from(quoted.trim_matches('\'')).to_string(),
            quoted => quoted.into(),
        });
        let args: Vec<Value> = serde_json::from_str(&format!("[{json}]")).ok()?;
        Some(CallTable {
            function: function.trim().into(),
            args: Some(args.iter().map(write::escaped).collect()),
            or_stdin: None,
        })
    };
    let help = "write it like `area(3, 4.5, \"cm\", [1, 2])`";
    parse().ok_or_else(|| AuthorError::Refused(format!("`{written}` is not a call: {help}")))
}

/// A name that says what the input is, and that no case has yet.
pub fn name_for(exercise: &Exercise, table: &CaseTable) -> String {
    let mut parts = table.args.clone().unwrap_or_default();
    if let Some(call) = &table.call {
        let args: Vec<_> = call
            .args
            .iter()
            .flatten()
            .map(|value| value["$json"].as_str().map_or(value.to_string(), String::from))
            .collect();
        parts.push(format!("{}({})", call.function, args.join(", ")));
    }
    if let Some(Text::Inline(typed)) = &table.stdin {
        parts.extend(typed.lines().filter(|line| !line.trim().is_empty()).take(MAX_NAME_LENGTH).map(String::from));
    }
    let summary: String =
        parts.join(", ").chars().filter(|letter| !letter.is_control()).take(MAX_NAME_LENGTH).collect();
    let base = match summary.trim() {
        // A hidden case's name is shown to students.
        _ if table.hidden == Some(true) => "hidden case".into(),
        "" => "no input".into(),
        call if table.call.is_some() => call.into(),
        input => format!("input {input}"),
    };
    let is_free = |name: &String| exercise.cases.iter().all(|case| case.name != *name);
    [base.clone()].into_iter().chain((2..).map(|number| format!("{base} ({number})"))).find(is_free).unwrap_or(base)
}

/// Gives the TOML that was added, and how the reference's output was taken apart.
pub fn append(runner: &Runner, folder: &Path, table: CaseTable) -> Result<(String, RecordedOutput), AuthorError> {
    let mut written = serde_json::to_value(&table).unwrap_or_default();
    let exercise = Exercise::open_draft(folder, Some(table))?;
    let file = exercise.folders.first().map(|folder| folder.join(MAIN_FILE)).filter(|file| file.is_file());
    let file = file.ok_or_else(|| {
        AuthorError::Refused(format!("{} has no {MAIN_FILE}: start one with `grader new`", folder.display()))
    })?;
    let own = OwnPrograms::new(runner, &exercise, exercise.seed);
    let answer = exercise.cases.last().map(|case| update(&own, case, true)).transpose()?.flatten();
    let (expected, settings, recording) = answer.map(|it| (it.expected, it.settings, it.recording)).unwrap_or_default();
    settings.into_iter().for_each(|(key, setting)| written[key] = setting);

    let printed: Result<Vec<_>, _> = expected.iter().map(|one| one.stdout.as_ref().map(text).transpose()).collect();
    let returned = expected.iter().map(|one| one.returns.as_ref().map(write::escaped)).collect();
    written["stdout"] = per_reading(&exercise, printed?).unwrap_or_default();
    written["returns"] = per_reading(&exercise, returned).unwrap_or_default();
    let added = write::document(&json!({ "case": [written] }));
    let mut edits = Edits::default();
    edits.append(&file, &added)?;
    edits.save()?;
    Ok((added, recording))
}
