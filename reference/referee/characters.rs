//! The three characters, and what the assignment has each of them take.

use crate::play::Character;
use crate::play::reading::Terms;

pub const ROUNDS: usize = 10;
pub const PHRASE: &str = "YOU SHALL NOT PASS";
pub const BILLS: [u64; 6] = [100, 50, 20, 10, 5, 1];
pub const LEAST_AMOUNT: u64 = 1;
pub const MOST_AMOUNT: u64 = 1000;

/// How many of each of [`BILLS`].
pub type Counts = [u64; 6];

pub const GOLLUM: Character = Character {
    index: 0,
    name: "Gollum",
    names: Terms("gollum"),
    nicknames: Terms("precious|🐟|🐸"),
    task: Terms("vowel|a, e, i|aeiou"),
    shows_amount: false,
    can_run_out: true,
};
pub const GANDALF: Character = Character {
    index: 1,
    name: "Gandalf",
    names: Terms("gandalf"),
    nicknames: Terms("wizard|🧙"),
    task: Terms("shall not pass|phrase|catchphrase"),
    shows_amount: false,
    can_run_out: false,
};
pub const SMAUG: Character = Character {
    index: 2,
    name: "Smaug",
    names: Terms("smaug"),
    nicknames: Terms("dragon|🐉|🐲"),
    task: Terms("100$|100s|hundred|bills"),
    shows_amount: true,
    can_run_out: false,
};
pub const CHARACTERS: [Character; 3] = [GOLLUM, GANDALF, SMAUG];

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
