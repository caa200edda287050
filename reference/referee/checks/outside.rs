//! Plays a scenario in a program that cannot be made to repeat, by starting games until one fits.
//!
//! With no right answer to set beside it, an answer counts as accepted when another question follows.

use super::answers::{Attempt, broke_down, has_broken_down, lines, parts, verdict};
use super::blame::blocked;
use super::loss;
use super::outcome::Outcome;
use crate::reference::referee::character::Character;
use crate::reference::referee::playing::{Halt, Kind, Next, Proof, Question, Round, Study, Walk};
use crate::reference::referee::scenario::{Expect, Scenario};
use crate::reference::referee::verdict::{Since, Verdict, review};

const MOST_GAMES: usize = 400;
/// When no other character ever follows an answer, in so many games, it is being asked for again.
const GAMES_TO_BE_SURE: usize = 40;
/// A wait that is not recognised may be a rare question, but not in so many games.
const GAMES_AT_AN_UNKNOWN_WAIT: usize = 5;
const MOST_PAUSES: usize = 4;

pub fn judge(study: &mut Study<'_>, scenario: &Scenario) -> Result<Verdict, Halt> {
    let (mut unclear, mut unknown) = (0, 0);
    for game in 0..MOST_GAMES {
        let Some(attempt) = attempt(study, scenario, game)? else { continue };
        let Attempt { outcome, walk, from } = &attempt;
        let is_proved = walk.characters().last().is_some_and(|it| study.player.proof(it) >= Proof::Parted);
        unclear += usize::from(*outcome == Outcome::Unclear);
        unknown += usize::from(*outcome == Outcome::Refused && walk.is_waiting());
        return Ok(match (scenario.expect, outcome) {
            (_, Outcome::Refused) if walk.is_waiting() && unknown < GAMES_AT_AN_UNKNOWN_WAIT => continue,
            (Expect::Lose | Expect::End, Outcome::Unclear) if unclear < GAMES_TO_BE_SURE => continue,
            (Expect::End, Outcome::Unclear) => loss::went_on(walk),
            _ if !is_proved => {
                let message = "The game cannot be made to repeat, and from the outside it was not seen to tell this \
                               character's right answers from wrong ones.";
                review("could not be played", message, Since(walk, *from))
            }
            (Expect::End, Outcome::Refused) => loss::message(study, walk),
            (Expect::Lose, Outcome::Refused) if has_broken_down(walk) => broke_down(&attempt),
            _ => verdict(study, scenario, &attempt),
        });
    }
    Ok(blocked(study))
}

/// `None` when the game turns out not to fit.
fn attempt(study: &mut Study<'_>, scenario: &Scenario, game: usize) -> Result<Option<Attempt>, Halt> {
    let mut walk = study.player.lab.start(study.steering(game))?;
    let mut next = study.player.open(&mut walk)?;
    let met = |walk: &Walk, character| walk.characters().filter(|&it| it == character).count();
    let mut from = None;
    while let Next::Asked(question) = next {
        let (character, nth, here) = (question.character, met(&walk, question.character), walk.here());
        if walk.rounds.len() + 1 >= study.player.length {
            break;
        }
        if nth >= scenario.answers_for(character) {
            next = study.player.play_round(&mut walk, question)?;
            continue;
        }
        let Question { amount, answer, .. } = question;
        let round = Round { character, amount, answer, opened: here, asked: here, answered: here };
        let rounds = [&walk.rounds[..], std::slice::from_ref(&round)].concat();
        let given = |it| met(&walk, it) + usize::from(it == character);
        let is_last = Character::ALL.into_iter().all(|it| given(it) >= scenario.answers_for(it));
        let is_suited = scenario.smaug.get(nth).filter(|it| character == Character::Smaug && it.amount.is_none());
        // Past half of the games, any amount has to do.
        let is_suited = game > MOST_GAMES / 2 || is_suited.is_none_or(|payment| payment.suits(amount.unwrap_or(0)));
        if !is_suited || (is_last && parts(scenario, &rounds, 0).is_none()) {
            break;
        }
        study.player.give(&mut walk, &Question::of(&round, lines(study, scenario, &round, nth)))?;
        let from = *from.get_or_insert(here);
        let outcome = outcome(study, &mut walk, character)?;
        if is_last || outcome == Outcome::Refused {
            return Ok(Some(Attempt { outcome, walk, from }));
        }
        next = study.player.open(&mut walk)?;
    }
    Ok(None)
}

fn outcome(study: &Study<'_>, walk: &mut Walk, character: Character) -> Result<Outcome, Halt> {
    for _ in 0..MOST_PAUSES {
        let prompt = || study.player.memory.by_prompt(walk).cloned();
        match study.player.recognise(walk).or_else(prompt).filter(|_| walk.is_waiting()) {
            Some(Kind::Pause(key)) => study.player.lab.say(walk, &key)?,
            Some(Kind::Question(next)) if next == character => return Ok(Outcome::Unclear),
            Some(Kind::Question(_)) => return Ok(Outcome::Accepted),
            _ if walk.is_waiting()
                && Character::ALL.iter().any(|it| walk.screen().prompt().is_some_and(|line| it.has_task_in(line))) =>
            {
                return Ok(Outcome::Unclear);
            }
            _ => break,
        }
    }
    Ok(Outcome::Refused)
}
