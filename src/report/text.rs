//! The report that a student reads in a terminal: what passed, each mistake once, then the score.
//!
//! It is written in colour, which is taken out again where no terminal wants it.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use rust_decimal::Decimal;

use super::excerpt::counted;
use super::layout::{describe, wrapped};
use super::{Report, WordedCase, WordedGrade, status_word};
use crate::common::{grouped, safe_line};
use crate::judge::Status;
use crate::score::Totals;

/// Later mistakes get a line each.
const MISTAKES_IN_FULL: usize = 6;
/// More passed cases than this are only counted.
const NAMES_IN_A_LIST: usize = 15;
const NAMES_OF_REPEATS: usize = 6;
const BOLD: Style = Style::new().bold();

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let grade = report.grade;
    let language = &grade.language;
    writeln!(out, "{BOLD}{}{BOLD:#}: {} ({language})", safe_line(&grade.title), safe_line(report.submission))?;

    let passed: Vec<_> = grade.cases.iter().filter(|case| case.status == Status::Pass).collect();
    if !passed.is_empty() {
        writeln!(
            out,
            "\n{}  {} of {}",
            label(Status::Pass),
            passed.len(),
            counted(grade.cases.iter().filter(|case| !case.is_manual).count(), "case")
        )?;
    }
    if passed.len() <= NAMES_IN_A_LIST {
        write!(out, "{}", wrapped(&names(&passed, NAMES_IN_A_LIST), "  "))?;
    }
    for (index, cases) in grade.by_mistake().iter().enumerate() {
        // A skipped case shows its evidence only when no failure does.
        let in_full = index == 0 || (index < MISTAKES_IN_FULL && cases[0].status != Status::Skipped);
        write_mistake(report, cases, in_full, out)?;
    }

    let remarked = passed.iter().filter_map(|case| Some((&case.name, &case.finding.as_ref()?.message)));
    let remarks = grouped(remarked, |(_, message)| *message).into_iter().map(|same| match same[0] {
        (name, message) if same.len() == 1 => format!("\"{name}\": {message}"),
        (name, message) => format!("\"{name}\" and {} more: {message}", same.len() - 1),
    });
    let reading = grade.reading.iter().map(|name| format!("Graded under the reading `{name}` of the assignment."));
    let notes = grade.notes.iter().cloned().chain(remarks).chain(reading);
    for note in notes {
        write!(out, "\n{}", wrapped(&format!("Note: {note}"), ""))?;
    }
    write_score(grade, out)
}

/// Shows the first case, and names the rest.
fn write_mistake(report: &Report<'_>, cases: &[&WordedCase], in_full: bool, out: &mut dyn Write) -> io::Result<()> {
    let [shown, repeats @ ..] = cases else { return Ok(()) };
    let status = label(shown.status);
    let worth = cases.iter().map(|case| case.max_score).sum::<Decimal>().normalize();
    let unit = if worth == Decimal::ONE { "point" } else { "points" };
    let points =
        if shown.status == Status::Review { format!("{worth} {unit} pending") } else { format!("0 of {worth} {unit}") };
    let Some(finding) = &shown.finding else {
        writeln!(out, "\n{status}  {}  ({points})", counted(cases.len(), "hidden case"))?;
        return write!(out, "{}", wrapped(&names(cases, NAMES_IN_A_LIST), "  "));
    };
    if let Some(all) = shown.for_every_case(Decimal::ZERO, worth) {
        return write!(out, "\n{status}  {}  ({points})\n{}", safe_line(&all.name), describe(finding, None));
    }
    let more = if cases.len() > 1 { format!(", and {} more like it", cases.len() - 1) } else { String::new() };
    writeln!(out, "\n{status}  {BOLD}{}{BOLD:#}{more}  ({points})", safe_line(&shown.name))?;
    if in_full {
        write!(out, "{}", describe(finding, shown.hint.as_deref()))?;
    } else {
        write!(out, "{}", wrapped(&finding.message, "  "))?;
    }
    let gap = if in_full { "\n" } else { "" };
    if !repeats.is_empty() {
        write!(out, "{gap}{}", wrapped(&format!("The same in: {}", names(repeats, NAMES_OF_REPEATS)), "  "))?;
    }
    if shown.status != Status::Skipped {
        writeln!(out, "{gap}  Run this case again:\n    {}", replay(report, &shown.name))?;
    }
    Ok(())
}

/// The command that grades one case again, quoted for a shell.
fn replay(report: &Report<'_>, case: &str) -> String {
    let seed = report.grade.seed.to_string();
    let words = ["grader", "run", report.submission, "--exercise", report.exercise, "--seed", &seed, "--case", case];
    words.map(|word| shlex::try_quote(&safe_line(word)).unwrap_or_default().into_owned()).join(" ")
}

fn write_score(grade: &WordedGrade, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out)?;
    if grade.requirements.iter().any(|(name, _)| name.is_some()) {
        let shown = |name: &Option<String>| safe_line(name.as_deref().unwrap_or("(other)")).into_owned();
        let width = grade.requirements.iter().map(|(name, _)| shown(name).chars().count()).max().unwrap_or(0);
        for (name, Totals { score, max_score, status, .. }) in &grade.requirements {
            let style = colour(*status);
            let is_manual = grade.cases.iter().any(|case| case.is_manual && case.requirement == *name);
            let points = if is_manual {
                format!("up to {max_score}, marked by a person")
            } else {
                format!("{score} of {max_score}")
            };
            writeln!(out, "  {:width$}  {style}{points}{style:#}", shown(name))?;
        }
    }
    let style = colour(grade.totals.status).bold();
    let ending = match grade.totals.status {
        Status::Pass => ". Full marks.".to_owned(),
        _ if grade.totals.pending.is_zero() => String::new(),
        _ => format!(", and {} more pending until a person has looked", grade.totals.pending),
    };
    writeln!(out, "{style}Score: {} of {}{ending}{style:#}", grade.totals.score, grade.totals.max_score)
}

fn names(cases: &[&WordedCase], most: usize) -> String {
    let named = cases.iter().take(most).map(|case| safe_line(&case.name)).collect::<Vec<_>>().join("; ");
    if cases.len() > most { format!("{named}; and {} more", cases.len() - most) } else { named }
}

fn label(status: Status) -> String {
    let style = colour(status).bold();
    format!("{style}{}{style:#}", status_word(status).to_uppercase())
}

fn colour(status: Status) -> Style {
    match status {
        Status::Pass => AnsiColor::Green,
        Status::Fail => AnsiColor::Red,
        Status::Review | Status::Skipped => AnsiColor::Yellow,
    }
    .on_default()
}
