//! Checks that Smaug's amounts cover 1 to 1000. Where a single draw can be steered, it is set to each of
//! its ends. Otherwise many games are watched.

use std::collections::{BTreeMap, HashSet};

use super::amount_draw::{AmountDraw, greatest_common_divisor};
use super::blame::{blocked, unreadable_amount};
use super::prelude::*;

/// Pairs of a distance and a count: after so many amounts, one must have come that near to each end. A fair
/// draw misses less than once in ten million, even if rounding halves the chance of the ends themselves.
const BANDS: [(u64, usize); 3] = [(500, 40), (100, 250), (20, 1000)];
/// So many fair amounts hold [`FEWEST_DIFFERENT`] different ones, and are not all a fixed step apart.
const ENOUGH: usize = 40;
const FEWEST_DIFFERENT: usize = 20;
const MOST_GAMES: usize = 1200;

#[derive(Default)]
struct AmountsSeen {
    /// Each amount, with the screens that first asked for it.
    seen: BTreeMap<u64, GamePath>,
    /// An amount that is drawn once for a whole game counts once.
    draws: usize,
    /// Smaug can be paid, so an amount that stopped a game may have been misread.
    is_proved: bool,
}

impl AmountsSeen {
    fn add(&mut self, game: &PlayedGame) {
        let is_last_in_doubt = self.is_proved && !game.has_ended();
        let rounds = game.path.rounds.iter().take(game.count().saturating_sub(usize::from(is_last_in_doubt)));
        let mut own = HashSet::new();
        for (round, amount) in rounds.filter_map(|round| Some((round, round.amount?))) {
            // Only these screens are kept, so that thousands of games take little memory.
            let steps = game.path.steps[round.opened..=round.asked].to_vec();
            self.seen.entry(amount).or_insert_with(|| GamePath { steps, ..game.path.until(0) });
            self.draws += usize::from(own.insert(amount));
        }
    }

    fn ends(&self) -> Option<(u64, u64)> {
        Some((*self.seen.first_key_value()?.0, *self.seen.last_key_value()?.0))
    }

    fn comes_within(&self, band: u64) -> bool {
        self.ends().is_some_and(|(least, most)| least < LEAST_AMOUNT + band && most > MOST_AMOUNT - band)
    }

    fn failure(&self) -> Option<Ruling> {
        let ((least, most), draws) = (self.ends()?, self.draws);
        if let Some((amount, path)) = self.seen.iter().find(|(it, _)| !(LEAST_AMOUNT..=MOST_AMOUNT).contains(it)) {
            return Some(wrong_range(&format!("he asked for {amount}"), Some(path)));
        }
        let step = self.seen.keys().fold(0, |step, amount| greatest_common_divisor(step, amount - least));
        let misses_an_end = BANDS.iter().any(|&(band, enough)| draws >= enough && !self.comes_within(band));
        let what = match self.seen.len() {
            _ if misses_an_end => format!("all lay from {least} to {most}"),
            different @ ..FEWEST_DIFFERENT if draws >= ENOUGH => format!("held only {different} different ones"),
            _ if draws >= ENOUGH && step > 1 => format!("all went in steps of {step}"),
            _ => return None,
        };
        Some(wrong_range(&format!("{draws} of them {what}"), None))
    }
}

fn wrong_range(what: &str, question: Option<&GamePath>) -> Ruling {
    let message = format!("Smaug's amounts should be drawn from 1 to 1000, both included, but {what}.");
    fail("amounts do not cover 1 to 1000", &message, question.map_or(Nothing, |path| Since(path, path.opened())))
}

pub fn judge(history: &mut History) -> PlayResult<Ruling> {
    let is_missing = history.missing().contains(&Opponent::Smaug);
    if history.fixed_order.is_some() || is_missing || unreadable_amount(history).is_some() {
        return Ok(blocked(history));
    }
    let is_proved = history.player.is_proved(Opponent::Smaug);
    let verdict = watch_games(history)?;
    let status = if history.repeats() { Status::Skipped } else { Status::Review };
    let cause = "no payment shows which number is Smaug's amount";
    Ok(if is_proved || verdict.status == Status::Pass { verdict } else { not_tried(status, cause) })
}

fn watch_games(history: &mut History) -> PlayResult<Ruling> {
    let mut amounts = AmountsSeen { is_proved: history.player.is_proved(Opponent::Smaug), ..AmountsSeen::default() };
    history.games.iter().for_each(|game| amounts.add(game));
    while amounts.draws < ENOUGH && !amounts.comes_within(MOST_AMOUNT / 3) && history.games.len() < ENOUGH {
        history.play_another()?;
        amounts.add(&history.games[history.games.len() - 1]);
    }
    // A draw that is badly seeded follows forced values like any other, so the amounts seen must look fair too.
    let is_varied = 3 * amounts.seen.len() > 2 * amounts.draws && amounts.comes_within(MOST_AMOUNT / 3);
    let looks_fair = is_varied && amounts.failure().is_none();
    if looks_fair && let Some(verdict) = steer_to_the_ends(history, &amounts)? {
        return Ok(verdict);
    }
    for number in history.games.len()..MOST_GAMES {
        let draws = amounts.draws;
        if draws == 0 && number > ENOUGH {
            break;
        }
        if let Some(verdict) = amounts.failure() {
            return Ok(verdict);
        }
        if let Some((least, most)) = amounts.ends().filter(|_| draws >= ENOUGH && amounts.comes_within(BANDS[2].0)) {
            let gap = "No single draw could be steered, so the two ends were not checked.";
            return Ok(pass_noting(&format!("{draws} amounts lay from {least} to {most}. {gap}")));
        }
        amounts.add(&history.play_new(history.steering(number))?);
    }
    Ok(blocked(history))
}

fn steer_to_the_ends(history: &mut History, amounts: &AmountsSeen) -> PlayResult<Option<Ruling>> {
    let explains_all = |draw: &AmountDraw| amounts.seen.keys().all(|amount| draw.range.contains(amount));
    let Some(draw) = AmountDraw::find(history, 0)?.filter(explains_all) else { return Ok(None) };
    let (least, most) = draw.range.clone().into_inner();
    if (least, most) == (LEAST_AMOUNT, MOST_AMOUNT) {
        return Ok(Some(PASS));
    }
    // If other draws have a part in the amount, another game gives another range.
    if AmountDraw::find(history, 1)?.is_none_or(|other| other.range != draw.range) {
        return Ok(None);
    }
    let question = draw.question_for(history, if least == LEAST_AMOUNT { most } else { least })?;
    let what = format!("with the draw set to each of its ends they run from {least} to {most}");
    Ok(Some(wrong_range(&what, question.as_ref())))
}
