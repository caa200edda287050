//! Finds the fewest and shortest questions that settle a program's texts.

use std::collections::{BTreeSet, HashMap};

use super::line::TextLine;
use super::meanings::Meanings;

/// For a text: what to ask about in its place, and the outcome that this should mean.
pub type Questions = HashMap<String, (String, usize)>;

/// A text, and the one outcome for which a program uses it.
struct UsedText<'a> {
    text: &'a str,
    outcome: usize,
    line: TextLine,
    words: BTreeSet<String>,
}

pub fn of<'a>(texts: impl Iterator<Item = (&'a str, usize)>, meanings: &Meanings) -> Questions {
    let read = |(text, outcome)| {
        let line = TextLine::template(text).0;
        UsedText { text, outcome, words: line.words.iter().map(|(_, word)| word.text.clone()).collect(), line }
    };
    let mut all: Vec<_> = texts.map(read).collect();
    all.sort_by_key(|it| it.text);
    let question =
        |it: &UsedText<'_>| Some((it.text.into(), negated(it, &all, meanings).or_else(|| phrase(it, &all, meanings))?));
    all.iter().filter_map(question).collect()
}

/// Where a text is another with a word or two more, and stands for its negation, one answer does for both.
fn negated(it: &UsedText<'_>, all: &[UsedText<'_>], meanings: &Meanings) -> Option<(String, usize)> {
    let plain = all.iter().find(|other| {
        let denies = meanings.is_either_or() && it.line.has_negation && it.outcome != other.outcome;
        (denies || meanings.negates(it.outcome, other.outcome))
            && other.words.is_subset(&it.words)
            && (1..=2).contains(&(it.words.len() - other.words.len()))
            && meanings.stated([&other.line]).outcomes.is_empty()
    })?;
    Some((plain.text.into(), plain.outcome))
}

/// The words that the program keeps for this outcome, so that `Die Zahl # ist gerade` and `# ist gerade!` are one question.
fn phrase(it: &UsedText<'_>, all: &[UsedText<'_>], meanings: &Meanings) -> Option<(String, usize)> {
    let is_opposite = |other: usize| meanings.negates(it.outcome, other) || meanings.negates(other, it.outcome);
    // What it has of its own may then be only a negation.
    let extends_another = all.iter().any(|other| is_opposite(other.outcome) && other.words.is_subset(&it.words));
    if extends_another || it.line.has_negation || all.iter().all(|other| other.outcome == it.outcome) {
        return None;
    }
    let is_own = |word: &String| all.iter().all(|other| other.words.contains(word) == (other.outcome == it.outcome));
    let mut runs = it.line.words.split(|(_, word)| !is_own(&word.text)).filter(|run| !run.is_empty());
    let run = runs.next().filter(|run| runs.next().is_none() && run.iter().all(|(_, word)| word.has_meaning))?;
    Some((Vec::from_iter(run.iter().map(|(_, word)| &*word.text)).join(" "), it.outcome))
}
