//! Cuts long texts to a size that a person reads.

use super::{Exchange, Position, screen};
use crate::run::{Turn, Typed};

const LINES: usize = 14;
const WIDTH: usize = 160;

/// The start of a text.
pub fn head(text: &str) -> String {
    around(text, Position { line: 1, character: 1 }).0
}

/// The end of a text.
pub fn tail(text: &str) -> String {
    around(text, Position { line: text.lines().count(), character: 1 }).0
}

/// The end of a dialogue.
pub(super) fn last_exchanges(turns: &[Turn]) -> Vec<Exchange> {
    let exchange = |turn: &Turn| Exchange {
        printed: tail(&screen(&turn.stdout)),
        typed: turn.typed.as_ref().map(|typed| match typed {
            Typed::Text(text) => head(screen(text).trim_end()),
            Typed::EndOfInput => "(end of input)".to_owned(),
        }),
    };
    turns[turns.len().saturating_sub(LINES / 2)..].iter().map(exchange).collect()
}

/// The part of a text around a place, and where that place lies in the part.
///
/// Two texts that agree up to the place are cut alike up to it, so one position serves both.
pub fn around(text: &str, place: Position) -> (String, Position) {
    let first = if place.line <= LINES { 0 } else { place.line - LINES / 2 };
    let indent = if place.character <= WIDTH { 0 } else { place.character - WIDTH / 2 };
    let mut part = String::new();
    if first > 0 {
        part += &format!("[{first} earlier lines]\n");
    }
    let mut lines = text.split_inclusive('\n').skip(first);
    for (number, line) in (first + 1..).zip(lines.by_ref().take(LINES)) {
        let skipped = if number == place.line { indent } else { 0 };
        let mut characters = line.trim_end_matches('\n').chars().skip(skipped);
        part.extend((skipped > 0).then_some('…'));
        part.extend(characters.by_ref().take(WIDTH));
        part.extend(characters.next().map(|_| '…'));
        part.extend(line.ends_with('\n').then_some('\n'));
    }
    match lines.count() {
        0 => {}
        1 => part += "[1 more line]\n",
        more => part += &format!("[{more} more lines]\n"),
    }
    let line = place.line - first + usize::from(first > 0);
    (part, Position { line, character: place.character - indent + usize::from(indent > 0) })
}
