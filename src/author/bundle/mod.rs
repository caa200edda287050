//! Writes the students' copy of an exercise.
//!
//! The copy is written afresh from the visible cases, so nothing reaches it by being overlooked:
//! no comment, no hidden case, no reference, no generator and no seed.

mod cases;
mod folder;

use std::fs;
use std::path::Path;

use self::cases::{CaseWriter, some};
use self::folder::CopyFolder;
use super::{AuthorError, about, write};
use crate::exercise::format::{ExerciseFile, HANDOUT, Names, PartTable, ReadingTable, RequirementTable, WordingTable};
use crate::exercise::{AnswerTables, Exercise, MAIN_FILE, Part};
use crate::grade::OwnPrograms;
use crate::run::Runner;

/// What went into a students' copy.
#[derive(Debug, Default)]
pub struct Bundle {
    pub cases: usize,
    /// Checkers and referees, which students need and can read.
    pub programs: Vec<String>,
}

/// A seed for practice cases, from which the exercise's own cannot be worked out.
pub fn practice_seed(exercise: &Exercise) -> u64 {
    let key = blake3::derive_key("grader practice cases", &exercise.seed.to_le_bytes());
    key.first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
}

/// Fills the folder `out`, which must be new or empty, all at once.
pub fn create(runner: &Runner, exercise: &Exercise, seed: u64, out: &Path) -> Result<Bundle, AuthorError> {
    if seed == exercise.seed {
        return Err(AuthorError::Refused(
            "practice cases from the exercise's own seed would give its cases away".into(),
        ));
    }
    if out.exists() && !fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(AuthorError::Refused(format!("{} is already there: remove it, or name another", out.display())));
    }
    let parent = out.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let scratch = fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent)).map_err(about(parent))?;
    let folder = scratch.path().join("copy");

    let bundle = fill(runner, exercise, seed, &folder)?;
    Exercise::open(&folder)?;
    fs::rename(&folder, out).map_err(about(out))?;
    Ok(bundle)
}

fn fill(runner: &Runner, exercise: &Exercise, seed: u64, path: &Path) -> Result<Bundle, AuthorError> {
    let (own, mut folder) = (OwnPrograms::new(runner, exercise, seed), CopyFolder::new(exercise, path));
    let (file, bundle) =
        if exercise.parts.is_empty() { exercise_file(&own, &mut folder)? } else { assignment_file(&own, path)? };
    folder.write(Path::new(MAIN_FILE), write::document(&file).as_bytes())?;
    exercise.handout.iter().try_for_each(|text| folder.write(Path::new(HANDOUT), text.as_bytes()))?;
    Ok(bundle)
}

/// Each part gets a folder. Marks by hand and lateness are no part of practice.
fn assignment_file(own: &OwnPrograms<'_>, path: &Path) -> Result<(ExerciseFile, Bundle), AuthorError> {
    let (mut tables, mut bundle) = (Vec::new(), Bundle::default());
    for (number, Part { name, exercise }) in (1..).zip(&own.exercise.parts) {
        let folder = format!("{number}-{}", exercise.name);
        let seed = if own.seed == exercise.seed { practice_seed(exercise) } else { own.seed };
        let Bundle { cases, programs } = fill(own.runner, exercise, seed, &path.join(&folder))?;
        bundle.cases += cases;
        bundle.programs.extend(programs.iter().map(|program| format!("{folder}/{program}")));
        tables.push(PartTable { exercise: folder, name: Some(name.clone()), points: None });
    }
    let (format, title) = (Some(own.exercise.format), Some(own.exercise.title.clone()));
    Ok((ExerciseFile { format, title, part: Some(tables), ..ExerciseFile::default() }, bundle))
}

fn exercise_file<'a>(
    own: &OwnPrograms<'a>,
    folder: &mut CopyFolder<'a>,
) -> Result<(ExerciseFile, Bundle), AuthorError> {
    let mut writer = CaseWriter { own, folder, answers: Vec::new() };
    let (exercise, cases, answers) = (own.exercise, writer.all()?, writer.answers);
    if cases.iter().all(|case| case.points == Some(0.0)) {
        return Err(AuthorError::Refused(
            "no visible case is worth points, so students would have nothing to try".into(),
        ));
    }
    let count = cases.len();

    let referee = exercise.referee.as_ref().filter(|_| cases.iter().any(|case| case.play.is_some()));
    let readings = exercise.readings.iter().filter_map(|reading| reading.name.clone());
    let requirements = exercise
        .requirements
        .iter()
        .filter(|requirement| cases.iter().any(|case| case.requirement.as_ref() == Some(&requirement.name)));
    let requirements = requirements.map(|requirement| RequirementTable {
        name: requirement.name.clone(),
        description: requirement.description.clone(),
        failure_costs: some(requirement.failure_costs).and_then(|share| share.to_string().parse().ok()),
        ..RequirementTable::default()
    });
    // What only a hidden case calls for stays hidden.
    let with_hidden = OwnPrograms::new(own.runner, exercise, exercise.seed);
    let specification = (!answers.is_empty()).then(|| with_hidden.specification(1)).transpose()?;
    let AnswerTables { values, outcomes } = specification.map(|it| it.tables_for(&answers)).unwrap_or_default();
    // A referee may ask for any of them.
    let outcomes = if referee.is_some() { exercise.answers.outcomes.clone() } else { outcomes };
    let is_used = |wording: &WordingTable| {
        values.iter().chain(&outcomes).any(|it| wording.means.contains(&it.name.to_lowercase()))
    };
    let wordings: Vec<_> = exercise.rulings.tables().filter(is_used).collect();
    let file = ExerciseFile {
        wording: (!wordings.is_empty()).then_some(wordings),
        value: some(values),
        outcome: some(outcomes),
        format: Some(exercise.format),
        code_language: cases
            .iter()
            .any(|case| case.code.is_some())
            .then(|| own.code_language().map(String::from))
            .flatten(),
        title: Some(exercise.title.clone()),
        referee: referee.map(|referee| folder.program(&referee.program)).transpose()?,
        referee_settings: referee.and_then(|referee| serde_json::from_value(referee.settings.clone()).ok()),
        entry: some(exercise.entry.clone()).map(Names::Many),
        provide: some(folder.provided()?).map(Names::Many),
        flags: some(exercise.flags.clone()),
        reading: some(readings.map(|name| ReadingTable { name, reference_args: None }).collect()),
        requirement: some(requirements.collect()),
        case: Some(cases),
        ..ExerciseFile::default()
    };
    Ok((file, Bundle { cases: count, programs: folder.programs.clone() }))
}
