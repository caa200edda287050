//! A file that a student handed in, line by line, with the lines that failed and the comments on them.

use std::path::Path;

use askama::Template;

use super::filters;
use crate::class::adjustments::Adjusted;
use crate::class::shown::ShownFile;
use crate::language::{Place, highlights, name_of};

#[derive(Template)]
#[template(path = "source.html")]
pub struct SourceSection<'a> {
    file: &'a ShownFile,
    lines: Vec<SourceLine<'a>>,
}

struct SourceLine<'a> {
    /// Each with its kind, which is empty for plain code.
    pieces: Vec<(&'a str, &'static str)>,
    has_failed: bool,
    comments: Vec<&'a str>,
}

impl<'a> SourceSection<'a> {
    /// A comment that names no file is on the first.
    pub fn new(
        file: &'a ShownFile,
        is_first: bool,
        failed: &[&Place],
        adjusted: &'a Adjusted,
        is_coloured: bool,
    ) -> Self {
        let (path, text) = (Path::new(&file.path), &file.text);
        let (mut pieces, mut end) = (Vec::new(), 0);
        for (range, kind) in if is_coloured { highlights(path, text) } else { Vec::new() } {
            pieces.extend([(&text[end..range.start], ""), (&text[range.clone()], kind)]);
            end = range.end;
        }
        pieces.push((&text[end..], ""));
        let pieces =
            pieces.into_iter().flat_map(|(text, kind)| text.split_inclusive('\n').map(move |text| (text, kind)));
        let is_this = |name: &str| name == file.path || name == name_of(path) || (name.is_empty() && is_first);
        let line = |(pieces, number): (&[(&'a str, &'static str)], usize)| {
            let on_it = adjusted
                .entries
                .iter()
                .filter(|(it, _)| it.place().is_some_and(|(name, at)| at == number && is_this(name)));
            SourceLine {
                pieces: pieces.into(),
                has_failed: failed
                    .iter()
                    .any(|place| place.line == number && place.cell.is_none() && is_this(&place.file)),
                comments: on_it.map(|(entry, _)| entry.comment.as_str()).collect(),
            }
        };
        let pieces: Vec<_> = pieces.collect();
        Self { file, lines: pieces.split_inclusive(|(text, _)| text.ends_with('\n')).zip(1..).map(line).collect() }
    }
}
