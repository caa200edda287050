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
    /// Let students word their answers as they like [default: an answer must be exact]
    #[arg(long)]
    own_words: bool,
}

pub fn execute(arguments: NewArguments) -> Result<(), Error> {
    let path = new::create(&arguments.folder, arguments.reference.as_deref(), arguments.own_words)?;
    let folder = arguments.folder.to_string_lossy();
    let next = match arguments.reference {
        Some(_) => format!("record a case with: grader add {}", shlex::try_quote(&folder)?),
        None => "name a reference in it, or write its cases by hand.".into(),
    };
    let choice = match arguments.own_words {
        true => "Students may answer in their own words. For exact answers, remove `own_words` from it.",
        false => "Answers must be exact. To let students use their own words, set `own_words = true` under [compare].",
    };
    say(format!("Wrote {}.\n{choice}\nNext, {next}", path.display()))
}
