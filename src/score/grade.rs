//! A finished grade: all that any report needs.

use std::collections::HashMap;

use rust_decimal::Decimal;

use super::{CaseRule, Rules, Verdicts};
use crate::common::grouped;
use crate::judge::{Finding, Status};

#[derive(Debug, Clone)]
pub struct Grade<'a> {
    pub rules: &'a Rules,
    pub verdicts: &'a Verdicts,
    /// Those that were graded, in the exercise's order.
    pub cases: Vec<CaseResult<'a>>,
    /// The cases' points, or the whole score that a person gave, with any bonus or penalty.
    pub adjusted_score: Decimal,
}

#[derive(Debug, Clone)]
pub struct CaseResult<'a> {
    /// Among the rules' cases.
    pub index: usize,
    pub rule: &'a CaseRule,
    /// The verdict's, unless there is a blocker. A review that was settled is a pass or a failure.
    pub status: Status,
    pub score: Decimal,
    pub finding: Option<&'a Finding>,
    pub blocker: Option<Blocker>,
    pub settlement: Option<Settlement<'a>>,
}

/// How other cases keep this one from its points.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Blocker {
    /// It depends on this case, perhaps by way of others, which did not pass.
    Needs(String),
    /// It passed, and counts once a person has accepted these cases.
    Awaits(Vec<String>),
    /// This case of its group was lost.
    Group(String),
    /// It passed, but this requirement of its is broken, which costs it this share of its points.
    Broken(String, Decimal),
}

impl Blocker {
    pub fn names(&self, case: &str) -> bool {
        match self {
            Self::Needs(name) | Self::Group(name) | Self::Broken(name, _) => name == case,
            Self::Awaits(names) => names.iter().any(|name| name == case),
        }
    }
}

/// What a person's decision made of a case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Settlement<'a> {
    pub by: &'a str,
    /// It was given all its points.
    pub is_accepted: bool,
    /// The grader had left it to a person.
    pub was_in_review: bool,
}

/// The sums over some cases.
#[derive(Debug, Clone, Copy)]
pub struct Totals {
    pub score: Decimal,
    /// The points of the cases in review, which `score` does not yet hold.
    pub pending: Decimal,
    pub max_score: Decimal,
    /// Some case is in review, though it may be worth nothing.
    pub is_open: bool,
    /// `Fail` when points were lost, `Review` when none were but something needs a person's look.
    pub status: Status,
}

impl CaseResult<'_> {
    /// Whether it counts as passed, lost or open, now that a person may have had a say.
    pub fn counts_as(&self) -> Status {
        self.settlement
            .map_or(self.status, |settlement| if settlement.is_accepted { Status::Pass } else { Status::Fail })
    }
}

impl Totals {
    pub fn of<'a>(cases: impl IntoIterator<Item = &'a CaseResult<'a>>) -> Self {
        let cases: Vec<_> = cases.into_iter().collect();
        let sum =
            |points: fn(&CaseResult<'_>) -> Decimal| cases.iter().map(|case| points(case)).sum::<Decimal>().normalize();
        let any = |status| cases.iter().any(|case| case.counts_as() == status);
        let is_open = any(Status::Review);
        Self {
            score: sum(|case| case.score),
            pending: sum(|case| if case.status == Status::Review { case.rule.points } else { Decimal::ZERO }),
            max_score: sum(|case| case.rule.points),
            is_open,
            status: match is_open {
                _ if any(Status::Fail) || any(Status::Skipped) => Status::Fail,
                true => Status::Review,
                false => Status::Pass,
            },
        }
    }
}

impl<'a> Grade<'a> {
    /// In the exercise's order. `None`, for the cases that name none, comes last.
    pub fn by_requirement(&self) -> Vec<(Option<&'a str>, Totals)> {
        let places: HashMap<_, _> = self.rules.requirements.iter().zip(0..).collect();
        let mut groups = grouped(&self.cases, |case| case.rule.heading());
        groups.sort_by_key(|cases| {
            cases[0].rule.heading().and_then(|name| places.get(name).copied()).unwrap_or(usize::MAX)
        });
        groups.into_iter().map(|cases| (cases[0].rule.heading().map(String::as_str), Totals::of(cases))).collect()
    }

    pub fn totals(&self) -> Totals {
        Totals::of(&self.cases)
    }
}
