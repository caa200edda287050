//! Tells a program's answers from its prompts and remarks.
//!
//! Start at [`Dialogue::labelled`], which gives each piece of output one [`Role`]. Grading, recording a reference
//! and the report all go by that. Text is set aside only when something shows that it is no answer, so an extra
//! answer stays and fails.

mod classify;
mod guide;
mod known;
mod labelling;
mod last_wait;
mod looks;
mod opening;
mod questions;
mod turn;
mod unseen;

use bstr::ByteSlice;

pub use guide::{Guide, SourceSigns};
pub use known::Answers;
pub use labelling::{Labelling, Role};
pub use last_wait::LastWait;
pub use looks::shape;
use turn::TextTurn;

use super::compare::readable;
use super::{Exchange, Stretch};
use crate::exercise::Compare;
use crate::run::{self, Ending, Typed};

/// A run as text.
#[derive(Clone)]
pub struct Dialogue<'a> {
    /// Never empty.
    turns: Vec<TextTurn<'a>>,
}

impl<'a> Dialogue<'a> {
    pub fn new(turns: &'a [run::Turn], ending: Ending, compare: &Compare) -> Self {
        let text_turn = |turn: &'a run::Turn| TextTurn {
            text: readable(&turn.stdout, compare),
            errors: &turn.stderr,
            typed: turn.typed.as_ref().or((ending == Ending::Stopped).then_some(&Typed::EndOfInput)),
        };
        let mut turns: Vec<_> = turns.iter().map(text_turn).collect();
        // After a last line with no line break, the end of input only finishes that line.
        let finishes_line = |pair: &[TextTurn<'_>]| {
            pair[0].typed_text().last().is_some_and(|&last| last != b'\n')
                && pair[1].text.is_empty()
                && pair[1].typed.is_some()
        };
        if let Some(line) = turns.windows(2).position(finishes_line) {
            turns.remove(line + 1);
        }
        Self { turns }
    }

    /// The same, with the last `lines` that the program wrote to standard error taken for output.
    pub fn with_last_errors(&self, lines: usize, compare: &Compare) -> Self {
        let mut turns = self.turns.clone();
        if let Some(last) = turns.last_mut() {
            let all = last.errors.trim_ascii_end();
            let start = all.rfind_iter("\n").nth(lines - 1).map_or(0, |end| end + 1);
            let (earlier, errors) = last.errors.split_at(start);
            let (errors, text) = (readable(errors, compare), &last.text);
            last.text = if last.typed.is_some() { format!("{errors}{text}") } else { format!("{text}{errors}") }.into();
            last.errors = earlier;
        }
        Self { turns }
    }

    pub fn has_read(&self) -> bool {
        self.opening().typed.is_some()
    }

    pub fn has_menu(&self) -> bool {
        self.opening().lines().filter_map(looks::menu_key).count() > 1
    }

    /// All that was printed, prompts included.
    pub fn everything(&self) -> String {
        self.since(0)
    }

    /// All that follows the first read: the answer of a program that asks only once.
    pub fn after_first_read(&self) -> String {
        self.since(self.has_read().into())
    }

    /// All that was printed, with each turn on a fresh line, as it is after a person's Enter.
    pub fn as_shown(&self) -> String {
        let mut shown = String::new();
        for turn in self.turns.iter().filter(|turn| !turn.text.is_empty()) {
            shown += &turn.text;
            shown.extend((!shown.ends_with('\n')).then_some('\n'));
        }
        shown
    }

    fn since(&self, turn: usize) -> String {
        self.turns.iter().skip(turn).map(|turn| &*turn.text).collect()
    }

    /// The dialogue up to the wait that met the end of the input, and all that was printed after it.
    pub fn split_at_end_of_input(&self) -> Option<(Self, String)> {
        let wait = self.turns.iter().position(|turn| turn.typed == Some(&Typed::EndOfInput))?;
        Some((Self { turns: self.turns[..=wait].to_vec() }, self.since(wait + 1)))
    }

    /// Whether it ends in a "press enter to exit", which was never answered with more than that.
    pub fn asks_for_a_key(&self) -> bool {
        let line = |turn| TextTurn::lines(turn).rfind(|line| looks::has_words(line));
        let last = self.turns.last().and_then(line).filter(|last| looks::asks_for_a_key(last));
        last.is_some() && self.turns.iter().all(|turn| line(turn) != last || turn.typed_text().trim_ascii().is_empty())
    }

    /// For each of these lines that was typed: the line, and what the program did next.
    pub fn replies_to<'l>(&self, lines: &'l [String]) -> impl Iterator<Item = (&'l String, AfterLine)> {
        self.turns.windows(2).enumerate().filter_map(|(index, pair)| {
            let (line, [before, turn]) = (pair[0].typed_one_of(lines)?, pair) else { return None };
            let repeats = !before.question().is_empty() && turn.question().ends_with(&before.question());
            let reaction = AfterLine { turn: index + 1, waits: turn.typed.is_some(), asks_again: repeats };
            Some((line, reaction))
        })
    }

    /// The part of it around a turn, with a mark at an offset in that turn's text. Without one, its end.
    pub fn exchanges(&self, mark: Option<(usize, usize)>) -> Vec<Exchange> {
        let end = mark.map_or(self.turns.len(), |(turn, _)| self.turns.len().min(turn + 2));
        let start = end.saturating_sub(Exchange::USUALLY_KEPT);
        let exchange = |(index, turn): (usize, &TextTurn<'_>)| {
            let exchange = Exchange::of(&turn.text, turn.errors, turn.typed);
            let Some((_, offset)) = mark.filter(|(marked, _)| *marked == index) else { return exchange };
            Exchange { printed: Stretch::around(&turn.text, offset), is_marked: true, ..exchange }
        };
        let gap = (start > 0).then(|| Exchange { left_out: start, ..Exchange::default() });
        gap.into_iter().chain(self.turns[..end].iter().enumerate().skip(start).map(exchange)).collect()
    }

    fn opening(&self) -> &TextTurn<'a> {
        &self.turns[0]
    }

    fn waits(&self) -> impl Iterator<Item = &TextTurn<'a>> + Clone {
        self.turns.iter().filter(|turn| turn.typed.is_some())
    }
}

/// What a program did when a line had been typed.
pub struct AfterLine {
    pub turn: usize,
    pub waits: bool,
    /// It repeats its question.
    pub asks_again: bool,
}
