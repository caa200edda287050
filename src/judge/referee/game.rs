//! What a referee can do with the student's program.

use std::borrow::Cow;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use super::GameLog;
use crate::exercise::Limits;
use crate::judge::blame::obstructed;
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
    pub log: &'a GameLog,
}

impl<'a> Games<'a> {
    /// Starts a game, and returns when it first waits for input or has ended.
    pub fn start(&self, steering: Steering) -> Result<Game<'a>, RunError> {
        let launch = Launch { limits: self.limits, steering: Some(steering), merge_stderr: true, ..Launch::default() };
        Ok(Game { games: *self, session: self.runner.start(self.program, &launch)?, launch, pauses: Vec::new() })
    }
}

/// One run of the program. Between calls it is either waiting for input or has ended.
pub struct Game<'a> {
    games: Games<'a>,
    pub session: Session<'a>,
    launch: Launch,
    /// The time that was let pass in each turn.
    pauses: Vec<Duration>,
}

impl Drop for Game<'_> {
    fn drop(&mut self) {
        self.games.log.add(std::mem::take(&mut self.launch), &self.pauses, &self.session);
    }
}

impl Game<'_> {
    /// Moves its clock on.
    pub fn pass_time(&mut self, time: Duration) {
        self.pauses.resize(self.session.turns().len(), Duration::ZERO);
        self.pauses.iter_mut().rev().take(1).for_each(|pause| *pause = pause.saturating_add(time));
        self.session.pass_time(time);
    }

    /// What it printed since the last thing typed, as a person saw it.
    pub fn printed(&self) -> Cow<'_, str> {
        self.session.turns().last().map(|turn| screen(&turn.stdout)).unwrap_or_default()
    }

    /// The crash or the limit that ended it, if one did.
    pub fn trouble(&self) -> Option<Finding> {
        let Games { program, limits, log, .. } = self.games;
        let trouble = abnormal_ending(self.session.turns(), self.session.ending()?, program.source(), &limits)?;
        if let Some(finding) = obstructed(&trouble, &[], program.source()) {
            log.obstructed.get_or_init(|| finding);
        }
        Some(trouble)
    }
}
