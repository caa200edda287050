//! Splits a text into the units that a comparison weighs: characters, numbers or words.

use std::cmp::Ordering;

use crate::exercise::Compare;

pub struct Piece<'a> {
    pub offset: usize,
    text: &'a str,
    /// Its value, when it is a number and the comparison has a tolerance.
    number: Option<f64>,
}

pub fn pieces<'a>(text: &'a str, compare: &'a Compare) -> impl Iterator<Item = Piece<'a>> {
    let tolerant = compare.absolute_tolerance.is_some() || compare.relative_tolerance.is_some();
    let mut offset = 0;
    std::iter::from_fn(move || {
        if compare.tokens && !compare.exact {
            offset = text.len() - text[offset..].trim_start_matches(is_space).len();
        }
        let rest = &text[offset..];
        let first = rest.chars().next()?;
        let length = if compare.tokens && !is_space(first) {
            rest.find(is_space).unwrap_or(rest.len())
        } else if tolerant {
            number_length(text, offset).max(first.len_utf8())
        } else {
            first.len_utf8()
        };
        let text = &rest[..length];
        let number = tolerant.then(|| text.parse::<f64>().ok().filter(|value| value.is_finite())).flatten();
        offset += length;
        Some(Piece { offset: offset - length, text, number })
    })
}

/// White space as C knows it.
fn is_space(character: char) -> bool {
    character.is_ascii_whitespace() || character == '\x0b'
}

/// The length of the decimal number that starts at `offset`, or 0. A dash after a word is no sign.
pub fn number_length(text: &str, offset: usize) -> usize {
    let bytes = text.as_bytes();
    let digits_from = |start: usize| bytes.iter().skip(start).take_while(|byte| byte.is_ascii_digit()).count();
    let signed = bytes[offset] == b'-' && !bytes[..offset].last().is_some_and(u8::is_ascii_alphanumeric);
    let start = offset + usize::from(signed);
    let mut end = start + digits_from(start);
    if bytes.get(end) == Some(&b'.') && digits_from(end + 1) > 0 {
        end += 1 + digits_from(end + 1);
    }
    if end == start {
        return 0;
    }
    if matches!(bytes.get(end), Some(b'e' | b'E')) {
        let exponent = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
        if digits_from(exponent) > 0 {
            end = exponent + digits_from(exponent);
        }
    }
    end - offset
}

/// Whether a number meets either of the comparison's tolerances.
pub fn is_close(expected: f64, actual: f64, compare: &Compare) -> bool {
    let error = (expected - actual).abs();
    // 3.15 is within 0.01 of 3.14, though not as binary fractions. Contest judges allow no such slack.
    let slack = if compare.tokens { 1.0 } else { 1.0 + 1e-9 };
    compare.absolute_tolerance.is_some_and(|tolerance| error <= tolerance * slack)
        || compare.relative_tolerance.is_some_and(|tolerance| error <= tolerance * slack * expected.abs())
}

impl Piece<'_> {
    pub fn accepts(&self, given: &Self, compare: &Compare) -> bool {
        match (self.number, given.number) {
            (Some(expected), Some(actual)) => is_close(expected, actual, compare),
            _ => self.text == given.text || self.order(given, compare).is_eq(),
        }
    }

    pub fn order(&self, other: &Self, compare: &Compare) -> Ordering {
        match (self.number, other.number) {
            (Some(one), Some(other)) => one.total_cmp(&other),
            (None, None) if compare.ignore_case => {
                let folded = |text| str::chars(text).flat_map(char::to_lowercase);
                folded(self.text).cmp(folded(other.text))
            }
            (None, None) => self.text.cmp(other.text),
            (one, other) => one.is_some().cmp(&other.is_some()),
        }
    }
}
