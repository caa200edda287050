//! What the templates can do to a text.

use std::fmt::Display;

use crate::report::safe_text;

/// Spells out the characters that a browser would hide or obey.
#[askama::filter_fn]
pub fn plain(text: impl Display, _: &dyn askama::Values) -> askama::Result<String> {
    Ok(safe_text(&text.to_string()).into_owned())
}
