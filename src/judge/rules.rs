//! Rules about the source itself. Comments and strings never count as code.
//!
//! Start at [`Outline::judge`]. Where the source leaves a doubt, it counts for the student.

use std::collections::{HashMap, HashSet};

use super::{Fault, Finding, Verdict};
use crate::exercise::{Construct, LoopKind, SourceRule};
pub use crate::language::outline::Outline;
use crate::language::outline::{CallSite, SourceRow};
use crate::language::syntax_tree::dotted;
use crate::language::{Diagnosis, Place};
use crate::submission::Source;

/// How sure a match must be. Something required counts if it is possibly there, and something banned only if it
/// certainly is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MatchCertainty {
    Possible,
    Certain,
}

impl<'a> Outline<'a> {
    /// `None` when there is no source to parse.
    pub fn of(source: &'a Source) -> Option<Self> {
        Self::of_files(source.language, source.program_files().filter(|file| source.is_in_its_language(file)))
    }

    pub fn judge(&self, rules: &[SourceRule]) -> Verdict {
        rules.iter().find_map(|rule| self.breach(rule)).map_or(Verdict::PASS, Verdict::fail)
    }

    fn breach(&self, rule: &SourceRule) -> Option<Finding> {
        let mut place = None;
        let holds = match rule {
            SourceRule::Defines(name) => self.definitions.contains(name),
            SourceRule::HasComments(wanted) => self.comments >= *wanted,
            SourceRule::Uses(construct) => self.find(construct, MatchCertainty::Possible).is_some(),
            SourceRule::Avoids(construct) => {
                place = self.find(construct, MatchCertainty::Certain).map(|(file, row)| Place::of_row(file, row));
                place.is_none()
            }
        };
        let diagnosis = place.is_some().then(|| Diagnosis { place, ..Diagnosis::default() });
        (!holds).then(|| Finding { diagnosis, ..Fault::BreaksRule(rule.clone(), self.comments).into() })
    }

    fn find(&self, construct: &Construct, certainty: MatchCertainty) -> Option<SourceRow<'a>> {
        match construct {
            Construct::Call(name) => self.find_call(&dotted(name.as_bytes()), certainty),
            Construct::Import(name) => self.find_import(&dotted(name.as_bytes())),
            Construct::Loop(wanted) => {
                self.loops.iter().find(|(kind, _)| *wanted == LoopKind::Any || kind == wanted).map(|(_, row)| *row)
            }
            Construct::Recursion => self.find_recursion(certainty),
        }
    }

    fn find_call(&self, name: &str, certainty: MatchCertainty) -> Option<SourceRow<'a>> {
        let own: HashSet<&str> = self.definitions.iter().map(String::as_str).collect();
        let imported: HashMap<&str, &str> = self.aliases.iter().map(|(local, full)| (&**local, &**full)).collect();
        let wildcards: Vec<&str> = self.imports.iter().filter_map(|(path, _)| path.strip_suffix(".*")).collect();
        let is_named = |path: &str| path.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
        let calls_it = |call: &&CallSite<'_>| {
            let path = call.path.as_str();
            let (first, rest) = path.split_at(path.find('.').unwrap_or(path.len()));
            // A student's own `sum` is not the one that the exercise bans.
            if certainty == MatchCertainty::Certain && own_callee(path).is_some_and(|callee| own.contains(callee)) {
                return false;
            }
            is_named(path)
                || imported.get(first).is_some_and(|full| is_named(&format!("{full}{rest}")))
                || wildcards.iter().chain(&["std"]).any(|module| is_named(&format!("{module}.{path}")))
        };
        self.calls.iter().find(calls_it).map(|call| call.row)
    }

    fn find_import(&self, name: &str) -> Option<SourceRow<'a>> {
        let brings_it = |path: &str| {
            let by_wildcard = path.strip_suffix('*').and_then(|package| name.strip_prefix(package));
            path.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
                || by_wildcard.is_some_and(|item| self.identifiers.contains(item.as_bytes()))
        };
        self.imports.iter().find(|(path, _)| brings_it(path)).map(|(_, row)| *row)
    }

    /// A call that leads into a circle of calls. Functions that call nothing are removed until none is left to
    /// remove, and what remains is recursive.
    fn find_recursion(&self, certainty: MatchCertainty) -> Option<SourceRow<'a>> {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        self.definitions.iter().for_each(|name| *counts.entry(name).or_default() += 1);
        let edges: Vec<(&str, &str, SourceRow<'a>)> = (self.calls.iter())
            .filter_map(|call| {
                let callee = match certainty {
                    MatchCertainty::Possible => call.path.rsplit('.').next().filter(|name| counts.contains_key(name)),
                    // With two functions of one name, one may be calling the other.
                    MatchCertainty::Certain => own_callee(&call.path).filter(|name| counts.get(name) == Some(&1)),
                };
                Some((self.definitions[call.caller?].as_str(), callee?, call.row))
            })
            .collect();
        let mut open_calls: HashMap<&str, usize> = counts.keys().map(|&name| (name, 0)).collect();
        let mut callers: HashMap<&str, Vec<&str>> = HashMap::new();
        for &(caller, callee, _) in &edges {
            *open_calls.entry(caller).or_default() += 1;
            callers.entry(callee).or_default().push(caller);
        }
        let mut peeled: Vec<&str> = open_calls.iter().filter(|(_, open)| **open == 0).map(|(name, _)| *name).collect();
        while let Some(name) = peeled.pop() {
            for caller in callers.remove(name).unwrap_or_default() {
                let open = open_calls.entry(caller).or_default();
                *open -= 1;
                peeled.extend((*open == 0).then_some(caller));
            }
        }
        let mut left = edges.iter().filter(|(_, callee, _)| open_calls[callee] > 0);
        left.clone().find(|(caller, callee, _)| caller == callee).or_else(|| left.next()).map(|(_, _, row)| *row)
    }
}

/// The name called, when the call can only mean one of the program's own functions by it.
fn own_callee(path: &str) -> Option<&str> {
    match path.split_once('.') {
        None => Some(path),
        Some(("self" | "this" | "Self", name)) => Some(name),
        Some(_) => None,
    }
}
