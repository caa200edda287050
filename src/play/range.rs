//! Checks that a number is drawn from the whole of its range. Where a single draw can be steered, it is set to each
//! of its ends. Otherwise many games are watched.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::PlayResult;
use super::chance::{ERROR, with_cause};
use super::draws::{DrawBehind, DrawnNumber, Sampler, greatest_common_divisor};
use super::ruling::{Nothing, PASS, Ruling, Since, Status, fail, not_tried, pass_noting};

const FEWEST_GAMES: usize = 8;
const MOST_GAMES: usize = 1500;
/// So many fair numbers are varied, and are not all a fixed step apart.
const ENOUGH: usize = 40;
/// Watching ends when a number has come within this part of the range of each end.
const NEAR: u64 = 50;

struct NumbersSeen {
    wanted: RangeInclusive<i64>,
    different: BTreeSet<i64>,
    /// A number that is drawn once for a whole game counts once.
    draws: usize,
}

impl NumbersSeen {
    fn size(&self) -> u64 {
        self.wanted.start().abs_diff(*self.wanted.end()) + 1
    }

    fn ends(&self) -> Option<(i64, i64)> {
        Some((*self.different.first()?, *self.different.last()?))
    }

    /// How many numbers are missing at the end that misses more.
    fn gap(&self) -> u64 {
        let gap =
            |(least, most): (i64, i64)| least.abs_diff(*self.wanted.start()).max(most.abs_diff(*self.wanted.end()));
        self.ends().map_or(self.size(), gap)
    }

    /// A draw that is badly seeded follows forced values like any other, so the numbers seen must look fair too.
    fn looks_fair(&self) -> bool {
        3 * self.different.len() > 2 * self.draws.min(self.size() as usize / 2) && self.gap() <= self.size() / 3
    }

    /// What is too unlikely about them for an even draw.
    fn flaw(&self) -> Option<String> {
        let ((least, most), size, count) = (self.ends()?, self.size(), self.different.len());
        // Rounding may halve the chance of the ends themselves. Each possible gap gets its share of the error.
        let share = (self.gap() as f64 - 0.5).max(0.0) / size as f64;
        let misses_an_end = (1.0 - share).powf(self.draws as f64) < ERROR / (2 * size) as f64;
        let step = self.different.iter().fold(0, |step, it| greatest_common_divisor(step, it.abs_diff(least)));
        let what = match () {
            () if misses_an_end && count == 1 => format!("were all {least}"),
            () if misses_an_end => format!("all lay from {least} to {most}"),
            () if self.draws < ENOUGH || size < 10 => return None,
            () if (count as u64) < size.min(1000) / 50 => format!("held only {count} different ones"),
            () if step > 1 => format!("all went in steps of {step}"),
            () => return None,
        };
        Some(format!("{} of them {what}", self.draws))
    }
}

/// `name` says what the numbers are, in the plural. Gives `None` if too few games had one.
pub fn check_range(sampler: &mut dyn Sampler, name: &str, wanted: RangeInclusive<i64>) -> PlayResult<Option<Ruling>> {
    let span = format!("{} to {}", wanted.start(), wanted.end());
    let wrong = |what: String, shown: Option<&DrawnNumber>| {
        let message = format!("{name} should be drawn from {span}, both included, but {what}");
        let shown = shown.map_or(Nothing, |it| Since(&it.path, it.path.opened()));
        Ok(Some(fail(&format!("{name} do not cover {span}"), &message, shown)))
    };
    let mut seen = NumbersSeen { wanted: wanted.clone(), different: BTreeSet::new(), draws: 0 };
    let (mut steered, mut has_crashed, mut games_differ) = (None, false, false);
    for game in 0..MOST_GAMES {
        let numbers = sampler.numbers(game)?;
        has_crashed |= numbers.is_none();
        if let Some(stray) = numbers.iter().flatten().find(|it| !wanted.contains(&it.value)) {
            return wrong(format!("one was {}.", stray.value), Some(stray));
        }
        let own = BTreeSet::from_iter(numbers.iter().flatten().map(|it| it.value));
        games_differ |= game > 0 && own != seen.different;
        seen.draws += own.len();
        seen.different.extend(own);
        let flaw = seen.flaw();
        if has_crashed && (flaw.is_some() || game > 5 * ENOUGH) {
            return Ok(Some(not_tried(Status::Skipped, "some games crash, and may hide their numbers")));
        } else if let Some(flaw) = flaw {
            return wrong(if games_differ { flaw + "." } else { with_cause(flaw + ".") }, None);
        } else if seen.draws == 0 && game > ENOUGH {
            break;
        }
        if steered.is_none() && game + 1 >= FEWEST_GAMES && seen.looks_fair() {
            steered = Some(DrawBehind::find(sampler, 0, seen.size())?);
        }
        let explains_all = |draw: &&DrawBehind| seen.different.iter().all(|it| draw.range().contains(it));
        if let Some(draw) = steered.iter().flatten().find(explains_all) {
            let (least, most) = draw.range().into_inner();
            if draw.range() == wanted {
                return Ok(Some(PASS));
            } else if seen.draws < ENOUGH {
                continue;
            }
            // If other draws have a part in the number, another game gives another range.
            if DrawBehind::find(sampler, 1, seen.size())?.is_some_and(|other| other.range() == draw.range()) {
                let shown = draw.game_with(sampler, if least == *wanted.start() { most } else { least })?;
                return wrong(
                    format!("with the draw set to each of its ends they run from {least} to {most}."),
                    shown.as_ref(),
                );
            }
            steered = Some(None);
        }
        if let Some((least, most)) = seen.ends().filter(|_| seen.draws >= ENOUGH && seen.gap() * NEAR < seen.size()) {
            let gap = "No single draw could be steered, so the two ends were not checked.";
            return Ok(Some(pass_noting(&format!("{name} lay from {least} to {most} in {} draws. {gap}", seen.draws))));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    fn flaw(most: i64, draw: impl Fn(u64) -> u64) -> Option<String> {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut seen = NumbersSeen { wanted: 1..=most, different: BTreeSet::new(), draws: 0 };
        (0..MOST_GAMES).find_map(|_| {
            seen.different.insert(draw(rng.next_u64()) as i64);
            seen.draws += 1;
            seen.flaw()
        })
    }

    #[test]
    fn an_even_draw_has_no_flaw_whatever_its_size() {
        for size in [1, 2, 6, 20, 100, 1000] {
            assert_eq!(flaw(size, |it| it % size as u64 + 1), None);
        }
    }

    #[test]
    fn a_constant_a_missing_end_and_steps_are_flaws() {
        assert!(flaw(20, |_| 7).unwrap().ends_with("were all 7"));
        assert!(flaw(6, |it| it % 5 + 1).unwrap().ends_with("all lay from 1 to 5"));
        assert!(flaw(1000, |it| 10 * (it % 100 + 1)).unwrap().ends_with("steps of 10"));
    }
}
