//! What a referee can do with the student's program.

use std::time::Duration;

use serde_json::Value;

use crate::exercise::Limits;
use crate::judge::{Exchange, Finding, abnormal_ending, screen};
use crate::run::{Draw, Ending, Launch, Program, RunError, Runner, Session, Steering, Transcript};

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
        let mut game = Game { table: *self, session: self.runner.start(self.program, &launch)?, dialogue: Vec::new() };
        game.read_screen();
        Ok(game)
    }
}

/// One run of the program. Between calls it is either waiting for input or has ended.
pub struct Game<'a> {
    table: Games<'a>,
    session: Session<'a>,
    dialogue: Vec<Exchange>,
}

impl Game<'_> {
    /// Everything so far. Never empty.
    pub fn dialogue(&self) -> &[Exchange] {
        &self.dialogue
    }

    /// What it printed since the last thing typed, as a person saw it.
    pub fn printed(&self) -> &str {
        self.dialogue.last().map_or("", |exchange| &exchange.printed)
    }

    /// `None` while it waits for input.
    pub fn ending(&self) -> Option<Ending> {
        self.session.ending()
    }

    /// The crash or the limit that ended it, if one did.
    pub fn trouble(&self) -> Option<Finding> {
        let ending = self.ending().filter(|&ending| ending != Ending::Exited(0))?;
        let turns = self.session.turns().to_vec();
        let transcript = Transcript { turns, ending, cpu: Duration::ZERO, call: None, files: Vec::new() };
        abnormal_ending(&transcript, self.table.program.source(), &self.table.limits)
    }

    /// Types a line and Enter, unless the program has ended.
    pub fn type_line(&mut self, line: &str) -> Result<(), RunError> {
        self.send(line, |session| session.type_line(line.as_bytes()))
    }

    /// Sends end of input, unless the program has ended.
    pub fn end_input(&mut self) -> Result<(), RunError> {
        self.send("(end of input)", |session| session.end_input())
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

    fn send(
        &mut self,
        shown: &str,
        send: impl FnOnce(&mut Session<'_>) -> Result<(), RunError>,
    ) -> Result<(), RunError> {
        if self.ending().is_none() {
            send(&mut self.session)?;
            if let Some(last) = self.dialogue.last_mut() {
                last.typed = Some(shown.to_owned());
            }
            self.read_screen();
        }
        Ok(())
    }

    fn read_screen(&mut self) {
        let bytes = self.session.turns().last().map_or(&[][..], |turn| &turn.stdout);
        self.dialogue.push(Exchange { printed: screen(bytes).into_owned(), typed: None });
    }
}
