//! Writes a class's outputs from its saved records, holding one record in memory at a time.

use std::io;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::adjustments::{self, Adjustments};
use super::gradebook::Gradebook;
use super::pages::{self, Index};
use super::record::{Manifest, Outcome, Outline, Record, digest};
use super::row::Row;
use super::sheet::inert;
use super::store::{ADJUSTMENTS, GRADEBOOK, GRADES, INDEX, RESULTS, Store, feedback_path};
use super::{ClassError, Shard, Student, Summary};
use crate::report::json::{self, number};

/// Of `results.json`. Rises when a field is removed or changes its meaning.
const RESULTS_VERSION: u32 = 1;
/// Holds a digest of all that the pages and the JSON were made from.
const STAMP: &str = "saved/published";

/// Where the outputs go, and the instructor's own files.
#[derive(Debug, Clone)]
pub struct Outputs {
    pub folder: PathBuf,
    /// By default, `adjustments.csv` in `folder`.
    pub adjustments: Option<PathBuf>,
    pub gradebook: Option<PathBuf>,
    /// The title of the gradebook's column to fill in.
    pub column: Option<String>,
}

pub struct Publisher {
    pub adjustments: Adjustments,
    gradebook: Option<Gradebook>,
    starts_adjustments: bool,
}

impl Publisher {
    /// Reads the instructor's files, so that a mistake in them shows before any grading is done.
    pub fn new(outputs: &Outputs, students: &[&Student], outline: &Outline, shard: Shard) -> Result<Self, ClassError> {
        let own_gradebook = outputs.folder.join(GRADEBOOK).canonicalize().ok();
        if let Some(path) = outputs.gradebook.as_ref().and_then(|path| path.canonicalize().ok())
            && Some(&path) == own_gradebook.as_ref()
        {
            return Err(ClassError::WouldOverwrite(path));
        }
        let gradebook =
            outputs.gradebook.as_ref().map(|path| Gradebook::open(path, outputs.column.as_deref(), students, outline));
        let gradebook = gradebook.transpose()?;
        let everyone: Vec<_> = students.iter().copied().chain(gradebook.iter().flat_map(|book| &book.absent)).collect();
        let path =
            outputs.adjustments.clone().or_else(|| Some(outputs.folder.join(ADJUSTMENTS)).filter(|path| path.exists()));
        let adjustments = path.as_ref().map(|path| Adjustments::read(path, &everyone, outline)).transpose()?;
        Ok(Self {
            adjustments: adjustments.unwrap_or_default(),
            gradebook,
            starts_adjustments: path.is_none() && shard.count == 1,
        })
    }

    /// `rows` are those of the manifest's records.
    pub fn publish(&self, store: &Store, manifest: &Manifest, mut rows: Vec<Row>) -> Result<Summary, ClassError> {
        let outline = &manifest.outline;
        let manifest_digest = store.save_manifest(manifest)?;
        for student in self.gradebook.iter().flat_map(|gradebook| &gradebook.absent) {
            rows.push(Row::new(&mut Record::new(student.clone(), Outcome::Missing), outline, &self.adjustments));
        }
        rows.sort_by(|one, other| one.student.label.cmp(&other.student.label));

        let grades = grades_csv(&rows, outline).map_err(ClassError::writing(&store.folder.join(GRADES)))?;
        let mut spared = Vec::from_iter(store.write_sparing_edits(GRADES, &grades)?);
        let filled = self.gradebook.as_ref().map(|gradebook| gradebook.fill(&rows, outline.max_score));
        if let Some(filled) = &filled {
            spared.extend(store.write_sparing_edits(GRADEBOOK, &filled.bytes)?);
        }
        if self.starts_adjustments && !store.has(ADJUSTMENTS) {
            store.write(ADJUSTMENTS, (adjustments::COLUMNS.join(",") + "\n").as_bytes())?;
        }

        // The CSV holds every adjustment in words, and every absent student.
        let stamp = digest([manifest_digest.as_bytes(), &grades, super::grading::grader_build().as_bytes()]);
        let pages = rows.iter().map(|row| feedback_path(&row.student.label));
        let is_current = store.read(STAMP).is_some_and(|old| old == stamp.as_bytes())
            && pages.chain([INDEX, RESULTS].map(String::from)).all(|name| store.has(&name));
        if !is_current {
            store.write(STAMP, b"")?;
            self.write_details(store, manifest, &rows)?;
            let recorded = manifest.records.iter().map(|(label, _)| label.as_str());
            store.sweep(rows.iter().map(|row| row.student.label.as_str()), recorded)?;
            store.write(STAMP, stamp.as_bytes())?;
        }
        let stale_gradebook = filled.is_none() && store.has(GRADEBOOK);
        Ok(Summary {
            rows,
            max_score: outline.max_score,
            reused: 0,
            gradebook: filled.map(|filled| filled.report),
            stale_gradebook,
            spared,
        })
    }

    fn write_details(&self, store: &Store, manifest: &Manifest, rows: &[Row]) -> Result<(), ClassError> {
        let outline = &manifest.outline;
        let mut index = Index::new(&store.folder, outline, rows).map_err(ClassError::writing(&store.folder))?;
        store.stream(RESULTS, |results| {
            let exercise = json!({"name": outline.name, "title": outline.title, "fingerprint": outline.fingerprint});
            let (seed, max_score, shard) = (outline.seed, number(outline.max_score), manifest.shard);
            write!(results, r#"{{"version":{RESULTS_VERSION},"exercise":{exercise},"seed":{seed},"#)?;
            write!(results, r#""max_score":{max_score},"shard":"{shard}","students":["#)?;
            for (place, row) in rows.iter().enumerate() {
                let record = self.adjusted_record(store, manifest, &row.student).map_err(io::Error::other)?;
                let page = pages::feedback(&record, row, outline)?;
                store.write(&feedback_path(&row.student.label), page.as_bytes()).map_err(io::Error::other)?;
                index.add(&record)?;
                results.write_all(if place == 0 { b"\n" } else { b",\n" })?;
                serde_json::to_writer(&mut *results, &result_json(row, &record, outline))?;
            }
            results.write_all(b"\n]}\n")
        })?;
        store.stream(INDEX, |out| index.finish(manifest.shard, out))
    }

    fn adjusted_record(&self, store: &Store, manifest: &Manifest, student: &Student) -> Result<Record, ClassError> {
        let label = &student.label;
        if manifest.records.binary_search_by(|(other, _)| other.cmp(label)).is_err() {
            return Ok(Record::new(student.clone(), Outcome::Missing));
        }
        let (mut record, _) = store.record(label).ok_or_else(|| ClassError::Unfinished(store.folder.clone()))?;
        if let Outcome::Graded(grade) = &mut record.outcome {
            self.adjustments.of(label).decide_cases(grade, &manifest.outline);
        }
        Ok(record)
    }
}

fn grades_csv(rows: &[Row], outline: &Outline) -> io::Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    let fixed = ["student", "score", "max_score", "status", "reason", "earned", "pending", "id", "late"];
    let title =
        |name: &String| if fixed.contains(&name.as_str()) { format!("{name} (requirement)") } else { inert(name) };
    csv.write_record(fixed.map(String::from).into_iter().chain(outline.requirements.iter().map(title)))?;
    let cell = |points: Option<rust_decimal::Decimal>| points.map(|points| points.to_string()).unwrap_or_default();
    for row in rows {
        let (student, (earned, pending)) = (&row.student, row.earned_and_pending.unzip());
        let cells = [
            inert(&student.label),
            cell(row.score),
            outline.max_score.to_string(),
            row.standing.name().into(),
            inert(&row.remarks()),
            cell(earned),
            cell(pending),
            inert(&student.id),
            if student.late { "late" } else { "" }.into(),
        ];
        csv.write_record(cells.into_iter().chain(row.requirements.iter().copied().map(cell)))?;
    }
    csv.into_inner().map_err(|error| error.into_error())
}

fn result_json(row: &Row, record: &Record, outline: &Outline) -> Value {
    let mut result = json!({
        "student": row.student.label,
        "name": row.student.name,
        "id": row.student.id,
        "late": row.student.late,
        "status": row.standing.name(),
        "score": row.score.map(number),
        "max_score": number(outline.max_score),
        "reason": row.reason,
        "choices": record.choices,
        "adjustments": row.adjustments,
        "feedback": feedback_path(&row.student.label),
    });
    // Moved in, as `json!` would copy it.
    result["grade"] = record.grade().map_or(Value::Null, json::to_value);
    result
}
