//! Puts a grade into words for its reader.
//!
//! Start at [`WordedGrade`], which every format is written from. Each format has a file, and is listed in [`FORMATS`].

mod classroom50;
pub mod excerpt;
mod explanation;
mod format;
mod github;
mod gradescope;
pub mod json;
mod junit;
mod layout;
mod mistake;
mod platform;
mod safe;
mod text;
mod worded;
mod wording;

pub use explanation::Explanation;
pub use format::{Format, Report};
pub use layout::describe;
pub use mistake::{MistakeKind, same_mistake};
pub use safe::{safe_line, safe_text};
pub use worded::{Reader, WordedCase, WordedGrade};

/// Every value of `--format`. The first is the default.
pub static FORMATS: &[Format] =
    &[text::FORMAT, json::FORMAT, junit::FORMAT, gradescope::FORMAT, github::FORMAT, classroom50::FORMAT];
