//! Says what a program was doing when it met the end of its input.

use std::collections::HashSet;

use super::looks::{has_words, is_blank, menu_key, shape};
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

    /// Whether a wait without a word is how this program asks for its next command.
    pub fn may_loop_silently(&self, guide: Guide<'_>, has_crashed: bool) -> bool {
        let is_silent = |turn: &&TextTurn<'_>| {
            turn.last_line().is_none_or(|line| guide.known.resemble(line) || menu_key(line).is_some())
        };
        let earlier = self.turns.iter().rev().skip(1).filter(is_silent);
        if self.has_menu() {
            earlier.count() > 0
        } else {
            has_crashed && earlier.clone().any(|turn| !is_blank(&turn.text))
        }
    }

    /// For a dialogue that ends in that wait.
    pub fn last_wait(&self, guide: Guide<'_>) -> LastWait {
        let (last, labelling) = (self.turns.len() - 1, self.labelled(guide));
        let asks = |role| role == Role::Prompt || (role == Role::Unsure && guide.expected.is_some());
        let of_last_turn = labelling.pieces.iter().rev().take_while(|piece| piece.turn == last);
        let prompt: Vec<_> = of_last_turn.filter(|it| asks(it.role) && !is_blank(it.text)).map(|it| it.text).collect();
        let said: HashSet<_> = self.turns[..last].iter().flat_map(TextTurn::lines).map(shape).collect();
        let is_old = prompt.iter().all(|line| !has_words(line) || said.contains(&shape(line)));
        match () {
            () if prompt.is_empty() => LastWait::Silent,
            () if self.may_repeat() && is_old && !self.asks_for_a_key() => LastWait::Repeating,
            () => LastWait::Closing,
        }
    }
}
