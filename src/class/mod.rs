//! Grades a whole class, and delivers the grades.
//!
//! Start at [`Class`] and [`merge`]. Each student's result is saved the moment it is known, and every output is
//! made from the saved results. That is why a killed run loses nothing, and why shards join exactly. A score
//! reaches an output only when it is final: what failed or waits for a person stays empty, with the reason.

mod adjustments;
mod decisions;
mod download;
mod error;
mod gradebook;
pub mod gradescope;
mod grading;
pub mod lms;
mod merge;
mod mistakes;
mod pages;
mod publish;
mod record;
mod roster;
mod row;
mod shard;
mod sheet;
mod store;

use std::path::{Path, PathBuf};

use rust_decimal::Decimal;

pub use error::ClassError;
pub use gradebook::Filling;
pub use merge::{MergeError, merge};
pub use publish::Outputs;
pub use roster::Student;
pub use row::{Row, Standing};
pub use shard::{BadShard, Shard};
pub use store::{ADJUSTMENTS, GRADEBOOK, GRADES, INDEX};

use self::grading::{Grading, grader_build};
use self::publish::Publisher;
use self::record::{FORMAT, Manifest, Outline, digest};
use self::roster::Roster;
use self::store::Store;
use crate::exercise::Exercise;
use crate::grade::Grader;
use crate::run::Runner;
use crate::submission::Wanted;

/// Told how the work is going, from any thread.
pub trait Progress: Sync {
    /// Another run is writing to this folder, and has to end first.
    fn waiting_for(&self, folder: &Path);
    fn started(&self, submissions: usize);
    fn advanced(&self);
}

#[derive(Debug)]
pub struct Class<'a> {
    /// A folder or a zip.
    pub submissions: &'a Path,
    pub exercise: &'a Exercise,
    pub seed: u64,
    pub shard: Shard,
    /// Grades everyone afresh, changed or not.
    pub regrade: bool,
    pub outputs: &'a Outputs,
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

impl Class<'_> {
    /// All that no student's program may read.
    pub fn secrets(&self) -> Vec<PathBuf> {
        self.instructors_files().into_iter().chain([self.submissions.to_owned()]).collect()
    }

    fn instructors_files(&self) -> Vec<PathBuf> {
        let Outputs { folder, adjustments, gradebook, .. } = self.outputs;
        let given = [folder].into_iter().chain(adjustments).chain(gradebook).cloned();
        Wanted::from(self.exercise).excluded.into_iter().chain(given).collect()
    }

    /// Reads and checks all that was given, and makes the output folder. Nothing is graded yet.
    pub fn prepare(&self, progress: &dyn Progress) -> Result<Prepared<'_>, ClassError> {
        let out = &self.outputs.folder;
        if out.canonicalize().is_ok_and(|out| self.submissions.canonicalize().is_ok_and(|class| class == out)) {
            return Err(ClassError::OutputAmongSubmissions(out.clone()));
        }
        let roster = Roster::open(self.submissions, &self.instructors_files())?;
        let outline = Outline::of(self.exercise, self.seed)?;
        let students: Vec<_> = roster.entrants.iter().map(|entrant| &entrant.student).collect();
        let publisher = Publisher::new(self.outputs, &students, &outline, self.shard)?;
        Ok(Prepared { class: self, store: Store::for_writing(out, progress)?, roster, outline, publisher })
    }
}

pub struct Prepared<'a> {
    class: &'a Class<'a>,
    roster: Roster,
    outline: Outline,
    publisher: Publisher,
    store: Store,
}

impl Prepared<'_> {
    pub fn grade(self, runner: &Runner, jobs: usize, progress: &dyn Progress) -> Result<Summary, ClassError> {
        let Self { class, roster, outline, publisher, store } = self;
        let grading = Grading {
            runner,
            grader: Grader::new(runner, class.exercise, class.seed),
            roster: &roster,
            wanted: Wanted::from(class.exercise),
            outline: &outline,
            adjustments: &publisher.adjustments,
            store: &store,
            regrade: class.regrade,
            toolchains: Default::default(),
            grader_build: grader_build(),
        };
        let share: Vec<_> =
            roster.entrants.iter().filter(|entrant| class.shard.holds(&entrant.student.label)).collect();
        let settled = grading.settle_all(&share, jobs, progress)?;

        let reused = settled.iter().filter(|one| one.was_reused).count();
        let (records, rows) =
            settled.into_iter().map(|one| ((one.row.student.label.clone(), one.record_digest), one.row)).unzip();
        let manifest = Manifest {
            format: FORMAT,
            grader: env!("CARGO_PKG_VERSION").into(),
            outline: outline.clone(),
            shard: class.shard,
            class: digest(roster.entrants.iter().map(|entrant| &entrant.student.label)),
            records,
        };
        Ok(Summary { reused, ..publisher.publish(&store, &manifest, rows)? })
    }
}
