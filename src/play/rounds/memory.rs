//! Remembers what experiments showed, so that later rounds need none.
//!
//! A kind of wait is known by its signature: what all the screens seen of it have in common. A screen
//! that fits no signature is unknown. Once an experiment has placed it, a signature is widened to fit it.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::common::hash;
use crate::play::reading::{ScreenText, numbers, outline};
use crate::play::{Character, GamePath, GameStep};

const SMALLEST_SIGNATURE: usize = 3;
const MOST_EXAMPLES: usize = 200;
const MOST_NUMBERS: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Wait {
    Question(Character),
    /// A wait before the first round, and the line that gets past it.
    Opening(String),
    /// A wait between rounds, and the line that gets past it.
    Pause(String),
    /// An offer to play again.
    Closing,
    /// Nothing that was tried gets past it.
    DeadEnd,
}

/// A number on the screen that could be a question's amount.
#[derive(Debug, Clone)]
pub struct ShownNumber {
    pub value: u64,
    /// Stands for the text around it, which is the same in every game.
    pub place: u64,
    /// The outlines of its line before it and after it.
    pub sides: [String; 2],
}

#[derive(Debug, Clone, Default)]
pub struct Memory {
    /// Each with the shape of its prompt.
    examples: Vec<(Wait, Rc<GameStep>, Option<u64>)>,
    signatures: Vec<(Wait, Vec<u64>)>,
    amount_places: HashSet<u64>,
    pub(super) other_places: HashSet<u64>,
}

impl Memory {
    pub fn learn(&mut self, path: &GamePath, wait: Wait) {
        if self.examples.len() == MOST_EXAMPLES || self.seen_exactly(path) == Some(&wait) {
            return;
        }
        self.examples.push((wait, path.last().clone(), path.screen().prompt_shape()));
        // A new example can show that an old signature was too general, so all are made afresh.
        self.signatures.clear();
        for (wait, step, _) in &self.examples {
            let features = step.screen.features();
            let is_telling = |common: &[u64]| {
                let mut others = self.examples.iter().filter(|(other, ..)| other != wait);
                common.len() >= SMALLEST_SIGNATURE && !others.any(|(_, step, _)| holds(&step.screen, common))
            };
            let merged = (self.signatures.iter().enumerate())
                .filter(|(_, (other, _))| other == wait)
                .map(|(index, (_, old))| (index, old.iter().copied().filter(|it| features.contains(it)).collect()))
                .filter(|(_, common): &(_, Vec<_>)| is_telling(common))
                .max_by_key(|(_, common)| common.len());
            match merged {
                Some((index, common)) => self.signatures[index].1 = common,
                None => self.signatures.push((wait.clone(), features.to_vec())),
            }
        }
    }

    pub fn seen_exactly(&self, path: &GamePath) -> Option<&Wait> {
        let features = path.screen().features();
        sole(path, self.examples.iter().filter(|(_, step, _)| step.screen.features() == features).map(|it| &it.0))
    }

    pub fn by_signature(&self, path: &GamePath) -> Option<&Wait> {
        let matching = self.signatures.iter().filter(|(_, it)| !it.is_empty() && holds(path.screen(), it));
        sole(path, matching.map(|(wait, _)| wait))
    }

    pub fn by_prompt(&self, path: &GamePath) -> Option<&Wait> {
        let prompt = Some(path.screen().prompt_shape()?);
        sole(path, self.examples.iter().filter(|(.., seen)| *seen == prompt).map(|it| &it.0))
    }

    pub fn learn_amount(&mut self, path: &GamePath, amount: u64) {
        for number in shown_numbers(path) {
            if number.value == amount { &mut self.amount_places } else { &mut self.other_places }.insert(number.place);
        }
    }

    pub(super) fn holds_amount(&self, number: &ShownNumber) -> bool {
        self.amount_places.contains(&number.place) && !self.other_places.contains(&number.place)
    }

    /// The amount, if it stands where it always has.
    pub fn amount(&self, path: &GamePath) -> Option<u64> {
        let mut values = shown_numbers(path).into_iter().filter(|number| self.holds_amount(number)).map(|it| it.value);
        values.next().filter(|&first| values.all(|value| value == first))
    }
}

fn holds(screen: &ScreenText, signature: &[u64]) -> bool {
    signature.iter().all(|feature| screen.features().binary_search(feature).is_ok())
}

/// The one kind among these that can come at this stage of a game.
fn sole<'a>(path: &GamePath, waits: impl Iterator<Item = &'a Wait>) -> Option<&'a Wait> {
    let mut waits = waits.filter(|wait| match wait {
        Wait::Opening(_) => path.rounds.is_empty(),
        Wait::Pause(_) | Wait::Closing => !path.rounds.is_empty(),
        Wait::Question(_) | Wait::DeadEnd => true,
    });
    waits.next().filter(|first| waits.all(|wait| wait == *first))
}

/// The whole numbers shown since the last answer, the latest first.
pub fn shown_numbers(path: &GamePath) -> Vec<ShownNumber> {
    let mut found = Vec::new();
    let mut repeats: HashMap<u64, usize> = HashMap::new();
    let lines = path.screens_from(path.opened()).rev().flat_map(|screen| screen.lines().rev());
    let all = lines.flat_map(|line| numbers(line).into_iter().rev().map(move |it| (line, it)));
    for (line, number) in all.take(MOST_NUMBERS) {
        let Some(value) = number.whole() else { continue };
        let (before, after) = (outline(&line[..number.span.start]), outline(&line[number.span.end..]));
        let around =
            hash((before.chars().rev().take(10).collect::<String>(), after.chars().take(4).collect::<String>()));
        let repeat = repeats.entry(around).or_default();
        *repeat += 1;
        found.push(ShownNumber { value, place: hash((around, *repeat)), sides: [before, after] });
    }
    found
}
