//! What has been learned about a program, and what can be done from that alone, without an experiment.

use std::collections::HashSet;
use std::rc::Rc;
use std::time::Duration;

use rand::Rng;

use super::{Driver, GamePath, KnownAnswers, Memory, Move, PlayResult, Round, Wait};
use crate::reference::referee::opponent::Opponent;
use crate::run::Steering;

const GAMES_TO_FIND_A_SCREEN: usize = 80;
/// A slow game ends about this many seconds past a minute, where rounding the minutes up would show.
const SECONDS_PAST_THE_MINUTE: u64 = 43;

/// How plainly a right answer fared better than a wrong one. The weakest comes first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProofLevel {
    #[default]
    None,
    /// The reply to an amount differed from that to a dollar more, or to a dollar less, but not from both.
    OneSided,
    OtherWords,
    OtherQuestion,
    /// The program went on after the right answer, and ended after the wrong one.
    Survived,
}

#[derive(Clone)]
pub struct Player<'a> {
    pub driver: Rc<Driver<'a>>,
    pub memory: Memory,
    pub answers: KnownAnswers,
    /// How many rounds it expects.
    pub length: usize,
    /// Characters that no experiment could find, and that are therefore known by their words.
    pub assumed: Vec<Opponent>,
    /// Settles every round by experiment.
    pub careful: bool,
    /// For each character, the best proof so far that he tells right from wrong.
    pub(super) proofs: [ProofLevel; 3],
    /// For each character, how often a lost round was tried again and no answer won it.
    pub(super) failed_retests: [usize; 3],
    /// The shapes of the lines that have followed a right last answer, each with the number of rounds played.
    pub(super) endings: HashSet<(usize, u64)>,
}

impl<'a> Player<'a> {
    pub fn new(driver: Rc<Driver<'a>>, length: usize, assumed: Vec<Opponent>) -> Self {
        let (memory, answers, proofs, failed_retests, endings) = Default::default();
        Self { driver, memory, answers, length, assumed, careful: false, proofs, failed_retests, endings }
    }

    /// Whether this character was seen to tell a right answer from a wrong one.
    pub fn is_proved(&self, character: Opponent) -> bool {
        self.proofs[character as usize] > ProofLevel::None
    }

    /// Whether a wrong answer to this character shows at once, in more than the wording of his reply.
    pub fn refuses_at_once(&self, character: Opponent) -> bool {
        self.proofs[character as usize] >= ProofLevel::OtherQuestion
    }

    /// Whether a wrong guess about a screen would show at once, as a lost game.
    pub(super) fn is_safe_to_guess(&self) -> bool {
        Opponent::ALL.into_iter().all(|character| self.refuses_at_once(character))
    }

    /// What the program is waiting for, if that is remembered.
    pub fn recognise(&self, path: &GamePath) -> Option<Wait> {
        let agrees_with_words = |wait: &&Wait| {
            let Wait::Question(own) = wait else { return true };
            let suggested = Opponent::suggested_by(path.screen());
            suggested.first().is_none_or(|it| it == own) || (self.assumed.contains(own) && suggested.contains(own))
        };
        let by_likeness = || match self.is_safe_to_guess() {
            true => self.memory.by_signature(path).or_else(|| self.memory.by_prompt(path)),
            false => self.memory.by_signature(path).filter(agrees_with_words),
        };
        self.memory.seen_exactly(path).or_else(by_likeness).cloned()
    }

    /// The question and its answer, unless Smaug's amount is not in its usual place.
    pub(super) fn remembered(&self, path: &GamePath, character: Opponent) -> Option<Round> {
        if character != Opponent::Smaug || self.assumed.contains(&character) {
            return Some(self.guess(path, character));
        }
        Some(self.question(path, character, Some(self.memory.amount(path)?)))
    }

    pub(super) fn guess(&self, path: &GamePath, character: Opponent) -> Round {
        let numbers = if character == Opponent::Smaug { self.memory.candidates(path) } else { Vec::new() };
        self.question(path, character, numbers.first().map(|number| number.value))
    }

    /// The round that is being asked here, with a right answer.
    pub(super) fn question(&self, path: &GamePath, character: Opponent, amount: Option<u64>) -> Round {
        let (answer, asked) = (self.answers.right(character, path, amount), path.here());
        Round { character, amount, answer, tested: false, opened: path.opened(), asked, answered: asked }
    }

    /// Types an answer, and notes the round.
    pub fn answer(&self, path: &mut GamePath, round: Round) -> PlayResult<()> {
        let (opened, asked) = (path.opened(), path.here());
        let mut idle = Duration::from_secs(path.delays.round);
        if !idle.is_zero() {
            let began = path.steps[path.rounds.first().map_or(asked, |round| round.asked)].clock;
            let due = (path.last().clock.saturating_sub(began) + idle).as_secs() + 3 * round.answer.len() as u64;
            idle += Duration::from_secs((60 + SECONDS_PAST_THE_MINUTE - due % 60) % 60);
        }
        round.answer.iter().try_for_each(|line| self.driver.type_after(path, std::mem::take(&mut idle), line))?;
        path.rounds.push(Round { opened, asked, answered: path.here(), ..round });
        Ok(())
    }

    /// Makes a move in a fork of the game.
    pub(super) fn try_move(&self, point: &GamePath, answer: &Move) -> PlayResult<Option<GamePath>> {
        let Some(mut path) = self.fork(point)? else { return Ok(None) };
        answer.lines(&path).iter().try_for_each(|line| self.driver.type_line(&mut path, line))?;
        Ok(Some(path))
    }

    /// A game of its own that stands at the same wait. If games do not repeat, one that looks the same has to do.
    pub fn fork(&self, point: &GamePath) -> PlayResult<Option<GamePath>> {
        if self.driver.repeatable {
            return Ok(Some(point.clone()));
        }
        if point.rounds.len() >= self.length {
            return Ok(None);
        }
        let look = |path: &GamePath| (path.screen().prompt_shape(), Opponent::likeliest(path.screen()));
        let (wanted, vowel) = (look(point), self.answers.vowels(point)[0]);
        let is_alike = |path: &GamePath| {
            let is_same_stage = !point.rounds.is_empty() || path.here() == point.here();
            let has_vowel = !self.answers.is_out_of_vowels(path) && self.answers.vowels(path).contains(&vowel);
            is_same_stage && has_vowel && path.rounds.len() + 1 < self.length && look(path) == wanted
        };
        for game in 0..GAMES_TO_FIND_A_SCREEN {
            let mut path =
                self.driver.start(Steering { seed: self.driver.rng(game).next_u64(), forced: Vec::new() })?;
            while path.is_waiting() && path.rounds.len() < self.length && path.here() < 10 * self.length {
                if is_alike(&path) {
                    return Ok(Some(path));
                }
                match self.recognise(&path) {
                    Some(Wait::Opening(key) | Wait::Pause(key)) => self.driver.type_line(&mut path, &key)?,
                    Some(Wait::Question(character)) => match self.remembered(&path, character) {
                        Some(question) => self.answer(&mut path, question)?,
                        None => break,
                    },
                    _ => break,
                }
            }
        }
        Ok(None)
    }
}
