//! How a generated case describes its input.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Draws inputs from the seed, and takes the expected output from the reference.
#[derive(Debug, Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "`generate`")]
pub struct GenerateTable {
    /// How many inputs are tried: 10 unless set. The case passes when all of them do.
    pub count: Option<usize>,
    /// Describes one line of input, or is a list that describes each line.
    pub stdin: Option<InputPiece>,
    /// Describes each argument of the case's `call`, or else of the command line.
    pub args: Option<Vec<InputPiece>>,
    /// Run as `program SEED SIZE`, with a size from 1 to 100. What it prints is the input.
    pub program: Option<String>,
}

/// A fixed value, a table that describes many, or a list of these written side by side.
#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum InputPiece {
    Text(String),
    Flag(bool),
    Whole(i64),
    Number(f64),
    Pieces(Vec<InputPiece>),
    Form(Box<InputForm>),
}

/// Has one of `pattern`, `int`, `decimal`, `one_of`, `row` and `list`.
#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "an input description")]
pub struct InputForm {
    /// Text that matches this regular expression.
    pub pattern: Option<String>,
    /// A whole number from the first to the second, both included.
    pub int: Option<[i64; 2]>,
    /// A number from the first to the second, both included.
    pub decimal: Option<[f64; 2]>,
    /// The digits after a `decimal`'s point: 2 unless set.
    pub places: Option<u32>,
    /// One of these. Put the simplest first: shrinking prefers it.
    pub one_of: Option<Vec<InputPiece>>,
    /// Each of these in turn, with the `separator` between them.
    pub row: Option<Vec<InputPiece>>,
    /// Many of this, with the `separator` between them.
    pub list: Option<InputPiece>,
    /// How many items a `list` has: [1, 10] unless set.
    pub length: Option<Length>,
    /// A space unless set.
    pub separator: Option<String>,
    /// Puts a `list`'s length on a line before it.
    pub counted: Option<bool>,
}

/// A number, or the least and the most.
#[derive(Debug, Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Length {
    Exactly(usize),
    Between([usize; 2]),
}
