//! What is known beside a dialogue, to tell its parts by.

use bstr::ByteSlice;

use super::Answers;
use crate::exercise::Compare;
use crate::language::{File, Sign};
use crate::submission::Source;

#[derive(Clone, Copy)]
pub struct Guide<'a> {
    /// What the exercise's answers look like.
    pub known: &'a Answers,
    /// The reference's answer. Without it, a line that may be an answer is never set aside.
    pub expected: Option<&'a str>,
    pub compare: &'a Compare,
    /// Typed lines after which the program is free to say why they will not do.
    pub refused: &'a [String],
    pub signs: SourceSigns,
    /// The program's source.
    pub files: &'a [File],
    /// An instructor sees what is recorded.
    pub is_reviewed: bool,
}

/// What a program's source shows about reads that leave no trace on the screen.
#[derive(Debug, Clone, Copy, Default)]
pub struct SourceSigns {
    /// One typed line may serve several reads.
    pub(super) reads_words: bool,
    /// What it prints may stay in a buffer while it waits.
    pub(super) holds_back: bool,
}

impl SourceSigns {
    pub fn of(source: &Source) -> Self {
        let shows = |sign| {
            source.language.grammar().is_none()
                || source.language.signs(sign).iter().any(|sign| source.code().any(|it| it.bytes.contains_str(sign)))
        };
        Self { reads_words: shows(Sign::ReadsWords), holds_back: shows(Sign::HoldsBackOutput) }
    }
}
