//! Small tools that know nothing of grading, for every other folder.

mod digest;
mod grouping;
mod parallel;
mod safe;
mod spelling;

pub use digest::{digest, file_stamp, hash, own_stamp};
pub use grouping::{grouped, pair_up};
pub use parallel::{in_parallel, lock};
pub use safe::{safe_line, safe_text};
pub use spelling::{closest, letters};

/// Property tests try the same inputs on every run.
#[cfg(test)]
pub(crate) fn seeded_properties() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
