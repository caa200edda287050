//! What a referee can do with the student's program.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

use crate::exercise::Limits;
use crate::judge::{Finding, NoGrade, Verdict, abnormal_ending, screen};
use crate::run::{Launch, Program, RunError, Runner, Session, Steering};

/// A referee that is compiled into the grader. It gives one verdict for each case, in their order.
pub type Builtin = fn(&Games<'_>, &[Play<'_>]) -> Result<Vec<Verdict>, NoGrade>;

/// One case for a referee.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Play<'a> {
    pub name: &'a str,
    pub requirement: Option<&'a str>,
    /// The case's `play`, which only the referee understands.
    pub play: &'a Value,
}

/// The program to be played, and the terms on which it is.
#[derive(Clone, Copy)]
pub struct Games<'a> {
    pub runner: &'a Runner,
    pub program: &'a Program,
    /// For each game.
    pub limits: Limits,
    /// The grading's seed, from which a referee takes those of its games.
    pub seed: u64,
    /// The exercise's `[referee_settings]`, or null.
    pub settings: &'a Value,
}

impl<'a> Games<'a> {
    /// Starts a game, and returns when it first waits for input or has ended.
    pub fn start(&self, steering: Steering) -> Result<Game<'a>, RunError> {
        let launch = Launch { limits: self.limits, steering: Some(steering), merge_stderr: true, ..Launch::default() };
        Ok(Game { games: *self, session: self.runner.start(self.program, &launch)? })
    }
}

/// One run of the program. Between calls it is either waiting for input or has ended.
pub struct Game<'a> {
    games: Games<'a>,
    pub session: Session<'a>,
}

impl Game<'_> {
    /// What it printed since the last thing typed, as a person saw it.
    pub fn printed(&self) -> Cow<'_, str> {
        self.session.turns().last().map(|turn| screen(&turn.stdout)).unwrap_or_default()
    }

    /// The crash or the limit that ended it, if one did.
    pub fn trouble(&self) -> Option<Finding> {
        abnormal_ending(self.session.turns(), self.session.ending()?, self.games.program.source(), &self.games.limits)
    }
}
