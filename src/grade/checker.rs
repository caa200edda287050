//! Lets an exercise's checker decide: on a finished answer, or while it talks with the program.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::own::{bad_exit, ended_normally};
use super::{GradeError, Grader};
use crate::exercise::Checker;
use crate::judge::screen;
use crate::language::File;
use crate::run::{Ending, Launch, Program, RunError, Session, Transcript};

const ROLE: &str = "checker";
const FEEDBACK: &str = "feedback/judgemessage.txt";

/// A program's run with an interactive checker.
pub struct Conversation {
    pub transcript: Transcript,
    pub objection: Option<String>,
}

impl Grader<'_> {
    /// What the checker has against the answer.
    pub(super) fn run_checker(
        &self,
        checker: &Checker,
        input: &[u8],
        expected: &[u8],
        answer: &str,
    ) -> Result<Option<String>, GradeError> {
        let program = self.own_program(ROLE, &checker.program)?;
        let transcript =
            self.runner.run(&program, &self.checker_launch(checker, input, expected), answer.as_bytes())?;
        objection(checker, &program, &transcript)
    }

    /// Types to each side what the other prints, until the checker has ended. Only it gets the input.
    pub(super) fn converse(
        &self,
        checker: &Checker,
        input: &[u8],
        expected: &[u8],
        program: &Program,
        launch: &Launch,
    ) -> Result<Conversation, GradeError> {
        let own = self.own_program(ROLE, &checker.program)?;
        let mut judge = Side::new(self.runner.start(&own, &self.checker_launch(checker, input, expected))?);
        let mut student = Side::new(self.runner.start(program, launch)?);
        while judge.is_waiting() {
            // With both waiting and nothing to pass on, the checker learns that no more will come.
            if !judge.hear(&mut student)? && !student.hear(&mut judge)? {
                judge.session.end_input()?;
                judge.listen();
            }
        }
        let objection = objection(checker, &own, &judge.session.finish()?)?;
        if objection.is_none() {
            while student.is_waiting() {
                match judge.lines.pop_front() {
                    Some(line) => student.session.type_line(&line)?,
                    None => student.session.end_input()?,
                }
            }
        }
        Ok(Conversation { transcript: student.session.finish()?, objection })
    }

    fn checker_launch(&self, checker: &Checker, input: &[u8], expected: &[u8]) -> Launch {
        let files = [("input", input), ("expected", expected), (FEEDBACK, b"")];
        let paths = ["input", "expected", "feedback/"].map(String::from);
        Launch {
            args: paths.into_iter().chain(checker.args.clone()).collect(),
            files: files.map(|(path, bytes)| File { path: path.into(), bytes: bytes.into() }).into(),
            collect: vec![PathBuf::from(FEEDBACK)],
            ..self.helper_launch()
        }
    }
}

fn objection(checker: &Checker, program: &Program, transcript: &Transcript) -> Result<Option<String>, GradeError> {
    let (accepts, rejects) = if checker.kattis { (42, 43) } else { (0, 1) };
    ended_normally(ROLE, &checker.program, program, transcript)?;
    match transcript.ending {
        Ending::Exited(status) if status == accepts => Ok(None),
        Ending::Exited(status) if status == rejects => {
            let mut said = if checker.kattis || checker.interactive { Vec::new() } else { transcript.stdout() };
            said.extend(transcript.files.iter().flat_map(|(_, bytes)| bytes));
            Ok(Some(screen(&said).into_owned()))
        }
        _ => Err(bad_exit(ROLE, &checker.program, transcript)),
    }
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
