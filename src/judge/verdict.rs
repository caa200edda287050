//! The outcome of one case, with its evidence.

use serde::{Deserialize, Serialize};

use super::{Exchange, Fault, Given, Stretch};
use crate::common::grouped;
use crate::exercise::Rulings;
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
    /// How an answer in the student's own words was put. When there are any, the status hangs on nothing else.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wordings: Vec<Wording>,
}

/// A text that a program uses for a value or an outcome.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Wording {
    /// Without what changes from run to run, so that it is one question for all who use it.
    pub text: String,
    pub means: String,
    /// Whether it does mean that.
    pub status: Status,
    pub is_outcome: bool,
    /// An input, what its answer is, and the line that was printed for it.
    pub input: String,
    pub due: String,
    pub example: String,
}

impl Wording {
    pub fn distinct(all: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let groups = grouped(all, |it| (it.text.clone(), it.means.clone(), it.status));
        groups.into_iter().map(|mut same| same.swap_remove(0)).collect()
    }

    pub(super) fn fault(&self) -> Fault {
        let (input, said, means) = (self.input.clone(), self.example.clone(), self.due.clone());
        match self.status {
            Status::Fail => Fault::WrongWording { input, said, means },
            _ => Fault::UnclearWording { said, means },
        }
    }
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
    /// While the grading lasts: the index of the case that is charged for this kind of fault.
    #[serde(skip)]
    pub charged_to: Option<usize>,
}

impl Verdict {
    pub const PASS: Self = Self { status: Status::Pass, finding: None, wordings: Vec::new() };

    pub fn new(status: Status, finding: impl Into<Finding>) -> Self {
        Self { status, finding: Some(Box::new(finding.into())), wordings: Vec::new() }
    }

    pub fn fail(finding: impl Into<Finding>) -> Self {
        Self::new(Status::Fail, finding)
    }

    pub fn review(finding: impl Into<Finding>) -> Self {
        Self::new(Status::Review, finding)
    }

    /// Gives its wordings, and so itself, the status that a person's answers call for.
    pub fn apply(&mut self, rulings: &Rulings) {
        let mut has_changed = false;
        for wording in &mut self.wordings {
            if let Some(is_right) =
                rulings.answer(&wording.text, &wording.means, wording.is_outcome && wording.status == Status::Review)
            {
                let status = if is_right { Status::Pass } else { Status::Fail };
                has_changed |= std::mem::replace(&mut wording.status, status) != status;
            }
        }
        let with = |status| self.wordings.iter().find(|wording| wording.status == status);
        let Some(worst) = with(Status::Fail).or(with(Status::Review)).or(with(Status::Pass)).filter(|_| has_changed)
        else {
            return;
        };
        let is_shown = |finding: &Finding| matches!(&finding.fault, Fault::WrongWording { said, .. } | Fault::UnclearWording { said, .. } if *said == worst.example);
        let evidence =
            self.finding.take().filter(|finding| is_shown(finding)).map_or_else(|| worst.fault().into(), |it| *it);
        self.finding = (worst.status != Status::Pass).then(|| Finding { fault: worst.fault(), ..evidence }.into());
        self.status = worst.status;
    }

    pub fn passed(&self) -> bool {
        self.status == Status::Pass
    }

    pub fn charged_to(&self) -> Option<usize> {
        self.finding.as_ref().filter(|_| self.status == Status::Fail)?.charged_to
    }

    /// The answer is right, but for a fault that another case is charged for.
    pub fn is_excused(&self) -> bool {
        self.charged_to().is_some() && matches!(self.fault(), Some(Fault::Differs(..)))
    }

    pub fn fault(&self) -> Option<&Fault> {
        Some(&self.finding.as_ref()?.fault)
    }
}

impl From<Fault> for Finding {
    fn from(fault: Fault) -> Self {
        let (function, given, expected, actual, dialogue, diagnosis, for_staff) = Default::default();
        Self { fault, function, given, expected, actual, dialogue, diagnosis, for_staff, charged_to: None }
    }
}
