//! Tells a program's answers from its prompts.
//!
//! Start at [`Dialogue`]. All that comes before the first read is free. In each later turn that ends
//! in a wait, the answer comes first and only an ending of the turn can be a prompt. A line is taken
//! off that ending only when something shows that it asks for input, so an extra answer stays and fails.

mod against;
mod alone;
mod known;
mod questions;
mod wording;

use std::borrow::Cow;
use std::collections::HashSet;

pub use against::View;
pub use known::Answers;
use wording::{has_words, is_blank, menu_key, names_a_menu, shape};

use super::compare::readable;
use crate::exercise::Compare;
use crate::run::{self, Typed};

/// A run as text.
#[derive(Clone)]
pub struct Dialogue<'a> {
    /// Never empty.
    turns: Vec<ReadableTurn<'a>>,
    exact: bool,
}

#[derive(Clone)]
struct ReadableTurn<'a> {
    text: Cow<'a, str>,
    /// `None` when the program ended.
    typed: Option<&'a Typed>,
}

/// What a program that had printed everything was doing when it met the end of its input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LastWait {
    /// Asking something new, such as "press enter to exit".
    Closing,
    /// Waiting without a word, or offering a second go.
    Unclear,
    /// Going round a loop that the input should have ended.
    Looping,
}

impl<'a> Dialogue<'a> {
    pub fn new(turns: &'a [run::Turn], compare: &Compare) -> Self {
        let mut turns: Vec<_> = turns
            .iter()
            .map(|turn| ReadableTurn { text: readable(&turn.stdout, compare), typed: turn.typed.as_ref() })
            .collect();
        // After a last line with no line break, the end of input only finishes that line.
        let finishes_line = |pair: &[ReadableTurn<'_>]| {
            pair[0].typed_text().last().is_some_and(|&last| last != b'\n')
                && pair[1].text.is_empty()
                && pair[1].typed.is_some()
        };
        if let Some(line) = turns.windows(2).position(finishes_line) {
            turns.remove(line + 1);
        }
        Self { turns, exact: compare.exact }
    }

    pub fn has_read(&self) -> bool {
        self.turns.first().is_some_and(|turn| turn.typed.is_some())
    }

    /// All that was printed, prompts included.
    pub fn everything(&self) -> String {
        self.since(0)
    }

    /// All that was printed, with each turn on a fresh line, as it is after a person's Enter.
    pub fn as_shown(&self) -> String {
        let mut shown = String::new();
        self.turns.iter().for_each(|turn| self.append(&mut shown, &turn.text, false));
        shown
    }

    fn since(&self, turn: usize) -> String {
        self.turns.iter().skip(turn).map(|turn| &*turn.text).collect()
    }

    /// The dialogue up to the wait that met the end of the input, and all that was printed after it.
    pub fn split_at_end_of_input(&self) -> Option<(Self, String)> {
        let wait = self.turns.iter().position(|turn| turn.typed == Some(&Typed::EndOfInput))?;
        Some((Self { turns: self.turns[..=wait].to_vec(), exact: self.exact }, self.since(wait + 1)))
    }

    /// Whether its last line is such as "press enter to exit".
    pub fn asks_for_a_key(&self) -> bool {
        let last = self.turns.last().and_then(|turn| turn.lines().rfind(|line| has_words(line)));
        last.is_some_and(wording::asks_for_a_key)
    }

    fn opening(&self) -> &ReadableTurn<'a> {
        &self.turns[0]
    }

    fn typed_nothing(&self) -> bool {
        self.turns.iter().all(|turn| turn.typed_text().trim_ascii().is_empty())
    }

    /// The items of every menu. A numbered answer looks the same, so a menu must also be picked from,
    /// and have a title or come with the first asking of its question.
    fn menus(&self) -> HashSet<&str> {
        let mut menus = HashSet::new();
        let mut asked = HashSet::new();
        for turn in &self.turns {
            let mut lines = turn.lines().rev().filter(|line| !is_blank(line)).peekable();
            let question_lines = (0..3).map_while(|_| lines.next_if(|line| menu_key(line).is_none())).count();
            let (mut items, mut keys) = (Vec::new(), HashSet::new());
            // Above its first item there may be a numbered answer.
            while !keys.contains("1".as_bytes())
                && let Some(item) = lines.next_if(|line| menu_key(line).is_some())
            {
                keys.extend(menu_key(item).map(|key| key.to_ascii_lowercase().into_bytes()));
                items.push(item.trim());
            }
            let is_picked_from =
                items.len() >= 2 && keys.contains(&turn.typed_text().trim_ascii().to_ascii_lowercase());
            let is_new = asked.insert(turn.question()) && question_lines > 0;
            if is_picked_from && (is_new || lines.next().is_some_and(names_a_menu)) {
                menus.extend(items);
            }
        }
        menus
    }

    /// Adds the part of a turn that answers. The line typed after it has put the next on a fresh line.
    fn append(&self, answer: &mut String, part: &str, trimmed: bool) {
        if self.exact {
            answer.push_str(part);
        } else if !is_blank(part) {
            let blanks = part.split_inclusive('\n').take_while(|line| trimmed && is_blank(line));
            let part = &part[blanks.map(str::len).sum()..];
            answer.push_str(if trimmed { part.trim_end() } else { part });
            if !answer.ends_with('\n') {
                answer.push('\n');
            }
        }
    }
}

impl ReadableTurn<'_> {
    /// With their line breaks.
    fn lines(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.text.split_inclusive('\n')
    }

    /// The length of the text without its last lines, as far back as they are blank or pass the test.
    fn length_before(&self, mut is_prompt: impl FnMut(&str) -> bool) -> usize {
        let mut length = self.text.len();
        let mut offset = length;
        for line in self.lines().rev() {
            offset -= line.len();
            if !is_blank(line) && !is_prompt(line) {
                break;
            }
            if !is_blank(line) || length < self.text.len() || !line.ends_with('\n') {
                length = offset;
            }
        }
        length
    }

    /// What stands before the cursor.
    fn tail(&self) -> &str {
        &self.text[self.text.rfind('\n').map_or(0, |end| end + 1)..]
    }

    /// The last thing shown.
    fn last_line(&self) -> Option<&str> {
        self.lines().rev().find(|line| !is_blank(line))
    }

    /// The shape of the last thing shown.
    fn question(&self) -> String {
        self.last_line().map(shape).unwrap_or_default()
    }

    fn typed_text(&self) -> &[u8] {
        match self.typed {
            Some(Typed::Text(text)) => text,
            _ => &[],
        }
    }

    /// Whether many lines were sent at once, so that the waits between them went unseen.
    fn typed_ahead(&self) -> bool {
        self.typed_text().trim_ascii_end().contains(&b'\n')
    }

    /// The text without the opening's question, wherever that starts a line.
    fn without_question_of(&self, opening: &Self) -> String {
        let question = opening.last_line().unwrap_or_default();
        self.lines().map(|line| line.trim_start_matches(question)).collect()
    }
}

/// Follows a turn from its end for as long as it repeats the opening, each line at most once.
struct Reprint<'a> {
    remaining: &'a [String],
}

impl Reprint<'_> {
    /// How many lines of the opening may have been left out between two that are printed again.
    const GAP: usize = 8;

    fn continues_with(&mut self, line: &str) -> bool {
        let found = self.remaining.iter().rev().take(Self::GAP).position(|opening| opening == line);
        found.inspect(|skipped| self.remaining = &self.remaining[..self.remaining.len() - skipped - 1]).is_some()
    }
}
