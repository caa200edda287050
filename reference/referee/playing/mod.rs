//! Learns to play a program that it has never seen.
//!
//! A [`Driver`] runs the program, and a [`GamePath`] is one way through one game. A [`player`] answers from
//! memory. What it does not know is found out by [`navigate`] and [`experiment`], which [`advance`] calls on
//! its way through a game. A [`History`] is a player with the games that it has played.

mod advance;
mod answers;
mod driver;
mod experiment;
mod history;
mod memory;
mod navigate;
mod path;
mod player;

pub use advance::{Finish, Next, next_question, play_round};
pub use answers::{KnownAnswers, Move};
pub use driver::{Driver, PlayError, PlayResult};
pub use experiment::identify;
pub use history::{History, PlayedGame};
pub use memory::{Memory, Wait, shown_numbers};
pub use navigate::{USUAL_KEYS, asks_for_enter, classify, finish_ending, is_plain_pause};
pub use path::{Delays, GamePath, GameStep, Round};
pub use player::{Player, ProofLevel};
