//! Checks that a refused answer ends the game at once, with a message of its own.

use std::collections::HashSet;

use super::answers::{Attempt, broke_down, has_broken_down};
use super::blame::blocked;
use super::ending::{Ending, losers_lines};
use super::outcome::{Model, Outcome};
use crate::reference::referee::playing::{Halt, Kind, Proof, Study, Walk};
use crate::reference::referee::reading::screen::{differ, has_words, shape};
use crate::reference::referee::reading::vocabulary::{AGAIN, LOST};
use crate::reference::referee::verdict::{LastRound, Verdict, fail, pass_noting};

const MOST_WAITS: usize = 4;

pub fn judge(study: &mut Study<'_>, model: Model<'_>, attempt: &Attempt) -> Result<Verdict, Halt> {
    let answered = attempt.walk.opened();
    let mut walk = attempt.walk.until(answered);
    if asks_again(study, model, &walk)? {
        return Ok(went_on(&walk));
    }
    if offers_to_resume(study, &walk)? {
        return Ok(went_on(&walk));
    }
    let mut ending = walk.clone();
    for _ in 0..MOST_WAITS {
        if !walk.is_waiting() {
            break;
        }
        if is_question(study, model, &walk)? {
            if walk.here() == answered || !is_new_game(study, &walk)? {
                return Ok(went_on(&walk));
            }
            break;
        }
        ending = walk.clone();
        // An offer may be answered in any way, and an error that Enter then meets is none of the loss's.
        study.player.lab.say(&mut walk, "")?;
        if !walk.is_waiting() && walk.trouble().is_none() {
            ending = walk.clone();
        }
    }
    if has_broken_down(&ending) {
        return Ok(broke_down(&Attempt { walk: ending, ..*attempt }));
    }
    Ok(message(study, &ending))
}

pub fn went_on(walk: &Walk) -> Verdict {
    let message = "A wrong answer should end the game at once, but the game went on.";
    fail("went on after a wrong answer", message, LastRound(walk))
}

/// Whether the right answer, given now, still gets the player through.
fn asks_again(study: &Study<'_>, model: Model<'_>, walk: &Walk) -> Result<bool, Halt> {
    if !walk.is_waiting() || model.next().is_none() {
        return Ok(false);
    }
    let gets_through = |answer| Ok::<_, Halt>(model.has_moved_on(study, &model.follow(study, walk, answer)?));
    Ok(gets_through(model.round().answer.clone())? && !gets_through(model.wrong_answer(study))?)
}

/// Whether a yes leads to a win without a new game.
fn offers_to_resume(study: &mut Study<'_>, walk: &Walk) -> Result<bool, Halt> {
    if !walk.is_waiting() || !walk.screen().prompt().is_some_and(|prompt| prompt.contains("y/n")) {
        return Ok(false);
    }
    let mut onward = walk.clone();
    study.player.lab.say(&mut onward, "y")?;
    let is_asked = onward.is_waiting() && matches!(study.player.recognise(&onward), Some(Kind::Question(_)));
    Ok(is_asked && study.play(onward).map(|rest| study.is_won(&rest))?)
}

fn is_question(study: &mut Study<'_>, model: Model<'_>, walk: &Walk) -> Result<bool, Halt> {
    let character = match study.player.recognise(walk) {
        Some(Kind::Question(character)) => Some(character),
        _ => model.next().filter(|_| model.has_moved_on(study, walk)).map(|next| next.character),
    };
    let Some(character) = character else { return Ok(false) };
    // An offer to play again can share a prompt with a question.
    Ok(study.player.proof(character) < Proof::Parted || study.player.identify(walk, Some(character))?.is_some())
}

/// Whether a whole game follows, and not just the rest of the old one.
fn is_new_game(study: &mut Study<'_>, walk: &Walk) -> Result<bool, Halt> {
    let rest = study.play(Walk { rounds: Vec::new(), ..walk.clone() })?;
    let was_offered = || walk.screens_from(walk.opened()).filter_map(|it| it.prompt()).any(|it| AGAIN.within(it));
    Ok(rest.count() >= study.player.length
        || (!rest.has_ended() && was_offered())
        || rest.count() + walk.rounds.len() > study.player.length + 1)
}

/// Judges the words that a lost game ends with.
pub fn message(study: &Study<'_>, walk: &Walk) -> Verdict {
    let fail = |label, message| fail(label, message, LastRound(walk));
    let lost: HashSet<_> = walk.aftermath().map(shape).collect();
    let mut ordinary = study.mid_game_lines();
    for ending in Ending::of_wins(study) {
        if ending.shares_its_message(&lost) {
            return fail("a loser is told of a win", "After a wrong answer the game also shows its winning message.");
        }
        ordinary.extend(ending.lines.iter().map(|line| shape(line.text)));
    }
    let said = Ending::of(walk, &HashSet::new());
    let is_own = |text: &str| has_words(text) && !ordinary.contains(&shape(text));
    if said.is_picture(&ordinary) || said.lines.iter().any(|line| LOST.within(line.text) || is_own(line.text)) {
        return Verdict::PASS;
    }
    fail("no losing message", "The game ends after a wrong answer, but nothing tells the player that it was lost.")
}

/// A wrong answer to the last question loses like any other, though the game would end there anyway.
pub fn last_round(study: &mut Study<'_>) -> Result<Verdict, Halt> {
    if !study.player.lab.repeatable {
        return Ok(pass_noting("The game cannot be made to repeat, so a loss was not tried in its last round."));
    }
    let is_testable = |walk: &Walk| walk.characters().last().is_some_and(|it| study.player.proof(it) > Proof::None);
    let Some(game) = study.wins().find(|game| is_testable(&game.walk)).cloned() else { return Ok(blocked(study)) };
    let model = Model { game: &game, index: game.count() - 1 };
    let walk = model.follow(study, &model.spot(), model.wrong_answer(study))?;
    let typed = [model.wrong_answer(study), model.round().answer.clone()].concat().join(" ").to_lowercase();
    if differ(&walk.aftermath_words(), &game.walk.aftermath_words(), &typed) {
        return judge(study, model, &Attempt { outcome: Outcome::Refused, walk, from: model.round().asked });
    }
    // The two endings are one. If it is the losing one, the fault is the winning message's.
    let losing = losers_lines(study)?;
    if Ending::of(&walk, &study.mid_game_lines())
        .lines
        .iter()
        .all(|line| line.is_time || losing.contains(&shape(line.text)))
        && !losing.is_empty()
    {
        return Ok(message(study, &walk));
    }
    let message = "A wrong answer in the last round should lose, but the game ends as it does after a right one.";
    Ok(fail("a wrong last answer wins", message, LastRound(&walk)))
}
