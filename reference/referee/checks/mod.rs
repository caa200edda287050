//! Judges each case. A check charges only its own requirement: where another mistake gets in its way
//! it plays round it, and if it cannot, the case is skipped.

mod amounts;

mod blame;

mod opening;
mod outside;
mod picks;
mod prelude;
mod rounds;
mod scenarios;
mod timer;

use serde::Deserialize;
use serde_json::Value;

use self::blame::{blocked, unreadable_amount};
use self::prelude::*;

type CheckFn = fn(&mut GameHistory) -> PlayResult<Ruling>;

/// What `play = { check = NAME }` can name.
const CHECKS: &[(&str, CheckFn)] = &[
    ("welcome", |history| Ok(opening::welcome(history))),
    ("start", |history| opening::start(history)),
    ("time", timer::time),
    ("time-from-start", timer::time_from_start),
    ("ten-rounds", rounds::ten_rounds),
    ("rounds-shown", |history| Ok(rounds::instructions(history))),
    ("all-appear", |history| Ok(picks::all_appear(history))),
    ("games-differ", |history| Ok(picks::games_differ(history))),
    ("fresh-picks", picks::fresh_picks),
    ("amounts", amounts::judge),
    ("gollum-passable", |history| Ok(blame::right_answers(history, GOLLUM))),
    ("gandalf-passable", |history| Ok(blame::right_answers(history, GANDALF))),
    ("smaug-passable", |history| Ok(blame::right_answers(history, SMAUG))),
    ("every-bill", amounts::every_bill),
    ("last-round", |history| Ok(endings::last_round(history)?.unwrap_or_else(|| blocked(history)))),
    ("win", |history| Ok(endings::win(history)?.unwrap_or_else(|| blocked(history)))),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CheckTable {
    check: String,
}

/// What one case asks of the referee.
pub enum Task {
    Scenario(Scenario),
    Check(CheckFn),
}

impl Task {
    pub fn parse(play: &Value) -> Result<Self, String> {
        if !play.is_object() {
            return Err("it must be a table, such as { gollum = [\"a\"], expect = \"pass\" }".into());
        }
        if play.get("check").is_none() {
            return Scenario::parse(play).map(Self::Scenario);
        }
        let CheckTable { check } = CheckTable::deserialize(play).map_err(|error| error.to_string())?;
        let names = CHECKS.iter().map(|(name, _)| format!("`{name}`")).collect::<Vec<_>>().join(", ");
        let found = CHECKS.iter().find(|(name, _)| *name == check).map(|&(_, judge)| Self::Check(judge));
        found.ok_or_else(|| format!("unknown variant `{check}`, expected one of {names}"))
    }

    pub fn judge(&self, history: &mut GameHistory) -> PlayResult<Ruling> {
        let blocker = (history.wins().count() < history.games.len() / 2).then(|| history.clone());
        let ruling = match self {
            _ if history.rounds().next().is_none() => Ok(no_game(history)),
            Self::Check(judge) => judge(history),
            Self::Scenario(it) if history.missing().iter().any(|&who| it.answers_for(who) > 0) => Ok(blocked(history)),
            Self::Scenario(it) if !it.smaug.is_empty() && unreadable_amount(history).is_some() => Ok(blocked(history)),
            Self::Scenario(scenario) if history.repeats() => scenarios::judge(history, scenario),
            Self::Scenario(scenario) => outside::judge(history, scenario),
        };
        match (ruling, blocker) {
            (Err(PlayError::KeptHanging(_)), Some(history)) => Ok(blocked(&history)),
            (ruling, _) => ruling,
        }
    }
}

/// The ruling on every case, when not one round could be played.
fn no_game(history: &GameHistory) -> Ruling {
    let game = &history.games[0];
    let mut screens = history.games.iter().flat_map(|game| game.path.screens_from(0));
    let is_named = screens.any(|screen| CHARACTERS.iter().any(|character| character.is_named_in(&screen.text)));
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
