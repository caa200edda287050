//! A `[[case]]` table.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{CompareTable, ExitStatusSetting, GenerateTable, LimitsTable, Names};
use crate::exercise::{Construct, LoopKind, SourceRule};

/// One thing that a program is tried on.
#[derive(Debug, Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "a case")]
pub struct CaseTable {
    /// Unique, and in words that a student understands.
    pub name: String,
    pub requirement: Option<String>,
    /// 1 unless set.
    pub points: Option<f64>,
    /// Students see its name and points, and nothing else.
    pub hidden: Option<bool>,
    /// Shown when it fails.
    pub hint: Option<String>,
    /// Cases of one group earn their points only if all of them pass.
    pub group: Option<String>,
    /// Earlier cases. Unless they pass, this one is skipped.
    pub depends_on: Option<Names>,
    pub limits: Option<LimitsTable>,
    pub compare: Option<CompareTable>,
    /// Fixes what this case takes from the exercise's `draws`, and its randomness under `steer`.
    pub seed: Option<u64>,
    /// Has the grader supply the program's randomness and clock.
    pub steer: Option<bool>,
    /// Command-line arguments.
    pub args: Option<Vec<String>>,
    /// Environment variables.
    pub env: Option<BTreeMap<String, String>>,
    /// Files put in the program's folder.
    pub files: Option<BTreeMap<String, Text>>,
    pub call: Option<CallTable>,
    /// Lines that use the program's functions and classes, in the reference's language.
    pub code: Option<String>,
    /// What is typed.
    pub stdin: Option<Text>,
    /// Lines of `stdin` that the program must refuse, and ask for again.
    pub refused: Option<Names>,
    /// The case stops when its input is used up, and the program must then be waiting for more.
    pub part_way: Option<bool>,
    pub generate: Option<GenerateTable>,
    /// What the program must print. When it is left out, `grader generate` writes it.
    pub stdout: Option<PerReading<Text>>,
    /// What it must print on standard error. Not compared unless set.
    pub stderr: Option<PerReading<Text>>,
    /// What the function must return, or a table with a value for each reading.
    pub returns: Option<Value>,
    /// The call's arguments, as it must leave them.
    pub args_after: Option<Value>,
    /// The type of the exception that it must raise. With ": " and a message after it, that must match too.
    pub raises: Option<Value>,
    /// Files that it must leave in its folder.
    pub expected_files: Option<BTreeMap<String, PerReading<ExpectedFile>>>,
    pub exit_status: Option<ExitStatusSetting>,
    /// A game for the referee to play, in the referee's own terms.
    pub play: Option<Value>,
    pub source: Option<SourceTable>,
    /// A pytest, unittest or JUnit file. Its tests share the case's points equally.
    pub unit_tests: Option<String>,
}

/// Text, a list of lines, or `{ file = "path" }`.
#[derive(Debug, Clone, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
pub enum Text {
    Inline(String),
    Lines(Vec<String>),
    File { file: String },
}

/// The same under every reading, or a table with an entry for each.
#[derive(Debug, Clone, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum PerReading<T> {
    Same(T),
    Each(BTreeMap<String, T>),
}

/// What the file must hold, or `true` for whatever the reference leaves in it.
#[derive(Debug, Clone, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum ExpectedFile {
    Holds(Text),
    AsReference(bool),
}

/// Calls one function in place of running the program.
#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "`call`")]
pub struct CallTable {
    pub function: String,
    /// What TOML cannot hold is written `{ "$json" = "null" }`.
    pub args: Option<Vec<Value>>,
    /// Arguments that are passed by name, in Python.
    pub keywords: Option<serde_json::Map<String, Value>>,
    /// Also accepts a program that reads the arguments from its input, one to a line.
    pub or_stdin: Option<bool>,
}

/// Rules about the source. Comments and strings never count as code.
#[derive(Debug, Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "`source`")]
pub struct SourceTable {
    /// Functions, methods or classes that it must define.
    pub defines: Option<Names>,
    /// What it must use.
    pub uses: Option<RuleTable>,
    /// What it must not use.
    pub avoids: Option<RuleTable>,
    /// How many comments it must have, at least.
    pub comments: Option<usize>,
}

#[derive(Debug, Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "a source rule")]
pub struct RuleTable {
    /// Functions or methods, such as "sorted" or "math.sqrt".
    pub call: Option<Names>,
    /// Modules, packages or headers.
    pub import: Option<Names>,
    pub r#loop: Option<LoopKind>,
    pub recursion: Option<bool>,
}

impl From<&[SourceRule]> for SourceTable {
    fn from(rules: &[SourceRule]) -> Self {
        let mut table = Self::default();
        for rule in rules {
            match rule {
                SourceRule::Defines(name) => push(&mut table.defines, name),
                SourceRule::Uses(construct) => table.uses.get_or_insert_default().add(construct),
                SourceRule::Avoids(construct) => table.avoids.get_or_insert_default().add(construct),
                SourceRule::HasComments(least) => table.comments = Some(*least),
            }
        }
        table
    }
}

impl RuleTable {
    fn add(&mut self, construct: &Construct) {
        match construct {
            Construct::Call(name) => push(&mut self.call, name),
            Construct::Import(name) => push(&mut self.import, name),
            Construct::Loop(kind) => self.r#loop = Some(*kind),
            Construct::Recursion => self.recursion = Some(true),
        }
    }
}

fn push(names: &mut Option<Names>, name: &str) {
    *names = Some(Names::Many([Names::of(names), &[name.into()]].concat()));
}
