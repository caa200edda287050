//! Reads TOML into the types of [`crate::exercise::format`].
//!
//! Deserialising stops at the first mistake. So when it fails, the document is walked beside the
//! types' own schema, which finds every unknown key and wrong type, and takes them out so that the
//! later checks can run as well.

use std::ops::Range;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue, Deserializer};

use super::place::TomlPlace;
use super::problem::{MOST_SHOWN, choose_from};
use crate::common::closest;

/// Gives what could be read of the document, and reports the rest.
pub fn read<T: DeserializeOwned + JsonSchema>(place: &TomlPlace) -> Option<T> {
    let first = match toml::from_str(&place.document.text) {
        Ok(file) => return Some(file),
        Err(error) => error,
    };
    let (mut top, syntax_errors) = DeTable::parse_recoverable(&place.document.text);
    if !syntax_errors.is_empty() {
        report_syntax(place, &syntax_errors);
        return None;
    }
    let schema = schemars::schema_for!(T).to_value();
    let earlier = place.problem_count();
    SchemaWalk { root: &schema, place }.table(top.get_mut(), 0..0, &schema);
    if place.problem_count() == earlier {
        place.underline(first.span(), first.message().into(), String::new());
    }
    T::deserialize(Deserializer::from(top)).ok()
}

/// Reports only the first syntax error of each line, since one slip often makes several.
fn report_syntax(place: &TomlPlace, errors: &[toml::de::Error]) {
    let text = &place.document.text;
    let mut spans: Vec<_> = errors.iter().map(|error| (error.span().unwrap_or(0..0), error.message())).collect();
    spans.sort_by_key(|(span, _)| span.start);
    spans.dedup_by(|later, earlier| {
        text.get(earlier.0.start..later.0.start).is_none_or(|between| !between.contains('\n'))
    });
    for (span, message) in spans {
        let start = text.get(..span.start).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        let help = if line.contains(['“', '”', '‘', '’']) {
            "use straight quotes (\"), not the curly ones of a word processor"
        } else if line.contains('\u{a0}') {
            "the line has a no-break space, as text from a web page does: type its spaces again"
        } else if line.contains("```") {
            "remove the ``` lines, which came with a copy from a web page"
        } else if message.contains("escape") {
            "inside \"...\" write a backslash twice, or use '...' instead"
        } else if message.contains("duplicate") {
            "set it once; each case starts with a line `[[case]]`"
        } else {
            "write `key = value`, with text in quotes"
        };
        place.underline(Some(span), format!("this is not valid TOML: {message}"), help.into());
    }
}

struct SchemaWalk<'a> {
    root: &'a Value,
    place: &'a TomlPlace,
}

impl<'a> SchemaWalk<'a> {
    /// The plain forms that a schema allows, with references and unions opened out.
    fn forms(&self, schema: &'a Value) -> Vec<&'a Value> {
        if let Some(target) = schema["$ref"].as_str().and_then(|pointer| self.root.pointer(&pointer[1..])) {
            return self.forms(target);
        }
        match schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
            Some(forms) => forms.iter().flat_map(|form| self.forms(form)).collect(),
            None => vec![schema],
        }
    }

    /// Whether the value can be kept.
    fn value(&self, key: &str, value: &mut Spanned<DeValue<'_>>, schema: &'a Value) -> bool {
        let span = value.span();
        let forms = self.forms(schema);
        let fitting: Vec<_> = forms.iter().copied().filter(|form| has_type(value.get_ref(), form)).collect();
        let Some(&form) = fitting.iter().find(|form| has_keys(value.get_ref(), form)).or(fitting.first()) else {
            let mut wanted: Vec<_> = forms.iter().flat_map(|form| types(form)).map(in_words).collect();
            wanted.sort_by_key(|&words| words != "text");
            wanted.dedup();
            let title = format!("`{key}` must be {}, not {}", wanted.join(" or "), in_words(type_of(value.get_ref())));
            let help = match (value.get_ref(), wanted.as_slice()) {
                (DeValue::Table(_), ["a list"]) => format!("write `[[{key}]]`, with two brackets"),
                (_, ["a list"]) => "put it in square brackets".into(),
                (_, ["text", ..]) => "put it in quotes".into(),
                (_, ["true or false"]) => "write `true` or `false`, without quotes".into(),
                (_, ["a table"]) => format!("write `{key} = {{ setting = value }}`"),
                _ => "write the bare number, without quotes or a unit".into(),
            };
            self.place.underline(Some(span), title, help);
            return false;
        };
        let (title, help) = match value.get_mut() {
            DeValue::Table(table) => return self.table(table, span, form),
            DeValue::Array(items) => match form["maxItems"].as_u64() {
                Some(wanted) if wanted != items.len() as u64 => {
                    (format!("`{key}` takes {wanted} numbers"), "write `[least, most]`".into())
                }
                _ => {
                    let before = items.len();
                    let keep = |mut item| self.value(key, &mut item, &form["items"]).then_some(item);
                    *items = std::mem::replace(items, DeArray::new()).into_iter().filter_map(keep).collect();
                    return items.len() == before;
                }
            },
            DeValue::String(word) => match form["enum"].as_array() {
                Some(words) if !words.iter().any(|known| known == &**word) => {
                    (format!("`{key}` cannot be \"{word}\""), choose_from(word, words.iter().filter_map(Value::as_str)))
                }
                _ => return true,
            },
            DeValue::Integer(digits) => {
                let number = i128::from_str_radix(digits.as_str(), digits.radix()).unwrap_or(i128::MAX);
                let least = form["minimum"].as_i64().unwrap_or(i64::MIN);
                let most = form["maximum"].as_i64().unwrap_or(i64::MAX);
                if (least.into()..=most.into()).contains(&number) {
                    return true;
                }
                let help = if number < 0 { format!("use {least} or more") } else { format!("use {most} or less") };
                (format!("`{key}` is out of range"), help)
            }
            _ => return true,
        };
        self.place.underline(Some(span), title, help);
        false
    }

    fn table(&self, table: &mut DeTable<'_>, span: Range<usize>, form: &'a Value) -> bool {
        let owner = form["title"].as_str().unwrap_or("this table");
        let known = || form["properties"].as_object().into_iter().flat_map(|keys| keys.keys()).map(String::as_str);
        let mut mentioned = Vec::new();
        for (key, mut value) in std::mem::take(table) {
            let name = key.get_ref().to_string();
            let schema = form["properties"].get(&name).unwrap_or(&form["additionalProperties"]);
            if schema == false {
                let meant = closest(&name, known());
                let is_shown = self.place.problem_count() < MOST_SHOWN;
                let help = (meant.is_none() && is_shown).then(|| self.home_of(&name)).flatten();
                let title = format!("{owner} has no setting called `{name}`");
                self.place.underline(Some(key.span()), title, help.unwrap_or_else(|| choose_from(&name, known())));
                mentioned.extend(meant.map(String::from));
            } else if self.value(&name, &mut value, schema) {
                table.insert(key, value);
            }
            mentioned.push(name);
        }
        let mut whole = true;
        for name in required(form) {
            if !mentioned.iter().any(|key| key == name) {
                self.place.underline(
                    Some(span.clone()),
                    format!("{owner} needs `{name}`"),
                    format!("add `{name} = \"...\"`"),
                );
            }
            whole &= table.contains_key(name);
        }
        whole
    }

    /// Where a setting that was written in the wrong table belongs.
    fn home_of(&self, key: &str) -> Option<String> {
        let schema = schemars::schema_for!(crate::exercise::format::ExerciseFile).to_value();
        if schema["properties"].get(key).is_some() {
            return Some("it belongs in exercise.toml, above the first line in square brackets".into());
        }
        let home = schema["$defs"].as_object()?.values().find(|form| form["properties"].get(key).is_some())?;
        Some(format!("it is a setting of {}: move it there", home["title"].as_str()?))
    }
}

fn required(form: &Value) -> impl Iterator<Item = &str> {
    form["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn types(form: &Value) -> impl Iterator<Item = &str> {
    let listed = form["type"].as_array().map_or(std::slice::from_ref(&form["type"]), Vec::as_slice);
    listed.iter().filter_map(Value::as_str).filter(|&name| name != "null")
}

fn has_type(value: &DeValue<'_>, form: &Value) -> bool {
    let actual = type_of(value);
    form.get("type").is_none() || types(form).any(|name| name == actual || (name, actual) == ("number", "integer"))
}

fn has_keys(value: &DeValue<'_>, form: &Value) -> bool {
    required(form).all(|name| value.get(name).is_some())
}

/// As a schema calls it.
fn type_of(value: &DeValue<'_>) -> &'static str {
    match value.type_str() {
        "float" => "number",
        "table" => "object",
        other => other,
    }
}

fn in_words(schema_type: &str) -> &'static str {
    match schema_type {
        "string" => "text",
        "integer" => "a whole number",
        "number" => "a number",
        "boolean" => "true or false",
        "array" => "a list",
        "object" => "a table",
        _ => "a date",
    }
}
