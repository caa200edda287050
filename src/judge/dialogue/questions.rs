//! Finds the questions that stand on a line of their own by what the program does, whatever their words.

use std::collections::{HashMap, HashSet};

use super::looks::{has_words, shape, states_a_value};
use super::{Answers, Dialogue, TextTurn};

/// What the dialogue shows about the last line before a wait.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    None,
    /// It is all that was said, by a program that also waits without a word: a question, or a remark.
    Unclear,
    /// The program asks at every wait, and nothing else asks at this one.
    Question,
    /// The program has a menu to come back to, and has not come back to it yet.
    SubQuestion,
}

/// One for each turn. `loop_starts` are the questions that the program comes back to between answers.
pub fn evidence(dialogue: &Dialogue<'_>, known: &Answers, loop_starts: &HashSet<String>) -> Vec<Evidence> {
    let waits = || dialogue.waits();
    let is_answer = |line: &str| known.resemble(line) || states_a_value(line);
    let always_asks =
        waits().all(|turn| turn.last_line().is_some_and(|line| !line.ends_with('\n') || !is_answer(line)));
    let menu = dialogue.opening().question();
    let returns_to_menu = !menu.is_empty() && waits().skip(1).any(|turn| turn.question() == menu);
    let mut wordings: HashMap<String, HashSet<&str>> = HashMap::new();
    for line in waits().filter(|turn| !turn.typed_text().is_empty()).filter_map(TextTurn::last_line) {
        wordings.entry(shape(line)).or_default().insert(line);
    }

    let weigh = |(before, turn): (&TextTurn<'_>, &TextTurn<'_>)| {
        let line = turn.last_line().filter(|line| line.ends_with('\n') && has_words(line) && !is_answer(line));
        let Some((line, wordings)) = line.zip(wordings.get(&turn.question())) else { return Evidence::None };
        let typed = String::from_utf8_lossy(before.typed_text());
        let typed = typed.trim();
        // A number that changes, or that was just typed, may well be a result.
        let ends_as_typed = !typed.contains(char::is_alphabetic) && line.split_whitespace().last() == Some(typed);
        if returns_to_menu && !loop_starts.contains(&turn.question()) {
            Evidence::SubQuestion
        } else if line.trim().eq_ignore_ascii_case(typed) {
            Evidence::None
        } else if always_asks && wordings.len() == 1 && !ends_as_typed {
            Evidence::Question
        } else if always_asks || turn.lines().filter(|line| has_words(line)).count() == 1 {
            Evidence::Unclear
        } else {
            Evidence::None
        }
    };
    std::iter::once(Evidence::None).chain(dialogue.turns.iter().zip(&dialogue.turns[1..]).map(weigh)).collect()
}
