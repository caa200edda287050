//! Writes a class's outputs from its saved records, holding one record in memory at a time.

use std::io;
use std::path::PathBuf;

use rust_decimal::Decimal;
use serde_json::{Value, json};

use super::adjustments::{self, Adjustments};
use super::gradebook::{Filling, Gradebook};
use super::pages::{self, Index};
use super::record::{ExerciseSummary, Manifest, Record, StudentResult};
use super::row::Row;
use super::sheet::inert;
use super::store::{ADJUSTMENTS, GRADEBOOK, GRADES, INDEX, RESULTS, Store, feedback_path};
use super::{ClassError, Shard, Student, wordings};
use crate::common::{digest, own_stamp};
use crate::exercise::Rulings;
use crate::report::json::{self, number};
use crate::report::{Reader, WordedGrade};
use crate::score::{Rules, score};

/// Of `results.json`. Rises when a field is removed or changes its meaning.
const RESULTS_VERSION: u32 = 1;
/// Holds a digest of all that the pages and the JSON were made from.
const STAMP: &str = "saved/published";

/// Where the outputs go, and the instructor's own files. The fields' comments are the options' help.
#[derive(Debug, clap::Args)]
pub struct Outputs {
    /// Where the grades and pages go. A second run into it regrades only what has changed
    #[arg(id = "out", long, short, value_name = "DIR")]
    pub folder: PathBuf,
    /// A gradebook exported from the course's platform, to fill in as gradebook.csv in the output folder
    #[arg(long, value_name = "CSV")]
    pub gradebook: Option<PathBuf>,
    /// The gradebook's column to fill in [default: the one named as the exercise is]
    #[arg(long, value_name = "TITLE", requires = "gradebook")]
    pub column: Option<String>,
    /// Your own decisions and adjustments [default: adjustments.csv in the output folder]
    #[arg(long, value_name = "CSV")]
    pub adjustments: Option<PathBuf>,
}

#[derive(Debug)]
pub struct Summary {
    pub rows: Vec<Row>,
    pub max_score: Decimal,
    /// How many grades were kept from an earlier run.
    pub reused: usize,
    pub gradebook: Option<Filling>,
    /// An earlier run filled in a gradebook, and this one did not.
    pub stale_gradebook: bool,
    /// Where outputs that a person had edited were moved to.
    pub spared: Vec<PathBuf>,
}

pub struct Publisher {
    adjustments: Adjustments,
    rulings: Rulings,
    gradebook: Option<Gradebook>,
    /// Leaves an empty adjustments file for the instructor to fill in.
    starts_adjustments: bool,
}

impl Publisher {
    /// Reads the instructor's files, so that a mistake in them shows before any grading is done.
    pub fn new(outputs: &Outputs, students: &[&Student], rules: &Rules, shard: Shard) -> Result<Self, ClassError> {
        let mut gradebook = None;
        if let Some(path) = &outputs.gradebook {
            if let (Ok(given), Ok(written)) = (path.canonicalize(), outputs.folder.join(GRADEBOOK).canonicalize())
                && given == written
            {
                return Err(ClassError::WouldOverwrite(given));
            }
            gradebook = Some(Gradebook::open(path, outputs.column.as_deref(), students, rules)?);
        }
        let everyone: Vec<_> = students.iter().copied().chain(gradebook.iter().flat_map(|book| &book.absent)).collect();
        let path =
            outputs.adjustments.clone().or_else(|| Some(outputs.folder.join(ADJUSTMENTS)).filter(|path| path.exists()));
        let starts_adjustments = path.is_none() && shard.count == 1;
        let adjustments = path.map(|path| Adjustments::read(&path, &everyone, rules)).transpose()?.unwrap_or_default();
        let rulings = wordings::rulings(&Store::for_reading(&outputs.folder))?;
        Ok(Self { adjustments, rulings, gradebook, starts_adjustments })
    }

    pub fn row(&self, record: Record, rules: &Rules) -> Row {
        Row::new(&record.with_rulings(&self.rulings), rules, &self.adjustments)
    }

    /// `rows` are those of the manifest's records.
    pub fn publish(&self, store: &Store, manifest: &Manifest, mut rows: Vec<Row>) -> Result<Summary, ClassError> {
        let (rules, max_score) = (&manifest.exercise.rules, manifest.exercise.rules.points(None));
        let manifest_digest = store.save_manifest(manifest)?;
        if let Some(gradebook) = &self.gradebook {
            let is_adjusted = |student: &Student| !self.adjustments.of(&student.label).words.is_empty();
            for student in gradebook.absent.iter().filter(|it| gradebook.is_missing(it) || is_adjusted(it)) {
                rows.push(Row::new(&Record::new(student.clone(), StudentResult::Missing), rules, &self.adjustments));
            }
        }
        rows.sort_by(|one, other| one.student.label.cmp(&other.student.label));

        let grades = grades_csv(&rows, rules).map_err(ClassError::writing(&store.folder.join(GRADES)))?;
        let mut spared = Vec::from_iter(store.write_sparing_edits(GRADES, &grades)?);
        let (filled, gradebook) = self.gradebook.as_ref().map(|gradebook| gradebook.fill(&rows, max_score)).unzip();
        if let Some(filled) = &filled {
            spared.extend(store.write_sparing_edits(GRADEBOOK, filled)?);
        }
        if self.starts_adjustments && !store.has(ADJUSTMENTS) {
            store.write(ADJUSTMENTS, (adjustments::COLUMNS.join(",") + "\n").as_bytes())?;
        }

        if manifest.shard.count == 1 {
            wordings::ask(store, &rows)?;
        }

        // The CSV holds every adjustment in words, and every absent student.
        let rulings = serde_json::to_vec(&Vec::from_iter(self.rulings.tables())).unwrap_or_default();
        let stamp = digest([manifest_digest.as_bytes(), &grades, &rulings, own_stamp().as_bytes()]);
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
        Ok(Summary { rows, max_score, reused: 0, gradebook, stale_gradebook, spared })
    }

    fn write_details(&self, store: &Store, manifest: &Manifest, rows: &[Row]) -> Result<(), ClassError> {
        let ExerciseSummary { rules, fingerprint, seed } = &manifest.exercise;
        let mut index = Index::new(&store.folder, rules, rows).map_err(ClassError::writing(&store.folder))?;
        store.stream(RESULTS, |results| {
            let exercise = json!({"name": rules.name, "title": rules.title, "fingerprint": fingerprint});
            let (max_score, shard) = (number(rules.points(None)), manifest.shard);
            write!(results, r#"{{"version":{RESULTS_VERSION},"exercise":{exercise},"seed":{seed},"#)?;
            write!(results, r#""max_score":{max_score},"shard":"{shard}","students":["#)?;
            for (place, row) in rows.iter().enumerate() {
                let record =
                    record_of(store, manifest, &row.student).map_err(io::Error::other)?.with_rulings(&self.rulings);
                let decisions = &self.adjustments.of(&row.student.label).decisions;
                let grade = record.verdicts().map(|verdicts| score(rules, verdicts, decisions));
                let [for_student, whole] =
                    [Reader::Student, Reader::Instructor].map(|reader| Some(WordedGrade::new(grade.as_ref()?, reader)));
                let page = pages::feedback(&record, for_student.as_ref(), row, rules)?;
                store.write(&feedback_path(&row.student.label), page.as_bytes()).map_err(io::Error::other)?;
                index.add(&record, whole.as_ref())?;
                results.write_all(if place == 0 { b"\n" } else { b",\n" })?;
                serde_json::to_writer(&mut *results, &result_json(row, &record, whole.as_ref(), &max_score))?;
            }
            results.write_all(b"\n]}\n")
        })?;
        store.stream(INDEX, |out| index.finish(manifest.shard, out))
    }
}

fn record_of(store: &Store, manifest: &Manifest, student: &Student) -> Result<Record, ClassError> {
    if manifest.records.binary_search_by(|(other, _)| other.cmp(&student.label)).is_err() {
        return Ok(Record::new(student.clone(), StudentResult::Missing));
    }
    let saved = store.saved_record(&student.label).and_then(|(_, bytes)| Record::parse(&bytes));
    saved.ok_or_else(|| ClassError::Unfinished(store.folder.clone()))
}

fn grades_csv(rows: &[Row], rules: &Rules) -> io::Result<Vec<u8>> {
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
            if student.late { "late" } else { "" }.into(),
        ];
        csv.write_record(cells.into_iter().chain(row.requirements.iter().copied().map(cell)))?;
    }
    csv.into_inner().map_err(|error| error.into_error())
}

fn result_json(row: &Row, record: &Record, grade: Option<&WordedGrade>, max_score: &Value) -> Value {
    let mut result = json!({
        "student": row.student.label,
        "name": row.student.name,
        "id": row.student.id,
        "late": row.student.late,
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
