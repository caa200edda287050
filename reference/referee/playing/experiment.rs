//! Finds out whose question a wait is, by giving a right and a wrong answer at the very same point.
//!
//! The words on the screen only decide what is tried first, and how hard.

use super::answers::{CONSONANT, Move, NONSENSE, PHRASES, Purse, WRONG_PHRASE, spelled};
use super::lab::Halt;
use super::memory::Kind;
use super::player::{Player, Question};
use super::walk::Walk;
use crate::reference::referee::character::Character;
use crate::reference::referee::reading::screen::{Words, differ, words};
use crate::reference::referee::reading::vocabulary::{AGAIN, PAUSE};

const MOST_CANDIDATES: usize = 24;
/// A pause or two may come between an answer and its result.
const FOLLOW_THROUGH: usize = 2;
/// From outside, no two tries meet the same next round, so only what all of several share counts.
const TRIES_FROM_OUTSIDE: usize = 6;
const FAR_TOO_MUCH: i64 = 9999;

/// How plainly a right answer fared better than a wrong one. The weakest comes first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Proof {
    #[default]
    None,
    /// An amount fared otherwise than a dollar more, or than a dollar less, but not both.
    OneSided,
    /// Other words followed.
    Worded,
    /// Another question followed.
    Parted,
    /// The program went on after the one, and ended after the other.
    Survived,
}

struct Trial {
    proof: Proof,
    right: Move,
    wrong: Move,
}

impl Player<'_> {
    /// Learns, and gives, the question that the program is asking. `None` when it takes no answer
    /// better than a wrong one.
    pub fn identify(&mut self, spot: &Walk, expected: Option<Character>) -> Result<Option<Question>, Halt> {
        let likeliest = expected.or_else(|| Character::suggested_by(spot.screen()).first().copied());
        let mut order = Character::ALL;
        // Letters at a prompt for a count can send a correct program into a loop, but no count does harm.
        order.sort_by_key(|&character| (Some(character) != likeliest, character != Character::Smaug));
        let mut best: Option<(Character, Trial)> = None;
        for character in order {
            let is_likeliest = Some(character) == likeliest;
            let trial = match character {
                Character::Gollum => self.try_vowels(spot, is_likeliest)?,
                Character::Gandalf => self.try_phrases(spot, is_likeliest)?,
                Character::Smaug => self.try_amounts(spot, is_likeliest)?,
            };
            let Some(trial) = trial.filter(|trial| best.as_ref().is_none_or(|(_, best)| trial.proof > best.proof))
            else {
                continue;
            };
            let is_settled = is_likeliest || trial.proof >= Proof::Parted;
            best = Some((character, trial));
            if is_settled {
                break;
            }
        }
        let Some((character, Trial { proof, right, wrong })) = best else { return Ok(None) };
        let amount = right.amount(spot);
        self.memory.learn(spot, Kind::Question(character));
        if let Some(amount) = amount {
            self.memory.learn_amount(spot, amount);
        }
        self.proofs[character as usize] = self.proof(character).max(proof);
        self.assumed.retain(|&other| other != character || proof < Proof::Parted);
        let answer = right.lines(spot);
        self.habits.adopt(character, spot, &right, wrong);
        Ok(Some(Question { character, amount, answer, tested: true }))
    }

    /// Whether a trial is as good as any is likely to be.
    fn suffices(&self, spot: &Walk, character: Character, proof: Proof) -> bool {
        let only_words_can_differ = spot.rounds.len() + 1 >= self.length || self.proof(character) == Proof::Worded;
        proof >= if only_words_can_differ { Proof::Worded } else { Proof::Parted }
    }

    fn try_vowels(&mut self, spot: &Walk, thorough: bool) -> Result<Option<Trial>, Halt> {
        let (vowels, capitals) = (self.habits.vowels(spot), self.habits.capitals);
        let spellings = vowels.iter().flat_map(|&vowel| [spelled(vowel, capitals), spelled(vowel, !capitals)]);
        let spellings: Vec<_> = spellings.take(if thorough { 10 } else { 3 }).collect();
        let Some(trial) = self.try_lines(spot, Character::Gollum, &spellings, CONSONANT, thorough)? else {
            return Ok(None);
        };
        if !spot.rounds.is_empty() || self.proof(Character::Gollum) > Proof::None {
            return Ok(Some(trial));
        }
        // A menu may have a vowel for a key, but it does not treat two vowels alike.
        for other in vowels.iter().flat_map(|&vowel| [spelled(vowel, false), spelled(vowel, true)]) {
            let is_other = matches!(&trial.right, Move::Line(right) if !right.eq_ignore_ascii_case(&other));
            let other = Move::line(other);
            if is_other
                && self.contrast(spot, &other, &trial.wrong)? == trial.proof
                && self.contrast(spot, &other, &trial.right)? <= Proof::Worded
            {
                return Ok(Some(trial));
            }
        }
        Ok(None)
    }

    fn try_phrases(&mut self, spot: &Walk, thorough: bool) -> Result<Option<Trial>, Halt> {
        let mut spellings = PHRASES.map(str::to_owned);
        spellings.sort_by_key(|spelling| spelling != self.habits.phrase);
        self.try_lines(spot, Character::Gandalf, &spellings[..if thorough { 3 } else { 2 }], WRONG_PHRASE, thorough)
    }

    fn try_lines(
        &mut self,
        spot: &Walk,
        character: Character,
        lines: &[String],
        wrong: &str,
        thorough: bool,
    ) -> Result<Option<Trial>, Halt> {
        let mut best = None;
        for right in lines.iter().map(Move::line) {
            let proof = self.contrast(spot, &right, &Move::line(wrong))?;
            keep_better(&mut best, Trial { proof, right: right.clone(), wrong: Move::line(wrong) });
            if self.suffices(spot, character, proof) {
                break;
            }
            // A lax test takes the near miss too.
            if thorough
                && proof == Proof::None
                && self.contrast(spot, &right, &Move::line(NONSENSE))? == Proof::Survived
            {
                return Ok(Some(Trial { proof: Proof::Survived, right, wrong: Move::line(NONSENSE) }));
            }
        }
        Ok(best)
    }

    fn try_amounts(&mut self, spot: &Walk, thorough: bool) -> Result<Option<Trial>, Halt> {
        let mut candidates = self.memory.candidates(spot);
        candidates.truncate(MOST_CANDIDATES);
        let usual = self.habits.purse;

        let purses = if candidates.is_empty() {
            return Ok(None);
        } else if self.takes_six_counts(spot)? {
            [usual, Purse { fewest: !usual.fewest, ..usual }]
        } else if thorough {
            // Small numbers are the keys of menus.
            candidates.retain(|figure| figure.value > 9);
            candidates.truncate(4);
            [" ", ","].map(|separator| Purse { fewest: false, separator: Some(separator) })
        } else {
            return Ok(None);
        };
        let mut best = None;
        for (rank, figure) in candidates.iter().enumerate() {
            for purse in purses {
                let pay = |more| Move::Pay { slot: Some(figure.slot), more, purse };
                let flat = |more| Move::Pay { slot: None, more, purse };
                // These two tries serve for every candidate, where its neighbours would serve only for one.
                if (rank > 0 || !thorough)
                    && self.contrast(spot, &pay(0), &flat(0))? == Proof::None
                    && self.contrast(spot, &pay(0), &flat(FAR_TOO_MUCH))? == Proof::None
                {
                    continue;
                }
                let over = self.contrast(spot, &pay(0), &pay(1))?;
                let under = if over == Proof::Survived { over } else { self.contrast(spot, &pay(0), &pay(-1))? };
                let proof = match (over.min(under), over.max(under)) {
                    (_, Proof::Survived) => Proof::Survived,
                    (Proof::None, Proof::None) => Proof::None,
                    (Proof::None, _) => Proof::OneSided,
                    (weaker, _) => weaker,
                };
                keep_better(&mut best, Trial { proof, right: pay(0), wrong: pay(if over >= under { 1 } else { -1 }) });
                if self.suffices(spot, Character::Smaug, proof) {
                    return Ok(best);
                }
            }
        }
        Ok(best)
    }

    /// Whether five counts leave it waiting, and a sixth brings something new.
    fn takes_six_counts(&mut self, spot: &Walk) -> Result<bool, Halt> {
        let Some(mut walk) = self.fork(spot)? else { return Ok(false) };
        self.lab.say_all(&mut walk, &["0"; 5].map(str::to_owned))?;
        let fifth = walk.clone();
        self.lab.say(&mut walk, "0")?;
        Ok(fifth.is_waiting() && (!walk.is_waiting() || walk.screen().features() != fifth.screen().features()))
    }

    fn attempt(&mut self, spot: &Walk, answer: &Move) -> Result<Option<Walk>, Halt> {
        let Some(mut walk) = self.fork(spot)? else { return Ok(None) };
        let lines = answer.lines(&walk);
        self.lab.say_all(&mut walk, &lines)?;
        Ok(Some(walk))
    }

    fn contrast(&mut self, spot: &Walk, right: &Move, wrong: &Move) -> Result<Proof, Halt> {
        let typed = [right.lines(spot), wrong.lines(spot)].concat().join(" ").to_lowercase();
        let Some(mut one) = self.attempt(spot, right)? else { return Ok(Proof::None) };
        let Some(mut other) = self.attempt(spot, wrong)? else { return Ok(Proof::None) };
        if !self.lab.repeatable {
            return match (one.is_waiting(), other.is_waiting()) {
                (true, false) => Ok(Proof::Survived),
                (false, _) => Ok(Proof::None),
                (true, true) => self.contrast_from_outside(spot, right, wrong, &typed),
            };
        }
        let mut proof = Proof::None;
        for followed in 0..=FOLLOW_THROUGH {
            if followed > 0 {
                let key = self.likely_key(one.screen());
                self.lab.say(&mut one, key)?;
                self.lab.say(&mut other, key)?;
            }
            if differ(&one.screen().words(), &other.screen().words(), &typed) {
                proof = Proof::Worded;
            }
            match (one.is_waiting(), other.is_waiting()) {
                (true, false) => return Ok(Proof::Survived),
                (true, true) if !one.screen().is_blank() && differ(&asked(&one), &asked(&other), &typed) => {
                    return Ok(Proof::Parted);
                }
                (true, true) => {}
                (false, _) => break,
            }
        }
        Ok(proof)
    }

    /// Looks for a prompt that follows the wrong answer every time, and the right one never.
    fn contrast_from_outside(&mut self, spot: &Walk, right: &Move, wrong: &Move, typed: &str) -> Result<Proof, Halt> {
        let Some(first) = self.attempt(spot, wrong)? else { return Ok(Proof::None) };
        let is_closing = first.screen().prompt().is_some_and(|prompt| AGAIN.within(prompt) || PAUSE.within(prompt));
        for _ in 0..if is_closing { 1 } else { TRIES_FROM_OUTSIDE } {
            for (answer, is_wrong) in [(right, false), (wrong, true)] {
                let Some(walk) = self.attempt(spot, answer)? else { return Ok(Proof::None) };
                if differ(&asked(&walk), &asked(&first), typed) == is_wrong {
                    return Ok(Proof::None);
                }
            }
        }
        Ok(Proof::Parted)
    }
}

fn asked(walk: &Walk) -> Words<'_> {
    walk.screen().prompt().into_iter().flat_map(words).collect()
}

fn keep_better(best: &mut Option<Trial>, trial: Trial) {
    if trial.proof > best.as_ref().map_or(Proof::None, |best| best.proof) {
        *best = Some(trial);
    }
}
