//! `grader run`: grades one program.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use super::Global;
use super::output::{Error, print, remark};
use crate::common::closest;
use crate::exercise::{Exercise, MAIN_FILE};
use crate::grade::{self, SubmissionGrader};
use crate::judge::NoGrade;
use crate::report::{Format, Reader, Report, WordedGrade, same_mistake};
use crate::score::{Decisions, Rules, score};
use crate::submission::{Source, Wanted};

#[derive(Debug, Args)]
pub struct RunArguments {
    /// A source file, a folder, a zip or an executable
    submission: PathBuf,
    /// A bundled exercise or an exercise's folder [default: worked out from the program]
    #[arg(long, short, value_name = "NAME|DIR")]
    exercise: Option<PathBuf>,
    /// Fixes generated inputs and random games [default: the exercise's own]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Grade only this case (may be repeated)
    #[arg(long = "case", value_name = "NAME", allow_hyphen_values = true)]
    cases: Vec<String>,
    /// How to write the report
    #[arg(long, default_value = "text")]
    format: Format,
}

pub fn execute(arguments: RunArguments, global: &Global) -> Result<ExitCode, Error> {
    let records_a_grade = !matches!(arguments.format, Format::Text | Format::Json);
    let (named, exercise) = match &arguments.exercise {
        Some(named) => (named.to_string_lossy().into_owned(), Exercise::open(named)?),
        None if !records_a_grade => work_out_exercise(&arguments.submission, global)?,
        None => return Err(Error::new("this `--format` records a grade, so it needs `--exercise NAME|DIR`")),
    };
    let rules = Rules::of(&exercise);
    let cases = arguments.cases.iter().map(|name| case_index(&rules, name)).collect::<Result<Vec<_>, _>>()?;
    let wanted = Wanted::from(&exercise);
    let source = Source::open_with(&arguments.submission, &wanted)?;
    let runner = global.runner(wanted.excluded)?;
    let (seed, jobs) = (arguments.seed.unwrap_or(exercise.seed), global.jobs());
    let grader = SubmissionGrader::new(&runner, &exercise, seed, jobs, same_mistake);
    if records_a_grade {
        grader.check_references(jobs).map_err(NoGrade::for_student)?;
    }
    let (_, verdicts) = grader.grade(&source, &cases).map_err(NoGrade::for_student)?;
    let mut grade = score(&rules, &verdicts, Decisions::NONE);
    grade.cases.retain(|case| cases.is_empty() || arguments.cases.contains(&case.rule.name));
    let grade = WordedGrade::new(&grade, Reader::Student);

    let report = Report { grade: &grade, submission: &arguments.submission.to_string_lossy(), exercise: &named };
    let mut text = Vec::new();
    let status = arguments.format.write(&report, &mut text)?;
    print(text)?;
    Ok(status.into())
}

/// The value of `--exercise` that was probably meant, and its exercise.
fn work_out_exercise(submission: &Path, global: &Global) -> Result<(String, Exercise), Error> {
    if Path::new(MAIN_FILE).is_file() {
        remark(format!("Using the {MAIN_FILE} in this folder. To choose another, add --exercise."));
        return Ok((".".into(), Exercise::open(".")?));
    }
    let source = Source::open_with(submission, &Wanted { tries_several: true, ..Wanted::default() })?;
    let mut names = Exercise::bundled_names();
    let by_name = grade::by_name(submission, &names)
        .or_else(|| source.programs().find_map(|program| grade::by_name(&program.entry().path, &names)));
    let (name, exercise, clue) = if let Some(name) = by_name {
        (name.clone(), Exercise::bundled(&name)?, "the file's name")
    } else {
        let mut exercises = names.iter().map(|name| Exercise::bundled(name)).collect::<Result<Vec<_>, _>>()?;
        let runner = global.runner(Vec::new())?;
        let detect = |program: &Source| grade::by_behaviour(&runner, &exercises, program, global.jobs());
        let Some(index) = source.programs().find_map(|program| detect(&program).transpose()).transpose()? else {
            let (path, names) = (submission.display(), names.join(", "));
            let fix = format!("Add `--exercise` with an exercise's folder, or one of: {names}");
            return Err(Error::new(format!("cannot tell which exercise {path} is meant for. {fix}")));
        };
        (names.swap_remove(index), exercises.swap_remove(index), "the program itself")
    };
    remark(format!("Grading as `{name}`, going by {clue}. To choose another, add --exercise."));
    Ok((name, exercise))
}

fn case_index(rules: &Rules, name: &str) -> Result<usize, Error> {
    let names = || rules.cases.iter().map(|case| case.name.as_str());
    names().position(|known| known == name).ok_or_else(|| {
        let advice =
            closest(name, names()).map(|closest| format!(" The closest is \"{closest}\".")).unwrap_or_default();
        Error::new(format!("`{}` has no case called \"{name}\".{advice}", rules.name))
    })
}
