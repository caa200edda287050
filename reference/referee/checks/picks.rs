//! Checks that the characters are picked at random.

use std::collections::HashMap;

use super::blame::{blames, blocked};
use super::prelude::*;
use crate::play::chance::{SEED_ADVICE, Sightings, chances_needed};

/// 9 `Follows`, 9 `Repeats`, 10 `Varies` and `Often`. Each shows at one chance in three or better.
const FACTS: usize = 29;
const MOST_GAMES: usize = 100;
/// Two games in three have a character this often. A shuffled pack with four of each never does.
const OFTEN: usize = 5;

/// Something that fair picks show sooner or later.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Fact {
    Follows(Character, Character),
    /// The character of this round comes again in the next.
    Repeats(usize),
    /// This round's character is not the one that the first game to reach it had.
    Varies(usize),
    Often,
}

fn orders<'a>(games: impl IntoIterator<Item = &'a PlayedGame>) -> Attachment<'a> {
    let names = |game: &PlayedGame| game.path.characters().map(|it| it.name).collect::<Vec<_>>();
    Orders(games.into_iter().take(4).map(|game| names(game).join(", ") + "\n").collect())
}

pub fn all_appear(history: &GameHistory) -> Ruling {
    let Some(character) = history.missing().first().copied() else { return PASS };
    let rounds = history.rounds().count();
    let is_explained = !blames(history).is_empty() || history.games.iter().any(|game| game.finish == Finish::DeadEnd);
    if is_explained || rounds < chances_needed(CHARACTERS.len(), 1.0 / 3.0) {
        return blocked(history);
    }
    let message = format!("{character} did not appear once in {rounds} rounds of {} games.", history.games.len());
    fail("a character never appears", &message, orders(&history.games))
}

pub fn games_differ(history: &GameHistory) -> Ruling {
    let Some(game) = &history.fixed_order else { return PASS };
    let advice = if history.can_vary() { format!(" {SEED_ADVICE}") } else { String::new() };
    let message = format!("Every game has the same characters in the same order, whenever it is started.{advice}");
    fail("every game is the same", &message, orders([game]))
}

pub fn fresh_picks(history: &mut GameHistory) -> PlayResult<Ruling> {
    if history.fixed_order.is_some() || !history.missing().is_empty() {
        return Ok(blocked(history));
    }
    loop {
        let (sightings, games) = (sightings(history), history.games.len());
        let Some(&overdue) = sightings.overdue(chances_needed(FACTS, 1.0 / 3.0)) else {
            // A game that is cut short by another fault gives some facts too few chances.
            if sightings.has_all() || games >= MOST_GAMES || (games >= 30 && !blames(history).is_empty()) {
                return Ok(PASS);
            }
            history.play_another()?;
            continue;
        };
        let never = match overdue {
            Fact::Follows(one, other) => format!("{one} was never followed by {other}"),
            Fact::Repeats(round) => format!("rounds {} and {} never had the same character", round + 1, round + 2),
            Fact::Varies(round) => format!("round {} always had the same character", round + 1),
            Fact::Often => format!("no character ever came {OFTEN} times in a game"),
        };
        let message = format!("Each round should pick from all three afresh, but in {games} games {never}.");
        return Ok(fail("characters are not picked afresh", &message, orders(&history.games)));
    }
}

fn sightings(history: &GameHistory) -> Sightings<Fact> {
    let mut sightings = Sightings::NONE;

    let mut first_met = HashMap::new();
    for game in &history.games {
        let order: Vec<_> = game.path.characters().take(ROUNDS).collect();
        for (round, &character) in order.iter().enumerate() {
            sightings.note(Fact::Varies(round), *first_met.entry(round).or_insert(character) != character);
            if let Some(&next) = order.get(round + 1) {
                sightings.note(Fact::Repeats(round), next == character);
                CHARACTERS.into_iter().for_each(|other| sightings.note(Fact::Follows(character, other), other == next));
            }
        }
        let is_often = CHARACTERS.iter().any(|it| order.iter().filter(|other| *other == it).count() >= OFTEN);
        if is_often || order.len() == ROUNDS {
            sightings.note(Fact::Often, is_often);
        }
    }
    sightings
}
