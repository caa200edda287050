//! Finds the answers that a reference gives before its first read, and gives again above each later question.

use std::collections::{HashMap, HashSet};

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
        let (board, changing) = (self.board(), self.changing_shapes());
        let is_answer = |line: &&str| board.contains(line) || is_stated(line) || changing.contains(&shape(line));
        let lines: Vec<_> = opening().filter(states).filter(is_answer).collect();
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

    /// Those of the opening's lines that come again with another number, and do not just count the rounds as
    /// `Student 2` does.
    fn changing_shapes(&self) -> HashSet<String> {
        let number = |text: &str| {
            let start = text.find(|it: char| it.is_ascii_digit())?;
            text[start..start + number_length(text, start)].parse::<usize>().ok()
        };
        let has_digits = |line: &&str| line.contains(|it: char| it.is_ascii_digit());
        let mut showings: HashMap<_, Vec<&str>> =
            self.dialogue.opening().lines().filter(has_digits).map(|line| (shape(line), Vec::new())).collect();
        for text in self.pieces.iter().map(|piece| piece.text).filter(has_digits) {
            showings.entry(shape(text)).and_modify(|texts| texts.push(text));
        }
        showings.retain(|_, texts| {
            let counts = texts.iter().zip(1..).all(|(text, count)| number(text) == Some(count));
            texts.iter().any(|text| text.trim() != texts[0].trim()) && (!counts || states_a_value(texts[0]))
        });
        showings.into_keys().collect()
    }

    /// The rows above the first question that are later drawn there with something filled in, and the wordless ones
    /// among them.
    fn board(&self) -> HashSet<&str> {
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
