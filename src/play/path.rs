//! One way through one game. A clone of it marks a point to come back to.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use super::Character;
use super::reading::{ScreenText, WordSet};
use crate::common::hash;
use crate::judge::Finding;
use crate::run::{Draw, Ending, Steering};

/// A line typed, and what came of it.
#[derive(Debug)]
pub struct GameStep {
    /// The time that was let pass before typing.
    pub idle: Duration,
    pub typed: String,
    pub screen: ScreenText,
    pub ending: Option<Ending>,
    /// The crash or the limit that ended the game. Only a verdict looks inside.
    pub trouble: Option<Box<Finding>>,
    pub clock: Duration,
    pub(super) draws: OnceCell<Vec<Draw>>,
    /// The steps that have been taken from here.
    pub(super) onward: RefCell<Vec<Rc<GameStep>>>,
}

/// A question and its answer, which may be still to be typed. The positions are indices of steps.
#[derive(Debug, Clone)]
pub struct Round {
    pub character: Character,
    /// The number on the screen that the answer follows from.
    pub amount: Option<u64>,
    pub answer: Vec<String>,
    /// The answer was proved right at this very point.
    pub tested: bool,
    /// The first screen after the round before.
    pub opened: usize,
    pub asked: usize,
    /// The screen after the whole answer.
    pub answered: usize,
}

impl Round {
    pub fn with(&self, answer: Vec<String>) -> Self {
        Self { answer, tested: false, ..self.clone() }
    }
}

/// How slowly a game is played, in seconds.
#[derive(Debug, Clone, Copy, Default)]
pub struct Delays {
    /// At each wait before the first round.
    pub opening: u64,
    /// At least this long in each round.
    pub round: u64,
}

#[derive(Debug, Clone)]
pub struct GamePath {
    pub steering: Rc<Steering>,
    /// Never empty: the first is the program's start.
    pub steps: Vec<Rc<GameStep>>,
    pub rounds: Vec<Round>,
    pub delays: Delays,
}

impl GamePath {
    pub fn here(&self) -> usize {
        self.steps.len() - 1
    }

    pub fn last(&self) -> &Rc<GameStep> {
        &self.steps[self.here()]
    }

    pub fn screen(&self) -> &ScreenText {
        &self.last().screen
    }

    pub fn is_waiting(&self) -> bool {
        self.last().ending.is_none()
    }

    /// Whether it waits again, having printed something.
    pub fn asks_for_more(&self) -> bool {
        self.is_waiting() && !self.screen().is_blank()
    }

    /// Stands for the last exchange: the prompt, the very line that was typed at it, and the reply.
    pub fn situation(&self) -> u64 {
        let prompt = self.steps.iter().nth_back(1).map(|step| step.screen.prompt_shape());
        hash((prompt, &self.last().typed, self.screen().features()))
    }

    pub fn has_trouble(&self) -> bool {
        self.last().trouble.is_some()
    }

    /// Whether it ran into a limit.
    pub fn has_hung(&self) -> bool {
        matches!(self.last().ending, Some(Ending::Exceeded(_)))
    }

    /// The first screen after the last answer.
    pub fn opened(&self) -> usize {
        self.rounds.last().map_or(0, |round| round.answered)
    }

    pub fn screens_from(&self, step: usize) -> impl DoubleEndedIterator<Item = &ScreenText> {
        self.steps.iter().skip(step).map(|step| &step.screen)
    }

    pub fn lines_since_answer(&self) -> impl Iterator<Item = &str> {
        self.screens_from(self.opened()).flat_map(ScreenText::lines)
    }

    pub fn words_since_answer(&self) -> WordSet<'_> {
        self.screens_from(self.opened()).flat_map(ScreenText::words).collect()
    }

    /// The screens of a round, up to its question.
    pub fn screens_before(&self, round: &Round) -> impl Iterator<Item = &ScreenText> {
        self.steps[round.opened..=round.asked].iter().map(|step| &step.screen)
    }

    pub fn characters(&self) -> impl Iterator<Item = Character> + Clone {
        self.rounds.iter().map(|round| round.character)
    }

    /// The same point, as if no round had been played before it.
    pub fn as_new_game(&self) -> Self {
        Self { rounds: Vec::new(), ..self.clone() }
    }

    /// This path as it was at a step.
    pub fn until(&self, step: usize) -> Self {
        let steps = self.steps.iter().take(step + 1).cloned().collect();
        let rounds = self.rounds.iter().filter(|round| round.answered <= step).cloned().collect();
        Self { steering: self.steering.clone(), steps, rounds, delays: self.delays }
    }

    /// How many waits come before the first question.
    pub fn opening_waits(&self) -> usize {
        self.rounds.first().map_or(0, |round| round.asked)
    }

    /// The step of the last question that was answered.
    pub fn last_asked(&self) -> usize {
        self.rounds.last().map_or(0, |round| round.asked)
    }
}
