//! How a program asks the grader to signal one of its own processes.

/// A symbolic link in the run's folder, whose target is a process id, a space and a signal's number.
pub const REQUEST: &core::ffi::CStr = c".grader-signal";
