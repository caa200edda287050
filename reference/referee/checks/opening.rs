//! Checks what comes before the first round: the welcome, and the wait for Enter.

use std::collections::HashSet;

use super::prelude::*;

/// A line this long holds more than a request to press Enter.
const WORDS_IN_A_PREMISE: usize = 16;

/// Each game as far as its first question. Never empty, since no check is made unless a round was played.
fn openings(history: &GameHistory) -> Vec<(GamePath, Character)> {
    let firsts = history.games.iter().filter_map(|game| Some((&game.path, game.path.rounds.first()?)));
    firsts.map(|(path, first)| (path.until(first.asked), first.character)).collect()
}

pub fn welcome(history: &GameHistory) -> Ruling {
    let openings = openings(history);
    let (path, _) = &openings[0];
    let mid_game = history.mid_game_lines();
    let has_wait = path.here() > 0;
    let is_in = |path: &GamePath, line| path.screens_from(0).flat_map(ScreenText::lines).any(|it| shape(it) == line);
    let is_of_a_round = |line| mid_game.contains(&line) || !openings.iter().all(|(path, _)| is_in(path, line));
    let (mut sentences, mut strokes, mut prompts) = (Vec::new(), HashSet::new(), Vec::new());
    for (step, screen) in path.screens_from(0).enumerate().take(path.here().max(1)) {
        // All that comes before the first wait is the opening. A later screen may hold lines of the first round.
        let lines = screen.lines().filter(|line| (step == 0 && has_wait) || !is_of_a_round(shape(line)));
        let (mut worded, others): (Vec<_>, Vec<_>) = lines.partition(|line| has_words(line));
        if screen.prompt().is_some_and(|prompt| !has_wait || worded.last() == Some(&prompt)) {
            prompts.extend(worded.pop());
        }
        sentences.extend(worded);
        strokes.extend(others.into_iter().map(shape));
    }
    let greets = WELCOME.within(&path.steps[0].screen.text);
    let has_premise = prompts.iter().any(|prompt| words(prompt).count() >= WORDS_IN_A_PREMISE);
    if greets || has_premise || !sentences.is_empty() || strokes.len() >= PICTURE_LINES {
        PASS
    } else if prompts.is_empty() {
        let message = "The game should begin with a welcome and the premise, but nothing is said before it starts.";
        fail("no welcome", message, Since(path, 0))
    } else {
        let message = "Only a prompt comes before the game. Does it welcome the player and give the premise?";
        review("welcome unclear", message, Since(path, 0))
    }
}

pub fn start(history: &GameHistory) -> PlayResult<Ruling> {
    let openings = openings(history);
    let (path, _) = &openings[0];
    if path.here() == 0 || shows_first_round_at_once(history, &openings) {
        let message = "The game should wait for Enter before it starts, but the first round began \
                at once. To wait, read a line of input.";
        return Ok(fail("does not wait to start", message, Since(&path.until(0), 0)));
    }
    // Enter has to work only where it alone is asked for, and not a choice, a name or some text.
    let mut entered = path.until(path.here() - 1);
    if history.repeats() && entered.screen().prompt().is_some_and(asks_for_enter_alone) {
        history.player.driver.type_line(&mut entered, "")?;
        if !path.last().typed.is_empty() && entered.screen().prompt_shape() != path.screen().prompt_shape() {
            let message = "The game should start when Enter is pressed, but it did not.";
            return Ok(fail("Enter does not start it", message, Since(&entered, path.here() - 1)));
        }
    }
    let mut keys = path.steps[1..].iter().map(|step| step.typed.as_str());
    if keys.all(|key| key.chars().count() > 1 && !waits::USUAL_KEYS.contains(&key)) {
        let message = "The game waits before it starts, but for one particular word. Is that as good as Enter?";
        return Ok(review("starts on a word only", message, Since(path, 0)));
    }
    Ok(PASS)
}

fn asks_for_enter_alone(prompt: &str) -> bool {
    let Some((before, _)) = prompt.split_once("enter") else { return false };
    let sentence = before.rsplit(['.', '!', '?']).next().unwrap_or(before);
    let names_another_key = sentence.contains(|it: char| it.is_numeric() || it == '+');
    PAUSE.within(sentence) && words(sentence).count() == 1 && !names_another_key
}

/// Whether the first wait is only a pause within a round that has begun.
fn shows_first_round_at_once(history: &GameHistory, openings: &[(GamePath, Character)]) -> bool {
    let mid_game = history.mid_game_lines();
    let is_everywhere = |line: &str| openings.iter().all(|(path, _)| path.steps[0].screen.lines().any(|it| it == line));
    openings.iter().all(|(path, character)| {
        let mut lines = path.steps[0].screen.lines();
        lines.any(|line| character.is_named_in(line) && mid_game.contains(&shape(line)) && !is_everywhere(line))
    })
}
