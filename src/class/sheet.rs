//! A CSV file as a spreadsheet saves it, in which single cells can be replaced with no other byte changed.

use std::borrow::Cow;
use std::fs;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use encoding_rs::{Encoding, WINDOWS_1252};
use rust_decimal::Decimal;
use unicode_normalization::UnicodeNormalization;

use super::ClassError;
use crate::common::{letters, safe_line};

const MAX_BYTES: u64 = 32 << 20;
/// How far down the header may be.
const MAX_TITLE_LINES: usize = 50;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

pub struct Sheet {
    path: PathBuf,
    bytes: Vec<u8>,
    separator: u8,
    pub header: Vec<String>,
    /// Where the line after the header starts.
    body: usize,
}

/// One line of cells.
pub struct Line {
    spans: Vec<Range<usize>>,
    pub cells: Vec<String>,
}

impl Line {
    /// Empty past the end of the line.
    pub fn cell(&self, column: Option<usize>) -> &str {
        column.and_then(|column| self.cells.get(column)).map_or("", String::as_str)
    }
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Vec<u8>, ClassError> {
        let mut bytes = Vec::new();
        let read = fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
        read.map(|_| bytes).map_err(ClassError::reading(path))
    }

    /// The header is the first line that `is_header` accepts, with any of the usual separators. That also sees the
    /// cells of the line below.
    pub fn parse(
        path: &Path,
        mut bytes: Vec<u8>,
        is_header: impl Fn(&[String], &[String]) -> bool,
        expected: &str,
    ) -> Result<Self, ClassError> {
        let refusal = |problem| ClassError::Sheet { path: path.to_owned(), line: None, problem };
        if bytes.len() as u64 > MAX_BYTES {
            return Err(refusal(format!("it is larger than the limit of {} MB", MAX_BYTES >> 20)));
        }
        if bytes.starts_with(b"PK\x03\x04") {
            return Err(refusal("it is a workbook: save it as CSV".into()));
        }
        if let Some((encoding, _)) = Encoding::for_bom(&bytes) {
            bytes = [BYTE_ORDER_MARK, encoding.decode(&bytes).0.as_bytes()].concat();
        }
        let body = if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        let mut sheet = Self { path: path.to_owned(), bytes, separator: b',', header: Vec::new(), body };
        for separator in *b",;\t|" {
            sheet.separator = separator;
            let mut lines: Vec<_> = sheet.lines().take(MAX_TITLE_LINES).map_while(Result::ok).collect();
            let below = |index: usize| lines.get(index + 1).map_or(&[][..], |line| &line.cells);
            let header = (0..lines.len()).find(|&index| is_header(&lines[index].cells, below(index)));
            let header = header.map(|index| lines.swap_remove(index));
            if let Some(header) = header {
                let body = header.spans.last().map_or(body, |span| span.end);
                return Ok(Self { header: header.cells, body, ..sheet });
            }
        }
        Err(refusal(format!("no line is its header: {expected}")))
    }

    /// The lines below the header that hold anything.
    pub fn lines(&self) -> impl Iterator<Item = Result<Line, ClassError>> {
        let mut at = self.body;
        let lines = std::iter::from_fn(move || {
            let (mut spans, mut start, mut quoted) = (Vec::new(), at, false);
            self.bytes.get(at)?;
            loop {
                let byte = self.bytes.get(at).copied();
                let ends_line = matches!(byte, None | Some(b'\n' | b'\r'));
                if byte == Some(b'"') && self.bytes[start..=at].trim_ascii_start().starts_with(b"\"") {
                    quoted = !quoted;
                } else if quoted && byte.is_none() {
                    return Some(Err(self.error_at(start, "a quotation mark is never closed".into())));
                } else if !quoted && (ends_line || byte == Some(self.separator)) {
                    spans.push(start..at);
                    start = at + 1;
                }
                at += 1;
                if ends_line && !quoted {
                    let cells = spans.iter().map(|span| unquoted(&self.bytes[span.clone()])).collect();
                    return Some(Ok(Line { spans, cells }));
                }
            }
        });
        lines.filter(|line| !line.as_ref().is_ok_and(|line| line.cells.iter().all(String::is_empty)))
    }

    /// Titles are compared by their letters and digits alone.
    pub fn column(&self, title: &str) -> Option<usize> {
        self.header.iter().position(|cell| letters(cell) == letters(title))
    }

    pub fn error(&self, line: Option<&Line>, problem: String) -> ClassError {
        match line.and_then(|line| line.spans.first()) {
            Some(span) => self.error_at(span.start, problem),
            None => ClassError::Sheet { path: self.path.clone(), line: None, problem },
        }
    }

    fn error_at(&self, offset: usize, problem: String) -> ClassError {
        let breaks = |end: &str| self.bytes[..offset].find_iter(end).count();
        ClassError::Sheet { path: self.path.clone(), line: Some(breaks("\n").max(breaks("\r")) + 1), problem }
    }

    /// The file with each text put in a column of its line. Keeps a cell's quotes, and adds the cells that a short
    /// line lacks.
    pub fn edited(&self, mut cells: Vec<(&Line, usize, String)>) -> Vec<u8> {
        cells.sort_by_key(|(line, column, _)| (line.spans.first().map(|span| span.start), *column));
        let (mut bytes, mut copied, mut width) = (Vec::with_capacity(self.bytes.len()), 0, 0);
        for (line, column, text) in &cells {
            let end = line.spans.last().map_or(0, |span| span.end);
            let span = line.spans.get(*column).cloned().unwrap_or(end..end);
            width = if copied == end { width } else { line.spans.len() };
            bytes.extend(&self.bytes[copied..span.start]);
            bytes.extend([self.separator].repeat((column + 1).saturating_sub(width)));
            bytes.extend(self.quoted(text, self.bytes[span.clone()].starts_with(b"\"")).bytes());
            (copied, width) = (span.end, width.max(column + 1));
        }
        bytes.extend(&self.bytes[copied..]);
        if bytes.is_utf8() || cells.iter().all(|(.., text)| text.is_ascii()) { bytes } else { marked_utf8(&bytes) }
    }

    /// The file without some lines, which come in its own order, and with more titles and more lines.
    pub fn changed(&self, removed: &[Line], titles: &[&str], added: &[Vec<String>]) -> Vec<u8> {
        let separator = char::from(self.separator).to_string();
        let (mut bytes, mut copied) = (self.bytes[..self.body].to_vec(), self.body);
        bytes.extend(titles.iter().flat_map(|title| format!("{separator}{title}").into_bytes()));
        let line_end = if self.bytes.contains_str("\r\n") { "\r\n" } else { "\n" };
        for (first, last) in removed.iter().filter_map(|line| line.spans.first().zip(line.spans.last())) {
            bytes.extend(&self.bytes[copied..first.start]);
            copied =
                last.end + if self.bytes[last.end..].starts_with(line_end.as_bytes()) { line_end.len() } else { 0 };
        }
        bytes.extend(&self.bytes[copied..]);
        if !bytes.ends_with(b"\n") {
            bytes.extend(line_end.bytes());
        }
        for cells in added {
            let cells: Vec<_> = cells.iter().map(|cell| self.quoted(cell, false)).collect();
            bytes.extend((cells.join(&separator) + line_end).bytes());
        }
        if added.iter().flatten().all(|cell| cell.is_ascii()) { bytes } else { marked_utf8(&bytes) }
    }

    fn quoted(&self, text: &str, always: bool) -> String {
        let is_needed = always || text.contains(['"', '\n', '\r', char::from(self.separator)]);
        if is_needed { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.into() }
    }
}

/// Excel's plain CSV is in this encoding, in western Europe and the Americas.
fn windows_text(bytes: &[u8]) -> Cow<'_, str> {
    WINDOWS_1252.decode_without_bom_handling(bytes).0
}

/// A file to which accents were added, all in UTF-8, and with the mark without which Excel would garble them.
fn marked_utf8(bytes: &[u8]) -> Vec<u8> {
    let chunks = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes).utf8_chunks();
    let text: String = chunks.flat_map(|chunk| [chunk.valid().into(), windows_text(chunk.invalid())]).collect();
    [BYTE_ORDER_MARK, text.as_bytes()].concat()
}

fn unquoted(cell: &[u8]) -> String {
    let cell = cell.to_str().map_or_else(|_| windows_text(cell), Cow::Borrowed);
    let inside = cell.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.map_or(cell.to_string(), |inside| inside.replace("\"\"", "\"")).trim().nfc().collect()
}

/// Points, with a decimal point or a decimal comma. `1,000` could be either one or a thousand, and is refused.
pub fn points(cell: &str) -> Option<Decimal> {
    const MOST: i64 = 1_000_000_000;
    let text: String = cell.nfkc().map(|c| if c == '\u{2212}' { '-' } else { c }).collect();
    if text.split_once(',').is_some_and(|(whole, rest)| rest.len() == 3 && !whole.ends_with('0') || rest == "000") {
        return None;
    }
    let text = text.replace(',', ".");
    Decimal::from_str_exact(&text)
        .or_else(|_| Decimal::from_scientific(&text))
        .ok()
        .filter(|points| points.abs() <= MOST.into())
        .map(|points| points.normalize())
}

/// A cell that a spreadsheet shows as text, and never runs as a formula.
pub fn inert(text: &str) -> String {
    let text = safe_line(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into_owned() }
}

/// The text that [`inert`] was given.
pub fn without_guard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.trim_start().starts_with(['=', '+', '-', '@'])).unwrap_or(cell)
}
