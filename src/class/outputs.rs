//! Writes a class's grades from its saved records and the instructor's files.

use std::path::PathBuf;
use std::sync::Arc;

use rust_decimal::Decimal;

use super::adjustments::{self, Adjustments, AdjustmentsFile};
use super::gradebook::{Filling, Gradebook};
use super::lms::Platform;
use super::record::{Manifest, Record, StudentResult};
use super::row::Row;
use super::sheet::Sheet;
use super::store::{ADJUSTMENTS, GRADEBOOK, GRADES, Store};
use super::tables::grades_csv;
use super::{ClassError, Shard, Student, wordings};
use crate::exercise::Rulings;
use crate::score::Rules;

const SETTINGS: &str = "saved/settings.json";
const GIVEN_GRADEBOOK: &str = "saved/given-gradebook.csv";

/// Where the outputs go, and the instructor's own files. The fields' comments are the options' help.
#[derive(Debug, Clone, clap::Args)]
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

impl Outputs {
    pub fn adjustments_path(&self) -> PathBuf {
        self.adjustments.clone().unwrap_or_else(|| self.folder.join(ADJUSTMENTS))
    }

    /// Those that the folder was last written with.
    pub(super) fn saved_in(store: &Store) -> Self {
        let settings = store.read(SETTINGS).and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let (has_gradebook, column, adjustments): (bool, _, _) = settings.unwrap_or_default();
        let gradebook = has_gradebook.then(|| store.folder.join(GIVEN_GRADEBOOK));
        Self { folder: store.folder.clone(), gradebook, column, adjustments }
    }

    /// The gradebook is copied, so that the folder can be moved to where it is marked.
    pub(super) fn save_in(&self, store: &Store) -> Result<(), ClassError> {
        self.gradebook.iter().try_for_each(|path| store.write(GIVEN_GRADEBOOK, &Sheet::read(path)?))?;
        let adjustments =
            self.adjustments.as_ref().and_then(|path| Some(path.canonicalize().ok()?.to_str()?.to_owned()));
        store.write(
            SETTINGS,
            serde_json::json!([self.gradebook.is_some(), self.column, adjustments]).to_string().as_bytes(),
        )
    }
}

/// The instructor's files, as they were when they were read.
#[derive(Clone)]
pub struct InstructorFiles {
    pub adjustments: Arc<Adjustments>,
    pub rulings: Rulings,
    gradebook: Option<Arc<Gradebook>>,
}

impl InstructorFiles {
    /// Reads the instructor's files, so that a mistake in them shows before any grading is done.
    pub fn new(outputs: &Outputs, students: &[&Student], rules: &Rules, shard: Shard) -> Result<Self, ClassError> {
        let mut gradebook = None;
        if let Some(path) = &outputs.gradebook {
            if let (Ok(given), Ok(written)) = (path.canonicalize(), outputs.folder.join(GRADEBOOK).canonicalize())
                && given == written
            {
                return Err(ClassError::WouldOverwrite(given));
            }
            gradebook = Some(Arc::new(Gradebook::open(path, outputs.column.as_deref(), students, rules)?));
        }
        let is_from_moodle = students.iter().any(|student| student.platform == Some(Platform::Moodle));
        if rules.late.is_some()
            && is_from_moodle
            && shard.count == 1
            && gradebook.as_ref().is_none_or(|it| !it.has_times())
        {
            return Err(ClassError::NoTimes);
        }
        Self { adjustments: Arc::default(), rulings: Rulings::default(), gradebook }
            .with_decisions(outputs, students, rules)
    }

    /// The same, with the decisions as their files hold them now.
    pub fn with_decisions(&self, outputs: &Outputs, students: &[&Student], rules: &Rules) -> Result<Self, ClassError> {
        let path = Some(outputs.adjustments_path()).filter(|path| outputs.adjustments.is_some() || path.exists());
        let read =
            |path: PathBuf| self.adjustments_in(&AdjustmentsFile::parse(&path, Sheet::read(&path)?)?, students, rules);
        let adjustments = Arc::new(path.map(read).transpose()?.unwrap_or_default());
        Ok(Self {
            adjustments,
            rulings: wordings::rulings(&Store::for_reading(&outputs.folder))?,
            gradebook: self.gradebook.clone(),
        })
    }

    pub fn adjustments_in(
        &self,
        file: &AdjustmentsFile,
        students: &[&Student],
        rules: &Rules,
    ) -> Result<Adjustments, ClassError> {
        let everyone: Vec<_> =
            students.iter().copied().chain(self.gradebook.iter().flat_map(|book| &book.absent)).collect();
        Adjustments::of_file(file, &everyone, rules)
    }

    pub fn row(&self, record: Record, rules: &Rules) -> Row {
        let record = record.with_rulings(&self.rulings);
        let worksheet = self.gradebook.as_ref().map(|book| &book.worksheet).filter(|entries| !entries.is_empty());
        Row::new(&record, rules, self.adjustments.of(&record.student.label), worksheet)
    }

    /// Adds the absent students to the rows of the manifest's records, and sorts them.
    pub fn all_rows(&self, mut rows: Vec<Row>, rules: &Rules) -> Vec<Row> {
        if let Some(gradebook) = &self.gradebook {
            let is_adjusted = |student: &Student| !self.adjustments.of(&student.label).entries.is_empty();
            let absent = gradebook.absent.iter().filter(|it| gradebook.is_missing(it) || is_adjusted(it));
            rows.extend(absent.map(|student| self.row(Record::new(student.clone(), StudentResult::Missing), rules)));
        }
        rows.sort_by(|one, other| one.student.label.cmp(&other.student.label));
        rows
    }

    /// Writes the files that are made from the rows alone.
    pub fn write_grades(
        &self,
        store: &Store,
        outputs: &Outputs,
        manifest: &Manifest,
        rows: Vec<Row>,
    ) -> Result<Summary, ClassError> {
        let rules = &manifest.exercise.rules;
        let grades = grades_csv(&rows, rules).map_err(ClassError::writing(&store.folder.join(GRADES)))?;
        let mut spared = Vec::from_iter(store.write_sparing_edits(GRADES, &grades)?);
        let (filled, gradebook) = self.gradebook.as_ref().map(|gradebook| gradebook.fill(&rows, rules)).unzip();
        if let Some(filled) = &filled {
            spared.extend(store.write_sparing_edits(GRADEBOOK, filled)?);
        }
        if manifest.shard.count == 1 {
            if outputs.adjustments.is_none() && !store.has(ADJUSTMENTS) {
                store.write(ADJUSTMENTS, adjustments::empty_file().as_bytes())?;
            }
            wordings::ask(store, &rows)?;
        }
        let stale_gradebook = filled.is_none() && store.has(GRADEBOOK);
        Ok(Summary { rows, max_score: rules.points(None), reused: 0, gradebook, stale_gradebook, spared })
    }
}
