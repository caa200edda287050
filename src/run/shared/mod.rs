//! Compiled both into the grader and into the preloaded library, so it uses no crate and no `std`.

pub mod setup;
pub mod signals;
pub mod steering;
pub mod sys;
pub mod warm;
