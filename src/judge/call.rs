//! Judges what became of a function call. Values are compared here, outside the student's process.

use serde_json::Value;

use super::pieces::is_close;
use super::{Fault, Finding, Stretch};
use crate::common::closest;
use crate::exercise::{Call, Compare};
use crate::language::Language;
use crate::run::CallOutcome;

/// How far apart two fractions may be and still differ only by the order in which they were worked out.
const ROUNDING: f64 = 1e-9;

/// The call as a program would write it.
pub fn written(call: &Call, language: &dyn Language) -> String {
    let arguments: Vec<String> = call.args.iter().map(|value| literal(value, language)).collect();
    format!("{}({})", call.function, arguments.join(", "))
}

/// A value as a program in this language would write it.
pub fn literal(value: &Value, language: &dyn Language) -> String {
    let [nothing, yes, no] = language.null_true_false();
    let listed = |items: Vec<String>| items.join(",");
    match value {
        Value::Null => nothing.into(),
        Value::Bool(truth) => if *truth { yes } else { no }.into(),
        Value::Array(items) => format!("[{}]", listed(items.iter().map(|item| literal(item, language)).collect())),
        Value::Object(fields) => {
            let field = |(key, item): (&String, _)| format!("{}:{}", Value::from(&**key), literal(item, language));
            format!("{{{}}}", listed(fields.iter().map(field).collect()))
        }
        Value::Number(_) | Value::String(_) => value.to_string(),
    }
}

/// The value that the call returned, or why it returned none.
pub fn returned<'a>(call: &Call, outcome: Option<&'a CallOutcome>) -> Result<&'a Value, Box<Fault>> {
    Err(Box::new(match outcome {
        Some(CallOutcome::Returned(value)) => return Ok(value),
        Some(CallOutcome::Missing(defined)) => {
            Fault::FunctionMissing(closest(&call.function, defined.iter().map(String::as_str)).map(Stretch::start_of))
        }
        Some(CallOutcome::WrongArguments(takes)) => {
            Fault::WrongParameters { given: call.args.len(), takes: Stretch::start_of(takes) }
        }
        None => Fault::NeverReturned(call.function.clone()),
    }))
}

/// Why the returned value is not the expected one, if it is not.
pub fn wrong_value(
    expected: &Value,
    actual: &Value,
    printed: &str,
    compare: &Compare,
    language: &dyn Language,
) -> Option<Finding> {
    let fault = match actual {
        _ if is_same(expected, actual, compare) => return None,
        Value::Null if printed.trim().is_empty() => Fault::ReturnedNothing,
        Value::Null => Fault::PrintsInstead,
        _ if plain(expected) == plain(actual) || actual.as_str() == Some(&literal(expected, language)) => {
            Fault::WrongType
        }
        _ => Fault::WrongValue,
    };
    let shown = actual.get("unrepresentable").map_or_else(|| literal(actual, language), plain);
    let [expected, actual] = [literal(expected, language), shown].map(|text| Some(Stretch::start_of(&text)));
    Some(Finding { expected, actual, ..fault.into() })
}

/// A value as printing it shows it.
pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn is_same(expected: &Value, actual: &Value, compare: &Compare) -> bool {
    match (expected, actual) {
        (Value::Number(one), Value::Number(other)) => {
            let either_is_fraction = one.is_f64() || other.is_f64();
            one == other
                || one.as_f64().zip(other.as_f64()).is_some_and(|(expected, actual)| {
                    let whole = expected.fract() == 0.0 && actual.fract() == 0.0;
                    let slack = if whole { 0.0 } else { ROUNDING * expected.abs().max(ROUNDING.sqrt()) };
                    is_close(expected, actual, compare) || (either_is_fraction && (expected - actual).abs() <= slack)
                })
        }
        (Value::String(one), Value::String(other)) if compare.ignore_case => one.to_lowercase() == other.to_lowercase(),
        (Value::Array(ones), Value::Array(others)) if ones.len() == others.len() => {
            if !compare.any_order {
                return ones.iter().zip(others).all(|(one, other)| is_same(one, other, compare));
            }
            let sorted = |values| {
                let mut values: Vec<&Value> = Vec::from_iter(values);
                values.sort_by_cached_key(|value| (value.as_f64().map(|number| number.to_string()), value.to_string()));
                values
            };
            sorted(ones).into_iter().zip(sorted(others)).all(|(one, other)| is_same(one, other, compare))
        }
        (Value::Object(ones), Value::Object(others)) if ones.len() == others.len() => {
            ones.iter().all(|(key, one)| others.get(key).is_some_and(|other| is_same(one, other, compare)))
        }
        _ => expected == actual,
    }
}
