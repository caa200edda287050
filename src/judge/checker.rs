//! Lets an exercise's checker decide: on a finished answer, or while it talks with the program.

use std::collections::VecDeque;

use super::{Fault, NoGrade, OwnProgram, Stretch, screen};
use crate::exercise::Checker;
use crate::language::File;
use crate::run::{Launch, RunError, Session, Transcript};

const FEEDBACK: &str = "feedback/judgemessage.txt";

/// What the checker has against a finished answer. `files` are the case's input and its expected output.
pub fn check(
    own: &OwnProgram<'_>,
    checker: &Checker,
    files: [&[u8]; 2],
    answer: &str,
) -> Result<Option<Fault>, NoGrade> {
    let launch = launch(own, checker, files);
    objection(own, checker, &launch, &own.runner.run(&own.program, &launch, answer.as_bytes())?)
}

/// Types to each side what the other prints, until the checker has ended. Only it gets the input.
/// Gives the program's run, and what the checker has against it.
pub fn converse(
    own: &OwnProgram<'_>,
    checker: &Checker,
    files: [&[u8]; 2],
    program: Session<'_>,
) -> Result<(Transcript, Option<Fault>), NoGrade> {
    let launch = launch(own, checker, files);
    let (mut judge, mut student) = (Side::new(own.runner.start(&own.program, &launch)?), Side::new(program));
    while judge.is_waiting() {
        // With both waiting and nothing to pass on, the checker learns that no more will come.
        if !judge.hear(&mut student)? && !student.hear(&mut judge)? {
            judge.session.end_input()?;
            judge.listen();
        }
    }
    let objection = objection(own, checker, &launch, &judge.session.finish()?)?;
    while objection.is_none() && student.is_waiting() {
        match judge.lines.pop_front() {
            Some(line) => student.session.type_line(&line)?,
            None => student.session.end_input()?,
        }
    }
    Ok((student.session.finish()?, objection))
}

fn launch(own: &OwnProgram<'_>, checker: &Checker, [input, expected]: [&[u8]; 2]) -> Launch {
    let files = [("input", input), ("expected", expected), (FEEDBACK, b"")];
    let paths = ["input", "expected", "feedback/"].map(String::from);
    Launch {
        files: files.map(|(path, bytes)| File { path: path.into(), bytes: bytes.into() }).into(),
        collect: vec![FEEDBACK.into()],
        ..own.launch(paths.into_iter().chain(checker.args.clone()).collect())
    }
}

fn objection(
    own: &OwnProgram<'_>,
    checker: &Checker,
    launch: &Launch,
    run: &Transcript,
) -> Result<Option<Fault>, NoGrade> {
    let statuses @ [accepts, _] = if checker.kattis { [42, 43] } else { [0, 1] };
    if own.exit_status(run, &launch.limits, &statuses)? == accepts {
        return Ok(None);
    }
    let mut said = if checker.kattis || checker.interactive { Vec::new() } else { run.stdout() };
    said.extend(run.files.iter().flat_map(|(_, bytes)| bytes));
    Ok(Some(Fault::Rejected(Stretch::start_of(screen(&said).trim()))))
}

/// One of two programs that talk, with the lines that it has printed and the other has not yet read.
struct Side<'a> {
    session: Session<'a>,
    lines: VecDeque<Vec<u8>>,
}

impl<'a> Side<'a> {
    fn new(session: Session<'a>) -> Self {
        let mut side = Self { session, lines: VecDeque::new() };
        side.listen();
        side
    }

    fn is_waiting(&self) -> bool {
        self.session.ending().is_none()
    }

    fn listen(&mut self) {
        let printed = self.session.turns().last().map(|turn| screen(&turn.stdout)).unwrap_or_default();
        self.lines.extend(printed.lines().map(Vec::from));
    }

    /// Reads the other's next line, if there is one and it still reads.
    fn hear(&mut self, other: &mut Self) -> Result<bool, RunError> {
        let Some(line) = self.is_waiting().then(|| other.lines.pop_front()).flatten() else { return Ok(false) };
        self.session.type_line(&line)?;
        self.listen();
        Ok(true)
    }
}
