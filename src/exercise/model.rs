//! An exercise as a whole.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rust_decimal::Decimal;

use super::format::AnswerTable;
use super::generator::Description;
use super::{Case, Check, LatePolicy, ManualMark, ProgramRef, Rulings};
use crate::language::File;

/// The environment variable in which a program is handed the values that its case's seed draws.
pub const DRAWS_VARIABLE: &str = "GRADER_DRAWS";

#[derive(Debug, Clone)]
pub struct Exercise {
    /// A bundled exercise's name, or else its folder's.
    pub name: String,
    pub title: String,
    /// What students are asked to do, in Markdown.
    pub handout: Option<String>,
    /// The seed of a grading that is given none.
    pub seed: u64,
    /// Its own folder, then the folders that it extends or joins. Its own programs may read them, and no student's may.
    /// Empty for a bundled exercise.
    pub folders: Vec<PathBuf>,
    pub reference: Option<ProgramRef>,
    /// The version of the format that it is written in.
    pub format: u32,
    /// The language of its `code` cases, if it names one.
    pub code_language: Option<String>,
    /// Always there when a case is a [`super::Check::Play`].
    pub referee: Option<RefereeSetting>,
    /// Never empty: an exercise that declares none has one without a name. If one is pinned, it is the only one.
    pub readings: Vec<Reading>,
    /// What the file in which a submission starts is expected to be called, best first.
    pub entry: Vec<String>,
    /// What lies beside every submission, and beside the reference. Sorted by path.
    pub provided: Arc<[File]>,
    /// Extra compiler arguments, by the language's name in lower case.
    pub flags: BTreeMap<String, Vec<String>>,
    /// The declared ones, then those that only cases name.
    pub requirements: Vec<Requirement>,
    /// Empty if, and only if, there are parts.
    pub cases: Vec<Case>,
    /// The exercises that it joins into one assignment.
    pub parts: Vec<Part>,
    pub manual: Vec<ManualMark>,
    pub late: Option<LatePolicy>,
    pub samples: Vec<Sample>,
    pub harmless: Vec<Harmless>,
    /// As they are written. The reference may show more.
    pub answers: AnswerTables,
    pub rulings: Rulings,
    pub(super) draws: Option<Description>,
    /// A hash of the settings as they were read, so comments and layout play no part in it.
    pub(super) settings_hash: blake3::Hash,
    pub(super) named_paths: BTreeSet<PathBuf>,
    pub(super) programs: BTreeSet<PathBuf>,
}

#[derive(Debug, Clone)]
pub struct Part {
    pub name: String,
    /// Its cases' points are those that they have in the assignment.
    pub exercise: Exercise,
}

/// What answers in a student's own words must hold.
#[derive(Debug, Clone, Default)]
pub struct AnswerTables {
    pub values: Vec<AnswerTable>,
    pub outcomes: Vec<AnswerTable>,
}

impl AnswerTables {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.outcomes.is_empty()
    }
}

#[derive(Debug, Clone)]
pub struct RefereeSetting {
    pub program: ProgramRef,
    /// The `[referee_settings]` table, or null.
    pub settings: serde_json::Value,
}

/// One consistent interpretation of an ambiguous assignment.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reading {
    pub name: Option<String>,
    /// Make the reference follow this reading. They go before a case's own arguments.
    pub reference_args: Vec<String>,
}

/// Its weight and its all-or-nothing rule are already in its cases' `points` and `group`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Requirement {
    pub name: String,
    pub description: Option<String>,
    /// The share of their points that its other cases lose when one fails.
    pub failure_costs: rust_decimal::Decimal,
}

/// A submission kept with the exercise, and the grade that it should get.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sample {
    pub path: PathBuf,
    pub passes: bool,
    /// Requirements or cases under which it must lose points.
    pub fails: Vec<String>,
}

/// A planted mistake that no case can catch, and why.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Harmless {
    pub change: String,
    pub reason: String,
}

impl Exercise {
    /// What a case with this seed finds in [`DRAWS_VARIABLE`], if the exercise draws anything.
    pub fn draws(&self, seed: u64) -> Option<String> {
        self.draws.as_ref().map(|description| description.text_from(seed))
    }

    /// The exercise with one reading, whose `reference_args` every program is given. The reference,
    /// graded as a submission, earns full marks on it.
    pub fn as_reference_takes_it(&self, reading: usize) -> Self {
        let Reading { name, reference_args } = self.readings[reading].clone();
        let mut exercise = Self { readings: vec![Reading { name, reference_args: Vec::new() }], ..self.clone() };
        for case in &mut exercise.cases {
            let Check::Run(trial) = &mut case.check else { continue };
            trial.expected = vec![trial.expected.swap_remove(reading)];
            for input in trial.generator.iter_mut().map(|generator| &mut generator.fixed).chain([&mut trial.input]) {
                input.args.splice(..0, reference_args.iter().cloned());
            }
        }
        exercise
    }

    /// Whether some case wants the program to leave this file.
    pub fn expects_file(&self, path: &Path) -> bool {
        let mut expected = self.cases.iter().filter_map(Case::trial).flat_map(|trial| &trial.expected);
        expected.any(|expected| expected.files.iter().any(|(named, _)| named == path))
    }

    pub fn takes_own_words(&self) -> bool {
        self.cases.iter().filter_map(Case::trial).any(|trial| trial.compare.own_words)
    }

    /// Without the marks by hand.
    pub fn max_score(&self) -> Decimal {
        let parts = self.parts.iter().map(|part| part.exercise.max_score());
        self.cases.iter().map(|case| case.points).chain(parts).sum::<Decimal>().normalize()
    }

    /// The exercises that have the cases, which are its parts or else itself, each with its seed in such a grading.
    pub fn with_cases(&self, seed: u64) -> Vec<(&Self, u64)> {
        let parts = self.parts.iter().map(|part| &part.exercise);
        let parts = parts.map(|part| (part, if seed == self.seed { part.seed } else { seed }));
        if self.parts.is_empty() { vec![(self, seed)] } else { parts.collect() }
    }

    /// `language` is its usual name, such as `C++`.
    pub fn flags_for(&self, language: &str) -> &[String] {
        self.flags.get(&language.to_lowercase()).map_or(&[], Vec::as_slice)
    }
}
