//! The referee of the Middle-earth game, which grades it whatever its wording. `docs/game.md` says how.
//!
//! [`playing`] learns the program by experiment, once. Each case, a [`scenario`] or a named check,
//! is then judged in [`checks`] from its own copy of what was learned.

mod checks;
mod opponent;
mod playing;
mod reading;
mod scenario;
mod verdict;

use std::rc::Rc;

use self::checks::{Task, blocked};
use self::playing::{Driver, GamePath, History, PlayError, PlayResult};
use self::verdict::{LastRound, Nothing, Ruling, Status, hung, into_verdict, review};
use crate::judge::referee::{Games, Play};
use crate::judge::{NoGrade, Verdict};

const HANGS_IN_A_CASE: usize = 8;

pub fn judge(games: &Games<'_>, cases: &[Play<'_>]) -> Result<Vec<Verdict>, NoGrade> {
    let parse = |case: &Play<'_>| {
        Task::parse(case.play).map_err(|problem| {
            NoGrade::Exercise(format!("the `play` of the case \"{}\" is not understood: {problem}", case.name))
        })
    };
    let tasks = cases.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
    let (mut repeatable, mut may_shorten_limits) = (true, true);
    loop {
        match judge_all(&Rc::new(Driver::new(*games, repeatable, may_shorten_limits)), &tasks) {
            Ok(verdicts) => return Ok(verdicts),
            Err(PlayError::Run(error)) => return Err(error.into()),
            Err(PlayError::NeedsFullLimits) => may_shorten_limits = false,
            Err(_) => repeatable = false,
        }
    }
}

/// An error other than the grader's own means that the program must be played in another way.
fn judge_all(driver: &Rc<Driver<'_>>, tasks: &[Task]) -> PlayResult<Vec<Verdict>> {
    let give_up = |error| match error {
        PlayError::KeptHanging(path) => Ok(hung(&path)),
        PlayError::Unplayable(reason) => Ok(review("could not be played", reason, Nothing)),
        error => Err(error),
    };
    let history = match History::of(driver) {
        Ok(history) => history,
        Err(error) => return Ok(vec![final_verdict(driver, give_up(error)?, driver.cut_short.take())?; tasks.len()]),
    };
    driver.is_learning.set(false);
    // Every case rests on what was learned, so a game that was cut short there counts for all of them.
    let cut_short = driver.cut_short.take();
    let judge = |task: &Task| {
        driver.hangs_left.set(HANGS_IN_A_CASE);
        let ruling = match task.judge(&mut history.clone()) {
            Err(PlayError::KeptHanging(_)) if history.wins().count() < history.games.len() / 2 => blocked(&history),
            ruling => ruling.or_else(give_up)?,
        };
        final_verdict(driver, ruling, driver.cut_short.take().or(cut_short.clone()))
    };
    tasks.iter().map(judge).collect()
}

/// A case that rests on a game that was cut short is not lost, unless it fails by hanging under the full limits.
fn final_verdict(driver: &Driver<'_>, ruling: Ruling, cut_short: Option<GamePath>) -> PlayResult<Verdict> {
    let is_lost = matches!(ruling.status, Status::Fail | Status::Skipped);
    let Some(cut_short) = cut_short.filter(|_| is_lost) else { return Ok(into_verdict(ruling)) };
    let is_proved = ruling.shown.as_ref().map_or(Ok(false), |path| driver.prove_hang(path, true))?;
    let message = "After one game ran too long, the others were given less time. This case did not pass, but it \
                   rests on a game that might have gone on with the full time.";
    Ok(into_verdict(if is_proved { ruling } else { review("cut short", message, LastRound(&cut_short)) }))
}
