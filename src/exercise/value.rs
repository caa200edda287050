//! Arguments and results of functions. They are JSON, with a tag for what JSON cannot tell apart.

use serde_json::{Value, json};

/// The text by which version 1 of the format knew whatever it had no form for.
pub const UNREPRESENTABLE: &str = "unrepresentable";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Tagged<'a> {
    Tuple(&'a [Value]),
    Set(&'a [Value]),
    /// One of numpy's, which equals a list and a tuple alike.
    Array(&'a [Value]),
    /// Pairs of a key and a value, where some key is no text.
    Map(&'a [Value]),
    /// A number of a type of its own, such as a `Decimal`.
    Number(&'a Value),
    /// What an object shows of itself, or else only its type.
    Object(&'a str),
    Plain(&'a Value),
}

impl<'a> Tagged<'a> {
    pub fn of(value: &'a Value) -> Self {
        let tag = value.as_object().and_then(|table| table.iter().find(|(key, _)| key.starts_with('$')));
        match tag.map(|(key, inner)| (key.as_str(), inner)) {
            Some(("$tuple", Value::Array(items))) => Self::Tuple(items),
            Some(("$set", Value::Array(items))) => Self::Set(items),
            Some(("$array", Value::Array(items))) => Self::Array(items),
            Some(("$map", Value::Array(pairs))) => Self::Map(pairs),
            Some(("$number", number)) => Self::Number(number),
            Some(("$object", Value::String(text))) => Self::Object(text),
            _ => Self::Plain(value),
        }
    }
}

/// The value as a language sees it that has only lists, and tables whose keys are text.
pub fn untagged(value: &Value) -> Value {
    match Tagged::of(value) {
        Tagged::Tuple(items) | Tagged::Set(items) | Tagged::Array(items) => items.iter().map(untagged).collect(),
        Tagged::Map(pairs) => pairs.iter().map(|pair| (key_text(&pair[0]), untagged(&pair[1]))).collect(),
        Tagged::Number(number) => number.clone(),
        Tagged::Object(text) => json!({ UNREPRESENTABLE: text }),
        Tagged::Plain(value) => map_parts(value, untagged),
    }
}

/// The value as an exercise holds it: the same for every run, and with no tag that makes no difference.
pub fn recorded(value: &Value) -> Value {
    let all = |items: &[Value]| Vec::from_iter(items.iter().map(recorded));
    match Tagged::of(value) {
        Tagged::Tuple(items) => json!({ "$tuple": all(items) }),
        Tagged::Array(items) => json!({ "$array": all(items) }),
        Tagged::Set(items) => json!({ "$set": sorted(all(items)) }),
        Tagged::Map(pairs) => json!({ "$map": sorted(all(pairs)) }),
        Tagged::Number(number) => number.clone(),
        Tagged::Object(text) => json!({ "$object": text }),
        Tagged::Plain(value) => map_parts(value, recorded),
    }
}

/// Numbers by size, and all else by its JSON.
pub fn sorted(mut values: Vec<Value>) -> Vec<Value> {
    fn first_number(value: &Value) -> Option<f64> {
        value.as_f64().or_else(|| first_number(value.get(0).or(value.get("$tuple"))?))
    }
    // A float's bits, made to sort as it does.
    let rank = |number: f64| if number < 0.0 { !number.to_bits() } else { number.abs().to_bits() | 1 << 63 };
    values.sort_by_cached_key(|value| (first_number(value).map(rank), value.to_string()));
    values
}

fn key_text(key: &Value) -> String {
    key.as_str().map_or_else(|| key.to_string(), String::from)
}

fn map_parts(value: &Value, change: fn(&Value) -> Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(change).collect(),
        Value::Object(table) => table.iter().map(|(key, item)| (key.clone(), change(item))).collect(),
        _ => value.clone(),
    }
}
