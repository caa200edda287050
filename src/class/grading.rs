//! Brings every student's record up to date, one submission to a thread.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use super::adjustments::Adjustments;
use super::record::{Outcome, Outline, Record, digest};
use super::roster::{Entrant, Roster};
use super::row::Row;
use super::store::Store;
use super::{ClassError, Progress};
use crate::grade::Grader;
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
        let next = AtomicUsize::new(0);
        let settled = Mutex::new(Vec::with_capacity(entrants.len()));
        let work = || {
            while let Some(entrant) = entrants.get(next.fetch_add(1, Ordering::Relaxed)) {
                let one = self.settle(entrant).inspect_err(|_| next.store(entrants.len(), Ordering::Relaxed));
                settled.lock().unwrap_or_else(PoisonError::into_inner).push(one);
                progress.advanced();
            }
        };
        progress.started(entrants.len());
        std::thread::scope(|scope| {
            for _ in 1..jobs.min(entrants.len()) {
                // With fewer threads than asked for, the work only takes longer.
                let _ = std::thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        let settled = settled.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut settled = settled.into_iter().collect::<Result<Vec<_>, _>>()?;
        settled.sort_by(|one, other| one.row.student.label.cmp(&other.row.student.label));
        Ok(settled)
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
                match self.grader.grade(&source) {
                    Ok(grade) => Record { basis, ..Record::new(student.clone(), Outcome::Graded(Box::new(grade))) },
                    Err(fault) => Record::new(student.clone(), Outcome::Fault(fault.to_string())),
                }
                .with_source(&source)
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
        let (files, seed, notes) =
            (source.fingerprint().to_hex(), self.outline.seed.to_string(), source.notes.concat());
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
