//! Types a prepared input as a person would: a line each time that the program waits.

use bstr::ByteSlice;

use super::{Pace, Session};
use crate::run::{Ending, RunError, Transcript};

/// After this many lines, a program that shows no prompts gets the rest at once.
const LINES_BY_HAND: usize = 200;
/// After this many lines, even a program that prompts gets the rest at once.
const MOST_TURNS: usize = 100_000;
/// A program may read again after the end of its input, but not for ever.
const ENDS_OF_INPUT: usize = 20;

#[derive(Default)]
pub struct Script<'a> {
    pub input: &'a [u8],
    /// A long input is sent all at once unless the program prompts for it.
    pub may_type_ahead: bool,
    /// The program is stopped at the wait that follows the input.
    pub part_way: bool,
}

pub fn type_all(mut session: Session<'_>, script: Script<'_>) -> Result<Transcript, RunError> {
    let Script { mut input, may_type_ahead, part_way } = script;
    session.follow(&[])?;
    while session.ending.is_none()
        && let Some(line) = input.lines_with_terminator().next()
    {
        let due = session.turns.len().is_multiple_of(LINES_BY_HAND) && line.len() < input.len();
        if due
            && (may_type_ahead && !prompts(&session) || session.turns.len() >= MOST_TURNS)
            && session.type_ahead(input)?
        {
            break;
        }
        input = &input[line.len()..];
        let is_last = input.is_empty() && session.cell.ends_with_input;
        session.type_text(line, if is_last { Pace::LastLine } else { Pace::BetweenLines })?;
    }
    session.cell.ends_with_input = session.ending.is_some();
    if part_way {
        return session.finish();
    }
    for _ in 0..ENDS_OF_INPUT {
        session.end_input()?;
    }
    session.end(Some(Ending::KeptAsking))?;
    session.finish()
}

/// Whether it has lately left a line open, or printed the same text before every read.
fn prompts(session: &Session<'_>) -> bool {
    let recent = &session.turns[session.turns.len() - LINES_BY_HAND / 2..];
    let last_lines: Vec<_> = recent.iter().map(|turn| turn.stdout.lines_with_terminator().next_back()).collect();
    last_lines.iter().flatten().any(|line| !line.ends_with(b"\n"))
        || last_lines.iter().all(|line| line.is_some() && *line == last_lines[0])
}
