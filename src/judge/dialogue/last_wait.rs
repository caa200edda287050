//! Says what a program was doing when it met the end of its input.

use super::looks::{has_words, is_blank, shape};
use super::{Dialogue, Guide, Role, TextTurn};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LastWait {
    /// Asking something new, such as "press enter to exit" or "play again?".
    Closing,
    /// Waiting without a word.
    Silent,
    /// Asking an earlier question again.
    Repeating,
}

impl Dialogue<'_> {
    /// A quick test that [`Dialogue::last_wait`] must pass to be `Repeating`.
    pub fn may_repeat(&self) -> bool {
        let Some((last, earlier)) = self.turns.split_last() else { return false };
        let question = last.question();
        !question.is_empty() && earlier.iter().any(|turn| turn.question() == question)
    }

    /// For a dialogue that ends in that wait.
    pub fn last_wait(&self, guide: Guide<'_>) -> LastWait {
        let (last, labelling) = (self.turns.len() - 1, self.labelled(guide));
        let asks = |role| role == Role::Prompt || (role == Role::Unsure && guide.expected.is_some());
        let of_last_turn = labelling.pieces.iter().rev().take_while(|piece| piece.turn == last);
        let prompt: Vec<_> = of_last_turn.filter(|it| asks(it.role) && !is_blank(it.text)).map(|it| it.text).collect();
        let words = prompt.iter().find(|line| has_words(line)).map(|line| shape(line));
        let said_before = |words| self.turns[..last].iter().flat_map(TextTurn::lines).any(|line| shape(line) == words);
        match () {
            () if prompt.is_empty() => LastWait::Silent,
            () if self.may_repeat() && words.is_none_or(said_before) && !self.asks_for_a_key() => LastWait::Repeating,
            () => LastWait::Closing,
        }
    }
}
