//! Grades a whole class, and delivers the grades.
//!
//! Start at [`Class`] and [`merge`]. Each student's result is saved the moment it is known, and every output is
//! made from the saved results. That is why a killed run loses nothing, and why shards join exactly. A score
//! reaches an output only when it is final: what failed or waits for a person stays empty, with the reason.

mod adjustments;
mod behaviour;
mod dates;
mod download;
mod error;
mod gradebook;
pub mod gradescope;
mod lateness;
pub mod lms;
mod merge;
mod naming;
mod outputs;
pub mod pages;
mod practice;
mod record;
mod review;
mod roster;
mod row;
mod shard;
mod sheet;
mod shown;
mod store;
mod student;
mod tables;
mod version_1;
mod wordings;
mod writer;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

pub use error::ClassError;
pub use merge::merge;
pub use outputs::{Outputs, Summary};
pub use practice::practice_report;
pub use review::{Change, PendingPages, Review};
pub use row::{Row, Standing, queue};
pub use shard::Shard;
pub use store::{ADJUSTMENTS, FEEDBACK_ZIP, GRADEBOOK, GRADES, INDEX, Progress, WORDINGS};
pub use student::Student;
pub use wordings::{SharedWording, wordings};

use self::outputs::InstructorFiles;
use self::record::{ExerciseSummary, FORMAT, Manifest, Record, StudentResult};
use self::roster::Submitter;
use self::shown::ShownFile;
use self::store::Store;
use self::writer::write_outputs;
use crate::common::{digest, in_parallel};
use crate::exercise::Exercise;
use crate::grade::SubmissionGrader;
use crate::report::same_mistake;
use crate::run::{RunError, Runner};
use crate::score::Rules;
use crate::submission::{Wanted, fingerprint};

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

impl Class<'_> {
    /// All that no student's program may read.
    pub fn secrets(&self) -> Vec<PathBuf> {
        self.instructors_paths().into_iter().chain([self.submissions.to_owned()]).collect()
    }

    fn instructors_paths(&self) -> Vec<PathBuf> {
        let Outputs { folder, adjustments, gradebook, .. } = self.outputs;
        let given = [folder].into_iter().chain(adjustments).chain(gradebook).cloned();
        Wanted::from(self.exercise).excluded.into_iter().chain(given).collect()
    }

    /// Reads and checks all that was given before it grades anyone. `runner` is called once the output folder is there.
    pub fn grade(
        &self,
        runner: impl Fn() -> Result<Runner, RunError>,
        jobs: usize,
        progress: &dyn Progress,
    ) -> Result<Summary, ClassError> {
        let out = &self.outputs.folder;
        if out.canonicalize().is_ok_and(|out| self.submissions.canonicalize().is_ok_and(|class| class == out)) {
            return Err(ClassError::OutputAmongSubmissions(out.clone()));
        }
        let submitters = roster::open(self.submissions, &self.instructors_paths())?;
        let exercise = ExerciseSummary {
            rules: Rules::of(self.exercise),
            fingerprint: fingerprint(self.exercise)?,
            seed: self.seed,
        };
        let students: Vec<_> = submitters.iter().map(|submitter| &submitter.student).collect();
        let instructor_files = InstructorFiles::new(self.outputs, &students, &exercise.rules, self.shard)?;
        let store = Store::for_writing(out, progress)?;
        let runner = match runner() {
            // This folder is the grader's own to keep private.
            Err(RunError::Exposed(path)) if out.canonicalize().is_ok_and(|out| out == path) => {
                fs::set_permissions(out, Permissions::from_mode(0o700)).map_err(ClassError::writing(out))?;
                runner()?
            }
            runner => runner?,
        };
        let grader = SubmissionGrader::new(&runner, self.exercise, self.seed, 1, same_mistake);
        grader.check_references(jobs)?;
        let (wanted, has_run_before) = (Wanted::from(self.exercise), store.has(store::MANIFEST));
        // Gives the student's current record, its digest, and whether it was kept from an earlier run.
        let update = |submitter @ Submitter { student, .. }: &Submitter| {
            let (saved_digest, bytes) = store.saved_record(&student.label).unzip();
            let saved = bytes.as_deref().and_then(Record::parse);
            let record = match submitter.source(&wanted) {
                Err(reason) => Record {
                    files: ShownFile::of_anything(&submitter.files(&wanted)),
                    ..Record::new(student.clone(), StudentResult::NoProgram(reason))
                },
                Ok((source, time)) => {
                    let student = &Student { handed_in: time.into(), ..student.clone() };
                    let basis = exercise.basis(&source, &runner);
                    match (saved, saved_digest) {
                        (Some(saved), Some(digest))
                            if !self.regrade
                                && saved.basis == basis
                                && saved.student == *student
                                && !saved.is_obstructed() =>
                        {
                            return Ok((saved, digest, true));
                        }
                        // Nothing is known of what came before.
                        (None, digest) if digest.is_some() || !has_run_before => {
                            Record::graded(student.clone(), &source, basis, &grader)
                        }
                        (saved, _) => Record::graded(student.clone(), &source, basis, &grader)
                            .after(saved, instructor_files.adjustments.of(&student.label)),
                    }
                }
            };
            store.save_record(&record).map(|digest| (record, digest, false))
        };
        let share: Vec<_> = submitters.iter().filter(|submitter| self.shard.holds(&submitter.student.label)).collect();
        progress.started(share.len());
        let updated = in_parallel(jobs, &share, |submitter| {
            let (record, digest, was_reused) = update(submitter)?;
            progress.advanced();
            let label = record.student.label.clone();
            Ok::<_, ClassError>((instructor_files.row(record, &exercise.rules), (label, digest), was_reused))
        })?;
        let (rows, records, reused): (_, _, Vec<_>) = updated.into_iter().collect();
        let class = digest(students.iter().map(|student| &student.label));
        let grader = env!("CARGO_PKG_VERSION").into();
        let manifest = Manifest { format: FORMAT, grader, exercise, shard: self.shard, class, records };
        let reused = reused.into_iter().filter(|&was_reused| was_reused).count();
        Ok(Summary { reused, ..write_outputs(&instructor_files, &store, self.outputs, &manifest, rows)? })
    }
}
