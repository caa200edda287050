//! How much of a submission is read.

/// For all of a submission's files together, unpacked.
pub const MAX_BYTES: u64 = 64 << 20;
pub const MAX_FILES: usize = 5000;
pub const MAX_DEPTH: usize = 32;
pub const MAX_NESTED_ZIPS: usize = 4;
/// The longest file name that Linux file systems take, and a path that leaves room for a work folder before it.
pub const MAX_NAME_BYTES: usize = 255;
pub const MAX_PATH_BYTES: usize = 2048;
/// How many of one submission's programs are tried.
pub const MAX_PROGRAMS: usize = 5;
