//! What the templates can do to a text.

use std::fmt::Display;

use askama::filters::{Html, Safe, escape};

use crate::common::safe_text;

/// Spells out the characters that a browser would hide or obey.
#[askama::filter_fn]
pub fn plain(text: impl Display, _: &dyn askama::Values) -> askama::Result<String> {
    Ok(safe_text(&text.to_string()).into_owned())
}

/// The same for a sentence, in which backticks stand around code.
#[askama::filter_fn]
pub fn prose(text: impl Display, _: &dyn askama::Values) -> askama::Result<Safe<String>> {
    let escaped = escape(safe_text(&text.to_string()), Html)?.to_string();
    let pieces: Vec<_> = escaped.split('`').collect();
    let piece = |(at, text): (usize, &&str)| match at % 2 {
        0 => (*text).into(),
        _ if at + 1 == pieces.len() => format!("`{text}"),
        _ => format!("<code>{text}</code>"),
    };
    Ok(Safe(pieces.iter().enumerate().map(piece).collect()))
}
