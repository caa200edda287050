//! Groups students by how their programs behave.
//!
//! Every program meets the same inputs, and shrinking is the same for all. So two programs with one mistake go wrong
//! in the same cases, and give the same answer to the same smallest input. Nothing less puts them in one group.

use std::cmp::Reverse;

use std::sync::LazyLock;

use regex::Regex;
use rust_decimal::Decimal;

use crate::common::grouped;
use crate::common::hash;
use crate::judge::{Fault, Finding, Status, TestFault};
use crate::report::{Mistake, MistakeKind};
use crate::score::{CaseResult, Grade};

/// One way in which a program fails, or leaves the grader unsure.
#[derive(Debug, Clone)]
pub struct Behaviour {
    pub status: Status,
    /// Equal for programs that behave alike.
    key: u64,
    /// Indices among the rules' cases. The first is the smallest example.
    pub cases: Vec<usize>,
    /// Lost, with those of the cases that it keeps from counting, or pending.
    pub points: Decimal,
}

/// A behaviour, and the places among the rows of all who show it. The first gives the example.
pub struct SharedBehaviour<'a> {
    pub behaviour: &'a Behaviour,
    pub students: Vec<usize>,
    /// For all of them together.
    pub points: Decimal,
}

impl Behaviour {
    pub fn all_in(grade: &Grade<'_>) -> Vec<Self> {
        let is_open = |case: &&CaseResult<'_>| case.counts_as() != Status::Pass && case.blocker.is_none();
        let found = grade.cases.iter().filter(is_open).filter_map(|case| Some((case, case.finding?)));
        // A question about a wording is asked by itself.
        let found = found
            .filter(|(case, it)| case.status != Status::Skipped && !matches!(it.fault, Fault::UnclearWording { .. }));
        let found = found.map(|(case, finding)| (case, finding, Mistake::of(finding, None).kind));
        let behaviour = |mut same: Vec<(&CaseResult<'_>, &Finding, MistakeKind)>| {
            let all: Vec<_> = same.iter().map(|(case, ..)| case.index).collect();
            same.sort_by_key(|(case, finding, _)| (case.rule.hidden, size(finding)));
            let (first, finding, kind) = &same[0];
            let evidence =
                if first.status == Status::Review { format!("{:?}", finding.fault) } else { evidence(finding, kind) };
            let is_its = |case: &&CaseResult<'_>| {
                all.binary_search(&case.index).is_ok()
                    || case.blocker.as_ref().is_some_and(|it| same.iter().any(|(own, ..)| it.names(&own.rule.name)))
            };
            Self {
                status: first.status,
                key: hash((first.status, kind, &all, evidence)),
                points: grade.cases.iter().filter(is_its).map(|case| case.rule.points - case.score).sum(),
                cases: same.iter().map(|(case, ..)| case.index).collect(),
            }
        };
        grouped(found, |(case, _, kind)| (&case.rule.part, case.status, kind.clone()))
            .into_iter()
            .map(behaviour)
            .collect()
    }
}

/// Those with this status, from each student's in turn. The ones that cost the class most come first.
pub fn shared<'a>(each: impl Iterator<Item = &'a Vec<Behaviour>>, status: Status) -> Vec<SharedBehaviour<'a>> {
    let all = each.enumerate().flat_map(|(place, own)| own.iter().map(move |behaviour| (place, behaviour)));
    let shared = |same: Vec<(usize, &'a Behaviour)>| SharedBehaviour {
        behaviour: same[0].1,
        students: same.iter().map(|(place, _)| *place).collect(),
        points: same.iter().map(|(_, it)| it.points).sum::<Decimal>().normalize(),
    };
    let mut groups: Vec<_> =
        grouped(all.filter(|(_, it)| it.status == status), |(_, it)| it.key).into_iter().map(shared).collect();
    groups.sort_by_key(|it| Reverse((it.points, it.students.len())));
    groups
}

/// What tells two mistakes of one kind apart, without what differs between programs that make the same one.
fn evidence(finding: &Finding, kind: &MistakeKind) -> String {
    // A game's numbers, letters and replies depend on the program's own draws and words.
    static FROM_THE_GAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"[0-9]+|"."|`[^`]*`"#).expect("the pattern is valid"));
    let answer = match (&finding.fault, kind) {
        (Fault::Referee { message, .. }, _) => return FROM_THE_GAME.replace_all(message, "#").into(),
        (Fault::WrongNumber { said, .. }, _) => {
            said.as_ref().map(|said| said.text.parse().map_or(said.text.clone(), |number: f64| number.to_string()))
        }
        (Fault::WrongException { raised, .. }, _) => {
            raised.as_ref().and_then(|raised| raised.text.split(':').next()).map(String::from)
        }
        (Fault::UnitTest(TestFault::Failed(_)), _) => finding.diagnosis.as_ref().map(|it| it.error.clone()),
        (Fault::WrongArgument(_), _) | (_, MistakeKind::WrongAnswer | MistakeKind::Slip(_)) => {
            Some(format!("{:?}", finding.actual))
        }
        _ => None,
    };
    format!("{:?}", (&finding.given, answer))
}

/// What was printed must not sway which case is the example, or students with one mistake would be split up.
fn size(finding: &Finding) -> usize {
    let typed = finding.dialogue.iter().filter_map(|exchange| exchange.typed.as_ref());
    finding.given.call.iter().chain([&finding.given.stdin]).chain(typed).map(|it| it.text.len()).sum()
}
