//! Words the way in which an answer differs from the expected text.

use super::compare::{Difference, Mismatch, Wanted};
use super::excerpt::{around, head};
use super::{Finding, Position};

/// The mistake of an answer that differs in no way that has a name.
pub const WRONG_ANSWER: &str = "wrong answer";

pub fn finding(wanted: &Wanted<'_>, mismatch: &Mismatch) -> Finding {
    let (expected, actual) = (wanted.text.as_str(), mismatch.actual.as_str());
    let quoted = |line: &String| format!("`{}`", head(line));
    let plain = |mistake, message: String| Finding {
        expected: Some(head(expected)),
        actual: Some(head(actual)),
        ..Finding::new(mistake, message)
    };
    match &mismatch.difference {
        _ if actual.trim().is_empty() && !expected.trim().is_empty() => {
            plain("printed nothing", "Your program printed nothing as its answer.".into())
        }
        Difference::Pattern => plain(WRONG_ANSWER, "The answer does not fit the expected pattern.".into()),
        Difference::Lines { missing, extra } => {
            let missing = missing.iter().map(|line| format!("The line {} is missing.", quoted(line)));
            let extra = extra.iter().map(|line| format!("The line {} should not be there.", quoted(line)));
            plain(WRONG_ANSWER, missing.chain(extra).collect::<Vec<_>>().join(" ") + " The order does not matter.")
        }
        &Difference::At { expected: expected_offset, actual: actual_offset } => {
            let (mistake, mut message) = kind(expected, actual, wanted.compare.tokens);
            let (expected_part, expected_place) = around(expected, position(expected, expected_offset));
            let (actual_part, actual_place) = around(actual, position(actual, actual_offset));
            let aligned = expected_place == actual_place;
            if !aligned {
                let word =
                    |text: &str| text.split_whitespace().next().map_or("nothing".into(), |word| quoted(&word.into()));
                let (wanted, given) = (word(&expected[expected_offset..]), word(&actual[actual_offset..]));
                message += &format!(" Where {wanted} was expected, there is {given}.");
            }
            Finding {
                expected: Some(expected_part),
                actual: Some(actual_part),
                difference: aligned.then_some(actual_place),
                ..Finding::new(mistake, message)
            }
        }
    }
}

/// A checker's refusal, with its reason if it gave one.
pub fn rejected(objection: &str) -> Finding {
    Finding::new(WRONG_ANSWER, format!("The answer was not accepted. {}", head(objection.trim())).trim_end())
}

fn position(text: &str, offset: usize) -> Position {
    let before = &text[..offset];
    let line_start = before.rfind('\n').map_or(0, |end| end + 1);
    Position { line: before.matches('\n').count() + 1, character: before[line_start..].chars().count() + 1 }
}

/// Names the mistake when the two texts prove it.
fn kind(expected: &str, actual: &str, by_tokens: bool) -> (&'static str, String) {
    let agree_in = |kept: fn(&char) -> bool| expected.chars().filter(kept).eq(actual.chars().filter(kept));
    let has_words = expected.contains(char::is_alphabetic) && expected.contains(' ');
    let (mistake, message) = if expected.is_empty() {
        ("extra output", "Your program should print no answer here.")
    } else if expected.to_lowercase() == actual.to_lowercase() {
        ("capital letters", "The answer differs only in capital and small letters.")
    } else if !by_tokens && agree_in(|character| !character.is_whitespace()) {
        ("spacing", "The answer differs only in its spaces or line breaks.")
    } else if actual.strip_prefix(expected).is_some_and(|rest| rest.starts_with('\n')) {
        ("extra output", "Your program printed the right answer, and then more. Print only what is asked for.")
    } else if actual.strip_suffix(expected).is_some_and(|rest| rest.ends_with(char::is_whitespace)) {
        ("extra output", "Your program printed something else before the answer. Print only what is asked for.")
    } else if expected.strip_prefix(actual).is_some_and(|rest| rest.starts_with('\n')) {
        ("missing output", "The answer starts right, but stops too soon.")
    } else if has_words
        && !expected.contains(char::is_numeric)
        && agree_in(|character| !".,!?:;'\"".contains(*character))
    {
        ("punctuation", "The answer differs only in its punctuation.")
    } else {
        (WRONG_ANSWER, "The answer is not the expected one.")
    };
    (mistake, message.to_owned())
}
