//! Plays a game as well as it can be played.
//!
//! A question that it recognises is answered from memory. If the game then does not go on, it goes back
//! and settles that round by experiment, so a mistake of its own is never taken for the program's.

use std::collections::HashSet;
use std::rc::Rc;
use std::time::Duration;

use super::answers::Habits;
use super::experiment::Proof;
use super::lab::{Halt, Lab};
use super::memory::{Kind, Memory};
use super::walk::{Round, Walk};
use crate::reference::referee::character::{Character, ROUNDS};
use crate::reference::referee::reading::screen::shape;

const MOST_ROUNDS: usize = 32;
/// After so many rounds that no answer could win, the next loss to that character is not looked into.
const MOST_INQUESTS: usize = 3;
/// A slow game ends about this many seconds past a minute, where rounding the minutes up would show.
const SECONDS_PAST_THE_MINUTE: u64 = 43;

#[derive(Debug, Clone)]
pub struct Question {
    pub character: Character,
    pub amount: Option<u64>,
    /// A right answer.
    pub answer: Vec<String>,
    /// The answer was proved at this very point.
    pub(super) tested: bool,
}

impl Question {
    /// The question of a round, with any answer.
    pub fn of(round: &Round, answer: Vec<String>) -> Self {
        Self { character: round.character, amount: round.amount, answer, tested: false }
    }
}

#[derive(Debug, Clone)]
pub enum Next {
    Asked(Question),
    Finished(Finish),
    DeadEnd,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    /// It ended after a right answer. `proved` when a wrong one there ends it otherwise.
    Ended {
        proved: bool,
    },
    /// No answer gets past the last round.
    Stuck,
    /// At a wait that is no known question, and that nothing gets past.
    DeadEnd,
    /// The vowels ran out, or the game could not be followed. It shows nothing about the program.
    Abandoned,
    Endless,
}

#[derive(Clone)]
pub struct Player<'a> {
    pub lab: Rc<Lab<'a>>,
    pub memory: Memory,
    pub habits: Habits,
    /// How many rounds it expects.
    pub length: usize,
    /// Characters that no experiment could find, and that are therefore known by their words.
    pub assumed: Vec<Character>,
    /// Settles every round by experiment.
    pub careful: bool,
    pub(super) proofs: [Proof; 3],
    inquests: [usize; 3],
    /// The lines that have followed a right last answer, with the number of rounds played.
    endings: HashSet<(usize, u64)>,
}

impl<'a> Player<'a> {
    pub fn new(lab: Rc<Lab<'a>>) -> Self {
        Self {
            lab,
            memory: Memory::default(),
            habits: Habits::default(),
            length: ROUNDS,
            assumed: Vec::new(),
            careful: false,
            proofs: Default::default(),
            inquests: [0; 3],
            endings: HashSet::new(),
        }
    }

    /// The best proof so far that a character tells right from wrong.
    pub fn proof(&self, character: Character) -> Proof {
        self.proofs[character as usize]
    }

    /// Whether a wrong guess about a screen would show at once, as a lost game.
    pub(super) fn is_safe_to_guess(&self) -> bool {
        self.proofs.iter().all(|&proof| proof >= Proof::Parted)
    }

    pub fn recognise(&self, walk: &Walk) -> Option<Kind> {
        let memory = &self.memory;
        let kind = memory.seen_exactly(walk).or_else(|| {
            if self.is_safe_to_guess() {
                return memory.by_signature(walk).or_else(|| memory.by_prompt(walk));
            }
            memory.by_signature(walk).filter(|kind| match kind {
                Kind::Question(own) => {
                    let suggested = Character::suggested_by(walk.screen());
                    suggested.first().is_none_or(|it| it == own)
                        || (self.assumed.contains(own) && suggested.contains(own))
                }
                _ => true,
            })
        });
        kind.cloned()
    }

    /// The question and its answer, from memory.
    pub fn routine(&self, walk: &Walk, character: Character) -> Option<Question> {
        if character != Character::Smaug || self.assumed.contains(&character) {
            return Some(self.guess(walk, character));
        }
        let amount = Some(self.memory.amount(walk)?);
        Some(Question { character, amount, answer: self.habits.right(character, walk, amount), tested: false })
    }

    pub(super) fn guess(&self, walk: &Walk, character: Character) -> Question {
        let figures = if character == Character::Smaug { self.memory.candidates(walk) } else { Vec::new() };
        let amount = figures.first().map(|figure| figure.value);
        Question { character, amount, answer: self.habits.right(character, walk, amount), tested: false }
    }

    /// Types an answer, and notes the round.
    pub fn give(&self, walk: &mut Walk, question: &Question) -> Result<(), Halt> {
        let (opened, asked) = (walk.opened(), walk.here());
        let mut idle = Duration::from_secs(walk.pace.round);
        if !idle.is_zero() {
            let began = walk.steps[walk.rounds.first().map_or(asked, |round| round.asked)].clock;
            let due = (walk.last().clock.saturating_sub(began) + idle).as_secs() + 3 * question.answer.len() as u64;
            idle += Duration::from_secs((60 + SECONDS_PAST_THE_MINUTE - due % 60) % 60);
        }
        for line in &question.answer {
            self.lab.say_after(walk, std::mem::take(&mut idle), line)?;
        }
        let Question { character, amount, answer, .. } = question.clone();
        walk.rounds.push(Round { character, amount, answer, opened, asked, answered: walk.here() });
        Ok(())
    }

    /// Plays from any wait to the end of the game.
    pub fn play_on(&mut self, walk: &mut Walk) -> Result<Finish, Halt> {
        let mut next = self.open(walk)?;
        loop {
            next = match next {
                Next::Asked(_) if walk.rounds.len() >= MOST_ROUNDS => return Ok(Finish::Endless),
                Next::Asked(question) => self.play_round(walk, question)?,
                Next::DeadEnd => return Ok(Finish::DeadEnd),
                Next::Finished(finish) => {
                    if matches!(finish, Finish::Ended { .. }) {
                        self.see_out(walk)?;
                    }
                    return Ok(finish);
                }
            }
        }
    }

    /// Answers a question, and goes as far as the next.
    pub fn play_round(&mut self, walk: &mut Walk, question: Question) -> Result<Next, Halt> {
        let (spot, character) = (walk.clone(), question.character);
        self.give(walk, &question)?;
        let next = self.advance(walk, question.tested)?;
        let ended = |proved| Ok(Next::Finished(Finish::Ended { proved }));
        let is_over = match next {
            Some(Next::Finished(Finish::Ended { .. })) => true,
            None => false,
            Some(next) => return Ok(next),
        };
        let count = walk.rounds.len();
        let lines: Vec<_> = walk.aftermath().map(|line| (count, shape(line))).collect();
        if is_over && !lines.is_empty() && lines.iter().all(|line| self.endings.contains(line)) {
            return ended(true);
        }
        let was_unwinnable = character == Character::Gollum && self.habits.is_out_of_vowels(&spot);
        if was_unwinnable || (self.habits.is_out_of_vowels(walk) && count < self.length.min(ROUNDS)) {
            return Ok(Next::Finished(Finish::Abandoned));
        }
        let is_full = is_over && count >= self.length;
        if question.tested && self.lab.repeatable {
            self.endings.extend(lines);
            return ended(true);
        }
        if !self.lab.repeatable && (is_full || !is_over) {
            return if is_full { ended(false) } else { self.open(walk) };
        }

        let is_hopeless = self.assumed.contains(&character) || self.inquests[character as usize] >= MOST_INQUESTS;
        match if is_hopeless { None } else { self.identify(&spot, Some(character))? } {
            Some(proved) if self.lab.repeatable => {
                *walk = spot;
                self.play_round(walk, proved)
            }
            Some(proved) if proved.answer == question.answer => ended(false),
            Some(_) => Ok(Next::Finished(Finish::Abandoned)),
            None => {
                self.inquests[character as usize] += 1;
                if is_full {
                    return ended(false);
                }
                // A character that takes any answer cannot be proved, though the game goes on after it.
                let onward = if !is_over && self.is_plain_pause(walk)? { self.open(walk)? } else { Next::DeadEnd };
                if matches!(onward, Next::Asked(_)) {
                    return Ok(onward);
                }
                if walk.is_waiting() && is_hopeless {
                    self.memory.learn(walk, Kind::Closing);
                }
                Ok(Next::Finished(Finish::Stuck))
            }
        }
    }
}
