//! A place in an exercise's files. Each setting is read at one, which takes the report if the setting is wrong.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::fs;
use std::io::Read;
use std::ops::{Range, RangeInclusive};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use super::problem::{Document, LoadProblem};
use crate::exercise::format::Text;
use crate::exercise::{Content, Pattern, ProgramRef, decode_text};

const MAX_FILE_MB: u64 = 16;
const MAX_DATA_FILE_MB: u64 = 256;

/// Shared by all the places of one exercise.
#[derive(Default)]
pub struct LoadLog {
    pub problems: RefCell<Vec<LoadProblem>>,
    /// Every file and folder that the exercise names.
    pub named_paths: RefCell<BTreeSet<PathBuf>>,
    /// Those of them that are programs.
    pub programs: RefCell<BTreeSet<PathBuf>>,
    /// Set when every file was read without a mistake.
    pub is_whole: Cell<bool>,
}

#[derive(Clone, Default)]
pub struct TomlPlace {
    pub document: Arc<Document>,
    /// The keys and indices that lead to a value in the document.
    steps: Vec<String>,
    /// The absolute path at which the document's own paths start. `None` in a bundled exercise.
    pub folder: Option<Rc<Path>>,
    pub log: Rc<LoadLog>,
}

impl TomlPlace {
    /// The top of another file of the same exercise. Without a text, it stands for the whole file or folder.
    pub fn in_file(&self, path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        let document = Arc::new(Document { path: path.into(), text: text.into() });
        Self { document, steps: Vec::new(), ..self.clone() }
    }

    pub fn with_folder(&self, folder: Option<&Path>) -> Self {
        Self { folder: folder.map(Rc::from), ..self.clone() }
    }

    pub fn at(&self, step: impl ToString) -> Self {
        let mut place = self.clone();
        place.steps.push(step.to_string());
        place
    }

    /// When a mistaken part of a file was left out, what seems to be missing may have been in that part.
    pub fn is_whole(&self) -> bool {
        self.log.is_whole.get()
    }

    pub fn problem_count(&self) -> usize {
        self.log.problems.borrow().len()
    }

    pub fn report(&self, title: impl Into<String>, help: impl Into<String>) {
        self.underline(None, title.into(), help.into());
    }

    /// Reports a problem with these bytes of the document.
    pub fn underline(&self, span: Option<Range<usize>>, title: String, help: String) {
        let (document, steps) = (self.document.clone(), self.steps.clone());
        self.log.problems.borrow_mut().push(LoadProblem { document, steps, span, title, help });
    }

    pub fn pattern(&self, source: &str) -> Option<Pattern> {
        Pattern::new(source).map_err(|error| self.report_bad_regex(&error)).ok()
    }

    pub fn report_bad_regex(&self, error: &impl ToString) {
        // The library draws the pattern above its last line, which is the reason.
        let message = error.to_string();
        let reason = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
        let help = "put a backslash before a character that stands for itself, and the whole in '...'";
        self.report(format!("this is not a valid regular expression: {reason}"), help);
    }

    /// A file's text. If it cannot be had, the reason is reported.
    pub fn read_text(&self, path: &Path) -> Option<String> {
        let mut bytes = Vec::new();
        let read = fs::File::open(path).and_then(|file| file.take((MAX_FILE_MB << 20) + 1).read_to_end(&mut bytes));
        let (title, help) = match read {
            Err(error) => (format!("cannot be read: {error}"), ""),
            Ok(size) if size as u64 > MAX_FILE_MB << 20 => (
                format!("is larger than the limit of {MAX_FILE_MB} MB"),
                "keep long inputs in files of their own: `stdin = { file = \"big.in\" }`",
            ),
            Ok(_) => match decode_text(&bytes) {
                Some(text) => return Some(text),
                None => ("is not UTF-8 text".into(), "save it again with the encoding UTF-8"),
            },
        };
        self.in_file(path, "").report(title, help);
        None
    }

    /// Something that must exist, as an absolute path.
    pub fn existing(&self, name: &str) -> PathBuf {
        let Some(folder) = &self.folder else {
            self.report("a bundled exercise cannot name a file", "write the text in place, or use `builtin:`");
            return name.into();
        };
        let path: PathBuf = folder.join(name).components().collect();
        if name.is_empty() || !path.exists() {
            let help = "paths start at the exercise's folder, and use `/`";
            self.report(format!("there is no file or folder `{name}`"), help);
        }
        path
    }

    /// The same, for something whose contents can change a grade.
    pub fn named_path(&self, name: &str) -> PathBuf {
        let path = self.existing(name);
        self.log.named_paths.borrow_mut().insert(path.clone());
        path
    }

    pub fn program(&self, name: &str) -> ProgramRef {
        match name.strip_prefix("builtin:") {
            Some(builtin) => ProgramRef::Builtin(builtin.into()),
            None => {
                let path = self.named_path(name);
                self.log.programs.borrow_mut().insert(path.clone());
                ProgramRef::Path(path)
            }
        }
    }

    /// `on_disk` is the kind of content that a named file is.
    pub fn content(&self, text: &Text, on_disk: fn(PathBuf) -> Content) -> Content {
        let name = match text {
            Text::Inline(text) => return text.as_str().into(),
            Text::Lines(lines) => {
                return lines.iter().flat_map(|line| [line, "\n"]).collect::<String>().as_str().into();
            }
            Text::File { file } => file,
        };
        let path = self.named_path(name);
        match fs::metadata(&path) {
            Ok(facts) if !facts.is_file() => self.report(format!("`{name}` is not a file"), "name a file"),
            Ok(facts) if facts.len() > MAX_DATA_FILE_MB << 20 => {
                self.report(format!("`{name}` is larger than the limit of {MAX_DATA_FILE_MB} MB"), "");
            }
            _ => {}
        }
        on_disk(path)
    }

    /// The name of a file in the program's own folder.
    pub fn inner_path(&self, name: &str) -> PathBuf {
        let path = Path::new(name.trim_start_matches("./"));
        if path.file_name().is_none()
            || name.contains('\0')
            || !path.components().all(|part| matches!(part, Component::Normal(_)))
        {
            let help = "leave out `..` and any leading `/`";
            self.report(format!("`{name}` is not a file in the program's folder"), help);
        }
        path.into()
    }

    /// The value with each `{ "$json" = "..." }` in it opened out.
    pub fn value(&self, value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(|item| self.value(item)).collect(),
            Value::Object(table) => match table.get("$json").and_then(Value::as_str) {
                Some(json) => serde_json::from_str(json).unwrap_or_else(|error| {
                    self.report(format!("`$json` is not valid JSON: {error}"), "");
                    Value::Null
                }),
                None if table.keys().any(|key| key.starts_with("$__toml")) => {
                    self.report("a program cannot be given a TOML date", "put it in quotes");
                    Value::Null
                }
                None => table.iter().map(|(key, item)| (key.clone(), self.value(item))).collect(),
            },
            Value::Null => {
                self.report("`nan` and `inf` cannot be compared", "use a finite number");
                Value::Null
            }
            _ => value.clone(),
        }
    }

    /// Whether the number under this key is in the range. Reports it if not.
    pub fn within(&self, key: &str, number: f64, range: RangeInclusive<f64>) -> bool {
        if !range.contains(&number) {
            let title = if number < 0.0 { "cannot be negative" } else { "is out of range" };
            let help = format!("use a number from {} to {}", range.start(), range.end());
            self.at(key).report(format!("`{key}` {title}"), help);
        }
        range.contains(&number)
    }
}
