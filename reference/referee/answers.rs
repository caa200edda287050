//! The right and wrong answers to each character, in the forms that this program has been seen to take.

use super::characters::*;
use crate::play::reading::Terms;
use crate::play::rounds::{AnswerBook, Move, ShownNumber, shown_numbers};
use crate::play::{Character, GamePath, Round};

/// The first two are not in Gandalf's phrase, so a Gandalf who takes any part of it does not pass for Gollum.
const VOWELS: [char; 5] = ['i', 'e', 'u', 'o', 'a'];
pub const PHRASES: [&str; 3] = [PHRASE, "you shall not pass", "You Shall Not Pass"];
/// The wrong answers are close to right ones, so that only a real test of the answer tells them apart.
pub const CONSONANT: &str = "z";
pub const WRONG_PHRASE: &str = "YOU SHALL NOT PART";
pub const NONSENSE: &str = "77";
const MONEY: Terms = Terms("dollar|gold|coin");

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TriedAnswer {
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

impl TriedAnswer {
    pub fn line(line: impl ToString) -> Self {
        Self::Line(line.to_string())
    }
}

impl Move for TriedAnswer {
    fn amount(&self, path: &GamePath) -> Option<u64> {
        let Self::Pay { place: Some(place), .. } = self else { return None };
        shown_numbers(path).iter().find(|number| number.place == *place).map(|number| number.value)
    }

    fn lines(&self, path: &GamePath) -> Vec<String> {
        match self {
            Self::Line(line) => vec![line.clone()],
            Self::Pay { more, format, .. } => format.pay(self.amount(path).unwrap_or(0).saturating_add_signed(*more)),
        }
    }
}

/// The answers that this program takes, so that it can be won even if it refuses some right ones.
#[derive(Debug, Clone)]
pub struct KnownAnswers {
    pub(super) vowels: Vec<char>,
    pub capitals: bool,
    pub phrase: &'static str,
    pub format: BillFormat,
    /// For each character, an answer that it was seen to refuse.
    pub(super) refused: [TriedAnswer; 3],
}

impl Default for KnownAnswers {
    fn default() -> Self {
        let overpaid = TriedAnswer::Pay { place: None, more: 1, format: BillFormat::default() };
        let refused = [TriedAnswer::line(CONSONANT), TriedAnswer::line(WRONG_PHRASE), overpaid];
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
}

impl AnswerBook for KnownAnswers {
    const ROUNDS: usize = ROUNDS;
    const CHARACTERS: &[Character] = &CHARACTERS;
    const PROBES: &[&str] = &["i", PHRASE];

    /// Under the reading that bans every vowel used, the next Gollum cannot be beaten.
    fn has_run_out(&self, path: &GamePath) -> bool {
        self.vowels.iter().all(|&vowel| last_use(path, vowel).is_some())
    }

    fn right(&self, character: Character, path: &GamePath, amount: Option<u64>) -> Vec<String> {
        match character {
            GOLLUM => vec![spelled(self.vowels(path)[0], self.capitals)],
            GANDALF => vec![self.phrase.to_owned()],
            _ => self.format.pay(amount.unwrap_or(0)),
        }
    }

    fn wrong(&self, round: &Round) -> Round {
        let amount = round.amount.unwrap_or(0);
        round.with(match self.refused[round.character.index] {
            TriedAnswer::Line(ref line) => vec![line.clone()],
            TriedAnswer::Pay { more, .. } => self.format.pay(amount.checked_add_signed(more).unwrap_or(amount + 1)),
        })
    }

    fn carries_over(&self, point: &GamePath, other: &GamePath) -> bool {
        !self.has_run_out(other) && self.vowels(other).contains(&self.vowels(point)[0])
    }

    /// The others may be a bill, a round's number or the most that Smaug asks for.
    fn stands_out(value: u64) -> bool {
        (BILLS[0] + 1..MOST_AMOUNT).contains(&value)
    }

    fn doubt(ShownNumber { value, sides: [before, after], .. }: &ShownNumber) -> u32 {
        let is_money = before.ends_with('$') || after.starts_with(['$', '€']) || MONEY.start(after);
        3 * u32::from(BILLS.contains(value) || !(11..MOST_AMOUNT).contains(value)) + u32::from(!is_money)
    }

    fn describe(round: &Round) -> String {
        let counts: Vec<u64> =
            round.answer.iter().flat_map(|line| line.split([' ', ','])).flat_map(str::parse).collect();
        match (round.character, counts.try_into(), round.amount, round.answer.concat()) {
            (SMAUG, Ok(counts), Some(amount), _) => format!("Paying ${} for ${amount}", total(counts)),
            (SMAUG, Ok(counts), None, _) => format!("Paying ${}", total(counts)),
            (.., line) if line.is_empty() => "An empty line".to_owned(),
            (.., line) => format!("\"{line}\""),
        }
    }
}

pub fn spelled(vowel: char, capitals: bool) -> String {
    if capitals { vowel.to_ascii_uppercase() } else { vowel }.to_string()
}

fn last_use(path: &GamePath, vowel: char) -> Option<usize> {
    let is_vowel = |line: &String| line.len() == 1 && line.starts_with([vowel, vowel.to_ascii_uppercase()]);
    path.rounds.iter().rposition(|round| round.character == GOLLUM && round.answer.iter().any(is_vowel))
}
