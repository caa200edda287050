//! The outcome of one case, with its evidence.

use serde::{Deserialize, Serialize};

use super::{Exchange, Fault, Given, Stretch};
use crate::common::{grouped, safe_line};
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

    /// A text as a wording holds it: a person has to be able to read it, and to type it again.
    pub(super) fn shortened(text: &str) -> String {
        safe_line(&Stretch::start_of(text).text).into_owned()
    }

    /// Takes the status that a person's answer calls for. Gives whether that is another.
    pub(super) fn apply(&mut self, rulings: &Rulings) -> bool {
        let answer = rulings.answer(&self.text, &self.means, self.is_outcome && self.status == Status::Review);
        let status = answer.map_or(self.status, |is_right| if is_right { Status::Pass } else { Status::Fail });
        std::mem::replace(&mut self.status, status) != status
    }

    /// The index of the first that fails, or else of the first that is in doubt.
    fn worst(all: &[Self]) -> Option<usize> {
        [Status::Fail, Status::Review].into_iter().find_map(|status| all.iter().position(|it| it.status == status))
    }

    fn fault(&self) -> Fault {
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

    /// That of the worst of the wordings. `finding` adds the evidence to the fault of the one with that index.
    pub(super) fn of_wordings(wordings: Vec<Wording>, finding: impl Fn(Fault, usize) -> Finding) -> Self {
        let worst =
            Wording::worst(&wordings).map(|at| Self::new(wordings[at].status, finding(wordings[at].fault(), at)));
        Self { wordings: Wording::distinct(wordings), ..worst.unwrap_or(Self::PASS) }
    }

    /// Gives its wordings, and so itself, the status that a person's answers call for.
    pub fn apply(&mut self, rulings: &Rulings) {
        if !self.wordings.iter_mut().fold(false, |has_changed, wording| wording.apply(rulings) | has_changed) {
            return;
        }
        let worst = Wording::worst(&self.wordings).map(|at| &self.wordings[at]);
        self.status = worst.map_or(Status::Pass, |worst| worst.status);
        self.finding = worst.map(|worst| {
            let evidence = self.finding.take().filter(|finding| match &finding.fault {
                Fault::WrongWording { said, .. } | Fault::UnclearWording { said, .. } => *said == worst.example,
                _ => false,
            });
            Box::new(evidence.map_or_else(|| worst.fault().into(), |it| Finding { fault: worst.fault(), ..*it }))
        });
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
