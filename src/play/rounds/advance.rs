//! Plays a game as well as it can be played, from one question to the next.
//!
//! A question that is recognised is answered from memory. If the game then does not go on, that round is
//! played again as an experiment, so that a mistake of the player's is never taken for the program's.

use std::time::Duration;

use super::experiment::identify;
use super::pauses::{asks_for_enter, classify, is_plain_pause};
use super::player::Player;
use super::{Finish, Next, Rulebook, Wait};
use crate::play::reading::shape;
use crate::play::{Character, GamePath, PlayResult, Round};

const MOST_WAITS_BETWEEN_ROUNDS: usize = 16;
/// After so many rounds that no answer could win, the next loss to that character is not looked into.
const MOST_FAILED_RETESTS: usize = 3;
const ENDED: Next = Next::Finished(Finish::Ended);

/// Answers a question, and goes as far as the next.
pub fn play_round<R: Rulebook>(player: &mut Player<R>, path: &mut GamePath, question: Round) -> PlayResult<Next> {
    let (point, character, repeats) = (path.clone(), question.character, player.driver.repeats);
    player.answer(path, question.clone())?;
    let is_over = match pass_waits(player, path, question.tested)? {
        Some(Next::Finished(Finish::Ended)) => true,
        None => false,
        Some(next) => return Ok(next),
    };
    let count = path.rounds.len();
    let is_known = |line| player.endings.contains(&(count, shape(line)));
    if is_over && path.lines_since_answer().next().is_some() && path.lines_since_answer().all(is_known) {
        return Ok(Next::Finished(Finish::ProvedEnd));
    }
    let was_unwinnable = character.can_run_out && player.answers.has_run_out(&point);
    if was_unwinnable || (player.answers.has_run_out(path) && count < player.length.min(R::ROUNDS)) {
        return Ok(Next::Finished(Finish::Abandoned));
    }
    let is_full = is_over && count >= player.length;
    if repeats && question.tested {
        player.endings.extend(path.lines_since_answer().map(|line| (count, shape(line))));
        return Ok(Next::Finished(Finish::ProvedEnd));
    } else if !repeats && !is_over {
        return next_question(player, path);
    } else if !repeats && is_full {
        return Ok(ENDED);
    }

    let is_hopeless =
        player.assumed.contains(&character) || player.failed_retests[character.index] >= MOST_FAILED_RETESTS;
    match if is_hopeless { None } else { identify(player, &point, Some(character))? } {
        Some(proved) if repeats => {
            *path = point;
            return play_round(player, path, proved);
        }
        Some(proved) if proved.answer == question.answer => return Ok(ENDED),
        // The game is gone, and with another answer than the proved one it shows nothing.
        Some(_) => return Ok(Next::Finished(Finish::Abandoned)),
        None => player.failed_retests[character.index] += 1,
    }
    if is_full {
        return Ok(ENDED);
    }
    // A character who takes any answer cannot be proved, though the game goes on after him.
    if !is_over
        && is_plain_pause(player, path)?
        && let next @ Next::Asked(_) = next_question(player, path)?
    {
        return Ok(next);
    }
    if path.is_waiting() && is_hopeless {
        player.memory.learn(path, Wait::Closing);
    }
    Ok(Next::Finished(Finish::Stuck))
}

/// Goes as far as the next question, learning any wait on the way.
pub fn next_question<R: Rulebook>(player: &mut Player<R>, path: &mut GamePath) -> PlayResult<Next> {
    Ok(pass_waits(player, path, true)?.unwrap_or(Next::Finished(Finish::DeadEnd)))
}

/// Goes through pauses to the next question. If the last answer is not known to be right, a new wait that
/// is no question may be what follows a loss, and gives `None`.
fn pass_waits<R: Rulebook>(
    player: &mut Player<R>,
    path: &mut GamePath,
    answer_was_right: bool,
) -> PlayResult<Option<Next>> {
    let is_late = path.rounds.len() >= player.length;
    for _ in 0..MOST_WAITS_BETWEEN_ROUNDS {
        if !path.is_waiting() {
            return Ok(Some(ENDED));
        }
        let is_doubted = |it: &Wait| matches!(*it, Wait::Question(it) if player.careful && can_test(player, path, it));
        let wait = match player.recognise(path).filter(|wait| !is_doubted(wait)) {
            Some(Wait::Question(character)) => return recall(player, path, character).map(Some),
            Some(wait) => wait,
            None if is_late && !player.careful && player.is_safe_to_guess() && task_asked::<R>(path).is_none() => break,
            None => {
                let is_pause = !is_late && is_plain_pause(player, path)?;
                // While a character is missing, what looks like a pause may be his question.
                if (!is_pause || !player.assumed.is_empty())
                    && let Some(question) = discover(player, path)?
                {
                    return Ok(Some(Next::Asked(question)));
                }
                let wait = match is_pause {
                    _ if is_late => break,
                    _ if !answer_was_right => return Ok(None),
                    true if path.rounds.is_empty() => Wait::Opening(String::new()),
                    true => Wait::Pause(String::new()),
                    false if player.answers.has_run_out(path) => {
                        return Ok(Some(Next::Finished(Finish::Abandoned)));
                    }
                    false => classify(player, path)?,
                };
                if let (Wait::DeadEnd, &[character], 1..) = (&wait, &player.assumed[..], path.here()) {
                    return Ok(Some(Next::Asked(assume(player, path, character))));
                }
                player.memory.learn(path, wait.clone());
                wait
            }
        };
        match wait {
            Wait::Opening(key) => player.driver.type_after(path, Duration::from_secs(path.delays.opening), &key)?,
            Wait::Pause(key) => player.driver.type_line(path, &key)?,
            Wait::DeadEnd => break,
            _ => return Ok(Some(ENDED)),
        }
    }
    Ok(Some(if is_late { ENDED } else { Next::Finished(Finish::DeadEnd) }))
}

fn can_test<R: Rulebook>(player: &Player<R>, path: &GamePath, character: Character) -> bool {
    !player.assumed.contains(&character) && (!character.can_run_out || !player.answers.has_run_out(path))
}

/// The question on a screen that looks like a character's, unless it is the ending after all.
fn recall<R: Rulebook>(player: &mut Player<R>, path: &GamePath, character: Character) -> PlayResult<Next> {
    let is_one_too_many = path.rounds.len() == player.length && player.driver.repeats;
    let needs_proof = is_one_too_many && can_test(player, path, character);
    if let Some(question) = player.remembered(path, character).filter(|_| !needs_proof) {
        return Ok(Next::Asked(question));
    }
    let is_question = !is_one_too_many || task_asked::<R>(path) == Some(character);
    let proved = identify(player, path, Some(character))?;
    Ok(proved.or_else(|| is_question.then(|| player.guess(path, character))).map_or(ENDED, Next::Asked))
}

/// The question on a screen that is new.
fn discover<R: Rulebook>(player: &mut Player<R>, path: &GamePath) -> PlayResult<Option<Round>> {
    let is_in_time = path.rounds.len() < player.length || task_asked::<R>(path).is_some();
    let could_be_question = is_in_time && path.here() > 0 && !asks_for_enter::<R>(path.screen());
    let proved = identify(player, path, None)?;
    if proved.is_some() || !could_be_question {
        return Ok(proved);
    }
    let character = match task_asked::<R>(path) {
        // A known character who takes no answer here is still that character.
        Some(known) if player.is_proved(known) && classify(player, path)? == Wait::DeadEnd => Some(known),
        _ => Character::suggested(R::CHARACTERS, path.screen()).into_iter().find(|it| player.assumed.contains(it)),
    };
    Ok(character.map(|character| assume(player, path, character)))
}

/// Takes a wait for a character's question, without proof.
fn assume<R: Rulebook>(player: &mut Player<R>, path: &GamePath, character: Character) -> Round {
    player.memory.learn(path, Wait::Question(character));
    let question = player.guess(path, character);

    if let Some(amount) = question.amount.filter(|amount| R::stands_out(*amount)) {
        player.memory.learn_amount(path, amount);
    }
    question
}

/// The character whose task the last lines of the screen speak of.
fn task_asked<R: Rulebook>(path: &GamePath) -> Option<Character> {
    R::likeliest(path.screen()).filter(|it| path.screen().lines().rev().take(3).any(|line| it.has_task_in(line)))
}
