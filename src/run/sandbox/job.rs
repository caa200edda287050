//! What the sandbox is asked to run.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use super::files::Grant;
use crate::language::{CommandLine, Toolchain};
use crate::run::Launch;

/// One command, and all that it is given.
pub struct Job<'a> {
    pub installation: &'a Installation,
    pub command: &'a CommandLine,
    pub support: Option<&'a Path>,
    pub launch: &'a Launch,
}

impl Job<'_> {
    pub fn is_steered_natively(&self) -> bool {
        self.command.steered_natively && self.launch.steering.is_some()
    }
}

/// A language's toolchain, with what a confined program needs in order to use it.
#[derive(Default)]
pub struct Installation {
    pub toolchain: Toolchain,
    /// Changes with the language, the toolchain or the grader.
    pub stamp: String,
    pub grants: Vec<Grant>,
    /// File modes keep a program's user from it.
    pub is_private: bool,
    /// A new runtime of this language has failed to fork, so no more are tried.
    pub cannot_fork: AtomicBool,
    pub has_built: AtomicBool,
}
