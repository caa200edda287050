//! The grader's side of the file that supplies a program's randomness and clock.
//!
//! The program can write to it too, so it is read with care and never mapped.

use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

use super::shared::steering::{
    DRAW_COUNT, EPOCH, FIRST_SLOT, PASSED, PLACEHOLDERS, SECOND, SEED, SLOT_WORDS, SLOTS, SPENT, WORDS, scramble,
};
use super::{Draw, Steering};

const HOUR: u64 = 3600 * SECOND;
/// The start of 2024.
const FIRST_DAY: u64 = 1_704_067_200 * SECOND;

/// Fills in the file's layout wherever the source of a language's runtime has a placeholder for it.
pub fn with_layout(source: &str) -> String {
    PLACEHOLDERS.iter().fold(source.into(), |source, (name, number)| source.replace(name, &number.to_string()))
}

pub struct SteeringFile {
    file: NamedTempFile,
    seed: u64,
    passed: u64,
    lines: u64,
}

impl SteeringFile {
    pub fn new(file: NamedTempFile, steering: &Steering) -> io::Result<Self> {
        let mut words = [0_u64; WORDS];
        // Callers count their seeds up from 1, and some generators start badly from small ones.
        let seed = scramble(steering.seed, 0);
        words[SEED] = seed;
        // Any day of four years, at an hour that keeps a game clear of midnight.
        words[EPOCH] = FIRST_DAY + scramble(!seed, 0) % 1461 * 24 * HOUR + HOUR + scramble(!seed, 1) % (18 * HOUR);
        for &(index, value) in steering.forced.iter().filter(|(index, _)| *index < SLOTS) {
            words[FIRST_SLOT + index * SLOT_WORDS] = value.saturating_add(1).min(i64::MAX as u64);
        }
        file.as_file().write_all_at(words.map(u64::to_ne_bytes).as_flattened(), 0)?;
        Ok(Self { file, seed, passed: 0, lines: 0 })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Typing takes a few seconds, so a game that reseeds from the clock each round still varies.
    pub fn line_typed(&mut self) {
        self.lines += 1;
        self.pass(Duration::from_nanos(2 * SECOND + scramble(!self.seed, 1 + self.lines) % (2 * SECOND)));
    }

    pub fn pass(&mut self, time: Duration) {
        self.passed = self.passed.saturating_add(time.as_nanos().min(1 << 60) as u64);
        // The file is ours and has its full size, so only the program's own meddling can fail this.
        let _ = self.file.as_file().write_all_at(&self.passed.to_ne_bytes(), PASSED as u64 * 8);
    }

    /// How long the program has slept, or spun on the clock.
    pub fn spent(&self) -> Duration {
        Duration::from_nanos(self.read(SPENT, 1)[0])
    }

    pub fn clock(&self) -> Duration {
        self.spent() + Duration::from_nanos(self.passed)
    }

    pub fn draws(&self) -> Vec<Draw> {
        let count = self.read(DRAW_COUNT, 1)[0].min(SLOTS as u64) as usize;
        let slots = self.read(FIRST_SLOT, count * SLOT_WORDS);
        slots.chunks(SLOT_WORDS).map(|slot| Draw { bound: slot[1].max(1), value: slot[2] }).collect()
    }

    fn read(&self, first: usize, count: usize) -> Vec<u64> {
        let mut words = vec![[0; 8]; count];
        let _ = self.file.as_file().read_at(words.as_flattened_mut(), first as u64 * 8);
        words.into_iter().map(u64::from_ne_bytes).collect()
    }
}
