//! The tables for a week's work as a whole: its parts, its marks by hand, and late work.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One of the exercises that make up an assignment.
#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "a part")]
pub struct PartTable {
    /// A bundled exercise or a folder.
    pub exercise: String,
    /// Heads its column, and is looked for in the names of a student's files. The exercise's name unless set.
    pub name: Option<String>,
    /// Scales its cases to add up to exactly this.
    pub points: Option<f64>,
}

/// Something that a marker can tick.
#[derive(Debug, Clone, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "an item of a rubric")]
pub struct RubricTable {
    /// What the student reads.
    pub comment: String,
    /// Given, or taken if negative.
    pub points: f64,
}

/// What late work costs.
#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "`late`")]
pub struct LateTable {
    /// As "2027-03-01 23:59", on the clock that the course's platform shows you.
    pub due: String,
    /// Of the full points, for each day begun.
    pub percent_per_day: f64,
    /// Work that is no later than this costs nothing.
    pub grace_minutes: Option<u32>,
    /// The most that lateness costs. 100 unless set.
    pub cap_percent: Option<f64>,
}
