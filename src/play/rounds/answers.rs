//! What a player has to be told about a game's questions and their answers.

use super::ShownNumber;
use crate::play::reading::ScreenText;
use crate::play::{Character, GamePath, Round};

/// An answer that can be given in any game that shows a similar screen.
pub trait Move {
    fn lines(&self, path: &GamePath) -> Vec<String>;

    /// The number on the screen that it follows from.
    fn amount(&self, _path: &GamePath) -> Option<u64> {
        None
    }
}

impl Move for &str {
    fn lines(&self, _path: &GamePath) -> Vec<String> {
        vec![self.to_string()]
    }
}

/// A game's right and wrong answers, in the forms that one program has been seen to take.
pub trait AnswerBook: Clone + Default {
    const ROUNDS: usize;
    const CHARACTERS: &[Character];
    /// Lines that some question would tell from Enter, though a pause would not.
    const PROBES: &[&str];

    fn right(&self, character: Character, path: &GamePath, amount: Option<u64>) -> Vec<String>;

    fn wrong(&self, round: &Round) -> Round;

    /// Whether a character who [can run out](Character::can_run_out) may have no right answer left.
    fn has_run_out(&self, path: &GamePath) -> bool;

    /// Whether the answers that are right at one point are right at a like point of another game.
    fn carries_over(&self, point: &GamePath, other: &GamePath) -> bool;

    /// Whether a number is too rare on a screen to be anything but the amount.
    fn stands_out(value: u64) -> bool;

    /// How much speaks against a number being the amount, from 0 to 4.
    fn doubt(number: &ShownNumber) -> u32;

    /// An answer, to start a sentence with.
    fn describe(round: &Round) -> String;

    fn likeliest(screen: &ScreenText) -> Option<Character> {
        Character::suggested(Self::CHARACTERS, screen).first().copied()
    }

    fn any_task_asked(screen: &ScreenText) -> bool {
        Self::CHARACTERS.iter().any(|character| screen.asks(character.task))
    }
}
