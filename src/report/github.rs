//! The grade for GitHub Actions: a log, annotations and a step summary.
//!
//! The runner obeys `::name::` at the start of a line and `##[name]` anywhere in one, so no line of the log
//! starts with a student's text, and none holds `##[`.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::Path;

use super::platform::{explanation, remarks};
use super::{Report, WordedCase, WordedGrade, text};
use crate::common::safe_line;
use crate::judge::Status;

/// The runner keeps this many annotations of a kind for one step.
const ANNOTATIONS: usize = 10;
/// GitHub drops a step's whole summary beyond 1 MiB.
const SUMMARY_BYTES: usize = 900_000;

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut text = Vec::new();
    text::write(report, &mut text)?;
    let text = String::from_utf8_lossy(&text);
    // Colour codes go first, or taking them out later could join up what was broken apart.
    let text = anstream::adapter::strip_str(&text).to_string();
    let log = text.lines().map(|line| format!("| {line}"));
    let annotations = [(Status::Fail, "error"), (Status::Review, "warning")].into_iter().flat_map(|(status, kind)| {
        let cases = report.grade.cases.iter().filter(move |case| case.status == status);
        cases.take(ANNOTATIONS).map(move |case| annotation(kind, case, Path::new(report.submission)))
    });
    for line in log.chain(annotations) {
        writeln!(out, "{}", line.replace("##[", "## [").trim_end())?;
    }
    if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) {
        let append = OpenOptions::new().append(true).create(true).open(&path);
        append
            .and_then(|mut file| {
                file.write_all(summary(report.grade, SUMMARY_BYTES, "The rest is in the step's log.\n").as_bytes())
            })
            .map_err(|error| io::Error::other(format!("cannot write the step summary, {}: {error}", path.display())))?;
    }
    Ok(())
}

fn annotation(kind: &str, case: &WordedCase, submission: &Path) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(&safe_line(text)).replace(':', "%3A").replace(',', "%2C");
    let place = case.finding.as_ref().and_then(|finding| finding.diagnosis.as_ref()?.place.as_ref());
    // The lines of a notebook's code are not those of its file.
    let place = place.filter(|place| place.cell.is_none()).map(|place| {
        let file = if submission.is_dir() { submission.join(&place.file) } else { submission.to_owned() };
        format!("file={},line={},", property(file.to_string_lossy().trim_start_matches("./")), place.line)
    });
    format!(
        "::{kind} {}title={}::{}",
        place.unwrap_or_default(),
        property(&case.name),
        data(explanation(case).trim_end())
    )
}

/// The report as Markdown. What would go beyond `most_bytes` gives way to `cut`.
pub(super) fn summary(grade: &WordedGrade, most_bytes: usize, cut: &str) -> String {
    let (score, max_score) = (grade.totals.score.normalize(), grade.totals.max_score.normalize());
    let (passed, others): (Vec<_>, Vec<_>) = grade.cases.iter().partition(|case| case.status == Status::Pass);
    let heading = format!("## {}: {score} of {max_score} points", literal(&grade.title));
    let count = format!("{} of {} cases passed.", passed.len(), grade.cases.len());
    let remarks = remarks(grade).into_iter().map(|remark| literal(&remark));
    let mut summary = String::new();
    for block in [heading, count].into_iter().chain(remarks).chain(others.into_iter().map(case_summary)) {
        if summary.len() + block.len() > most_bytes {
            return summary + cut;
        }
        summary += &(block + "\n\n");
    }
    summary
}

fn case_summary(case: &WordedCase) -> String {
    let status = match case.status {
        Status::Review => "Waits for a person",
        Status::Skipped => "Skipped",
        Status::Pass | Status::Fail => "Failed",
    };
    let explanation = explanation(case);
    let longest_run = explanation.split(|character| character != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("### {status}: {}\n\n{fence}text\n{}\n{fence}", literal(&case.name), explanation.trim_end())
}

/// Markdown that shows as the text itself.
fn literal(text: &str) -> String {
    let escaped = |c: char| "\\`*_[]<>&#|~!$@".contains(c).then_some('\\').into_iter().chain([c]);
    safe_line(text).chars().flat_map(escaped).collect()
}
