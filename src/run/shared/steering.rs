//! The layout of the file through which a program is steered, in 8-byte words.
//!
//! The program's clock is the sum of [`EPOCH`], [`PASSED`] and [`SPENT`], all in nanoseconds.
//! The runtimes for Java, JavaScript and Python get these numbers from the grader, which fills in [`PLACEHOLDERS`].

/// Names the file.
pub const VARIABLE: &core::ffi::CStr = c"GRADER_STEER";

pub const SEED: usize = 0;
/// The time of day at the start.
pub const EPOCH: usize = 1;
/// Added by the grader while the program waits.
pub const PASSED: usize = 2;
/// Added by the program: its sleeps, and a tick for each reading of the clock. From here up to the first
/// slot come the program's own counters, which a runtime may set back to 0 together.
pub const SPENT: usize = 3;
pub const DRAW_COUNT: usize = 4;
/// How many words of entropy the program has taken.
pub const ENTROPY_COUNT: usize = 5;
/// One slot for each draw: the forced value plus one (0 if none), then its bound and its value.
pub const FIRST_SLOT: usize = 8;
pub const SLOT_WORDS: usize = 3;
pub const SLOTS: usize = 256;
pub const WORDS: usize = FIRST_SLOT + SLOTS * SLOT_WORDS;

pub const PLACEHOLDERS: [(&str, usize); 8] = [
    ("@SEED@", SEED),
    ("@EPOCH@", EPOCH),
    ("@PASSED@", PASSED),
    ("@SPENT@", SPENT),
    ("@DRAW_COUNT@", DRAW_COUNT),
    ("@FIRST_SLOT@", FIRST_SLOT),
    ("@SLOT_WORDS@", SLOT_WORDS),
    ("@SLOTS@", SLOTS),
];

pub const SECOND: u64 = 1_000_000_000;

/// The `index`th word of a seed's stream (SplitMix64).
pub fn scramble(seed: u64, index: u64) -> u64 {
    let finish = |mut word: u64| {
        word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        word ^ (word >> 31)
    };
    finish(finish(seed).wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
}

/// Set for a runtime that reads the steering file itself, so that the preloaded library leaves its clocks alone.
pub const STEERS_ITSELF: &core::ffi::CStr = c"GRADER_STEERS_ITSELF";
