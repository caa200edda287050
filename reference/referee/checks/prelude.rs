//! What nearly every check needs from the engine and from the rest of the referee.

pub use crate::play::{reading::*, rounds::*, ruling::*, *};
pub use crate::reference::referee::{answers::KnownAnswers, opponent::*, scenario::*};

pub type Journeys<'a> = History<'a, KnownAnswers>;
