//! Lays out one finding with its evidence, as plain text that is safe on a terminal.

use super::Explanation;
use super::excerpt::{Position, head};
use super::explanation::ScreenLine;
use crate::common::{safe_line, safe_text};
use crate::language::Diagnosis;

const WIDTH: usize = 76;

/// Every line is indented and ends with a line break.
pub fn describe(finding: &Explanation, hint: Option<&str>) -> String {
    let mut text = wrapped(&finding.message, "  ");
    let mut evidence = String::new();
    if let Some(input) = &finding.input {
        evidence += "  Input\n";
        evidence.extend(input.lines().map(|line| match line {
            "" => "    (an empty line)\n".to_owned(),
            line => format!("    {}\n", safe_text(line)),
        }));
    }
    for (title, block) in [("Expected", &finding.expected), ("Your program gave", &finding.actual)] {
        evidence.extend(block.iter().map(|block| format!("  {title}\n{}", quoted(block))));
    }
    evidence += &screen(&finding.screen());
    let difference = finding.difference.zip(finding.expected.as_ref().zip(finding.actual.as_ref()));
    let sections = [
        evidence,
        difference
            .map(|(place, (expected, actual))| first_difference(place, expected, actual, finding.has_start))
            .unwrap_or_default(),
        finding.diagnosis.as_ref().map(diagnosis).unwrap_or_default(),
        hint.map(|hint| wrapped(&format!("Hint: {hint}"), "  ")).unwrap_or_default(),
    ];
    text.extend(sections.iter().filter(|section| !section.is_empty()).map(|section| format!("\n{section}")));
    text
}

/// Breaks at spaces, and keeps the text's own line breaks.
pub fn wrapped(text: &str, indent: &str) -> String {
    let mut result = String::new();
    for paragraph in safe_text(text).lines() {
        let mut line = String::new();
        for word in paragraph.split(' ') {
            if !line.is_empty() && line.chars().count() + word.chars().count() > WIDTH {
                result += &format!("{indent}{}\n", std::mem::take(&mut line).trim_end());
            }
            line += word;
            line.push(' ');
        }
        result += &format!("{indent}{}\n", line.trim_end());
    }
    result
}

fn quoted(block: &str) -> String {
    if block.is_empty() {
        return "    (nothing)\n".into();
    }
    block.split_terminator('\n').map(|line| format!("    | {}\n", safe_text(line))).collect()
}

fn screen(lines: &[ScreenLine<'_>]) -> String {
    let mut text = String::from(if lines.is_empty() { "" } else { "  On the screen ([...] is what was typed)\n" });
    for line in lines {
        let typed = line.typed.map(|typed| match typed {
            "" => "[enter]".to_owned(),
            typed => format!("[{}]", safe_line(typed)),
        });
        let note = match (line.is_marked, line.is_stderr) {
            (true, _) => "   <-- here",
            (_, true) => "   (standard error)",
            _ => "",
        };
        text += format!("    | {}{}{note}", safe_text(line.printed), typed.unwrap_or_default()).trim_end();
        text.push('\n');
    }
    text
}

fn first_difference(mut place: Position, expected: &str, actual: &str, has_start: bool) -> String {
    let lines_at = |line: usize| [expected, actual].map(|text| text.split('\n').nth(line.saturating_sub(1)));
    // Where one text ends and the other goes on, the next line shows it best.
    if lines_at(place.line)[0] == lines_at(place.line)[1] {
        place = Position { line: place.line + 1, character: 1 };
    }
    let (lines, column) = (lines_at(place.line), place.character.saturating_sub(1));
    let shows_spaces = lines.iter().flatten().any(|line| line.chars().nth(column).is_some_and(char::is_whitespace));
    let visible = |text: &str| {
        let text = safe_line(text);
        if shows_spaces { text.replace(' ', "·").replace('\u{a0}', "\\u{a0}") } else { text.into_owned() }
    };
    let before: String =
        lines.iter().flatten().next().map(|line| line.chars().take(column).collect()).unwrap_or_default();
    let indent = " ".repeat(visible(&before).chars().count());
    let [expected_line, actual_line] = lines.map(|line| match line {
        None => "(no more lines)".to_owned(),
        Some("") => "(an empty line)".to_owned(),
        Some(line) => visible(line),
    });
    // In an excerpt, the numbers would not be those of the whole text.
    let at = if has_start { format!(": line {}, character {}", place.line, place.character) } else { String::new() };
    let legend = if shows_spaces { " (· is a space)" } else { "" };
    format!(
        "  First difference{at}{legend}\n    expected  {expected_line}\n    got       {actual_line}\n              {indent}^\n"
    )
}

fn diagnosis(diagnosis: &Diagnosis) -> String {
    let mut text = String::new();
    if let Some(place) = &diagnosis.place {
        let line = head(place.text.trim());
        text += &format!("  {}, {}\n    | {}\n", safe_line(&place.file), place.position(), safe_line(&line));
    }
    text.extend(diagnosis.error.lines().map(|line| format!("  {}\n", safe_text(line))));
    if !diagnosis.advice.is_empty() {
        text.push('\n');
    }
    text.extend(diagnosis.advice.iter().map(|advice| wrapped(advice, "  ")));
    text
}
