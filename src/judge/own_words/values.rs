//! Looks for the demanded values among the numbers of one reply.

use std::collections::BTreeMap;

use super::columns::{Column, ColumnKey, columns};
use super::labels::Labels;
use super::number::{Agreement, Datum};
use super::reply::ReadReply;
use super::result::{HardFault, Phrase, Phrases};
use super::specification::{Demand, Specification, broken_word_rule};

use super::tally::{self, Tallies, Tally};
use super::words::Word;
use crate::judge::{Fault, Status, Stretch};

/// How far above a list of bare numbers its heading may be.
const HEADING_LINES: usize = 50;

/// One printed number.
#[derive(Clone, Copy)]
struct Printed<'a> {
    line: usize,
    place: usize,
    datum: &'a Datum,
    tally: Tally,
}

/// A reply's numbers, as they stand for one value.
#[derive(Clone, Copy)]
struct Candidates<'a> {
    shown: &'a [Printed<'a>],
    /// Right for some value, and not needed.
    unused: &'a [Printed<'a>],
    /// The other columns, with the likeliest to be meant as an answer last.
    wrong: &'a [Vec<Printed<'a>>],
}

impl<'a> Candidates<'a> {
    /// The columns that hold something worked out, the likeliest first.
    fn rivals(self) -> impl Iterator<Item = &'a Vec<Printed<'a>>> + Clone {
        self.wrong.iter().rev().filter(|column| !column[0].tally.is_incidental)
    }
}

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub specification: &'a Specification,
    pub reply: &'a ReadReply<'a>,
}

impl<'a> Search<'a> {
    /// `tallies` are those of the program's runs. `is_own` says that a line is printed only for this reply's values.
    pub fn phrases(self, tallies: &Tallies, is_own: &dyn Fn(usize) -> bool) -> Phrases {
        let ReadReply { reply, typed, lines, demands, .. } = self.reply;
        let (mut right, mut wrong, mut unseen) = (Vec::new(), Vec::new(), None);
        for (key, Column(entries)) in columns([(typed, &lines[..])]).into_iter().filter(|_| !demands.values.is_empty())
        {
            let own = || unseen.get_or_insert_with(|| tally::tallies(std::slice::from_ref(self.reply)))[&key];
            let (tally, entry) = (tallies.get(&key).copied().unwrap_or_else(own), &entries[0]);
            let printed = entry.data.iter().map(|&(line, datum)| Printed { line, place: key.1, datum, tally });
            match self.reply.hit(entry).filter(|_| !tally.is_incidental || tally.misses == 0) {
                Some(echoes) => right.extend(printed.skip(echoes)),
                None => wrong.push(Vec::from_iter(printed.filter(|it| !reply.origin(it.line).is_prompt))),
            }
        }
        right.sort_by_key(|it| (it.line, it.place));
        wrong.retain(|column| !column.is_empty());

        wrong.sort_by_key(|column| {
            let Printed { line, place, tally, .. } = column[0];
            (!tally.is_incidental, tally.hits.saturating_sub(tally.misses), line, place)
        });

        let mut wanted: BTreeMap<usize, Vec<&Demand>> = BTreeMap::new();
        demands.values.iter().for_each(|demand| wanted.entry(demand.0).or_default().push(demand));
        // One that never shows a value does not give it in words either.
        let shows_values = tallies.values().any(|tally| (tally.hits > 0 || tally.is_list) && !tally.is_incidental);
        let is_own = &|line| shows_values && is_own(line);
        let (mut phrases, mut found) = (Vec::new(), Vec::new());
        for (&value, wanted) in &wanted {
            match self.take(value, wanted, &mut right) {
                Some(shown) => found.push((value, shown)),
                None => phrases.push(self.missing(
                    value,
                    wanted,
                    Candidates { shown: &[], unused: &right, wrong: &wrong },
                    is_own,
                )?),
            }
        }
        let first_demand = |value| demands.values.iter().position(|(other, _)| *other == value);
        found.sort_by_key(|(value, _)| first_demand(*value));
        let labels_fit = self.labels_are_in_order(&found);
        let is_in_order = labels_fit.unwrap_or(found.is_sorted_by_key(|(_, shown)| (shown[0].line, shown[0].place)));
        for (value, shown) in &found {
            let is_labelled =
                labels_fit == Some(true) && found.len() > 2 || shown.iter().any(|it| self.is_labelled(it, *value));
            let candidates = Candidates { shown, unused: &right, wrong: &wrong };
            self.check(*value, &wanted[value], candidates, is_labelled, found.len())?;
            let mut others = found
                .iter()
                .filter(|(_, its)| !is_labelled && labels_fit == Some(false) && its[0].datum != shown[0].datum);
            if let Some((other, _)) = others.find(|(other, _)| self.is_labelled(&shown[0], *other)) {
                let [value, label] = [value, other].map(|&it| self.specification.tables.values[it].name.clone());
                let said = Stretch::start_of(&shown[0].datum.text);
                return Err((Fault::WrongLabel { value, said, label }, Some(shown[0].line)).into());
            }
            phrases.push(self.phrase_for(*value, &wanted[value], candidates, is_labelled, is_in_order));
        }
        // It reports an error, and then goes on to an answer.
        let is_answer = |key: &ColumnKey| tallies.get(key).is_some_and(|it| it.hits > it.misses && !it.is_incidental);
        let answers = |&line: &usize| {
            !reply.origin(line).is_prompt
                && (0..lines[line].places.len()).any(|at| is_answer(&(lines[line].form.clone(), at)))
        };
        let undue = (0..lines.len()).filter(|_| demands.values.is_empty() && lines.len() > 1).find(answers);
        phrases.extend(undue.map(|line| self.phrase(line, None, "no answer, as none is due".into(), true)));
        Ok(phrases)
    }

    /// Fails a value whose number is there, but is not what the program gives for it.
    fn check(
        self,
        value: usize,
        wanted: &[&Demand],
        candidates: Candidates<'_>,
        is_labelled: bool,
        values: usize,
    ) -> Result<(), Box<HardFault>> {
        let (Candidates { shown, unused, .. }, lines) = (candidates, &self.reply.lines);
        let (tables, last) = (&self.specification.tables.values, shown[shown.len() - 1]);

        let is_the_answer = |rival: &&Vec<Printed<'_>>| {
            let does_better = last.tally.misses > 0 && shown.iter().all(|it| rival[0].tally.hits >= it.tally.hits);
            let has_the_label = !is_labelled
                && rival.len() == wanted.len()
                && self.labels(value).is_exactly(&lines[rival[0].line], rival[0].place);
            (does_better && (!is_labelled || self.is_labelled(&rival[0], value))) || has_the_label
        };
        if let Some(rival) = candidates.rivals().find(is_the_answer) {
            return Err(self.wrong(value, wanted, rival));
        }
        let extra: Vec<_> = unused
            .iter()
            .filter(|it| it.tally.is_list && !it.tally.is_incidental && !self.reply.reply.origin(it.line).is_prompt)
            .copied()
            .collect();
        if shown.len() > 1 && values == 1 && extra.len() % shown.len() != 0 {
            return Err(self.wrong(value, wanted, &[shown, &extra].concat()));
        }
        let sentence = [last.line.saturating_sub(usize::from(lines[last.line].words.is_empty())), last.line];
        broken_word_rule(&tables[value], &sentence.map(|line| &lines[line]))
            .map_or(Ok(()), |fault| Err((fault, Some(last.line)).into()))
    }

    /// A question where the program may as well mean something else by the right number.
    fn phrase_for(
        self,
        value: usize,
        wanted: &[&Demand],
        candidates: Candidates<'_>,
        is_labelled: bool,
        is_in_order: bool,
    ) -> Phrase {
        let (Candidates { shown, wrong, .. }, name) = (candidates, &self.specification.tables.values[value].name);
        let last = shown[shown.len() - 1];
        let line = &self.reply.lines[last.line];
        if shown.iter().zip(wanted).any(|(it, demand)| self.reply.fit(demand, it.datum) == Agreement::Rounded) {
            return Phrase {
                text: "a whole number".into(),
                ..self.phrase(last.line, None, format!("{name}, rounded"), true)
            };
        }
        let is_list_of_inputs = |column: &Vec<Printed<'_>>| {
            column[0].tally.is_list && column.iter().all(|it| self.reply.typed.data.contains(it.datum))
        };
        // Numbers that lead up to it with no word between are its working.
        let is_working = |it: &Printed<'_>| {
            it.line == last.line
                && it.place < last.place
                && line.places[it.place].words_before == line.places[last.place].words_before
        };
        let competes = |it: &Printed<'_>| !is_working(it) || self.is_labelled(it, value);
        let has_rival = candidates.rivals().filter(|column| !is_list_of_inputs(column)).flatten().any(competes);
        let echoes = || wrong.iter().flatten().filter(|it| it.tally.is_echo);
        let may_be_an_echo = last.tally.is_echo && echoes().next().is_some();
        let is_unplaced =
            has_rival || may_be_an_echo || !is_in_order || self.labels(value).is_anothers(line, last.place);
        let is_outdone = candidates.rivals().any(|rival| shown.iter().all(|it| rival[0].tally.hits > it.tally.hits));
        // As in `The factorial of 120 is 5`.
        let is_turned_round =
            line.ends_in_a_result() && echoes().any(|it| it.line == last.line && it.place + 1 == line.places.len());
        let is_unsure = is_outdone || is_turned_round || (is_unplaced && !is_labelled);
        self.phrase(last.line, Some(last.place), name.clone(), is_unsure)
    }

    fn labels(self, value: usize) -> Labels<'a> {
        Labels { label: &self.specification.labels[value], meanings: &self.specification.meanings }
    }

    fn is_labelled(self, printed: &Printed<'_>, value: usize) -> bool {
        let (lines, line) = (&self.reply.lines, &self.reply.lines[printed.line]);
        let above = (0..printed.line).rev().take(HEADING_LINES).find(|&at| lines[at].form != line.form);
        let above = above.filter(|&at| !self.reply.reply.origin(at).is_prompt).map(|at| &lines[at]);
        self.labels(value).is_on(line, printed.place, above)
    }

    /// Whether the values' labels come in the order of their numbers. `None` unless all of them are there.
    fn labels_are_in_order(self, found: &[(usize, Vec<Printed<'_>>)]) -> Option<bool> {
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

    /// Takes one value's numbers, in their order, out of those that are right. Those with its label come first.
    fn take<'p>(self, value: usize, wanted: &[&Demand], right: &mut Vec<Printed<'p>>) -> Option<Vec<Printed<'p>>> {
        let search = |is_eligible: &dyn Fn(&Printed<'_>) -> bool, least: Agreement| {
            let (mut taken, any_order) = (Vec::<usize>::new(), self.reply.reply.any_order);
            for demand in wanted {
                let from = taken.last().filter(|_| !any_order).map_or(0, |last| last + 1);
                let fits = |at: &usize| self.reply.fit(demand, right[*at].datum) >= least && is_eligible(&right[*at]);
                taken.push((from..right.len()).find(|at| fits(at) && !(any_order && taken.contains(at)))?);
            }
            Some(taken)
        };
        let mut taken = search(&|it| it.tally.misses == 0 && self.is_labelled(it, value), Agreement::Right)
            .or_else(|| search(&|it| it.tally.misses == 0 && !it.tally.is_incidental, Agreement::Right))
            .or_else(|| search(&|it| it.tally.misses == 0, Agreement::Right))
            .or_else(|| search(&|_| true, Agreement::Right))
            .or_else(|| search(&|_| true, Agreement::Rounded))?;
        let shown = taken.iter().map(|&at| right[at]).collect();
        taken.sort();
        taken.iter().rev().for_each(|&at| _ = right.remove(at));
        Some(shown)
    }

    /// A value that no column holds is wrong, unless it may be there in some other way.
    fn missing(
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

    fn phrase(self, line: usize, place: Option<usize>, means: String, is_unsure: bool) -> Phrase {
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

    fn wrong(self, value: usize, wanted: &[&Demand], said: &[Printed<'_>]) -> Box<HardFault> {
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
