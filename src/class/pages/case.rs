//! What shows that a case did not pass.

use askama::Template;

use super::filters;
use crate::common::safe_line;
use crate::judge::Status;
use crate::report::{Explanation, WordedCase, status_word};

#[derive(Template)]
#[template(path = "case.html")]
pub struct CaseSection<'a> {
    pub case: &'a WordedCase,
}

/// The text before the difference, the rest of that line, and the lines after it.
fn marked<'a>(finding: &Explanation, text: &'a str) -> (&'a str, &'a str, &'a str) {
    let Some(position) = finding.difference else { return (text, "", "") };
    let line_start: usize = text.split_inclusive('\n').take(position.line.saturating_sub(1)).map(str::len).sum();
    let line = text[line_start..].split('\n').next().unwrap_or_default();
    let offset = line.char_indices().nth(position.character.saturating_sub(1)).map_or(line.len(), |(at, _)| at);
    (&text[..line_start + offset], &line[offset..], &text[line_start + line.len()..])
}

pub fn points(case: &WordedCase) -> String {
    let most = case.max_score.normalize();
    match &case.settled_by {
        Some(by) => format!("{} of {most}, settled by {}", case.score.normalize(), safe_line(by)),
        None if case.status == Status::Review => format!("{most} pending"),
        None => format!("{} of {most}", case.score.normalize()),
    }
}
