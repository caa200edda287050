//! The grade as one JSON object, for other programs.

use std::io::{self, Write};

use rust_decimal::Decimal;
use serde_json::{Number, Value, json};

use super::{Report, WordedCase, WordedGrade};
use crate::common::safe_text;

/// Rises when a field is removed or changes its meaning.
pub const VERSION: u32 = 1;

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", terminal_safe(&to_value(report.grade).to_string()))
}

/// JSON escapes only the oldest control characters. This escapes the rest, which lie inside strings.
fn terminal_safe(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for character in json.chars() {
        let mut buffer = [0; 4];
        let text = &*character.encode_utf8(&mut buffer);
        if character < '\x7f' || safe_text(text) == text {
            safe.push(character);
        } else {
            safe += &format!("\\u{:04x}", u32::from(character));
        }
    }
    safe
}

pub fn to_value(grade: &WordedGrade) -> Value {
    json!({
        "version": VERSION,
        "exercise": grade.exercise,
        "title": grade.title,
        "language": grade.language,
        "seed": grade.seed,
        "reading": grade.reading,
        "status": grade.totals.status,
        "score": number(grade.totals.score),
        "pending": number(grade.totals.pending),
        "max_score": number(grade.totals.max_score),
        "source_rules_dropped": grade.source_rules_dropped,
        "notes": grade.notes,
        "cases": grade.cases.iter().map(case).collect::<Value>(),
    })
}

fn case(case: &WordedCase) -> Value {
    json!({
        "name": case.name,
        "requirement": case.requirement,
        "status": case.status,
        "score": number(case.score),
        "max_score": number(case.max_score),
        "hidden": case.hidden,
        "hint": case.hint,
        "settled_by": case.settled_by,
        "finding": case.finding,
    })
}

/// Points as a JSON number with the same digits: `10`, never `10.0`, and `0.3`, never `0.30000000000000004`.
pub fn number(points: Decimal) -> Value {
    points.normalize().to_string().parse::<Number>().map_or(Value::Null, Value::Number)
}
