//! Judges what a program does with a line that it must refuse, and when its input is used up.

use super::dialogue::{Dialogue, LastWait, Role};
use super::{Attempt, Fault, Finding, NoGrade, Stretch};
use crate::run::{Ending, Limit};

/// What counts of a run that met the end of its input.
pub enum AtEndOfInput {
    /// All of it, as with any other run.
    AllCounts,
    /// What followed only comes of there being nothing left to type.
    RestIsFree,
    /// It should have ended by then, and did not or may not have.
    WentOn(Fault),
}

impl Attempt<'_> {
    pub fn met_end_of_input(&self) -> bool {
        self.dialogue().split_at_end_of_input().is_some()
    }

    /// Whether the input ran out only at a closing "press enter to exit".
    pub fn ended_on_a_key_press(&self) -> bool {
        self.dialogue().split_at_end_of_input().is_some_and(|(before, _)| before.asks_for_a_key())
    }

    /// What this run of the reference shows: `false` when it ended by itself, and `true` when it never would.
    /// `None` when it reads to the end of its input.
    pub fn has_further_rounds(&self) -> Option<bool> {
        let dialogue = self.dialogue();
        let Some((before, after)) = dialogue.split_at_end_of_input() else { return Some(false) };
        match before.last_wait(self.guide(self.answers, None)) {
            LastWait::Closing if after.trim().is_empty() => Some(false),
            _ => self.abnormal_ending().map(|_| true),
        }
    }

    /// `before` ends in the wait that met the end of the input, and `after` is all that was printed since.
    /// `is_faultless` says that the whole run would pass.
    pub(super) fn at_end_of_input(
        &self,
        (before, after): &(Dialogue<'_>, String),
        stdout: &[u8],
        is_faultless: bool,
    ) -> Result<AtEndOfInput, NoGrade> {
        let allowed = self.compare().further_rounds;
        if self.compare().pin_prompts
            || self.call.is_some()
            || (is_faultless && !before.may_repeat() && !before.has_menu())
        {
            return Ok(AtEndOfInput::AllCounts);
        }
        let has_crashed = self.abnormal_ending().is_some();
        let (last_wait, may_loop, answers_again) = self.with_guide(stdout, |guide| {
            (
                before.last_wait(guide),
                before.may_loop_silently(guide, has_crashed),
                after.lines().any(|line| guide.known.resemble(line)),
            )
        });
        let may_loop = last_wait == LastWait::Silent && may_loop && after.trim().is_empty();
        let allowed = if (last_wait == LastWait::Repeating || may_loop) && allowed.is_none() {
            (self.further_rounds)()?
        } else {
            allowed
        };
        let is_free = match (last_wait, self.transcript.ending) {
            (LastWait::Repeating, _) if allowed == Some(false) => return Ok(AtEndOfInput::WentOn(Fault::DidNotStop)),
            _ if may_loop && allowed == Some(false) => return Ok(AtEndOfInput::WentOn(Fault::MaybeDidNotStop)),
            _ if is_faultless => false,
            _ if allowed == Some(true) => true,
            (LastWait::Closing, Ending::KeptAsking | Ending::Exceeded(Limit::Cpu | Limit::Idle | Limit::Output)) => {
                true
            }
            (_, Ending::KeptAsking | Ending::Exceeded(_)) | (LastWait::Repeating, _) => false,
            (LastWait::Closing, _) => !answers_again,
            (LastWait::Silent, _) => {
                after.trim().is_empty() && self.abnormal_ending().is_some_and(|it| it.fault == Fault::WantedMoreInput)
            }
        };
        Ok(if is_free { AtEndOfInput::RestIsFree } else { AtEndOfInput::AllCounts })
    }

    /// `is_wrong` says that the answer is not the expected one, for which an accepted line may be the reason.
    pub(super) fn refusal_fault(&self, dialogue: &Dialogue<'_>, stdout: &[u8], is_wrong: bool) -> Option<Finding> {
        let mut doubt = None;
        let mut replies = dialogue.replies_to(&self.trial.refused).peekable();
        replies.peek()?;
        self.with_guide(stdout, |guide| {
            let labelling = dialogue.labelled(guide);
            let last_turn = self.transcript.turns.len() - 1;
            for (line, reaction) in replies {
                let answer = labelling.with_role(Role::Answer).find(|piece| piece.turn == reaction.turn);
                let finding = |fault: fn(Stretch) -> Fault| Finding {
                    dialogue: labelling.exchanges(answer),
                    ..fault(Stretch::start_of(line)).into()
                };
                if !reaction.waits || (is_wrong && !reaction.asks_again) {
                    return Some(finding(Fault::NotRefused));
                }
                // Earlier, the answers that follow show what became of it.
                if reaction.turn == last_turn && !reaction.asks_again {
                    doubt = Some(finding(Fault::MaybeNotRefused));
                }
            }
            doubt
        })
    }
}
