//! Finds the single draw behind a number or a secret, and how that follows from it.

use std::ops::RangeInclusive;

use super::{GamePath, PlayResult};
use crate::run::{Draw, Steering};

const MOST_DRAWS_TRIED: usize = 3;
/// The outermost values of a wide draw are left alone: `ceil(random() * 1000)` gives 0 at exactly zero,
/// and no player will ever see it.
const MARGIN: u64 = 200_000;
/// The bound of a draw of a fraction.
const FRACTIONS: u64 = 1 << 53;

/// A number, with the game that had it. The game may begin at the screens that show it.
#[derive(Debug, Clone)]
pub struct DrawnNumber {
    pub value: i64,
    pub path: GamePath,
}

/// A referee's way to get one kind of number from games.
pub trait Sampler {
    /// The numbers of the game with this index. `None` if it crashed, and so may have hidden one.
    fn numbers(&mut self, game: usize) -> PlayResult<Option<Vec<DrawnNumber>>>;

    /// A number whose draw is to be looked for, with the draws made up to it. Each `rank` gives another game's.
    fn example(&mut self, rank: usize) -> PlayResult<Option<(DrawnNumber, Vec<Draw>)>>;

    /// The number at the same place under another steering, if the game still gets there.
    fn steered(&mut self, example: &DrawnNumber, steering: Steering) -> PlayResult<Option<DrawnNumber>>;
}

/// The draw that sets a number in one game.
pub struct DrawBehind {
    example: DrawnNumber,
    index: usize,
    formula: Formula,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Formula {
    /// The number runs evenly from the first to the last as the draw grows.
    Scale { first: i64, last: i64, bound: u64 },
    /// The number is the least one plus a remainder of the draw.
    Remainder { least: i64, divisor: u64 },
}

/// The number that a value of the draw gives.
type Outcomes<'a> = &'a mut dyn FnMut(u64) -> PlayResult<Option<i64>>;

impl DrawBehind {
    /// `size` is how many different numbers there should be.
    pub fn find(sampler: &mut dyn Sampler, rank: usize, size: u64) -> PlayResult<Option<Self>> {
        let Some((example, draws)) = sampler.example(rank)? else { return Ok(None) };
        // A draw among far fewer values picks something else, such as a taunt.
        let mut draws: Vec<_> = draws.into_iter().enumerate().rev().filter(|(_, it)| it.bound > size / 20).collect();
        draws.sort_by_key(|(_, Draw { bound, value })| {
            let guesses = [value % size, (*value as f64 / *bound as f64 * size as f64) as u64];
            guesses.iter().all(|&guess| example.value.abs_diff(guess as i64) > 2)
        });
        for (index, draw) in draws.into_iter().take(MOST_DRAWS_TRIED) {
            let at = &mut |value| Ok(sampler.steered(&example, forcing(&example, index, value))?.map(|it| it.value));
            if let Some(formula) = Formula::of(draw, example.value, size, at)? {
                return Ok(Some(Self { example, index, formula }));
            }
        }
        Ok(None)
    }

    /// The numbers that it can give.
    pub fn range(&self) -> RangeInclusive<i64> {
        self.formula.range()
    }

    /// The steering that gives this number, if any does.
    pub fn steering_for(&self, number: i64) -> Option<Steering> {
        self.range().contains(&number).then(|| forcing(&self.example, self.index, self.formula.value_for(number)))
    }

    pub fn game_with(&self, sampler: &mut dyn Sampler, number: i64) -> PlayResult<Option<DrawnNumber>> {
        self.steering_for(number).map_or(Ok(None), |steering| sampler.steered(&self.example, steering))
    }
}

fn forcing(example: &DrawnNumber, index: usize, value: u64) -> Steering {
    let Steering { seed, forced } = &*example.path.steering;
    let others = forced.iter().copied().filter(|&(other, _)| other != index);
    Steering { seed: *seed, forced: others.chain([(index, value)]).collect() }
}

fn ends(bound: u64) -> [u64; 2] {
    [bound / MARGIN, bound - 1 - bound / MARGIN]
}

/// A value far from the one that was drawn.
fn elsewhere(Draw { bound, value }: Draw) -> u64 {
    (value % bound + bound / 3 + 1) % bound
}

impl Formula {
    /// `number` is what the draw gave as it was.
    fn of(draw: Draw, number: i64, size: u64, at: Outcomes<'_>) -> PlayResult<Option<Self>> {
        match Self::as_scale(draw, number, size, at)? {
            None if draw.bound < FRACTIONS => Self::as_remainder(draw, number, size, at),
            scale => Ok(scale),
        }
    }

    fn as_scale(draw: Draw, number: i64, size: u64, at: Outcomes<'_>) -> PlayResult<Option<Self>> {
        let (bound, [low, high]) = (draw.bound, ends(draw.bound));
        let Some((first, last)) = at(low)?.zip(at(high)?) else { return Ok(None) };
        let (span, slack) = (first.abs_diff(last), 1.0 + size as f64 / 1000.0);
        let due = |value: u64| first as f64 + (last as f64 - first as f64) * (value as f64 / bound as f64);
        let lies_on_it = |value, number: i64| (due(value) - number as f64).abs() <= slack;
        let fits = (size / 40 + 1..bound).contains(&span)
            && lies_on_it(draw.value, number)
            && at(elsewhere(draw))?.is_some_and(|number| lies_on_it(elsewhere(draw), number))
            // A few remainders can lie on a line by chance, but they change with every value.
            && (span + 1 == bound || at(low + 1)? == Some(first));
        Ok(fits.then_some(Self::Scale { first, last, bound }))
    }

    fn as_remainder(draw: Draw, number: i64, size: u64, at: Outcomes<'_>) -> PlayResult<Option<Self>> {
        let Some(least) = at(0)? else { return Ok(None) };
        // Each value, less its remainder, is a multiple of the divisor.
        let multiple =
            |value: u64, number: Option<i64>| value.checked_sub(number?.checked_sub(least)?.try_into().ok()?);
        let Some(mut divisor) = multiple(draw.value, Some(number)) else { return Ok(None) };
        for value in [size + size / 2, elsewhere(draw)] {
            let Some(multiple) = multiple(value, at(value)?) else { return Ok(None) };
            divisor = greatest_common_divisor(divisor, multiple);
        }
        let formula = Self::Remainder { least, divisor };
        let fits = (2..draw.bound).contains(&divisor) && at(divisor - 1)? == Some(*formula.range().end());
        Ok(fits.then_some(formula))
    }

    fn range(self) -> RangeInclusive<i64> {
        match self {
            Self::Scale { first, last, .. } => first.min(last)..=first.max(last),
            Self::Remainder { least, divisor } => least..=least.saturating_add_unsigned(divisor - 1),
        }
    }

    fn value_for(self, number: i64) -> u64 {
        match self {
            Self::Remainder { least, .. } => number.abs_diff(least),
            Self::Scale { first, bound, .. } if number == first => ends(bound)[0],
            Self::Scale { last, bound, .. } if number == last => ends(bound)[1],
            Self::Scale { first, last, bound } => {
                ((number.abs_diff(first) as f64 + 0.5) / (last.abs_diff(first) + 1) as f64 * bound as f64) as u64
            }
        }
    }
}

pub fn greatest_common_divisor(one: u64, other: u64) -> u64 {
    if other == 0 { one } else { greatest_common_divisor(other, one % other) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn found(bound: u64, value: u64, size: u64, program: &dyn Fn(u64) -> i64) -> Option<Formula> {
        let draw = Draw { bound, value: value % bound };
        Formula::of(draw, program(draw.value), size, &mut |value| Ok(Some(program(value)))).unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 512, ..crate::common::seeded_properties() })]

        #[test]
        fn the_usual_ways_to_draw_give_their_range_and_can_be_set(size in 4u64..1200, value: u64, wanted: u64) {
            let programs: [(u64, &dyn Fn(u64) -> i64); 4] = [
                (size, &|value| value as i64 + 1),
                (1 << 31, &|value| (value % size) as i64 + 1),
                (FRACTIONS, &|value| (value as f64 / FRACTIONS as f64 * size as f64) as i64 + 1),
                (FRACTIONS, &|value| (value as f64 / FRACTIONS as f64 * size as f64).ceil() as i64),
            ];
            for (bound, program) in programs {
                let (formula, wanted) = (found(bound, value, size, program).unwrap(), (wanted % size) as i64 + 1);
                prop_assert_eq!(formula.range(), 1..=size as i64);
                prop_assert_eq!(program(formula.value_for(wanted)), wanted);
            }
        }

        #[test]
        fn a_draw_that_has_no_say_or_leaves_gaps_has_no_formula(value: u64) {
            prop_assert_eq!(found(20, value, 20, &|_| 7), None);
            prop_assert_eq!(found(100, value, 1000, &|value| 10 * value as i64), None);
        }
    }
}
