//! `grader new`: starts an exercise.

use std::path::PathBuf;

use clap::Args;

use super::output::{Error, say};
use crate::author::new;

#[derive(Debug, Args)]
pub struct NewArguments {
    /// The exercise's folder, which is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The model answer, which is copied into it
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
}

pub fn execute(arguments: NewArguments) -> Result<(), Error> {
    let path = new::create(&arguments.folder, arguments.reference.as_deref())?;
    let folder = arguments.folder.to_string_lossy();
    let next = match arguments.reference {
        Some(_) => format!("record a case with: grader add {}", shlex::try_quote(&folder)?),
        None => "name a reference in it, or write its cases by hand.".into(),
    };
    say(format!("Wrote {}. Next, {next}", path.display()))
}
