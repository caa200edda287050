//! Finds the single draw that sets Smaug's amount, and how the amount follows from it.

use std::ops::RangeInclusive;

use crate::reference::referee::character::{Character, MOST_AMOUNT};
use crate::reference::referee::playing::{Halt, Next, Played, Study, Walk};
use crate::run::{Draw, Steering};

/// A draw among fewer values than this picks a character or a taunt.
const SMALLEST_BOUND: u64 = 50;
const MOST_DRAWS_TRIED: usize = 3;
/// The outermost values of a wide draw are left alone: `ceil(random() * 1000)` gives 0 at exactly zero,
/// and no player will ever see it.
const MARGIN: u64 = 200_000;

pub struct Dial {
    knob: Knob,
    map: Map,
}

/// One draw of one game.
struct Knob {
    /// The game, at its first Smaug.
    spot: Walk,
    amount: u64,
    index: usize,
    draw: Draw,
}

#[derive(Debug, Clone, Copy)]
enum Map {
    /// The amount runs evenly from the first to the last as the draw grows.
    Scale {
        first: u64,
        last: u64,
    },
    Remainder {
        least: u64,
        span: u64,
    },
}

impl Dial {
    /// In the game that meets Smaug soonest, or the one that does so next for a `rank` of 1.
    pub fn find(study: &mut Study<'_>, rank: usize) -> Result<Option<Self>, Halt> {
        let first_smaug = |game: &Played| {
            let round = game.walk.rounds.iter().find(|round| round.character == Character::Smaug)?;
            Some((game.walk.until(round.asked), round.amount?))
        };
        let mut spots: Vec<_> = study.games.iter().filter_map(first_smaug).collect();
        spots.sort_by_key(|(spot, _)| spot.rounds.len());

        let Some((spot, amount)) = spots.into_iter().nth(rank).filter(|_| study.player.lab.repeatable) else {
            return Ok(None);
        };
        let draws = study.player.lab.draws(&spot)?.into_iter().enumerate().rev();
        let mut draws: Vec<_> = draws.filter(|(_, draw)| draw.bound >= SMALLEST_BOUND).collect();
        let by_remainder =
            |draw: Draw| draw.bound > 2 * MOST_AMOUNT && (draw.value % MOST_AMOUNT).abs_diff(amount) <= 1;
        let by_scale = |draw: Draw| (share(draw.value, draw.bound) * MOST_AMOUNT as f64 - amount as f64).abs() <= 2.0;
        draws.sort_by_key(|&(_, draw)| !(by_remainder(draw) || by_scale(draw) || draw.value.abs_diff(amount) <= 1));
        for (index, draw) in draws.into_iter().take(MOST_DRAWS_TRIED) {
            let knob = Knob { spot: spot.clone(), amount, index, draw };
            let mut surveys = [Knob::as_scale, Knob::as_remainder];
            surveys.rotate_left(usize::from(by_remainder(draw)));
            for survey in surveys {
                if let Some(map) = survey(&knob, study)? {
                    return Ok(Some(Self { knob, map }));
                }
            }
        }
        Ok(None)
    }

    pub fn game_asking_for(study: &mut Study<'_>, amount: u64) -> Result<Option<Played>, Halt> {
        let Some(dial) = Self::find(study, 0)?.filter(|dial| dial.range().contains(&amount)) else { return Ok(None) };
        study.play(study.player.lab.start(dial.knob.steering(dial.value_for(amount)))?).map(Some)
    }

    /// The game at Smaug's question, with an amount from [`Dial::range`].
    pub fn turned_to(&self, study: &mut Study<'_>, amount: u64) -> Result<Option<Walk>, Halt> {
        Ok(self.knob.turn(study, self.value_for(amount))?.map(|(_, walk)| walk))
    }

    pub fn range(&self) -> RangeInclusive<u64> {
        match self.map {
            Map::Scale { first, last } => first.min(last)..=first.max(last),
            Map::Remainder { least, span } => least..=least + span - 1,
        }
    }

    fn value_for(&self, amount: u64) -> u64 {
        match self.map {
            Map::Remainder { least, .. } => amount - least,
            Map::Scale { first, .. } if amount == first => self.knob.ends()[0],
            Map::Scale { last, .. } if amount == last => self.knob.ends()[1],
            Map::Scale { first, last } => {
                let share = (amount.abs_diff(first) as f64 + 0.5) / (last.abs_diff(first) + 1) as f64;
                (share * self.knob.draw.bound as f64) as u64
            }
        }
    }
}

impl Knob {
    fn steering(&self, value: u64) -> Steering {
        let mut steering = Steering::clone(&self.spot.steering);
        steering.forced.retain(|&(index, _)| index != self.index);
        steering.forced.push((self.index, value));
        steering
    }

    /// What Smaug asks for with this value, if he is met in the same round.
    fn turn(&self, study: &mut Study<'_>, value: u64) -> Result<Option<(u64, Walk)>, Halt> {
        let mut walk = study.player.lab.start(self.steering(value))?;
        let mut next = study.player.open(&mut walk)?;
        while let Next::Asked(question) = next {
            if question.character == Character::Smaug || walk.rounds.len() >= self.spot.rounds.len() {
                return Ok(question.amount.filter(|_| walk.here() == self.spot.here()).map(|amount| (amount, walk)));
            }
            next = study.player.play_round(&mut walk, question)?;
        }
        Ok(None)
    }

    fn read(&self, study: &mut Study<'_>, value: u64) -> Result<Option<u64>, Halt> {
        Ok(self.turn(study, value)?.map(|(amount, _)| amount))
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

    fn as_scale(&self, study: &mut Study<'_>) -> Result<Option<Map>, Halt> {
        let [low, high] = self.ends();
        let Some(first) = self.read(study, low)? else { return Ok(None) };
        let Some(last) = self.read(study, high)? else { return Ok(None) };
        let lies_on_it = |value, amount: u64| {
            (first as f64 + (last as f64 - first as f64) * share(value, self.draw.bound) - amount as f64).abs() <= 2.0
        };
        let has_no_gaps = (SMALLEST_BOUND / 2..self.draw.bound).contains(&first.abs_diff(last));
        let fits = has_no_gaps
            && lies_on_it(self.draw.value, self.amount)
            && self.read(study, self.elsewhere())?.is_some_and(|amount| lies_on_it(self.elsewhere(), amount));
        Ok(fits.then_some(Map::Scale { first, last }))
    }

    fn as_remainder(&self, study: &mut Study<'_>) -> Result<Option<Map>, Halt> {
        let Some(least) = self.read(study, 0)? else { return Ok(None) };
        let multiple = |value: u64, amount: u64| value.checked_sub(amount.checked_sub(least)?);
        let Some(mut span) = multiple(self.draw.value, self.amount) else { return Ok(None) };
        // Each value less its remainder is a multiple of the span.
        for value in [MOST_AMOUNT + MOST_AMOUNT / 2, self.elsewhere()] {
            let Some(multiple) = self.read(study, value)?.and_then(|it| multiple(value, it)) else { return Ok(None) };
            span = greatest_common_divisor(span, multiple);
        }
        let fits = (2..self.draw.bound).contains(&span) && self.read(study, span - 1)? == Some(least + span - 1);
        Ok(fits.then_some(Map::Remainder { least, span }))
    }
}

fn share(value: u64, bound: u64) -> f64 {
    value as f64 / bound as f64
}

pub fn greatest_common_divisor(one: u64, other: u64) -> u64 {
    if other == 0 { one } else { greatest_common_divisor(other, one % other) }
}
