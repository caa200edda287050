//! Takes an ending apart, and checks that a won game says so.

use std::collections::HashSet;

use super::blame::blocked;
use super::outcome::Model;
use crate::reference::referee::character::Character;
use crate::reference::referee::playing::{Halt, Proof, Question, Study, Walk};
use crate::reference::referee::reading::numbers::numbers;
use crate::reference::referee::reading::screen::{has_words, shape};
use crate::reference::referee::reading::vocabulary::{FAREWELL, LOST, MINUTES, SECONDS, SUCCEEDED, WON};
use crate::reference::referee::verdict::{LastRound, Status, Verdict, fail, review};

/// So many different lines without words are a picture, or large letters.
pub const PICTURE_LINES: usize = 3;
const MOST_WINS: usize = 8;

/// What is shown after a game's last answer, but not after the others.
pub struct Ending<'a> {
    pub walk: &'a Walk,
    pub lines: Vec<Line<'a>>,
}

pub struct Line<'a> {
    pub text: &'a str,
    /// The program waited after it.
    pub is_prompt: bool,
    pub is_time: bool,
}

impl Line<'_> {
    pub fn could_announce_a_win(&self) -> bool {
        let is_message = has_words(self.text) && !self.is_prompt && !self.is_time;
        is_message || WON.spelled_within(self.text) || SUCCEEDED.within(self.text)
    }
}

impl<'a> Ending<'a> {
    pub fn of(walk: &'a Walk, mid_game: &HashSet<u64>) -> Self {
        let mut lines = Vec::new();
        for step in &walk.steps[walk.opened()..] {
            let count = step.screen.lines().count();
            for (number, text) in (1..).zip(step.screen.lines()).filter(|(_, text)| !mid_game.contains(&shape(text))) {
                let mut labels = numbers(text).into_iter().map(|number| text[number.span.end..].trim_start());
                let is_time = labels.any(|label| SECONDS.start(label) || MINUTES.start(label));
                lines.push(Line { text, is_prompt: step.ending.is_none() && number == count, is_time });
            }
        }
        Self { walk, lines }
    }

    pub fn of_wins(study: &'a Study<'_>) -> Vec<Self> {
        let mid_game = study.mid_game_lines();
        let mut endings: Vec<_> = study.wins().take(MOST_WINS).map(|game| Self::of(&game.walk, &mid_game)).collect();
        // In any language, the time is in the line whose numbers change from game to game.
        let all: Vec<_> =
            endings.iter().flat_map(|ending| &ending.lines).map(|line| (shape(line.text), line.text)).collect();
        for line in endings.iter_mut().flat_map(|ending| &mut ending.lines) {
            let own = shape(line.text);
            line.is_time |= all.iter().any(|&(shape, text)| shape == own && text != line.text);
        }
        endings
    }

    /// Whether a loser, who is shown the lines of these shapes, gets this ending's winning message.
    ///
    /// With nothing that only a winner is told, either the loss or the win is at fault. Words only say which.
    pub fn shares_its_message(&self, lost: &HashSet<u64>) -> bool {
        let (shared, own): (Vec<_>, Vec<_>) = self.lines.iter().partition(|line| lost.contains(&shape(line.text)));
        let is_message =
            |line: &Line<'_>| line.could_announce_a_win() && !FAREWELL.within(line.text) && !LOST.within(line.text);
        own.iter().all(|line| !line.could_announce_a_win())
            && shared.iter().any(|line| WON.within(line.text) || (own.is_empty() && is_message(line)))
    }

    pub fn is_picture(&self, left_out: &HashSet<u64>) -> bool {
        let strokes = self.lines.iter().filter(|line| !has_words(line.text)).map(|line| shape(line.text));
        strokes.filter(|shape| !left_out.contains(shape)).collect::<HashSet<_>>().len() >= PICTURE_LINES
    }
}

/// The shapes of the lines that are shown after a wrong answer, whoever it is given to.
pub fn losers_lines(study: &mut Study<'_>) -> Result<HashSet<u64>, Halt> {
    let mut common: Option<HashSet<u64>> = None;
    for character in Character::ALL {
        let meetings =
            study.games.iter().flat_map(|game| (1..game.count()).map(move |next| Model { game, index: next - 1 }));
        let model = { meetings }.find(|model| model.round().character == character);
        let Some(model) = model.filter(|_| study.player.proof(character) > Proof::None) else { continue };
        let (spot, answer) = (model.spot(), model.wrong_answer(study));
        let question = Question::of(model.round(), answer);
        let Some(mut walk) = study.player.fork(&spot)? else { continue };
        study.player.give(&mut walk, &question)?;
        study.player.see_out(&mut walk)?;
        let lines = walk.aftermath().map(shape).filter(|line| common.as_ref().is_none_or(|it| it.contains(line)));
        common = Some(lines.collect());
    }
    Ok(common.unwrap_or_default())
}

pub fn win(study: &mut Study<'_>) -> Result<Verdict, Halt> {
    let losing = losers_lines(study)?;
    let status = |ending: &Ending<'_>| {
        let own: Vec<_> = ending.lines.iter().filter(|line| !losing.contains(&shape(line.text))).collect();
        // When a loser is told of a win too, that is charged to the loss.
        let is_said = ending.shares_its_message(&losing) || own.iter().any(|it| it.could_announce_a_win());
        match own.iter().any(|line| has_words(line.text) || line.is_time) {
            _ if is_said || ending.is_picture(&losing) => Status::Pass,
            true => Status::Review,
            false => Status::Fail,
        }
    };
    let endings = Ending::of_wins(study);
    let worst = |wanted| endings.iter().find(|ending| status(ending) == wanted).map(|ending| ending.walk);
    Ok(if let Some(walk) = worst(Status::Fail) {
        let message = "After the last round nothing tells the player that the game was won.";
        fail("no winning message", message, LastRound(walk))
    } else if let Some(walk) = worst(Status::Review) {
        let message = "A winner is shown only the time or a prompt. Does that say that the game was won?";
        review("winning message unclear", message, LastRound(walk))
    } else if endings.is_empty() {
        blocked(study)
    } else {
        Verdict::PASS
    })
}
