//! Types a prepared input as a person would: a line each time that the program waits.

use bstr::ByteSlice;

use super::live::Live;
use super::{Ending, RunError};

/// After this many lines, a program that shows no prompts gets the rest at once.
const LINES_BY_HAND: usize = 200;
/// Even prompts are not worth recording one by one beyond this.
const MOST_TURNS: usize = 100_000;
/// A program may read again after the end of its input, but not for ever.
const ENDS_OF_INPUT: usize = 20;

pub fn play(live: &mut Live, mut input: &[u8]) -> Result<(), RunError> {
    live.settle(&[])?;
    while live.ending.is_none()
        && let Some(line) = input.lines_with_terminator().next()
    {
        let due = live.turns.len().is_multiple_of(LINES_BY_HAND) && line.len() < input.len();
        if due && (!prompts(live) || live.turns.len() >= MOST_TURNS) && live.type_ahead(input)? {
            break;
        }
        live.type_text(line)?;
        input = &input[line.len()..];
    }
    for _ in 0..ENDS_OF_INPUT {
        live.end_input()?;
    }
    live.conclude(Some(Ending::KeptAsking))
}

/// Whether it has lately left a line open, or printed the same text before every read.
fn prompts(live: &Live) -> bool {
    let recent = &live.turns[live.turns.len() - LINES_BY_HAND / 2..];
    let last_lines: Vec<_> = recent.iter().map(|turn| turn.stdout.lines_with_terminator().next_back()).collect();
    last_lines.iter().flatten().any(|line| !line.ends_with(b"\n"))
        || last_lines.iter().all(|line| line.is_some() && *line == last_lines[0])
}
