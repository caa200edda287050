//! Finds the text with which a program states each demanded outcome.
//!
//! Behaviour comes first: a program that says the same for two outcomes is wrong in any language. Words only place a
//! text, and one that they cannot place is a question.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::line::TextLine;
use super::phrase::{Phrase, Phrases};
use super::questions::{self, Questions};
use super::reply::ReadReply;
use super::specification::{Specification, broken_word_rule};
use super::tally::{Tallies, tallies};
use crate::common::grouped;
use crate::judge::{Fault, Status, Stretch};

/// Some of a reply's lines, and the outcomes that they should state.
struct Saying {
    lines: Vec<usize>,
    text: String,
    outcomes: Vec<usize>,
}

/// How a program uses one text.
struct TextUse {
    outcomes: Vec<usize>,
    /// An input for which it does, if students may see one.
    input: Option<String>,
}

/// What all of a program's runs show about its texts.
pub struct Texts {
    pub specification: Arc<Specification>,
    pub tallies: Tallies,
    /// Columns whose number follows from the outcome, as a `1` for true does.
    telling: HashSet<(String, usize)>,
    /// The lines that every run prints equally often.
    constant: HashSet<String>,
    /// Those that are printed for more than one set of values.
    general: HashSet<String>,
    uses: HashMap<String, TextUse>,
    questions: Questions,
}

impl Texts {
    pub fn of(specification: Arc<Specification>, replies: &[ReadReply<'_>]) -> Self {
        let (telling, constant, general, uses, questions) = Default::default();
        let mut texts = Self { specification, tallies: tallies(replies), telling, constant, general, uses, questions };
        let mut numbers: HashMap<_, HashMap<&[usize], HashSet<&str>>> = HashMap::new();
        for (reply, line) in replies.iter().flat_map(|reply| reply.lines.iter().map(move |line| (reply, line))) {
            for (index, place) in line.places.iter().enumerate() {
                let seen = numbers.entry((line.form.clone(), index)).or_default();
                seen.entry(&reply.demands.outcomes).or_default().insert(&line.text[place.range.clone()]);
            }
        }
        numbers.retain(|key, seen| !texts.tallies[key].is_echo && seen.values().all(|numbers| numbers.len() == 1));
        texts.telling = numbers.into_keys().collect();

        let counts = replies.iter().map(|reply| {
            let lines = grouped(&reply.lines, |line| texts.text(reply, line));
            HashSet::<_>::from_iter(lines.into_iter().map(|same| (texts.text(reply, same[0]), same.len())))
        });
        let constant = counts.reduce(|one, other| &one & &other).unwrap_or_default();
        texts.constant = constant.into_iter().map(|(text, _)| text).collect();

        let mut values = HashMap::new();
        for (reply, line) in replies.iter().flat_map(|reply| reply.lines.iter().map(move |line| (reply, line))) {
            let text = texts.text(reply, line);
            if *values.entry(text.clone()).or_insert(&reply.demands.values) != &reply.demands.values {
                texts.general.insert(text);
            }
        }

        let sayings = replies.iter().flat_map(|reply| texts.sayings(reply).into_iter().map(move |it| (reply, it)));
        let mut uses = HashMap::new();
        for same in grouped(sayings.filter(|(_, saying)| !saying.text.is_empty()), |(_, saying)| saying.text.clone()) {
            let (reply, saying) = &same[0];
            let stated =
                texts.specification.meanings.stated(saying.lines.iter().map(|&line| &reply.lines[line])).outcomes;
            let meanings = grouped(&same, |(_, saying)| &saying.outcomes);
            let usual =
                meanings.iter().rev().max_by_key(|it| (it[0].1.outcomes == stated, it.len())).unwrap_or(&meanings[0]);
            let input = usual.iter().find(|(reply, _)| !reply.reply.is_hidden).map(|(reply, _)| reply.reply.input());
            uses.insert(saying.text.clone(), TextUse { outcomes: usual[0].1.outcomes.clone(), input });
        }
        let lone =
            uses.iter().filter(|(_, it)| it.outcomes.len() == 1).map(|(text, it)| (text.as_str(), it.outcomes[0]));
        texts.questions = questions::of(lone, &texts.specification.meanings);
        texts.uses = uses;
        texts
    }

    /// The line without the numbers that change with the input.
    fn text(&self, reply: &ReadReply<'_>, line: &TextLine) -> String {
        line.masked(|place| {
            let key = (line.form.clone(), place);
            let is_value = self.tallies.get(&key).is_some_and(|tally| tally.hits > 0 && !tally.is_echo);
            // Where no value is due, a number in the value's place is part of what is said.
            let is_telling = if is_value { reply.demands.values.is_empty() } else { self.telling.contains(&key) };
            (!is_telling).then_some("#")
        }) + if line.is_reordered { " (in the other order)" } else { "" }
    }

    pub fn is_for_its_values(&self, reply: &ReadReply<'_>, line: usize) -> bool {
        !self.general.contains(&self.text(reply, &reply.lines[line]))
    }

    /// Shares out a reply's lines among the outcomes that it must state.
    fn sayings(&self, reply: &ReadReply<'_>) -> Vec<Saying> {
        let (meanings, wanted) = (&self.specification.meanings, &reply.demands.outcomes);
        let texts: Vec<_> = reply.lines.iter().map(|line| self.text(reply, line)).collect();
        let origin = |line: usize| reply.reply.origin(line);
        let opening: HashSet<_> =
            (0..texts.len()).filter(|&it| origin(it).turn == 0 && origin(it).is_prompt).map(|it| &texts[it]).collect();
        let chosen = |test: &dyn Fn(usize) -> bool| -> Vec<usize> {
            (0..texts.len()).filter(|&it| !(origin(it).is_prompt && opening.contains(&texts[it])) && test(it)).collect()
        };
        // A verdict that it always gives counts too, unless it is one line of a table of them all.
        let plain = |line: usize| {
            Some(meanings.stated([&reply.lines[line]])).filter(|it| it.is_plain).unwrap_or_default().outcomes
        };
        let verdicts = chosen(&|line| {
            self.constant.contains(&texts[line])
                && !origin(line).is_prompt
                && !texts[line].ends_with([':', '?'])
                && plain(line).len() == 1
        });
        let is_special = |line: usize| !self.constant.contains(&texts[line]) || verdicts == [line];
        let has_value = |line: &TextLine| {
            (0..line.places.len()).any(|at| self.tallies.get(&(line.form.clone(), at)).is_some_and(|it| it.hits > 0))
        };
        let said = chosen(&|line| is_special(line) && !origin(line).is_prompt);
        let saying = |mut lines: Vec<usize>, outcomes: &[usize]| {
            let (mut seen, all) = (HashSet::new(), lines.len());
            lines.retain(|&line| {
                seen.insert(&texts[line]) || !meanings.stated([&reply.lines[line]]).outcomes.is_empty()
            });
            let text = Vec::from_iter(lines.iter().map(|&line| &*texts[line])).join(" / ")
                + if lines.len() < all { " / ..." } else { "" };
            Saying { lines, text, outcomes: outcomes.into() }
        };
        if wanted.is_empty() {
            return said
                .into_iter()
                .filter(|&line| {
                    !has_value(&reply.lines[line]) || meanings.stated([&reply.lines[line]]).outcomes.is_empty()
                })
                .map(|line| saying(vec![line], &[]))
                .collect();
        }
        let choices = [
            chosen(&|line| is_special(line) && !origin(line).is_prompt && !has_value(&reply.lines[line])),
            said,
            chosen(&is_special),
            chosen(&|line| !origin(line).is_prompt),
        ];
        let stating = choices[1..].iter().map(|lines| {
            let stated = lines.iter().map(|&line| (line, meanings.stated([&reply.lines[line]]).outcomes));
            let mut stated = Vec::from_iter(stated.filter(|(_, outcomes)| !outcomes.is_empty()));
            // `Even: yes` and then `Odd: no` say one thing.
            stated.dedup_by(|(later, one), (earlier, other)| {
                one == other && texts[*later] != texts[*earlier] && origin(*later).turn == origin(*earlier).turn
            });
            stated
        });
        let stating: Vec<_> = stating.collect();
        // The constant lines count only when there are no others.
        let mut stating = stating.iter().take(if choices[2].is_empty() { 3 } else { 2 });
        let is_wanted = |lines: &[(usize, Vec<usize>)], any_order: bool| {
            let (mut stated, mut wanted) =
                (Vec::from_iter(lines.iter().flat_map(|(_, it)| it.clone())), wanted.clone());
            if any_order {
                stated.sort();
                wanted.sort();
            }
            stated == wanted
        };
        if let Some(right) = stating.clone().find(|lines| is_wanted(lines, reply.reply.any_order)) {
            return right.iter().map(|(line, outcomes)| saying(vec![*line], outcomes)).collect();
        }
        let stating = stating.next().filter(|_| wanted.len() > 1);
        let is_shuffled = stating.is_some_and(|lines| is_wanted(lines, true));
        let stating = stating.map(|lines| Vec::from_iter(lines.iter().map(|(line, _)| *line)));
        let is_paired = |lines: &&Vec<usize>| wanted.len() > 1 && lines.len() == wanted.len() && !is_shuffled;
        match stating.iter().chain(&choices[..3]).find(is_paired) {
            Some(lines) => lines.iter().zip(wanted).map(|(line, outcome)| saying(vec![*line], &[*outcome])).collect(),
            None => {
                vec![saying(choices.into_iter().skip(1).find(|lines| !lines.is_empty()).unwrap_or_default(), wanted)]
            }
        }
    }

    pub fn phrases(&self, reply: &ReadReply<'_>) -> Phrases {
        let (Specification { meanings, tables, .. }, mut phrases) = (&*self.specification, Vec::new());
        for Saying { lines: indices, text, outcomes } in self.sayings(reply) {
            let (line, lines) =
                (indices.first().copied(), Vec::from_iter(indices.iter().map(|&line| &reply.lines[line])));
            let named =
                |outcomes: &[usize]| Vec::from_iter(outcomes.iter().map(|&it| &*tables.outcomes[it].name)).join(", ");
            let means = named(&outcomes);
            let (stated, usual) = (meanings.stated(lines.iter().copied()), self.uses.get(&text));
            let is_right = stated.outcomes == outcomes;
            let input = reply.reply.input();
            if let Some(usual) = usual.filter(|usual| usual.outcomes != outcomes) {
                let fault =
                    Fault::SameAnswer { input, other: usual.input.clone(), means: Stretch::start_of(&means).text };
                return Err((fault, line).into());
            }
            if text.is_empty()
                || (!is_right && stated.outcomes.is_empty() && self.is_constant(&text) && self.uses.len() == 1)
            {
                return Err((Fault::NotStated { input, means: Stretch::start_of(&means).text }, None).into());
            }
            if let Some(fault) =
                outcomes.iter().find_map(|&outcome| broken_word_rule(&tables.outcomes[outcome], &lines))
            {
                return Err((fault, line).into());
            }
            // Both verdicts on one line, or the right ones in another order, are for a person.
            let has_the_wanted = !outcomes.is_empty()
                && outcomes.iter().all(|outcome| stated.outcomes.contains(outcome))
                && (lines.len() < stated.outcomes.len()
                    || stated.outcomes.iter().all(|outcome| outcomes.contains(outcome)));
            let status = match () {
                () if outcomes.is_empty() && (is_right || !stated.is_plain) => continue,
                () if is_right => Status::Pass,
                () if stated.is_plain && !stated.outcomes.is_empty() && !has_the_wanted => Status::Fail,
                () => Status::Review,
            };
            let question = self.questions.get(&text).filter(|_| stated.outcomes.is_empty());
            let question = question.map_or((text, means.clone()), |(text, outcome)| (text.clone(), named(&[*outcome])));
            phrases.push(Phrase {
                lines: indices,
                text: question.0,
                means: question.1,
                due: means,
                status,
                is_outcome: true,
            });
        }
        Ok(phrases)
    }

    fn is_constant(&self, text: &str) -> bool {
        text.split(" / ").all(|line| self.constant.contains(line))
    }
}
