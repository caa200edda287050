//! Decides whether a run did what a case expects. Nothing here prints: a [`Verdict`] records what
//! was found, and each report words it for its own reader.

mod ending;
pub mod excerpt;
pub mod referee;
mod screen;
mod verdict;

pub use ending::{NEVER_FINISHED, RAN_TOO_LONG, WANTED_MORE_INPUT, abnormal_ending};
pub use screen::screen;
pub use verdict::{Exchange, Finding, Position, Status, Verdict};
