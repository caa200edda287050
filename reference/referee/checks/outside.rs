//! Plays a scenario in a program that cannot be made to repeat, by starting games until one fits.
//!
//! With no right answer to compare it with, an answer counts as accepted when another question follows.

use super::blame::blocked;
use super::prelude::*;
use super::scenarios::{ruling, scripted_answer, scripted_rounds};
use crate::play::rounds::endings::{broke_down, has_broken_down, went_on};

const MOST_GAMES: usize = 400;
/// If in so many games no other character follows an answer, the question is being asked again.
const GAMES_TO_BE_SURE: usize = 40;
/// A wait that is not recognised may be a rare question, unless it comes in so many games.
const GAMES_AT_AN_UNKNOWN_WAIT: usize = 5;
const MOST_PAUSES: usize = 4;

pub fn judge(history: &mut GameHistory, scenario: &Scenario) -> PlayResult<Ruling> {
    let (mut unclear, mut unknown) = (0, 0);
    for game in 0..MOST_GAMES {
        let Some((reaction, ref path, from)) = attempt(history, scenario, game)? else { continue };
        let is_proved = path.characters().last().is_some_and(|it| history.player.refuses_at_once(it));
        unclear += usize::from(reaction == Reaction::Unclear);
        unknown += usize::from(reaction == Reaction::Refused && path.is_waiting());
        return Ok(match (scenario.expect, reaction) {
            (_, Reaction::Refused) if path.is_waiting() && unknown < GAMES_AT_AN_UNKNOWN_WAIT => continue,
            (Expect::Lose | Expect::End, Reaction::Unclear) if unclear < GAMES_TO_BE_SURE => continue,
            (Expect::End, Reaction::Unclear) => went_on(path),
            _ if !is_proved => {
                let message = "The game cannot be made to repeat, and from the outside it was not seen to tell this \
                               character's right answers from wrong ones.";
                unplayable(message, Since(path, from))
            }
            (Expect::End, Reaction::Refused) => endings::message(history, path),
            (Expect::Lose, Reaction::Refused) if has_broken_down(path) => broke_down::<KnownAnswers>(path),
            _ => ruling(history, scenario, reaction, path, from),
        });
    }
    Ok(blocked(history))
}

/// The reaction to the last answer given, the game, and the step of the first answer. `None` if the game does not fit.
fn attempt(
    history: &mut GameHistory,
    scenario: &Scenario,
    game: usize,
) -> PlayResult<Option<(Reaction, GamePath, usize)>> {
    let mut path = history.player.driver.start(history.steering(game))?;
    let mut next = next_question(&mut history.player, &mut path)?;
    let met = |path: &GamePath, character| path.characters().filter(|&it| it == character).count();
    let mut from = None;
    while let Next::Asked(question) = next {
        let (character, nth, here) = (question.character, met(&path, question.character), path.here());
        if path.rounds.len() + 1 >= history.player.length {
            break;
        }
        if nth >= scenario.answers_for(character) {
            next = play_round(&mut history.player, &mut path, question)?;
            continue;
        }
        let rounds = [&path.rounds[..], std::slice::from_ref(&question)].concat();
        let given = |it| met(&path, it) + usize::from(it == character);
        let is_last = CHARACTERS.into_iter().all(|it| given(it) >= scenario.answers_for(it));
        let payment = scenario.smaug.get(nth).filter(|it| character == SMAUG && it.amount.is_none());
        // Past half of the games, any amount has to do.
        let is_suited = game > MOST_GAMES / 2 || payment.is_none_or(|it| it.suits(question.amount.unwrap_or(0)));
        if !is_suited || (is_last && scripted_rounds(scenario, &rounds, 0).is_none()) {
            break;
        }
        history.player.answer(&mut path, scripted_answer(history, scenario, &question, nth))?;
        let from = *from.get_or_insert(here);
        let reaction = reaction(history, &mut path, character)?;
        if is_last || reaction == Reaction::Refused {
            return Ok(Some((reaction, path, from)));
        }
        next = next_question(&mut history.player, &mut path)?;
    }
    Ok(None)
}

fn reaction(history: &GameHistory, path: &mut GamePath, character: Character) -> PlayResult<Reaction> {
    for _ in 0..MOST_PAUSES {
        let prompt = || history.player.memory.by_prompt(path).cloned();
        match history.player.recognise(path).or_else(prompt).filter(|_| path.is_waiting()) {
            Some(Wait::Pause(key)) => history.player.driver.type_line(path, &key)?,
            Some(Wait::Question(next)) if next == character => return Ok(Reaction::Unclear),
            Some(Wait::Question(_)) => return Ok(Reaction::Accepted),
            _ if path.is_waiting() && KnownAnswers::any_task_asked(path.screen()) => return Ok(Reaction::Unclear),
            _ => break,
        }
    }
    Ok(Reaction::Refused)
}
