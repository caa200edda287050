//! Lets a referee play a program that no fixed script could, and collects its verdicts.
//!
//! A referee starts each [`Game`] through [`Games`]. One that is compiled in calls them directly. Any other
//! program sends the same operations as JSON lines (see [`Request`]), and `grade/own/referee/` carries them out.

mod game;
mod log;
mod protocol;

pub use game::{Builtin, Game, Games, Play};
pub use log::GameLog;
pub use protocol::{Operation, Request, bad_message};
