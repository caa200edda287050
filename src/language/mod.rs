//! What is particular to each programming language: how to recognise, parse, build, start and steer it,
//! and how to explain its errors.
//!
//! Start at [`Language`]. A language only describes commands; `run` carries them out, confined.

mod build;
mod c;
mod diagnosis;
pub mod driver;
mod executable;
mod file;
mod highlight;
mod interface;
mod java;
mod javascript;
mod mistakes;
mod obstacle;
pub mod outline;
mod python;
mod recognise;
pub mod references;
mod rust;
pub mod syntax_tree;
mod unit_tests;

pub use build::{
    Artifact, BuildError, Builder, Clues, CommandLine, OUTPUT_FOLDER, SecondBuild, StartSettings, Tool, Toolchain,
};
pub use diagnosis::{Diagnosis, Place};
pub use file::{File, extension_of, folder_of, name_of, stem_of};
pub use highlight::highlights;
pub use interface::{Language, LanguageFacts, Sign};
pub use mistakes::PlantedMistake;
pub use obstacle::Obstacle;
pub use python::notebook;
pub use recognise::{
    by_extension, interpreter_line, is_binary_program, is_code, is_executable, is_header, is_library, is_scaffolding,
    language_of,
};
pub use syntax_tree::LoopKind;
pub use unit_tests::{Framework, TestBuild, TestList};

/// Every language, in the order tried.
pub static ALL: &[&dyn Language] =
    &[&python::Python, &c::C, &c::CPP, &rust::Rust, &java::Java, &javascript::JavaScript];

/// Anything that runs by itself: a compiled program, or a script in a language that is not in [`ALL`].
pub static EXECUTABLE: &dyn Language = &executable::Executable;
