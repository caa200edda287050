//! Brings a case's expected output into line with the reference.
//!
//! Start at [`survey`]. What is written is current when the reference passes the case, so an answer
//! typed by hand, or one with a mask or a tolerance, is left as it is.

use std::path::Path;

use serde_json::Value;
use toml_edit::TableLike;

use super::edit::{Edits, set};
use super::{AuthorError, write};
use crate::common::in_parallel;
use crate::exercise::format::VERSION;
use crate::exercise::{Case, Check, Content, Exercise, ExitStatus, Expected, Trial};
use crate::grade::{OwnPrograms, Reference};
use crate::judge::{Fault, Finding, NoGrade, RecordedOutput};
use crate::report::Explanation;

/// How many more times the reference must give a new answer before it is believed.
const REPEATS: usize = 3;

/// A case whose expectation is missing, or is not what the reference gives.
pub struct Update<'a> {
    pub case: &'a Case,
    trial: &'a Trial,
    /// Under each reading.
    pub expected: Vec<Expected>,
    /// How the reference fails what is written. `None` when nothing written has to change.
    pub conflict: Option<Box<Finding>>,
    /// Settings that the case needs for the way in which the reference ends.
    pub settings: Vec<(&'static str, Value)>,
    pub recording: RecordedOutput,
}

/// The exercise in the newest format, unless it has a call whose values are already those of version 1.
pub fn upgraded(mut exercise: Exercise) -> Exercise {
    let mut calls = exercise.cases.iter().filter_map(Case::trial).filter(|trial| trial.input.call.is_some());
    if calls.all(|trial| trial.generator.is_none() && trial.expected.iter().all(Expected::is_incomplete)) {
        exercise.format = VERSION;
        for case in &mut exercise.cases {
            if let Check::Run(trial) = &mut case.check {
                trial.is_version_1 = false;
            }
        }
    }
    exercise
}

/// Runs the reference on every case that has a fixed input. Changes no file.
pub fn survey<'a>(own: &OwnPrograms<'a>, jobs: usize) -> Result<Vec<Update<'a>>, AuthorError> {
    let cases: Vec<_> = own.exercise.cases.iter().collect();
    Ok(in_parallel(jobs, &cases, |case| update(own, case, false))?.into_iter().flatten().collect())
}

/// With `may_stop`, a case whose input runs out while the reference waits is made to stop there.
pub(super) fn update<'a>(
    own: &OwnPrograms<'_>,
    case: &'a Case,
    may_stop: bool,
) -> Result<Option<Update<'a>>, AuthorError> {
    let Check::Run(trial) = &case.check else { return Ok(None) };
    if own.exercise.reference.is_none() {
        return Err(AuthorError::NoReference);
    }
    if trial.generator.is_some() {
        return Ok(None);
    }
    let mut ending = Trial::clone(trial);
    let setting = match update_as(own, case, trial, trial) {
        Err(AuthorError::Grade(NoGrade::OwnProgram { what, finding })) => match finding.fault {
            Fault::WrongStatus { wanted: 0, .. } if trial.expected.iter().all(Expected::is_incomplete) => {
                ending.exit_status = ExitStatus::Nonzero;
                ("exit_status", "nonzero".into())
            }
            Fault::WantedMoreInput if may_stop && trial.input.call.is_none() => {
                ending.part_way = true;
                ("part_way", true.into())
            }
            Fault::WantedMoreInput => {
                let what = format!("{what} (to stop where the input ends, set `part_way = true`)");
                return Err(NoGrade::OwnProgram { what, finding }.into());
            }
            _ => return Err(NoGrade::OwnProgram { what, finding }.into()),
        },
        result => return result,
    };
    Ok(update_as(own, case, trial, &ending)?.map(|update| Update { settings: vec![setting], ..update }))
}

/// `trial` is the case's own, which is `written`, or that with another ending.
fn update_as<'a>(
    own: &OwnPrograms<'_>,
    case: &'a Case,
    written: &'a Trial,
    trial: &Trial,
) -> Result<Option<Update<'a>>, AuthorError> {
    let (expected, conflict, settings, recording) = Default::default();
    let mut update = Update { case, trial: written, expected, conflict, settings, recording };
    for (reading, written) in trial.expected.iter().enumerate() {
        let reference = Reference { own, case, trial, reading };
        let mut expected = reference.completed(&trial.input)?;
        if let Some(finding) = reference.fault(&expected)? {
            expected = reference.expectation(&trial.input)?;
            update.conflict.get_or_insert(finding);
        }
        if update.conflict.is_some() || written.is_incomplete() {
            let has_nothing_written = *written == Expected::default();
            let mut faults = (0..REPEATS).map(|_| reference.fault(&expected)).filter_map(Result::transpose);
            let fault = faults.next().transpose()?.or_else(|| update.conflict.clone().filter(|_| has_nothing_written));
            if let Some(finding) = fault {
                return Err(does_not_repeat(case, &finding));
            }
            update.recording = reference.recording()?;
        }
        update.expected.push(expected);
    }
    Ok((update.conflict.is_some() || trial.expected.iter().any(Expected::is_incomplete)).then_some(update))
}

fn does_not_repeat(case: &Case, finding: &Finding) -> AuthorError {
    let Explanation { expected, actual, .. } = Explanation::of(finding);
    let [one, other] = [expected, actual].map(Option::unwrap_or_default);
    AuthorError::Refused(format!(
        "the reference does not repeat on the case \"{}\". One run gave:\n{one}\nand another:\n{other}\n\
         If it uses randomness or the time, set `steer = true`, or `mask` the part that changes.",
        case.name
    ))
}

/// Writes all of the updates, or none.
pub fn apply(exercise: &Exercise, updates: &[&Update<'_>]) -> Result<(), AuthorError> {
    let mut edits = Edits::default();
    updates.iter().try_for_each(|update| update.edit(exercise, &mut edits))?;
    edits.save()
}

impl Update<'_> {
    fn edit(&self, exercise: &Exercise, edits: &mut Edits) -> Result<(), AuthorError> {
        let refuse = |why: &str| Err(AuthorError::Refused(format!("the case \"{}\" {why}", self.case.name)));
        let is_own = |path: &Path| {
            path.canonicalize().is_ok_and(|path| path.parent() == exercise.folders.first().map(|own| &**own))
        };
        if self.trial.compare.regex {
            return refuse("expects a regular expression, which only you can rewrite");
        }
        let Some(origin) = &self.case.origin else {
            return match self.settings.first() {
                Some((key, setting)) => {
                    refuse(&format!("needs `{key} = {setting}`, which a pair of files cannot hold"))
                }
                None => self.edit_answer_file(exercise, edits),
            };
        };
        if !is_own(&origin.file) {
            return refuse("belongs to an exercise that this one extends: change it there");
        }
        edits.state_format(exercise, self.case)?;
        let mut files = Vec::new();
        let table = edits.case(origin, &self.case.name)?;
        self.settings.iter().for_each(|(key, setting)| set(table, key, setting));
        let mut put = |table: &mut dyn TableLike, key: &str, part: &dyn Fn(&Expected) -> Option<&Content>| {
            let [old, new] = [&self.trial.expected, &self.expected].map(|all| Vec::from_iter(all.iter().map(part)));
            if old == new {
                return Ok::<_, AuthorError>(());
            }
            if let (Some(Content::TextFile(path)), Some(content), true) =
                (old[0], new[0], is_uniform(&old) && is_uniform(&new))
            {
                files.push((path.clone(), content.read()?.into_owned()));
                return Ok(());
            }
            let texts: Result<Vec<_>, _> = new.iter().map(|content| content.map(text).transpose()).collect();
            set_per_reading(table, key, exercise, texts?);
            Ok(())
        };
        put(table, "stdout", &|expected| expected.stdout.as_ref())?;
        put(table, "stderr", &|expected| expected.stderr.as_ref())?;
        if let Some(listed) = table.get_mut("expected_files").and_then(|item| item.as_table_like_mut()) {
            for key in listed.iter().map(|(key, _)| key.to_owned()).collect::<Vec<_>>() {
                put(listed, &key, &|expected| expected.file(Path::new(key.trim_start_matches("./"))))?;
            }
        }
        for ((key, old), (_, new)) in values_by_key(&self.trial.expected).zip(values_by_key(&self.expected)) {
            if old != new {
                set_per_reading(table, key, exercise, new);
            }
        }
        files.into_iter().for_each(|(path, bytes)| edits.replace(path, bytes));
        Ok(())
    }

    /// For a case that is a pair of files.
    fn edit_answer_file(&self, exercise: &Exercise, edits: &mut Edits) -> Result<(), AuthorError> {
        let path = match (&self.trial.expected[0].stdout, &self.trial.input.stdin) {
            (Some(Content::TextFile(answer)), _) => Some(answer.clone()),
            (None, Content::TextFile(input)) if input.extension().is_some_and(|end| end == "in") => {
                Some(input.with_extension("ans"))
            }
            _ => None,
        };
        let path = path.filter(|path| exercise.folders.first().is_some_and(|own| path.starts_with(own)));
        let Some((path, answer)) = path.zip(self.expected[0].stdout.as_ref()).filter(|_| is_uniform(&self.expected))
        else {
            let refusal = format!("this exercise has no one place for the answer to \"{}\"", self.case.name);
            return Err(AuthorError::Refused(refusal));
        };
        edits.replace(path, answer.read()?.into_owned());
        Ok(())
    }
}

/// Each of a case's keys that hold a value, with that value under each reading.
pub(super) fn values_by_key(expected: &[Expected]) -> impl Iterator<Item = (&'static str, Vec<Option<Value>>)> {
    let keys = Expected::default().values().into_iter().enumerate();
    keys.map(|(at, (key, _))| {
        (key, expected.iter().map(|one| one.values()[at].1.as_ref().map(write::escaped)).collect())
    })
}

fn is_uniform<T: PartialEq>(items: &[T]) -> bool {
    items.windows(2).all(|pair| pair[0] == pair[1])
}

pub(super) fn text(content: &Content) -> Result<Value, AuthorError> {
    let text = String::from_utf8(content.read()?.into_owned());
    text.map(Value::from)
        .map_err(|_| AuthorError::Refused("the reference left a file that is not text: judge it with a checker".into()))
}

/// One value if all readings agree, and otherwise a table of them by name.
pub(super) fn per_reading(exercise: &Exercise, mut values: Vec<Option<Value>>) -> Option<Value> {
    if is_uniform(&values) {
        return values.pop().flatten();
    }
    Some(by_reading(exercise, values).collect())
}

/// Each value that is there, with the name of its reading.
pub(super) fn by_reading<T>(exercise: &Exercise, values: Vec<Option<T>>) -> impl Iterator<Item = (String, T)> {
    exercise.readings.iter().zip(values).filter_map(|(reading, value)| reading.name.clone().zip(value))
}

fn set_per_reading(table: &mut dyn TableLike, key: &str, exercise: &Exercise, values: Vec<Option<Value>>) {
    // When the exercise is held to one named reading, only that entry changes: the other readings keep theirs.
    let pinned = exercise.readings.first().and_then(|reading| reading.name.as_deref()).filter(|_| values.len() == 1);
    let by_reading = table.get_mut(key).and_then(|item| item.as_table_like_mut());
    let by_reading = by_reading.zip(pinned).filter(|(entries, name)| {
        entries.contains_key(name) || !["returns", "args_after"].contains(&key) && !entries.contains_key("file")
    });
    match (per_reading(exercise, values), by_reading) {
        (Some(value), Some((entries, name))) => set(entries, name, &value),
        (Some(value), None) => set(table, key, &value),
        (None, _) => drop(table.remove(key)),
    }
}
