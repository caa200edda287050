//! Judges what became of a function call. Values are compared here, outside the student's process.

use serde_json::Value;

use super::Finding;
use super::excerpt::head;
use super::mismatch::WRONG_ANSWER;
use super::pieces::is_close;
use crate::exercise::{Call, Compare};
use crate::language::Language;
use crate::run::CallOutcome;

/// How far apart two fractions may be and still differ only by the order in which they were worked out.
const ROUNDING: f64 = 1e-9;

pub const RETURNS_INSTEAD: &str = "returns instead of printing";
const FUNCTION_MISSING: &str = "function missing";
pub const FUNCTION_MISNAMED: &str = "function misnamed";
pub const WRONG_PARAMETERS: &str = "wrong parameters";

/// Whether the finding is that the program has no function to be called so.
pub fn lacks_function(finding: &Finding) -> bool {
    [FUNCTION_MISSING, FUNCTION_MISNAMED, WRONG_PARAMETERS].contains(&&*finding.mistake)
}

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
pub fn returned<'a>(call: &Call, outcome: Option<&'a CallOutcome>) -> Result<&'a Value, Box<Finding>> {
    let name = &call.function;
    let finding = match outcome {
        Some(CallOutcome::Returned(value)) => return Ok(value),
        Some(CallOutcome::Missing(defined)) => {
            let likeness = |other: &String| strsim::jaro_winkler(&other.to_lowercase(), &name.to_lowercase());
            let closest = defined.iter().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
            let advice =
                closest.filter(|other| likeness(other) > 0.8).map(|other| format!(" Rename `{}`.", head(other)));
            let mistake = if advice.is_some() { FUNCTION_MISNAMED } else { FUNCTION_MISSING };
            let message = format!("Your program has no function called `{name}`.{}", advice.unwrap_or_default());
            Finding::new(mistake, message)
        }
        Some(CallOutcome::WrongArguments(takes)) => Finding::new(
            WRONG_PARAMETERS,
            format!("`{name}` is called with {} argument(s), but yours takes `{}`.", call.args.len(), head(takes)),
        ),
        None => Finding::new("function never returned", format!("Your program ended before `{name}` returned.")),
    };
    Err(Box::new(finding))
}

/// Why the returned value is not the expected one, if it is not.
pub fn wrong_value(
    call: &Call,
    expected: &Value,
    actual: &Value,
    printed: &str,
    compare: &Compare,
    language: &dyn Language,
) -> Option<Finding> {
    if is_same(expected, actual, compare) {
        return None;
    }
    let name = &call.function;
    let (mistake, message) = if actual.is_null() && !printed.trim().is_empty() {
        (
            "prints instead of returning",
            format!("`{name}` prints, but returns nothing. Its answer is compared only if it is returned."),
        )
    } else if actual.is_null() {
        ("returned nothing", format!("`{name}` returned nothing. Does every path through it end in a `return`?"))
    } else if plain(expected) == plain(actual) || actual.as_str() == Some(&literal(expected, language)) {
        ("wrong type", format!("`{name}` returned a value that looks right, but is of another type."))
    } else {
        (WRONG_ANSWER, format!("`{name}` did not return the expected value."))
    };
    let shown = actual.get("unrepresentable").map_or_else(|| literal(actual, language), plain);
    Some(Finding {
        expected: Some(head(&literal(expected, language))),
        actual: Some(head(&shown)),
        ..Finding::new(mistake, message)
    })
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
