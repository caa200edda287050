//! Compares two values as a program's language does, and writes them as it would.

use serde_json::Value;

use super::pieces::is_close;
use crate::common::pair_up;
use crate::exercise::Compare;
use crate::exercise::value::{Tagged, UNREPRESENTABLE, recorded, sorted, untagged};
use crate::language::Language;

/// How far apart two fractions may be and still differ only by the order in which they were worked out.
const ROUNDING: f64 = 1e-9;

/// A value as a program in this language would write it.
pub fn literal(value: &Value, language: &dyn Language) -> String {
    let [nothing, yes, no] = language.null_true_false();
    let listed = |items: &[Value]| Vec::from_iter(items.iter().map(|item| literal(item, language))).join(",");
    let paired = |pairs: Vec<[&Value; 2]>| {
        // In one order, so that two tables can be read side by side.
        let mut pairs: Vec<_> = pairs.into_iter().map(|pair| pair.map(|it| literal(it, language)).join(":")).collect();
        pairs.sort();
        format!("{{{}}}", pairs.join(","))
    };
    match Tagged::of(value) {
        Tagged::Tuple(items) => format!("({}{})", listed(items), if items.len() == 1 { "," } else { "" }),
        Tagged::Set([]) => "an empty set".into(),
        Tagged::Set(items) => format!("{{{}}}", listed(&sorted(items.into()))),
        Tagged::Array(items) => format!("array([{}])", listed(items)),
        Tagged::Map(pairs) => paired(pairs.iter().map(|pair| [&pair[0], &pair[1]]).collect()),
        Tagged::Number(number) => number.to_string(),
        Tagged::Object(text) => text.into(),
        Tagged::Plain(Value::Null) => nothing.into(),
        Tagged::Plain(Value::Bool(truth)) => if *truth { yes } else { no }.into(),
        Tagged::Plain(Value::Array(items)) => format!("[{}]", listed(items)),
        Tagged::Plain(Value::Object(table)) => match table.get(UNREPRESENTABLE) {
            Some(text) => plain(text),
            None => {
                let keys: Vec<_> = table.keys().map(|key| Value::from(&**key)).collect();
                paired(keys.iter().zip(table.values()).map(Into::into).collect())
            }
        },
        Tagged::Plain(other) => other.to_string(),
    }
}

/// A value as printing it shows it.
pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| untagged(value).to_string(), str::to_owned)
}

/// The first place where two values part.
pub struct Parting {
    /// The indices and keys that lead there, innermost first.
    pub path: Vec<Value>,
    /// `None` where one of them has nothing there.
    pub expected: Option<Value>,
    pub actual: Option<Value>,
}

impl Parting {
    /// An object of the program's own class prints in other words than the expected one, and so may be right.
    pub fn is_in_wording(&self) -> bool {
        let wording = |value: &Option<Value>| match Tagged::of(value.as_ref()?) {
            Tagged::Object(text) => Some(text.replace(|it: char| it.is_ascii_digit() || it == '-', "")),
            _ => None,
        };
        self.actual.as_ref().is_some_and(|actual| actual["is_own"] == true)
            && wording(&self.expected).is_some_and(|expected| Some(expected) != wording(&self.actual))
    }
}

#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    pub compare: &'a Compare,
    /// A list is no tuple, and the key `"1"` is not `1`, even where the expected value has no tag to say so.
    pub is_strict: bool,
    /// The program's language has such types at all.
    pub has_tuples: bool,
    pub has_only_text_keys: bool,
}

impl Comparison<'_> {
    pub fn parting(self, expected: &Value, actual: &Value) -> Option<Parting> {
        let here =
            || Some(Parting { path: Vec::new(), expected: Some(expected.clone()), actual: Some(actual.clone()) });
        let is_lenient = !self.is_strict || !self.has_tuples;
        match (Tagged::of(expected), Tagged::of(actual)) {
            _ if expected.get(UNREPRESENTABLE).is_some() => {
                here().filter(|_| expected[UNREPRESENTABLE] != actual[UNREPRESENTABLE])
            }
            (_, Tagged::Number(number)) => self.parting(expected, number),
            (Tagged::Set(ones), Tagged::Set(others)) => here().filter(|_| !self.have_same_items(ones, others)),
            (Tagged::Map(ones), Tagged::Map(others)) => self.by_key(pairs(ones), pairs(others)),
            (Tagged::Object(one), Tagged::Object(other)) => here().filter(|_| one != other),
            (Tagged::Plain(Value::Object(ones)), Tagged::Plain(Value::Object(others))) => {
                let entries = |table: &serde_json::Map<_, Value>| {
                    table.iter().map(|(key, it)| (Value::from(String::clone(key)), it.clone())).collect()
                };
                self.by_key(entries(ones), entries(others))
            }
            (Tagged::Map(_), Tagged::Plain(Value::Object(_))) if self.has_only_text_keys => {
                self.parting(&untagged(expected), actual)
            }
            (Tagged::Plain(Value::Object(_)), Tagged::Map(_)) if !self.is_strict || self.has_only_text_keys => {
                self.parting(expected, &untagged(actual))
            }
            (Tagged::Plain(Value::Array(ones)), Tagged::Set(others)) if !self.is_strict && !self.has_tuples => {
                self.as_lists(ones, others)
            }
            (Tagged::Plain(Value::Array(ones)), Tagged::Tuple(others)) if is_lenient => self.as_lists(ones, others),
            (Tagged::Tuple(ones), Tagged::Plain(Value::Array(others))) if !self.has_tuples => {
                self.as_lists(ones, others)
            }
            (Tagged::Tuple(ones), Tagged::Tuple(others)) => self.as_lists(ones, others),
            (one @ Tagged::Array(_), other) | (one, other @ Tagged::Array(_)) => {
                items(one).zip(items(other)).map_or_else(here, |(ones, others)| self.as_lists(ones, others))
            }
            (Tagged::Plain(Value::Array(ones)), Tagged::Plain(Value::Array(others))) => self.as_lists(ones, others),
            _ => here().filter(|_| !self.is_same_scalar(expected, actual)),
        }
    }

    fn is_same_scalar(self, expected: &Value, actual: &Value) -> bool {
        match (expected, actual) {
            (Value::Number(one), Value::Number(other)) if one != other => {
                one.as_f64().zip(other.as_f64()).is_some_and(|(expected, actual)| {
                    let whole = expected.fract() == 0.0 && actual.fract() == 0.0;
                    let slack = if whole { 0.0 } else { ROUNDING * expected.abs().max(ROUNDING.sqrt()) };
                    is_close(expected, actual, self.compare)
                        || ((one.is_f64() || other.is_f64()) && (expected - actual).abs() <= slack)
                })
            }
            (Value::String(one), Value::String(other)) if self.compare.ignore_case => {
                one.to_lowercase() == other.to_lowercase()
            }
            _ => expected == actual,
        }
    }

    fn as_lists(self, ones: &[Value], others: &[Value]) -> Option<Parting> {
        if self.compare.any_order {
            let whole = || Parting { path: Vec::new(), expected: Some(ones.into()), actual: Some(others.into()) };
            return (!self.have_same_items(ones, others)).then(whole);
        }
        (0..ones.len().max(others.len())).find_map(|at| self.at(at.into(), ones.get(at), others.get(at)))
    }

    /// Equal items need not sort alike, since they may differ in rounding, capitals or the order of their keys.
    fn have_same_items(self, ones: &[Value], others: &[Value]) -> bool {
        let [ones, others] = [ones, others].map(|items| sorted(items.iter().map(recorded).collect()));
        pair_up(&ones, &others, |one, other| self.parting(one, other).is_none())
    }

    fn by_key(self, ones: Vec<(Value, Value)>, others: Vec<(Value, Value)>) -> Option<Parting> {
        // `2` and `2.0` are one key.
        let name = |key: &Value| match key.as_f64() {
            Some(number) if key.is_f64() => number.to_string(),
            _ => recorded(key).to_string(),
        };
        let mut left: std::collections::BTreeMap<_, _> = others.iter().map(|entry| (name(&entry.0), entry)).collect();
        let differs =
            ones.iter().find_map(|(key, one)| self.at(key.clone(), Some(one), left.remove(&name(key)).map(|it| &it.1)));
        differs.or_else(|| left.pop_first().and_then(|(_, (key, other))| self.at(key.clone(), None, Some(other))))
    }

    fn at(self, step: Value, expected: Option<&Value>, actual: Option<&Value>) -> Option<Parting> {
        let mut parting = match expected.zip(actual) {
            Some((expected, actual)) => self.parting(expected, actual)?,
            None => Parting { path: Vec::new(), expected: expected.cloned(), actual: actual.cloned() },
        };
        parting.path.push(step);
        Some(parting)
    }
}

fn items(value: Tagged<'_>) -> Option<&[Value]> {
    match value {
        Tagged::Tuple(items) | Tagged::Array(items) => Some(items),
        Tagged::Plain(Value::Array(items)) => Some(items),
        _ => None,
    }
}

fn pairs(pairs: &[Value]) -> Vec<(Value, Value)> {
    pairs.iter().map(|pair| (pair[0].clone(), pair[1].clone())).collect()
}
