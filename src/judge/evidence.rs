//! What a program was given and what it printed, as a finding keeps them.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::screen;
use crate::run::{Turn, Typed};

/// How many characters are kept on each side of a stretch's focus. It is more than any report shows.
const KEPT: usize = 2400;

/// A text, unchanged. Of a long one only the lines around the focus are kept, so that saved verdicts stay small.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stretch {
    pub text: String,
    /// The offset in `text` of the place that matters.
    pub focus: usize,
    pub lines_before: usize,
    pub lines_after: usize,
}

impl Stretch {
    pub fn start_of(text: &str) -> Self {
        Self::around(text, 0)
    }

    pub fn end_of(text: &str) -> Self {
        Self::around(text, text.strip_suffix('\n').unwrap_or(text).rfind('\n').map_or(0, |end| end + 1))
    }

    /// Only the line of the focus is ever cut part-way.
    pub fn around(text: &str, focus: usize) -> Self {
        let (before, after) = text.split_at(focus);
        let next_line = |(at, _): (usize, _)| before[at..].find('\n').map_or(at, |end| at + end + 1);
        let last_line = |(at, _): (usize, _)| after[..at].rfind('\n').map_or(at, |end| end + 1);
        let start = before.char_indices().nth_back(KEPT).map_or(0, next_line);
        let (kept, rest) = after.split_at(after.char_indices().nth(KEPT).map_or(after.len(), last_line));
        Self {
            text: [&before[start..], kept].concat(),
            focus: focus - start,
            lines_before: before[..start].matches('\n').count(),
            lines_after: rest.lines().skip(usize::from(!kept.ends_with('\n'))).count(),
        }
    }
}

/// All that one run was given.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Given {
    /// As the program's language writes it.
    pub call: Option<Stretch>,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    pub files: Vec<PathBuf>,
    pub stdin: Stretch,
}

/// What a program printed up to a wait, and what was typed there.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    pub printed: Stretch,
    pub typed: Option<Stretch>,
    pub input_ended: bool,
    /// How many exchanges between this one and the next are not kept.
    pub left_out: usize,
}

impl Exchange {
    pub fn new(printed: &str, typed: Option<&str>) -> Self {
        Self { printed: Stretch::end_of(printed), typed: typed.map(Stretch::start_of), ..Self::default() }
    }

    /// The last `count` turns of a run.
    pub(super) fn last_of(turns: &[Turn], count: usize) -> Vec<Self> {
        let exchange = |turn: &Turn| match &turn.typed {
            Some(Typed::Text(line)) => Self::new(&screen(&turn.stdout), Some(screen(line).trim_end_matches('\n'))),
            typed => Self { input_ended: typed.is_some(), ..Self::new(&screen(&turn.stdout), None) },
        };
        turns[turns.len().saturating_sub(count)..].iter().map(exchange).collect()
    }
}
