//! Scoring in the legacy format, where the default grader sums up each folder of a tree in turn.

use rust_decimal::Decimal;

use super::awards::{self, Award, Cases, Refusal};
use super::files::{Package, words};
use crate::exercise::load::problem::choose_from;

pub const KEYS: &[&str] = &["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];
const SCORE_MODES: [&str; 4] = ["sum", "avg", "min", "max"];
const VERDICT_MODES: [&str; 4] = ["worst_error", "first_error", "no_errors", "always_accept"];
const FLAGS: [&str; 2] = ["ignore_sample", "accept_if_any_accepted"];

/// A case or a folder. One that is not accepted scores nothing, so each of its awards implies that it is.
struct Judged {
    awards: Vec<Award>,
    /// What must pass for it to be accepted. `None` where any of several things will do.
    accepted: Option<Cases>,
}

/// How a folder's result follows from those of its parts.
struct DefaultGrader<'a> {
    folder: &'a str,
    flags: Vec<String>,
    /// Nothing is judged after a part that is not accepted.
    stops: bool,
}

/// `paths` are the cases', in the order in which they are judged.
pub fn awards(package: &mut Package<'_>, paths: &[String]) -> Result<Vec<Award>, Refusal> {
    let cases: Vec<_> = paths.iter().map(String::as_str).enumerate().collect();
    Ok(judge(package, "data", &cases)?.awards)
}

fn judge(package: &mut Package<'_>, folder: &str, cases: &[(usize, &str)]) -> Result<Judged, Refusal> {
    let grader = DefaultGrader::read(package, folder)?;
    let accept_score = awards::points(folder, "accept_score", &package.inherited(folder, &["accept_score"]))?;
    let subfolder = |path: &str| path[folder.len() + 1..].split_once('/').map(|(name, _)| format!("{folder}/{name}"));
    let mut parts = Vec::new();
    for part in cases.chunk_by(|one, next| subfolder(one.1).is_some() && subfolder(one.1) == subfolder(next.1)) {
        let (index, path) = part[0];
        match subfolder(path) {
            Some(inner) if inner == "data/sample" && grader.has("ignore_sample") => {}
            Some(inner) => parts.push(judge(package, &inner, part)?),
            None => {
                let awards = Award::for_all(accept_score.unwrap_or(Decimal::ONE), [index].into());
                parts.push(Judged { awards, accepted: Some([index].into()) });
            }
        }
    }
    let judged = grader.combine(parts)?;
    let total = awards::total(&judged.awards);
    let range = words(&package.inherited(folder, &["range"]));
    if let Some(most) = range.get(1).and_then(|most| most.parse::<Decimal>().ok()).filter(|&most| total > most) {
        return Err(Refusal::new(folder, format!("its cases give {total} points, and its `range` ends at {most}"), ""));
    }
    Ok(judged)
}

impl<'a> DefaultGrader<'a> {
    fn read(package: &mut Package<'_>, folder: &'a str) -> Result<Self, Refusal> {
        let mut setting = |key| words(&package.inherited(folder, &[key]));
        let (flags, on_reject) = (setting("grader_flags"), setting("on_reject").join(" "));
        if setting("grading").iter().any(|grading| grading != "default") {
            return Err(Refusal::too_intricate(folder, "a custom grader"));
        }
        if setting("reject_score").iter().any(|score| score.parse() != Ok(0.0)) {
            return Err(Refusal::new(folder, "a `reject_score` other than 0 is not supported", ""));
        }
        let known = [&SCORE_MODES[..], &VERDICT_MODES, &FLAGS].concat();
        if let Some(flag) = flags.iter().find(|flag| !known.contains(&flag.as_str())) {
            return Err(Refusal::new(
                folder,
                format!("the default grader has no flag `{flag}`"),
                choose_from(flag, known),
            ));
        }
        if !["", "break", "continue"].contains(&on_reject.as_str()) {
            return Err(Refusal::new(
                folder,
                format!("`on_reject` cannot be `{on_reject}`"),
                "use `break` or `continue`",
            ));
        }
        Ok(Self { folder, flags, stops: on_reject != "continue" })
    }

    fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|given| given == flag)
    }

    /// The last that is given, or else the first that there is.
    fn mode(&self, modes: [&'static str; 4]) -> &'static str {
        self.flags.iter().rev().find_map(|flag| modes.into_iter().find(|mode| mode == flag)).unwrap_or(modes[0])
    }

    fn combine(&self, parts: Vec<Judged>) -> Result<Judged, Refusal> {
        let always = self.mode(VERDICT_MODES) == "always_accept";
        let needs_all = !always && !self.has("accept_if_any_accepted");
        let of_all: Cases = parts.iter().flat_map(|part| &part.accepted).flatten().copied().collect();
        let loose: Vec<_> = (0..parts.len()).filter(|&index| parts[index].accepted.is_none()).collect();
        let accepted = if needs_all {
            loose.is_empty().then(|| of_all.clone())
        } else if always {
            Some(Cases::new())
        } else {
            parts.first().filter(|_| self.stops || parts.len() == 1).and_then(|first| first.accepted.clone())
        };
        for index in (0..parts.len()).filter(|&index| !parts[index].awards.is_empty()) {
            if loose.iter().any(|&other| needs_all && other != index || self.stops && other < index) {
                return Err(Refusal::too_intricate(self.folder, "making points depend on `accept_if_any_accepted`"));
            }
        }

        let (mode, count) = (self.mode(SCORE_MODES), Decimal::from(parts.len()));
        let (mut scores, mut before) = (Vec::new(), Cases::new());
        for part in parts {
            // Where all must be accepted, stopping early changes no score.
            scores.push(if self.stops && !needs_all { awards::needing(part.awards, &before) } else { part.awards });
            before.extend(part.accepted.into_iter().flatten());
        }
        let intricate = || Refusal::too_intricate(self.folder, &format!("`{mode}`, as it is used here,"));
        let mut awards = match mode {
            "min" => awards::least(scores).ok_or_else(intricate)?,
            "max" => greatest(scores, needs_all.then_some(&of_all)).ok_or_else(intricate)?,
            // It would be the average of however many parts were judged.
            "avg" if self.stops && !needs_all && count > Decimal::ONE => return Err(intricate()),
            "avg" => scores.concat().into_iter().map(|award| Award { points: award.points / count, ..award }).collect(),
            _ => scores.concat(),
        };
        if needs_all {
            self.check_intent(&awards, &of_all)?;
            awards = awards::needing(awards, &of_all);
        }
        Ok(Judged { awards, accepted })
    }

    /// A folder that goes on after a failure looks as if it gave partial points. By the specification it gives none,
    /// and by Kattis's own tools it does, so its author has to say which.
    fn check_intent(&self, awards: &[Award], needed: &Cases) -> Result<(), Refusal> {
        let scored: Cases = awards.iter().flat_map(|award| &award.bearers & needed).collect();
        if self.stops || awards.iter().all(|award| scored.is_subset(&award.needs)) {
            return Ok(());
        }
        let title = "this group goes on after a failed case, yet is then rejected, which voids its points";
        let help = "add `always_accept` to its `grader_flags` for partial points, or set `on_reject: break` for none";
        Err(Refusal::new(self.folder, title, help))
    }
}

/// The highest of the parts' scores. `None` unless they are all won together, as they are when `needed` covers them.
fn greatest(mut parts: Vec<Vec<Award>>, needed: Option<&Cases>) -> Option<Vec<Award>> {
    parts.retain(|part| !part.is_empty());
    if parts.len() <= 1 {
        return Some(parts.concat());
    }
    let points = parts.iter().map(|part| awards::total(part)).max()?;
    match &awards::needing(parts.concat(), needed.unwrap_or(&Cases::new()))[..] {
        [only] => Some(vec![Award { points, ..only.clone() }]),
        _ => None,
    }
}
