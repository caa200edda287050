//! Turns a file, a folder or a zip into a [`Source`]: what was handed in, and in which language.
//!
//! Start at [`Source::open_with`]. The files are first read into an [`Upload`], within the limits. The upload is
//! then tidied, and the file where the program starts is picked. Last come the files that the exercise provides.
//! Nothing here writes to disk.

mod copies;
mod entry;
mod error;
mod imported;
mod layout;
mod limits;
pub mod names;
mod neighbours;
mod parts;
mod provided;
mod replaced;
mod source;
mod tidy;
mod upload;
mod wanted;

pub use entry::Start;
pub use error::{Problem, SubmissionError};
pub use imported::{fingerprint, imported_by};
pub use limits::{MAX_BYTES, MAX_DEPTH, MAX_FILES, MAX_NESTED_ZIPS, MAX_PROGRAMS};
pub use source::Source;
pub use upload::Upload;
pub use wanted::Wanted;
