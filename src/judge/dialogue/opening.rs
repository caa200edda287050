//! Finds the answers that a reference gives before its first read, and gives again above each later question.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::looks::{asks, is_blank, menu_key, shape, states_a_value};
use super::{Guide, Labelling, Role};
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

    /// The rows above the first question, if they have no words and are later drawn there with something filled in.
    fn board(&self) -> Vec<&str> {
        let is_row = |line: &&str| !line.as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_lowercase));
        let rows = |turn| {
            let above = super::TextTurn::lines(turn)
                .rev()
                .filter(|line| !is_blank(line))
                .skip_while(|line| !is_row(line) || !line.ends_with('\n'));
            Vec::from_iter(above.take_while(is_row))
        };
        let (opening, question) = (rows(self.dialogue.opening()), self.dialogue.opening().question());
        let later = self.dialogue.waits().skip(1).filter(|turn| !opening.is_empty() && turn.question() == question);
        let is_redrawn = |rows: &Vec<&str>| {
            let pairs = || rows.iter().zip(&opening);
            rows.len() >= opening.len()
                && pairs().all(|(one, other)| one.chars().count() == other.chars().count())
                && pairs().any(|(one, other)| one != other)
        };
        if later.map(rows).any(|rows| is_redrawn(&rows)) { opening } else { Vec::new() }
    }
}
