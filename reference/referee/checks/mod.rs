//! Judges each case. A check charges only its own requirement: where another mistake gets in its way
//! it plays round it, and if it cannot, the case is skipped.

mod amount_draw;
mod amounts;
mod baseline;
mod blame;
mod end_text;
mod endings;
mod opening;
mod outside;
mod picks;
mod prelude;
mod rounds;
mod scenarios;
mod timer;

pub use self::blame::blocked;
use self::prelude::*;

pub fn judge(history: &mut History, task: &Task) -> PlayResult<Verdict> {
    let check = match task {
        _ if history.rounds().next().is_none() => return Ok(no_game(history)),
        Task::Scenario(scenario) => return judge_scenario(history, scenario),
        Task::Check(check) => check,
    };
    Ok(match check {
        NamedCheck::GollumPassable => blame::right_answers(history, Opponent::Gollum),
        NamedCheck::GandalfPassable => blame::right_answers(history, Opponent::Gandalf),
        NamedCheck::SmaugPassable => blame::right_answers(history, Opponent::Smaug),
        NamedCheck::Welcome => opening::welcome(history),
        NamedCheck::Start => opening::start(history)?,
        NamedCheck::Time => timer::time(history)?,
        NamedCheck::TimeFromStart => timer::time_from_start(history)?,
        NamedCheck::TenRounds => rounds::ten_rounds(history)?,
        NamedCheck::RoundsShown => rounds::instructions(history),
        NamedCheck::AllAppear => picks::all_appear(history),
        NamedCheck::GamesDiffer => picks::games_differ(history),
        NamedCheck::FreshPicks => picks::fresh_picks(history)?,
        NamedCheck::Amounts => amounts::judge(history)?,
        NamedCheck::LastRound => endings::last_round(history)?,
        NamedCheck::Win => endings::win(history)?,
    })
}

fn judge_scenario(history: &mut History, scenario: &Scenario) -> PlayResult<Verdict> {
    let lacks_character = history.missing().iter().any(|&character| scenario.answers_for(character) > 0);
    if lacks_character || (!scenario.smaug.is_empty() && blame::unreadable_amount(history).is_some()) {
        return Ok(blocked(history));
    }
    if history.repeats() { scenarios::judge(history, scenario) } else { outside::judge(history, scenario) }
}

/// The verdict on every case, when not one round could be played.
fn no_game(history: &History) -> Verdict {
    let Some(game) = history.games.first() else { return blocked(history) };
    let mut screens = history.games.iter().flat_map(|game| game.path.screens_from(0));
    let is_named = screens.any(|screen| Opponent::ALL.iter().any(|character| character.is_named_in(screen.text())));
    let try_enter = game.finish == Finish::DeadEnd && history.repeats();
    let entered = if try_enter { history.player.driver.typed(&game.path, "").ok() } else { None };
    let path = entered.as_ref().unwrap_or(&game.path);
    let (status, message) = match (path.is_waiting(), path.here()) {
        (false, 0) => (Status::Fail, "Your program ended without waiting for any input."),
        (false, _) if !is_named || path.has_trouble() => {
            (Status::Fail, "Your program ended before any round could be played.")
        }
        _ => (Status::Review, "Nothing that was typed led to a question from Gollum, Gandalf or Smaug."),
    };
    with_status(status, "no round could be played", message, Since(path, 0))
}
