//! `grader run`: grades one program.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::Global;
use super::output::{Error, print, remark};
use crate::exercise::Exercise;
use crate::grade::Grader;
use crate::report::{FORMATS, Format, Report};
use crate::submission::Source;

#[derive(Debug, Args)]
pub struct Arguments {
    /// A source file, a folder, a zip or an executable
    submission: PathBuf,
    /// A bundled exercise or an exercise's folder [default: worked out from the program]
    #[arg(long, short, value_name = "NAME|DIR")]
    exercise: Option<PathBuf>,
    /// Fixes generated inputs and random games [default: the exercise's own]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How to write the report
    #[arg(long, default_value = FORMATS[0].name, value_parser = format_parser())]
    format: &'static Format,
}

fn format_parser() -> impl TypedValueParser<Value = &'static Format> {
    PossibleValuesParser::new(FORMATS.iter().map(|format| PossibleValue::new(format.name).help(format.about)))
        .map(|name| FORMATS.iter().find(|format| format.name == name).unwrap_or(&FORMATS[0]))
}

pub fn execute(arguments: Arguments, global: &Global) -> Result<ExitCode, Error> {
    let named = arguments.exercise.ok_or_else(|| Error::new("name the exercise with --exercise"))?;
    let exercise = Exercise::open(&named)?;
    let source = Source::open(&arguments.submission)?;
    let runner = global.runner(exercise.folders.clone())?;
    remark("");
    let grader = Grader::new(&runner, &exercise, arguments.seed.unwrap_or(exercise.seed)).jobs(global.jobs());
    let grade = grader.grade(&source)?.for_student();
    let report = Report {
        grade: &grade,
        submission: &arguments.submission.to_string_lossy(),
        exercise: &named.to_string_lossy(),
    };
    let mut text = Vec::new();
    (arguments.format.write)(&report, &mut text)?;
    print(text)?;
    Ok((arguments.format.exit_status)(&grade).into())
}
