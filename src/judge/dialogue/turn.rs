//! What a program printed between two reads.

use std::borrow::Cow;

use super::looks::{is_blank, shape};
use crate::run::Typed;

#[derive(Clone)]
pub struct TextTurn<'a> {
    pub text: Cow<'a, str>,
    pub errors: &'a [u8],
    /// `None` when the program ended.
    pub typed: Option<&'a Typed>,
}

impl TextTurn<'_> {
    /// With their line breaks.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.text.split_inclusive('\n')
    }

    /// What stands before the cursor.
    pub fn tail(&self) -> &str {
        &self.text[self.text.rfind('\n').map_or(0, |end| end + 1)..]
    }

    /// The last thing shown.
    pub fn last_line(&self) -> Option<&str> {
        self.lines().rev().find(|line| !is_blank(line))
    }

    /// The shape of the last thing shown.
    pub fn question(&self) -> String {
        self.last_line().map(shape).unwrap_or_default()
    }

    pub fn typed_text(&self) -> &[u8] {
        match self.typed {
            Some(Typed::Text(text)) => text,
            _ => &[],
        }
    }

    pub fn typed_one_of<'l>(&self, lines: &'l [String]) -> Option<&'l String> {
        let typed = Some(self.typed_text()).filter(|typed| !typed.is_empty())?;
        lines.iter().find(|line| line.trim().as_bytes() == typed.trim_ascii())
    }
}
