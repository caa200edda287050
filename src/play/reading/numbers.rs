//! Finds the numbers in a line, however they are written.

use std::ops::Range;

const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve \
                     thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
/// The zeros of ASCII, Arabic, Persian, Devanagari, Bengali, Thai and full-width digits.
const ZEROS: [char; 7] = ['0', '\u{660}', '\u{6f0}', '\u{966}', '\u{9e6}', '\u{e50}', '\u{ff10}'];

#[derive(Debug, Clone, PartialEq)]
pub struct Number {
    pub span: Range<usize>,
    /// Never empty. `1.000` is a thousand or one.
    pub values: Vec<Value>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Value {
    pub size: f64,
    /// What its last digit is worth.
    pub step: f64,
}

impl Number {
    pub fn is_negative(&self, text: &str) -> bool {
        text[..self.span.start]
            .strip_suffix('-')
            .is_some_and(|before| before.is_empty() || before.ends_with([' ', '\n', '(']))
    }

    pub fn whole(&self) -> Option<u64> {
        self.values.iter().find(|value| value.size.fract() == 0.0 && value.size < 1e5).map(|value| value.size as u64)
    }
}

/// The likeliest value of each number in a text, with its sign. Words count only where there are no digits.
pub fn values(text: &str) -> Vec<f64> {
    let (text, mut values) = (text.to_lowercase(), Vec::new());
    let has_digits = |text: &str| text.chars().any(|it| digit(it).is_some());
    for number in numbers(&text).iter().filter(|it| has_digits(&text[it.span.clone()]) || !has_digits(&text)) {
        let value = if text[number.span.clone()].contains('.') { number.values.last() } else { number.values.first() };
        values.extend(value.map(|value| if number.is_negative(&text) { -value.size } else { value.size }));
    }
    values
}

/// `line` is in lower case.
pub fn numbers(line: &str) -> Vec<Number> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(first) = line[at..].chars().next() {
        let rest = &line[at..];
        // The end of `20,10,5,1` is no decimal.
        let in_list = found.last().is_some_and(|last: &Number| &line[last.span.end..at] == ",");
        let number = match digit(first) {
            Some(_) if in_list => in_digits(&rest[..digits(rest).1]),
            Some(_) => in_digits(rest),
            None => in_words(rest),
        };
        let length = number.as_ref().map_or_else(|| word_length(rest).max(first.len_utf8()), |(length, _)| *length);
        found.extend(number.map(|(_, values)| Number { span: at..at + length, values }));
        at += length;
    }
    found
}

fn digit(character: char) -> Option<char> {
    ZEROS.iter().find_map(|&zero| char::from_digit(u32::from(character).checked_sub(zero.into())?, 10))
}

/// The digits that a text starts with, in ASCII, and their length in it.
fn digits(text: &str) -> (String, usize) {
    let length = text.find(|character| digit(character).is_none()).unwrap_or(text.len());
    (text[..length].chars().filter_map(digit).collect(), length)
}

fn in_digits(text: &str) -> Option<(usize, Vec<Value>)> {
    let (first, first_length) = digits(text);
    let (mut groups, mut length) = (vec![(' ', first)], first_length);
    while let Some(mark) = text[length..].chars().next() {
        let (group, size) = digits(&text[length + mark.len_utf8()..]);
        let joins = match mark {
            '.' | ',' | '\u{66b}' => size > 0,
            '\'' | '’' | '_' | '\u{a0}' | '\u{202f}' | '\u{66c}' => group.len() == 3,
            ' ' => group.len() == 3 && group.starts_with('0') && length == 1,
            _ => false,
        };
        if !joins || groups.len() > 6 {
            break;
        }
        groups.push((mark, group));
        length += mark.len_utf8() + size;
    }
    let grouped = |groups: &[(char, String)]| {
        let is_thousands = |(mark, group): &(char, String)| group.len() == 3 && *mark == groups[1].0;
        let is_grouped = groups.len() == 1 || (groups[0].1.len() <= 3 && groups[1..].iter().all(is_thousands));
        is_grouped.then(|| groups.iter().map(|(_, group)| group.as_str()).collect::<String>().parse::<f64>().ok())?
    };
    let mut values = Vec::from_iter(grouped(&groups).map(|size| Value { size, step: 1.0 }));
    if let [whole @ .., ('.' | ',' | '\u{66b}', decimals)] = &groups[..]
        && let (Some(whole), Ok(fraction)) = (grouped(whole), format!("0.{decimals}").parse::<f64>())
    {
        values.push(Value { size: whole + fraction, step: 0.1f64.powf(decimals.len() as f64) });
    }
    if values.is_empty() {
        // A list, such as `100,50,20`.
        return Some((first_length, vec![Value { size: groups[0].1.parse().ok()?, step: 1.0 }]));
    }
    if let Some((exponent, size)) = exponent(&text[length..]) {
        let scale = 10f64.powi(exponent);
        values = values.iter().map(|value| Value { size: value.size * scale, step: value.step * scale }).collect();
        length += size;
    }
    Some((length, values))
}

fn exponent(text: &str) -> Option<(i32, usize)> {
    let rest = text.strip_prefix('e')?;
    let length = usize::from(rest.starts_with(['+', '-']));
    let length = length + digits(&rest[length..]).1;
    Some((rest[..length].parse().ok()?, length + 1))
}

fn word_length(text: &str) -> usize {
    text.find(|character: char| !character.is_alphabetic()).unwrap_or(text.len())
}

/// An English number below a million, such as `four hundred and thirty-seven`.
fn in_words(text: &str) -> Option<(usize, Vec<Value>)> {
    let (mut total, mut room, mut length, mut at) = (0, 100, 0, 0);
    loop {
        let word = &text[at..at + word_length(&text[at..])];
        let position = |list: &str| list.split(' ').position(|known| known == word);
        match (position(SMALL).or_else(|| Some(20 + 10 * position(TENS)?)), word) {
            (Some(part), _) if part < room => (total, room) = (total + part, if part >= 20 { 10 } else { 0 }),
            (_, "hundred") if total % 1000 < 20 => {
                (total, room) = (total / 1000 * 1000 + (total % 1000).max(1) * 100, 100);
            }
            (_, "thousand") if total < 1000 => (total, room) = (total.max(1) * 1000, 100),
            (_, "and") if length > 0 && room == 100 => {}
            _ => break,
        }
        at += word.len();
        if word != "and" {
            length = at;
        }
        if !text[at..].starts_with([' ', '-']) {
            break;
        }
        at += 1;
    }
    (length > 0).then(|| (length, vec![Value { size: total as f64, step: 1.0 }]))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn amounts_are_read_however_they_are_written() {
        let samples: [(&str, &[u64]); 9] = [
            ("$1,000 or 1.000 € or 1 000 or 1'000", &[1000; 4]),
            ("$437.00, 437,00 €, $1,000.00.", &[437, 437, 1000]),
            ("bills: 100,50,20,10,5,1", &[100, 50, 20, 10, 5, 1]),
            ("round 3 437 coins", &[3, 437]),
            ("(3/10) pay 12.", &[3, 10, 12]),
            ("four hundred and thirty-seven dollars and one thousand", &[437, 1000]),
            ("someone often has ten and two", &[10, 2]),
            ("金貨４３７枚", &[437]),
            ("12.5 coins", &[]),
        ];
        for (line, amounts) in samples {
            assert_eq!(numbers(line).iter().filter_map(Number::whole).collect::<Vec<_>>(), amounts, "{line}");
        }
    }

    #[test]
    fn values_have_their_signs_and_decimals() {
        assert_eq!(values("Player one: 9-4, then -3 and 2.375 of 1,000"), [9.0, 4.0, -3.0, 2.375, 1000.0]);
        assert_eq!(values("You rolled a Six."), [6.0]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 256, ..crate::common::seeded_properties() })]

        #[test]
        fn any_text_gives_numbers_in_order(line in "([0-9.,' e+٣é-]|one|hundred|and|thousand){0,40}") {
            let found = numbers(&line);
            prop_assert!(found.iter().all(|number| line.get(number.span.clone()).is_some() && !number.values.is_empty()));
            prop_assert!(found.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start));
        }
    }
}
