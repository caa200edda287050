//! What a caller asks of one run.

use std::path::PathBuf;

use crate::exercise::{Call, Limits};
use crate::language::File;

#[derive(Debug, Clone, Default)]
pub struct Launch {
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    /// Put in the program's folder, over its own files.
    pub files: Vec<File>,
    /// Read back from the program's folder when it has ended.
    pub collect: Vec<PathBuf>,
    /// Readable besides the toolchain. Only an exercise's own programs are given any.
    pub readable: Vec<PathBuf>,
    pub limits: Limits,
    /// Has the grader supply the program's randomness and clock, and makes its sleeps free.
    pub steering: Option<Steering>,
    /// Calls one function in place of running the program. Only what the call prints is recorded.
    pub call: Option<Call>,
    /// Stops the program at the wait that follows its input, in place of telling it that the input has ended.
    pub part_way: bool,
    /// Keeps standard error in order with standard output, and records both as the latter.
    pub merge_stderr: bool,
    /// Looks for what the program does not say: a file that it was refused, or a wait for input that cannot be seen.
    pub seeks_obstacles: bool,
    /// Takes a moment's silence for a wait, as a program that polls the keyboard shows no other sign.
    pub types_after_silence: bool,
}

/// The same steering and the same input give the same run.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Steering {
    /// Stands in for the machine's entropy and the time of day. A generator that the program leaves
    /// unseeded, or seeds with a constant, is not affected by it.
    pub seed: u64,
    /// Overrides single draws: the draw's index in the run, and the value (clamped to its bound).
    pub forced: Vec<(usize, u64)>,
}

/// One value that the program took from its language's generator.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Draw {
    /// The value lies in `0..bound`: 1000 for `randint(1, 1000)`, 2^31 for `rand()`, 2^53 for a fraction.
    pub bound: u64,
    pub value: u64,
}
