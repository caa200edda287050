//! Says when two findings are the same mistake. Reports, the class's page and shrinking all go by this.

use std::mem::{Discriminant, discriminant};

use super::label::label;
use crate::exercise::SourceRule;
use crate::judge::{Fault, Finding, Slip, TestFault};
use crate::language::Obstacle;
use crate::run::Limit;
use crate::score::Blocker;

/// A mistake in one program.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Mistake {
    pub kind: MistakeKind,
    line: Option<usize>,
    function: Option<String>,
    /// Wrong answers under two requirements are two mistakes.
    requirement: Option<String>,
}

/// The part of a mistake that two programs can share.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum MistakeKind {
    DidNotCompile,
    PartMissing,
    Obstructed(Obstacle),
    WrongAnswer,
    Slip(Slip),
    /// With the language's name for the error, such as `IndexError`.
    Crash(Option<String>),
    Exceeded(Limit),
    Rule(SourceRule),
    UnitTest(TestFault),
    /// A referee's own label.
    Labelled(String),
    Blocked(Blocker),
    Other(Discriminant<Fault>),
}

impl MistakeKind {
    /// There was no program to run the cases on.
    pub fn precedes_every_case(&self) -> bool {
        matches!(self, Self::DidNotCompile | Self::PartMissing)
    }
}

impl From<MistakeKind> for Mistake {
    fn from(kind: MistakeKind) -> Self {
        Self { kind, line: None, function: None, requirement: None }
    }
}

impl Mistake {
    pub fn of(finding: &Finding, requirement: Option<&str>) -> Self {
        let kind = match &finding.fault {
            fault if fault.is_wrong_answer() => MistakeKind::WrongAnswer,
            Fault::DidNotCompile => MistakeKind::DidNotCompile,
            Fault::PartMissing(_) | Fault::PartUnreadable { .. } => MistakeKind::PartMissing,
            Fault::Obstructed(obstacle) => MistakeKind::Obstructed(obstacle.clone()),
            Fault::Differs(_, slip) => MistakeKind::Slip(slip.clone()),
            Fault::Crashed { .. } => MistakeKind::Crash(error_name(finding).map(String::from)),
            Fault::Exceeded { limit, .. } => MistakeKind::Exceeded(*limit),
            Fault::BreaksRule(rule, _) => MistakeKind::Rule(rule.clone()),
            Fault::UnitTest(fault) => MistakeKind::UnitTest(fault.clone()),
            Fault::DoesNotFit(error) => MistakeKind::Labelled(error.text.clone()),
            Fault::Referee { .. } | Fault::Worded(_) => MistakeKind::Labelled(title(finding)),
            fault => MistakeKind::Other(discriminant(fault)),
        };
        let place = finding.diagnosis.as_ref().and_then(|diagnosis| diagnosis.place.as_ref());
        Self {
            line: place.filter(|_| matches!(kind, MistakeKind::Crash(_))).map(|place| place.line),
            function: finding.function.clone(),
            requirement: requirement.filter(|_| kind == MistakeKind::WrongAnswer).map(String::from),
            kind,
        }
    }
}

/// Each finding comes with its case's requirement.
pub fn same_mistake([one, other]: [(&Finding, Option<&str>); 2]) -> bool {
    Mistake::of(one.0, one.1) == Mistake::of(other.0, other.1)
}

/// What a class's page calls the mistake.
pub fn title(finding: &Finding) -> String {
    let label = label(&finding.fault);
    error_name(finding).map_or(label.clone(), |name| format!("{label} ({name})"))
}

fn error_name(finding: &Finding) -> Option<&str> {
    let mut words = finding.diagnosis.as_ref()?.error.split(|character: char| !character.is_alphanumeric());
    words.find(|word| ["Error", "Exception"].iter().any(|end| word.len() > end.len() && word.ends_with(end)))
}
