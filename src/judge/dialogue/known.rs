//! What an exercise's answers look like.

use std::collections::HashSet;

use super::looks::{is_blank, is_numbers, menu_key, shape};
use crate::exercise::{Case, Content, Exercise};
use crate::judge::screen;

/// How many cases show what an exercise's answers look like, and the longest output that does.
const SAMPLED_CASES: usize = 200;
const SAMPLED_BYTES: usize = 2000;
/// A longer answer is known by this many of its first words.
const LEADING_WORDS: usize = 12;

/// The shapes of lines that are known to be answers.
#[derive(Debug, Clone, Default)]
pub struct Answers {
    shapes: HashSet<String>,
    /// Their words, without the punctuation.
    phrases: HashSet<String>,
    /// The first line of each expected output.
    starts: HashSet<String>,
    /// Some are numbered as a menu's items are.
    pub(super) has_lists: bool,
}

impl Answers {
    pub fn of(exercise: &Exercise) -> Self {
        let mut answers = Self::default();
        let trials = exercise.cases.iter().filter_map(Case::trial).take(SAMPLED_CASES);
        for expected in trials.filter(|trial| !trial.compare.pin_prompts).flat_map(|trial| &trial.expected) {
            if let Some(Content::Inline(text)) = &expected.stdout
                && text.len() <= SAMPLED_BYTES
            {
                answers.learn(&screen(text));
            }
        }
        answers
    }

    pub fn learn(&mut self, expected: &str) {
        self.starts.extend(expected.trim().lines().next().map(|line| line.trim().into()));
        for line in expected.lines().filter(|line| !is_blank(line)) {
            self.has_lists |= menu_key(line).is_some();
            if self.shapes.insert(shape(line)) {
                self.phrases.extend(beginnings(line).last().map(|beginning| beginning.phrase));
            }
        }
    }

    pub(super) fn starts_with(&self, line: &str) -> bool {
        self.starts.contains(line.trim())
    }

    /// Whether there are expected outputs, and none starts with this line.
    pub(super) fn rule_out_start(&self, line: &str) -> bool {
        !self.starts.is_empty() && !self.starts_with(line)
    }

    pub fn resemble(&self, line: &str) -> bool {
        is_numbers(line) || self.shapes.contains(&shape(line))
    }

    /// Whether the line is an answer with more after it, as `Too low, try again` is to `Too low`.
    pub fn begin(&self, line: &str) -> bool {
        // Many a question starts with a word that is an answer too, as `Yes or no?` does.
        let is_telling =
            |start: &Beginning| start.words > 1 || (start.words == 1 && start.pauses && line.ends_with('\n'));
        beginnings(line).any(|start| is_telling(&start) && self.phrases.contains(&start.phrase)) && !self.resemble(line)
    }
}

/// A line up to the end of one of its words or numbers.
struct Beginning {
    phrase: String,
    words: usize,
    /// A clause ends here.
    pauses: bool,
}

fn beginnings(line: &str) -> impl Iterator<Item = Beginning> {
    let is_gap = |character: char| !character.is_alphanumeric();
    let pieces = line.split_inclusive(is_gap).filter(move |piece| !piece.starts_with(is_gap));
    pieces.take(LEADING_WORDS).scan((String::new(), 0), move |(phrase, words), piece| {
        *phrase += &shape(piece.trim_end_matches(is_gap));
        phrase.push(' ');
        *words += usize::from(piece.contains(char::is_alphabetic));
        let pauses = piece.ends_with([',', '.', '!', ';', '，', '。', '！']);
        Some(Beginning { phrase: phrase.clone(), words: *words, pauses })
    })
}
