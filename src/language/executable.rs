//! A program that runs as it is: compiled elsewhere, or a script with a `#!` line.

use std::path::Path;

use bstr::ByteSlice;

use super::build::native_output;
use super::interface::{Language, LanguageFacts};
use super::{Artifact, BuildError, Builder, Diagnosis, File};

#[derive(Debug)]
pub struct Executable;

impl Language for Executable {
    fn facts(&self) -> &LanguageFacts {
        &LanguageFacts { name: "executable", extensions: &[], syntax: None, tool: None, signs: &[] }
    }

    fn build(&self, builder: &mut dyn Builder) -> Result<Artifact, BuildError> {
        let bytes = &builder.entry().bytes;
        // The kernel takes a carriage return for part of the interpreter's name.
        let program = if bytes.starts_with(b"#!") { bytes.replace("\r\n", "\n") } else { bytes.clone() };
        builder.write(Path::new(&native_output()), &program)?;
        Ok(Artifact::default())
    }

    fn explain(&self, _errors: &str, _files: &[File]) -> Option<Diagnosis> {
        None
    }
}
