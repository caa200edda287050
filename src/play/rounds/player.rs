//! What has been learned about a program, and what can be done from that alone, without an experiment.

use std::collections::HashSet;
use std::rc::Rc;
use std::time::Duration;

use super::memory::Memory;
use super::{AnswerBook, Move, ShownNumber, Wait, shown_numbers};
use crate::play::reading::differ;
use crate::play::{Character, Driver, GamePath, PlayResult, Round};

/// A slow game ends about this many seconds past a minute, where rounding the minutes up would show.
const SECONDS_PAST_THE_MINUTE: u64 = 43;
const GAMES_TO_FIND_A_SCREEN: usize = 80;

/// How plainly a right answer fared better than a wrong one. The weakest comes first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProofLevel {
    #[default]
    None,
    /// The reply to an amount differed from that to one more, or to one less, but not from both.
    OneSided,
    OtherWords,
    OtherQuestion,
    /// The program went on after the right answer, and ended after the wrong one.
    Survived,
}

#[derive(Debug, Clone)]
pub enum Next {
    Asked(Round),
    Finished(Finish),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    /// It ended after a right answer.
    Ended,
    /// It ended after a right answer, and a wrong one at that point ends it in another way.
    ProvedEnd,
    /// No answer gets past the last round that was played.
    Stuck,
    /// It stands at a wait that is no known question, and that nothing gets past.
    DeadEnd,
    /// The right answers ran out, or the game could not be followed. This shows nothing about the program.
    Abandoned,
    Endless,
}

#[derive(Clone)]
pub struct Player<'a, R> {
    pub driver: Rc<Driver<'a>>,
    pub memory: Memory,
    pub answers: R,
    /// How many rounds it expects.
    pub length: usize,
    /// Characters that no experiment could find, and that are therefore known by their words.
    pub assumed: Vec<Character>,
    /// Settles every round by experiment.
    pub careful: bool,
    /// For each character, the best proof so far that he tells right from wrong.
    pub(super) proofs: Vec<ProofLevel>,
    /// For each character, how often a lost round was tried again and no answer won it.
    pub(super) failed_retests: Vec<usize>,
    /// The shapes of the lines that have followed a right last answer, each with the number of rounds played.
    pub(super) endings: HashSet<(usize, u64)>,
}

impl<'a, R: AnswerBook> Player<'a, R> {
    pub fn new(driver: Rc<Driver<'a>>) -> Self {
        let (memory, answers, assumed, careful, endings) = Default::default();
        let (proofs, failed_retests) = (vec![ProofLevel::None; R::CHARACTERS.len()], vec![0; R::CHARACTERS.len()]);
        Self { driver, memory, answers, length: R::ROUNDS, assumed, careful, proofs, failed_retests, endings }
    }

    /// Whether this character was seen to tell a right answer from a wrong one.
    pub fn is_proved(&self, character: Character) -> bool {
        self.proofs[character.index] > ProofLevel::None
    }

    /// Whether a wrong answer to this character shows at once, in more than the wording of his reply.
    pub fn refuses_at_once(&self, character: Character) -> bool {
        self.proofs[character.index] >= ProofLevel::OtherQuestion
    }

    /// Whether a wrong guess about a screen would show at once, as a lost game.
    pub(super) fn is_safe_to_guess(&self) -> bool {
        R::CHARACTERS.iter().copied().all(|character| self.refuses_at_once(character))
    }

    /// What the program is waiting for, if that is remembered.
    pub fn recognise(&self, path: &GamePath) -> Option<Wait> {
        let agrees_with_words = |wait: &&Wait| {
            let Wait::Question(own) = wait else { return true };
            let suggested = Character::suggested(R::CHARACTERS, path.screen());
            suggested.first().is_none_or(|it| it == own) || (self.assumed.contains(own) && suggested.contains(own))
        };
        let by_likeness = || match self.is_safe_to_guess() {
            true => self.memory.by_signature(path).or_else(|| self.memory.by_prompt(path)),
            false => self.memory.by_signature(path).filter(agrees_with_words),
        };
        self.memory.seen_exactly(path).or_else(by_likeness).cloned()
    }

    /// The question and its answer, unless its amount is not in its usual place.
    pub(super) fn remembered(&self, path: &GamePath, character: Character) -> Option<Round> {
        if !character.shows_amount || self.assumed.contains(&character) {
            return Some(self.guess(path, character));
        }
        Some(self.question(path, character, Some(self.memory.amount(path)?)))
    }

    pub(super) fn guess(&self, path: &GamePath, character: Character) -> Round {
        let numbers = if character.shows_amount { self.candidates(path) } else { Vec::new() };
        self.question(path, character, numbers.first().map(|number| number.value))
    }

    /// The numbers on the screen, the likeliest amount first. A value may stand in several places, and in a game that
    /// only looks the same, just one of them holds the amount.
    pub fn candidates(&self, path: &GamePath) -> Vec<ShownNumber> {
        let previous = path.rounds.last().and_then(|round| round.amount);
        let mut found = shown_numbers(path);
        found.sort_by_key(|number| {
            let doubts = [
                (8, !self.memory.holds_amount(number)),
                (4, self.memory.other_places.contains(&number.place)),
                (2, previous == Some(number.value)),
            ];
            doubts.iter().filter(|(_, applies)| *applies).map(|(weight, _)| weight).sum::<u32>() + R::doubt(number)
        });
        found
    }

    /// The round that is being asked here, with a right answer.
    pub(super) fn question(&self, path: &GamePath, character: Character, amount: Option<u64>) -> Round {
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
    pub(super) fn try_move(&self, point: &GamePath, answer: &dyn Move) -> PlayResult<Option<GamePath>> {
        let Some(mut path) = self.fork(point)? else { return Ok(None) };
        answer.lines(&path).iter().try_for_each(|line| self.driver.type_line(&mut path, line))?;
        Ok(Some(path))
    }

    /// Whether two forks were told different things because of what was typed. Two games differ whatever is typed.
    pub(super) fn replies_differ(&self, one: &GamePath, other: &GamePath, typed: &str) -> bool {
        self.driver.repeats && differ(&one.screen().words(), &other.screen().words(), typed)
    }

    /// The same game at this point or, if it does not repeat, another game at a wait like it.
    pub fn fork(&self, point: &GamePath) -> PlayResult<Option<GamePath>> {
        if self.driver.repeats {
            return Ok(Some(point.clone()));
        } else if point.rounds.len() >= self.length {
            return Ok(None);
        }
        let look = |path: &GamePath| (path.screen().prompt_shape(), R::likeliest(path.screen()));
        let wanted = look(point);
        let is_alike = |path: &GamePath| {
            let is_same_stage = !point.rounds.is_empty() || path.here() == point.here();
            is_same_stage
                && self.answers.carries_over(point, path)
                && path.rounds.len() + 1 < self.length
                && look(path) == wanted
        };
        for game in 0..GAMES_TO_FIND_A_SCREEN {
            let mut path = self.driver.start(self.driver.steering(game))?;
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
