//! Turns an exercise's files into an [`Exercise`].
//!
//! Start at [`Exercise::open`]. Settings are inherited and checked here, so that each [`Case`] holds
//! all that is needed to run and score it.

mod case;
mod compare;
mod content;
mod fingerprint;
pub mod format;
mod generator;

mod input;
mod limits;
mod load;
mod model;
mod rulings;
mod unit_tests;
pub mod value;

pub use case::{Case, Check, Construct, ExitStatus, Expected, Origin, SourceRule, Trial};
pub use compare::{Checker, Compare, Pattern};
pub use content::{Content, ContentError, ProgramRef, decode_text};
pub use format::{MAIN_FILE, MAX_CASES};
pub use generator::{Drawn, Generator};
pub use input::{Call, Input};
pub use limits::Limits;
pub use load::{LoadError, share};
pub use model::{AnswerTables, DRAWS_VARIABLE, Exercise, Harmless, Reading, RefereeSetting, Requirement, Sample};
pub use rulings::Rulings;
pub use unit_tests::{TestSuite, UnitTest};

pub use crate::language::LoopKind;
