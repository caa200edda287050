//! Checks that there are ten rounds, and that each shows who is met and what to do.

use super::blame::{Blame, blames, blocked};
use crate::reference::referee::character::{Character, ROUNDS};
use crate::reference::referee::playing::{Finish, Halt, Played, Round, Study, Walk};
use crate::reference::referee::reading::screen::{Screen, Words};
use crate::reference::referee::verdict::{LastRound, Since, Status, Verdict, fail, review, with_status};

const MOST_RECOUNTS: usize = 3;
const WORDS_IN_THE_RULES: usize = 15;

pub fn ten_rounds(study: &mut Study<'_>) -> Result<Verdict, Halt> {
    let is_miscounted = |game: &&Played| game.count() > ROUNDS || (study.is_won(game) && game.count() < ROUNDS);
    let short = blames(study).into_iter().filter(|(_, blame)| *blame == Blame::Rounds).map(|(game, _)| game);
    let mut suspects: Vec<_> = study.games.iter().filter(is_miscounted).chain(short).cloned().collect();
    suspects.sort_by_key(|game| game.finish == Finish::Abandoned);
    if let Some(game) = suspects.first().filter(|_| !study.player.lab.repeatable) {
        let status = if 2 * suspects.len() > study.games.len() { Status::Fail } else { Status::Review };
        return Ok(miscounted(status, game));
    }
    // Memory could take a pause for a round, so each round is proved before the count is trusted.
    study.player.careful = true;
    for suspect in suspects.iter().take(MOST_RECOUNTS) {
        let game = study.play(suspect.walk.until(0))?;
        if game.count() > ROUNDS || (game.count() < ROUNDS && game.finish != Finish::Abandoned) {
            return Ok(miscounted(Status::Fail, &game));
        }
    }
    Ok(if study.wins().next().is_some() { Verdict::PASS } else { blocked(study) })
}

fn miscounted(status: Status, game: &Played) -> Verdict {
    let count = game.count();
    let (label, what) = match game.finish {
        _ if count < ROUNDS => ("too few rounds", format!("it ended after {count}")),
        Finish::Ended { .. } => ("too many rounds", format!("it had {count}")),
        _ => ("too many rounds", format!("it was still going after {count}")),
    };
    let message = format!("The game should have ten rounds. With every answer right, {what}.");
    with_status(status, label, &message, LastRound(&game.walk))
}

pub fn instructions(study: &Study<'_>) -> Verdict {
    let meetings = |character| -> Vec<_> { study.rounds().filter(|(_, round)| round.character == character).collect() };
    let mut unsure = None;
    for character in Character::ALL {
        let own = meetings(character);
        let Some(&(walk, round)) = own.first() else { continue };
        let others: Vec<_> = study.rounds().filter(|(_, round)| round.character != character).collect();
        let asked = walk.until(round.asked);
        let mostly = |has: &dyn Fn(&str) -> bool| {
            2 * own.iter().filter(|(walk, round)| walk.lead_up(round).any(|screen| has(screen.text()))).count()
                > own.len()
        };
        // Smaug has only to show his amount, which paying him proves.
        let says_what_to_do = character == Character::Smaug
            || mostly(&|text| character.has_task_in(text))
            || own_words(&own, &others).iter().any(|word| !character.is_named_in(word));
        // A long text that is the same in every round may hold the rules for all three.
        let is_brief = walk.lead_up(round).flat_map(Screen::words).count() < WORDS_IN_THE_RULES;
        if !says_what_to_do && is_brief {
            let message =
                format!("Each round should say what to do, but {character}'s has no words of its own for that.");
            return fail("a round does not say what to do", &message, Since(&asked, round.opened));
        }
        if !mostly(&|text| character.is_named_in(text)) {
            let message = format!("This round is {character}'s, but does not name him. Can a player tell who it is?");
            unsure.get_or_insert(review("a character is not named", &message, Since(&asked, round.opened)));
        }
    }
    unsure.unwrap_or(Verdict::PASS)
}

/// The words that come in some rounds and never in the others.
fn own_words<'a>(own: &[(&'a Walk, &'a Round)], others: &[(&'a Walk, &'a Round)]) -> Words<'a> {
    let words = |rounds: &[(&'a Walk, &'a Round)]| -> Words<'a> {
        rounds.iter().flat_map(|(walk, round)| walk.lead_up(round)).flat_map(Screen::words).collect()
    };
    &words(own) - &words(others)
}
