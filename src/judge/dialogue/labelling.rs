//! A dialogue in which each piece of output has its role.

use std::collections::{HashMap, HashSet};

use super::Dialogue;
use super::looks::{is_blank, menu_key, shape};
use crate::judge::{Exchange, Stretch};

/// How alike two lines must be, from 0 to 1, for a report to set one against the other.
const NEAR: f64 = 0.5;
/// How many lines of each side are weighed for that.
const NEAR_LINES: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Answer,
    Prompt,
    /// Neither asks nor answers: a welcome, or the reason why an input was refused.
    Remark,
    /// It may be an answer as well as either of the others.
    Unsure,
}

/// A line with its line break, or a prompt at the start of one.
#[derive(Debug, Clone, Copy)]
pub struct Labelled<'a> {
    pub turn: usize,
    /// In its turn's text.
    pub offset: usize,
    pub text: &'a str,
    pub role: Role,
    /// The exercise's own patterns gave it its role.
    pub is_fixed: bool,
}

impl Labelled<'_> {
    fn answers(&self) -> bool {
        self.role == Role::Answer && !is_blank(self.text)
    }
}

pub struct Labelling<'a> {
    pub(super) dialogue: &'a Dialogue<'a>,
    /// In order, and together all that was printed.
    pub pieces: Vec<Labelled<'a>>,
    pub(super) is_exact: bool,
}

impl<'a> Labelling<'a> {
    /// The answers, with each turn's on a fresh line.
    pub fn answer(&self) -> String {
        self.joined(|piece| piece.role == Role::Answer)
    }

    /// What a case should expect of this run of its reference. What is unsure is kept.
    pub fn recorded(&self) -> String {
        let is_kept = |piece: &Labelled<'_>| matches!(piece.role, Role::Answer | Role::Unsure);
        let is_as_printed = |piece: &Labelled<'_>| is_blank(piece.text) || is_kept(piece) == (piece.turn > 0);
        let has_no_prompts = self.dialogue.has_read() && self.pieces.iter().all(is_as_printed);
        if has_no_prompts { self.dialogue.after_first_read() } else { self.joined(is_kept) }
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Labelled<'a>> {
        self.pieces.iter().filter(move |piece| piece.role == role && !is_blank(piece.text))
    }

    fn joined(&self, is_kept: impl Fn(&Labelled<'_>) -> bool) -> String {
        let mut text = String::new();
        for turn in self.pieces.chunk_by(|one, other| one.turn == other.turn) {
            text.extend(turn.iter().filter(|piece| is_kept(piece)).map(|piece| piece.text));
            if !self.is_exact && !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
        }
        text
    }

    /// Gives the expected text the lines that it lacks, where lines of their shape were set aside. All that follow
    /// the first read are taken or none, so that one too many still fails.
    pub(super) fn claim_expected(&mut self, expected: &str) {
        let mut lacking: HashMap<String, isize> = HashMap::new();
        expected.lines().filter(|line| !is_blank(line)).for_each(|line| *lacking.entry(shape(line)).or_default() += 1);
        for piece in self.with_role(Role::Answer) {
            lacking.entry(shape(piece.text)).and_modify(|count| *count -= 1);
        }
        lacking.retain(|_, count| *count > 0);
        let mut opening_may_answer = None;
        let searched = if lacking.is_empty() { 0 } else { self.pieces.len() };
        for index in (0..searched).rev() {
            let piece = self.pieces[index];
            let Some(count) = lacking.get_mut(&shape(piece.text)).filter(|_| piece.role != Role::Answer) else {
                continue;
            };
            let is_due =
                piece.turn > 0 || (*count > 0 && *opening_may_answer.get_or_insert_with(|| self.opening_may_answer()));
            if is_due && !piece.is_fixed {
                (self.pieces[index].role, *count) = (Role::Answer, *count - 1);
            }
        }
        let blank_lines = |text: &str| text.trim().lines().filter(|line| is_blank(line)).count();
        self.keep_inner_blank_lines();
        if blank_lines(expected) > blank_lines(&self.answer()) {
            self.keep_outer_blank_lines();
        }
    }

    /// An answer that comes before any input counts only beside one that comes after it.
    fn opening_may_answer(&self) -> bool {
        self.pieces.iter().rev().any(Labelled::answers)
            || self.dialogue.turns.iter().all(|turn| turn.typed_text().trim_ascii().is_empty())
    }

    pub(super) fn keep_inner_blank_lines(&mut self) {
        for turn in self.pieces.chunk_by_mut(|one, other| one.turn == other.turn) {
            let Some((first, last)) =
                turn.iter().position(Labelled::answers).zip(turn.iter().rposition(Labelled::answers))
            else {
                continue;
            };
            turn[first..last]
                .iter_mut()
                .filter(|piece| is_blank(piece.text))
                .for_each(|piece| piece.role = Role::Answer);
        }
    }

    /// Those around each turn's answer. One that leads up to a prompt belongs to the prompt.
    fn keep_outer_blank_lines(&mut self) {
        for turn in self.pieces.chunk_by_mut(|one, other| one.turn == other.turn).filter(|turn| turn[0].turn > 0) {
            let has_prompt = turn.iter().any(|piece| piece.role != Role::Answer && !is_blank(piece.text));
            let last_answer = turn.iter().rposition(Labelled::answers);
            let end = if has_prompt { last_answer.unwrap_or(0) } else { turn.len() };
            turn[..end].iter_mut().filter(|piece| is_blank(piece.text)).for_each(|piece| piece.role = Role::Answer);
        }
    }

    /// For the report of a failure: brings back what was probably meant as an expected line that is missing.
    pub fn claim_near_misses(&mut self, expected: &str) {
        let given: HashSet<_> = self.with_role(Role::Answer).map(|piece| shape(piece.text)).collect();
        let missing = expected.lines().filter(|line| !is_blank(line) && !given.contains(&shape(line)));
        let missing: Vec<_> = missing.take(NEAR_LINES).map(|line| Stretch::start_of(line).text).collect();
        let set_aside = self.pieces.iter_mut().filter(|piece| piece.role != Role::Answer && piece.turn > 0);
        for piece in set_aside.filter(|piece| !is_blank(piece.text) && !piece.is_fixed).take(NEAR_LINES) {
            let text = Stretch::start_of(piece.text.trim()).text;
            let is_near = |line: &String| {
                strsim::normalized_levenshtein(line, &text) > NEAR
                    && menu_key(&text).is_none()
                    && piece.text.ends_with('\n')
            };
            if missing.iter().any(|line| piece.role != Role::Prompt || is_near(line)) {
                piece.role = Role::Answer;
            }
        }
    }

    /// The part of the dialogue around this piece, which is marked. Without one, its end.
    pub fn exchanges(&self, marked: Option<&Labelled<'_>>) -> Vec<Exchange> {
        self.dialogue.exchanges(marked.map(|piece| (piece.turn, piece.offset)))
    }
}
