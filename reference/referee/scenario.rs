//! A case that gives its own answers to the characters, as its `play` table says them.

use serde::Deserialize;
use serde_json::Value;

use super::characters::*;
use crate::play::Character;

/// No two counts are alike, so bills that are mixed up change the total.
const MIX: Counts = [1, 2, 3, 4, 5, 6];
const MOST_BILLS: u64 = 1_000_000;

/// Answers for meetings in a row with each character. All other rounds are answered rightly.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    #[serde(default)]
    pub gollum: Vec<String>,
    #[serde(default)]
    pub gandalf: Vec<String>,
    #[serde(default)]
    pub smaug: Vec<Payment>,
    /// Who is met between the last two answers.
    pub between: Option<Between>,
    pub expect: Expect,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Between {
    Nobody,
    Gollum,
    Gandalf,
    Smaug,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Expect {
    /// Every answer is accepted.
    #[serde(alias = "win")]
    Pass,
    /// One of them is not.
    Lose,
    /// If one is not, the game ends at once and says so.
    End,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Payment {
    pay: Option<Style>,
    #[serde(default)]
    off_by: i32,
    pub amount: Option<u64>,
    bills: Option<Counts>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Style {
    Fewest,
    Ones,
    Mix,
    Nothing,
}

impl Scenario {
    pub fn parse(play: &Value) -> Result<Self, String> {
        let scenario = Self::deserialize(play).map_err(|error| error.to_string())?;
        scenario.problem().map_or(Ok(scenario), |problem| Err(problem.into()))
    }

    pub fn answers_for(&self, character: Character) -> usize {
        [self.gollum.len(), self.gandalf.len(), self.smaug.len()][character.index]
    }

    /// Only the first payment can choose what Smaug asks for.
    pub fn chosen_amount(&self) -> Option<u64> {
        self.smaug.first()?.amount
    }

    pub fn names_an_amount(&self) -> bool {
        self.smaug.iter().any(|payment| payment.amount.is_some())
    }

    fn problem(&self) -> Option<&'static str> {
        let count = CHARACTERS.iter().map(|&character| self.answers_for(character)).sum::<usize>();
        if !(1..=ROUNDS).contains(&count) {
            Some("give from 1 to 10 answers in `gollum`, `gandalf` and `smaug`, or else a `check`")
        } else if self.between.is_some() && count < 2 {
            Some("`between` needs two answers to come between")
        } else if self.gollum.iter().chain(&self.gandalf).any(|answer| answer.contains(char::is_control)) {
            Some("an answer must be one line of text")
        } else {
            self.smaug.iter().find_map(Payment::problem)
        }
    }
}

impl Between {
    pub fn holds(self, met: &[Character]) -> bool {
        match self {
            Self::Nobody => met.is_empty(),
            Self::Gollum => met.contains(&GOLLUM),
            Self::Gandalf => met.contains(&GANDALF),
            Self::Smaug => met.contains(&SMAUG),
        }
    }
}

impl Payment {
    fn problem(&self) -> Option<&'static str> {
        match (self.pay, self.bills, self.amount) {
            (.., Some(amount)) if !(LEAST_AMOUNT..=MOST_AMOUNT).contains(&amount) => {
                Some("`amount` must be from 1 to 1000")
            }
            (Some(_), Some(_), _) | (None, None, _) => Some("a payment needs either `pay` or `bills`"),
            (_, Some(_), None) => Some("`bills` needs the `amount` that they are offered for"),
            (_, Some(bills), _) if bills.iter().any(|&count| count > MOST_BILLS) => {
                Some("a count in `bills` is over a million")
            }
            (None | Some(Style::Nothing), ..) if self.off_by != 0 => {
                Some("`off_by` goes with \"fewest\", \"ones\" or \"mix\"")
            }
            _ => None,
        }
    }

    /// The bills to give. Those listed for another amount are fitted to this one, over or under by as much.
    pub fn counts(&self, asked: u64) -> Counts {
        let due = asked.saturating_add_signed(self.off_by.into());
        match (self.pay, self.bills.zip(self.amount)) {
            (_, Some((bills, amount))) => fitted(bills, (asked + total(bills)).saturating_sub(amount)),
            (Some(Style::Fewest), _) => fewest_bills(due),
            (Some(Style::Ones), _) => all_ones(due),
            (Some(Style::Mix), _) => fitted(MIX, due),
            _ => [0; 6],
        }
    }

    /// Whether this amount makes a fair test. It must have room for the bills, and must not be paid in full
    /// before the last count, since a program may stop asking then.
    pub fn suits(&self, asked: u64) -> bool {
        let counts = self.counts(asked);
        let has_room = if self.pay == Some(Style::Mix) { asked >= total(MIX) } else { asked > 100 };
        match self.amount {
            Some(amount) => amount == asked,
            None => has_room && (counts[5] > 0 || total(counts) < asked),
        }
    }
}
