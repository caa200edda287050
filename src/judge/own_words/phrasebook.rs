//! Finds an exercise's outcomes in the replies of a game.
//!
//! There, small words decide: `you win` and `I win` are opposites. So an outcome's lines are first looked for as
//! phrases, word for word. Only a line that has none is left to [`Meanings`].

use std::ops::Range;

use super::line::TextLine;
use super::meanings::Meanings;
use super::words::Word;
use crate::common::letters;
use crate::exercise::format::AnswerTable;
use crate::exercise::{AnswerTables, Rulings};

/// Lines of an outcome that allow any wording of the program's own, and none at all.
pub(super) const ANY_WORDING: &str = "*";
pub(super) const SILENCE: &str = "";
const GAP: &str = "...";
const NUMBER: &str = "#";

/// One line of an outcome.
struct PhrasePattern {
    outcome: usize,
    /// The choices for each word, and whether other words may come before it.
    words: Vec<(Vec<String>, bool)>,
    is_negated: bool,
    /// It is too definite to be meant in another way.
    is_definite: bool,
}

/// An outcome that a line states.
pub(super) struct Mention {
    pub outcome: usize,
    /// Its clause has no other words that matter.
    pub is_whole: bool,
    /// The phrase that states it is too definite to be meant in another way.
    pub is_definite: bool,
}

impl Mention {
    /// Whether its clause cannot mean anything else.
    pub fn is_plain(&self) -> bool {
        self.is_whole && self.is_definite
    }
}

pub struct Phrasebook<'a> {
    pub(super) outcomes: &'a [AnswerTable],
    pub(super) rulings: &'a Rulings,
    patterns: Vec<PhrasePattern>,
    meanings: Meanings,
}

/// Without accents, and with [`NUMBER`] for each number, so that `player 2 wins` is not `player wins`.
fn words_of(text: &str) -> Vec<Word> {
    let line = TextLine::template(text).0;
    let mut words = Vec::from_iter(line.words.into_iter().map(|(_, word)| Word { text: letters(&word.text), ..word }));
    for at in line.places.iter().rev().map(|place| place.words_before) {
        let is_negated = words[..at].last().is_some_and(|word| word.is_negated);
        words.insert(at, Word { text: NUMBER.into(), stem: NUMBER.into(), has_meaning: false, is_negated });
    }
    words
}

impl PhrasePattern {
    fn new(outcome: usize, line: &str, name: &str) -> Self {
        let (mut words, mut after_gap) = (Vec::new(), false);
        for piece in line.split_whitespace() {
            let choices = match piece.contains('|') {
                true => vec![piece.split('|').flat_map(words_of).map(|word| word.text).collect()],
                false => words_of(piece).into_iter().map(|word| vec![word.text]).collect(),
            };
            words.extend(choices.into_iter().map(|choices| (choices, std::mem::take(&mut after_gap))));
            after_gap |= piece == GAP;
        }
        let sample = Vec::from_iter(line.split_whitespace().filter_map(|it| it.split('|').next())).join(" ");
        let is_definite = words.iter().all(|(_, after_gap)| !after_gap) && (words.len() > 1 || line == name);
        Self { outcome, words, is_negated: words_of(&sample).last().is_some_and(|it| it.is_negated), is_definite }
    }

    /// Where it ends, if its words from this one on begin at `at`.
    fn end(&self, from: usize, clause: &[Word], at: usize) -> Option<usize> {
        let Some((choices, after_gap)) = self.words.get(from) else {
            return (from > 0 && clause[at - 1].is_negated == self.is_negated).then_some(at);
        };
        let places = (at..clause.len()).take(if *after_gap && from > 0 { usize::MAX } else { 1 });
        places.filter(|&at| choices.contains(&clause[at].text)).find_map(|at| self.end(from + 1, clause, at + 1))
    }
}

impl<'a> Phrasebook<'a> {
    pub fn new(outcomes: &'a [AnswerTable], rulings: &'a Rulings) -> Self {
        let lines = |table: &AnswerTable| [table.line.as_slice(), std::slice::from_ref(&table.name)].concat();
        let patterns = |(index, table): (usize, &AnswerTable)| {
            Vec::from_iter(lines(table).iter().map(|line| PhrasePattern::new(index, line, &table.name)))
        };
        let is_prose = |line: &String| line.contains(char::is_alphabetic) && !line.contains('|') && !line.contains(GAP);
        let prose =
            |it: &AnswerTable| AnswerTable::new(it.name.clone(), lines(it).into_iter().filter(is_prose).collect());
        let meanings =
            Meanings::of(&AnswerTables { values: Vec::new(), outcomes: outcomes.iter().map(prose).collect() });
        Self { outcomes, rulings, patterns: outcomes.iter().enumerate().flat_map(patterns).collect(), meanings }
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.outcomes.iter().map(|outcome| outcome.name.as_str())
    }

    /// Whether some of these lines state the outcome, by their words or as a person has ruled.
    pub fn says(&self, lines: &[String], outcome: usize) -> bool {
        lines.iter().any(|line| {
            let ruling = self.rulings.answer(&masked(line), &self.outcomes[outcome].name, false);
            ruling.unwrap_or_else(|| self.mentions(line).iter().any(|it| it.outcome == outcome && it.is_whole))
        })
    }

    pub(super) fn allows(&self, outcome: usize, wording: &str) -> bool {
        self.outcomes[outcome].line.as_slice().iter().any(|line| line == wording)
    }

    pub(super) fn mentions(&self, line: &str) -> Vec<Mention> {
        let clauses = line.split(['.', ',', '!', '?', ';', '|', '(', ')']);
        clauses.flat_map(|clause| self.mentions_in(&words_of(clause))).collect()
    }

    /// Of phrases that overlap, the one with more words counts, and then the more compact.
    fn mentions_in(&self, clause: &[Word]) -> Vec<Mention> {
        let starts = self.patterns.iter().flat_map(|pattern| (0..clause.len()).map(move |at| (pattern, at)));
        let found: Vec<_> =
            starts.filter_map(|(pattern, at)| Some((pattern, at..pattern.end(0, clause, at)?))).collect();
        let rank = |(pattern, span): &(&PhrasePattern, Range<usize>)| (pattern.words.len(), usize::MAX - span.len());
        let is_beaten = |own: &&(&PhrasePattern, Range<usize>)| {
            found.iter().any(|other| rank(other) > rank(own) && other.1.start < own.1.end && own.1.start < other.1.end)
        };
        let mention = |(pattern, _): &(&PhrasePattern, _)| {
            let own = self.patterns.iter().filter(|other| other.outcome == pattern.outcome);
            let is_familiar = |word: &Word| own.clone().flat_map(|it| &it.words).any(|(it, _)| it.contains(&word.text));
            let is_whole = clause.iter().all(|word| !word.has_meaning || is_familiar(word));
            Mention { outcome: pattern.outcome, is_whole, is_definite: pattern.is_definite }
        };
        found.iter().filter(|it| !is_beaten(it)).map(mention).collect()
    }

    /// The outcomes that a line of familiar words comes near to, as a misspelt one does.
    pub(super) fn hints(&self, line: &str) -> Vec<usize> {
        let line = TextLine::template(line).0;
        let is_familiar = |word: &Word| self.meanings.is_familiar(word);
        self.meanings.stated([&line].into_iter().filter(|line| line.meaningful().all(is_familiar))).outcomes
    }
}

/// A line without its numbers, unless they are all that it says.
pub(super) fn masked(line: &str) -> String {
    let line = TextLine::template(line).0;
    line.masked(|_| (!line.words.is_empty()).then_some("#"))
}
