//! Builds a program and runs it on a terminal, confined. Start at [`Runner`].
#![allow(unused_variables)]

mod launch;
mod transcript;

use std::path::PathBuf;
use std::time::Duration;

pub use launch::{Call, Draw, Launch, Steering};
pub use transcript::{CallOutcome, Ending, Limit, Transcript, Turn, Typed};

use crate::language::{Language, Toolchain};
use crate::submission::Source;

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub no_sandbox: bool,
    /// Starts a fresh runtime for every run.
    pub cold: bool,
    /// Files and folders that no student's program may read: the cases, and other submissions.
    pub secrets: Vec<PathBuf>,
}

/// A fault of the machine or the grader, never of the student.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("{language} programs cannot be run here: {install}")]
    MissingToolchain { language: &'static str, install: &'static str },
    #[error("the grader could not run the program: {0}")]
    Io(#[from] std::io::Error),
}

/// Why there is no program to run.
#[derive(Debug, thiserror::Error)]
pub enum BuildFailure {
    /// The student's code is at fault; this is what the compiler said.
    #[error("{0}")]
    Rejected(String),
    /// The compiler hit a limit, which proves no error in the code.
    #[error("{0}")]
    Unfinished(String),
}

/// One for the whole process, shared by all threads. Dropping it removes all that runs left.
pub struct Runner {}

/// A built program, ready for any number of runs at once.
pub struct Program {}

impl Program {
    pub fn source(&self) -> &Source {
        todo!()
    }
}

impl Runner {
    pub fn new(options: Options) -> Result<Self, RunError> {
        todo!()
    }

    pub fn toolchain(&self, language: &'static dyn Language) -> Result<Toolchain, RunError> {
        todo!()
    }

    /// `flags` are extra compiler arguments.
    pub fn build(&self, source: &Source, flags: &[String]) -> Result<Result<Program, BuildFailure>, RunError> {
        todo!()
    }

    /// Types `input` a line at each wait, then end of input, and records the run to its end.
    pub fn run(&self, program: &Program, launch: &Launch, input: &[u8]) -> Result<Transcript, RunError> {
        todo!()
    }

    /// Starts a dialogue. Returns when the program first waits for input, or has ended.
    pub fn start<'a>(&'a self, program: &'a Program, launch: &Launch) -> Result<Session<'a>, RunError> {
        todo!()
    }
}

/// A running program. Between calls it is either waiting for input or has ended.
pub struct Session<'a>(std::marker::PhantomData<&'a ()>);

impl Session<'_> {
    /// Everything so far. The last turn is what it printed since the last thing typed.
    pub fn turns(&self) -> &[Turn] {
        todo!()
    }

    /// `None` while it waits for input.
    pub fn ending(&self) -> Option<Ending> {
        todo!()
    }

    /// Types a line of any length and Enter, and returns at the next wait or the end.
    /// In a steered run the line takes two to four seconds, fixed by the seed and the turn.
    pub fn type_line(&mut self, line: &[u8]) -> Result<(), RunError> {
        todo!()
    }

    /// Sends end of input, and returns at the next wait or the end.
    pub fn end_input(&mut self) -> Result<(), RunError> {
        todo!()
    }

    /// Moves a steered program's clock on.
    pub fn pass_time(&mut self, time: Duration) {
        todo!()
    }

    /// How far a steered program's clock has moved since it started: typing, passed time and sleeps.
    pub fn clock(&self) -> Duration {
        todo!()
    }

    /// The first single draws that a steered program has made. Empty when only its seed can be steered.
    pub fn draws(&self) -> Vec<Draw> {
        todo!()
    }

    /// Ends the program if it still runs. Dropping the session does that too.
    pub fn finish(self) -> Result<Transcript, RunError> {
        todo!()
    }
}
