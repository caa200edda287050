//! The characters of a game of rounds, and the words that suggest each.

use std::fmt;

use super::reading::{ScreenText, Terms};

/// Whoever asks one kind of question.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Character {
    /// Its place among the game's characters.
    pub index: usize,
    pub name: &'static str,
    pub names: Terms,
    pub nicknames: Terms,
    /// Words for what he asks.
    pub task: Terms,
    /// The right answer follows from a number on the screen.
    pub shows_amount: bool,
    /// His right answers can be used up.
    pub can_run_out: bool,
}

impl fmt::Display for Character {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

impl Character {
    pub fn is_named_in(self, text: &str) -> bool {
        self.names.spelled_within(text) || self.nicknames.within(text)
    }

    pub fn has_task_in(self, text: &str) -> bool {
        self.task.within(text)
    }

    /// Those whom a screen's words suggest, likeliest first. Lines near the prompt count most, since
    /// the top of a screen is often about the round before.
    pub fn suggested(characters: &[Self], screen: &ScreenText) -> Vec<Self> {
        let score = |character: Self| {
            let lines = screen.lines().rev().take(24).zip(1u32..);
            let worth = |line| 3 * u32::from(character.has_task_in(line)) + 2 * u32::from(character.is_named_in(line));
            lines.map(|(line, distance)| worth(line) * 1000 / distance).max().unwrap_or(0)
        };
        let mut scores: Vec<_> = characters.iter().map(|&character| (score(character), character)).collect();
        scores.sort_by_key(|&(score, _)| std::cmp::Reverse(score));
        scores.into_iter().filter(|&(score, _)| score > 0).map(|(_, character)| character).collect()
    }
}
