//! Reads TOML into the types of [`crate::exercise::format`].
//!
//! Deserialising stops at the first mistake. So when it fails, the document is walked beside the
//! types' own schema, which finds every unknown key and wrong type, and takes them out so that the
//! later checks can run as well.

use std::ops::Range;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::problem::{Document, MOST_SHOWN, Place, Problem, choose_from, closest};

/// Gives what could be read of the document, and adds a problem for the rest.
pub fn read<T: DeserializeOwned + JsonSchema>(document: &Arc<Document>, problems: &mut Vec<Problem>) -> Option<T> {
    let first = match toml::from_str(&document.text) {
        Ok(file) => return Some(file),
        Err(error) => error,
    };
    let place = Place::top_of(document);
    let (mut top, syntax_errors) = DeTable::parse_recoverable(&document.text);
    if !syntax_errors.is_empty() {
        problems.extend(syntax_problems(&place, &syntax_errors));
        return None;
    }
    let schema = schemars::schema_for!(T).to_value();
    let mut walk = Walk { root: &schema, place: &place, problems: Vec::new() };
    walk.table(top.get_mut(), 0..0, &schema);
    if walk.problems.is_empty() {
        walk.problems.push(place.problem(first.message(), "").underlining(first.span()));
    }
    problems.append(&mut walk.problems);
    T::deserialize(Deserializer::from(top)).ok()
}

/// The first syntax error of each line, since one slip often makes several.
fn syntax_problems(place: &Place, errors: &[toml::de::Error]) -> Vec<Problem> {
    let text = &place.document.text;
    let mut spans: Vec<_> = errors.iter().map(|error| (error.span().unwrap_or(0..0), error.message())).collect();
    spans.sort_by_key(|(span, _)| span.start);
    spans.dedup_by(|later, earlier| {
        text.get(earlier.0.start..later.0.start).is_none_or(|between| !between.contains('\n'))
    });
    let to_problem = |(span, message): (Range<usize>, &str)| {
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
        place.problem(format!("this is not valid TOML: {message}"), help).underlining(Some(span))
    };
    spans.into_iter().map(to_problem).collect()
}

struct Walk<'a> {
    root: &'a Value,
    place: &'a Place,
    problems: Vec<Problem>,
}

impl<'a> Walk<'a> {
    fn report(&mut self, span: Range<usize>, title: String, help: String) {
        self.problems.push(self.place.problem(title, help).underlining(Some(span)));
    }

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
    fn value(&mut self, key: &str, value: &mut Spanned<DeValue<'_>>, schema: &'a Value) -> bool {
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
            self.report(span, title, help);
            return false;
        };
        let (title, help) = match value.get_mut() {
            DeValue::Table(table) => return self.table(table, span, form),
            DeValue::Array(items) => match form["maxItems"].as_u64() {
                Some(wanted) if wanted != items.len() as u64 => {
                    (format!("`{key}` takes {wanted} numbers"), "write `[least, most]`".into())
                }
                _ => {
                    let (before, mut kept) = (
                        items.len(),
                        std::mem::replace(items, [].into_iter().collect()).into_iter().collect::<Vec<_>>(),
                    );
                    kept.retain_mut(|item| self.value(key, item, &form["items"]));
                    *items = kept.into_iter().collect();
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
        self.report(span, title, help);
        false
    }

    fn table(&mut self, table: &mut DeTable<'_>, span: Range<usize>, form: &'a Value) -> bool {
        let owner = form["title"].as_str().unwrap_or("this table");
        let known = || form["properties"].as_object().into_iter().flat_map(|keys| keys.keys()).map(String::as_str);
        let mut mentioned = Vec::new();
        for (key, mut value) in std::mem::take(table) {
            let name = key.get_ref().to_string();
            let schema = form["properties"].get(&name).unwrap_or(&form["additionalProperties"]);
            if schema == false {
                let meant = closest(&name, known());
                let is_shown = self.problems.len() < MOST_SHOWN;
                let help = (meant.is_none() && is_shown).then(|| self.home_of(&name)).flatten();
                let title = format!("{owner} has no setting called `{name}`");
                self.report(key.span(), title, help.unwrap_or_else(|| choose_from(&name, known())));
                mentioned.extend(meant.map(String::from));
            } else if self.value(&name, &mut value, schema) {
                table.insert(key, value);
            }
            mentioned.push(name);
        }
        let mut whole = true;
        for name in required(form) {
            if !mentioned.iter().any(|key| key == name) {
                self.report(span.clone(), format!("{owner} needs `{name}`"), format!("add `{name} = \"...\"`"));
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

fn type_of(value: &DeValue<'_>) -> &'static str {
    match value {
        DeValue::String(_) => "string",
        DeValue::Integer(_) => "integer",
        DeValue::Float(_) => "number",
        DeValue::Boolean(_) => "boolean",
        DeValue::Datetime(_) => "date",
        DeValue::Array(_) => "array",
        DeValue::Table(_) => "object",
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
