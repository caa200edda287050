//! Turns an exercise's files into an [`Exercise`].
//!
//! Start at [`Exercise::open`]. Settings are inherited, checked and lowered here, so that each
//! [`Case`] holds all that is needed to run and score it.

mod case;
mod compare;
mod content;
mod fingerprint;
pub mod format;
mod generator;
mod limits;
mod load;
mod model;

pub use case::{Call, Case, Check, Construct, ExitStatus, Expected, Input, LoopKind, Origin, SourceRule, Trial};
pub use compare::{Checker, Compare, Pattern};
pub use content::{Content, ContentError, decode_text};
pub use generator::{Drawn, Generator};
pub use limits::Limits;
pub use load::{LoadError, MAIN_FILE, MAX_CASES, share};
pub use model::{DRAWS_VARIABLE, Exercise, Harmless, ProgramRef, Reading, RefereeSetting, Requirement, Sample};
