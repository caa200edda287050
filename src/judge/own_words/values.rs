//! Looks for the demanded values among the numbers of one reply.

use std::collections::BTreeMap;

use super::columns::{Column, ColumnKey, columns};
use super::number::Agreement;
use super::phrase::{HardFault, Phrase, Phrases};
use super::reply::ReadReply;
use super::search::{Candidates, Printed, Search};
use super::specification::{Demand, broken_word_rule};
use super::tally::{self, Tallies};
use crate::judge::{Fault, Stretch};

impl Search<'_> {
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
            let has_the_label = !(is_labelled && self.labels(value).is_whole_in(&lines[last.line]))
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
        let mut others = self.reply.demands.values.iter().filter(|(other, it)| *other != value && *it != wanted[0].1);
        let has_another_label = self.labels(value).is_anothers(line, last.place)
            || self.labels(value).names_another_quantity(line)
            || others.any(|(other, _)| self.labels(*other).is_on(line, last.place, None));
        let is_unplaced = has_rival || may_be_an_echo || !is_in_order || has_another_label;
        let is_outdone = candidates.rivals().any(|rival| shown.iter().all(|it| rival[0].tally.hits > it.tally.hits));
        // As in `The factorial of 120 is 5`.
        let is_turned_round =
            line.ends_in_a_result() && echoes().any(|it| it.line == last.line && it.place + 1 == line.places.len());
        let is_unsure = is_outdone || is_turned_round || (is_unplaced && !is_labelled);
        self.phrase(last.line, Some(last.place), name.clone(), is_unsure)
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
}
