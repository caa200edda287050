//! Takes the prompts out of a dialogue with nothing else to go by, as for a reference's run.

use std::borrow::Cow;
use std::collections::HashSet;

use super::wording::{asks, asks_for_a_key, ends_asking, has_words, is_blank, is_numbers, is_title, menu_key, shape};
use super::{Dialogue, ReadableTurn, Reprint};

impl Dialogue<'_> {
    /// What the program answered. A line that may be either a prompt or an answer is kept.
    pub fn bare_answer(&self) -> String {
        let opening = self.opening();
        if !self.has_read() {
            return self.everything();
        }
        if self.typed_nothing() && is_blank(&self.since(1)) {
            let prompt = opening.lines().rev().take_while(|line| is_blank(line) || asks(line) || !line.ends_with('\n'));
            return opening.text[..opening.text.len() - prompt.map(str::len).sum::<usize>()].to_owned();
        }
        let prompts = Prompts::of(self);
        let mut parts = Vec::new();
        let mut has_prompts = false;
        for (before, turn) in self.turns.iter().zip(&self.turns[1..]) {
            let text = if before.typed_ahead() { turn.without_question_of(opening).into() } else { turn.text.clone() };
            let turn = ReadableTurn { text, typed: turn.typed };
            let length = if turn.typed.is_some() { prompts.answer_length(&turn) } else { turn.text.len() };
            has_prompts |= !is_blank(&turn.text[length..]);
            parts.push(match turn.text {
                Cow::Borrowed(text) => Cow::Borrowed(&text[..length]),
                Cow::Owned(text) => Cow::Owned(text[..length].to_owned()),
            });
        }
        if !has_prompts {
            return parts.concat();
        }
        let mut answer = String::new();
        parts.iter().for_each(|part| self.append(&mut answer, part, true));
        answer
    }
}

/// What the rest of the dialogue shows about its prompts.
struct Prompts<'a> {
    opening: &'a ReadableTurn<'a>,
    /// Its lines that are not blank, but for those that report a value that changes.
    opening_lines: Vec<String>,
    opening_question: String,
    menus: HashSet<&'a str>,
}

impl<'a> Prompts<'a> {
    fn of(dialogue: &'a Dialogue<'a>) -> Self {
        let opening = dialogue.opening();
        let lines = || opening.lines().map(str::trim).filter(|line| !line.is_empty());
        let shown: HashSet<&str> = lines().collect();
        let later = dialogue.turns[1..].iter().flat_map(ReadableTurn::lines).map(str::trim);
        let changing: HashSet<String> = if shown.len() > 1 {
            later.filter(|line| !shown.contains(line)).map(shape).collect()
        } else {
            HashSet::new()
        };
        let opening_lines = lines().filter(|line| !changing.contains(&shape(line))).map(str::to_owned).collect();
        Self { opening, opening_lines, opening_question: opening.question(), menus: dialogue.menus() }
    }

    fn answer_length(&self, turn: &ReadableTurn<'_>) -> usize {
        let prompts_at_all = !is_blank(&self.opening.text);
        let mut reprint = Reprint { remaining: &self.opening_lines };
        let (mut asked, mut in_menu) = (false, false);
        turn.length_before(|line| {
            let is_item = menu_key(line).is_some() && self.menus.contains(line.trim());
            let is_question = !asked
                && if line.ends_with('\n') {
                    asks_for_a_key(line) || (prompts_at_all && (asks(line) || shape(line) == self.opening_question))
                } else {
                    asks(line) || (!is_blank(self.opening.tail()) && !is_numbers(line))
                };
            let heads_menu = in_menu && (is_title(line) || ends_asking(line) || !has_words(line));
            asked |= has_words(line);
            in_menu = is_item || heads_menu;
            reprint.continues_with(line.trim()) || is_item || is_question || heads_menu
        })
    }
}
