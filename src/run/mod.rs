//! Builds a program and runs it on a terminal, confined. Start at [`Runner`].
//!
//! Every run, a compiler's included, starts through `start`, and nothing here ever sees an expected
//! output. All of the grader's raw system calls are in this folder.

mod build;
mod error;
mod launch;
mod runner;
mod sandbox;
#[allow(dead_code, reason = "the preloaded library uses the rest")]
mod shared;
mod start;
mod steer;
mod terminal;
mod transcript;
mod warm;

pub use self::build::Program;
pub use self::error::RunError;
pub use self::launch::{Draw, Launch, Steering};
pub use self::runner::{Runner, RunnerOptions};
pub use self::sandbox::Layers;
pub use self::terminal::Session;
pub use self::transcript::{CallOutcome, Ending, Limit, Raised, Transcript, Turn, Typed};
