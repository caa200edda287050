//! Works out each case's points, minding dependencies, groups and decisions.

use std::collections::HashMap;

use rust_decimal::Decimal;

use super::{Blocker, CaseResult, CaseRule, Decision, Decisions, Grade, Rules, Settlement, Totals, Verdicts};
use crate::common::grouped;
use crate::exercise::share;
use crate::judge::Status;

/// One for each of the rules' cases. `None` where a case was not graded.
type Results<'a> = [Option<CaseResult<'a>>];

/// A decision changes points, and never what was found.
pub fn score<'a>(rules: &'a Rules, verdicts: &'a Verdicts, decisions: &'a Decisions) -> Grade<'a> {
    let earned = |cases: &[CaseResult<'_>]| Totals::of(cases).score;
    let mut cases = results(rules, verdicts, decisions, None);
    let mut total = earned(&cases);
    if let Some(whole) = &decisions.whole {
        // What is in review gets as much as the whole score has room for, counting the cases that hang on it.
        let shares = [Decimal::MAX, whole.points - total, Decimal::NEGATIVE_ONE];
        for share in shares {
            cases = results(rules, verdicts, decisions, Some((share, whole)));
            if earned(&cases) <= whole.points {
                break;
            }
        }
        total = whole.points;
    }
    let adjusted_score = (total + decisions.added - decisions.late_penalty).max(Decimal::ZERO).normalize();
    Grade { rules, verdicts, cases, adjusted_score }
}

/// `for_the_rest` settles the cases that are still in review after the decisions on parts.
fn results<'a>(
    rules: &'a Rules,
    verdicts: &'a Verdicts,
    decisions: &'a Decisions,
    for_the_rest: Option<(Decimal, &'a Decision)>,
) -> Vec<CaseResult<'a>> {
    let result = |(index, rule): (usize, &'a CaseRule)| {
        let (status, finding) = match verdicts.cases.get(index) {
            _ if rule.manual.is_some() => (Status::Review, None),
            verdict => verdict?.as_ref().map(|it| (it.status, it.finding.as_deref()))?,
        };
        Some(CaseResult { index, rule, status, score: Decimal::ZERO, finding, blocker: None, settlement: None })
    };
    let mut results: Vec<_> = rules.cases.iter().enumerate().map(result).collect();
    for (cases, decision) in &decisions.parts {
        settle(&mut results, cases, decision.points, decision);
    }
    if let Some((points, decision)) = for_the_rest {
        let is_open = |index: &usize| {
            results[*index].as_ref().is_some_and(|case| case.status == Status::Review && case.rule.manual.is_none())
        };
        let open: Vec<_> = (0..results.len()).filter(is_open).collect();
        settle(&mut results, &open, points, decision);
    }
    apply_dependencies(&mut results);
    apply_groups(&mut results);
    apply_failure_costs(&mut results);
    results.into_iter().flatten().collect()
}

/// Gives `left` to these cases: first to those that passed, then to those in review, and last to the others.
fn settle<'a>(results: &mut Results<'a>, cases: &[usize], mut left: Decimal, decision: &'a Decision) {
    let mut tiers: [Vec<&mut CaseResult<'a>>; 3] = Default::default();
    for (_, case) in results.iter_mut().enumerate().filter(|(index, _)| cases.binary_search(index).is_ok()) {
        let Some(case) = case else { continue };
        tiers[[Status::Pass, Status::Review].iter().position(|&status| status == case.status).unwrap_or(2)].push(case);
    }
    for tier in tiers {
        let points: Vec<_> = tier.iter().map(|case| case.rule.points).collect();
        let due: Decimal = points.iter().sum();
        let is_accepted = left >= due;
        let shares = if is_accepted { points } else { share(left.max(Decimal::ZERO), &points) };
        for (case, score) in tier.into_iter().zip(shares) {
            let was_in_review = case.status == Status::Review;
            (case.score, case.settlement) = (score, Some(Settlement { by: &decision.by, is_accepted, was_in_review }));
            if was_in_review {
                case.status = case.counts_as();
            }
        }
        left -= due;
    }
}

/// Also gives each case that then stands as passed its points. A case depends only on earlier ones.
fn apply_dependencies(results: &mut Results<'_>) {
    for index in 0..results.len() {
        let (earlier, rest) = results.split_at_mut(index);
        let Some(case) = rest[0].as_mut().filter(|case| case.settlement.is_none()) else { continue };
        let needed = case.rule.depends_on.iter().filter_map(|&index| earlier.get(index)?.as_ref());
        let unmet = needed.filter(|other| other.status != Status::Pass && other.counts_as() != Status::Pass);
        let (open, lost): (Vec<_>, Vec<_>) = unmet.partition(|other| other.status == Status::Review);
        match lost.iter().min_by_key(|other| other.status) {
            // A failure that it shares with the other says more than a skip would.
            Some(other) if other.finding == case.finding && other.status == case.status && other.blocker.is_none() => {}
            Some(other) => {
                // The start of a chain is the case to mend.
                let first = other.blocker.clone().filter(|blocker| matches!(blocker, Blocker::Needs(_)));
                (case.status, case.blocker) = (Status::Skipped, first.or(Some(Blocker::Needs(other.rule.name.clone()))))
            }
            None if case.status != Status::Pass => {}
            None if open.is_empty() => case.score = case.rule.points,
            None => {
                let names = open.iter().map(|other| other.rule.name.clone()).collect();
                (case.status, case.blocker) = (Status::Review, Some(Blocker::Awaits(names)));
            }
        }
    }
}

/// The cases of a group earn their points only if all of them pass.
fn apply_groups(results: &mut Results<'_>) {
    let mut obstacles: HashMap<&String, (Status, &str)> = HashMap::new();
    for case in results.iter().flatten().filter(|case| case.counts_as() != Status::Pass) {
        let (own, Some(group)) = ((case.counts_as(), &*case.rule.name), &case.rule.group) else { continue };
        let obstacle = obstacles.entry(group).or_insert(own);
        if obstacle.0 == Status::Review && own.0 != Status::Review {
            *obstacle = own;
        }
    }
    let may_earn =
        |case: &CaseResult<'_>| matches!(case.status, Status::Pass | Status::Review) && case.settlement.is_none();
    for case in results.iter_mut().flatten().filter(|case| may_earn(case)) {
        let Some(&(status, other)) = case.rule.group.as_ref().and_then(|group| obstacles.get(group)) else { continue };
        (case.status, case.blocker) = match (case.status, status) {
            (Status::Review, Status::Review) => continue,
            (_, Status::Review) => (Status::Review, Some(Blocker::Awaits(vec![other.into()]))),
            // Nothing that a person decides about it could earn a point.
            (Status::Review, _) => (Status::Skipped, Some(Blocker::Group(other.into()))),
            _ => (Status::Pass, Some(Blocker::Group(other.into()))),
        };
        case.score = Decimal::ZERO;
    }
}

/// Where a requirement says so, one case that fails takes a share of the others' points.
fn apply_failure_costs(results: &mut Results<'_>) {
    let costly = results.iter_mut().flatten().filter(|case| !case.rule.failure_costs.is_zero());
    for mut cases in grouped(costly, |case| case.rule.requirement.clone()) {
        if cases.iter().all(|case| case.counts_as() != Status::Fail) {
            continue;
        }
        cases.retain(|case| case.status == Status::Pass && case.blocker.is_none() && case.settlement.is_none());
        let Some(rule) = cases.first().map(|case| case.rule) else { continue };
        let points: Vec<_> = cases.iter().map(|case| case.score).collect();
        let left = (points.iter().sum::<Decimal>() * (Decimal::ONE - rule.failure_costs)).trunc_with_scale(2);
        for (case, score) in cases.into_iter().zip(share(left, &points)) {
            let requirement = rule.requirement.clone().unwrap_or_default();
            (case.score, case.blocker) = (score, Some(Blocker::Broken(requirement, rule.failure_costs)));
        }
    }
}
