//! What a program was given and what it printed, as a finding keeps them.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::screen;
use crate::run::{Turn, Typed};

/// How many lines are kept on each side of a stretch's focus, and how many characters of each. No report shows more.
const LINES: usize = 16;
const WIDTH: usize = 200;

/// A text. Of a long one only the starts of the lines around the focus are kept, so that saved verdicts stay small.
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

    /// Whether nothing can have been cut from it.
    pub fn is_whole(&self) -> bool {
        self.lines_before + self.lines_after == 0 && self.text.lines().all(|line| line.chars().count() < WIDTH)
    }

    pub fn around(text: &str, focus: usize) -> Self {
        let clipped = |line: &str| match line.char_indices().nth(WIDTH) {
            Some((end, _)) => [&line[..end], if line.ends_with('\n') { "\n" } else { "" }].concat(),
            None => line.into(),
        };
        let (before, after) = text.split_at(focus);
        let (earlier, start) = before.split_at(before.rfind('\n').map_or(0, |end| end + 1));
        let lines_before = earlier.matches('\n').count().saturating_sub(LINES);
        let mut text: String = earlier.split_inclusive('\n').skip(lines_before).map(clipped).collect();
        text += &start[start.char_indices().nth_back(WIDTH).map_or(0, |(at, _)| at)..];
        let (focus, mut later) = (text.len(), after.split_inclusive('\n'));
        text.extend(later.by_ref().take(LINES).map(clipped));
        Self { text, focus, lines_before, lines_after: later.count() }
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
    /// The focus of `printed` is on the line where the answer goes wrong.
    #[serde(default)]
    pub is_marked: bool,
    /// What it wrote to standard error.
    #[serde(default)]
    pub errors: Option<Stretch>,
    pub typed: Option<Stretch>,
    pub input_ended: bool,
    /// How many exchanges between this one and the next are not kept.
    pub left_out: usize,
}

impl Exchange {
    /// How many exchanges a finding keeps.
    pub const USUALLY_KEPT: usize = 7;

    pub fn new(printed: &str, typed: Option<&str>) -> Self {
        Self { printed: Stretch::end_of(printed), typed: typed.map(Stretch::start_of), ..Self::default() }
    }

    pub(super) fn of(printed: &str, errors: &[u8], typed: Option<&Typed>) -> Self {
        let exchange = match typed {
            Some(Typed::Text(line)) => Self::new(printed, Some(screen(line).trim_end_matches('\n'))),
            typed => Self { input_ended: typed.is_some(), ..Self::new(printed, None) },
        };
        Self { errors: (!errors.trim_ascii().is_empty()).then(|| Stretch::end_of(&screen(errors))), ..exchange }
    }

    /// The last `count` turns of a run.
    pub fn last_of(turns: &[Turn], count: usize) -> Vec<Self> {
        let exchange = |turn: &Turn| Self::of(&screen(&turn.stdout), &turn.stderr, turn.typed.as_ref());
        turns[turns.len().saturating_sub(count)..].iter().map(exchange).collect()
    }
}
