//! Learns a program once, and judges each case from its own copy of what was learned.

use std::rc::Rc;

use super::player::Player;
use super::{History, Rulebook};
use crate::judge::referee::Games;
use crate::judge::{NoGrade, Verdict};
use crate::play::ruling::{LastRound, Ruling, Status, hung, into_verdict, review};
use crate::play::{Driver, GamePath, PlayError, PlayResult};

const HANGS_IN_A_CASE: usize = 8;

/// Gives the verdict of `judge` on each task.
pub fn judge_cases<R: Rulebook, T>(
    games: &Games<'_>,
    tasks: &[T],
    judge: fn(&T, &mut History<R>) -> PlayResult<Ruling>,
) -> Result<Vec<Verdict>, NoGrade> {
    let (mut repeats, mut may_shorten_limits) = (true, true);
    loop {
        let driver = Rc::new(Driver::new(*games, repeats, may_shorten_limits));
        match judge_all(Player::new(driver), tasks, judge) {
            Ok(verdicts) => return Ok(verdicts),
            Err(PlayError::NoGrade(error)) => return Err(error),
            Err(PlayError::NeedsFullLimits) => may_shorten_limits = false,
            Err(_) => repeats = false,
        }
    }
}

/// An error other than the grader's own means that the program must be played in another way.
fn judge_all<R: Rulebook, T>(
    player: Player<R>,
    tasks: &[T],
    judge: fn(&T, &mut History<R>) -> PlayResult<Ruling>,
) -> PlayResult<Vec<Verdict>> {
    let driver = &player.driver.clone();
    let give_up = |error| match error {
        PlayError::KeptHanging(path) => Ok(hung(&path)),
        PlayError::Ruled(ruling) => Ok(*ruling),
        error => Err(error),
    };
    let history = match History::of(player) {
        Ok(history) => history,
        Err(error) => return Ok(vec![final_verdict(driver, give_up(error)?, driver.cut_short.take())?; tasks.len()]),
    };
    driver.is_learning.set(false);
    // Every case rests on what was learned, so a game that was cut short there counts for all of them.
    let cut_short = driver.cut_short.take();
    let judge = |task: &T| {
        driver.hangs_left.set(HANGS_IN_A_CASE);
        let ruling = judge(task, &mut history.clone()).or_else(give_up)?;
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
