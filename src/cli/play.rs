//! `grader play`: runs an exercise's reference in the terminal.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::Global;
use super::output::Error;
use crate::author::AuthorError;
use crate::author::play::{Conversation, converse};
use crate::exercise::Exercise;
use crate::exercise::format::CaseTable;
use crate::run::Ending;

#[derive(Debug, Args)]
pub struct PlayArguments {
    /// A bundled exercise or an exercise's folder
    #[arg(value_name = "NAME|DIR")]
    exercise: PathBuf,
    /// Makes its randomness repeat
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The reading that it follows [default: the first]
    #[arg(long, value_name = "NAME")]
    reading: Option<String>,
}

pub fn execute(arguments: PlayArguments, global: &Global) -> Result<ExitCode, Error> {
    let table = CaseTable { seed: arguments.seed, steer: Some(arguments.seed.is_some()), ..CaseTable::default() };
    let conversation = talk(&arguments.exercise, table, arguments.reading.as_deref(), global)?;
    Ok(if conversation.ending == Ending::Exited(0) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Runs the reference in this terminal, as it would be run for a case with these settings.
pub fn talk(
    path: &std::path::Path,
    table: CaseTable,
    reading: Option<&str>,
    global: &Global,
) -> Result<Conversation, Error> {
    Exercise::open_draft(path, None)?.reference.ok_or(AuthorError::NoReference)?;
    let exercise = Exercise::open_draft(path, Some(CaseTable { name: "(a dialogue)".into(), ..table }))?;
    let is_meant = |known: &crate::exercise::Reading| reading.is_none() || known.name.as_deref() == reading;
    let reading = exercise.readings.iter().position(is_meant).ok_or_else(|| {
        let names: Vec<_> = exercise.readings.iter().filter_map(|reading| reading.name.as_deref()).collect();
        Error::new(format!("this exercise has no such reading; it has: [{}]", names.join(", ")))
    })?;
    let case = exercise.cases.last().ok_or(AuthorError::NoReference)?;
    Ok(converse(|| global.runner(Vec::new()), &exercise, case, reading, &mut io::stdin().lock())?)
}
