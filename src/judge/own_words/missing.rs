//! Judges a value that none of a reply's columns holds.

use super::number::Agreement;
use super::phrase::{HardFault, Phrase};
use super::reply::ReadReply;
use super::search::{Candidates, Printed, Search};
use super::specification::Demand;
use super::words::Word;

impl Search<'_> {
    /// It is wrong, unless it may be there in some other way.
    pub fn missing(
        self,
        value: usize,
        wanted: &[&Demand],
        candidates: Candidates<'_>,
        is_own: &dyn Fn(usize) -> bool,
    ) -> Result<Phrase, Box<HardFault>> {
        let (name, ReadReply { reply, lines, .. }) = (&self.specification.tables.values[value].name, self.reply);
        let (mut rivals, Candidates { unused, wrong, .. }) = (candidates.rivals(), candidates);
        let has_own_label = rivals.clone().any(|it| it.len() == 1 && self.is_labelled(&it[0], value));
        // One number for each input, under the value's label.
        let is_running_total = |last: &Printed<'_>| {
            let same = rivals
                .clone()
                .flatten()
                .filter(|it| it.place == last.place && lines[it.line].form == lines[last.line].form);
            self.is_labelled(last, value)
                && same.map(|it| reply.origin(it.line).turn).is_sorted_by(|one, other| one < other)
                && rivals.clone().count() == 1
        };
        let ends = rivals.clone().map(|column| column[column.len() - 1]);
        if let Some(last) = ends
            .filter(|_| wanted.len() == 1 && !has_own_label)
            .find(|last| self.reply.fit(wanted[0], last.datum) == Agreement::Right)
        {
            return Ok(self.phrase(
                last.line,
                Some(last.place),
                format!("{name}, as the last of several numbers"),
                !is_running_total(&last),
            ));
        }
        let is_there = |demand: &&Demand| unused.iter().any(|it| self.reply.fit(demand, it.datum) == Agreement::Right);
        if wanted.len() == 2 && wanted[0].1 != wanted[1].1 && wanted.iter().all(is_there) {
            return Ok(Phrase {
                text: "the other way round".into(),
                ..self.phrase(unused[0].line, None, name.clone(), true)
            });
        }
        // `3 quarters, 4 pennies` has no need of `0 dimes`.
        let is_zero = wanted.len() == 1 && wanted[0].1.value() == Some(0.0) && self.reply.demands.values.len() > 1;
        if is_zero && rivals.clone().next().is_none() && !lines.is_empty() {
            return Ok(Phrase {
                text: "nothing".into(),
                ..self.phrase(lines.len() - 1, None, format!("{name} 0"), true)
            });
        }
        let partial = Vec::from_iter(unused.iter().copied().filter(|_| wanted.len() > 1));
        let said = rivals.clone().find(|column| self.is_labelled(&column[0], value)).or(rivals.next());
        let said = said
            .or(Some(&partial).filter(|it| !it.is_empty()))
            .or(wrong.last().filter(|it| !it[0].tally.is_echo || it[0].tally.hits > 0));
        // A line of its own for this input may give the number in words.
        let mut special = (0..lines.len()).filter(|&line| !reply.origin(line).is_prompt && is_own(line));
        match special.next_back().filter(|_| said.is_none_or(|it| it[0].tally.is_echo) && wanted.len() == 1) {
            Some(line) => {
                let says_none = |word: &Word| word.is_negated && self.labels(value).is_in(word);
                let is_plain = wanted[0].1.value() == Some(0.0) && lines[line].meaningful().any(says_none);
                Ok(self.phrase(line, None, format!("{name} {}", wanted[0].1.text), !is_plain))
            }
            None => Err(self.wrong(value, wanted, said.map_or(&[], |it| it))),
        }
    }
}
