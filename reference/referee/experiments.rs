//! The right and wrong answers that are tried side by side, to find out whose question a wait is.

use super::answers::*;
use super::characters::{GANDALF, GOLLUM, PHRASE};
use crate::play::rounds::{AnswerPair, Experiment, ProofLevel, Rulebook};
use crate::play::{Character, GamePath, PlayResult};

const MOST_CANDIDATES: usize = 32;
const FAR_TOO_MUCH: i64 = 9999;

type Test<'a, 'game> = Experiment<'a, 'game, KnownAnswers>;
type Pair = AnswerPair<TriedAnswer>;

impl Rulebook for KnownAnswers {
    type Answer = TriedAnswer;

    fn find_answer(test: &Test) -> PlayResult<Option<Pair>> {
        match test.character {
            GOLLUM => try_vowels(test),
            GANDALF => try_phrases(test),
            _ => try_amounts(test),
        }
    }

    fn adopt(&mut self, character: Character, path: &GamePath, AnswerPair { right, wrong, .. }: Pair) {
        self.refused[character.index] = wrong;
        match (character, &right) {
            (_, TriedAnswer::Pay { format, .. }) => self.format = *format,
            (GOLLUM, TriedAnswer::Line(vowel)) => {
                self.capitals = vowel.starts_with(char::is_uppercase);
                let first = self.vowels(path)[0];
                if !vowel.eq_ignore_ascii_case(&first.to_string()) && self.vowels.len() > 2 {
                    self.vowels.retain(|&vowel| vowel != first);
                }
            }
            (_, TriedAnswer::Line(phrase)) => {
                self.phrase = PHRASES.into_iter().find(|it| it == phrase).unwrap_or(PHRASE)
            }
        }
    }
}

fn try_vowels(test: &Test) -> PlayResult<Option<Pair>> {
    let (vowels, capitals) = (test.player.answers.vowels(test.point), test.player.answers.capitals);
    let spellings = |first: bool| vowels.iter().flat_map(move |&it| [spelled(it, first), spelled(it, !first)]);
    let tried = spellings(capitals).take(if test.thorough { 10 } else { 3 });
    let Some(pair) = try_lines(test, tried, CONSONANT)? else { return Ok(None) };
    if !test.point.rounds.is_empty() || test.player.is_proved(GOLLUM) {
        return Ok(Some(pair));
    }
    // A menu may have a vowel for a key, but it does not treat two vowels alike.
    let is_other =
        |other: &String| matches!(&pair.right, TriedAnswer::Line(right) if !right.eq_ignore_ascii_case(other));
    for other in spellings(false).filter(is_other).map(TriedAnswer::Line) {
        if test.compare(&other, &pair.wrong)? == pair.proof
            && test.compare(&other, &pair.right)? <= ProofLevel::OtherWords
        {
            return Ok(Some(pair));
        }
    }
    Ok(None)
}

fn try_phrases(test: &Test) -> PlayResult<Option<Pair>> {
    let mut spellings = PHRASES.map(str::to_owned);
    spellings.sort_by_key(|spelling| spelling != test.player.answers.phrase);
    try_lines(test, spellings.into_iter().take(if test.thorough { 3 } else { 2 }), WRONG_PHRASE)
}

fn try_lines(test: &Test, lines: impl Iterator<Item = String>, wrong: &str) -> PlayResult<Option<Pair>> {
    let mut best = None;
    for right in lines.map(TriedAnswer::Line) {
        let proof = test.compare(&right, &TriedAnswer::line(wrong))?;
        keep_better(&mut best, AnswerPair { proof, right: right.clone(), wrong: TriedAnswer::line(wrong) });
        if test.suffices(proof) {
            break;
        }
        // A program with a lax test takes the near miss too, but may still refuse nonsense.
        let wrong = TriedAnswer::line(NONSENSE);
        if test.thorough && proof == ProofLevel::None && test.compare(&right, &wrong)? == ProofLevel::Survived {
            return Ok(Some(AnswerPair { proof: ProofLevel::Survived, right, wrong }));
        }
    }
    Ok(best)
}

fn try_amounts(test: &Test) -> PlayResult<Option<Pair>> {
    let (mut candidates, usual) = (test.player.candidates(test.point), test.player.answers.format);
    candidates.truncate(MOST_CANDIDATES);
    let formats = if !candidates.is_empty() && takes_six_counts(test)? {
        [usual, BillFormat { fewest: !usual.fewest, ..usual }]
    } else if test.thorough {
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
            let pay = |more| TriedAnswer::Pay { place: Some(number.place), more, format };
            let flat = |more| TriedAnswer::Pay { place: None, more, format };
            // Paying nothing and paying far too much are the same for every candidate, so they rule one out cheaply.
            if (rank > 0 || !test.thorough)
                && test.compare(&pay(0), &flat(0))? == ProofLevel::None
                && test.compare(&pay(0), &flat(FAR_TOO_MUCH))? == ProofLevel::None
            {
                continue;
            }
            let over = test.compare(&pay(0), &pay(1))?;
            let under = if over == ProofLevel::Survived { over } else { test.compare(&pay(0), &pay(-1))? };
            let proof = match (over.min(under), over.max(under)) {
                (_, stronger @ (ProofLevel::Survived | ProofLevel::None)) => stronger,
                (weaker, _) => weaker.max(ProofLevel::OneSided),
            };
            let wrong = pay(if over >= under { 1 } else { -1 });
            keep_better(&mut best, AnswerPair { proof, right: pay(0), wrong });
            if test.suffices(proof) {
                return Ok(best);
            }
        }
    }
    Ok(best)
}

/// Whether five counts leave the program waiting, and a sixth brings something new.
fn takes_six_counts(test: &Test) -> PlayResult<bool> {
    let Some(mut fifth) = test.player.fork(test.point)? else { return Ok(false) };
    (0..5).try_for_each(|_| test.player.driver.type_line(&mut fifth, "0"))?;
    let sixth = test.player.driver.typed(&fifth, "0")?;
    Ok(fifth.is_waiting() && (!sixth.is_waiting() || sixth.screen().features() != fifth.screen().features()))
}

fn keep_better(best: &mut Option<Pair>, pair: Pair) {
    if pair.proof > best.as_ref().map_or(ProofLevel::None, |best| best.proof) {
        *best = Some(pair);
    }
}
