//! One path through one game. Cloning it marks a point to come back to.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use crate::judge::Finding;
use crate::reference::referee::character::Character;
use crate::reference::referee::reading::screen::{Screen, Words};
use crate::run::{Draw, Ending, Steering};

/// A line typed, and what came of it.
#[derive(Debug)]
pub struct Step {
    /// The time that was let pass before typing.
    pub idle: Duration,
    pub typed: String,
    pub screen: Screen,
    pub ending: Option<Ending>,
    pub trouble: Option<Box<Finding>>,
    pub clock: Duration,
    pub(super) draws: OnceCell<Vec<Draw>>,
    /// The steps that have been taken from here.
    pub(super) onward: RefCell<Vec<Rc<Step>>>,
}

/// The positions are indices of steps.
#[derive(Debug, Clone)]
pub struct Round {
    pub character: Character,
    /// What Smaug asked for.
    pub amount: Option<u64>,
    pub answer: Vec<String>,
    /// The first screen after the round before.
    pub opened: usize,
    pub asked: usize,
    /// The screen after the whole answer.
    pub answered: usize,
}

/// How slowly a game is played, in seconds.
#[derive(Debug, Clone, Copy, Default)]
pub struct Pace {
    /// At each wait before the first round.
    pub opening: u64,
    /// At least this long in each round.
    pub round: u64,
}

#[derive(Debug, Clone)]
pub struct Walk {
    pub steering: Rc<Steering>,
    /// Never empty: the first is the program's start.
    pub steps: Vec<Rc<Step>>,
    pub rounds: Vec<Round>,
    pub pace: Pace,
}

impl Walk {
    pub fn here(&self) -> usize {
        self.steps.len() - 1
    }

    pub fn last(&self) -> &Rc<Step> {
        &self.steps[self.here()]
    }

    pub fn screen(&self) -> &Screen {
        &self.last().screen
    }

    pub fn is_waiting(&self) -> bool {
        self.last().ending.is_none()
    }

    pub fn trouble(&self) -> Option<&Finding> {
        self.last().trouble.as_deref()
    }

    /// The first screen after the last answer.
    pub fn opened(&self) -> usize {
        self.rounds.last().map_or(0, |round| round.answered)
    }

    pub fn screens_from(&self, step: usize) -> impl DoubleEndedIterator<Item = &Screen> {
        self.steps.iter().skip(step).map(|step| &step.screen)
    }

    /// The lines shown since the last answer.
    pub fn aftermath(&self) -> impl Iterator<Item = &str> {
        self.screens_from(self.opened()).flat_map(Screen::lines)
    }

    pub fn aftermath_words(&self) -> Words<'_> {
        self.screens_from(self.opened()).flat_map(Screen::words).collect()
    }

    /// The screens that lead up to a round's question.
    pub fn lead_up(&self, round: &Round) -> impl Iterator<Item = &Screen> {
        self.steps[round.opened..=round.asked].iter().map(|step| &step.screen)
    }

    pub fn characters(&self) -> impl Iterator<Item = Character> + Clone {
        self.rounds.iter().map(|round| round.character)
    }

    /// This walk as it was at a step.
    pub fn until(&self, step: usize) -> Self {
        Self {
            steering: self.steering.clone(),
            steps: self.steps.iter().take(step + 1).cloned().collect(),
            rounds: self.rounds.iter().filter(|round| round.answered <= step).cloned().collect(),
            pace: self.pace,
        }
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
