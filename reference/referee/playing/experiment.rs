//! Finds out whose question a wait is, by giving a right and a wrong answer at the very same point.
//!
//! The words on the screen only decide what is tried first, and how thoroughly.

use super::answers::{BillFormat, CONSONANT, Move, NONSENSE, PHRASES, WRONG_PHRASE, spelled};
use super::{GamePath, PlayResult, Player, ProofLevel, Round, Wait};
use crate::reference::referee::opponent::Opponent;
use crate::reference::referee::reading::{AGAIN, PAUSE, differ, words};

const MOST_CANDIDATES: usize = 24;
/// A pause or two may come between an answer and its result.
const MOST_PAUSES: usize = 2;
/// If games do not repeat, each try meets another next round, so only what several tries share counts.
const TRIES_FROM_OUTSIDE: usize = 6;
const FAR_TOO_MUCH: i64 = 9999;

/// Two answers that the program told apart, and how plainly it did.
struct AnswerPair {
    proof: ProofLevel,
    right: Move,
    wrong: Move,
}

/// Learns, and returns, the question that the program is asking. `None` when no answer fares better than a wrong one.
pub fn identify(player: &mut Player, point: &GamePath, expected: Option<Opponent>) -> PlayResult<Option<Round>> {
    let likeliest = expected.or_else(|| Opponent::likeliest(point.screen()));
    let mut order = Opponent::ALL;
    // Letters at a prompt for a count can send a correct program into a loop, but a count does no harm anywhere.
    order.sort_by_key(|&character| (Some(character) != likeliest, character != Opponent::Smaug));
    let mut best: Option<(Opponent, AnswerPair)> = None;
    for character in order {
        let is_likeliest = Some(character) == likeliest;
        let experiment = Experiment { player, point, character, thorough: is_likeliest };
        let pair = match character {
            Opponent::Gollum => experiment.try_vowels()?,
            Opponent::Gandalf => experiment.try_phrases()?,
            Opponent::Smaug => experiment.try_amounts()?,
        };
        let Some(pair) = pair.filter(|it| best.as_ref().is_none_or(|(_, best)| it.proof > best.proof)) else {
            continue;
        };
        let is_settled = is_likeliest || pair.proof >= ProofLevel::OtherQuestion;
        best = Some((character, pair));
        if is_settled {
            break;
        }
    }
    let Some((character, AnswerPair { proof, right, wrong })) = best else { return Ok(None) };
    let (amount, answer) = (right.amount(point), right.lines(point));
    player.memory.learn(point, Wait::Question(character));
    if let Some(amount) = amount {
        player.memory.learn_amount(point, amount);
    }
    player.proofs[character as usize] = player.proofs[character as usize].max(proof);
    player.assumed.retain(|&other| other != character || proof < ProofLevel::OtherQuestion);
    player.answers.adopt(character, point, &right, wrong);
    Ok(Some(Round { answer, tested: true, ..player.question(point, character, amount) }))
}

/// Tests whether the wait at one point of a game is one character's question.
struct Experiment<'a, 'game> {
    player: &'a Player<'game>,
    point: &'a GamePath,
    character: Opponent,
    /// More answers are tried for the character whom the screen suggests.
    thorough: bool,
}

impl Experiment<'_, '_> {
    /// Whether a proof is as good as any is likely to be.
    fn suffices(&self, proof: ProofLevel) -> bool {
        let is_last_round = self.point.rounds.len() + 1 >= self.player.length;
        let only_words_differ = is_last_round || self.player.proofs[self.character as usize] == ProofLevel::OtherWords;
        proof >= if only_words_differ { ProofLevel::OtherWords } else { ProofLevel::OtherQuestion }
    }

    fn try_vowels(&self) -> PlayResult<Option<AnswerPair>> {
        let (vowels, capitals) = (self.player.answers.vowels(self.point), self.player.answers.capitals);
        let spellings = |first: bool| vowels.iter().flat_map(move |&it| [spelled(it, first), spelled(it, !first)]);
        let tried = spellings(capitals).take(if self.thorough { 10 } else { 3 });
        let Some(pair) = self.try_lines(tried, CONSONANT)? else { return Ok(None) };
        if !self.point.rounds.is_empty() || self.player.is_proved(Opponent::Gollum) {
            return Ok(Some(pair));
        }
        // A menu may have a vowel for a key, but it does not treat two vowels alike.
        let is_other = |other: &String| matches!(&pair.right, Move::Line(right) if !right.eq_ignore_ascii_case(other));
        for other in spellings(false).filter(is_other).map(Move::Line) {
            if self.compare(&other, &pair.wrong)? == pair.proof
                && self.compare(&other, &pair.right)? <= ProofLevel::OtherWords
            {
                return Ok(Some(pair));
            }
        }
        Ok(None)
    }

    fn try_phrases(&self) -> PlayResult<Option<AnswerPair>> {
        let mut spellings = PHRASES.map(str::to_owned);
        spellings.sort_by_key(|spelling| spelling != self.player.answers.phrase);
        self.try_lines(spellings.into_iter().take(if self.thorough { 3 } else { 2 }), WRONG_PHRASE)
    }

    fn try_lines(&self, lines: impl Iterator<Item = String>, wrong: &str) -> PlayResult<Option<AnswerPair>> {
        let mut best = None;
        for right in lines.map(Move::Line) {
            let proof = self.compare(&right, &Move::line(wrong))?;
            keep_better(&mut best, AnswerPair { proof, right: right.clone(), wrong: Move::line(wrong) });
            if self.suffices(proof) {
                break;
            }
            // A program with a lax test takes the near miss too, but may still refuse nonsense.
            let wrong = Move::line(NONSENSE);
            if self.thorough && proof == ProofLevel::None && self.compare(&right, &wrong)? == ProofLevel::Survived {
                return Ok(Some(AnswerPair { proof: ProofLevel::Survived, right, wrong }));
            }
        }
        Ok(best)
    }

    fn try_amounts(&self) -> PlayResult<Option<AnswerPair>> {
        let (mut candidates, usual) = (self.player.memory.candidates(self.point), self.player.answers.format);
        candidates.truncate(MOST_CANDIDATES);
        let formats = if !candidates.is_empty() && self.takes_six_counts()? {
            [usual, BillFormat { fewest: !usual.fewest, ..usual }]
        } else if self.thorough {
            // Small numbers are the keys of menus.
            candidates.retain(|number| number.value > 9);
            candidates.truncate(4);
            [" ", ","].map(|separator| BillFormat { fewest: false, separator: Some(separator) })
        } else {
            return Ok(None);
        };
        let mut best = None;
        for (rank, number) in candidates.iter().enumerate() {
            for format in formats {
                let pay = |more| Move::Pay { place: Some(number.place), more, format };
                let flat = |more| Move::Pay { place: None, more, format };
                // Paying nothing and paying far too much are the same for every candidate, so they rule one out cheaply.
                if (rank > 0 || !self.thorough)
                    && self.compare(&pay(0), &flat(0))? == ProofLevel::None
                    && self.compare(&pay(0), &flat(FAR_TOO_MUCH))? == ProofLevel::None
                {
                    continue;
                }
                let over = self.compare(&pay(0), &pay(1))?;
                let under = if over == ProofLevel::Survived { over } else { self.compare(&pay(0), &pay(-1))? };
                let proof = match (over.min(under), over.max(under)) {
                    (_, stronger @ (ProofLevel::Survived | ProofLevel::None)) => stronger,
                    (weaker, _) => weaker.max(ProofLevel::OneSided),
                };
                let wrong = pay(if over >= under { 1 } else { -1 });
                keep_better(&mut best, AnswerPair { proof, right: pay(0), wrong });
                if self.suffices(proof) {
                    return Ok(best);
                }
            }
        }
        Ok(best)
    }

    /// Whether five counts leave the program waiting, and a sixth brings something new.
    fn takes_six_counts(&self) -> PlayResult<bool> {
        let Some(mut fifth) = self.player.fork(self.point)? else { return Ok(false) };
        (0..5).try_for_each(|_| self.player.driver.type_line(&mut fifth, "0"))?;
        let sixth = self.player.driver.typed(&fifth, "0")?;
        Ok(fifth.is_waiting() && (!sixth.is_waiting() || sixth.screen().features() != fifth.screen().features()))
    }

    fn compare(&self, right: &Move, wrong: &Move) -> PlayResult<ProofLevel> {
        let Self { player, point, .. } = self;
        let typed = [right.lines(point), wrong.lines(point)].concat().join(" ").to_lowercase();
        let Some(mut one) = player.try_move(point, right)? else { return Ok(ProofLevel::None) };
        let Some(mut other) = player.try_move(point, wrong)? else { return Ok(ProofLevel::None) };
        let mut proof = ProofLevel::None;
        for pauses in 0..=MOST_PAUSES {
            if pauses > 0 {
                // Get past the pause. A yes is the likeliest way, unless it would start a new game.
                let prompt = one.screen().prompt().unwrap_or_default();
                let says_yes = (prompt.contains("y/n") || prompt.contains("yes/no")) && !AGAIN.within(prompt);
                let key = if says_yes { "y" } else { "" };
                player.driver.type_line(&mut one, key)?;
                player.driver.type_line(&mut other, key)?;
            }
            if player.driver.repeatable && differ(&one.screen().words(), &other.screen().words(), &typed) {
                proof = ProofLevel::OtherWords;
            }
            match (one.is_waiting(), other.is_waiting()) {
                (false, _) => break,
                (true, false) => return Ok(ProofLevel::Survived),
                _ if !player.driver.repeatable => return self.compare_from_outside(right, wrong, &typed),
                _ if one.asks_for_more() && prompts_differ(&one, &other, &typed) => {
                    return Ok(ProofLevel::OtherQuestion);
                }
                _ => {}
            }
        }
        Ok(proof)
    }

    /// Looks for a prompt that follows the wrong answer every time, and the right one never.
    fn compare_from_outside(&self, right: &Move, wrong: &Move, typed: &str) -> PlayResult<ProofLevel> {
        let Some(first) = self.player.try_move(self.point, wrong)? else { return Ok(ProofLevel::None) };
        let tries = if first.screen().asks(AGAIN) || first.screen().asks(PAUSE) { 1 } else { TRIES_FROM_OUTSIDE };
        for (answer, is_wrong) in [(right, false), (wrong, true)].repeat(tries) {
            let path = self.player.try_move(self.point, answer)?;
            if path.is_none_or(|path| prompts_differ(&path, &first, typed) == is_wrong) {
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

fn keep_better(best: &mut Option<AnswerPair>, pair: AnswerPair) {
    if pair.proof > best.as_ref().map_or(ProofLevel::None, |best| best.proof) {
        *best = Some(pair);
    }
}
