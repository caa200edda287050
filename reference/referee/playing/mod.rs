//! Learns to play a program that it has never seen.
//!
//! A [`Lab`] runs the program and a [`Walk`] is one path through one game. A [`Player`] finds out by
//! experiment what each wait takes, and remembers it. A [`Study`] is a player with the games it played.

mod advance;
mod answers;
mod experiment;
mod lab;
mod memory;
mod navigate;
mod player;
mod study;
mod walk;

pub use experiment::Proof;
pub use lab::{Halt, Lab};
pub use memory::{Kind, figures};
pub use navigate::USUAL_KEYS;
pub use player::{Finish, Next, Question};
pub use study::{Played, Study};
pub use walk::{Pace, Round, Walk};
