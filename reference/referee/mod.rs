//! The referee of the Middle-earth game, which grades it whatever its wording. `docs/game.md` says how.
//!
//! These are only its own rules: the characters, their [`answers`], and the [`checks`] and each [`scenario`] that a
//! case can ask for. [`crate::play`] does the playing.

mod answers;
mod characters;
mod checks;
mod experiments;
mod scenario;

use self::checks::Task;
use crate::judge::referee::{Games, Play};
use crate::judge::{NoGrade, Verdict};
use crate::play::rounds::judge_cases;

pub fn judge(games: &Games<'_>, cases: &[Play<'_>]) -> Result<Vec<Verdict>, NoGrade> {
    let parse = |case: &Play<'_>| {
        Task::parse(case.play).map_err(|problem| {
            NoGrade::Exercise(format!("the `play` of the case \"{}\" is not understood: {problem}", case.name))
        })
    };
    judge_cases(games, &cases.iter().map(parse).collect::<Result<Vec<_>, _>>()?, Task::judge)
}
