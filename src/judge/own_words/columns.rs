//! Follows each place of each form of line through all of a program's runs.

use std::collections::{BTreeMap, HashSet};

use super::line::{TextLine, TypedData};
use super::number::Datum;

/// The form of a line, and which of its places.
pub type ColumnKey = (String, usize);

/// What stands in one column in one run.
#[derive(Debug)]
pub struct Entry<'a> {
    pub run: usize,
    pub typed: &'a TypedData,
    /// Each datum, with the index of its line.
    pub data: Vec<(usize, &'a Datum)>,
}

/// An entry for each run in which it appears. Never empty.
#[derive(Debug, Default)]
pub struct Column<'a>(pub Vec<Entry<'a>>);

pub fn columns<'a>(runs: impl IntoIterator<Item = (&'a TypedData, &'a [TextLine])>) -> BTreeMap<ColumnKey, Column<'a>> {
    let mut columns: BTreeMap<_, Column<'a>> = BTreeMap::new();
    for (run, (typed, lines)) in runs.into_iter().enumerate() {
        for (at, line) in lines.iter().enumerate() {
            for (index, place) in line.places.iter().enumerate() {
                let Column(entries) = columns.entry((line.form.clone(), index)).or_default();
                let mut entry =
                    entries.pop_if(|last| last.run == run).unwrap_or(Entry { run, typed, data: Vec::new() });
                entry.data.extend(place.data.iter().map(|datum| (at, datum)));
                entries.push(entry);
            }
        }
    }
    columns
}

impl Entry<'_> {
    fn values(&self) -> impl Iterator<Item = &Datum> + Clone {
        self.data.iter().map(|(_, datum)| *datum)
    }

    /// Each place in the input from which all of it was typed in a row.
    fn starts(&self) -> impl Iterator<Item = usize> {
        // One input may be repeated on every line, as in a table.
        let length = if self.values().all(|datum| datum == self.data[0].1) { 1 } else { self.data.len() };
        let rows = self.typed.data.windows(length).enumerate();
        rows.filter(move |(_, row)| row.iter().eq(self.values().take(length))).map(|(start, _)| start)
    }
}

impl Column<'_> {
    pub fn varies(&self) -> bool {
        let first = self.0[0].data[0].1;
        self.0.iter().flat_map(Entry::values).any(|datum| datum != first)
    }

    /// Whether it is the same in several runs, and in all.
    pub fn is_constant(&self) -> bool {
        self.0.len() > 1 && self.0.iter().all(|entry| entry.values().eq(self.0[0].values()))
    }

    /// Whether it only repeats the input. The largest of three is always an input too, but not always the same one.
    pub fn is_echo(&self, has_words: bool) -> bool {
        let agree = |mark: &dyn Fn(&Entry<'_>, usize) -> Option<String>| {
            let marks =
                self.0.iter().map(|entry| HashSet::<_>::from_iter(entry.starts().filter_map(|at| mark(entry, at))));
            marks.reduce(|one, other| &one & &other).is_some_and(|shared| !shared.is_empty())
        };
        let follows_input = |entry: &Entry<'_>| {
            let mut typed = entry.typed.data.iter();
            entry.data.is_sorted_by(|one, other| one.0 < other.0)
                && entry.values().all(|it| typed.any(|typed| typed == it))
        };
        agree(&|_, start| Some(start.to_string()))
            || agree(&|entry, start| Some((entry.typed.data.len() - start).to_string()))
            // What is typed after one choice from a menu.
            || agree(&|entry, start| Some(entry.typed.data[start.checked_sub(1)?].text.clone()))
            // A sentence about each of several inputs.
            || (has_words && self.0.iter().any(|entry| entry.data.len() > 1) && self.0.iter().all(follows_input))
    }

    /// Whether it numbers lines, as in `Term 1`, `Term 2`.
    pub fn is_counter(&self) -> bool {
        let counts_from = |first: u32| {
            let counts =
                |entry: &Entry<'_>| entry.values().zip(first..).all(|(it, count)| it.value() == Some(count.into()));
            self.0.iter().all(counts)
        };
        self.0.iter().any(|entry| entry.data.first().map(|it| it.0) != entry.data.last().map(|it| it.0))
            && (0..=2).any(counts_from)
    }
}
