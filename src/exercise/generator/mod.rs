//! Draws a generated case's inputs from a seed, and shrinks one that fails.
//!
//! A [`Description`] is a tree, and what is drawn from it is a tree of choices of the same shape.
//! Shrinking edits the choices, so every input that it tries is one that the description allows.

mod description;
mod draw;
mod shrink;

use std::collections::HashSet;

use description::Choice;
pub(super) use description::{Description, Joining};
use draw::Chooser;

use super::{Input, ProgramRef};

/// How many inputs one shrinking may try.
const MAX_TRIES: usize = 300;
const MAX_SIZE: usize = 100;
/// The seeds tried at each size when a program's input is shrunk.
const SEEDS_PER_SIZE: u64 = 4;

#[derive(Debug, Clone)]
pub struct Generator {
    /// How many inputs one grading tries.
    pub count: usize,
    /// Keeps two cases with one description from drawing the same inputs.
    pub(super) case_name: String,
    /// The parts of the input that are not drawn.
    pub(super) fixed: Input,
    pub(super) recipe: Recipe,
}

#[derive(Debug, Clone)]
pub(super) enum Recipe {
    /// A row of the arguments' descriptions, followed by that of standard input if `has_stdin`.
    Described {
        parts: Description,
        has_stdin: bool,
    },
    Program(ProgramRef),
}

/// An input that a [`Generator`] allows.
#[derive(Debug, Clone)]
pub struct Drawn {
    pub input: Input,
    made_by: MadeBy,
}

#[derive(Debug, Clone)]
enum MadeBy {
    Choice(Choice),
    Program { seed: u64, size: usize },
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
        let mut chooser = Chooser::new(seed, &self.case_name, index);
        match &self.recipe {
            Recipe::Described { parts, has_stdin } => {
                let choice = chooser.choose_input(parts);
                Ok(Drawn { input: self.input_of(parts, *has_stdin, &choice), made_by: MadeBy::Choice(choice) })
            }
            Recipe::Program(program) => {
                let seed = chooser.program_seed();
                let size = ((index + 1) * MAX_SIZE).div_ceil(self.count).min(MAX_SIZE);
                let input = self.with_stdin(run_program(program, &[seed.to_string(), size.to_string()])?);
                Ok(Drawn { input, made_by: MadeBy::Program { seed, size } })
            }
        }
    }

    /// A smallest allowed input that still fails, found within a fixed number of tries.
    pub fn shrink<E>(
        &self,
        failing: Drawn,
        run_program: impl Fn(&ProgramRef, &[String]) -> Result<Vec<u8>, E>,
        mut still_fails: impl FnMut(&Input) -> Result<bool, E>,
    ) -> Result<Input, E> {
        match (&self.recipe, failing.made_by) {
            (Recipe::Described { parts, has_stdin }, MadeBy::Choice(choice)) => {
                let mut tried = HashSet::new();
                let mut current = failing.input;
                shrink::shrink(parts, choice, |candidate| {
                    let input = self.input_of(parts, *has_stdin, candidate);
                    if input == current {
                        return Ok(Some(true));
                    }
                    if !tried.insert(blake3::hash(parts.value(candidate).to_string().as_bytes())) {
                        return Ok(Some(false));
                    }
                    if tried.len() > MAX_TRIES {
                        return Ok(None);
                    }
                    let fails = still_fails(&input)?;
                    if fails {
                        current = input;
                    }
                    Ok(Some(fails))
                })?;
                Ok(current)
            }
            (Recipe::Program(program), MadeBy::Program { seed, size }) => {
                let length = |input: &Input| input.stdin.read().map_or(0, |bytes| bytes.len());
                for size in [1, 2, 3, 5, 8, 13, 21, 34, 55].into_iter().take_while(|&smaller| smaller < size) {
                    for seed in seed..seed + SEEDS_PER_SIZE {
                        let input = self.with_stdin(run_program(program, &[seed.to_string(), size.to_string()])?);
                        if length(&input) < length(&failing.input) && still_fails(&input)? {
                            return Ok(input);
                        }
                    }
                }
                Ok(failing.input)
            }
            _ => Ok(failing.input),
        }
    }

    fn with_stdin(&self, printed: Vec<u8>) -> Input {
        Input { stdin: super::content::plain_text(printed).into(), ..self.fixed.clone() }
    }

    fn input_of(&self, parts: &Description, has_stdin: bool, choice: &Choice) -> Input {
        let mut input = self.fixed.clone();
        let mut parts = parts.parts(choice);
        if let Some((description, choice)) = parts.pop_if(|_| has_stdin) {
            input.stdin = description.text(choice).as_str().into();
        }
        match &mut input.call {
            Some(call) => call.args.extend(parts.iter().map(|(description, choice)| description.value(choice))),
            None => input.args.extend(parts.iter().map(|(description, choice)| description.text(choice))),
        }
        input
    }
}
