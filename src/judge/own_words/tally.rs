//! Keeps the record of each column of numbers.
//!
//! Any number may be right by chance. What tells the answer from an echo, a prompt or some working is that its column
//! is right in the program's other runs too.

use std::collections::HashMap;

use super::columns::{Column, ColumnKey, Entry, columns};
use super::number::{Agreement, Datum};
use super::reply::ReadReply;
use super::specification::Demand;

/// How one column did over all of a program's runs.
#[derive(Debug, Clone, Copy)]
pub struct Tally {
    /// The runs in which it held only demanded values, and the others.
    pub hits: usize,
    pub misses: usize,
    pub is_echo: bool,
    /// It is an echo, a counter or a constant, so that being right now and then says nothing.
    pub is_incidental: bool,
    /// In some run it has more than one number.
    pub is_list: bool,
}

pub type Tallies = HashMap<ColumnKey, Tally>;

pub fn tallies(replies: &[ReadReply<'_>]) -> Tallies {
    let tally = |(key, column): (ColumnKey, Column<'_>)| {
        let judged = column.0.iter().filter(|entry| !replies[entry.run].demands.values.is_empty());
        let hits = judged.clone().filter(|entry| replies[entry.run].hit(entry).is_some()).count();
        let is_echo = column.is_echo(key.0.contains(char::is_alphabetic));
        let is_incidental = is_echo || column.is_counter() || column.is_constant();
        let is_list = column.0.iter().any(|entry| entry.data.len() > 1);
        (key, Tally { hits, misses: judged.count() - hits, is_echo, is_incidental, is_list })
    };
    columns(replies.iter().map(|reply| (&reply.typed, &reply.lines[..]))).into_iter().map(tally).collect()
}

impl ReadReply<'_> {
    pub fn fit(&self, (value, wanted): &Demand, given: &Datum) -> Agreement {
        wanted.fit(given, self.tolerances[*value])
    }

    /// If all of an entry is demanded, how many numbers it has before that which only repeat the input.
    pub fn hit(&self, entry: &Entry<'_>) -> Option<usize> {
        let is_demanded = |mut data: &[(usize, &Datum)]| {
            // A lone value may well be said twice, and so may a list under another heading.
            let length = self.demands.values.len().clamp(1, data.len().max(1));
            let is_repeat = |at: usize| data[at].1 == data[at - length].1;
            let is_apart = |at: usize| length == 1 || data[at].0 > data[at - 1].0 + 1;
            let again = length..data.len();
            if data.len().is_multiple_of(length) && again.clone().all(is_repeat) && again.step_by(length).all(is_apart)
            {
                data = &data[..data.len().min(length)];
            }
            let mut left: Vec<_> = self.demands.values.iter().rev().collect();
            let mut take =
                |datum| left.iter().rposition(|it| self.fit(it, datum) != Agreement::Wrong).map(|at| left.remove(at));
            !data.is_empty() && data.iter().all(|(_, datum)| take(datum).is_some())
        };
        let typed = &self.typed.data;
        let echoes = entry.data.iter().map(|(_, datum)| *datum).take(typed.len()).eq(typed);
        [0, if echoes { typed.len() } else { 0 }].into_iter().find(|&skipped| is_demanded(&entry.data[skipped..]))
    }
}
