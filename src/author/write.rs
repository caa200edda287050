//! Writes values as the TOML that a person would have typed.

use serde::Serialize;
use serde_json::{Value, json};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};

/// A file of the format's types, without its unset options. Lists of tables get `[[headers]]`.
pub fn document(file: &impl Serialize) -> String {
    let mut document = DocumentMut::new();
    for (key, setting) in settings(&serde_json::to_value(file).unwrap_or_default()) {
        document[key] = match setting.as_array() {
            Some(rows) if rows.first().is_some_and(Value::is_object) => {
                Item::ArrayOfTables(rows.iter().map(table).collect::<ArrayOfTables>())
            }
            _ => Item::Value(value(setting)),
        };
    }
    document.to_string()
}

fn table(row: &Value) -> Table {
    settings(row).map(|(key, setting)| (key, value(setting))).collect()
}

fn settings(table: &Value) -> impl Iterator<Item = (&str, &Value)> {
    table.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()).map(|(key, value)| (&**key, value))
}

/// A setting's value. Text of several lines is written on several lines.
pub fn value(setting: &Value) -> toml_edit::Value {
    match setting.as_str() {
        Some(text) if is_plain_block(text) => text.into(),
        _ => on_one_line(setting),
    }
}

/// Whether the text would survive as lines of a file, whose editor may trim them or change their ends.
fn is_plain_block(text: &str) -> bool {
    text.lines().count() > 1 && !text.contains('\r') && text.lines().all(|line| line == line.trim_end())
}

fn on_one_line(setting: &Value) -> toml_edit::Value {
    match setting {
        Value::Array(items) => items.iter().map(on_one_line).collect(),
        Value::Object(_) => settings(setting).map(|(key, item)| (key, on_one_line(item))).collect(),
        // JSON writes these as TOML does, but for one control character.
        _ => setting.to_string().replace('\u{7f}', "\\u007f").parse().unwrap_or_else(|_| setting.to_string().into()),
    }
}

/// A function's argument or result, with what TOML cannot hold put in `$json`.
pub fn escaped(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(escaped).collect(),
        Value::Object(table) if !table.contains_key("$json") => {
            table.iter().map(|(key, item)| (key.clone(), escaped(item))).collect()
        }
        Value::String(_) | Value::Bool(_) => value.clone(),
        Value::Number(number) if number.is_i64() || number.is_f64() => value.clone(),
        _ => json!({ "$json": value.to_string() }),
    }
}
