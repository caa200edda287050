//! Judges answers that a student words freely.
//!
//! [`learn`] finds, in the reference's answers, the values and outcomes that matter. A [`Survey`] then judges all of a
//! program's runs together, since only the others show which number of a run is its answer, and what a text is used
//! for. What it cannot place becomes a question about a wording, and never a failure.

mod columns;
mod game;
mod labels;
mod learn;
mod line;
mod meanings;
mod missing;
mod number;
mod outcomes;
mod phrase;
mod phrasebook;
#[cfg(test)]
mod properties;
mod questions;
mod reply;
mod search;
mod specification;
mod survey;
mod tally;
mod values;
mod words;

pub use game::{GameReply, judge_replies};
pub use learn::{ModelAnswer, learn};
pub use phrasebook::Phrasebook;
pub use reply::Reply;
pub use specification::Specification;
pub use survey::Survey;
