//! Remembers what experiments showed, so that later rounds need none.
//!
//! A kind of wait is known by its signature: what all the screens seen of it have in common. A screen
//! that lacks part of every signature is unknown, and the experiment on it makes one more general.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::walk::{Step, Walk};
use crate::reference::referee::character::{BILLS, Character, MOST_AMOUNT};
use crate::reference::referee::reading::numbers::numbers;
use crate::reference::referee::reading::screen::{Screen, hash, outline, shape};
use crate::reference::referee::reading::vocabulary::MONEY;

const SMALLEST_SIGNATURE: usize = 3;
const MOST_EXAMPLES: usize = 200;
const MOST_FIGURES: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kind {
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

/// A number on the screen that could be Smaug's amount.
#[derive(Debug, Clone, Copy)]
pub struct Figure {
    pub value: u64,
    /// Stands for the text around it.
    pub slot: u64,
    looks_like_money: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Memory {
    examples: Vec<(Kind, Rc<Step>, Option<u64>)>,
    signatures: Vec<(Kind, Vec<u64>)>,
    amount_slots: HashSet<u64>,
    other_slots: HashSet<u64>,
}

impl Memory {
    pub fn learn(&mut self, walk: &Walk, kind: Kind) {
        if self.examples.len() == MOST_EXAMPLES || self.seen_exactly(walk) == Some(&kind) {
            return;
        }
        self.examples.push((kind, walk.last().clone(), walk.screen().prompt().map(shape)));
        // A new example can show that an old signature was too general, so all are made afresh.
        self.signatures.clear();
        for (kind, step, _) in &self.examples {
            let features = step.screen.features();
            let is_telling = |common: &[u64]| {
                let mut others = self.examples.iter().filter(|(other, ..)| other != kind);
                common.len() >= SMALLEST_SIGNATURE && !others.any(|(_, step, _)| holds(&step.screen, common))
            };
            let merged = (self.signatures.iter().enumerate())
                .filter(|(_, (other, _))| other == kind)
                .map(|(index, (_, old))| (index, old.iter().copied().filter(|it| features.contains(it)).collect()))
                .filter(|(_, common): &(_, Vec<_>)| is_telling(common))
                .max_by_key(|(_, common)| common.len());
            match merged {
                Some((index, common)) => self.signatures[index].1 = common,
                None => self.signatures.push((kind.clone(), features.to_vec())),
            }
        }
    }

    pub fn seen_exactly(&self, walk: &Walk) -> Option<&Kind> {
        let features = walk.screen().features();
        sole(walk, self.examples.iter().filter(|(_, step, _)| step.screen.features() == features).map(|it| &it.0))
    }

    pub fn by_signature(&self, walk: &Walk) -> Option<&Kind> {
        let matching = self.signatures.iter().filter(|(_, it)| !it.is_empty() && holds(walk.screen(), it));
        sole(walk, matching.map(|(kind, _)| kind))
    }

    pub fn by_prompt(&self, walk: &Walk) -> Option<&Kind> {
        let prompt = Some(shape(walk.screen().prompt()?));
        sole(walk, self.examples.iter().filter(|(.., seen)| *seen == prompt).map(|it| &it.0))
    }

    pub fn learn_amount(&mut self, walk: &Walk, amount: u64) {
        for figure in figures(walk) {
            if figure.value == amount { &mut self.amount_slots } else { &mut self.other_slots }.insert(figure.slot);
        }
    }

    fn holds_amount(&self, figure: &Figure) -> bool {
        self.amount_slots.contains(&figure.slot) && !self.other_slots.contains(&figure.slot)
    }

    /// Smaug's amount, if it stands where it always has.
    pub fn amount(&self, walk: &Walk) -> Option<u64> {
        let mut values = figures(walk).into_iter().filter(|figure| self.holds_amount(figure)).map(|it| it.value);
        values.next().filter(|&first| values.all(|value| value == first))
    }

    /// One figure for each value on the screen, the likeliest amount first.
    pub fn candidates(&self, walk: &Walk) -> Vec<Figure> {
        let previous = walk.rounds.last().and_then(|round| round.amount);
        let mut figures = figures(walk);
        figures.sort_by_key(|figure| {
            let doubts = [
                (8, !self.holds_amount(figure)),
                (4, self.other_slots.contains(&figure.slot)),
                (3, BILLS.contains(&figure.value) || figure.value <= 10 || figure.value >= MOST_AMOUNT),
                (2, previous == Some(figure.value)),
                (1, !figure.looks_like_money),
            ];
            doubts.iter().filter(|(_, applies)| *applies).map(|(weight, _)| weight).sum::<u32>()
        });
        let mut seen = HashSet::new();
        figures.retain(|figure| seen.insert(figure.value));
        figures
    }
}

fn holds(screen: &Screen, signature: &[u64]) -> bool {
    signature.iter().all(|feature| screen.features().binary_search(feature).is_ok())
}

/// The one kind among these that can come at this stage of a game.
fn sole<'a>(walk: &Walk, kinds: impl Iterator<Item = &'a Kind>) -> Option<&'a Kind> {
    let mut kinds = kinds.filter(|kind| match kind {
        Kind::Opening(_) => walk.rounds.is_empty(),
        Kind::Pause(_) | Kind::Closing => !walk.rounds.is_empty(),
        Kind::Question(_) | Kind::DeadEnd => true,
    });
    kinds.next().filter(|first| kinds.all(|kind| kind == *first))
}

/// The whole numbers shown since the last answer, the latest first.
pub fn figures(walk: &Walk) -> Vec<Figure> {
    let mut figures = Vec::new();
    let mut repeats: HashMap<u64, usize> = HashMap::new();
    let lines = walk.screens_from(walk.opened()).rev().flat_map(|screen| screen.lines().rev());
    for (line, number) in
        lines.flat_map(|line| numbers(line).into_iter().rev().map(move |it| (line, it))).take(MOST_FIGURES)
    {
        let Some(value) = number.whole() else { continue };
        let (before, after) = (outline(&line[..number.span.start]), outline(&line[number.span.end..]));
        let around =
            hash((before.chars().rev().take(10).collect::<String>(), after.chars().take(4).collect::<String>()));
        let repeat = repeats.entry(around).or_default();
        *repeat += 1;
        let looks_like_money = before.ends_with('$') || after.starts_with(['$', '€']) || MONEY.start(&after);
        figures.push(Figure { value, slot: hash((around, *repeat)), looks_like_money });
    }
    figures
}
