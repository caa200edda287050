//! A program that runs as it is: compiled elsewhere, or a script with a `#!` line.

use std::path::Path;

use super::build::NATIVE_OUTPUT;
use super::interface::{Language, LanguageFacts};
use super::{Artifact, BuildError, Builder, Diagnosis, File};

#[derive(Debug)]
pub struct Executable;

impl Language for Executable {
    fn facts(&self) -> &LanguageFacts {
        &LanguageFacts { name: "executable", extensions: &[], syntax: None, tool: None, signs: &[] }
    }

    fn build(&self, builder: &mut dyn Builder) -> Result<Artifact, BuildError> {
        let program = builder.entry().bytes.clone();
        builder.write(Path::new(NATIVE_OUTPUT), &program)?;
        Ok(Artifact::default())
    }

    fn explain(&self, _errors: &str, _files: &[File]) -> Option<Diagnosis> {
        None
    }
}
