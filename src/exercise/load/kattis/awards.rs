//! A package's scoring, reduced to what an exercise can say: these points, if all of these cases pass.

use std::collections::{BTreeMap, BTreeSet};

use rust_decimal::Decimal;
use yaml_rust2::Yaml;

use super::files::number;
use crate::exercise::format::{CaseTable, Names};
use crate::exercise::share;

/// Indices of cases, in the package's order.
pub type Cases = BTreeSet<usize>;

#[derive(Debug, Clone)]
pub struct Award {
    pub points: Decimal,
    /// The cases that carry the points. No two awards share one.
    pub bearers: Cases,
    /// All that must pass, the bearers among them.
    pub needs: Cases,
}

impl Award {
    /// None, if it is worth nothing.
    pub fn for_all(points: Decimal, cases: Cases) -> Vec<Self> {
        Vec::from_iter((!points.is_zero()).then(|| Self { points, bearers: cases.clone(), needs: cases }))
    }
}

/// Why a package's scoring cannot be followed.
pub struct Refusal {
    /// The file or folder that it is about.
    pub path: String,
    pub title: String,
    pub help: String,
}

impl Refusal {
    pub fn new(path: &str, title: impl Into<String>, help: impl Into<String>) -> Self {
        Self { path: path.into(), title: title.into(), help: help.into() }
    }

    pub fn too_intricate(path: &str, what: &str) -> Self {
        let help = "use a `sum` of groups, each of which gives points for each case, or for all of them together";
        Self::new(path, format!("{what} is not supported"), help)
    }
}

pub fn total(awards: &[Award]) -> Decimal {
    awards.iter().map(|award| award.points).sum::<Decimal>().round_dp(6).normalize()
}

/// The same awards, each of which also needs these cases. Those that then need the same become one.
pub fn needing(awards: impl IntoIterator<Item = Award>, cases: &Cases) -> Vec<Award> {
    let mut by_rest = BTreeMap::<Cases, (Decimal, Cases)>::new();
    for award in awards {
        let (points, bearers) = by_rest.entry(&award.needs - cases).or_default();
        *points += award.points;
        bearers.extend(award.bearers);
    }
    by_rest.into_iter().map(|(rest, (points, bearers))| Award { points, bearers, needs: &rest | cases }).collect()
}

/// The lowest of the parts' scores. `None` if that can be something between nothing and all.
pub fn least(mut parts: Vec<Vec<Award>>) -> Option<Vec<Award>> {
    if parts.len() <= 1 {
        return Some(parts.pop().unwrap_or_default());
    }
    if parts.iter().any(Vec::is_empty) {
        return Some(Vec::new());
    }
    parts.iter().all(|part| part.len() == 1).then(|| {
        let lower = |mut one: Award, other: Award| {
            one.points = one.points.min(other.points);
            one.bearers.extend(other.bearers);
            one.needs.extend(other.needs);
            one
        };
        Vec::from_iter(parts.into_iter().flatten().reduce(lower))
    })
}

/// Gives the cases the points, groups and dependencies that have the effect of the awards.
pub fn apply(awards: &[Award], cases: &mut [CaseTable]) -> Result<(), Refusal> {
    let mut weights = vec![Decimal::ZERO; cases.len()];
    for award in awards {
        let (others, is_group) = (&award.needs - &award.bearers, award.bearers.len() > 1);
        // A case can depend only on earlier ones, and passes its own dependencies on to those that need it.
        let burdens = |other: &Award| !other.needs.is_disjoint(&award.bearers) && !others.is_subset(&other.needs);
        if others.last() > award.bearers.last() || is_group && awards.iter().any(burdens) {
            return Err(Refusal::too_intricate("data", "a group whose points depend on a later one"));
        }
        let group = award.bearers.first().filter(|_| is_group).map(|&first| cases[first].name.clone());
        for &index in &award.bearers {
            let earlier: Vec<_> = others.range(..index).map(|&other| cases[other].name.clone()).collect();
            cases[index].depends_on = (!earlier.is_empty()).then_some(Names::Many(earlier));
            cases[index].group = group.clone();
            weights[index] = award.points / Decimal::from(award.bearers.len());
        }
    }
    for (case, points) in cases.iter_mut().zip(share(total(awards), &weights)) {
        case.points = points.to_string().parse().ok();
    }
    Ok(())
}

/// The points that a setting gives, if it is there.
pub fn points(path: &str, key: &str, value: &Yaml) -> Result<Option<Decimal>, Refusal> {
    if value.is_null() || value.is_badvalue() {
        return Ok(None);
    }
    let points = number(value).filter(|points| (0.0..=1e6).contains(points)).and_then(|points| points.try_into().ok());
    points.map(Some).ok_or_else(|| Refusal::new(path, format!("`{key}` must be a number from 0 to 1000000"), ""))
}
