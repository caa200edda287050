//! What nearly every check needs from the engine and from the rest of the referee.

pub use crate::play::{reading::*, rounds::*, ruling::*, *};
pub use crate::reference::referee::{answers::KnownAnswers, characters::*, scenario::*};

pub type GameHistory<'a> = History<'a, KnownAnswers>;
