//! An error in a beginner's words, at the student's own line.

use std::borrow::Cow;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{File, Obstacle};

/// An error from a compiler or a running program, made plain.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Diagnosis {
    /// The error as the language words it, such as `IndexError: string index out of range`.
    pub error: String,
    pub place: Option<Place>,
    /// Each cause that was found, in words a beginner can act on.
    pub advice: Vec<String>,
    /// The error came from reading past the end of the input.
    pub out_of_input: bool,
    /// `judge` makes this the finding's fault, which is what is saved.
    #[serde(skip)]
    pub obstacle: Option<Obstacle>,
}

/// A line of the student's own source.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    /// In a notebook, this counts through all the Python that was taken from it.
    pub line: usize,
    pub text: String,
    /// In a notebook, the number of the cell and of the line in it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<(usize, usize)>,
}

/// The first line of the Python that was taken from a notebook, and the line before each cell, without its number.
pub(super) const NOTEBOOK_HEADING: &str = "#%% code cells";
pub(super) const CELL_HEADING: &str = "#%% cell ";

impl Diagnosis {
    /// Unless there is advice or an obstacle already, gives the meaning of the first of these signs that the error holds.
    pub(super) fn or_meaning(mut self, meanings: &[(&str, &str)]) -> Self {
        if self.advice.is_empty() && self.obstacle.is_none() {
            let found = meanings.iter().find(|(sign, _)| self.error.contains(sign));
            self.advice.extend(found.map(|(_, meaning)| meaning.to_string()));
        }
        self
    }
}

impl File {
    pub fn is_from_notebook(&self) -> bool {
        self.bytes.starts_with(NOTEBOOK_HEADING.as_bytes())
    }
}

impl Place {
    /// The line that a message names, if `path` is one of the student's files.
    pub(super) fn find(files: &[File], path: &str, line: usize) -> Option<Self> {
        let named = files.iter().filter(|file| Path::new(path).ends_with(&*file.path.to_string_lossy()));
        Some(Self::of_row(named.max_by_key(|file| file.path.as_os_str().len())?, line.checked_sub(1)?))
    }

    /// Rows count from 0.
    pub fn of_row(file: &File, row: usize) -> Self {
        let whole = file.text();
        let text = whole.lines().nth(row).unwrap_or_default().trim().chars().take(200).collect();
        let cell_at = |(at, line): (usize, &str)| Some((line.strip_prefix(CELL_HEADING)?.parse().ok()?, row - at));
        let cell = whole.lines().take(row).enumerate().filter_map(cell_at).last().filter(|_| file.is_from_notebook());
        Self { file: file.path.to_string_lossy().into_owned(), line: row + 1, text, cell }
    }

    /// Where it is in its file, as the student's editor shows that.
    pub fn position(&self) -> String {
        self.cell.map_or(format!("line {}", self.line), |(cell, line)| format!("cell {cell}, line {line}"))
    }

    /// The text of the whole file.
    pub(super) fn source<'a>(&self, files: &'a [File]) -> Cow<'a, str> {
        files.iter().find(|file| file.path.to_string_lossy() == self.file).map(File::text).unwrap_or_default()
    }
}

/// Code copied from a web page or a word processor often has damage that is hard to see. This gives advice for
/// each kind that is found in the line that a compiler rejected, or in its file.
pub fn pasting_advice(files: &[File], rejected: Option<&Place>) -> Vec<String> {
    let Some(rejected) = rejected else { return Vec::new() };
    let text = rejected.source(files);
    let indented_with_no_break =
        |line: &str| line.chars().take_while(|character| character.is_whitespace()).any(|space| space == '\u{a0}');
    let causes = [
        (
            text.lines().any(indented_with_no_break),
            "The file is indented with no-break spaces, as text copied from a web page often is. They look like \
             spaces but are not: delete the indentation and type it again.",
        ),
        (
            rejected.text.contains('\u{a0}'),
            "This line holds a no-break space, which looks like a space but is not one. Type the line again.",
        ),
        (
            rejected.text.contains(['\u{201c}', '\u{201d}', '\u{2018}', '\u{2019}']),
            "This line has curly quotes, as a word processor types them. Use straight ones: \" or '.",
        ),
        (
            text.lines().any(first_quote_is_escaped),
            "There are backslashes before the quotes, left by copying from a web page. Write \"text\", not \
             \\\"text\\\".",
        ),
    ];
    causes.into_iter().filter(|(found, _)| *found).map(|(_, advice)| advice.to_owned()).collect()
}

/// A backslash before a line's first quote lies outside any string.
fn first_quote_is_escaped(line: &str) -> bool {
    line.find(['"', '\'']).is_some_and(|quote| line[..quote].ends_with('\\'))
}
