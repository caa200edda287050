//! Checks that Smaug's amounts cover 1 to 1000: at both ends where a single draw can be steered, and
//! else by watching many games.

use std::collections::BTreeMap;

use super::blame::{blocked, unreadable_amount};
use super::dial::{Dial, greatest_common_divisor};
use crate::reference::referee::character::{Character, LEAST_AMOUNT, MOST_AMOUNT};
use crate::reference::referee::playing::{Halt, Played, Proof, Study, Walk};
use crate::reference::referee::verdict::{Nothing, Since, Verdict, fail, pass_noting, review, skipped};

/// How near to each end some amount must have come, after how many. Even with half as much chance
/// for the ends themselves, as rounding gives, a fair draw misses one less than once in ten million.
const BANDS: [(u64, usize); 3] = [(500, 40), (100, 250), (20, 1000)];
/// So many fair amounts hold [`FEWEST_DIFFERENT`] different ones, and do not all go in steps.
const ENOUGH: usize = 40;
const FEWEST_DIFFERENT: usize = 20;
const MOST_GAMES: usize = 1200;

/// The amounts seen, each with the game that first asked for it.
#[derive(Default)]
struct Sample {
    seen: BTreeMap<u64, Walk>,
    /// An amount that is drawn once for a whole game counts once.
    draws: usize,
    /// Smaug can be paid, so an amount that he was not may have been misread.
    is_proved: bool,
}

impl Sample {
    fn add(&mut self, game: &Played) {
        let mut own = Vec::new();
        let paid =
            game.walk.rounds.iter().take(game.count().saturating_sub(usize::from(self.is_proved && !game.has_ended())));
        for (round, amount) in paid.filter_map(|round| Some((round, round.amount?))) {
            self.seen.entry(amount).or_insert_with(|| {
                // Only the screen is kept, so that thousands of games take little memory.
                Walk { steps: game.walk.steps[round.opened..=round.asked].to_vec(), ..game.walk.until(0) }
            });
            own.extend((!own.contains(&amount)).then_some(amount));
        }
        self.draws += own.len();
    }

    fn ends(&self) -> Option<(u64, u64)> {
        Some((*self.seen.first_key_value()?.0, *self.seen.last_key_value()?.0))
    }

    fn comes_within(&self, band: u64) -> bool {
        self.ends().is_some_and(|(least, most)| least < LEAST_AMOUNT + band && most > MOST_AMOUNT - band)
    }

    fn fault(&self) -> Option<Verdict> {
        let ((least, most), draws) = (self.ends()?, self.draws);
        if let Some((amount, walk)) = self.seen.iter().find(|(it, _)| !(LEAST_AMOUNT..=MOST_AMOUNT).contains(it)) {
            return Some(wrong_range(&format!("he asked for {amount}"), Some(walk)));
        }
        let step = self.seen.keys().fold(0, |step, amount| greatest_common_divisor(step, amount - least));
        let what = if BANDS.iter().any(|&(band, enough)| draws >= enough && !self.comes_within(band)) {
            format!("{draws} of them all lay from {least} to {most}")
        } else if draws >= ENOUGH && self.seen.len() < FEWEST_DIFFERENT {
            format!("{draws} of them held only {} different ones", self.seen.len())
        } else if draws >= ENOUGH && step > 1 {
            format!("{draws} of them all went in steps of {step}")
        } else {
            return None;
        };
        Some(wrong_range(&what, None))
    }
}

fn wrong_range(what: &str, question: Option<&Walk>) -> Verdict {
    let message = format!("Smaug's amounts should be drawn from 1 to 1000, both included, but {what}.");
    fail("amounts do not cover 1 to 1000", &message, question.map_or(Nothing, |walk| Since(walk, walk.opened())))
}

pub fn judge(study: &mut Study<'_>) -> Result<Verdict, Halt> {
    if study.fixed_order.is_some() || study.missing().contains(&Character::Smaug) {
        return Ok(blocked(study));
    }
    if let Some(verdict) = unreadable_amount(study) {
        return Ok(verdict);
    }
    let is_proved = study.player.proof(Character::Smaug) > Proof::None;
    let verdict = survey(study, is_proved)?;
    let cause = "no payment shows which number is Smaug's amount";
    Ok(match study.player.lab.repeatable {
        _ if is_proved || verdict.passed() => verdict,
        true => skipped(cause),
        false => review("could not be tried", &format!("This could not be tried, because {cause}."), Nothing),
    })
}

fn survey(study: &mut Study<'_>, is_proved: bool) -> Result<Verdict, Halt> {
    let mut sample = Sample { is_proved, ..Sample::default() };
    study.games.iter().for_each(|game| sample.add(game));
    while sample.draws < ENOUGH && !sample.comes_within(MOST_AMOUNT / 3) && study.games.len() < ENOUGH {
        study.play_another()?;
        study.games.last().into_iter().for_each(|game| sample.add(game));
    }
    // A draw that is badly seeded follows its forced values like any other, so the sample must look fair too.
    let looks_fair = 3 * sample.seen.len() > 2 * sample.draws && sample.comes_within(MOST_AMOUNT / 3);
    if sample.fault().is_none()
        && looks_fair
        && let Some(verdict) = by_steering(study, &sample)?
    {
        return Ok(verdict);
    }
    for number in study.games.len()..MOST_GAMES {
        if sample.draws == 0 && number > ENOUGH {
            break;
        }
        if let Some(verdict) = sample.fault() {
            return Ok(verdict);
        }
        if let Some((least, most)) = sample.ends().filter(|_| sample.draws >= ENOUGH && sample.comes_within(BANDS[2].0))
        {
            return Ok(pass_noting(&format!(
                "{} amounts lay from {least} to {most}. No single draw could be steered, so the two ends were not checked.",
                sample.draws
            )));
        }
        sample.add(&study.play(study.player.lab.start(study.steering(number))?)?);
    }
    Ok(blocked(study))
}

fn by_steering(study: &mut Study<'_>, sample: &Sample) -> Result<Option<Verdict>, Halt> {
    let Some(dial) = Dial::find(study, 0)? else { return Ok(None) };
    let (least, most) = dial.range().into_inner();
    if sample.seen.keys().any(|amount| !dial.range().contains(amount)) {
        return Ok(None);
    }
    if (least, most) == (LEAST_AMOUNT, MOST_AMOUNT) {
        return Ok(Some(Verdict::PASS));
    }
    // If other draws have a part in the amount, another game gives another range.
    if Dial::find(study, 1)?.is_none_or(|other| other.range() != dial.range()) {
        return Ok(None);
    }
    let walk = dial.turned_to(study, if least == LEAST_AMOUNT { most } else { least })?;
    let what = format!("with the draw set to each of its ends they run from {least} to {most}");
    Ok(Some(wrong_range(&what, walk.as_ref())))
}
