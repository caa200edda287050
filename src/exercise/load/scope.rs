//! What lowering any setting needs: where its paths start, and somewhere to report.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use serde_json::Value;

use super::MAX_DATA_FILE_MB;
use super::problem::{Place, Problem};
use crate::exercise::format::Text;
use crate::exercise::{Content, ProgramRef};

/// What all the layers of an exercise add to.
#[derive(Default)]
pub struct Findings {
    pub problems: RefCell<Vec<Problem>>,
    /// Every file and folder that the exercise names.
    pub paths: RefCell<BTreeSet<PathBuf>>,
}

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// `None` in a bundled exercise.
    pub folder: Option<&'a Path>,
    pub findings: &'a Findings,
}

impl Scope<'_> {
    pub fn report(&self, place: &Place, title: impl Into<String>, help: impl Into<String>) {
        self.findings.problems.borrow_mut().push(place.problem(title, help));
    }

    /// Something that must exist, as an absolute path.
    pub fn existing(&self, name: &str, place: &Place) -> PathBuf {
        let Some(folder) = self.folder else {
            self.report(place, "a bundled exercise cannot name a file", "write the text in place, or use `builtin:`");
            return name.into();
        };
        let path: PathBuf = folder.join(name).components().collect();
        if name.is_empty() || !path.exists() {
            let help = "paths start at the exercise's folder, and use `/`";
            self.report(place, format!("there is no file or folder `{name}`"), help);
        }
        path
    }

    pub fn program(&self, name: &str, place: &Place) -> ProgramRef {
        let Some(builtin) = name.strip_prefix("builtin:") else {
            let path = self.existing(name, place);
            self.findings.paths.borrow_mut().insert(path.clone());
            return ProgramRef::Path(path);
        };
        ProgramRef::Builtin(builtin.into())
    }

    /// `on_disk` is the kind of content that a named file is.
    pub fn content(&self, text: &Text, place: &Place, on_disk: fn(PathBuf) -> Content) -> Content {
        let name = match text {
            Text::Inline(text) => return text.as_str().into(),
            Text::Lines(lines) => {
                return lines.iter().flat_map(|line| [line, "\n"]).collect::<String>().as_str().into();
            }
            Text::File { file } => file,
        };
        let path = self.existing(name, place);
        match fs::metadata(&path) {
            Ok(facts) if !facts.is_file() => self.report(place, format!("`{name}` is not a file"), "name a file"),
            Ok(facts) if facts.len() > MAX_DATA_FILE_MB << 20 => {
                self.report(place, format!("`{name}` is larger than the limit of {MAX_DATA_FILE_MB} MB"), "");
            }
            _ => {}
        }
        self.findings.paths.borrow_mut().insert(path.clone());
        on_disk(path)
    }

    /// The name of a file in the program's own folder.
    pub fn inner_path(&self, name: &str, place: &Place) -> PathBuf {
        let path = Path::new(name.trim_start_matches("./"));
        if path.file_name().is_none()
            || name.contains('\0')
            || !path.components().all(|part| matches!(part, Component::Normal(_)))
        {
            self.report(
                place,
                format!("`{name}` is not a file in the program's folder"),
                "leave out `..` and any leading `/`",
            );
        }
        path.into()
    }

    /// The value with each `{ "$json" = "..." }` in it opened out.
    pub fn value(&self, value: &Value, place: &Place) -> Value {
        match value {
            Value::Array(items) => items.iter().map(|item| self.value(item, place)).collect(),
            Value::Object(table) => match table.get("$json").and_then(Value::as_str) {
                Some(json) => serde_json::from_str(json).unwrap_or_else(|error| {
                    self.report(place, format!("`$json` is not valid JSON: {error}"), "");
                    Value::Null
                }),
                None if table.keys().any(|key| key.starts_with("$__toml")) => {
                    self.report(place, "a program cannot be given a TOML date", "put it in quotes");
                    Value::Null
                }
                None => table.iter().map(|(key, item)| (key.clone(), self.value(item, place))).collect(),
            },
            Value::Null => {
                self.report(place, "`nan` and `inf` cannot be compared", "use a finite number");
                Value::Null
            }
            _ => value.clone(),
        }
    }

    /// Whether the number is in the range. Reports it if not.
    pub fn within(&self, number: f64, least: f64, most: f64, table: &Place, key: &str) -> bool {
        let fits = (least..=most).contains(&number);
        if !fits {
            let title = if number < 0.0 { "cannot be negative" } else { "is out of range" };
            self.report(&table.at(key), format!("`{key}` {title}"), format!("use a number from {least} to {most}"));
        }
        fits
    }
}
