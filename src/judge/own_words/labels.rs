//! Says whether the words beside a number name a value.

use std::collections::HashSet;

use super::columns::ColumnKey;
use super::line::TextLine;
use super::meanings::Meanings;
use super::words::{Word, is_short_for, quantity};
use crate::exercise::format::AnswerTable;

/// The stems of a value's name.
pub struct Label {
    all: HashSet<String>,
    /// Those that tell it from the other numbers.
    own: HashSet<String>,
    /// Those that label the other numbers in its line.
    others: HashSet<String>,
    /// Those that only the other values have.
    rivals: HashSet<String>,
    /// The forms of the reference's lines for it, each with its place.
    places: HashSet<ColumnKey>,
    /// The well-known quantities that its name and those lines speak of.
    quantities: HashSet<usize>,
}

impl Label {
    pub fn of_all(values: &[AnswerTable]) -> Vec<Self> {
        let stems =
            |text: &str| HashSet::from_iter(TextLine::template(text).0.meaningful().map(|it| it.stem.to_lowercase()));
        let names: Vec<_> = values.iter().map(|table| stems(&table.name)).collect();
        let label = |(table, name): (&AnswerTable, &HashSet<String>)| {
            let (mut others, mut own_places) = (HashSet::new(), HashSet::new());
            for (line, value) in table.line.as_slice().iter().map(|line| TextLine::template(line)) {
                own_places.extend(value.filter(|_| line.says_something()).map(|place| (line.form.clone(), place)));
                let places = (0..line.places.len()).filter(|&place| Some(place) != value);
                others.extend(places.flat_map(|place| line.label(place)).map(|word| word.stem.to_lowercase()));
            }
            let own = Some(name - &others).filter(|own| !own.is_empty()).unwrap_or(name.clone());
            let rivals = &names.iter().flatten().cloned().collect() - name;
            let others = &others - name;
            // A word that all the values share tells none of them apart.
            let telling = names
                .iter()
                .filter(|other| !other.is_subset(name) && !name.is_subset(other))
                .fold(own.clone(), |own, other| &own - other);
            let texts = table.line.as_slice().iter().chain([&table.name]).map(|text| TextLine::template(text).0);
            let quantities = texts.flat_map(|line| line.words).filter_map(|(_, word)| quantity(&word)).collect();
            Self {
                quantities,
                own: if telling.is_empty() { own } else { telling },
                others,
                rivals,
                places: own_places,
                all: name.clone(),
            }
        };
        values.iter().zip(&names).map(label).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Labels<'a> {
    pub label: &'a Label,
    pub meanings: &'a Meanings,
}

impl Labels<'_> {
    /// Whether a place has the label, and no other value's. `above` is the line before, unless that is a prompt.
    pub fn is_on(self, line: &TextLine, place: usize, above: Option<&TextLine>) -> bool {
        if self.label.places.contains(&(line.form.clone(), place)) {
            return true;
        }
        let [mut words, after] = line.sides(place);
        if words.is_empty() || (place + 1 == line.places.len() && !words.iter().any(|word| self.is_in(word))) {
            words.extend(after);
        }
        if words.is_empty() {
            // `The area of 3 by 4 is 12`, or a heading above the number.
            words.extend(above.filter(|_| !line.says_something()).unwrap_or(line).meaningful());
        }
        words.iter().any(|word| self.is_in(word)) && !words.iter().any(|word| self.label.rivals.contains(&word.stem))
    }

    /// Also shortened, as `avg` is, or with a letter or two more, as `suma` has.
    pub fn is_in(self, word: &Word) -> bool {
        let is_longer =
            |stem: &String| stem.len() > 2 && word.text.strip_prefix(stem).is_some_and(|rest| rest.len() <= 2);
        let is_like = |stem: &String| is_longer(stem) || (word.text.len() > 2 && is_short_for(&word.text, stem));
        self.is_among(word, &self.label.own) || self.label.own.iter().any(is_like)
    }

    /// Whether a place has the label and no other word, so that it can be nothing else.
    pub fn is_exactly(self, line: &TextLine, place: usize) -> bool {
        let words = Some(line.label(place)).filter(|words| !words.is_empty()).unwrap_or(line.meaningful().collect());
        let stems = HashSet::from_iter(words.iter().map(|word| word.stem.to_lowercase()));
        !stems.is_empty() && stems == self.label.all
    }

    /// Whether a line has every word of the label.
    pub fn is_whole_in(self, line: &TextLine) -> bool {
        self.label.all.iter().all(|stem| line.meaningful().any(|word| word.stem.eq_ignore_ascii_case(stem)))
    }

    /// Whether a place has the label of another number in the reference's line, as in `212 Celsius`.
    pub fn is_anothers(self, line: &TextLine, place: usize) -> bool {
        // Many words start with the letter that stands for a unit, so that counts only beside the value's own.
        let has_own = line.meaningful().any(|word| self.is_among(word, &self.label.own));
        let is_sure = |word: &Word| has_own || word.text.len() == 1 || self.label.others.contains(&word.stem);
        line.sides(place).iter().flatten().any(|word| self.is_among(word, &self.label.others) && is_sure(word))
    }

    /// Whether the value is one well-known quantity, and a line speaks only of others.
    pub fn names_another_quantity(self, line: &TextLine) -> bool {
        let (own, named) = (&self.label.quantities, HashSet::from_iter(line.meaningful().filter_map(quantity)));
        !own.is_empty() && !named.is_empty() && own.is_disjoint(&named)
    }

    /// A single letter stands for any word that starts with it, as `F` does.
    fn is_among(self, word: &Word, stems: &HashSet<String>) -> bool {
        let stem = self.meanings.stem_of(word).to_lowercase();
        let abbreviates = |short: &str, long: &str| short.len() == 1 && long.starts_with(short);
        stems.iter().any(|it| *it == stem || abbreviates(it, &stem) || abbreviates(&stem, it))
    }
}
