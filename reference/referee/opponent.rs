//! The three characters, and what the assignment has each of them take.

use std::fmt;

use super::reading::ScreenText;
use super::reading::vocabulary::{self as terms, Terms};

pub const ROUNDS: usize = 10;
pub const PHRASE: &str = "YOU SHALL NOT PASS";
pub const BILLS: [u64; 6] = [100, 50, 20, 10, 5, 1];
pub const LEAST_AMOUNT: u64 = 1;
pub const MOST_AMOUNT: u64 = 1000;

/// How many of each of [`BILLS`].
pub type Counts = [u64; 6];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Opponent {
    Gollum,
    Gandalf,
    Smaug,
}

impl fmt::Display for Opponent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

impl Opponent {
    pub const ALL: [Self; 3] = [Self::Gollum, Self::Gandalf, Self::Smaug];

    /// His name, what else he is called, and what he asks for.
    fn terms(self) -> [Terms; 3] {
        match self {
            Self::Gollum => [terms::GOLLUM, terms::CREATURE, terms::VOWEL],
            Self::Gandalf => [terms::GANDALF, terms::WIZARD, terms::PHRASE],
            Self::Smaug => [terms::SMAUG, terms::DRAGON, terms::BILLS],
        }
    }

    pub fn is_named_in(self, text: &str) -> bool {
        let [name, nickname, _] = self.terms();
        name.spelled_within(text) || nickname.within(text)
    }

    pub fn has_task_in(self, text: &str) -> bool {
        self.terms()[2].within(text)
    }

    pub fn any_task_asked(screen: &ScreenText) -> bool {
        Self::ALL.iter().any(|character| screen.asks(character.terms()[2]))
    }

    pub fn likeliest(screen: &ScreenText) -> Option<Self> {
        Self::suggested_by(screen).first().copied()
    }

    /// Those whom a screen's words suggest, likeliest first. Lines near the prompt count most, since
    /// the top of a screen is often about the round before.
    pub fn suggested_by(screen: &ScreenText) -> Vec<Self> {
        let score = |character: Self| {
            let lines = screen.lines().rev().take(24).zip(1u32..);
            let worth = |line| 3 * u32::from(character.has_task_in(line)) + 2 * u32::from(character.is_named_in(line));
            lines.map(|(line, distance)| worth(line) * 1000 / distance).max().unwrap_or(0)
        };
        let mut scores = Self::ALL.map(|character| (score(character), character));
        scores.sort_by_key(|&(score, _)| std::cmp::Reverse(score));
        scores.into_iter().filter(|&(score, _)| score > 0).map(|(_, character)| character).collect()
    }
}

pub fn total(counts: Counts) -> u64 {
    counts.iter().zip(BILLS).map(|(count, bill)| count * bill).sum()
}

pub fn fewest_bills(amount: u64) -> Counts {
    let mut left = amount;
    BILLS.map(|bill| {
        let count = left / bill;
        left %= bill;
        count
    })
}

pub fn all_ones(amount: u64) -> Counts {
    [0, 0, 0, 0, 0, amount]
}

/// As many of the wanted bills as fit in an amount, smallest first, and the rest in ones.
pub fn fitted(wanted: Counts, amount: u64) -> Counts {
    let (mut counts, mut left) = (wanted, amount);
    for (count, bill) in counts.iter_mut().zip(BILLS).rev() {
        *count = (*count).min(left / bill);
        left -= *count * bill;
    }
    counts[5] += left;
    counts
}
