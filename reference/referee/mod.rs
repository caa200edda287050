//! The referee of the Middle-earth game, which grades it whatever its wording. `docs/game.md` says how.
//!
//! [`playing`] learns the program by experiment, once. Each case, a [`scenario`] or a named check,
//! is then judged in [`checks`] from its own copy of what was learned.

mod character;
mod checks;
mod playing;
mod reading;
mod scenario;
mod verdict;

use std::rc::Rc;

use self::playing::{Halt, Lab, Study};
use self::scenario::Task;
use self::verdict::{Nothing, Verdict, hung, review};
use crate::judge::referee::{Games, Play, RefereeError};

const HANGS_IN_A_CASE: usize = 8;

pub fn judge(table: &Games<'_>, cases: &[Play<'_>]) -> Result<Vec<Verdict>, RefereeError> {
    let parse = |case: &Play<'_>| {
        Task::parse(case.play).map_err(|problem| RefereeError::BadPlay { case: case.name.to_owned(), problem })
    };
    let tasks = cases.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
    let verdicts = match judge_all(Lab::new(*table, true), &tasks) {
        Err(Halt::Diverged) => judge_all(Lab::new(*table, false), &tasks),
        verdicts => verdicts,
    };
    verdicts.or_else(|halt| Ok(vec![given_up(halt)?; tasks.len()]))
}

fn judge_all(lab: Lab<'_>, tasks: &[Task]) -> Result<Vec<Verdict>, Halt> {
    let lab = Rc::new(lab);
    let study = Study::of(&lab)?;
    lab.fix_limits();
    let judge = |task| {
        lab.allow_hangs(HANGS_IN_A_CASE);
        match checks::judge(&mut study.clone(), task) {
            Err(Halt::Diverged) if lab.repeatable => Err(Halt::Diverged),
            Err(Halt::KeptHanging(_)) if study.wins().count() < study.games.len() / 2 => Ok(checks::blocked(&study)),
            verdict => verdict.or_else(|halt| Ok(given_up(halt)?)),
        }
    };
    tasks.iter().map(judge).collect()
}

fn given_up(halt: Halt) -> Result<Verdict, crate::run::RunError> {
    let unsure = |message| Ok(review("could not be played", message, Nothing));
    match halt {
        Halt::Run(error) => Err(error),
        Halt::KeptHanging(walk) => Ok(hung(&walk)),
        Halt::Diverged => unsure("The game cannot be made to repeat, and could not be followed from the outside."),
        Halt::TooSlow => unsure("The game cannot be made to repeat or to skip its pauses, and took too long to play."),
    }
}
