//! An exercise's TOML, as it is written. The JSON Schema comes from these types, so their doc
//! comments are what an editor shows.

mod assignment;
mod case;
mod description;
mod options;
mod own_words;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use assignment::{LateTable, PartTable, RubricTable};
pub use case::{CallTable, CaseTable, ChargeSetting, ExpectedFile, PerReading, RuleTable, SourceTable, Text};
pub use description::{GenerateTable, InputForm, InputPiece, Length};
pub use options::{CompareTable, ExitStatusSetting, LimitsTable, Names, StatusWord};
pub use own_words::{AnswerTable, WordingFile, WordingTable, YesOrNo};

/// The newest version of the format that this grader reads.
pub const VERSION: u32 = 2;
/// The file that makes a folder an exercise.
pub const MAIN_FILE: &str = "exercise.toml";
pub const HANDOUT: &str = "HANDOUT.md";
pub const MAX_CASES: usize = 100_000;

/// The keys of one of these tables that have a value.
pub(super) fn keys_set(table: &impl Serialize) -> impl Iterator<Item = String> {
    let table = if let Ok(Value::Object(table)) = serde_json::to_value(table) { table } else { Default::default() };
    table.into_iter().filter(|(_, value)| !value.is_null()).map(|(key, _)| key)
}

/// An exercise's `exercise.toml`.
#[derive(Debug, Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "exercise.toml")]
pub struct ExerciseFile {
    /// The version of this format that the file is written in.
    pub format: Option<u32>,
    /// Heads every report.
    pub title: Option<String>,
    /// A bundled exercise or a folder, whose settings and cases this one starts from.
    pub extends: Option<String>,
    /// Fixes the inputs of generated cases. Keep it from students.
    pub seed: Option<u64>,
    /// The model answer: a path, or `builtin:NAME`.
    pub reference: Option<String>,
    /// The language of `code` cases. That of the reference unless set.
    pub code_language: Option<String>,
    /// The program that judges `play` cases: a path, or `builtin:NAME`.
    pub referee: Option<String>,
    /// Handed to the referee as they are.
    pub referee_settings: Option<BTreeMap<String, Value>>,
    /// Accepts only the reading of this name.
    pub pin_reading: Option<String>,
    /// What the file in which a submission starts is expected to be called. If it names a provided file, every
    /// submission starts there.
    pub entry: Option<Names>,
    /// Files or folders that lie beside every submission, to build and to run. They replace a student's copies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provide: Option<Names>,
    /// Scales all cases so that they add up to exactly this.
    pub total_points: Option<f64>,
    /// The exit status of a correct program: 0 unless set.
    pub exit_status: Option<ExitStatusSetting>,
    /// Has the grader supply each program's randomness and clock.
    pub steer: Option<bool>,
    /// Values that each case with a `seed` draws, and hands to the program in `GRADER_DRAWS`.
    pub draws: Option<InputPiece>,
    /// Command-line arguments, for each case that has none of its own.
    pub args: Option<Vec<String>>,
    /// Environment variables for every case.
    pub env: Option<BTreeMap<String, String>>,
    /// Files put in the program's folder in every case.
    pub files: Option<BTreeMap<String, Text>>,
    /// Extra compiler arguments by language, such as `c = ["-std=c99"]`.
    pub flags: Option<BTreeMap<String, Vec<String>>>,
    pub limits: Option<LimitsTable>,
    pub compare: Option<CompareTable>,
    pub late: Option<LateTable>,
    pub part: Option<Vec<PartTable>>,
    pub reading: Option<Vec<ReadingTable>>,
    pub requirement: Option<Vec<RequirementTable>>,
    pub pairs: Option<Vec<PairsTable>>,
    pub sample: Option<Vec<SampleTable>>,
    pub harmless: Option<Vec<HarmlessTable>>,
    pub value: Option<Vec<AnswerTable>>,
    pub outcome: Option<Vec<AnswerTable>>,
    pub wording: Option<Vec<WordingTable>>,
    pub case: Option<Vec<CaseTable>>,
}

/// Any other TOML file in an exercise's folder.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "a file of cases")]
pub struct CaseFile {
    pub harmless: Option<Vec<HarmlessTable>>,
    pub requirement: Option<Vec<RequirementTable>>,
    pub value: Option<Vec<AnswerTable>>,
    pub outcome: Option<Vec<AnswerTable>>,
    pub wording: Option<Vec<WordingTable>>,
    pub case: Option<Vec<CaseTable>>,
}

/// One consistent interpretation of an ambiguous assignment.
#[derive(Debug, Clone, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "a reading")]
pub struct ReadingTable {
    pub name: String,
    /// Arguments that make the reference follow this reading.
    pub reference_args: Option<Vec<String>>,
}

/// Something that the assignment demands.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "a requirement")]
pub struct RequirementTable {
    pub name: String,
    pub description: Option<String>,
    /// Shared out exactly among its cases, in proportion to their own points.
    pub points: Option<f64>,
    /// Its cases earn their points only if all of them pass.
    pub all_or_nothing: Option<bool>,
    /// When one of its cases fails, the others lose this share of their points: from 0 to 1.
    pub failure_costs: Option<f64>,
    /// A person gives its points, and it has no cases.
    pub manual: Option<bool>,
    /// What that person can tick.
    pub rubric: Option<Vec<RubricTable>>,
}

/// A folder of input files and answer files, each pair of which is a case.
#[derive(Debug, Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "`pairs`")]
pub struct PairsTable {
    pub folder: String,
    /// How inputs are named, with a `*` for the case's name: "*.in" unless set.
    pub input: Option<String>,
    /// How answers are named: "*.ans" or "*.out" unless set.
    pub output: Option<String>,
    pub requirement: Option<String>,
    /// For each case.
    pub points: Option<f64>,
    pub hidden: Option<bool>,
}

/// A submission kept with the exercise, which `grader check` grades.
#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "a sample")]
pub struct SampleTable {
    pub path: String,
    /// Whether it earns full marks: true unless `fails` is set.
    pub passes: Option<bool>,
    /// Requirements or cases under which it must lose points.
    pub fails: Option<Names>,
}

/// A mistake that `grader check` plants in the reference and that no case could catch.
#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "`harmless`")]
pub struct HarmlessTable {
    /// The change, as `grader check` words it.
    pub change: Names,
    /// Why the program is still correct.
    pub reason: String,
}
