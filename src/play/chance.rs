//! Tests of chance. Each waits for something that fair games soon show, and gives up only when a correct program
//! would almost surely have shown it.

use std::collections::{BTreeMap, BTreeSet};

use super::PlayResult;
use super::ruling::{Nothing, PASS, Ruling, fail};

/// How often a correct program may fail one test by bad luck.
pub const ERROR: f64 = 1e-9;

/// The usual cause of games that are all the same.
pub const SEED_ADVICE: &str = "Seed the generator once, from something that changes, such as the time.";

/// For games that are all alike, where it is not known whether the program draws at all.
pub(super) fn with_cause(message: String) -> String {
    format!("{message} Either nothing is drawn, or every game draws the same numbers. {SEED_ADVICE}")
}

/// How many chances it takes to see all of so many facts, if each shows at least this share of the time.
pub fn chances_needed(facts: usize, share: f64) -> usize {
    ((ERROR / facts as f64).ln() / (1.0 - share).ln()).ceil().max(1.0) as usize
}

/// For each fact, how many chances it has had to show, and whether it did.
pub struct Sightings<F>(BTreeMap<F, (usize, bool)>);

impl<F: Ord> Sightings<F> {
    pub const NONE: Self = Self(BTreeMap::new());

    pub fn note(&mut self, fact: F, is_seen: bool) {
        let (chances, seen) = self.0.entry(fact).or_default();
        (*chances, *seen) = (*chances + 1, *seen || is_seen);
    }

    pub fn has_all(&self) -> bool {
        self.0.values().all(|(_, seen)| *seen)
    }

    /// The first fact that has had so many chances in vain.
    pub fn overdue(&self, needed: usize) -> Option<&F> {
        self.0.iter().find(|(_, (chances, seen))| !seen && *chances >= needed).map(|(fact, _)| fact)
    }
}

/// What came up in the game with this index.
pub type Observer<'a> = &'a mut dyn FnMut(usize) -> PlayResult<String>;

/// Checks that every choice comes up. Each is allowed half of an even share. `name` says what they are.
pub fn check_choices(observe: Observer<'_>, name: &str, choices: &[String]) -> PlayResult<Ruling> {
    let (mut sightings, needed) = (Sightings::NONE, chances_needed(choices.len(), 0.5 / choices.len() as f64));
    let mut different = BTreeSet::new();
    for game in 0.. {
        let seen = observe(game)?;
        choices.iter().for_each(|choice| sightings.note(choice, *choice == seen));
        different.insert(seen);
        if let Some(missing) = sightings.overdue(needed) {
            let message = format!("{name} should be picked at random, but in {needed} games it was never {missing}.");
            let message = if different.len() == 1 { with_cause(message) } else { message };
            return Ok(fail(&format!("{name} lacks a choice"), &message, Nothing));
        } else if sightings.has_all() {
            break;
        }
    }
    Ok(PASS)
}

/// Checks that games differ. It is enough if one in four does.
pub fn check_differ(observe: Observer<'_>, name: &str) -> PlayResult<Ruling> {
    let (first, games) = (observe(0)?, 1 + chances_needed(1, 0.25));
    for game in 1..games {
        if observe(game)? != first {
            return Ok(PASS);
        }
    }
    let message = format!("{name} should change from game to game, but in all of {games} games it was {first}.");
    Ok(fail("every game is the same", &with_cause(message), Nothing))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::Status::{Fail, Pass};

    #[test]
    fn the_chances_needed_are_the_fewest_that_keep_the_error() {
        for (facts, share) in [(1, 0.5), (3, 1.0 / 3.0), (29, 1.0 / 3.0), (100, 0.01)] {
            let error = |chances: usize| facts as f64 * f64::powi(1.0 - share, chances as i32);
            let needed = chances_needed(facts, share);
            assert!(error(needed) <= ERROR && error(needed - 1) > ERROR);
        }
        assert_eq!(chances_needed(1, 1.0), 1);
    }

    #[test]
    fn a_choice_that_never_comes_fails_and_so_do_games_that_are_all_alike() {
        let choices = ["0", "1", "2"].map(String::from);
        let statuses = |sides: usize| {
            let observe = &mut |game: usize| Ok((game % sides).to_string());
            [check_choices(observe, "It", &choices), check_differ(observe, "It")].map(|it| it.unwrap().status)
        };
        assert_eq!([1, 2, 3].map(statuses), [[Fail, Fail], [Fail, Pass], [Pass, Pass]]);
    }

    #[test]
    fn a_fact_is_overdue_only_until_it_is_seen() {
        let mut sightings = Sightings::NONE;
        (0..3).for_each(|_| sightings.note("six", false));
        assert_eq!((sightings.overdue(4), sightings.overdue(3), sightings.has_all()), (None, Some(&"six"), false));
        [true, false].into_iter().for_each(|is_seen| sightings.note("six", is_seen));
        assert_eq!((sightings.overdue(3), sightings.has_all()), (None, true));
    }
}
