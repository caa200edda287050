//! What is wrong with an exercise, and how that is shown: the place, a title and the fix.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use toml::Spanned;
use toml::de::DeTable;

use crate::common::{closest, safe_line};

pub const MOST_SHOWN: usize = 40;

/// A TOML file's text, or a bare path for what was not written in TOML.
#[derive(Debug, Default)]
pub struct Document {
    pub path: PathBuf,
    pub text: String,
}

#[derive(Debug)]
pub struct LoadProblem {
    pub document: Arc<Document>,
    /// The keys and indices that lead to the value at fault.
    pub steps: Vec<String>,
    /// The bytes to underline, when they are not that value's own.
    pub span: Option<Range<usize>>,
    pub title: String,
    pub help: String,
}

impl LoadProblem {
    /// The bytes of the deepest value along the steps that is really there.
    fn value_span(&self, top: &Spanned<DeTable<'_>>) -> Option<Range<usize>> {
        let (first, rest) = self.steps.split_first()?;
        let mut value = top.get_ref().get(first.as_str())?;
        for step in rest {
            let item = || value.get_ref().get(step.parse::<usize>().ok()?);
            let Some(inner) = value.get_ref().get(step.as_str()).or_else(item) else { break };
            value = inner;
        }
        Some(value.span())
    }

    fn render(&self) -> String {
        let document = &self.document;
        let path = safe_line(&document.path.to_string_lossy()).into_owned();
        let title = safe_line(&self.title);
        let group = match &self.span {
            Some(span) => Level::ERROR.primary_title(title).element(
                Snippet::source(&document.text).path(path).annotation(AnnotationKind::Primary.span(span.clone())),
            ),
            None => Group::with_title(Level::ERROR.primary_title(format!("{path}: {title}"))),
        };
        let help = (!self.help.is_empty()).then(|| Level::HELP.message(safe_line(&self.help)));
        Renderer::plain().render(&[group.elements(help)])
    }
}

/// Every problem found in an exercise. It displays as whole messages, each starting with `error:`.
#[derive(Debug, thiserror::Error)]
pub struct LoadError {
    pub(super) shown: Vec<LoadProblem>,
    more: usize,
}

impl LoadError {
    pub(super) fn new(mut problems: Vec<LoadProblem>) -> Self {
        // A mistake in an inherited setting is met once for each case.
        let mut seen = std::collections::HashSet::new();
        problems.retain(|LoadProblem { document, steps, span, title, .. }| {
            seen.insert((document.path.clone(), steps.clone(), span.clone(), title.clone()))
        });
        let more = problems.len().saturating_sub(MOST_SHOWN);
        problems.truncate(MOST_SHOWN);
        problems.sort_by(|one, other| one.document.path.cmp(&other.document.path));
        for of_one_file in problems.chunk_by_mut(|one, other| one.document.path == other.document.path) {
            let document = of_one_file[0].document.clone();
            let top = DeTable::parse(&document.text).ok();
            for problem in of_one_file.iter_mut().filter(|problem| problem.span.is_none()) {
                problem.span = top.as_ref().and_then(|top| problem.value_span(top));
            }
            of_one_file.sort_by_key(|problem| problem.span.as_ref().map(|span| span.start));
        }
        Self { shown: problems, more }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let messages: Vec<_> = self.shown.iter().map(LoadProblem::render).collect();
        formatter.write_str(&messages.join("\n\n"))?;
        if self.more > 0 {
            write!(formatter, "\n\nerror: and {} more", self.more)?;
        }
        Ok(())
    }
}

/// Offers the closest of the known names, or else lists them.
pub fn choose_from<'a>(given: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> String {
    if let Some(name) = closest(given, known.clone()) {
        return format!("change it to `{name}`");
    }
    let names: Vec<_> = known.into_iter().take(30).map(|name| format!("`{name}`")).collect();
    if names.is_empty() { "remove it".into() } else { format!("choose from {}", names.join(", ")) }
}
