//! Decides whether a run did what a case expects. Nothing here prints: a [`Verdict`] records what
//! was found, and each report words it for its own reader.

pub mod referee;
mod verdict;

pub use verdict::{Exchange, Finding, Position, Status, Verdict};
