//! Brings every student's record up to date, one submission to a thread.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::adjustments::Adjustments;
use super::record::{Outcome, Outline, Record, digest};
use super::roster::{Entrant, Roster};
use super::row::Row;
use super::store::Store;
use super::{ClassError, Progress};
use crate::grade::{Grader, in_parallel};
use crate::run::Runner;
use crate::submission::{Source, Wanted};

pub struct Grading<'a> {
    pub runner: &'a Runner,
    pub grader: Grader<'a>,
    pub roster: &'a Roster,
    pub wanted: Wanted,
    pub outline: &'a Outline,
    pub adjustments: &'a Adjustments,
    pub store: &'a Store,
    /// Grades everyone afresh.
    pub regrade: bool,
    /// Each language's toolchain, described.
    pub toolchains: Mutex<HashMap<&'static str, String>>,
    pub grader_build: String,
}

pub struct Settled {
    pub row: Row,
    pub record_digest: String,
    pub was_reused: bool,
}

impl Grading<'_> {
    /// In the order of `entrants`. Stops at the first record that cannot be saved.
    pub fn settle_all(
        &self,
        entrants: &[&Entrant],
        jobs: usize,
        progress: &dyn Progress,
    ) -> Result<Vec<Settled>, ClassError> {
        progress.started(entrants.len());
        in_parallel(jobs, entrants, |entrant| self.settle(entrant).inspect(|_| progress.advanced()))
    }

    fn settle(&self, entrant: &Entrant) -> Result<Settled, ClassError> {
        let student = &entrant.student;
        let record = match self.roster.source(entrant, &self.wanted) {
            Err(reason) => Record::new(student.clone(), Outcome::NoProgram(reason)),
            Ok(source) => {
                let basis = self.basis(&source);
                let is_current = |saved: &Record| saved.basis == basis && saved.student == *student && !self.regrade;
                if let Some((saved, record_digest)) =
                    self.store.record(&student.label).filter(|(saved, _)| is_current(saved))
                {
                    return Ok(Settled { row: self.row(saved), record_digest, was_reused: true });
                }
                match self.grader.grade_best(&source) {
                    Ok((chosen, grade)) => {
                        Record { basis, ..Record::new(student.clone(), Outcome::Graded(Box::new(grade))) }
                            .with_source(&chosen)
                    }
                    Err(fault) => Record::new(student.clone(), Outcome::Fault(fault.to_string())).with_source(&source),
                }
            }
        };
        let record_digest = self.store.save_record(&record)?;
        Ok(Settled { row: self.row(record), record_digest, was_reused: false })
    }

    fn row(&self, mut record: Record) -> Row {
        Row::new(&mut record, self.outline, self.adjustments)
    }

    fn basis(&self, source: &Source) -> String {
        let mut toolchains = self.toolchains.lock().unwrap_or_else(PoisonError::into_inner);
        let toolchain = toolchains.entry(source.language.name()).or_insert_with(|| {
            // A missing toolchain is reported when the submission is graded.
            let toolchain = self.runner.toolchain(source.language).unwrap_or_default();
            format!("{} {}", toolchain.program.display(), toolchain.version)
        });
        let toolchain = toolchain.clone();
        drop(toolchains);
        let (files, seed, notes) = (source.fingerprint(), self.outline.seed.to_string(), source.notes.concat());
        digest([
            files.as_str(),
            &notes,
            &self.outline.fingerprint,
            &self.outline.title,
            &seed,
            &toolchain,
            &self.grader_build,
        ])
    }
}

/// Tells one build of the grader from another, without reading the whole binary at every start.
pub fn grader_build() -> String {
    let binary = std::env::current_exe().and_then(std::fs::metadata);
    format!("{} {:?}", env!("CARGO_PKG_VERSION"), binary.map(|binary| (binary.len(), binary.modified().ok())).ok())
}
