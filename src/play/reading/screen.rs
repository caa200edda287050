//! What a program printed between two waits, in forms that can be compared across games.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::vocabulary::Terms;
use crate::common::hash;

/// What is kept of the start and the end of a screen that floods the terminal.
const KEPT_BYTES: (usize, usize) = (4000, 12_000);
/// How the runtimes begin the report of an uncaught error.
const CRASH_REPORTS: [&str; 5] =
    ["traceback (most recent", "exception in thread", "thread '", "terminate called", "file:///"];

pub type WordSet<'a> = BTreeSet<&'a str>;

#[derive(Debug)]
pub struct ScreenText {
    pub shown: String,
    /// In lower case, and without the runtime's report of a crash.
    pub text: String,
    features: OnceCell<Vec<u64>>,
}

impl ScreenText {
    pub fn new(printed: &str, crashed: bool) -> Self {
        let (head, tail) = KEPT_BYTES;
        let shown = if printed.len() <= head + tail {
            printed.to_owned()
        } else {
            let from = |at| (at..).find(|&at| printed.is_char_boundary(at)).unwrap_or(at);
            format!("{}\n{}", &printed[..from(head)], &printed[from(printed.len() - tail)..])
        };
        let mut text = shown.to_lowercase();
        if crashed {
            text.truncate(text.split_inclusive('\n').take_while(|line| !starts_crash_report(line)).map(str::len).sum());
        }
        Self { shown, text, features: OnceCell::new() }
    }

    /// The lines that are not blank.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.text.lines().map(str::trim).filter(|line| !line.is_empty())
    }

    pub fn is_blank(&self) -> bool {
        self.lines().next().is_none()
    }

    /// The last line with words in it, since a bare `>` says nothing about what is asked.
    pub fn prompt(&self) -> Option<&str> {
        self.lines().rfind(|line| has_words(line))
    }

    pub fn prompt_shape(&self) -> Option<u64> {
        self.prompt().map(shape)
    }

    /// Whether the prompt has one of these terms.
    pub fn asks(&self, terms: Terms) -> bool {
        self.prompt().is_some_and(|prompt| terms.within(prompt))
    }

    pub fn words(&self) -> WordSet<'_> {
        words(&self.text).collect()
    }

    /// Its words and the shapes of its lines, sorted.
    pub fn features(&self) -> &[u64] {
        self.features.get_or_init(|| {
            let mut features: Vec<_> = self.lines().map(shape).chain(words(&self.text).map(hash)).collect();
            features.sort_unstable();
            features.dedup();
            features
        })
    }
}

fn starts_crash_report(line: &str) -> bool {
    // Node begins with the place alone, as `/folder/game.js:12`.
    let is_place = line
        .trim_end()
        .rsplit_once(':')
        .is_some_and(|(file, number)| file.ends_with("js") && !file.contains(' ') && number.parse::<u32>().is_ok());
    is_place || CRASH_REPORTS.iter().any(|start| line.starts_with(start))
}

/// A line without what changes from one showing to the next: numbers, spacing and the length of bars.
pub fn outline(line: &str) -> String {
    let mut outline = String::with_capacity(line.len());
    for character in line.chars().filter(|character| !character.is_whitespace()) {
        if character.is_numeric() {
            outline.truncate(outline.trim_end_matches(['-', '.', ',', '#']).len());
            outline.push('#');
        } else if character.is_alphabetic() || !outline.ends_with(character) {
            outline.push(character);
        }
    }
    outline
}

/// Equal for two lines that have the same [`outline`].
pub fn shape(line: &str) -> u64 {
    hash((outline(line), "line"))
}

pub fn has_words(line: &str) -> bool {
    words(line).next().is_some()
}

/// The words of a text, without a plural `s`. Each ideograph and emoji is a word. Lone Latin letters are
/// left out: they are mostly vowels being listed or echoed.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    let next = move || {
        rest = rest.trim_start_matches(|character: char| !character.is_alphabetic() && !stands_alone(character));
        let first = rest.chars().next()?;
        let end = if stands_alone(first) {
            first.len_utf8()
        } else {
            rest.find(|character: char| !character.is_alphabetic() || stands_alone(character)).unwrap_or(rest.len())
        };
        let word;
        (word, rest) = rest.split_at(end);
        Some(word)
    };
    std::iter::from_fn(next)
        .filter(|word| word.len() > 1 && *word != "an")
        .map(|word| word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word))
}

fn stands_alone(character: char) -> bool {
    matches!(character, '\u{2600}'..='\u{27bf}' | '\u{3040}'..='\u{9fff}' | '\u{1f300}'..='\u{1faff}')
}

/// Whether one text has a word that the other lacks. An echo of any part of what was typed does not count.
pub fn differ(one: &WordSet<'_>, other: &WordSet<'_>, typed: &str) -> bool {
    one.symmetric_difference(other).any(|word| !typed.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_keeps_its_shape_whatever_its_numbers_and_padding() {
        assert_eq!(shape("| owed: $1,000.00   | ====="), shape("| owed: $-7 | =="));
        assert_ne!(shape("you win"), shape("you lose"));
    }

    #[test]
    fn a_crash_report_is_not_the_programs_own_text() {
        let printed = "Oh.\nTraceback (most recent call last):\n    print(\"You lose\" + 1)\n";
        assert_eq!(ScreenText::new(printed, true).text, "oh.\n");
        assert_eq!(ScreenText::new("Oh.\n/tmp/a/game.js:12\n  lose()\n", true).text, "oh.\n");
    }
}
