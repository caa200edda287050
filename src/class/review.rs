//! Keeps a graded class open while a person decides, and brings its outputs up to date after each decision.
//!
//! The plain files are the only record of decisions. Each change is made to the file as it is at that moment, and what
//! is shown is read back from it, so an edit by hand and a decision in the browser never undo one another.

use std::io;
use std::path::Path;
use std::sync::{Arc, Weak};

use serde::Deserialize;

use super::adjustments::{Adjustment, AdjustmentsFile, empty_file};
use super::outputs::{InstructorFiles, Outputs};
use super::pages::write_index;
use super::record::{FORMAT, Manifest};
use super::row::Row;
use super::sheet::Sheet;
use super::store::{MANIFEST, Progress, Store, WORDINGS};
use super::writer::OutputWriter;
use super::{ClassError, Student, wordings};
use crate::author::files::draft_of;
use crate::common::{file_stamp, safe_line};
use crate::exercise::decode_text;

#[derive(Debug, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub enum Change {
    /// Lines of `adjustments.csv`.
    Lines { remove: Vec<Adjustment>, add: Vec<Adjustment> },
    /// The answer to a question in `wordings.toml`.
    Wording { text: String, means: String, from: Option<bool>, to: Option<bool> },
}

pub struct Review {
    outputs: Outputs,
    reader: Store,
    /// The folder is locked only while there is something to write, so that the class can be graded again meanwhile.
    writer: Weak<Store>,
    manifest: Arc<Manifest>,
    instructor_files: InstructorFiles,
    /// Those of the manifest's records.
    recorded: Vec<Row>,
    rows: Arc<Vec<Row>>,
    /// Of the manifest, the adjustments and the wordings, as they were read.
    stamps: [String; 3],
}

/// The slow part of bringing the outputs up to date, which need not be waited for. A later one makes it needless.
pub struct PendingPages {
    store: Arc<Store>,
    manifest: Arc<Manifest>,
    instructor_files: InstructorFiles,
    rows: Arc<Vec<Row>>,
}

impl PendingPages {
    pub fn write(self) -> Result<(), ClassError> {
        OutputWriter {
            store: &self.store,
            manifest: &self.manifest,
            instructor_files: &self.instructor_files,
            rows: &self.rows,
        }
        .write()
    }
}

impl Review {
    /// Also takes in what was decided by hand since the class was graded.
    pub fn open(folder: &Path, progress: &dyn Progress) -> Result<(Self, PendingPages), ClassError> {
        if !Store::is_in(folder) {
            return Err(ClassError::Unfinished(folder.into()));
        }
        Self::load(Arc::new(Store::for_writing(folder, progress)?))
    }

    fn load(store: Arc<Store>) -> Result<(Self, PendingPages), ClassError> {
        let (outputs, folder) = (Outputs::saved_in(&store), &store.folder);
        let stamps = stamps(&outputs);
        let manifest =
            store.manifest().filter(|it| it.format <= FORMAT).ok_or_else(|| ClassError::Unfinished(folder.clone()))?;
        if manifest.format < FORMAT || manifest.shard.count > 1 {
            return Err(ClassError::NeedsMerging(folder.display().to_string()));
        }
        let (rules, records) =
            (&manifest.exercise.rules, || manifest.records.iter().map(|(label, _)| store.record(label)));
        let students: Vec<_> = records().map(|record| record.map(|it| it.student)).collect::<Result<_, _>>()?;
        let instructor_files = InstructorFiles::new(&outputs, &Vec::from_iter(&students), rules, manifest.shard)?;
        let recorded =
            records().map(|record| record.map(|it| instructor_files.row(it, rules))).collect::<Result<_, _>>()?;
        let (reader, writer, manifest) = (Store::for_reading(folder), Arc::downgrade(&store), Arc::new(manifest));
        let mut review =
            Self { outputs, reader, writer, manifest, instructor_files, recorded, rows: Arc::default(), stamps };
        review.write_grades(store).map(|pages| (review, pages))
    }

    /// Takes in whatever has changed in the folder, if anything has.
    pub fn refresh(&mut self, progress: &dyn Progress) -> Result<Option<PendingPages>, ClassError> {
        if stamps(&self.outputs) == self.stamps {
            return Ok(None);
        }
        let store = self.lock(progress)?;
        let now = stamps(&self.outputs);
        if now[0] != self.stamps[0] {
            let pages;
            (*self, pages) = Self::load(store)?;
            return Ok(Some(pages));
        }
        let rules = &self.manifest.exercise.rules;
        let (old, new) =
            (&self.instructor_files, self.instructor_files.with_decisions(&self.outputs, &self.students(), rules)?);
        for row in &mut self.recorded {
            let label = &row.student.label;
            let answers = |by: &InstructorFiles| {
                Vec::from_iter(row.wordings.iter().map(|it| by.rulings.answer(&it.text, &it.means, true)))
            };
            if old.adjustments.of(label).entries != new.adjustments.of(label).entries || answers(old) != answers(&new) {
                *row = new.row(store.record(label)?, rules);
            }
        }
        (self.instructor_files, self.stamps) = (new, now);
        self.write_grades(store).map(Some)
    }

    /// The change is on the disk when this returns. A change that would leave a mistake in the file is refused.
    pub fn apply(&mut self, change: &Change, progress: &dyn Progress) -> Result<Option<PendingPages>, ClassError> {
        let _held = self.lock(progress)?;
        let path = if let Change::Lines { .. } = change {
            self.outputs.adjustments_path()
        } else {
            self.outputs.folder.join(WORDINGS)
        };
        let read = || if path.exists() { Sheet::read(&path) } else { Ok(empty_file().into()) };
        let (before, stale) = (read()?, || ClassError::ChangedMeanwhile(path.clone()));
        let after = match change {
            Change::Lines { remove, add } => {
                let after = AdjustmentsFile::parse(&path, before.clone())?.changed(remove, add).ok_or_else(stale)?;
                let file = AdjustmentsFile::parse(&path, after.clone())?;
                self.instructor_files.adjustments_in(&file, &self.students(), &self.manifest.exercise.rules)?;
                after
            }
            Change::Wording { text, means, from, to } => {
                let answered = |file: String| wordings::answered(&file, [text, means], *from, *to);
                decode_text(&before).and_then(answered).ok_or_else(stale)?.into()
            }
        };
        let (draft, target) = draft_of(&path, &after).map_err(ClassError::writing(&path))?;
        if read()? != before {
            return Err(stale());
        }
        draft.persist(target).map_err(|failure| ClassError::writing(&path)(failure.error))?;
        self.refresh(progress)
    }

    pub fn page(&self) -> io::Result<Vec<u8>> {
        let (mut page, example) = (Vec::new(), |place, case| self.output_writer().case(place, case));
        write_index(&self.manifest, &self.rows, &example, None, &mut page).map(|()| page)
    }

    /// One student's result with the forms to decide in, or else the page that the student gets.
    pub fn student(&self, label: &str, as_feedback: bool) -> Option<io::Result<String>> {
        let place = self.rows.iter().position(|row| safe_line(&row.student.label) == label)?;
        Some(self.output_writer().with_views(place, |[for_student, whole]| {
            Ok(if as_feedback { for_student.feedback_page()? } else { whole.with_forms()? })
        }))
    }

    fn output_writer(&self) -> OutputWriter<'_> {
        OutputWriter {
            store: &self.reader,
            manifest: &self.manifest,
            instructor_files: &self.instructor_files,
            rows: &self.rows,
        }
    }

    fn students(&self) -> Vec<&Student> {
        self.recorded.iter().map(|row| &row.student).collect()
    }

    fn lock(&mut self, progress: &dyn Progress) -> Result<Arc<Store>, ClassError> {
        let store = self
            .writer
            .upgrade()
            .map_or_else(|| Store::for_writing(&self.outputs.folder, progress).map(Arc::new), Ok)?;
        self.writer = Arc::downgrade(&store);
        Ok(store)
    }

    fn write_grades(&mut self, store: Arc<Store>) -> Result<PendingPages, ClassError> {
        let rows = self.instructor_files.all_rows(self.recorded.clone(), &self.manifest.exercise.rules);
        self.rows = Arc::new(self.instructor_files.write_grades(&store, &self.outputs, &self.manifest, rows)?.rows);
        Ok(PendingPages {
            store,
            manifest: self.manifest.clone(),
            instructor_files: self.instructor_files.clone(),
            rows: self.rows.clone(),
        })
    }
}

fn stamps(outputs: &Outputs) -> [String; 3] {
    let paths = [outputs.folder.join(MANIFEST), outputs.adjustments_path(), outputs.folder.join(WORDINGS)];
    paths.map(|path| file_stamp(&path))
}
