//! Checks how a game ends: a winner is told so, and a refused answer loses at once, with a message of its own.

use std::collections::HashSet;

use super::end_text::losers_lines;
use super::experiment::identify;
use super::pauses::finish_ending;
use super::{Baseline, EndText, History, Next, Rulebook, Wait, next_question, play_round};
use crate::play::reading::{AGAIN, LOST, differ, has_words, shape};
use crate::play::ruling::{LastRound, PASS, Ruling, Status, fail, review};
use crate::play::waits::asks_yes_or_no;
use crate::play::{GamePath, PlayResult};

const MOST_WAITS: usize = 4;
const GAMES_TO_REACH_THE_LAST_ROUND: usize = 40;

/// `None` if no game was won.
pub fn win<R: Rulebook>(history: &History<R>) -> PlayResult<Option<Ruling>> {
    let losing = losers_lines(history)?;
    let endings = EndText::of_wins(history);
    let mut ruling = PASS;
    for ending in &endings {
        let own: Vec<_> = ending.lines.iter().filter(|line| !losing.contains(&shape(line.text))).collect();
        // When a loser is told of a win too, that is charged to the loss.
        let is_said = ending.shares_its_message(&losing) || own.iter().any(|it| it.could_announce_a_win());
        if is_said || ending.is_picture(&losing) {
            continue;
        }
        if !own.iter().any(|line| has_words(line.text) || line.is_time) {
            let message = "After the last round nothing tells the player that the game was won.";
            return Ok(Some(fail("no winning message", message, LastRound(ending.path))));
        } else if ruling.status == Status::Pass {
            let message = "A winner is shown only the time or a prompt. Does that say that the game was won?";
            ruling = review("winning message unclear", message, LastRound(ending.path));
        }
    }
    Ok((!endings.is_empty()).then_some(ruling))
}

/// `refused` ends with an answer that the program did not accept.
pub fn judge_loss<R: Rulebook>(history: &mut History<R>, baseline: Baseline, refused: &GamePath) -> PlayResult<Ruling> {
    let answered = refused.opened();
    let mut path = refused.until(answered);
    if asks_again(history, baseline, &path)? || offers_to_resume(history, &path)? {
        return Ok(went_on(&path));
    }
    let mut ending = path.clone();
    while path.is_waiting() && path.here() < answered + MOST_WAITS {
        if is_question(history, baseline, &path)? {
            if path.here() == answered || !is_new_game(history, &path)? {
                return Ok(went_on(&path));
            }
            break;
        }
        ending = path.clone();
        // This may be an offer that does not expect Enter, so a crash that follows is not charged to the loss.
        history.player.driver.type_line(&mut path, "")?;
        if !path.is_waiting() && !path.has_trouble() {
            ending = path.clone();
        }
    }
    Ok(if has_broken_down(&ending) { broke_down::<R>(&ending) } else { message(history, &ending) })
}

/// A crash after the player was told of the loss is only an odd way to exit.
pub fn has_broken_down(path: &GamePath) -> bool {
    path.has_trouble() && !path.lines_since_answer().any(|line| LOST.within(line))
}

pub fn broke_down<R: Rulebook>(path: &GamePath) -> Ruling {
    let answer = path.rounds.last().map(R::describe).unwrap_or_default();
    let message = format!("{answer} is a wrong answer, so the game should say that the player lost.");
    fail("broke down on a wrong answer", &message, LastRound(path))
}

pub fn went_on(path: &GamePath) -> Ruling {
    let message = "A wrong answer should end the game at once, but the game went on. Leave \
                the game loop after the losing message.";
    fail("went on after a wrong answer", message, LastRound(path))
}

/// Whether the right answer, given now, still gets the player through.
fn asks_again<R: Rulebook>(history: &History<R>, baseline: Baseline, path: &GamePath) -> PlayResult<bool> {
    if !path.is_waiting() || baseline.next().is_none() {
        return Ok(false);
    }
    let gets_through = |answer| baseline.follow(history, path, answer).map(|it| baseline.has_moved_on(history, &it));
    Ok(gets_through(baseline.round().clone())? && !gets_through(history.player.answers.wrong(baseline.round()))?)
}

/// Whether a yes leads to a win without a new game.
fn offers_to_resume<R: Rulebook>(history: &mut History<R>, path: &GamePath) -> PlayResult<bool> {
    if !path.is_waiting() || !asks_yes_or_no(path.screen()) {
        return Ok(false);
    }
    let onward = history.player.driver.typed(path, "y")?;
    let is_asked = onward.is_waiting() && matches!(history.player.recognise(&onward), Some(Wait::Question(_)));
    Ok(is_asked && history.play(onward).map(|rest| history.is_won(&rest))?)
}

fn is_question<R: Rulebook>(history: &mut History<R>, baseline: Baseline, path: &GamePath) -> PlayResult<bool> {
    let character = match (history.player.recognise(path), baseline.next()) {
        (Some(Wait::Question(character)), _) => character,
        (_, Some(next)) if baseline.has_moved_on(history, path) => next.character,
        _ => return Ok(false),
    };
    // An offer to play again can share a prompt with a question.
    Ok(!history.player.refuses_at_once(character) || identify(&mut history.player, path, Some(character))?.is_some())
}

/// Whether a whole game follows, and not just the rest of the old one.
fn is_new_game<R: Rulebook>(history: &mut History<R>, path: &GamePath) -> PlayResult<bool> {
    let rest = history.play(path.as_new_game())?;
    let was_offered = || path.screens_from(path.opened()).any(|screen| screen.asks(AGAIN));
    Ok(rest.count() >= history.player.length
        || (!rest.has_ended() && was_offered())
        || rest.count() + path.rounds.len() > history.player.length + 1)
}

/// Judges the words that a lost game ends with.
pub fn message<R: Rulebook>(history: &History<R>, path: &GamePath) -> Ruling {
    let fail = |label, message| fail(label, message, LastRound(path));
    let lost: HashSet<_> = path.lines_since_answer().map(shape).collect();
    let mut ordinary = history.mid_game_lines();
    for ending in EndText::of_wins(history) {
        if ending.shares_its_message(&lost) {
            return fail(
                "a loser is told of a win",
                "After a wrong answer the game also shows its winning message. Skip that after a loss.",
            );
        }
        ordinary.extend(ending.lines.iter().map(|line| shape(line.text)));
    }
    let said = EndText::of(path, &HashSet::new());
    let is_own = |text: &str| has_words(text) && !ordinary.contains(&shape(text));
    if said.is_picture(&ordinary) || said.lines.iter().any(|line| LOST.within(line.text) || is_own(line.text)) {
        return PASS;
    }
    fail("no losing message", "The game ends after a wrong answer, but nothing tells the player that it was lost.")
}

/// A wrong answer to the last question loses like any other, though the game would end there anyway.
/// `None` if no game suits.
pub fn last_round<R: Rulebook>(history: &mut History<R>) -> PlayResult<Option<Ruling>> {
    if !history.repeats() {
        return last_round_from_outside(history);
    }
    let is_testable = |path: &GamePath| path.characters().last().is_some_and(|it| history.player.is_proved(it));
    let Some(game) = history.wins().find(|game| is_testable(&game.path)).cloned() else { return Ok(None) };
    let baseline = Baseline { game: &game, index: game.count() - 1 };
    let wrong = history.player.answers.wrong(baseline.round());
    let typed = [&wrong.answer[..], &baseline.round().answer].concat().join(" ").to_lowercase();
    let path = baseline.follow(history, &baseline.point(), wrong)?;
    if differ(&path.words_since_answer(), &game.path.words_since_answer(), &typed) {
        return judge_loss(history, baseline, &path).map(Some);
    }
    // A right and a wrong answer end alike. If that is the losing ending, the winning message is at fault.
    let (losing, ending) = (losers_lines(history)?, EndText::of(&path, &history.mid_game_lines()));
    if !losing.is_empty() && ending.lines.iter().all(|line| line.is_time || losing.contains(&shape(line.text))) {
        return Ok(Some(message(history, &path)));
    }
    let message = "A wrong answer in the last round should lose, but the game ends as it does after a right one.";
    Ok(Some(fail("a wrong last answer wins", message, LastRound(&path))))
}

/// With no right answer at the same point to compare it with, only the words of the ending are judged.
fn last_round_from_outside<R: Rulebook>(history: &mut History<R>) -> PlayResult<Option<Ruling>> {
    let games = if history.wins().next().is_some() { GAMES_TO_REACH_THE_LAST_ROUND } else { 0 };
    for game in 0..games {
        let mut path = history.player.driver.start(history.steering(game))?;
        let player = &mut history.player;
        let mut next = next_question(player, &mut path)?;
        while let Next::Asked(question) = next {
            if path.rounds.len() + 1 < player.length {
                next = play_round(player, &mut path, question)?;
            } else if player.refuses_at_once(question.character) {
                player.answer(&mut path, player.answers.wrong(&question))?;
                finish_ending(player, &mut path)?;
                return Ok(Some(if has_broken_down(&path) { broke_down::<R>(&path) } else { message(history, &path) }));
            } else {
                break;
            }
        }
    }
    Ok(None)
}
