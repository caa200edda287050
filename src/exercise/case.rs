//! One case, with every inherited setting filled in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Compare, Content, Generator, Input, Limits, UnitTest};
use crate::language::LoopKind;

#[derive(Debug, Clone)]
pub struct Case {
    /// Unique in its exercise.
    pub name: String,
    pub requirement: Option<String>,
    /// These already include the case's share of its requirement's points.
    pub points: Decimal,
    pub hidden: bool,
    pub hint: Option<String>,
    /// Cases of one group earn their points only if all of them pass.
    pub group: Option<String>,
    /// The indices of earlier cases. Unless they all pass, this one is skipped.
    pub depends_on: Vec<usize>,
    pub limits: Limits,
    pub check: Check,
    /// `None` unless it is written in a TOML file on disk.
    pub origin: Option<Origin>,
}

impl Case {
    pub fn code(&self) -> Option<&str> {
        self.trial()?.input.call.as_ref()?.code.as_deref()
    }

    /// `None` unless it runs the program on an input.
    pub fn trial(&self) -> Option<&Trial> {
        if let Check::Run(trial) = &self.check { Some(trial) } else { None }
    }

    pub fn unit_test(&self) -> Option<&UnitTest> {
        if let Check::UnitTest(test) = &self.check { Some(test) } else { None }
    }
}

/// Where a case is written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Origin {
    pub file: PathBuf,
    /// Its position among that file's cases.
    pub index: usize,
}

#[derive(Debug, Clone)]
pub enum Check {
    /// Runs the program, or calls one of its functions, and compares what comes of it.
    Run(Box<Trial>),
    /// A game, described in the referee's own terms.
    Play(Value),
    /// All of these hold for the source.
    Source(Vec<SourceRule>),
    UnitTest(UnitTest),
}

#[derive(Debug, Clone)]
pub struct Trial {
    pub input: Input,
    /// Draws many inputs to try in place of `input`. The case passes when all of them do.
    pub generator: Option<Generator>,
    /// One for each of the exercise's readings, in their order.
    pub expected: Vec<Expected>,
    pub compare: Arc<Compare>,
    pub exit_status: ExitStatus,
    /// Lines of the input that the program must refuse, and ask for again.
    pub refused: Vec<String>,
    /// The run is stopped at the wait that follows the input, and there must be one.
    pub part_way: bool,
    /// Version 1 of the format wrote tuples as lists, and knew no exceptions.
    pub is_version_1: bool,
    /// The grader supplies the program's randomness and clock, from this seed.
    pub steer: Option<u64>,
}

/// What a run must produce under one reading. What is `None` is not compared.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Expected {
    pub stdout: Option<Content>,
    pub stderr: Option<Content>,
    pub returns: Option<Value>,
    /// The list of a call's arguments, as it must leave them.
    pub args_after: Option<Value>,
    /// The type of an exception, perhaps with its message after `: `.
    pub raises: Option<String>,
    /// Files that the program must leave. `None` stands for what the reference leaves there.
    pub files: Vec<(PathBuf, Option<Content>)>,
}

impl Expected {
    /// What it expects of a call, under the keys of a case.
    pub fn values(&self) -> [(&'static str, Option<Value>); 3] {
        [
            ("returns", self.returns.clone()),
            ("args_after", self.args_after.clone()),
            ("raises", self.raises.clone().map(Into::into)),
        ]
    }

    pub fn file(&self, path: &Path) -> Option<&Content> {
        self.files.iter().find(|(named, _)| named == path)?.1.as_ref()
    }

    /// Whether the reference has to supply it, as in a generated case or before `grader generate` has run.
    /// Loading makes sure that such a case has a reference or a checker.
    pub fn is_incomplete(&self) -> bool {
        self.files.iter().any(|(_, content)| content.is_none())
            || (self.stdout.is_none()
                && self.stderr.is_none()
                && self.values().iter().all(|(_, value)| value.is_none())
                && self.files.is_empty())
    }
}

/// A crash or a limit fails a case whatever this says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExitStatus {
    Is(i32),
    /// What the program writes to standard error as it ends may then be its answer.
    Nonzero,
    Any,
}

impl Default for ExitStatus {
    fn default() -> Self {
        Self::Is(0)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SourceRule {
    /// A function, method or class of this name.
    Defines(String),
    Uses(Construct),
    Avoids(Construct),
    /// At least this many.
    HasComments(usize),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Construct {
    /// A function or method, such as `sorted` or `math.sqrt`.
    Call(String),
    /// A module, package or header.
    Import(String),
    Loop(LoopKind),
    Recursion,
}
