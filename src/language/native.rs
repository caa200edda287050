//! What the languages that compile to a native program share.

use super::{Artifact, CommandLine, OUTPUT_FOLDER, StartSettings};

const PROGRAM: &str = "program";

/// Where a build leaves the program.
pub fn output() -> String {
    format!("{OUTPUT_FOLDER}/{PROGRAM}")
}

pub fn artifact() -> Artifact {
    Artifact { main: PROGRAM.into(), ..Artifact::default() }
}

pub fn start(start: &StartSettings<'_>) -> CommandLine {
    CommandLine { program: start.built.join(&start.artifact.main), steered_natively: true, ..CommandLine::default() }
}
