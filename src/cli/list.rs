//! `grader list`: names the bundled exercises.

use std::process::ExitCode;

use super::output::{Error, print};
use crate::exercise::Exercise;

pub fn execute() -> Result<ExitCode, Error> {
    let names = Exercise::bundled_names();
    let width = names.iter().map(String::len).max().unwrap_or(0);
    for name in names {
        let exercise = Exercise::bundled(&name)?;
        let (title, cases, points) = (&exercise.title, exercise.cases.len(), exercise.max_score());
        print(format!("{name:width$}  {title} ({cases} cases, {points} points)\n"))?;
    }
    Ok(ExitCode::SUCCESS)
}
