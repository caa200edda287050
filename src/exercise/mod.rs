//! Turns an exercise's files into an [`Exercise`].
//!
//! Start at [`Exercise::open`]. Settings are inherited, checked and lowered here, so that each
//! [`Case`] holds all that is needed to run and score it.

mod case;
mod compare;
mod content;
mod generator;
mod limits;
mod model;

pub use case::{Call, Case, Check, Construct, ExitStatus, Expected, Input, LoopKind, SourceRule, Trial};
pub use compare::{Checker, Compare, Pattern};
pub use content::{Content, ContentError, decode_text};
pub use generator::{Drawn, Generator};
pub use limits::Limits;
pub use model::{Exercise, Harmless, LoadError, ProgramRef, Reading, Referee, Requirement, Sample};
