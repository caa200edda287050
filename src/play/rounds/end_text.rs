//! Takes apart what a game says at its end.

use std::collections::HashSet;

use super::pauses::finish_ending;
use super::{History, Rulebook};
use crate::play::reading::{FAREWELL, LOST, SUCCEEDED, WON, duration, has_words, shape};
use crate::play::{GamePath, PlayResult, Round};

/// So many different lines without words are a picture, or large letters.
pub const PICTURE_LINES: usize = 3;
const MOST_WINS: usize = 8;

/// What is shown after a game's last answer, but not after the others.
pub struct EndText<'a> {
    pub path: &'a GamePath,
    pub lines: Vec<EndLine<'a>>,
}

pub struct EndLine<'a> {
    pub text: &'a str,
    /// The program waited after it.
    pub is_prompt: bool,
    pub is_time: bool,
}

impl EndLine<'_> {
    pub fn could_announce_a_win(&self) -> bool {
        // A sentence of its own may share the time's line.
        let mut sentences = self.text.split_inclusive(['!', '！']).filter(|it| it.ends_with(['!', '！']));
        let exclaims = sentences.any(|it| has_words(it) && !it.contains(char::is_numeric));
        let is_message = has_words(self.text) && !self.is_prompt && (!self.is_time || exclaims);
        is_message || WON.spelled_within(self.text) || SUCCEEDED.within(self.text)
    }
}

impl<'a> EndText<'a> {
    pub fn of(path: &'a GamePath, mid_game: &HashSet<u64>) -> Self {
        let mut lines = Vec::new();
        for step in &path.steps[path.opened()..] {
            let count = step.screen.lines().count();
            for (number, text) in (1..).zip(step.screen.lines()).filter(|(_, text)| !mid_game.contains(&shape(text))) {
                let is_prompt = step.ending.is_none() && number == count;
                lines.push(EndLine { text, is_prompt, is_time: duration::names_a_unit(text) });
            }
        }
        Self { path, lines }
    }

    pub fn of_wins<R: Rulebook>(history: &'a History<R>) -> Vec<Self> {
        let mid_game = history.mid_game_lines();
        let mut endings: Vec<_> = history.wins().take(MOST_WINS).map(|game| Self::of(&game.path, &mid_game)).collect();
        // In any language, the time is in the line whose numbers change from game to game.
        let all: Vec<_> = endings.iter().flat_map(|it| &it.lines).map(|line| (shape(line.text), line.text)).collect();
        for line in endings.iter_mut().flat_map(|ending| &mut ending.lines) {
            let own = shape(line.text);
            line.is_time |= all.iter().any(|&(shape, text)| shape == own && text != line.text);
        }
        endings
    }

    /// Whether a loser, who is shown lines of these shapes, also gets this ending's winning message.
    ///
    /// If no message is the winner's alone, either the loss or the win is at fault. The words decide which.
    pub fn shares_its_message(&self, lost: &HashSet<u64>) -> bool {
        let (shared, own): (Vec<_>, Vec<_>) = self.lines.iter().partition(|line| lost.contains(&shape(line.text)));
        let is_message = |it: &EndLine| it.could_announce_a_win() && !FAREWELL.within(it.text) && !LOST.within(it.text);
        own.iter().all(|line| !line.could_announce_a_win())
            && shared.iter().any(|line| WON.within(line.text) || (own.is_empty() && is_message(line)))
    }

    pub fn is_picture(&self, left_out: &HashSet<u64>) -> bool {
        let strokes = self.lines.iter().filter(|line| !has_words(line.text)).map(|line| shape(line.text));
        strokes.filter(|shape| !left_out.contains(shape)).collect::<HashSet<_>>().len() >= PICTURE_LINES
    }
}

/// The shapes of the lines that are shown after a wrong answer, whoever it is given to.
pub fn losers_lines<R: Rulebook>(history: &History<R>) -> PlayResult<HashSet<u64>> {
    let mut common: Option<HashSet<u64>> = None;
    for character in R::CHARACTERS.iter().copied().filter(|&it| history.player.is_proved(it)) {
        // After a game's last round the lines of its ending would be mixed in.
        let is_followed = |(game, round): &(&GamePath, &Round)| round.asked < game.last_asked();
        let Some((game, round)) = history.meetings(character).find(is_followed) else { continue };
        let Some(mut path) = history.player.fork(&game.until(round.asked))? else { continue };
        history.player.answer(&mut path, history.player.answers.wrong(round))?;
        finish_ending(&history.player, &mut path)?;
        let lines: HashSet<_> = path.lines_since_answer().map(shape).collect();
        common = Some(&lines & common.as_ref().unwrap_or(&lines));
    }
    Ok(common.unwrap_or_default())
}
