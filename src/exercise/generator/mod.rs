//! Draws a generated case's inputs from a seed, and shrinks one that fails.
#![allow(unused_variables)]

use super::{Input, ProgramRef};

#[derive(Debug, Clone)]
pub struct Generator {
    /// How many inputs one grading tries.
    pub count: usize,
}

/// An input that a [`Generator`] allows.
#[derive(Debug, Clone)]
pub struct Drawn {
    pub input: Input,
}

impl Generator {
    /// The input numbered `index`, in `0..count`, of a grading with this seed.
    ///
    /// `run_program` runs a generator program with these arguments, and gives what it printed.
    pub fn draw<E>(
        &self,
        seed: u64,
        index: usize,
        run_program: impl Fn(&ProgramRef, &[String]) -> Result<Vec<u8>, E>,
    ) -> Result<Drawn, E> {
        todo!()
    }

    /// A smallest allowed input that still fails, found within a fixed number of tries.
    pub fn shrink<E>(
        &self,
        failing: Drawn,
        run_program: impl Fn(&ProgramRef, &[String]) -> Result<Vec<u8>, E>,
        still_fails: impl FnMut(&Input) -> Result<bool, E>,
    ) -> Result<Input, E> {
        todo!()
    }
}
