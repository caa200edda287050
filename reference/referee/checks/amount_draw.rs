//! Finds the single draw that sets Smaug's amount, and how the amount follows from it.

use std::ops::RangeInclusive;

use super::prelude::*;
use crate::run::{Draw, Steering};

/// A draw among fewer values than this picks a character or a taunt.
const SMALLEST_BOUND: u64 = 50;
const MOST_DRAWS_TRIED: usize = 3;
/// The outermost values of a wide draw are left alone: `ceil(random() * 1000)` gives 0 at exactly zero,
/// and no player will ever see it.
const MARGIN: u64 = 200_000;

/// The draw that sets Smaug's amount in one game.
pub struct AmountDraw {
    candidate: CandidateDraw,
    formula: Formula,
    /// The amounts that it can give.
    pub range: RangeInclusive<u64>,
}

/// A draw of one game that may be the one behind the amount.
struct CandidateDraw {
    /// The game, at its first Smaug.
    point: GamePath,
    amount: u64,
    index: usize,
    draw: Draw,
}

enum Formula {
    /// The amount runs evenly from the first to the last as the draw grows.
    Scale { first: u64, last: u64 },
    /// The amount is the least one plus a remainder of the draw.
    Remainder,
}

impl AmountDraw {
    /// Looks in the game that meets Smaug soonest, or for a `rank` of 1 in the game that does so next.
    pub fn find(history: &mut History, rank: usize) -> PlayResult<Option<Self>> {
        let first_smaug = |game: &PlayedGame| {
            let round = game.path.rounds.iter().find(|round| round.character == Opponent::Smaug)?;
            Some((game.path.until(round.asked), round.amount?))
        };
        let mut points: Vec<_> = history.games.iter().filter_map(first_smaug).collect();
        points.sort_by_key(|(point, _)| point.rounds.len());
        let Some((point, amount)) = points.into_iter().nth(rank).filter(|_| history.repeats()) else { return Ok(None) };

        let draws = history.player.driver.draws(&point)?.into_iter().enumerate().rev();
        let mut draws: Vec<_> = draws.filter(|(_, draw)| draw.bound >= SMALLEST_BOUND).collect();
        let by_remainder = |it: Draw| it.bound > 2 * MOST_AMOUNT && (it.value % MOST_AMOUNT).abs_diff(amount) <= 1;
        let by_scale = |it: Draw| (it.value as f64 / it.bound as f64 * MOST_AMOUNT as f64 - amount as f64).abs() <= 2.0;
        draws.sort_by_key(|&(_, draw)| !(by_remainder(draw) || by_scale(draw) || draw.value.abs_diff(amount) <= 1));
        for (index, draw) in draws.into_iter().take(MOST_DRAWS_TRIED) {
            let candidate = CandidateDraw { point: point.clone(), amount, index, draw };
            let mut tests = [CandidateDraw::as_scale, CandidateDraw::as_remainder];
            tests.rotate_left(usize::from(by_remainder(draw)));
            for test in tests {
                if let Some((formula, range)) = test(&candidate, history)? {
                    return Ok(Some(Self { candidate, formula, range }));
                }
            }
        }
        Ok(None)
    }

    /// The steering that has Smaug ask for this amount, which must lie in the range.
    pub fn steering_for(&self, amount: u64) -> Steering {
        self.candidate.steering(match self.formula {
            Formula::Remainder => amount - self.range.start(),
            Formula::Scale { first, .. } if amount == first => self.candidate.ends()[0],
            Formula::Scale { last, .. } if amount == last => self.candidate.ends()[1],
            Formula::Scale { first, last } => {
                let share = (amount.abs_diff(first) as f64 + 0.5) / (last.abs_diff(first) + 1) as f64;
                (share * self.candidate.draw.bound as f64) as u64
            }
        })
    }

    /// The game at the question where Smaug asks for this amount.
    pub fn question_for(&self, history: &mut History, amount: u64) -> PlayResult<Option<GamePath>> {
        Ok(self.candidate.meet_smaug(history, self.steering_for(amount))?.map(|(_, path)| path))
    }
}

impl CandidateDraw {
    fn steering(&self, value: u64) -> Steering {
        let others = self.point.steering.forced.iter().copied().filter(|&(index, _)| index != self.index);
        Steering { seed: self.point.steering.seed, forced: others.chain([(self.index, value)]).collect() }
    }

    /// What Smaug asks for under this steering, if he is still met in the same round.
    fn meet_smaug(&self, history: &mut History, steering: Steering) -> PlayResult<Option<(u64, GamePath)>> {
        let mut path = history.player.driver.start(steering)?;
        let mut next = next_question(&mut history.player, &mut path)?;
        while let Next::Asked(question) = next {
            if question.character == Opponent::Smaug || path.rounds.len() >= self.point.rounds.len() {
                return Ok(question.amount.filter(|_| path.here() == self.point.here()).map(|amount| (amount, path)));
            }
            next = play_round(&mut history.player, &mut path, question)?;
        }
        Ok(None)
    }

    fn amount_at(&self, history: &mut History, value: u64) -> PlayResult<Option<u64>> {
        Ok(self.meet_smaug(history, self.steering(value))?.map(|(amount, _)| amount))
    }

    fn ends(&self) -> [u64; 2] {
        let margin = self.draw.bound / MARGIN;
        [margin, self.draw.bound - 1 - margin]
    }

    /// A value far from the one that was drawn.
    fn elsewhere(&self) -> u64 {
        let (Draw { bound, value }, third) = (self.draw, self.draw.bound / 3 + 1);
        if value < bound - third { value + third } else { value - third }
    }

    fn as_scale(&self, history: &mut History) -> PlayResult<Option<(Formula, RangeInclusive<u64>)>> {
        let Some(first) = self.amount_at(history, self.ends()[0])? else { return Ok(None) };
        let Some(last) = self.amount_at(history, self.ends()[1])? else { return Ok(None) };
        let due = |value: u64| first as f64 + (last as f64 - first as f64) * (value as f64 / self.draw.bound as f64);
        let lies_on_it = |value, amount: u64| (due(value) - amount as f64).abs() <= 2.0;
        let has_no_gaps = (SMALLEST_BOUND / 2..self.draw.bound).contains(&first.abs_diff(last));
        let fits = has_no_gaps
            && lies_on_it(self.draw.value, self.amount)
            && self.amount_at(history, self.elsewhere())?.is_some_and(|amount| lies_on_it(self.elsewhere(), amount));
        Ok(fits.then(|| (Formula::Scale { first, last }, first.min(last)..=first.max(last))))
    }

    fn as_remainder(&self, history: &mut History) -> PlayResult<Option<(Formula, RangeInclusive<u64>)>> {
        let Some(least) = self.amount_at(history, 0)? else { return Ok(None) };
        // Each value, less its remainder, is a multiple of the divisor.
        let multiple = |value: u64, amount: Option<u64>| value.checked_sub(amount?.checked_sub(least)?);
        let Some(mut divisor) = multiple(self.draw.value, Some(self.amount)) else { return Ok(None) };
        for value in [MOST_AMOUNT + MOST_AMOUNT / 2, self.elsewhere()] {
            let Some(multiple) = multiple(value, self.amount_at(history, value)?) else { return Ok(None) };
            divisor = greatest_common_divisor(divisor, multiple);
        }
        let is_possible = (2..self.draw.bound).contains(&divisor);
        let fits = is_possible && self.amount_at(history, divisor - 1)? == Some(least + divisor - 1);
        Ok(fits.then(|| (Formula::Remainder, least..=least + divisor - 1)))
    }
}

pub fn greatest_common_divisor(one: u64, other: u64) -> u64 {
    if other == 0 { one } else { greatest_common_divisor(other, one % other) }
}
