//! Checks that there are ten rounds, and that each shows who is met and what to do.

use super::blame::{Blame, blames, blocked};
use super::prelude::*;

const MOST_RECOUNTS: usize = 3;
const WORDS_IN_THE_RULES: usize = 15;

pub fn ten_rounds(history: &mut GameHistory) -> PlayResult<Ruling> {
    let is_miscounted = |game: &&PlayedGame| game.count() > ROUNDS || (history.is_won(game) && game.count() < ROUNDS);
    let short = blames(history).into_iter().filter(|(_, blame)| *blame == Blame::Rounds).map(|(game, _)| game);
    let mut suspects: Vec<_> = history.games.iter().filter(is_miscounted).chain(short).cloned().collect();
    suspects.sort_by_key(|game| game.finish == Finish::Abandoned);
    if let Some(game) = suspects.first().filter(|_| !history.repeats()) {
        let status = if 2 * suspects.len() > history.games.len() { Status::Fail } else { Status::Review };
        return Ok(miscounted(status, game));
    }
    // Memory could take a pause for a round, so each round is proved before the count is trusted.
    history.player.careful = true;
    for suspect in suspects.iter().take(MOST_RECOUNTS) {
        let game = history.play(suspect.path.until(0))?;
        if game.count() > ROUNDS || (game.count() < ROUNDS && game.finish != Finish::Abandoned) {
            return Ok(miscounted(Status::Fail, &game));
        }
    }
    Ok(if history.wins().next().is_some() { PASS } else { blocked(history) })
}

fn miscounted(status: Status, game: &PlayedGame) -> Ruling {
    let count = game.count();
    if count < ROUNDS && game.path.has_trouble() {
        let message = format!("With every answer right, the game broke down after {count} of its ten rounds.");
        return with_status(status, "broke down between rounds", &message, LastRound(&game.path));
    }
    let (label, what) = match game.finish {
        _ if count < ROUNDS => ("too few rounds", format!("it ended after {count}")),
        Finish::Ended | Finish::ProvedEnd => ("too many rounds", format!("it had {count}")),
        _ => ("too many rounds", format!("it was still going after {count}")),
    };
    let message = format!("The game should have ten rounds. With every answer right, {what}.");
    with_status(status, label, &message, LastRound(&game.path))
}

pub fn instructions(history: &GameHistory) -> Ruling {
    let mut unsure = None;
    for character in CHARACTERS {
        let own: Vec<_> = history.meetings(character).collect();
        let Some(&(path, round)) = own.first() else { continue };
        let others = words_in(history.rounds().filter(|(_, round)| round.character != character));
        let asked = path.until(round.asked);
        let mostly = |has: fn(Character, &str) -> bool| {
            let shows =
                |(path, round): &&(&GamePath, &Round)| path.screens_before(round).any(|it| has(character, &it.text));
            2 * own.iter().filter(shows).count() > own.len()
        };
        // Smaug need only show his amount, which paying him proves. The others need a word that only their rounds have.
        let says_what_to_do = character == SMAUG
            || mostly(Character::has_task_in)
            || words_in(own.iter().copied()).difference(&others).any(|word| !character.is_named_in(word));
        // A long text that is the same in every round may hold the rules for all three.
        let is_brief = path.screens_before(round).flat_map(ScreenText::words).count() < WORDS_IN_THE_RULES;
        if !says_what_to_do && is_brief {
            let message =
                format!("Each round should say what to do, but {character}'s has no words of its own for that.");
            return fail("a round does not say what to do", &message, Since(&asked, round.opened));
        }
        if !mostly(Character::is_named_in) {
            let message = format!("This round is {character}'s, but does not name him. Can a player tell who it is?");
            unsure.get_or_insert(review("a character is not named", &message, Since(&asked, round.opened)));
        }
    }
    unsure.unwrap_or(PASS)
}

fn words_in<'a>(rounds: impl Iterator<Item = (&'a GamePath, &'a Round)>) -> WordSet<'a> {
    rounds.flat_map(|(path, round)| path.screens_before(round)).flat_map(ScreenText::words).collect()
}
