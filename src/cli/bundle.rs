//! `grader bundle`: writes the students' copy of an exercise.

use std::path::PathBuf;

use clap::Args;

use super::Global;
use super::output::{Error, say};
use crate::author::bundle;
use crate::class::gradescope;
use crate::exercise::Exercise;
use crate::score::Rules;

#[derive(Debug, Args)]
pub struct BundleArguments {
    /// A bundled exercise or an exercise's folder
    #[arg(value_name = "NAME|DIR")]
    exercise: PathBuf,
    /// Where to write the copy [default: NAME-students, or NAME-gradescope.zip]
    #[arg(long, short, value_name = "DIR|ZIP")]
    out: Option<PathBuf>,
    /// Fixes the practice cases [default: one that gives no clue to the exercise's own]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the zip for Gradescope's autograder instead, with every case and this grader in it
    #[arg(long, conflicts_with = "seed")]
    gradescope: bool,
}

pub fn execute(arguments: BundleArguments, global: &Global) -> Result<(), Error> {
    let exercise = Exercise::open(&arguments.exercise)?;
    if arguments.gradescope {
        let out = arguments.out.unwrap_or_else(|| format!("{}-gradescope.zip", exercise.name).into());
        gradescope::bundle(&exercise, &out)?;
        let points = exercise.max_score();
        return say(format!("Wrote {}. Upload it, and set the autograder's points to {points}.", out.display()));
    }
    let out = arguments.out.unwrap_or_else(|| format!("{}-students", exercise.name).into());
    let seed = arguments.seed.unwrap_or_else(|| bundle::practice_seed(&exercise));
    let copy = bundle::create(&global.runner(Vec::new())?, &exercise, seed, &out)?;
    let hidden = Rules::of(&exercise).cases.iter().filter(|case| case.hidden).count();
    say(format!("Wrote {}, with {} cases. Hidden cases left out: {hidden}.", out.display(), copy.cases))?;
    for program in copy.programs {
        say(format!("Students need {program}, and can read it: see that it gives no answer away."))?;
    }
    Ok(())
}
