//! Learns to play a game of rounds, each of which asks one of a few kinds of question, and in which a wrong answer
//! loses.
//!
//! The game's own rules are a [`Rulebook`]. A [`Player`] answers from memory. What it does not know is found out by
//! [`pauses`] and [`experiment`], which [`advance`] calls on its way through a game. A [`History`] is a player
//! with the games that it has played.

mod advance;
mod answers;
mod baseline;
mod cases;
mod end_text;
pub mod endings;
mod experiment;
mod history;
mod memory;
mod pauses;
mod player;

pub use advance::{next_question, play_round};
pub use answers::{AnswerBook, Move};
pub use baseline::{Baseline, Reaction};
pub use cases::judge_cases;
pub use end_text::{EndText, PICTURE_LINES};
pub use experiment::{AnswerPair, Experiment, Rulebook};
pub use history::{History, PlayedGame};
pub use memory::{ShownNumber, Wait, shown_numbers};
pub use player::{Finish, Next, ProofLevel};
