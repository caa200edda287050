//! An exercise's TOML, as it is written. The JSON Schema comes from these types, so their doc
//! comments are what an editor shows.

mod case;
mod description;
mod raise;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use case::{CallTable, CaseTable, ExpectedFile, PerReading, RuleTable, SourceTable, Text};
pub use description::{Form, GenerateTable, Length, Piece};

/// The newest version of the format that this grader reads.
pub const VERSION: u32 = 1;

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
    /// The program that judges `play` cases: a path, or `builtin:NAME`.
    pub referee: Option<String>,
    /// Handed to the referee as they are.
    pub referee_settings: Option<BTreeMap<String, Value>>,
    /// Accepts only the reading of this name.
    pub pin_reading: Option<String>,
    /// What the file in which a submission starts is expected to be called.
    pub entry: Option<Names>,
    /// Scales all cases so that they add up to exactly this.
    pub total_points: Option<f64>,
    /// The exit status of a correct program: 0 unless set.
    pub exit_status: Option<ExitStatusSetting>,
    /// Has the grader supply each program's randomness and clock.
    pub steer: Option<bool>,
    /// Values that each case with a `seed` draws, and hands to the program in `GRADER_DRAWS`.
    pub draws: Option<Piece>,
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
    pub reading: Option<Vec<ReadingTable>>,
    pub requirement: Option<Vec<RequirementTable>>,
    pub pairs: Option<Vec<PairsTable>>,
    pub sample: Option<Vec<SampleTable>>,
    pub harmless: Option<Vec<HarmlessTable>>,
    pub case: Option<Vec<CaseTable>>,
}

/// Any other TOML file in an exercise's folder.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "a file of cases")]
pub struct CaseFile {
    pub harmless: Option<Vec<HarmlessTable>>,
    pub requirement: Option<Vec<RequirementTable>>,
    pub case: Option<Vec<CaseTable>>,
}

/// One, or a list of them.
#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Names {
    One(String),
    Many(Vec<String>),
}

impl Names {
    pub fn of(names: &Option<Self>) -> &[String] {
        names.as_ref().map_or(&[], Self::as_slice)
    }

    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Many(names) => names,
        }
    }
}

/// A number from 0 to 255, or "any".
#[derive(Debug, Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum ExitStatusSetting {
    Is(u8),
    Word(AnyStatus),
}

#[derive(Debug, Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum AnyStatus {
    Any,
}

/// What one run of a program may use.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "`limits`")]
pub struct LimitsTable {
    /// Processor time.
    pub cpu_seconds: Option<f64>,
    /// Time asleep, or blocked on anything but the input.
    pub idle_seconds: Option<f64>,
    pub memory_mb: Option<u64>,
    /// Standard output and standard error together.
    pub output_kb: Option<u64>,
    /// Files that it writes.
    pub disk_mb: Option<u64>,
    /// Processes and threads together.
    pub tasks: Option<u64>,
}

/// How output is compared. A case inherits each option that it does not set.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "`compare`")]
pub struct CompareTable {
    /// Forgives nothing in the answer: not spaces, blank lines or line endings.
    pub exact: Option<bool>,
    /// The expected output is all that the program prints, prompts included.
    pub pin_prompts: Option<bool>,
    pub ignore_case: Option<bool>,
    /// Forgives blank lines inside the answer too.
    pub ignore_blank_lines: Option<bool>,
    /// Compares words, whatever the white space between them.
    pub tokens: Option<bool>,
    /// Numbers match when they differ by at most this.
    pub absolute_tolerance: Option<f64>,
    /// Numbers match when they differ by at most this fraction of the expected one.
    pub relative_tolerance: Option<f64>,
    /// Lines may come in any order.
    pub any_order: Option<bool>,
    /// The expected output is a regular expression for the whole answer.
    pub regex: Option<bool>,
    /// Regular expressions. What they match, on either side, counts as equal.
    pub mask: Option<Vec<String>>,
    /// A regular expression. Only its matches (their groups, if it has any) are compared.
    pub select: Option<String>,
    /// A program that decides: `checker INPUT EXPECTED FEEDBACK_FOLDER < output`. Status 0 accepts, 1 rejects.
    pub checker: Option<String>,
    /// More arguments for the checker.
    pub checker_args: Option<Vec<String>>,
    /// The checker accepts with status 42 and rejects with 43.
    pub kattis_checker: Option<bool>,
    /// The checker runs beside the program, and each reads what the other prints.
    pub interactive: Option<bool>,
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
