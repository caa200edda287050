//! The programs that an exercise can name as `builtin:NAME`.
//!
//! Each solution is a whole program that `rustc` builds alone. It is also compiled in here, so a
//! bundled exercise needs no compiler. Start at [`solution`].

// Each has a `main` that only its own build uses.
#[allow(dead_code)]
mod mariokart;
#[allow(dead_code)]
mod middle_earth;
#[allow(dead_code)]
mod pacman;
mod recorder;
mod referee;

use std::io::{self, BufRead, Write};

use crate::exercise::DRAWS_VARIABLE;
use crate::judge::referee::Builtin;
use crate::language::File;
use crate::submission::Source;

static SOLUTIONS: &[Solution] = &[
    Solution {
        name: "mariokart",
        file_name: "mariokart.rs",
        source: include_str!("mariokart.rs"),
        main: |_, input, output| mariokart::run(input, output),
    },
    Solution {
        name: "middle-earth",
        file_name: "middle_earth.rs",
        source: include_str!("middle_earth.rs"),
        main: |start, input, output| {
            let draws = start.env.iter().find(|(name, _)| name == DRAWS_VARIABLE);
            let listed = draws.and_then(|(_, draws)| middle_earth::listed_journey(draws));
            middle_earth::run(&listed.unwrap_or_else(|| middle_earth::random_journey(start.seed)), input, output)
        },
    },
    Solution {
        name: "pacman",
        file_name: "pacman.rs",
        source: include_str!("pacman.rs"),
        main: |start, input, output| pacman::run(start.args, input, output),
    },
];

const REFEREE: &str = "middle-earth-referee";

pub struct Solution {
    pub name: &'static str,
    pub file_name: &'static str,
    pub source: &'static str,
    main: fn(&Invocation<'_>, &mut dyn BufRead, &mut dyn Write) -> io::Result<()>,
}

/// What a process would be started with.
#[derive(Debug, Clone, Copy, Default)]
pub struct Invocation<'a> {
    pub args: &'a [String],
    pub env: &'a [(String, String)],
    /// Makes its randomness repeat.
    pub seed: Option<u64>,
}

impl Solution {
    /// The whole program, for building it as a submission.
    pub fn as_source(&self) -> Source {
        let file = File { path: self.file_name.into(), bytes: self.source.into() };
        Source::from_files(vec![file]).expect("each solution is a whole program")
    }

    /// Runs it on these streams. [`Solution::record`] runs it on a case's input.
    pub fn run(&self, start: &Invocation<'_>, input: &mut dyn BufRead, output: &mut dyn Write) -> io::Result<()> {
        (self.main)(start, input, output)
    }
}

pub fn solution(name: &str) -> Option<&'static Solution> {
    SOLUTIONS.iter().find(|solution| solution.name == name)
}

pub fn referee(name: &str) -> Option<Builtin> {
    (name == REFEREE).then_some(referee::judge)
}

/// The names of the solutions and of the referee.
pub fn names() -> Vec<&'static str> {
    SOLUTIONS.iter().map(|solution| solution.name).chain([REFEREE]).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::middle_earth::{Meeting, random_journey};

    #[test]
    fn smaug_asks_for_every_amount_from_1_to_1000_and_no_other() {
        let meetings = (0..10_000).flat_map(|seed| random_journey(Some(seed)));
        let amount = |meeting| if let Meeting::Smaug(amount) = meeting { Some(amount) } else { None };

        assert_eq!(meetings.filter_map(amount).collect::<BTreeSet<_>>(), (1..=1000).collect());
    }
}
