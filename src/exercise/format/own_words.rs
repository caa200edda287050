//! What an answer in a student's own words must hold, and what is known of wordings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Names;

/// A value that a program must show, or an outcome that it must state. `grader generate` writes these.
#[derive(Debug, Clone, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "a value or an outcome")]
pub struct AnswerTable {
    /// What reports call it.
    pub name: String,
    /// The reference's line or lines, with `{}` for the value and `#` for any other number.
    pub line: Names,
    /// A value may be off by this much. Unless set, by what rounding to the printed decimals explains.
    pub precision: Option<f64>,
    /// Words that a program must say it with.
    pub require: Option<Names>,
    /// Words that a program must not say it with.
    pub forbid: Option<Names>,
    /// Strikes it out: a program need not show it.
    pub ignore: Option<bool>,
}

impl AnswerTable {
    pub fn new(name: String, mut lines: Vec<String>) -> Self {
        let line = if lines.len() == 1 { Names::One(lines.remove(0)) } else { Names::Many(lines) };
        Self { name, line, precision: None, require: None, forbid: None, ignore: None }
    }
}

/// A question about some students' wording, and a person's answer to it.
#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "a wording")]
pub struct WordingTable {
    /// What the programs say.
    pub text: String,
    /// What they should mean by it.
    pub means: String,
    /// "yes" or "no". "?" leaves it open.
    pub answer: YesOrNo,
}

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum YesOrNo {
    Word(String),
    Flag(bool),
}

/// A class's `wordings.toml`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "a file of wordings")]
pub struct WordingFile {
    pub wording: Option<Vec<WordingTable>>,
}
