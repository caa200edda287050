//! Says which outcomes a line states, going by its words.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::line::TextLine;
use super::words::{Word, in_words, is_misspelling, is_short_for, stem};
use crate::exercise::AnswerTables;
use crate::exercise::format::AnswerTable;

/// A stem, and whether it is negated.
type Term = (String, bool);

/// One way in which the exercise states an outcome.
struct Statement {
    outcome: usize,
    all: BTreeSet<Term>,
    /// Those that no other line of the exercise has, or all if that leaves none.
    own: BTreeSet<Term>,
    is_negated: bool,
}

pub struct Meanings {
    statements: Vec<Statement>,
    /// What each form of the exercise's own lines states.
    forms: HashMap<String, Option<usize>>,
    /// Every answer is one of this many outcomes. `None` where it may be a value.
    choices: Option<usize>,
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

impl Statement {
    fn has_stem(&self, stem: &str) -> bool {
        self.all.iter().any(|(own, _)| own == stem)
    }
}

impl Meanings {
    pub fn of(tables: &AnswerTables) -> Self {
        let read =
            |table: &AnswerTable| Vec::from_iter(table.line.as_slice().iter().map(|it| TextLine::template(it).0));
        let mut lines: Vec<_> = tables.values.iter().flat_map(read).map(|line| (None, line)).collect();
        for (index, table) in tables.outcomes.iter().enumerate() {
            let own = read(table);
            lines.retain(|(_, line)| own.iter().all(|own| own.form != line.form));
            lines.extend(own.into_iter().map(|line| ((table.ignore != Some(true)).then_some(index), line)));
        }
        let terms = |line: &TextLine| BTreeSet::from_iter(line.meaningful().map(|it| (it.stem.clone(), it.is_negated)));
        let statement = |(outcome, line): &(Option<usize>, TextLine)| {
            let others = lines.iter().filter(|(other, _)| other != outcome);
            let own = others.fold(terms(line), |own, (_, other)| &own - &terms(other));
            // `weight` does not tell `normal weight` from `overweight`.
            let is_a_part = |(stem, _): &Term| {
                lines
                    .iter()
                    .flat_map(|(_, it)| it.meaningful())
                    .any(|it| it.stem != *stem && stem.len() > 2 && it.stem.ends_with(stem))
            };
            let own = Some(BTreeSet::from_iter(own.iter().filter(|it| !is_a_part(it)).cloned()))
                .filter(|it| !it.is_empty())
                .unwrap_or(own);
            let own = if own.is_empty() { terms(line) } else { own };
            let is_negated = own.iter().any(|(_, is_negated)| *is_negated) || line.verdict == Some(false);
            Some(Statement { outcome: (*outcome)?, all: terms(line), own, is_negated })
        };
        let words = lines.iter().flat_map(|(_, line)| &line.words);
        Self {
            statements: lines.iter().filter_map(statement).collect(),
            forms: lines
                .iter()
                .filter(|(_, line)| line.says_something())
                .map(|(it, line)| (line.form.clone(), *it))
                .collect(),
            choices: lines.iter().all(|(outcome, _)| outcome.is_some()).then_some(tables.outcomes.len()),
            familiar: words.map(|(_, word)| (word.stem.clone(), word.text.clone())).collect(),
        }
    }

    /// Whether every answer is one of two outcomes.
    pub fn is_either_or(&self) -> bool {
        self.choices == Some(2)
    }

    /// Whether one outcome is the other, negated.
    pub fn negates(&self, one: usize, other: usize) -> bool {
        let of = |outcome, is_negated| {
            self.statements.iter().filter(move |it| it.outcome == outcome && it.is_negated == is_negated)
        };
        of(one, true).any(|one| of(other, false).any(|other| one.all.iter().all(|(stem, _)| other.has_stem(stem))))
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
        if line.is_reordered {
            return Stated::default();
        } else if let Some(outcome) = self.forms.get(&line.form) {
            return Stated { outcomes: outcome.iter().copied().collect(), is_plain: true };
        }
        let mut terms = self.terms_of(line);
        // `It is 0` may be all that is said for the outcome `zero`.
        let digit = line.places.last().filter(|_| terms.is_empty() && !line.words.is_empty() && !line.has_negation);
        let digit = digit.filter(|it| {
            it.words_before == line.words.len()
                && line.words.iter().any(|(_, word)| ["is", "equal", "equals"].contains(&&*word.text))
        });
        if let Some(word) =
            digit.and_then(|place| in_words(&place.data[0].text)).filter(|it| self.familiar.contains_key(*it))
        {
            terms.push((word.into(), false));
        }
        let is_familiar = terms.iter().all(|(stem, _)| stem.chars().count() == 1 || self.familiar.contains_key(stem));
        let is_whole = |it: &&Statement| match it.own.is_empty() {
            true => line.verdict == Some(!it.is_negated),
            false => it.own.iter().all(|own| terms.contains(own)),
        };
        let whole: Vec<_> = self.statements.iter().filter(is_whole).collect();
        // `very hot` is not also `hot`.
        let widest = whole
            .iter()
            .filter(|it| !whole.iter().any(|other| it.all.len() < other.all.len() && it.all.is_subset(&other.all)));
        let mut found = BTreeSet::new();
        for statement in widest {
            let places = (0..terms.len()).filter(|&at| statement.own.first() == Some(&terms[at]));
            // A sentence states it once, however often it has the word. A list states it each time.
            let most = if line.places.len() > 2 { usize::MAX } else { 1 };
            found.extend(
                places.take(most).chain(statement.own.is_empty().then_some(0)).map(|at| (at, statement.outcome)),
            );
        }
        let mut outcomes: Vec<_> = found.into_iter().map(|(_, outcome)| outcome).collect();
        outcomes.dedup_by(|one, other| one == other && line.places.len() <= 2);
        if outcomes.is_empty() && is_familiar {
            return Stated { outcomes: self.guess(line, &terms).into_iter().collect(), is_plain: false };
        }
        Stated { outcomes, is_plain: is_familiar && line.meaningful().all(|word| self.stem_of(word) == word.stem) }
    }

    /// The one outcome that a line of familiar words can mean, though it has not all the words of any.
    fn guess(&self, line: &TextLine, terms: &[Term]) -> Option<usize> {
        let matching = |test: &dyn Fn(&Statement) -> bool| -> BTreeSet<usize> {
            self.statements.iter().filter(|it| test(it)).map(|it| it.outcome).collect()
        };
        let has =
            |it: &Statement, is_negated| it.own.iter().any(|(stem, _)| terms.contains(&(stem.clone(), is_negated)));
        let is_anothers =
            |it: &Statement, stem: &str| !it.has_stem(stem) && self.statements.iter().any(|it| it.has_stem(stem));
        let denied = matching(&|it| !it.is_negated && has(it, true));
        let guesses = [
            // Some of its words, as `leap` for `leap year`.
            matching(&|it| {
                has(it, it.is_negated)
                    && !denied.contains(&it.outcome)
                    && !terms.iter().any(|(stem, _)| is_anothers(it, stem))
            }),
            // All that is left once the others are denied.
            matching(&|it| self.choices.is_some() && !denied.is_empty() && !denied.contains(&it.outcome)),
            // A bare `yes` or `no`, where one outcome is the other negated.
            matching(&|it| terms.is_empty() && self.choices == Some(2) && line.verdict == Some(!it.is_negated)),
        ];
        guesses.into_iter().find(|guess| !guess.is_empty()).filter(|guess| guess.len() == 1)?.pop_first()
    }

    pub fn is_familiar(&self, word: &Word) -> bool {
        self.familiar.contains_key(self.stem_of(word))
    }

    /// Its own, or that of the exercise's one word which it misspells, shortens or gives another ending.
    pub fn stem_of<'a>(&'a self, word: &'a Word) -> &'a str {
        if self.familiar.contains_key(&word.stem) {
            return &word.stem;
        }
        let mut near = self.familiar.iter().filter(|(stem, spelling)| {
            let has_no_vowels = word.text.len() > 1 && !word.text.contains(['a', 'e', 'i', 'o', 'u']);
            is_misspelling(&word.text, spelling)
                || (spelling.len() > 4 && stem.len() > 3 && word.text.starts_with(*stem))
                || (has_no_vowels && is_short_for(&word.text, spelling))
        });
        near.next().filter(|_| near.next().is_none()).map_or(&word.stem, |(stem, _)| stem)
    }

    /// In their order. `over weight` is read as one word, and `leapyear` as two, if the exercise has them so.
    fn terms_of(&self, line: &TextLine) -> Vec<Term> {
        let (mut terms, mut words) = (Vec::new(), line.words.iter().filter(|(_, word)| word.has_meaning).peekable());
        while let Some((range, word)) = words.next() {
            let joined = |next: &Word| stem(&format!("{}{}", word.text, next.text));
            let next = words.next_if(|(at, next)| {
                at.start == range.end + 1 && line.places.len() <= 2 && self.familiar.contains_key(&joined(next))
            });
            let parts = self.familiar.iter().filter(|_| !self.familiar.contains_key(&word.stem)).find_map(
                |(first, spelling)| {
                    let second = stem(word.text.strip_prefix(spelling)?);
                    (spelling.len() > 2 && second.len() > 2 && self.familiar.contains_key(&second))
                        .then(|| [first.clone(), second])
                },
            );
            if let Some(parts) = parts {
                terms.extend(parts.map(|stem| (stem, word.is_negated)));
                continue;
            }
            terms.push((next.map_or(self.stem_of(word).into(), |(_, next)| joined(next)), word.is_negated));
        }
        terms
    }
}
