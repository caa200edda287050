//! The outcome of one case, with its evidence.

use serde::{Deserialize, Serialize};

use super::{Exchange, Fault, Given, Stretch};
use crate::language::Diagnosis;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Fail,
    /// The grader cannot tell. The points are pending.
    Review,
    /// Another failure made the case impossible to try.
    Skipped,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub status: Status,
    /// Always there unless the case passed, when it says what could not be checked.
    pub finding: Option<Box<Finding>>,
}

/// A fault, and what shows it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub fault: Fault,
    /// The function that the fault is in, when the case calls one.
    pub function: Option<String>,
    pub given: Given,
    /// Where two texts were compared in order, the focus of each is the place where they part.
    pub expected: Option<Stretch>,
    pub actual: Option<Stretch>,
    /// The shortest part of a dialogue that shows it.
    pub dialogue: Vec<Exchange>,
    pub diagnosis: Option<Diagnosis>,
    /// What a checker wrote for the instructor alone.
    pub for_staff: Option<Stretch>,
}

impl Verdict {
    pub const PASS: Self = Self { status: Status::Pass, finding: None };

    pub fn new(status: Status, finding: impl Into<Finding>) -> Self {
        Self { status, finding: Some(Box::new(finding.into())) }
    }

    pub fn fail(finding: impl Into<Finding>) -> Self {
        Self::new(Status::Fail, finding)
    }

    pub fn review(finding: impl Into<Finding>) -> Self {
        Self::new(Status::Review, finding)
    }

    pub fn passed(&self) -> bool {
        self.status == Status::Pass
    }

    pub fn fault(&self) -> Option<&Fault> {
        Some(&self.finding.as_ref()?.fault)
    }
}

impl From<Fault> for Finding {
    fn from(fault: Fault) -> Self {
        let (function, given, expected, actual, dialogue, diagnosis, for_staff) = Default::default();
        Self { fault, function, given, expected, actual, dialogue, diagnosis, for_staff }
    }
}
