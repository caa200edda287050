//! Lets an exercise's checker decide: on a finished answer, or while it talks with the program.

use std::collections::VecDeque;

use super::{Fault, Finding, NoGrade, OwnProgram, Stretch, screen};
use crate::exercise::Checker;
use crate::language::File;
use crate::run::{Launch, RunError, Session, Transcript};

/// A Kattis checker keeps the first for the instructor, as it may hold the answer. Other checkers have no such rule.
const JUDGE_MESSAGE: &str = "feedback/judgemessage.txt";
const TEAM_MESSAGE: &str = "feedback/teammessage.txt";
/// How many lines a checker still hears of a program that crashed or hit a limit.
const LAST_LINES: usize = 1000;

pub struct BuiltChecker<'a> {
    pub own: OwnProgram<'a>,
    pub settings: &'a Checker,
}

impl BuiltChecker<'_> {
    /// What it has against a finished answer. `files` are the case's input and its expected output.
    pub fn check(&self, files: [&[u8]; 2], answer: &str) -> Result<Option<Finding>, NoGrade> {
        let launch = self.launch(files);
        self.objection(&launch, &self.own.runner.run(&self.own.program, &launch, answer.as_bytes())?)
    }

    /// Types to each side what the other prints, until the checker has ended. Only it gets the input.
    /// Gives the program's run, and what the checker has against it. `has_failed` tells a crash or a limit.
    pub fn converse(
        &self,
        files: [&[u8]; 2],
        program: Session<'_>,
        has_failed: impl Fn(&Session<'_>) -> bool,
    ) -> Result<(Transcript, Option<Finding>), NoGrade> {
        let launch = self.launch(files);
        let mut judge = Side::new(self.own.runner.start(&self.own.program, &launch)?);
        let mut student = Side::new(program);
        while judge.is_waiting() {
            if !student.is_waiting() && has_failed(&student.session) {
                // Its last moves came before its failure. The end of its output is no move, so that is not passed on.
                student.lines.truncate(LAST_LINES);
                while judge.hear(&mut student.lines)? {}
                // A checker that breaks down over these lines changes nothing: the program has failed anyway.
                let objection = self.objection(&launch, &judge.session.finish()?).unwrap_or_default();
                return Ok((student.session.finish()?, objection));
            }
            // With both waiting and nothing to pass on, the checker learns that no more will come.
            if !judge.hear(&mut student.lines)? && !student.hear(&mut judge.lines)? {
                judge.session.end_input()?;
                judge.listen();
            }
        }
        let objection = self.objection(&launch, &judge.session.finish()?)?;
        while objection.is_none() && student.is_waiting() {
            if !student.hear(&mut judge.lines)? {
                student.session.end_input()?;
            }
        }
        Ok((student.session.finish()?, objection))
    }

    fn launch(&self, [input, expected]: [&[u8]; 2]) -> Launch {
        let files = [("input", input), ("expected", expected), (JUDGE_MESSAGE, b"")];
        let paths = ["input", "expected", "feedback/"].map(String::from);
        Launch {
            files: files.map(|(path, bytes)| File { path: path.into(), bytes: bytes.into() }).into(),
            collect: vec![TEAM_MESSAGE.into(), JUDGE_MESSAGE.into()],
            ..self.own.launch(paths.into_iter().chain(self.settings.args.clone()).collect())
        }
    }

    fn objection(&self, launch: &Launch, run: &Transcript) -> Result<Option<Finding>, NoGrade> {
        let statuses @ [accepts, _] = if self.settings.kattis { [42, 43] } else { [0, 1] };
        if self.own.exit_status(run, &launch.limits, &statuses)? == accepts {
            return Ok(None);
        }
        let mut said = if self.settings.kattis || self.settings.interactive { Vec::new() } else { run.stdout() };
        let mut for_staff = None;
        let shown = |bytes: &[u8]| Stretch::start_of(screen(bytes).trim());
        for (path, bytes) in run.files.iter().filter(|(_, bytes)| !bytes.is_empty()) {
            if self.settings.kattis && path == JUDGE_MESSAGE {
                for_staff = Some(shown(bytes));
            } else {
                said.extend(bytes);
            }
        }
        Ok(Some(Finding { for_staff, ..Fault::Rejected(shown(&said)).into() }))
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
    fn hear(&mut self, others: &mut VecDeque<Vec<u8>>) -> Result<bool, RunError> {
        let Some(line) = self.is_waiting().then(|| others.pop_front()).flatten() else { return Ok(false) };
        self.session.type_line(&line)?;
        self.listen();
        Ok(true)
    }
}
