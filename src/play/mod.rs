//! What any referee needs in order to play a game whose wording it does not know.
//!
//! A [`Driver`] runs the program, and a [`GamePath`] is one way through one game, to any point of which a referee can
//! come back. [`rounds`] learns a whole game of rounds from its rules. The rest are single operations, which it shares
//! with an exercise's own referee.

pub mod chance;
mod character;
pub mod draws;
mod driver;
pub mod navigator;
pub mod opening;
mod path;
pub mod range;
pub mod reading;
pub mod replies;
pub mod rounds;
pub mod ruling;
pub mod waits;

pub use character::Character;
pub use driver::{Driver, PlayError, PlayResult};
pub use path::{Delays, GamePath, GameStep, Round};
