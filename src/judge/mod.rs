//! Decides whether a run did what a case expects.
//!
//! Start at [`Attempt`] for a scripted run, [`referee`] for a game and [`Outline`] for rules about the
//! source. Nothing here prints: a [`Verdict`] records what was found, and each report words it for
//! its own reader.

mod attempt;
mod call;
mod compare;
mod ending;
pub mod excerpt;
mod leftovers;
mod mismatch;
mod pieces;
mod prompts;
#[cfg(test)]
mod properties;
pub mod referee;
mod rules;
mod screen;
mod verdict;

pub use attempt::{Attempt, Context, NEVER_READ, gave_no_answer};
pub use call::{FUNCTION_MISNAMED, WRONG_PARAMETERS, lacks_function};
pub use ending::{NEVER_FINISHED, RAN_TOO_LONG, WANTED_MORE_INPUT, abnormal_ending};
pub use mismatch::WRONG_ANSWER;
pub use prompts::Answers;
pub use rules::Outline;
pub use screen::screen;
pub use verdict::{Exchange, Finding, Position, Status, Verdict};
