//! `grader list`, `schema`, `completions` and `man`: what the grader can say about itself.

use std::path::PathBuf;

use clap::Command;
use clap_complete::Shell;

use super::output::{Error, print};
use crate::exercise::Exercise;
use crate::exercise::format::ExerciseFile;

pub fn list() -> Result<(), Error> {
    let names = Exercise::bundled_names();
    let width = names.iter().map(String::len).max().unwrap_or(0);
    for name in names {
        let exercise = Exercise::bundled(&name)?;
        let (title, cases, points) = (&exercise.title, exercise.cases.len(), exercise.max_score());
        print(format!("{name:width$}  {title} ({cases} cases, {points} points)\n"))?;
    }
    Ok(())
}

pub fn schema() -> Result<(), Error> {
    // Editors' TOML support reads draft 7.
    let schema = schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<ExerciseFile>();
    print(serde_json::to_string_pretty(&schema)? + "\n")
}

pub fn completions(shell: Shell, mut command: Command) -> Result<(), Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "grader", &mut script);
    print(script)
}

pub fn man(out: Option<PathBuf>, command: Command) -> Result<(), Error> {
    if let Some(folder) = out {
        return std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(command, &folder))
            .map_err(|error| Error::new(format!("cannot write to {}: {error}", folder.display())));
    }
    let mut page = Vec::new();
    clap_mangen::Man::new(command).render(&mut page)?;
    print(page)
}
