//! One run of a program whose words are its own, kept until its other runs are in.

use super::learn::ModelAnswer;
use super::line::{TextLine, TypedData};
use super::number::{Agreement, Datum, Tolerance};
use super::specification::{Demands, Specification};
use crate::exercise::{Compare, Expected};
use crate::judge::dialogue::{Dialogue, LastWait, Role};
use crate::judge::{Attempt, Fault, Finding, NoGrade, Stretch, Verdict, screen};
use crate::run::{Ending, Turn, Typed};

/// A program may print this many bytes, and ten for each of the reference's, before it is left to a person.
const LONGEST: usize = 64 << 10;

/// Where a line was printed.
#[derive(Debug, Clone, Copy)]
pub struct LineOrigin {
    pub turn: usize,
    pub offset: usize,
    /// It looks like a prompt, or came before the first read.
    pub is_prompt: bool,
}

#[derive(Debug, Clone)]
pub struct Reply {
    pub is_hidden: bool,
    turns: Vec<Turn>,
    lines: Vec<(LineOrigin, String)>,
    input: String,
    model_answer: String,
    tolerance: Tolerance,
    pub(super) any_order: bool,
    /// With all but the fault filled in.
    finding: Finding,
    /// How it ended, for want of input. That is free after a right answer, and says more than a missing one.
    pub(super) ending: Option<Finding>,
}

/// A reply, taken apart.
pub struct ReadReply<'a> {
    pub reply: &'a Reply,
    pub typed: TypedData,
    pub lines: Vec<TextLine>,
    pub demands: Demands,
    /// For each of the exercise's values.
    pub tolerances: Vec<Tolerance>,
}

impl Attempt<'_> {
    /// What is left to judge of a run that has passed so far, or else its verdict.
    pub fn reply(&self, expected: &Expected, is_hidden: bool) -> Result<Result<Reply, Verdict>, NoGrade> {
        let Some(stdout) = self.expected_stdout(expected)? else { return Ok(Err(Verdict::PASS)) };
        let (whole, ending) = (self.dialogue(), self.abnormal_ending());
        let is_over = |before: &Dialogue<'_>| {
            self.with_guide(&stdout, |guide| {
                let has_answered =
                    before.labelled(guide).pieces.iter().any(|it| !matches!(it.role, Role::Prompt | Role::Remark));
                has_answered
                    && (self.compare().further_rounds == Some(true) && before.may_repeat()
                        || before.last_wait(guide) == LastWait::Closing)
            })
        };
        let mut turns = &self.transcript.turns[..];
        if whole
            .split_at_end_of_input()
            .is_some_and(|(before, _)| ending.is_some() || self.trial.part_way || is_over(&before))
        {
            let last = turns.iter().position(|turn| turn.typed == Some(Typed::EndOfInput));
            turns = &turns[..last.map_or(turns.len(), |last| last + 1)];
        }
        let finding = Finding { given: self.given(), ..Fault::TooLongToRead.into() };
        if turns.iter().map(|turn| turn.stdout.len()).sum::<usize>() > LONGEST + 10 * stdout.len() {
            return Ok(Err(Verdict::review(finding)));
        }
        let mut turns = turns.to_vec();
        for turn in &mut turns {
            let errors = std::mem::take(&mut turn.stderr);
            turn.stdout.extend(errors.iter().filter(|_| self.may_answer_on_stderr() && turn.typed.is_none()));
            turn.stderr = Stretch::end_of(&screen(&errors)).text.into();
        }
        let dialogue = Dialogue::new(&turns, self.transcript.ending, self.compare());
        let lines = self.with_guide(&stdout, |guide| {
            let (labelling, has_input) = (dialogue.labelled(guide), !self.stdin.trim_ascii().is_empty());
            let pieces = labelling.pieces.into_iter().filter(|piece| !piece.text.trim().is_empty());
            let position = |turn, offset, role| LineOrigin {
                turn,
                offset,
                is_prompt: role == Role::Prompt || (turn == 0 && has_input),
            };
            pieces.map(|it| (position(it.turn, it.offset, it.role), it.text.trim().into())).collect()
        });
        let Compare { absolute_tolerance: absolute, relative_tolerance: relative, .. } = *self.compare();
        Ok(Ok(Reply {
            is_hidden,
            lines,
            input: self.input.as_text(self.stdin),
            model_answer: screen(&stdout).into(),
            tolerance: Tolerance { absolute, relative },
            any_order: self.compare().any_order,
            ending: ending.map(|it| self.with_output(Finding { given: self.given(), ..it }, &whole, None)),
            finding,
            turns,
        }))
    }
}

impl Reply {
    pub(super) fn read(&self, specification: &Specification) -> ReadReply<'_> {
        let answer = ModelAnswer::new(&self.input, &self.model_answer);
        let keeps_order = !answer.lines.iter().any(|line| line.reorders(&answer.typed));
        let (demands, typed) = (specification.demands(&answer), answer.typed);
        let own = |absolute| Tolerance { absolute: Some(absolute), relative: None };
        let tolerances: Vec<_> =
            specification.tables.values.iter().map(|it| it.precision.map_or(self.tolerance, own)).collect();
        let likely = |number: &Datum| {
            demands.values.iter().any(|(value, it)| it.fit(number, tolerances[*value]) == Agreement::Right)
        };
        let lines = self.lines.iter().map(|(_, text)| TextLine::read(text, &typed, &likely));
        let lines = lines.map(|line| TextLine { is_reordered: keeps_order && line.reorders(&typed), ..line }).collect();
        ReadReply { reply: self, typed, lines, demands, tolerances }
    }

    pub(super) fn origin(&self, line: usize) -> LineOrigin {
        self.lines[line].0
    }

    /// The input, on one line.
    pub(super) fn input(&self) -> String {
        Stretch::start_of(&self.input.trim().lines().collect::<Vec<_>>().join(", ")).text
    }

    /// With the dialogue around this line.
    pub(super) fn finding(&self, fault: Fault, line: Option<usize>) -> Finding {
        let mark = line.map(|line| self.origin(line)).map(|position| (position.turn, position.offset));
        let dialogue = Dialogue::new(&self.turns, Ending::Exited(0), &Compare::default()).exchanges(mark);
        Finding { fault, dialogue, ..self.finding.clone() }
    }
}
