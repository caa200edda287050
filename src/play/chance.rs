//! Tests of chance. Each waits for something that fair games soon show, and gives up only when a correct program
//! would almost surely have shown it.

use std::collections::BTreeMap;

/// How often a correct program may fail one test by bad luck.
pub const ERROR: f64 = 1e-9;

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

#[cfg(test)]
mod tests {
    use super::*;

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
    fn a_fact_is_overdue_only_until_it_is_seen() {
        let mut sightings = Sightings::NONE;
        (0..3).for_each(|_| sightings.note("six", false));
        assert_eq!((sightings.overdue(4), sightings.overdue(3), sightings.has_all()), (None, Some(&"six"), false));
        [true, false].into_iter().for_each(|is_seen| sightings.note("six", is_seen));
        assert_eq!((sightings.overdue(3), sightings.has_all()), (None, true));
    }
}
