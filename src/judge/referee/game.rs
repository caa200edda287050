//! What a referee can do with the student's program.

use std::borrow::Cow;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use crate::exercise::Limits;
use crate::judge::{Exchange, Finding, NoGrade, Verdict, abnormal_ending, screen};
use crate::run::{Draw, Ending, Launch, Program, RunError, Runner, Session, Steering};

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
    session: Session<'a>,
}

impl Game<'_> {
    pub fn last_exchanges(&self, count: usize) -> Vec<Exchange> {
        Exchange::last_of(self.session.turns(), count)
    }

    /// What it printed since the last thing typed, as a person saw it.
    pub fn printed(&self) -> Cow<'_, str> {
        self.session.turns().last().map(|turn| screen(&turn.stdout)).unwrap_or_default()
    }

    /// `None` while it waits for input.
    pub fn ending(&self) -> Option<Ending> {
        self.session.ending()
    }

    /// The crash or the limit that ended it, if one did.
    pub fn trouble(&self) -> Option<Finding> {
        abnormal_ending(self.session.turns(), self.ending()?, self.games.program.source(), &self.games.limits)
    }

    /// Types a line and Enter, unless the program has ended.
    pub fn type_line(&mut self, line: &str) -> Result<(), RunError> {
        self.session.type_line(line.as_bytes())
    }

    /// Sends end of input, unless the program has ended.
    pub fn end_input(&mut self) -> Result<(), RunError> {
        self.session.end_input()
    }

    pub fn pass_time(&mut self, time: Duration) {
        self.session.pass_time(time);
    }

    /// How far the program's clock has moved since it started.
    pub fn clock(&self) -> Duration {
        self.session.clock()
    }

    /// The single draws made so far. Empty when only the seed can be steered.
    pub fn draws(&self) -> Vec<Draw> {
        self.session.draws()
    }
}
