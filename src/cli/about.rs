//! `grader list`, `schema`, `completions` and `man`: what the grader can say about itself.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Command};
use clap_complete::Shell;

use super::output::{Error, print};
use crate::exercise::Exercise;
use crate::exercise::format::ExerciseFile;

pub fn list() -> Result<ExitCode, Error> {
    let names = Exercise::bundled_names();
    let width = names.iter().map(String::len).max().unwrap_or(0);
    for name in names {
        let exercise = Exercise::bundled(&name)?;
        let (title, cases, points) = (&exercise.title, exercise.cases.len(), exercise.max_score());
        print(format!("{name:width$}  {title} ({cases} cases, {points} points)\n"))?;
    }
    Ok(ExitCode::SUCCESS)
}

pub fn schema() -> Result<ExitCode, Error> {
    // Editors' TOML support reads draft 7.
    let schema = schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<ExerciseFile>();
    print(serde_json::to_string_pretty(&schema)? + "\n")?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Debug, Args)]
pub struct Completions {
    shell: Shell,
}

pub fn completions(arguments: Completions, mut command: Command) -> Result<ExitCode, Error> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "grader", &mut script);
    print(script)?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Debug, Args)]
pub struct Man {
    /// Write a page for every command into this folder, in place of printing the main one
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn man(arguments: Man, command: Command) -> Result<ExitCode, Error> {
    if let Some(folder) = arguments.out {
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(command, &folder))
            .map_err(|error| Error::new(format!("cannot write to {}: {error}", folder.display())))?;
    } else {
        let mut page = Vec::new();
        clap_mangen::Man::new(command).render(&mut page)?;
        print(page)?;
    }
    Ok(ExitCode::SUCCESS)
}
