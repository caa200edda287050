//! Reads numbers as people print them, and says when two are the same.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// What a `float` loses in a few steps of arithmetic, as a share of the number.
const FLOAT_ERROR: f64 = 1e-6;

static DIGITS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[0-9]+(,[0-9]+)*(\.[0-9]+)?([eE][+-]?[0-9]{1,3}\b)?").expect("it is valid"));
static THOUSANDS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[1-9][0-9]{0,2}(,[0-9]{2,3})*,[0-9]{3}(\.|$)").expect("it is valid"));

/// A number, or a typed word that is printed again.
#[derive(Debug, Clone)]
pub struct Datum {
    /// A number's digits with only a sign, a point and an exponent, or the word in small letters.
    pub text: String,
    value: Option<f64>,
    /// How many decimals it has. Negative when an exponent leaves out the last digits.
    places: i32,
}

/// How well a printed datum stands for the expected one, worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    Wrong,
    /// Only once the decimals are rounded away.
    Rounded,
    Right,
}

/// How far a value may be off, where the exercise says.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tolerance {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

impl PartialEq for Datum {
    fn eq(&self, other: &Self) -> bool {
        // Past this, two whole numbers can be one `f64`.
        let is_long = |it: &Self| it.value.is_none_or(|value| value.abs() > 1e15 && it.places == 0);
        if is_long(self) && is_long(other) { self.text == other.text } else { self.value == other.value }
    }
}

impl Datum {
    pub fn word(text: &str) -> Self {
        Self { text: text.to_lowercase(), value: None, places: 0 }
    }

    fn number(text: String) -> Self {
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
        let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len().min(400) as i32);
        Self { value: text.parse().ok(), places: decimals - exponent.parse().unwrap_or(0), text }
    }

    pub fn value(&self) -> Option<f64> {
        self.value
    }

    pub fn fit(&self, given: &Self, tolerance: Tolerance) -> Agreement {
        let Some((wanted, got)) = self.value.zip(given.value).filter(|_| self != given) else {
            return if self == given { Agreement::Right } else { Agreement::Wrong };
        };
        let is_within = |most: f64| (wanted - got).abs() <= most * (1.0 + 1e-9);
        let allowed = [tolerance.absolute, tolerance.relative.map(|share| share * wanted.abs())];
        if let Some(most) = allowed.into_iter().flatten().reduce(f64::max) {
            return if is_within(most) { Agreement::Right } else { Agreement::Wrong };
        }
        let places = self.places.min(given.places);
        let are_whole = wanted.fract() == 0.0 && got.fract() == 0.0;
        let noise = if are_whole { 0.0 } else { wanted.abs() * FLOAT_ERROR };
        match () {
            () if !are_whole && is_within(noise.min(0.1)) => Agreement::Right,
            () if are_whole && places >= 0 => Agreement::Wrong,
            () if !is_within(0.5 * 10f64.powi(-places) + noise) => Agreement::Wrong,
            () if places > 0 => Agreement::Right,
            () => Agreement::Rounded,
        }
    }
}

/// The numbers in a line. `1,5` may be one or two, and the dash of `is:-5` may be no sign: of such readings the one is
/// taken that has only `likely` numbers.
pub fn numbers(line: &str, likely: &dyn Fn(&Datum) -> bool) -> Vec<(Range<usize>, Datum)> {
    let mut all = Vec::new();
    for found in DIGITS.find_iter(line) {
        let (start, digits, before) = (found.start(), found.as_str(), &line[..found.start()]);
        // The sign of `-$5` stands before the currency.
        let sign = before.trim_end_matches(['$', '£', '€', '₹']);
        let starts_word = |text: &str| !text.ends_with(|it: char| it.is_alphanumeric() || it == ')' || it == '.');
        let lead = match () {
            () if before.strip_suffix('.').is_some_and(starts_word) && !digits.contains(['.', ',']) => "0.",
            () if sign.strip_suffix('-').is_some_and(starts_word) => "-",
            () => "",
        };
        let from = |lead: &str, start: usize| if lead == "-" { sign.len() - 1 } else { start - lead.len().min(1) };
        let whole = |lead: &str, digits: String| {
            vec![(from(lead, start)..found.end(), Datum::number(format!("{lead}{digits}")))]
        };
        let apart = |lead: &str| {
            let parts = digits.split(',').enumerate().scan(start, |at, (index, part)| {
                let (lead, range) = (if index == 0 { lead } else { "" }, *at..*at + part.len());
                *at = range.end + 1;
                Some((from(lead, range.start)..range.end, Datum::number(format!("{lead}{part}"))))
            });
            parts.collect()
        };
        let mut readings: Vec<Vec<_>> = Vec::new();
        readings.extend(THOUSANDS.is_match(digits).then(|| whole(lead, digits.replace(',', ""))));
        readings.push(apart(lead));
        let has_decimal_comma = digits.matches(',').count() == 1 && !digits.contains('.');
        readings.extend(has_decimal_comma.then(|| whole(lead, digits.replace(',', "."))));
        readings.extend((sign.ends_with(":-") || sign.ends_with("--") || lead == "0.").then(|| apart("")));
        let chosen = (readings.len() > 1).then(|| readings.iter().position(|it| it.iter().all(|(_, it)| likely(it))));
        all.extend(readings.swap_remove(chosen.flatten().unwrap_or(0)));
    }
    all
}
