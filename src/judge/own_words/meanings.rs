//! Says which outcomes a line states, going by its words.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::line::TextLine;
use super::words::{Word, is_misspelling, stem};
use crate::exercise::AnswerTables;

/// One way in which the exercise states an outcome.
struct Statement {
    outcome: usize,
    /// The stems that tell it from the other outcomes, and all that have a meaning.
    own: Vec<String>,
    all: Vec<String>,
    is_negated: bool,
}

pub struct Meanings {
    statements: Vec<Statement>,
    outcomes: usize,
    /// The stems of all the exercise's lines, each with one of its spellings.
    familiar: BTreeMap<String, String>,
}

/// What some lines were found to state.
#[derive(Default)]
pub struct Stated {
    /// In their order.
    pub outcomes: Vec<usize>,
    /// Every word is familiar and each outcome has all of its own, so that they cannot mean anything else.
    pub is_plain: bool,
}

/// The words of `line` that no other outcome has with the same negation, or all its words if that leaves none.
pub fn distinguishing<'a>(line: &'a TextLine, all: impl Iterator<Item = &'a TextLine>) -> Vec<&'a Word> {
    let stems = |line: &'a TextLine| HashSet::<_>::from_iter(line.meaningful().map(|word| &word.stem));
    let others = all.filter(|other| other.has_negation == line.has_negation && stems(other) != stems(line));
    let shared: HashSet<_> = others.flat_map(stems).collect();
    let own: Vec<_> = line.meaningful().filter(|word| !shared.contains(&word.stem)).collect();
    if own.is_empty() { line.meaningful().collect() } else { own }
}

impl Meanings {
    pub fn of(tables: &AnswerTables) -> Self {
        let wanted = tables.outcomes.iter().enumerate().filter(|(_, table)| table.ignore != Some(true));
        let lines = wanted.clone().flat_map(|(index, it)| it.line.as_slice().iter().map(move |line| (index, line)));
        let lines: Vec<_> = lines.map(|(outcome, line)| (outcome, TextLine::template(line).0)).collect();
        let stems = |words: Vec<&Word>| words.into_iter().map(|word| word.stem.clone()).collect();
        let statement = |(outcome, line): &(usize, TextLine)| {
            let own = distinguishing(line, lines.iter().filter(|(other, _)| other != outcome).map(|(_, line)| line));
            let is_negated = own.first().map_or(line.has_negation, |word| word.is_negated);
            let own = own.into_iter().filter(|word| word.is_negated == is_negated).collect();
            Statement { outcome: *outcome, own: stems(own), all: stems(line.meaningful().collect()), is_negated }
        };
        let written = tables.values.iter().chain(&tables.outcomes).flat_map(|table| table.line.as_slice());
        let familiar =
            written.flat_map(|line| TextLine::template(line).0.words).map(|(_, word)| (word.stem, word.text)).collect();
        Self { statements: lines.iter().map(statement).collect(), outcomes: wanted.count(), familiar }
    }

    /// Whether one outcome is the other, negated.
    pub fn negates(&self, one: usize, other: usize) -> bool {
        let of = |outcome, is_negated| {
            self.statements.iter().filter(move |it| it.outcome == outcome && it.is_negated == is_negated)
        };
        of(one, true).any(|one| of(other, false).any(|other| one.own == other.own))
    }

    pub fn stated<'a>(&self, lines: impl IntoIterator<Item = &'a TextLine>) -> Stated {
        let mut stated = Stated { outcomes: Vec::new(), is_plain: true };
        for line in lines {
            let Stated { outcomes, is_plain } = self.stated_in(line);
            stated.outcomes.extend(outcomes);
            stated.is_plain &= is_plain;
        }
        stated
    }

    fn stated_in(&self, line: &TextLine) -> Stated {
        let words = self.words_of(line);
        let is_known = |stem: &String| stem.chars().count() == 1 || self.familiar.contains_key(stem);
        let is_familiar = words.keys().all(|(stem, _)| is_known(stem));
        let places = |statement: &Statement, is_negated: bool| -> Vec<usize> {
            statement.own.iter().filter_map(|stem| words.get(&(stem.clone(), is_negated)).copied()).collect()
        };
        let is_whole = |it: &&Statement| match it.own.is_empty() {
            true => line.verdict == Some(!it.is_negated),
            false => places(it, it.is_negated).len() == it.own.len(),
        };
        let mut found: Vec<_> = self.statements.iter().filter(is_whole).collect();
        // `very hot` is not also `hot`.
        let all = found.clone();
        found.retain(|it| {
            !all.iter()
                .any(|other| it.all.len() < other.all.len() && it.all.iter().all(|stem| other.all.contains(stem)))
        });
        found.sort_by_key(|it| places(it, it.is_negated).into_iter().min());
        let mut outcomes: Vec<_> = found.iter().map(|it| it.outcome).collect();
        outcomes.dedup();
        if !outcomes.is_empty() || !is_familiar {
            return Stated {
                outcomes,
                is_plain: is_familiar && line.meaningful().all(|word| self.stem_of(word) == word.stem),
            };
        }
        let matching = |test: &dyn Fn(&Statement) -> bool| -> HashSet<usize> {
            self.statements.iter().filter(|it| test(it)).map(|it| it.outcome).collect()
        };
        let denied = matching(&|it| !it.is_negated && !places(it, true).is_empty());
        let guesses = [
            // Some of its words, as `leap` for `leap year`.
            matching(&|it| !places(it, it.is_negated).is_empty()),
            // All that is left once the others are denied.
            matching(&|it| !denied.is_empty() && !denied.contains(&it.outcome)),
            // A bare `yes` or `no`, where one outcome is the other negated.
            matching(&|it| words.is_empty() && self.outcomes == 2 && line.verdict == Some(!it.is_negated)),
        ];
        let guess = guesses.into_iter().find(|guess| !guess.is_empty()).filter(|guess| guess.len() == 1);
        Stated { outcomes: guess.into_iter().flatten().collect(), is_plain: false }
    }

    /// Its own, or that of the exercise's one word which it misspells.
    pub fn stem_of<'a>(&'a self, word: &'a Word) -> &'a str {
        let mut near = self.familiar.iter().filter(|(_, spelling)| is_misspelling(&word.text, spelling));
        match (self.familiar.contains_key(&word.stem), near.next(), near.next()) {
            (false, Some((stem, _)), None) => stem,
            _ => &word.stem,
        }
    }

    /// Where each stem first comes, negated or not. `over weight` is read as one word if the exercise has that word.
    fn words_of(&self, line: &TextLine) -> HashMap<(String, bool), usize> {
        let (mut found, mut words) = (HashMap::new(), line.meaningful().enumerate().peekable());
        while let Some((at, word)) = words.next() {
            let joined = |next: &Word| stem(&format!("{}{}", word.text, next.text));
            let next = words.next_if(|(_, next)| self.familiar.contains_key(&joined(next)));
            found
                .entry((next.map_or(self.stem_of(word).into(), |(_, next)| joined(next)), word.is_negated))
                .or_insert(at);
        }
        found
    }
}
