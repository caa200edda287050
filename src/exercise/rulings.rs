//! What a person has said about students' wordings.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use super::format::{WordingTable, YesOrNo};

/// For each text and each meaning: whether the one has the other. `None` while that is an open question.
#[derive(Debug, Clone, Default)]
pub struct Rulings(BTreeMap<String, BTreeMap<String, Option<bool>>>);

impl Rulings {
    /// Gives the answer that it contradicts, if it does.
    pub(super) fn insert(&mut self, text: &str, means: &str, answer: Option<bool>) -> Option<bool> {
        let known = self.0.entry(folded(text)).or_default().entry(folded(means)).or_default();
        let earlier = std::mem::replace(known, answer.or(*known));
        earlier.filter(|&earlier| answer == Some(!earlier))
    }

    pub fn has_question(&self, text: &str, means: &str) -> bool {
        self.0.get(&folded(text)).is_some_and(|meanings| meanings.contains_key(&folded(means)))
    }

    /// With `is_exclusive`, a text that is known to mean something else does not mean this.
    pub fn answer(&self, text: &str, means: &str, is_exclusive: bool) -> Option<bool> {
        let meanings = self.0.get(&folded(text))?;
        let means_another = is_exclusive && meanings.values().any(|answer| *answer == Some(true));
        meanings.get(&folded(means)).copied().flatten().or(means_another.then_some(false))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those that have an answer.
    pub fn tables(&self) -> impl Iterator<Item = WordingTable> {
        let all = self.0.iter().flat_map(|(text, meanings)| meanings.iter().map(move |meaning| (text, meaning)));
        all.filter_map(|(text, (means, answer))| {
            Some(WordingTable { text: text.clone(), means: means.clone(), answer: YesOrNo::Flag((*answer)?) })
        })
    }
}

/// Capitals, spacing and the way that an accent is stored make no difference.
pub fn folded(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().nfc().collect()
}
