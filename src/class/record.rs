//! What is saved of a class: a [`Record`] for each student, and a [`Manifest`] that lists them.

use std::collections::HashMap;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::{Shard, Student};
use crate::exercise::Exercise;
use crate::grade::Grade;
use crate::submission::Source;

/// Rises whenever a saved type changes. Records of another format are regraded, and never merged.
pub const FORMAT: u32 = 1;

/// How much of a submission's source the pages show.
const SHOWN_SOURCE_BYTES: usize = 100_000;
const SHOWN_FILES: usize = 30;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    pub student: Student,
    /// A digest of all that the grade depends on. Empty when there is no grade.
    pub basis: String,
    pub outcome: Outcome,
    /// Choices that were made among the student's files and attempts.
    pub choices: Vec<String>,
    pub files: Vec<ShownFile>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Graded(Box<Grade>),
    /// What was handed in holds nothing to grade.
    NoProgram(String),
    /// The student is in the gradebook, and handed in nothing.
    Missing,
    /// The grader or the machine failed. The next run tries again.
    Fault(String),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ShownFile {
    pub path: String,
    pub text: String,
    pub is_cut: bool,
}

impl Record {
    pub fn new(student: Student, outcome: Outcome) -> Self {
        Self { format: FORMAT, student, basis: String::new(), outcome, choices: Vec::new(), files: Vec::new() }
    }

    pub fn with_source(self, source: &Source) -> Self {
        let mut room = SHOWN_SOURCE_BYTES;
        let files = source.own_code().take(SHOWN_FILES).map(|file| {
            let shown = file.bytes.len().min(room);
            room -= shown;
            let text = String::from_utf8_lossy(&file.bytes[..shown]).replace("\r\n", "\n");
            ShownFile { path: file.path.display().to_string(), text, is_cut: shown < file.bytes.len() }
        });
        Self { files: files.collect(), choices: source.notes.clone(), ..self }
    }

    pub fn grade(&self) -> Option<&Grade> {
        match &self.outcome {
            Outcome::Graded(grade) => Some(grade),
            _ => None,
        }
    }
}

/// Written when every student in it has a record.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub grader: String,
    pub outline: Outline,
    pub shard: Shard,
    /// A digest of the labels of the whole class, which all its shards share.
    pub class: String,
    /// Each student's label, in order, with the digest of their record.
    pub records: Vec<(String, String)>,
}

/// What the outputs need to know of the exercise, so that shards are merged without it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub name: String,
    pub title: String,
    pub fingerprint: String,
    pub seed: u64,
    pub max_score: Decimal,
    pub requirements: Vec<String>,
    /// In the same order.
    pub requirement_points: Vec<Decimal>,
    pub cases: Vec<CaseOutline>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CaseOutline {
    pub name: String,
    pub requirement: Option<String>,
    pub group: Option<String>,
    pub points: Decimal,
}

impl Outline {
    pub fn of(exercise: &Exercise, seed: u64) -> Result<Self, crate::exercise::ContentError> {
        let cases = exercise.cases.iter().map(|case| CaseOutline {
            name: case.name.clone(),
            requirement: case.requirement.clone(),
            group: case.group.clone(),
            points: case.points,
        });
        let mut points = HashMap::<_, Decimal>::new();
        for case in &exercise.cases {
            *points.entry(case.requirement.as_ref()).or_default() += case.points;
        }
        let requirements = exercise.requirements.iter().map(|requirement| &requirement.name);
        let (requirements, requirement_points) =
            requirements.filter_map(|name| Some((name.clone(), points.get(&Some(name))?.normalize()))).unzip();
        Ok(Self {
            name: exercise.name.clone(),
            title: exercise.title.clone(),
            fingerprint: exercise.fingerprint()?,
            seed,
            max_score: exercise.max_score(),
            requirements,
            requirement_points,
            cases: cases.collect(),
        })
    }

    pub fn cases_of(&self, requirement: &str) -> impl Iterator<Item = &CaseOutline> {
        self.cases.iter().filter(move |case| case.requirement.as_deref() == Some(requirement))
    }
}

/// A short digest of several parts, none of which can run into the next.
pub fn digest<Part: AsRef<[u8]>>(parts: impl IntoIterator<Item = Part>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.as_ref().len() as u64).to_le_bytes()).update(part.as_ref());
    }
    hasher.finalize().to_hex()[..32].to_owned()
}
