//! Cuts long texts to a size that a person reads.

use serde::{Deserialize, Serialize};

use crate::judge::Stretch;

const LINES: usize = 14;
const WIDTH: usize = 160;

/// Both count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

/// The part of a stretch around its focus. Two texts that agree up to the focus are cut alike up to it.
pub struct Excerpt {
    pub text: String,
    /// Where the focus lies in `text`.
    pub focus: Position,
    /// Nothing before the focus was left out, so its position is also that in the whole text.
    pub has_start: bool,
}

impl Excerpt {
    pub fn of(stretch: &Stretch) -> Self {
        let before = &stretch.text[..stretch.focus];
        let (row, column) =
            (before.matches('\n').count(), before.rsplit('\n').next().unwrap_or(before).chars().count());
        let first = if stretch.lines_before + row < LINES { 0 } else { (row + 1).saturating_sub(LINES / 2) };
        let indent = if column < WIDTH { 0 } else { column + 1 - WIDTH / 2 };
        let earlier = stretch.lines_before + first;
        let mut text = if earlier > 0 { format!("[{earlier} earlier lines]\n") } else { String::new() };
        let mut lines = stretch.text.split_inclusive('\n').skip(first);
        for (number, line) in (first..).zip(lines.by_ref().take(LINES)) {
            let skipped = if number == row { indent } else { 0 };
            let mut characters = line.trim_end_matches('\n').chars().skip(skipped);
            text.extend((skipped > 0).then_some('…'));
            text.extend(characters.by_ref().take(WIDTH));
            text.extend(characters.next().map(|_| '…'));
            text.extend(line.ends_with('\n').then_some('\n'));
        }
        let more = lines.count() + stretch.lines_after;
        if more > 0 {
            text = format!("{}\n[{}]\n", text.strip_suffix('\n').unwrap_or(&text), counted(more, "more line"));
        }
        let (line, character) =
            (row - first + usize::from(earlier > 0) + 1, column - indent + usize::from(indent > 0) + 1);
        Self { text, focus: Position { line, character }, has_start: earlier + indent == 0 }
    }
}

impl std::fmt::Display for Stretch {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&Excerpt::of(self).text)
    }
}

/// The start of a text.
pub fn head(text: &str) -> String {
    Stretch::start_of(text).to_string()
}

pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// The first few names, and how many more there are.
pub fn listed(names: impl ExactSizeIterator<Item: Into<String>>, most: usize) -> String {
    let more = names.len().saturating_sub(most);
    let named = Vec::from_iter(names.take(most).map(Into::<String>::into)).join(", ");
    if more > 0 { format!("{named} and {more} more") } else { named }
}
