//! Turns a Jupyter notebook into the Python in its code cells.
//!
//! Start at [`code_of`]. A comment heads each cell, and each line of a cell stays one line, so that a place in the
//! result is a place in the notebook.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::language::diagnosis::{CELL_HEADING, NOTEBOOK_HEADING};

pub const EXTENSION: &str = "ipynb";
/// These run what follows them as Python, once.
const WRAPPERS: &[&str] = &["time", "prun", "capture", "python", "python3"];

/// `None` unless the text is a notebook in Python. One without code gives an empty text.
pub fn code_of(text: &str) -> Option<String> {
    let notebook: Value = serde_json::from_str(text).ok()?;
    let metadata = &notebook["metadata"];
    let language = metadata["language_info"]["name"].as_str().or(metadata["kernelspec"]["language"].as_str());
    if language.is_some_and(|name| !name.is_empty() && !name.to_lowercase().contains("python")) {
        return None;
    }
    // Before version 4 of the format, cells lay in a worksheet and their code was called input.
    let cells = notebook["cells"].as_array().or(notebook["worksheets"][0]["cells"].as_array())?;
    let (mut preamble, mut body) = (Vec::new(), String::new());
    for (index, cell) in cells.iter().enumerate().filter(|(_, cell)| cell["cell_type"] == "code") {
        let source = match cell.get("source").or(cell.get("input"))? {
            Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
            text => text.as_str()?.to_owned(),
        };
        let source = source.replace("\r\n", "\n").replace('\r', "\n");
        if !source.trim().is_empty() {
            body += &format!("{CELL_HEADING}{}\n{}", index + 1, python_of(&source, &mut preamble));
        }
    }
    if body.contains("display(") {
        preamble.push("display = print\n".into());
    }
    Some(if body.is_empty() { body } else { format!("{NOTEBOOK_HEADING}\n{}{body}", preamble.concat()) })
}

fn python_of(cell: &str, preamble: &mut Vec<String>) -> String {
    // IPython lets a whole cell be indented.
    let first = cell.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let margin = indentation(first);
    let mut lines = cell.lines().map(|line| line.strip_prefix(margin).unwrap_or(line));
    let (mut python, mut ending) = (String::new(), "");
    if let Some(magic) = first.trim().strip_prefix("%%") {
        python.extend(lines.by_ref().take_while(|line| line.trim().is_empty()).map(|_| '\n'));
        let words: Vec<_> = magic.split_whitespace().collect();
        match words[..] {
            ["writefile" | "file", .., name] => {
                let mode = if words.contains(&"-a") || words.contains(&"--append") { 'a' } else { 'w' };
                let text: String = lines.flat_map(|line| [line, "\n"]).collect();
                // A string in JSON is one in Python too.
                let [name, text] = [name.trim_matches(['"', '\'']), &text].map(Value::from);
                return format!("{python}_ = open({name}, '{mode}'); _.write({text}); _.close()\n");
            }
            ["capture", ..] => {
                python += "_print, print = print, lambda *_, **__: None";
                ending = "print = _print\n";
            }
            [name, ..] if WRAPPERS.contains(&name) => {}
            _ => return python,
        }
        python.push('\n');
    }
    let mut open = OpenConstructs::default();
    while let Some(line) = lines.next() {
        if open.is_empty() && line.starts_with("from __future__ ") && !line.contains(['(', '\\']) {
            // A file must start with it, while any cell may.
            preamble.push(format!("{line}\n"));
        } else if let Some(plain) = without_magic(line).filter(|_| open.is_empty()) {
            python += &plain;
            open.read(&plain);
            let mut last = line;
            while open.is_empty()
                && last.ends_with('\\')
                && let Some(continued) = lines.next()
            {
                python.push('\n');
                last = continued;
            }
        } else {
            python += line;
            open.read(line);
        }
        python.push('\n');
    }
    python + ending
}

/// What stands for a statement that only IPython understands. `None` for any other.
fn without_magic(line: &str) -> Option<String> {
    static MAGIC: LazyLock<Regex> = LazyLock::new(|| {
        let magic = r"(?<target>[\w.,\[\] ]+=\s*)?(?:%(?<name>\w+)\s*(?<rest>.*)|!.*)";
        let help = r"\?.*|[%\w.*]+\?\??\s*";
        // IPython takes these for magics without their `%`.
        let bare = r"(?:pip|conda|ls|cd|cat|mkdir)\s+[\w/~].*|ls|pwd";
        Regex::new(&format!("^(?:{magic}|{help}|(?<bare>{bare}))$")).expect("valid")
    });
    let (indent, found) = (indentation(line), MAGIC.captures(line.trim_start())?);
    let part = |name| found.name(name).map_or("", |part| part.as_str());
    // As in `cat if hungry else dog`.
    if part("bare").split_whitespace().nth(1).is_some_and(|word| ["if", "in", "is", "and", "or", "not"].contains(&word))
    {
        return None;
    }
    if let Some(module) = module_at(part("rest")).filter(|_| line.starts_with("%run ")) {
        return Some(format!("from {module} import *"));
    }
    Some(match part("target") {
        target if WRAPPERS.contains(&part("name")) && !part("rest").is_empty() => {
            format!("{indent}{target}{}", part("rest"))
        }
        "" => format!("{indent}pass"),
        target => format!("{indent}{target}[]"),
    })
}

fn module_at(path: &str) -> Option<&str> {
    let stem = path.trim().trim_start_matches("./").strip_suffix(".py")?;
    let is_name = stem.starts_with(char::is_alphabetic) && stem.chars().all(|it| it.is_alphanumeric() || it == '_');
    is_name.then_some(stem)
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// What earlier lines have left unfinished. Inside any of it, a leading `%` or `!` is Python's own.
#[derive(Default)]
struct OpenConstructs {
    brackets: usize,
    quote: Option<&'static str>,
    is_continued: bool,
}

impl OpenConstructs {
    fn is_empty(&self) -> bool {
        self.brackets == 0 && self.quote.is_none() && !self.is_continued
    }

    fn read(&mut self, line: &str) {
        let mut rest = line.as_bytes();
        self.is_continued = false;
        while let Some(&byte) = rest.first() {
            let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote.as_bytes()));
            let mut length = 1;
            match (self.quote, byte) {
                (_, b'\\') => (self.is_continued, length) = (rest.len() == 1, 2),
                (Some(open), _) if rest.starts_with(open.as_bytes()) => (self.quote, length) = (None, open.len()),
                (None, b'#') => break,
                (None, b'"' | b'\'') => (self.quote, length) = (quote, quote.map_or(1, str::len)),
                (None, b'(' | b'[' | b'{') => self.brackets += 1,
                (None, b')' | b']' | b'}') => self.brackets = self.brackets.saturating_sub(1),
                _ => {}
            }
            rest = rest.get(length..).unwrap_or_default();
        }
        self.quote = self.quote.filter(|quote| quote.len() == 3 || self.is_continued);
    }
}
