//! The right and wrong answers to each character, in the forms that this program has been seen to take.

use super::memory::figures;
use super::walk::Walk;
use crate::reference::referee::character::{Character, Counts, PHRASE, all_ones, fewest_bills};

/// The first two are not in Gandalf's phrase, which a faulty test for it would take for a part of it.
const VOWELS: [char; 5] = ['i', 'e', 'u', 'o', 'a'];
pub const PHRASES: [&str; 3] = [PHRASE, "you shall not pass", "You Shall Not Pass"];
/// Wrong answers as like the right ones as can be, so that only a test of them tells the two apart.
pub const CONSONANT: &str = "z";
pub const WRONG_PHRASE: &str = "YOU SHALL NOT PART";
pub const NONSENSE: &str = "77";

/// An answer that can be given in any game that shows a like screen.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Move {
    Line(String),
    /// The figure in this slot of the screen, or nothing, and so much more.
    Pay {
        slot: Option<u64>,
        more: i64,
        purse: Purse,
    },
}

/// How an amount is handed over.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Purse {
    pub fewest: bool,
    /// What parts the six counts, when they all go on one line.
    pub separator: Option<&'static str>,
}

impl Purse {
    pub fn lines(self, counts: Counts) -> Vec<String> {
        let counts = counts.map(|count| count.to_string());
        self.separator.map_or_else(|| counts.to_vec(), |separator| vec![counts.join(separator)])
    }

    pub fn pay(self, amount: u64) -> Vec<String> {
        self.lines(if self.fewest { fewest_bills(amount) } else { all_ones(amount) })
    }
}

impl Move {
    pub fn line(line: impl ToString) -> Self {
        Self::Line(line.to_string())
    }

    pub fn amount(&self, walk: &Walk) -> Option<u64> {
        let Self::Pay { slot: Some(slot), .. } = self else { return None };
        figures(walk).iter().find(|figure| figure.slot == *slot).map(|figure| figure.value)
    }

    pub fn lines(&self, walk: &Walk) -> Vec<String> {
        match self {
            Self::Line(line) => vec![line.clone()],
            Self::Pay { more, purse, .. } => purse.pay(self.amount(walk).unwrap_or(0).saturating_add_signed(*more)),
        }
    }
}

/// Lets a game be won even though it refuses some right answers.
#[derive(Debug, Clone)]
pub struct Habits {
    vowels: Vec<char>,
    pub capitals: bool,
    pub phrase: &'static str,
    pub purse: Purse,
    /// For each character, an answer that it was seen to refuse.
    refused: [Move; 3],
}

impl Default for Habits {
    fn default() -> Self {
        let overpaid = Move::Pay { slot: None, more: 1, purse: Purse::default() };
        Self {
            vowels: VOWELS.to_vec(),
            capitals: false,
            phrase: PHRASE,
            purse: Purse::default(),
            refused: [Move::line(CONSONANT), Move::line(WRONG_PHRASE), overpaid],
        }
    }
}

impl Habits {
    /// Those not yet given in this game, or else the one given longest ago. Never empty.
    pub fn vowels(&self, walk: &Walk) -> Vec<char> {
        let unused: Vec<_> = self.vowels.iter().copied().filter(|&vowel| last_use(walk, vowel).is_none()).collect();
        if unused.is_empty() {
            return Vec::from_iter(self.vowels.iter().copied().min_by_key(|&vowel| last_use(walk, vowel)));
        }
        unused
    }

    /// Under the reading that bans every vowel used, the next Gollum cannot be beaten.
    pub fn is_out_of_vowels(&self, walk: &Walk) -> bool {
        self.vowels.iter().all(|&vowel| last_use(walk, vowel).is_some())
    }

    pub fn right(&self, character: Character, walk: &Walk, amount: Option<u64>) -> Vec<String> {
        match character {
            Character::Gollum => vec![spelled(self.vowels(walk)[0], self.capitals)],
            Character::Gandalf => vec![self.phrase.to_owned()],
            Character::Smaug => self.purse.pay(amount.unwrap_or(0)),
        }
    }

    pub fn wrong(&self, character: Character, amount: Option<u64>) -> Vec<String> {
        match &self.refused[character as usize] {
            Move::Line(line) => vec![line.clone()],
            Move::Pay { more, .. } => {
                let amount = amount.unwrap_or(0);
                self.purse.pay(amount.checked_add_signed(*more).unwrap_or(amount + more.unsigned_abs()))
            }
        }
    }

    /// Takes up an answer that worked where those tried before it did not.
    pub fn adopt(&mut self, character: Character, walk: &Walk, right: &Move, refused: Move) {
        self.refused[character as usize] = refused;
        match (character, right) {
            (_, Move::Pay { purse, .. }) => self.purse = *purse,
            (Character::Gollum, Move::Line(vowel)) => {
                self.capitals = vowel.starts_with(char::is_uppercase);
                let first = self.vowels(walk)[0];
                if !vowel.eq_ignore_ascii_case(&first.to_string()) && self.vowels.len() > 2 {
                    self.vowels.retain(|&vowel| vowel != first);
                }
            }
            (_, Move::Line(phrase)) => self.phrase = PHRASES.into_iter().find(|it| it == phrase).unwrap_or(PHRASE),
        }
    }
}

pub fn spelled(vowel: char, capitals: bool) -> String {
    if capitals { vowel.to_ascii_uppercase() } else { vowel }.to_string()
}

fn last_use(walk: &Walk, vowel: char) -> Option<usize> {
    let is_vowel = |line: &String| line.len() == 1 && line.starts_with([vowel, vowel.to_ascii_uppercase()]);
    walk.rounds.iter().rposition(|round| round.character == Character::Gollum && round.answer.iter().any(is_vowel))
}
