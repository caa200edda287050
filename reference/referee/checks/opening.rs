//! Checks what comes before the first round: the welcome, and the wait for Enter.

use std::collections::HashSet;

use super::blame::blocked;
use super::ending::PICTURE_LINES;
use crate::reference::referee::character::Character;
use crate::reference::referee::playing::{Halt, Study, USUAL_KEYS, Walk};
use crate::reference::referee::reading::screen::{has_words, shape, words};
use crate::reference::referee::reading::vocabulary::{PAUSE, WELCOME};
use crate::reference::referee::verdict::{Since, Verdict, fail, review};

/// A line this long holds more than a request to press Enter.
const WORDS_IN_A_PREMISE: usize = 16;

/// Each game as far as its first question.
fn openings(study: &Study<'_>) -> Vec<(Walk, Character)> {
    let firsts = study.games.iter().filter_map(|game| Some((&game.walk, game.walk.rounds.first()?)));
    firsts.map(|(walk, first)| (walk.until(first.asked), first.character)).collect()
}

pub fn welcome(study: &Study<'_>) -> Verdict {
    let openings = openings(study);
    let Some((walk, _)) = openings.first() else { return blocked(study) };
    let mid_game = study.mid_game_lines();
    let has_wait = walk.here() > 0;
    let (mut sentences, mut strokes, mut prompts) = (Vec::new(), HashSet::new(), Vec::new());
    for (step, screen) in walk.screens_from(0).enumerate().take(walk.here().max(1)) {
        let is_of_a_round = |line: &&str| {
            let is_in = |other: &Walk| other.screens_from(0).any(|it| it.lines().any(|it| shape(it) == shape(line)));
            (step > 0 || !has_wait) && (mid_game.contains(&shape(line)) || !openings.iter().all(|(it, _)| is_in(it)))
        };
        let (mut worded, others): (Vec<_>, Vec<_>) =
            screen.lines().filter(|it| !is_of_a_round(it)).partition(|it| has_words(it));
        if screen.prompt().is_some_and(|prompt| !has_wait || worded.last() == Some(&prompt)) {
            prompts.extend(worded.pop());
        }
        sentences.extend(worded);
        strokes.extend(others.into_iter().map(shape));
    }
    let greets = WELCOME.within(walk.steps[0].screen.text());
    let has_premise = prompts.iter().any(|prompt| words(prompt).count() >= WORDS_IN_A_PREMISE);
    if greets || has_premise || !sentences.is_empty() || strokes.len() >= PICTURE_LINES {
        Verdict::PASS
    } else if prompts.is_empty() {
        let message = "The game should begin with a welcome and the premise, but nothing is said before it starts.";
        fail("no welcome", message, Since(walk, 0))
    } else {
        let message = "Only a prompt comes before the game. Does it welcome the player and give the premise?";
        review("welcome unclear", message, Since(walk, 0))
    }
}

pub fn start(study: &Study<'_>) -> Result<Verdict, Halt> {
    let openings = openings(study);
    let Some((walk, _)) = openings.first() else { return Ok(blocked(study)) };
    if walk.here() == 0 || shows_first_round_at_once(study, &openings) {
        let message = "The game should wait for Enter before it starts, but the first round began at once.";
        return Ok(fail("does not wait to start", message, Since(&walk.until(0), 0)));
    }
    // Enter need not do where a choice, a name or some text is asked for.
    let mut entered = walk.until(walk.here() - 1);
    if study.player.lab.repeatable && entered.screen().prompt().is_some_and(asks_for_enter_alone) {
        study.player.lab.say(&mut entered, "")?;
        if !walk.last().typed.is_empty() && entered.screen().prompt().map(shape) != walk.screen().prompt().map(shape) {
            let message = "The game should start when Enter is pressed, but it did not.";
            return Ok(fail("Enter does not start it", message, Since(&entered, walk.here() - 1)));
        }
    }
    let mut keys = walk.steps[1..].iter().map(|step| step.typed.as_str());
    if keys.all(|key| key.chars().count() > 1 && !USUAL_KEYS.contains(&key)) {
        let message = "The game waits before it starts, but for one particular word. Is that as good as Enter?";
        return Ok(review("starts on a word only", message, Since(walk, 0)));
    }
    Ok(Verdict::PASS)
}

fn asks_for_enter_alone(prompt: &str) -> bool {
    let Some((before, _)) = prompt.split_once("enter") else { return false };
    let sentence = before.rsplit(['.', '!', '?']).next().unwrap_or(before);
    PAUSE.within(sentence)
        && words(sentence).count() == 1
        && !sentence.contains(|it: char| it.is_numeric() || it == '+')
}

/// Whether the first wait is only a pause within a round that has begun.
fn shows_first_round_at_once(study: &Study<'_>, openings: &[(Walk, Character)]) -> bool {
    let mid_game = study.mid_game_lines();
    let is_everywhere = |line: &str| openings.iter().all(|(walk, _)| walk.steps[0].screen.lines().any(|it| it == line));
    openings.iter().all(|(walk, character)| {
        let mut lines = walk.steps[0].screen.lines();
        lines.any(|line| character.is_named_in(line) && mid_game.contains(&shape(line)) && !is_everywhere(line))
    })
}
