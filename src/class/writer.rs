//! Writes a class's pages, its JSON and its sources, holding one record in memory at a time.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::ClassError;
use super::outputs::{InstructorFiles, Outputs, Summary};
use super::pages::{Sections, StudentView, write_index};
use super::record::{ExerciseSummary, Manifest, Record, StudentResult};
use super::row::Row;
use super::store::{FEEDBACK_ZIP, INDEX, RESULTS, SOURCE, Store, feedback_path, file_stem};
use super::tables::{grades_csv, result_json};
use crate::common::{digest, own_stamp};
use crate::report::json::number;
use crate::report::{Reader, WordedCase, WordedGrade};
use crate::score::score;
use crate::submission::names::archive_path;

/// Of `results.json`. Rises when a field is removed or changes its meaning.
const RESULTS_VERSION: u32 = 1;
/// Each holds a digest of all that some outputs were made from.
const PAGES_STAMP: &str = "saved/published";
const SOURCE_STAMP: &str = "saved/source";

/// `rows` are those of the manifest's records.
pub fn write_outputs(
    instructor_files: &InstructorFiles,
    store: &Store,
    outputs: &Outputs,
    manifest: &Manifest,
    rows: Vec<Row>,
) -> Result<Summary, ClassError> {
    store.save_manifest(manifest)?;
    outputs.save_in(store)?;
    let summary = instructor_files.write_grades(
        store,
        outputs,
        manifest,
        instructor_files.all_rows(rows, &manifest.exercise.rules),
    )?;
    OutputWriter { store, manifest, instructor_files, rows: &summary.rows }.write()?;
    Ok(summary)
}

#[derive(Clone, Copy)]
pub struct OutputWriter<'a> {
    pub store: &'a Store,
    pub manifest: &'a Manifest,
    pub instructor_files: &'a InstructorFiles,
    pub rows: &'a [Row],
}

impl OutputWriter<'_> {
    /// Leaves alone what is already current.
    pub fn write(self) -> Result<(), ClassError> {
        let Self { store, manifest, instructor_files, rows } = self;
        let records = digest([serde_json::to_vec(manifest).unwrap_or_default()]);
        // The CSV holds every adjustment in words, and every absent student.
        let grades = grades_csv(rows, &manifest.exercise.rules).unwrap_or_default();
        let rulings = serde_json::to_vec(&Vec::from_iter(instructor_files.rulings.tables())).unwrap_or_default();
        let stamp = digest([records.as_bytes(), &grades, &rulings, own_stamp().as_bytes()]);
        let pages = rows.iter().map(|row| feedback_path(&row.student.label));
        let has = |name: &str, stamp: &str| store.read(name).is_some_and(|old| old == stamp.as_bytes());
        if !has(PAGES_STAMP, &stamp)
            || !pages.chain([INDEX, RESULTS, FEEDBACK_ZIP].map(String::from)).all(|name| store.has(&name))
        {
            store.write(PAGES_STAMP, b"")?;
            self.write_pages()?;
            let recorded = manifest.records.iter().map(|(label, _)| label.as_str());
            store.sweep(rows.iter().map(|row| row.student.label.as_str()), recorded)?;
            store.write(PAGES_STAMP, stamp.as_bytes())?;
        }
        let folder = store.folder.join(SOURCE);
        if folder.exists() && !store.has(SOURCE_STAMP) {
            return Err(ClassError::WouldOverwrite(folder));
        } else if !folder.exists() || !has(SOURCE_STAMP, &records) {
            store.write(SOURCE_STAMP, b"")?;
            self.write_sources(&folder).map_err(ClassError::writing(&folder))?;
            store.write(SOURCE_STAMP, records.as_bytes())?;
        }
        Ok(())
    }

    /// As it stands with the answers about wordings.
    pub fn record(self, place: usize) -> io::Result<Record> {
        let student = &self.rows[place].student;
        if self.manifest.records.binary_search_by(|(other, _)| other.cmp(&student.label)).is_err() {
            return Ok(Record::new(student.clone(), StudentResult::Missing));
        }
        Ok(self.store.record(&student.label).map_err(io::Error::other)?.with_rulings(&self.instructor_files.rulings))
    }

    /// Hands `look` one student's result, worded for the student and for the instructor.
    pub fn with_views<T>(
        self,
        place: usize,
        look: impl FnOnce([StudentView<'_>; 2]) -> io::Result<T>,
    ) -> io::Result<T> {
        let (record, row, rules) = (&self.record(place)?, &self.rows[place], &self.manifest.exercise.rules);
        let adjusted = self.instructor_files.adjustments.of(&row.student.label);
        let grade = record.verdicts().map(|verdicts| score(rules, verdicts, &adjusted.decisions));
        look([Reader::Student, Reader::Instructor].map(|reader| {
            let grade = grade.as_ref().map(|grade| WordedGrade::new(grade, reader));
            StudentView { record, row, rules, adjusted, grade, reader }
        }))
    }

    /// One case of one student, as the instructor sees it.
    pub fn case(self, place: usize, index: usize) -> Option<WordedCase> {
        let (record, rules) = (self.record(place).ok()?, &self.manifest.exercise.rules);
        let decisions = &self.instructor_files.adjustments.of(&record.student.label).decisions;
        let grade = score(rules, record.verdicts()?, decisions);
        Some(WordedCase::new(grade.cases.iter().find(|case| case.index == index)?, Reader::Instructor))
    }

    fn write_pages(self) -> Result<(), ClassError> {
        let Self { store, manifest, rows, .. } = self;
        let ExerciseSummary { rules, fingerprint, seed } = &manifest.exercise;
        let mut sections = Sections::new(&store.folder).map_err(ClassError::writing(&store.folder))?;
        let mut write = |results: &mut dyn Write, zip: &mut dyn Write| {
            let mut zip = ZipWriter::new_stream(zip);
            let exercise = json!({"name": rules.name, "title": rules.title, "fingerprint": fingerprint});
            let (max_score, shard) = (number(rules.points(None)), manifest.shard);
            write!(results, r#"{{"version":{RESULTS_VERSION},"exercise":{exercise},"seed":{seed},"#)?;
            write!(results, r#""max_score":{max_score},"shard":"{shard}","students":["#)?;
            for (place, row) in rows.iter().enumerate() {
                self.with_views(place, |[for_student, whole]| {
                    let (page, label) = (for_student.feedback_page()?, &row.student.label);
                    store.write(&feedback_path(label), page.as_bytes()).map_err(io::Error::other)?;
                    if !matches!(whole.record.outcome, StudentResult::Missing) {
                        let prefix = row.student.upload_prefix.as_ref();
                        let name = prefix
                            .map_or_else(|| format!("{}.html", file_stem(label)), |it| format!("{it}feedback.html"));
                        zip.start_file(name, SimpleFileOptions::default().compression_level(Some(1)))?;
                        zip.write_all(page.as_bytes())?;
                    }
                    sections.add(whole.sections(false)?)?;
                    results.write_all(if place == 0 { b"\n" } else { b",\n" })?;
                    Ok(serde_json::to_writer(
                        &mut *results,
                        &result_json(row, whole.record, whole.grade.as_ref(), &max_score),
                    )?)
                })?;
            }
            zip.finish()?;
            results.write_all(b"\n]}\n")
        };
        store.stream(RESULTS, |results| {
            store.stream(FEEDBACK_ZIP, |zip| write(results, zip)).map_err(io::Error::other)
        })?;
        let example = |place, case| self.case(place, case);
        store.stream(INDEX, |out| write_index(manifest, rows, &example, Some(sections), out))
    }

    /// A folder for each student who has a program, which is what the tools that compare programs read.
    fn write_sources(self, folder: &Path) -> io::Result<()> {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        fs::create_dir(folder)?;
        for place in 0..self.rows.len() {
            let record = self.record(place)?;
            for file in record.files.iter().filter(|file| !file.is_stray) {
                let Some(inside) = archive_path(&file.path) else { continue };
                let path = folder.join(file_stem(&record.student.label)).join(inside);
                fs::create_dir_all(path.parent().unwrap_or(folder))?;
                fs::write(path, &file.text)?;
            }
        }
        Ok(())
    }
}
