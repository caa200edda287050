//! Decides whether an answer, already free of prompts, matches the expected text.
//!
//! Start at [`ExpectedText`].

use std::borrow::Cow;

use regex::{Regex, RegexBuilder};
use unicode_normalization::UnicodeNormalization;

use super::pieces::pieces;
use super::screen::{screen, spelled_out};
use crate::common::pair_up;
use crate::exercise::{Compare, Pattern};

/// Stands, on both sides, for what a mask matched.
const MASKED: &str = "[…]";

/// An expected text, ready to be compared with any number of answers.
pub struct ExpectedText<'a> {
    /// As it is compared.
    pub text: String,
    pub compare: &'a Compare,
    pattern: Option<Regex>,
}

/// How an answer fails to match.
#[derive(Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// The answer as it was compared.
    pub actual: String,
    pub difference: Difference,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Difference {
    /// The offsets at which the two texts part.
    At { expected: usize, actual: usize },
    /// With lines in any order: one that is lacking, and one that is not wanted.
    Lines { missing: Option<String>, extra: Option<String> },
    /// The regular expression does not match.
    Pattern,
}

/// Output as text: what a person saw, or under `exact` every character but the colours.
pub fn readable<'a>(bytes: &'a [u8], compare: &Compare) -> Cow<'a, str> {
    if !compare.exact {
        screen(bytes)
    } else if bytes.contains(&b'\x1b') {
        anstream::adapter::strip_str(&spelled_out(bytes)).to_string().into()
    } else {
        spelled_out(bytes)
    }
}

impl<'a> ExpectedText<'a> {
    pub fn new(expected: &[u8], compare: &'a Compare) -> Self {
        let expected = readable(expected, compare);
        if !compare.regex {
            return Self { text: prepared(&expected, compare), compare, pattern: None };
        }
        let text = if compare.exact { expected.into_owned() } else { tidied(&expected) };
        let whole = format!(r"\A(?:{text})\z");
        let pattern = RegexBuilder::new(&whole).multi_line(true).case_insensitive(compare.ignore_case).build().ok();
        Self { text, compare, pattern }
    }

    pub fn mismatch(&self, answer: &str) -> Option<Mismatch> {
        let actual = prepared(answer, self.compare);
        let difference = match &self.pattern {
            Some(pattern) => (!pattern.is_match(&actual)).then_some(Difference::Pattern),
            None if self.text == actual => None,
            None if self.compare.any_order => unmatched_lines(&self.text, &actual, self.compare),
            None => first_difference(&self.text, &actual, self.compare),
        };
        difference.map(|difference| Mismatch { actual, difference })
    }
}

fn prepared(text: &str, compare: &Compare) -> String {
    let mut text = Cow::Borrowed(text);
    if !compare.exact && !text.is_ascii() {
        text = text.nfc().collect::<String>().into();
    }
    if let Some(pattern) = &compare.select {
        text = selected(&text, pattern).into();
    }
    for mask in &compare.mask {
        text = mask.regex().replace_all(&text, MASKED).into_owned().into();
    }
    if compare.ignore_blank_lines {
        text = text.split_inclusive('\n').filter(|line| !line.trim().is_empty()).collect::<String>().into();
    }
    if compare.exact { text.into_owned() } else { tidied(&text) }
}

/// Without trailing spaces, surrounding blank lines or a final line break.
fn tidied(text: &str) -> String {
    let mut tidy = String::with_capacity(text.len());
    for line in text.lines().map(str::trim_end).skip_while(|line| line.is_empty()) {
        tidy.push_str(line);
        tidy.push('\n');
    }
    tidy.truncate(tidy.trim_end().len());
    tidy
}

fn selected(text: &str, pattern: &Pattern) -> String {
    let has_groups = pattern.regex().captures_len() > 1;
    let mut kept = String::new();
    for found in pattern.regex().captures_iter(text) {
        let parts: Vec<_> = found.iter().skip(has_groups.into()).flatten().map(|part| part.as_str()).collect();
        kept += &parts.join(" ");
        kept.push('\n');
    }
    kept
}

fn first_difference(expected: &str, actual: &str, compare: &Compare) -> Option<Difference> {
    let (mut wanted, mut given) = (pieces(expected, compare), pieces(actual, compare));
    loop {
        match (wanted.next(), given.next()) {
            (None, None) => return None,
            (Some(wanted), Some(given)) if wanted.accepts(&given, compare) => {}
            (wanted, given) => {
                return Some(Difference::At {
                    expected: wanted.map_or(expected.len(), |piece| piece.offset),
                    actual: given.map_or(actual.len(), |piece| piece.offset),
                });
            }
        }
    }
}

/// Sorts both sides by the same measure as they are compared, and walks them together.
fn unmatched_lines(expected: &str, actual: &str, compare: &Compare) -> Option<Difference> {
    let order = |one: &str, other: &str| {
        let pairs = pieces(one, compare).zip(pieces(other, compare));
        let unequal = pairs.map(|(one, other)| one.order(&other, compare)).find(|order| order.is_ne());
        unequal.unwrap_or_else(|| pieces(one, compare).count().cmp(&pieces(other, compare).count()))
    };
    let sorted = |text| {
        let mut lines: Vec<&str> = str::split(text, '\n').filter(|line| compare.exact || !line.is_empty()).collect();
        lines.sort_by(|one, other| order(one, other));
        lines
    };
    let (wanted, given) = (sorted(expected), sorted(actual));
    // Numbers that are within the tolerance of each other may sort either way.
    if pair_up(&wanted, &given, |one, other| first_difference(one, other, compare).is_none()) {
        return None;
    }
    let [mut wanted, mut given] = [wanted, given].map(|lines| lines.into_iter().peekable());
    let (mut missing, mut extra) = (None, None);
    while let (Some(&one), Some(&other)) = (wanted.peek(), given.peek()) {
        if first_difference(one, other, compare).is_none() {
            wanted.next();
            given.next();
        } else if order(one, other).is_lt() {
            missing = missing.or(wanted.next());
        } else {
            extra = extra.or(given.next());
        }
    }
    let [missing, extra] = [missing.or(wanted.next()), extra.or(given.next())].map(|line| line.map(str::to_owned));
    (missing.is_some() || extra.is_some()).then_some(Difference::Lines { missing, extra })
}
