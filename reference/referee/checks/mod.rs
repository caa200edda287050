//! Judges each case. A check charges only its own requirement: where another mistake gets in its way
//! it plays round it, and failing that is skipped.

mod amounts;
mod answers;
mod blame;
mod dial;
mod ending;
mod loss;
mod opening;
mod outcome;
mod outside;
mod picks;
mod rounds;
mod timer;

use super::character::Character;
use super::playing::{Finish, Halt, Study, Walk};
use super::scenario::{Check, Task};
use super::verdict::{Since, Status, Verdict, with_status};

pub use blame::blocked;

pub fn judge(study: &mut Study<'_>, task: &Task) -> Result<Verdict, Halt> {
    if study.rounds().next().is_none() {
        return Ok(no_game(study));
    }
    match task {
        Task::Scenario(scenario) => answers::judge(study, scenario),
        Task::Check(Check::GollumPassable) => Ok(blame::right_answers(study, Character::Gollum)),
        Task::Check(Check::GandalfPassable) => Ok(blame::right_answers(study, Character::Gandalf)),
        Task::Check(Check::SmaugPassable) => Ok(blame::right_answers(study, Character::Smaug)),
        Task::Check(Check::Welcome) => Ok(opening::welcome(study)),
        Task::Check(Check::Start) => opening::start(study),
        Task::Check(Check::Time) => timer::time(study),
        Task::Check(Check::TimeFromStart) => timer::time_from_start(study),
        Task::Check(Check::TenRounds) => rounds::ten_rounds(study),
        Task::Check(Check::RoundsShown) => Ok(rounds::instructions(study)),
        Task::Check(Check::AllAppear) => Ok(picks::all_appear(study)),
        Task::Check(Check::GamesDiffer) => Ok(picks::games_differ(study)),
        Task::Check(Check::FreshPicks) => picks::fresh_picks(study),
        Task::Check(Check::Amounts) => amounts::judge(study),
        Task::Check(Check::LastRound) => loss::last_round(study),
        Task::Check(Check::Win) => ending::win(study),
    }
}

/// The verdict on every case, when not one round could be played.
fn no_game(study: &Study<'_>) -> Verdict {
    let Some(game) = study.games.first() else { return blocked(study) };
    let mut walk = game.walk.clone();
    let is_named =
        |walk: &Walk| walk.screens_from(0).any(|it| Character::ALL.iter().any(|who| who.is_named_in(it.text())));
    let is_named = study.games.iter().any(|game| is_named(&game.walk));
    if game.finish == Finish::DeadEnd && study.player.lab.repeatable && study.player.lab.say(&mut walk, "").is_err() {
        walk = game.walk.clone();
    }
    let (status, message) = match (walk.is_waiting(), walk.here()) {
        (false, 0) => (Status::Fail, "Your program ended without waiting for any input."),
        (false, _) if !is_named || game.walk.trouble().is_some() || walk.trouble().is_some() => {
            (Status::Fail, "Your program ended before any round could be played.")
        }
        _ => (Status::Review, "Nothing that was typed led to a question from Gollum, Gandalf or Smaug."),
    };
    with_status(status, "no round could be played", message, Since(&walk, 0))
}
