//! Finds out whose question a wait is, by giving a right and a wrong answer at the very same point.
//!
//! The words on the screen only decide what is tried first, and how thoroughly.

use super::player::Player;
use super::{AnswerBook, Move, ProofLevel, Wait};
use crate::play::reading::{AGAIN, PAUSE, differ, words};
use crate::play::waits::asks_yes_or_no;
use crate::play::{Character, GamePath, PlayResult, Round};

/// A pause or two may come between an answer and its result.
const MOST_PAUSES: usize = 2;
/// From the outside each try meets another next round, so only what several tries share counts.
const TRIES_FROM_OUTSIDE: usize = 6;

/// A game's answers, and how to find those that a program takes.
pub trait Rulebook: AnswerBook {
    type Answer: Move;

    /// Tries right answers beside wrong ones, and gives the pair that was told apart most plainly.
    fn find_answer(experiment: &Experiment<Self>) -> PlayResult<Option<AnswerPair<Self::Answer>>>;

    /// Takes up an answer that worked where those tried before it did not.
    fn adopt(&mut self, character: Character, path: &GamePath, pair: AnswerPair<Self::Answer>);
}

/// Two answers that the program told apart, and how plainly it did.
pub struct AnswerPair<A> {
    pub proof: ProofLevel,
    pub right: A,
    pub wrong: A,
}

/// Learns, and returns, the question that the program is asking. `None` when no answer fares better than a wrong one.
pub fn identify<R: Rulebook>(
    player: &mut Player<R>,
    point: &GamePath,
    expected: Option<Character>,
) -> PlayResult<Option<Round>> {
    let likeliest = expected.or_else(|| R::likeliest(point.screen()));
    let mut order = R::CHARACTERS.to_vec();
    // Letters at a prompt for a count can send a correct program into a loop, but a count does no harm anywhere.
    order.sort_by_key(|&character| (Some(character) != likeliest, !character.shows_amount));
    let mut best: Option<(Character, AnswerPair<_>)> = None;
    for character in order {
        let is_likeliest = Some(character) == likeliest;
        let pair = R::find_answer(&Experiment { player, point, character, thorough: is_likeliest })?;
        let Some(pair) = pair.filter(|it| best.as_ref().is_none_or(|(_, best)| it.proof > best.proof)) else {
            continue;
        };
        let is_settled = is_likeliest || pair.proof >= ProofLevel::OtherQuestion;
        best = Some((character, pair));
        if is_settled {
            break;
        }
    }
    let Some((character, pair)) = best else { return Ok(None) };
    let (amount, answer, proof) = (pair.right.amount(point), pair.right.lines(point), pair.proof);
    player.memory.learn(point, Wait::Question(character));
    if let Some(amount) = amount {
        player.memory.learn_amount(point, amount);
    }
    player.proofs[character.index] = player.proofs[character.index].max(proof);
    player.assumed.retain(|&other| other != character || proof < ProofLevel::OtherQuestion);
    player.answers.adopt(character, point, pair);
    Ok(Some(Round { answer, tested: true, ..player.question(point, character, amount) }))
}

/// Tests whether the wait at one point of a game is one character's question.
pub struct Experiment<'a, 'game, R> {
    pub player: &'a Player<'game, R>,
    pub point: &'a GamePath,
    pub character: Character,
    /// More answers are tried for the character whom the screen suggests.
    pub thorough: bool,
}

impl<R: AnswerBook> Experiment<'_, '_, R> {
    /// Whether a proof is as good as any is likely to be.
    pub fn suffices(&self, proof: ProofLevel) -> bool {
        let is_last_round = self.point.rounds.len() + 1 >= self.player.length;
        let only_words_differ = is_last_round || self.player.proofs[self.character.index] == ProofLevel::OtherWords;
        proof >= if only_words_differ { ProofLevel::OtherWords } else { ProofLevel::OtherQuestion }
    }

    /// Gives both answers at the same point.
    pub fn compare(&self, right: &dyn Move, wrong: &dyn Move) -> PlayResult<ProofLevel> {
        let Self { player, point, .. } = self;
        let typed = [right.lines(point), wrong.lines(point)].concat().join(" ").to_lowercase();
        let Some(mut one) = player.try_move(point, right)? else { return Ok(ProofLevel::None) };
        let Some(mut other) = player.try_move(point, wrong)? else { return Ok(ProofLevel::None) };
        let mut proof = ProofLevel::None;
        for pauses in 0..=MOST_PAUSES {
            if pauses > 0 {
                // Get past the pause. A yes is the likeliest way, unless it would start a new game.
                let says_yes = asks_yes_or_no(one.screen()) && !one.screen().asks(AGAIN);
                let key = if says_yes { "y" } else { "" };
                player.driver.type_line(&mut one, key)?;
                player.driver.type_line(&mut other, key)?;
            }
            if player.replies_differ(&one, &other, &typed) {
                proof = ProofLevel::OtherWords;
            }
            match (one.is_waiting(), other.is_waiting()) {
                (false, _) => break,
                (true, false) => return Ok(ProofLevel::Survived),
                _ if !player.driver.repeats => return self.compare_from_outside(right, wrong, &typed),
                _ if one.asks_for_more() && prompts_differ(&one, &other, &typed) => {
                    return Ok(ProofLevel::OtherQuestion);
                }
                _ => {}
            }
        }
        Ok(proof)
    }

    /// Looks for a prompt that follows the wrong answer every time, and the right one never.
    fn compare_from_outside(&self, right: &dyn Move, wrong: &dyn Move, typed: &str) -> PlayResult<ProofLevel> {
        let Self { player, point, .. } = self;
        let Some(first) = player.try_move(point, wrong)? else { return Ok(ProofLevel::None) };
        let tries = if first.screen().asks(AGAIN) || first.screen().asks(PAUSE) { 1 } else { TRIES_FROM_OUTSIDE };
        for (answer, is_wrong) in [(right, false), (wrong, true)].repeat(tries) {
            if player.try_move(point, answer)?.is_none_or(|path| prompts_differ(&path, &first, typed) == is_wrong) {
                return Ok(ProofLevel::None);
            }
        }
        Ok(ProofLevel::OtherQuestion)
    }
}

fn prompts_differ(one: &GamePath, other: &GamePath, typed: &str) -> bool {
    let [one, other] = [one, other].map(|path| words(path.screen().prompt().unwrap_or_default()).collect());
    differ(&one, &other, typed)
}
