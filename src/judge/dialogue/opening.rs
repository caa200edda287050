//! Finds the answers that a reference gives before its first read, and gives again above each later question.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::looks::{asks, is_blank, menu_key, shape, states_a_value};
use super::{Guide, Labelling, Role, TextTurn};
use crate::judge::pieces::number_length;

impl Labelling<'_> {
    pub(super) fn claim_opening(&mut self, guide: Guide<'_>) {
        let opening = || self.dialogue.opening().lines();
        let has_menu = self.dialogue.has_menu();
        let is_computed = |line: &str| !guide.files.iter().any(|file| file.bytes.contains_str(line.trim()));
        // Above a menu, a line that never changes is its heading.
        let is_stated = |line: &str| {
            !has_menu
                && (guide.known.starts_with(line) || guide.is_reviewed && states_a_value(line) && is_computed(line))
        };
        let states = |line: &&str| line.ends_with('\n') && !is_blank(line) && !asks(line) && menu_key(line).is_none();
        let board = self.board();
        let lines =
            opening().filter(states).filter(|line| board.contains(line) || is_stated(line) || self.changes(line));
        let lines: Vec<_> = lines.collect();
        // A generated case is never seen by its author, so it follows the cases that were.
        let from =
            usize::from(!guide.is_reviewed && lines.first().is_some_and(|line| guide.known.rule_out_start(line)));
        let shapes: HashSet<_> = lines.into_iter().map(shape).collect();
        for piece in self.pieces.iter_mut().filter(|piece| !shapes.is_empty() && piece.turn >= from) {
            if !piece.is_fixed && shapes.contains(&shape(piece.text)) {
                piece.role = Role::Answer;
            }
        }
        self.keep_inner_blank_lines();
    }

    /// Whether it comes again with another number, and does not just count the rounds as `Student 2` does.
    fn changes(&self, line: &str) -> bool {
        let number = |text: &str| {
            let start = text.find(|it: char| it.is_ascii_digit())?;
            text[start..start + number_length(text, start)].parse::<usize>().ok()
        };
        if !line.contains(|it: char| it.is_ascii_digit()) {
            return false;
        }
        let own = shape(line);
        let again: Vec<_> = self.pieces.iter().map(|piece| piece.text).filter(|text| shape(text) == own).collect();
        let counts = again.iter().zip(1..).all(|(text, count)| number(text) == Some(count)) && !states_a_value(line);
        again.iter().any(|text| text.trim() != line.trim()) && !counts
    }

    /// The rows above the first question that are later drawn there with something filled in, and the wordless ones
    /// among them.
    fn board(&self) -> Vec<&str> {
        let rows =
            |turn| TextTurn::lines(turn).rev().filter(|line| !is_blank(line) && line.ends_with('\n') && !asks(line));
        let has_a_word = |line: &str| line.as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_lowercase));
        let is_filled_in =
            |(first, later): &(&str, &str)| first != later && (!has_a_word(first) || shape(first) != shape(later));
        let opening = self.dialogue.opening();
        let mut later = self.dialogue.waits().skip(1).filter(|turn| turn.question() == opening.question());
        let board = later.find_map(|turn| {
            let is_in_place = |(first, later): &(&str, &str)| {
                first.chars().count() == later.chars().count()
                    && (!has_a_word(first) || first.chars().take(3).eq(later.chars().take(3)))
            };
            let pairs: Vec<_> = rows(opening).zip(rows(turn)).take_while(is_in_place).collect();
            pairs.iter().any(is_filled_in).then_some(pairs)
        });
        board
            .iter()
            .flatten()
            .filter(|pair| is_filled_in(pair) || !has_a_word(pair.0))
            .map(|(first, _)| *first)
            .collect()
    }
}
