//! What is saved of a class: a [`Record`] for each student, and a [`Manifest`] that lists them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::adjustments::{Adjusted, Adjustment};
use super::shown::ShownFile;
use super::{Shard, Student};
use crate::common::{digest, own_stamp};
use crate::exercise::Rulings;
use crate::grade::SubmissionGrader;
use crate::judge::{Fault, NoGrade, Verdict};
use crate::language::by_extension;
use crate::run::Runner;
use crate::score::{Rules, Verdicts};
use crate::submission::Source;

/// Rises whenever a saved type changes. Each earlier version then needs a migration, as in `version_1.rs`.
pub const FORMAT: u32 = 2;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    pub student: Student,
    /// A digest of all that the grade depends on. Empty when there is no grade.
    pub basis: String,
    pub outcome: StudentResult,
    /// Choices that were made among the student's files and attempts.
    pub choices: Vec<String>,
    pub files: Vec<ShownFile>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handed_in_again: Option<HandedInAgain>,
}

/// The files came after a person had given points.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct HandedInAgain {
    /// What had been decided by then. Any change to that shows that a person has looked again.
    pub adjustments: Vec<Adjustment>,
    pub had_no_program: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StudentResult {
    Graded(Verdicts),
    /// What was handed in holds nothing to grade.
    NoProgram(String),
    /// The student is in the gradebook, and handed in nothing.
    Missing,
    /// The grader or the machine failed. The next run tries again.
    Fault(String),
}

impl Record {
    pub fn new(student: Student, outcome: StudentResult) -> Self {
        Self {
            format: FORMAT,
            student,
            basis: String::new(),
            outcome,
            choices: Vec::new(),
            files: Vec::new(),
            handed_in_again: None,
        }
    }

    /// `None` when it is damaged, or in another version of the format.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        serde_json::from_slice(bytes).ok().filter(|record: &Self| record.format == FORMAT)
    }

    /// Grades the submission. A fault in the grader is kept as the record's outcome.
    pub fn graded(student: Student, source: &Source, basis: String, grader: &SubmissionGrader<'_>) -> Self {
        // A machine that was short of something may have it again.
        let again = |fault| if matches!(fault, NoGrade::Run(_)) { grader.grade(source, &[]) } else { Err(fault) };
        match grader.grade(source, &[]).or_else(again) {
            Ok((chosen, verdicts)) => {
                Self { basis, ..Self::new(student, StudentResult::Graded(verdicts)) }.with_source(&chosen)
            }
            Err(fault) => Self::new(student, StudentResult::Fault(fault.to_string())).with_source(source),
        }
    }

    pub fn with_source(self, source: &Source) -> Self {
        let mut faults =
            self.verdicts().into_iter().flat_map(|it| it.cases.iter().flatten()).filter_map(Verdict::fault);
        let lacks_a_part = faults.any(|fault| matches!(fault, Fault::PartMissing(_) | Fault::PartUnreadable { .. }));
        let strays = if lacks_a_part { ShownFile::of_anything(source.strays()) } else { Vec::new() };
        Self {
            files: [ShownFile::of_source(source.own_code()), strays].concat(),
            choices: source.notes.clone(),
            ..self
        }
    }

    /// Takes the place of `earlier`, which is `None` for a student who was absent.
    pub fn after(self, earlier: Option<Self>, adjusted: &Adjusted) -> Self {
        let gave_points = adjusted.decisions.whole.is_some() || !adjusted.decisions.parts.is_empty();
        let handed_in_again = match earlier {
            Some(earlier) if earlier.files == self.files => earlier.handed_in_again,
            earlier => gave_points.then(|| HandedInAgain {
                adjustments: adjusted.entries.iter().map(|(entry, _)| entry.clone()).collect(),
                had_no_program: earlier.is_none_or(|it| matches!(it.outcome, StudentResult::NoProgram(_))),
            }),
        };
        Self { handed_in_again, ..self }
    }

    /// The obstacle may be gone, as when a package has been installed, and no digest would show that.
    pub fn is_obstructed(&self) -> bool {
        self.verdicts().is_some_and(|verdicts| verdicts.cases.iter().flatten().any(|it| it.obstacle().is_some()))
    }

    /// As it stands with a person's answers about wordings.
    pub fn with_rulings(mut self, rulings: &Rulings) -> Self {
        if let StudentResult::Graded(verdicts) = &mut self.outcome {
            verdicts.cases.iter_mut().flatten().for_each(|verdict| verdict.apply(rulings));
        }
        self
    }

    pub fn verdicts(&self) -> Option<&Verdicts> {
        if let StudentResult::Graded(verdicts) = &self.outcome { Some(verdicts) } else { None }
    }
}

/// Written when every student in it has a record.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub grader: String,
    #[serde(rename = "outline")]
    pub exercise: ExerciseSummary,
    pub shard: Shard,
    /// A digest of the labels of the whole class, which all its shards share.
    pub class: String,
    /// Each student's label, in order, with the digest of their record.
    pub records: Vec<(String, String)>,
}

/// What a class was graded against.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ExerciseSummary {
    #[serde(flatten)]
    pub rules: Rules,
    pub fingerprint: String,
    pub seed: u64,
}

impl ExerciseSummary {
    /// The [`Record::basis`] that this submission's grade would have now.
    pub fn basis(&self, source: &Source, runner: &Runner) -> String {
        // A missing toolchain is reported when the submission is graded.
        let others = source.own_code().filter_map(|file| by_extension(&file.path));
        let toolchain =
            |language| runner.toolchain(language).map(|it| format!("{} {}", it.program.display(), it.version));
        let toolchains: BTreeSet<_> = others.chain([source.language]).flat_map(toolchain).collect();
        let settings = format!("{} {toolchains:?}", self.seed);
        digest([&source.fingerprint(), &source.notes.concat(), &self.fingerprint, &settings, own_stamp()])
    }
}
