//! The outcome of one case, with its evidence.

use serde::{Deserialize, Serialize};

use super::excerpt;
use crate::language::Diagnosis;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Fail,
    /// The grader cannot tell. The points are pending.
    Review,
    /// Another failure made the case impossible to try.
    Skipped,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    pub status: Status,
    /// Always there unless the case passed, when it says what could not be checked.
    pub finding: Option<Finding>,
}

/// Why a case did not pass. Texts are cut to a readable size, and may still hold control characters.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    /// A short label, free of this case's data, that findings of one mistake share.
    pub mistake: String,
    /// The function that the mistake is in, when the case calls one.
    pub function: Option<String>,
    /// One or two plain sentences.
    pub message: String,
    pub input: Option<String>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub difference: Option<Position>,
    /// The shortest stretch of a dialogue that shows it.
    pub dialogue: Vec<Exchange>,
    pub diagnosis: Option<Diagnosis>,
}

/// Where `expected` and `actual` first part. Both count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exchange {
    pub printed: String,
    pub typed: Option<String>,
}

impl Exchange {
    /// Cut to a size that a person reads.
    pub fn shortened(&self) -> Self {
        Self { printed: excerpt::tail(&self.printed), typed: self.typed.as_deref().map(excerpt::head) }
    }
}

impl Status {
    /// `Fail` if any lost its points, else `Review` if any waits for a person, else `Pass`.
    pub fn of_all(statuses: impl IntoIterator<Item = Self>) -> Self {
        statuses.into_iter().fold(Self::Pass, |all, one| match (all, one) {
            (Self::Fail, _) | (_, Self::Fail | Self::Skipped) => Self::Fail,
            (Self::Review, _) | (_, Self::Review) => Self::Review,
            _ => Self::Pass,
        })
    }
}

impl Verdict {
    pub const PASS: Self = Self { status: Status::Pass, finding: None };

    pub fn fail(finding: Finding) -> Self {
        Self { status: Status::Fail, finding: Some(finding) }
    }

    pub fn review(finding: Finding) -> Self {
        Self { status: Status::Review, finding: Some(finding) }
    }

    pub fn skipped(finding: Finding) -> Self {
        Self { status: Status::Skipped, finding: Some(finding) }
    }

    pub fn passed(&self) -> bool {
        self.status == Status::Pass
    }
}

impl Finding {
    pub fn new(mistake: impl Into<String>, message: impl Into<String>) -> Self {
        Self { mistake: mistake.into(), message: message.into(), ..Self::default() }
    }
}
