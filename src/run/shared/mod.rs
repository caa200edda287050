//! Compiled both into the grader and into the preloaded library, so it uses no crate and no `std`.

pub mod setup;
pub mod signals;
pub mod steering;
pub mod sys;
pub mod warm;

/// The variable that has the preloaded library tell of each file that a program was not let write.
/// The launchers of Python and Node then also tell of each module that is missing.
pub const TELLS_REFUSALS: &core::ffi::CStr = c"GRADER_TELL_REFUSALS";
