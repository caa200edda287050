//! Finds the way in which an answer differs from the expected text.

use super::compare::{Difference, ExpectedText, Mismatch};
use super::{Fault, Finding, Slip, Stretch, WrittenTo};

pub fn finding(wanted: &ExpectedText<'_>, mismatch: &Mismatch, place: WrittenTo) -> Finding {
    let (expected, actual) = (wanted.text.as_str(), mismatch.actual.as_str());
    let line = |line: &Option<String>| line.as_deref().map(Stretch::start_of);
    let (slip, offsets) = match &mismatch.difference {
        _ if actual.trim().is_empty() && !expected.trim().is_empty() => (Slip::Empty, [0, 0]),
        Difference::Pattern => (Slip::Pattern, [0, 0]),
        Difference::Lines { missing, extra } => (Slip::Lines { missing: line(missing), extra: line(extra) }, [0, 0]),
        Difference::At { expected: one, actual: other } => {
            (slip(expected, actual, wanted.compare.tokens), [*one, *other])
        }
    };
    Finding {
        expected: Some(Stretch::around(expected, offsets[0])),
        actual: Some(Stretch::around(actual, offsets[1])),
        ..Fault::Differs(place, slip).into()
    }
}

/// Names the slip when the two texts prove it.
fn slip(expected: &str, actual: &str, by_tokens: bool) -> Slip {
    let agree_in = |kept: fn(&char) -> bool| expected.chars().filter(kept).eq(actual.chars().filter(kept));
    let is_prose =
        expected.contains(char::is_alphabetic) && expected.contains(' ') && !expected.contains(char::is_numeric);
    match expected {
        "" => Slip::Unwanted,
        _ if expected.to_lowercase() == actual.to_lowercase() => Slip::Capitals,
        _ if !by_tokens && agree_in(|character| !character.is_whitespace()) => Slip::Spacing,
        _ if actual.strip_prefix(expected).is_some_and(|rest| rest.starts_with('\n')) => Slip::MoreAfter,
        _ if actual.strip_suffix(expected).is_some_and(|rest| rest.ends_with(char::is_whitespace)) => Slip::MoreBefore,
        _ if expected.strip_prefix(actual).is_some_and(|rest| rest.starts_with('\n')) => Slip::StopsEarly,
        _ if is_prose && agree_in(|character| !".,!?:;'\"".contains(*character)) => Slip::Punctuation,
        _ => Slip::Other,
    }
}
