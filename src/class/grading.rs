//! Brings a student's record up to date.

use super::ClassError;
use super::record::{ExerciseSummary, Record, StudentResult};
use super::roster::{Entrant, Roster};
use super::store::Store;
use crate::common::{digest, own_stamp};
use crate::grade::Grader;
use crate::run::Runner;
use crate::submission::{Source, Wanted};

pub struct Grading<'a> {
    pub runner: &'a Runner,
    pub grader: Grader<'a>,
    pub roster: &'a Roster,
    pub wanted: Wanted,
    pub exercise: &'a ExerciseSummary,
    pub store: &'a Store,
    /// Grades everyone afresh.
    pub regrade: bool,
}

pub struct CurrentRecord {
    pub record: Record,
    pub digest: String,
    pub was_reused: bool,
}

impl Grading<'_> {
    pub fn update(&self, entrant: &Entrant) -> Result<CurrentRecord, ClassError> {
        let new = |result| Record::new(entrant.student.clone(), result);
        let record = match self.roster.source(entrant, &self.wanted) {
            Err(reason) => new(StudentResult::NoProgram(reason)),
            Ok(source) => {
                let basis = self.basis(&source);
                if let Some((digest, bytes)) = self.store.saved_record(&entrant.student.label).filter(|_| !self.regrade)
                    && let Some(record) =
                        Record::parse(&bytes).filter(|saved| saved.basis == basis && saved.student == entrant.student)
                {
                    return Ok(CurrentRecord { record, digest, was_reused: true });
                }
                match self.grader.grade_best(&source) {
                    Ok((chosen, verdicts)) => {
                        Record { basis, ..new(StudentResult::Graded(verdicts)) }.with_source(&chosen)
                    }
                    Err(fault) => new(StudentResult::Fault(fault.to_string())).with_source(&source),
                }
            }
        };
        Ok(CurrentRecord { digest: self.store.save_record(&record)?, record, was_reused: false })
    }

    fn basis(&self, source: &Source) -> String {
        // A missing toolchain is reported when the submission is graded.
        let toolchain = self.runner.toolchain(source.language).unwrap_or_default();
        let (exercise, files, notes) = (&self.exercise, source.fingerprint(), source.notes.concat());
        let settings = format!("{} {} {}", exercise.seed, toolchain.program.display(), toolchain.version);
        digest([&files, &notes, &exercise.fingerprint, &settings, own_stamp()])
    }
}
