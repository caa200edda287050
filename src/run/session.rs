//! A dialogue with a running program, for a caller that chooses each line as it goes.

use std::path::PathBuf;
use std::time::Duration;

use super::cell::Lease;
use super::live::Live;
use super::{Draw, Ending, RunError, Transcript, Turn};

/// A running program. Between calls it is either waiting for input or has ended.
pub struct Session<'a> {
    // Before the cell, so that the program is gone when the cell is given back.
    pub(super) live: Live,
    pub(super) cell: Lease<'a>,
    pub(super) collect: Vec<PathBuf>,
}

impl Session<'_> {
    /// Everything so far. The last turn is what it printed since the last thing typed.
    pub fn turns(&self) -> &[Turn] {
        &self.live.turns
    }

    /// `None` while it waits for input.
    pub fn ending(&self) -> Option<Ending> {
        self.live.ending
    }

    /// Types a line of any length and Enter, and returns at the next wait or the end.
    /// In a steered run the line takes two to four seconds, fixed by the seed and the turn.
    pub fn type_line(&mut self, line: &[u8]) -> Result<(), RunError> {
        self.live.type_text(&[line, b"\n"].concat())
    }

    /// Sends end of input, and returns at the next wait or the end.
    pub fn end_input(&mut self) -> Result<(), RunError> {
        self.live.end_input()
    }

    /// Moves a steered program's clock on.
    pub fn pass_time(&mut self, time: Duration) {
        self.live.shared.steering.iter_mut().for_each(|(steerer, _)| steerer.pass(time));
    }

    /// How far a steered program's clock has moved since it started: typing, passed time and sleeps.
    pub fn clock(&self) -> Duration {
        self.live.shared.steering.as_ref().map(|(steerer, _)| steerer.clock()).unwrap_or_default()
    }

    /// The first single draws that a steered program has made. Empty when only its seed can be steered.
    pub fn draws(&self) -> Vec<Draw> {
        self.live.shared.steering.as_ref().map(|(steerer, _)| steerer.draws()).unwrap_or_default()
    }

    /// Ends the program if it still runs. Dropping the session does that too.
    pub fn finish(mut self) -> Result<Transcript, RunError> {
        self.live.finish(&mut self.cell, &self.collect)
    }
}
