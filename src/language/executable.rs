//! A program that runs as it is: compiled elsewhere, or a script with a `#!` line.

use std::path::Path;

use bstr::ByteSlice;

use super::{
    Artifact, BuildError, Builder, CommandLine, Diagnosis, File, FileTypes, Language, StartSettings, Tool, native,
};

#[derive(Debug)]
pub struct Executable;

impl Language for Executable {
    fn name(&self) -> &'static str {
        "executable"
    }

    fn file_types(&self) -> FileTypes {
        FileTypes { extensions: &[], interpreters: &[] }
    }

    fn grammar(&self) -> Option<tree_sitter::Language> {
        None
    }

    fn could_start_in(&self, _text: &str) -> bool {
        true
    }

    fn tool(&self) -> Option<Tool> {
        None
    }

    fn build(&self, builder: &mut dyn Builder) -> Result<Artifact, BuildError> {
        let bytes = &builder.entry().bytes;
        // The kernel takes a carriage return for part of the interpreter's name.
        let program = if bytes.starts_with(b"#!") { bytes.replace("\r\n", "\n") } else { bytes.clone() };
        builder.write(Path::new(&native::output()), &program)?;
        Ok(native::artifact())
    }

    fn start(&self, start: &StartSettings<'_>) -> CommandLine {
        native::start(start)
    }

    fn explain(&self, _errors: &str, _files: &[File]) -> Option<Diagnosis> {
        None
    }
}
