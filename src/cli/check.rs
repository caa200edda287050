//! `grader check`: tests an exercise itself.

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::output::{Error, say};
use super::{Global, near_misses};
use crate::author::AuthorError;
use crate::author::check::{CHECKS, CheckResult, Inspection};
use crate::exercise::Exercise;
use crate::judge::NoGrade;

/// How many findings of one check are listed. The rest are counted.
const MOST_SHOWN: usize = 50;

#[derive(Debug, Args)]
pub struct CheckArguments {
    /// A bundled exercise or an exercise's folder
    #[arg(value_name = "NAME|DIR")]
    exercise: PathBuf,
    /// Fixes generated inputs and random games [default: the exercise's own]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The most mistakes to plant in the reference
    #[arg(long, value_name = "N", default_value_t = 100)]
    mistakes: usize,
    /// Exit 1 on a warning too, such as a planted mistake that no case catches
    #[arg(long)]
    strict: bool,
}

pub fn execute(arguments: CheckArguments, global: &Global) -> Result<ExitCode, Error> {
    let exercise = Exercise::open(&arguments.exercise)
        .map_err(|error| near_misses::program_for_exercise(&arguments.exercise).unwrap_or_else(|| error.into()))?;
    let (runner, mut is_sound) = (global.runner(exercise.folders.clone())?, true);
    for (index, (checked, seed)) in exercise.with_cases(arguments.seed.unwrap_or(exercise.seed)).into_iter().enumerate()
    {
        if let Some(part) = exercise.parts.get(index) {
            say(format!("{}Part {}:", if index > 0 { "\n" } else { "" }, part.name))?;
        }
        let (jobs, most_mistakes) = (global.jobs(), arguments.mistakes);
        is_sound &=
            inspect(&Inspection { runner: &runner, exercise: checked, seed, jobs, most_mistakes }, arguments.strict)?;
    }
    Ok(if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Says what each check finds, and gives whether all of them pass.
fn inspect(inspection: &Inspection<'_>, is_strict: bool) -> Result<bool, Error> {
    let (mut failed, mut warned) = (0, 0);
    let mut faults = HashSet::new();
    for (name, check) in CHECKS {
        let CheckResult { problems, doubts, summary, skipped } = match check(inspection) {
            // That one of the exercise's own programs fails is what a check is there to find.
            Err(
                error @ (AuthorError::Grade(
                    NoGrade::OwnProgram { .. } | NoGrade::InHiddenCase { .. } | NoGrade::Exercise(_),
                )
                | AuthorError::Refused(_)),
            ) => match faults.insert(error.to_string()) {
                true => CheckResult::of([error.to_string()]),
                false => CheckResult::skipped("the same fault stops it"),
            },
            outcome => outcome?,
        };
        let label = match (problems.is_empty(), doubts.is_empty()) {
            (false, _) => "FAILED",
            (true, false) => "WARNING",
            (true, true) if skipped => "skipped",
            (true, true) => "ok",
        };
        failed += usize::from(!problems.is_empty());
        warned += usize::from(!doubts.is_empty());
        say(format!("{label:8} {name}{}", summary.map(|summary| format!(" ({summary})")).unwrap_or_default()))?;
        let mut findings = [problems, doubts].concat();
        if findings.len() > MOST_SHOWN {
            let more = findings.split_off(MOST_SHOWN).len();
            findings.push(format!("and {more} more"));
        }
        findings
            .iter()
            .flat_map(|finding| finding.lines())
            .try_for_each(|line| say(format!("           {line}").trim_end()))?;
    }
    say(match (failed, warned) {
        (0, 0) => "\nThe exercise is sound.".into(),
        (0, _) => format!("\nNo check failed, and {warned} gave a warning."),
        _ => format!("\n{failed} of {} checks failed.", CHECKS.len()),
    })?;
    Ok(failed == 0 && (!is_strict || warned == 0))
}
