//! Lets a person talk to an exercise's reference.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use super::{AuthorError, about};
use crate::common::safe_text;
use crate::exercise::{Case, Check, Exercise, ProgramRef};
use crate::grade::{ArgumentsBy, OwnPrograms, Setup};
use crate::judge::screen;
use crate::reference::{self, Invocation};
use crate::run::{Ending, Runner};

/// What a person typed, and how the program ended.
pub struct Conversation {
    pub typed: Vec<u8>,
    pub ending: Ending,
}

/// Runs the reference with the case's arguments, environment and files, on what the person types.
///
/// What it prints goes to standard output. `runner` is called only if the reference is not built in.
pub fn converse(
    runner: impl FnOnce() -> Result<Runner, crate::run::RunError>,
    exercise: &Exercise,
    case: &Case,
    reading: usize,
    keyboard: &mut dyn BufRead,
) -> Result<Conversation, AuthorError> {
    let (Some(reference), Check::Run(trial)) = (&exercise.reference, &case.check) else {
        return Err(AuthorError::NoReference);
    };
    let mut launch = Setup::new(trial, &trial.input, case.limits, ArgumentsBy::Typing)?.launch;
    launch.args.splice(..0, exercise.readings[reading].reference_args.iter().cloned());
    launch.readable.clone_from(&exercise.folders);
    launch.merge_stderr = true;
    let (mut typed, mut out) = (Vec::new(), std::io::stdout());

    if let ProgramRef::Builtin(name) = reference
        && let Some(solution) = reference::solution(name)
    {
        let start = Invocation { args: &launch.args, env: &launch.env, seed: trial.steer };
        // A byte at a time, so that only what the solution reads is copied.
        let mut keyboard = BufReader::with_capacity(1, CopyingReader { keyboard, typed: &mut typed });
        let outcome = solution.run(&start, &mut keyboard, &mut out);
        return Ok(Conversation { typed, ending: Ending::Exited(outcome.is_err().into()) });
    }
    let runner = runner()?;
    let own = OwnPrograms::new(&runner, exercise, exercise.seed).built("reference", reference)?;
    let mut session = runner.start(&own.program, &launch)?;
    loop {
        let printed = session.turns().last().map(|turn| screen(&turn.stdout)).unwrap_or_default();
        // The dialogue goes on whether or not anyone is watching.
        let _ = out.write_all(safe_text(&printed).as_bytes()).and_then(|()| out.flush());
        if let Some(ending) = session.ending() {
            return Ok(Conversation { typed, ending });
        }
        let start = typed.len();
        match keyboard.read_until(b'\n', &mut typed).map_err(about(Path::new("standard input")))? {
            0 => session.end_input()?,
            _ => session.type_line(bstr::ByteSlice::lines(&typed[start..]).next().unwrap_or_default())?,
        }
    }
}

/// Keeps a copy of what is read.
struct CopyingReader<'a> {
    keyboard: &'a mut dyn BufRead,
    typed: &'a mut Vec<u8>,
}

impl std::io::Read for CopyingReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let amount = self.keyboard.read(buffer)?;
        self.typed.extend(&buffer[..amount]);
        Ok(amount)
    }
}
