//! The numbers of one reply, with their labels, and what can be said of them.

use super::labels::Labels;
use super::number::{Agreement, Datum};
use super::phrase::{HardFault, Phrase};
use super::reply::ReadReply;
use super::specification::{Demand, Specification};
use super::tally::Tally;
use crate::judge::{Fault, Status, Stretch};

/// How far above a list of bare numbers its heading may be.
const HEADING_LINES: usize = 50;

/// One printed number.
#[derive(Clone, Copy)]
pub struct Printed<'a> {
    pub line: usize,
    pub place: usize,
    pub datum: &'a Datum,
    pub tally: Tally,
}

/// A reply's numbers, as they stand for one value.
#[derive(Clone, Copy)]
pub struct Candidates<'a> {
    pub shown: &'a [Printed<'a>],
    /// Right for some value, and not needed.
    pub unused: &'a [Printed<'a>],
    /// The other columns, with the likeliest to be meant as an answer last.
    pub wrong: &'a [Vec<Printed<'a>>],
}

impl<'a> Candidates<'a> {
    /// The columns that hold something worked out, the likeliest first.
    pub fn rivals(self) -> impl Iterator<Item = &'a Vec<Printed<'a>>> + Clone {
        self.wrong.iter().rev().filter(|column| !column[0].tally.is_incidental)
    }
}

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub specification: &'a Specification,
    pub reply: &'a ReadReply<'a>,
}

impl<'a> Search<'a> {
    pub fn labels(self, value: usize) -> Labels<'a> {
        Labels { label: &self.specification.labels[value], meanings: &self.specification.meanings }
    }

    pub fn is_labelled(self, printed: &Printed<'_>, value: usize) -> bool {
        let (lines, line) = (&self.reply.lines, &self.reply.lines[printed.line]);
        let above = (0..printed.line).rev().take(HEADING_LINES).find(|&at| lines[at].form != line.form);
        let above = above.filter(|&at| !self.reply.reply.origin(at).is_prompt).map(|at| &lines[at]);
        self.labels(value).is_on(line, printed.place, above)
    }

    /// Whether the values' labels come in the order of their numbers. `None` unless all of them are there.
    pub fn labels_are_in_order(self, found: &[(usize, Vec<Printed<'_>>)]) -> Option<bool> {
        let mut found: Vec<_> = found.iter().map(|(value, shown)| (shown[0], *value)).collect();
        found.sort_by_key(|(it, _)| (it.line, it.place));
        let (first, last) = (found.first()?.0.line, found.get(1..)?.last()?.0.line);
        let has_heading =
            first > 0 && !self.reply.lines[first].says_something() && !self.reply.reply.origin(first - 1).is_prompt;
        let words = self.reply.lines[first - usize::from(has_heading)..=last].iter().flat_map(|line| line.meaningful());
        let mentions = found.iter().map(|(_, value)| words.clone().position(|word| self.labels(*value).is_in(word)));
        let mentions: Vec<_> = mentions.collect::<Option<_>>()?;
        let have_one_number = |at: usize| found[at].0.datum == found[at + 1].0.datum;
        Some((1..found.len()).all(|at| mentions[at - 1] < mentions[at] || have_one_number(at - 1)))
    }

    pub fn phrase(self, line: usize, place: Option<usize>, means: String, is_unsure: bool) -> Phrase {
        let text = self.reply.lines[line].masked(|index| Some(if Some(index) == place { "{}" } else { "#" }));
        Phrase {
            lines: vec![line],
            text,
            due: means.clone(),
            means,
            status: if is_unsure { Status::Review } else { Status::Pass },
            is_outcome: false,
        }
    }

    pub fn wrong(self, value: usize, wanted: &[&Demand], said: &[Printed<'_>]) -> Box<HardFault> {
        let listed = |data: Vec<&str>| Stretch::start_of(&data.join(", "));
        let differs = |(at, it): &(usize, &Printed<'_>)| {
            wanted.get(*at).is_none_or(|demand| self.reply.fit(demand, it.datum) == Agreement::Wrong)
        };
        let fault = Fault::WrongNumber {
            value: self.specification.tables.values[value].name.clone(),
            input: self.reply.reply.input(),
            wanted: listed(wanted.iter().map(|(_, datum)| &*datum.text).collect()),
            said: (!said.is_empty()).then(|| listed(said.iter().map(|it| &*it.datum.text).collect())),
        };
        (fault, said.iter().enumerate().find(differs).map(|(_, it)| it.line).or(said.last().map(|it| it.line))).into()
    }
}
