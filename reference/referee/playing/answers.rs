//! The right and wrong answers to each character, in the forms that this program has been seen to take.

use super::{GamePath, Round, shown_numbers};
use crate::reference::referee::opponent::{Counts, Opponent, PHRASE, all_ones, fewest_bills};

/// The first two are not in Gandalf's phrase, so a Gandalf who takes any part of it does not pass for Gollum.
const VOWELS: [char; 5] = ['i', 'e', 'u', 'o', 'a'];
pub const PHRASES: [&str; 3] = [PHRASE, "you shall not pass", "You Shall Not Pass"];
/// The wrong answers are close to right ones, so that only a real test of the answer tells them apart.
pub const CONSONANT: &str = "z";
pub const WRONG_PHRASE: &str = "YOU SHALL NOT PART";
pub const NONSENSE: &str = "77";

/// An answer that can be given in any game that shows a similar screen.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Move {
    /// Types this line.
    Line(String),
    /// Pays the number at this place on the screen, or nothing, plus `more`.
    Pay { place: Option<u64>, more: i64, format: BillFormat },
}

/// How an amount is handed over.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct BillFormat {
    pub fewest: bool,
    /// What separates the six counts, when they all go on one line.
    pub separator: Option<&'static str>,
}

impl BillFormat {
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

    pub fn amount(&self, path: &GamePath) -> Option<u64> {
        let Self::Pay { place: Some(place), .. } = self else { return None };
        shown_numbers(path).iter().find(|number| number.place == *place).map(|number| number.value)
    }

    pub fn lines(&self, path: &GamePath) -> Vec<String> {
        match self {
            Self::Line(line) => vec![line.clone()],
            Self::Pay { more, format, .. } => format.pay(self.amount(path).unwrap_or(0).saturating_add_signed(*more)),
        }
    }
}

/// The answers that this program takes, so that it can be won even if it refuses some right ones.
#[derive(Debug, Clone)]
pub struct KnownAnswers {
    vowels: Vec<char>,
    pub capitals: bool,
    pub phrase: &'static str,
    pub format: BillFormat,
    /// For each character, an answer that it was seen to refuse.
    refused: [Move; 3],
}

impl Default for KnownAnswers {
    fn default() -> Self {
        let overpaid = Move::Pay { place: None, more: 1, format: BillFormat::default() };
        let refused = [Move::line(CONSONANT), Move::line(WRONG_PHRASE), overpaid];
        Self { vowels: VOWELS.to_vec(), capitals: false, phrase: PHRASE, format: BillFormat::default(), refused }
    }
}

impl KnownAnswers {
    /// The vowels not yet given in this game, or else the one given longest ago. Never empty.
    pub fn vowels(&self, path: &GamePath) -> Vec<char> {
        let unused: Vec<_> = self.vowels.iter().copied().filter(|&vowel| last_use(path, vowel).is_none()).collect();
        let oldest = self.vowels.iter().copied().min_by_key(|&vowel| last_use(path, vowel));
        if unused.is_empty() { Vec::from_iter(oldest) } else { unused }
    }

    /// Under the reading that bans every vowel used, the next Gollum cannot be beaten.
    pub fn is_out_of_vowels(&self, path: &GamePath) -> bool {
        self.vowels.iter().all(|&vowel| last_use(path, vowel).is_some())
    }

    pub fn right(&self, character: Opponent, path: &GamePath, amount: Option<u64>) -> Vec<String> {
        match character {
            Opponent::Gollum => vec![spelled(self.vowels(path)[0], self.capitals)],
            Opponent::Gandalf => vec![self.phrase.to_owned()],
            Opponent::Smaug => self.format.pay(amount.unwrap_or(0)),
        }
    }

    pub fn wrong(&self, round: &Round) -> Round {
        let amount = round.amount.unwrap_or(0);
        round.with(match self.refused[round.character as usize] {
            Move::Line(ref line) => vec![line.clone()],
            Move::Pay { more, .. } => self.format.pay(amount.checked_add_signed(more).unwrap_or(amount + 1)),
        })
    }

    /// Takes up an answer that worked where those tried before it did not.
    pub fn adopt(&mut self, character: Opponent, path: &GamePath, right: &Move, refused: Move) {
        self.refused[character as usize] = refused;
        match (character, right) {
            (_, Move::Pay { format, .. }) => self.format = *format,
            (Opponent::Gollum, Move::Line(vowel)) => {
                self.capitals = vowel.starts_with(char::is_uppercase);
                let first = self.vowels(path)[0];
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

fn last_use(path: &GamePath, vowel: char) -> Option<usize> {
    let is_vowel = |line: &String| line.len() == 1 && line.starts_with([vowel, vowel.to_ascii_uppercase()]);
    path.rounds.iter().rposition(|round| round.character == Opponent::Gollum && round.answer.iter().any(is_vowel))
}
