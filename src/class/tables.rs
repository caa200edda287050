//! The columns of `grades.csv`, and a student's fields in `results.json`.

use std::io;

use rust_decimal::Decimal;
use serde_json::{Value, json};

use super::record::Record;
use super::row::Row;
use super::sheet::inert;
use super::store::feedback_path;
use crate::report::WordedGrade;
use crate::report::json::{self, number};
use crate::score::Rules;

pub fn grades_csv(rows: &[Row], rules: &Rules) -> io::Result<Vec<u8>> {
    // Excel takes a CSV for UTF-8 only if it starts with a byte order mark.
    let mut csv = csv::Writer::from_writer(Vec::from("\u{feff}"));
    let fixed = ["student", "score", "max_score", "status", "reason", "earned", "pending", "id", "late"];
    let title =
        |name: &String| if fixed.contains(&name.as_str()) { format!("{name} (requirement)") } else { inert(name) };
    csv.write_record(fixed.map(String::from).into_iter().chain(rules.requirements.iter().map(title)))?;
    let max_score = rules.points(None).to_string();
    let cell = |points: Option<Decimal>| points.map(|points| points.to_string()).unwrap_or_default();
    for row in rows {
        let (student, (earned, pending)) = (&row.student, row.earned_and_pending.unzip());
        let cells = [
            inert(&student.label),
            cell(row.score),
            max_score.clone(),
            row.standing.name().into(),
            inert(&row.remarks()),
            cell(earned),
            cell(pending),
            inert(&student.id),
            if row.is_late { "late" } else { "" }.into(),
        ];
        csv.write_record(cells.into_iter().chain(row.requirements.iter().copied().map(cell)))?;
    }
    csv.into_inner().map_err(|error| error.into_error())
}

pub fn result_json(row: &Row, record: &Record, grade: Option<&WordedGrade>, max_score: &Value) -> Value {
    let mut result = json!({
        "student": row.student.label,
        "name": row.student.name,
        "id": row.student.id,
        "late": row.is_late,
        "status": row.standing.name(),
        "score": row.score.map(number),
        "max_score": max_score,
        "reason": row.reason,
        "choices": record.choices,
        "adjustments": row.adjustments,
        "wordings": Vec::from_iter(row.wordings.iter().map(|it| json!({"text": it.text, "means": it.means, "status": it.status}))),
        "feedback": feedback_path(&row.student.label),
    });
    // Moved in, as `json!` would copy it.
    result["grade"] = grade.map_or(Value::Null, json::to_value);
    result
}
