//! Gets from one answer to the next question, deciding what each wait on the way is.

use std::time::Duration;

use super::experiment::Proof;
use super::lab::Halt;
use super::memory::Kind;
use super::navigate::asks_for_enter;
use super::player::{Finish, Next, Player, Question};
use super::walk::Walk;
use crate::reference::referee::character::{BILLS, Character, MOST_AMOUNT};

const MOST_WAITS_BETWEEN_ROUNDS: usize = 16;

impl Player<'_> {
    /// Goes as far as the next question, learning any wait on the way.
    pub fn open(&mut self, walk: &mut Walk) -> Result<Next, Halt> {
        Ok(self.advance(walk, true)?.unwrap_or(Next::DeadEnd))
    }

    /// Goes through pauses to the next question. Unless `trusting` that the last answer was right, it
    /// gives `None` at a new wait that is no question, since that may be what follows a loss.
    pub(super) fn advance(&mut self, walk: &mut Walk, trusting: bool) -> Result<Option<Next>, Halt> {
        let over = Ok(Some(Next::Finished(Finish::Ended { proved: false })));
        let is_late = walk.rounds.len() >= self.length;
        for _ in 0..MOST_WAITS_BETWEEN_ROUNDS {
            if !walk.is_waiting() {
                return over;
            }
            let is_doubted =
                |kind: &Kind| matches!(kind, Kind::Question(it) if self.careful && self.can_test(walk, *it));
            let kind = match self.recognise(walk).filter(|kind| !is_doubted(kind)) {
                Some(Kind::Question(character)) => {
                    let question = self.recall(walk, character)?;
                    return if question.is_some() { Ok(question.map(Next::Asked)) } else { over };
                }
                Some(kind) => kind,
                None if is_late && !self.careful && self.is_safe_to_guess() && task_asked(walk).is_none() => {
                    return over;
                }
                None => {
                    let is_pause = !is_late && self.is_plain_pause(walk)?;
                    // While a character is missing, what looks like a pause may be his question.
                    if (!is_pause || !self.assumed.is_empty())
                        && let Some(question) = self.discover(walk)?
                    {
                        return Ok(Some(Next::Asked(question)));
                    }
                    let kind = match is_pause {
                        _ if is_late => return over,
                        _ if !trusting => return Ok(None),
                        true if walk.rounds.is_empty() => Kind::Opening(String::new()),
                        true => Kind::Pause(String::new()),
                        false if self.habits.is_out_of_vowels(walk) => {
                            return Ok(Some(Next::Finished(Finish::Abandoned)));
                        }
                        false => self.navigate(walk)?,
                    };
                    if kind == Kind::DeadEnd
                        && let [character] = self.assumed[..]
                        && walk.here() > 0
                    {
                        return Ok(Some(Next::Asked(self.assume(walk, character))));
                    }
                    self.memory.learn(walk, kind.clone());
                    kind
                }
            };
            match kind {
                Kind::Opening(key) => self.lab.say_after(walk, Duration::from_secs(walk.pace.opening), &key)?,
                Kind::Pause(key) => self.lab.say(walk, &key)?,
                Kind::DeadEnd if !is_late => break,
                _ => return over,
            }
        }
        if is_late { over } else { Ok(Some(Next::DeadEnd)) }
    }

    fn can_test(&self, walk: &Walk, character: Character) -> bool {
        !self.assumed.contains(&character) && (character != Character::Gollum || !self.habits.is_out_of_vowels(walk))
    }

    /// The answer to a screen that looks like a character's. `None` when it is the ending after all.
    fn recall(&mut self, walk: &Walk, character: Character) -> Result<Option<Question>, Halt> {
        let is_one_too_many = walk.rounds.len() == self.length && self.lab.repeatable;
        let routine = self.routine(walk, character);
        if routine.is_some() && !(is_one_too_many && self.can_test(walk, character)) {
            return Ok(routine);
        }
        let is_question = !is_one_too_many || task_asked(walk) == Some(character);
        Ok(self.identify(walk, Some(character))?.or_else(|| is_question.then(|| self.guess(walk, character))))
    }

    /// The question on a screen that is new.
    fn discover(&mut self, walk: &Walk) -> Result<Option<Question>, Halt> {
        let suggested = Character::suggested_by(walk.screen()).first().copied();
        let could_be_question = walk.here() > 0
            && !asks_for_enter(walk.screen())
            && (walk.rounds.len() < self.length || task_asked(walk).is_some());
        if let Some(question) = self.identify(walk, None)? {
            return Ok(Some(question));
        }
        // A known character that takes no answer here is still that character.
        let is_known = |it: &Character| self.proof(*it) > Proof::None && task_asked(walk) == Some(*it);
        let is_refusing =
            suggested.filter(is_known).is_some() && could_be_question && self.navigate(walk)? == Kind::DeadEnd;
        let unproved = || Character::suggested_by(walk.screen()).into_iter().find(|it| self.assumed.contains(it));
        let character = if is_refusing { suggested } else { unproved().filter(|_| could_be_question) };
        Ok(character.map(|character| self.assume(walk, character)))
    }

    fn assume(&mut self, walk: &Walk, character: Character) -> Question {
        self.memory.learn(walk, Kind::Question(character));
        let question = self.guess(walk, character);
        // Where a plain amount stands is where one that looks like a bill or a round's number will.
        if let Some(amount) = question.amount.filter(|amount| (BILLS[0] + 1..MOST_AMOUNT).contains(amount)) {
            self.memory.learn_amount(walk, amount);
        }
        question
    }
}

/// The character whose task the last lines of the screen speak of.
fn task_asked(walk: &Walk) -> Option<Character> {
    let lines = || walk.screen().lines().rev().take(3);
    let character = Character::suggested_by(walk.screen()).first().copied();
    character.filter(|character| lines().any(|line| character.has_task_in(line)))
}
