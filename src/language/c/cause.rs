//! Weighs what a second build showed, and names the cause of a failure.
//!
//! What a check caught as the program ran comes first. A warning counts only where it is sure, or the run bears it out.

use super::crash::{self, Crash};
use super::explain;
use super::reading::{Named, Parsed};
use super::warnings::{self, Warning, WarningKind};
use crate::language::syntax_tree::Syntax;
use crate::language::{Clues, Diagnosis, File, Place};

pub fn find(clues: &Clues<'_>, syntax: Syntax, is_code: impl Fn(&File) -> bool) -> Option<Diagnosis> {
    let warnings = warnings::read(clues.built, clues.files);
    let crash = Crash::read(clues.errors, clues.files);
    if let Some(Crash { diagnosis, .. }) = crash.filter(|crash| crash.is_caught || clues.crashed) {
        return Some(with_warnings(diagnosis, &warnings));
    }
    // A crash of this build alone proves nothing: it needs more stack, and its sanitizer may not work here.
    let differs = clues.differs && !crash::is_breakdown(clues.errors);
    let code = clues.files.iter().filter(|file| is_code(file));
    let parsed: Vec<_> = code.filter_map(|file| Parsed::new(file, syntax)).collect();
    let warned = |fits: &dyn Fn(&WarningKind) -> bool| warnings.iter().find(|it| fits(&it.kind)).and_then(of_warning);
    let is_sure = |kind: &WarningKind| matches!(kind, WarningKind::Unset { is_sure: true, .. });
    let unset = || warned(&is_sure).or_else(|| warned(&|kind| matches!(kind, WarningKind::Unset { .. })));
    let unset_total = || parsed.iter().find_map(Parsed::unset_total).map(of_unset_total);
    let found = warned(&|kind| *kind == WarningKind::NoAddress)
        .or_else(|| differs.then(|| unset().or_else(unset_total))?)
        .or_else(|| {
            warned(&|kind| matches!(kind, WarningKind::WrongFormat | WarningKind::ReturnsLocal) || is_sure(kind))
        })
        .or_else(|| warnings.iter().find_map(|warning| lacks_return(warning, &parsed)))
        .or_else(|| {
            differs.then(|| Diagnosis { advice: vec![explain::UNSET_MEMORY.into()], ..Diagnosis::default() })
        })?;
    // The line of a cause must not pass for the line of the crash.
    Some(if clues.crashed { Diagnosis { place: None, ..found } } else { found })
}

/// A warning about the very line that went wrong says more than the crash does.
fn with_warnings(mut diagnosis: Diagnosis, warnings: &[Warning]) -> Diagnosis {
    let Some(place) = &diagnosis.place else { return diagnosis };
    let mentions =
        |name: &str| place.text.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == name);
    let is_unset_here = |warning: &&Warning| match &warning.kind {
        WarningKind::Unset { name, is_sure } => (*is_sure || warning.place == *place) && mentions(name),
        _ => false,
    };
    let is_format = |warning: &&Warning| matches!(warning.kind, WarningKind::NoAddress | WarningKind::WrongFormat);
    let is_segfault = diagnosis.error.starts_with("segmentation");
    let format = warnings.iter().filter(is_format).find(|warning| warning.place == *place);
    let local = || warnings.iter().find(|warning| is_segfault && warning.kind == WarningKind::ReturnsLocal);
    if let Some(warning) = format {
        diagnosis.advice = Vec::from_iter(advice(warning));
    } else if let Some(warning) = warnings.iter().find(is_unset_here).or_else(local) {
        diagnosis.advice.splice(..0, advice(warning));
    }
    diagnosis
}

fn advice(warning: &Warning) -> Option<String> {
    Some(match &warning.kind {
        WarningKind::Unset { name, is_sure } => unset_advice(name, *is_sure, &warning.origin),
        WarningKind::NoAddress => explain::NO_ADDRESS.into(),
        WarningKind::WrongFormat => explain::WRONG_FORMAT.into(),
        WarningKind::ReturnsLocal => format!("{} See line {}.", explain::RETURNS_LOCAL, warning.place.line),
        WarningKind::NoReturn => return None,
    })
}

fn unset_advice(name: &str, is_sure: bool, place: &Place) -> String {
    let (is, line) = (if is_sure { "is" } else { "can be" }, place.line);
    format!("`{name}` (line {line}) {is} used before it is given a value. It does not start as 0 unless you set it.")
}

fn of_warning(warning: &Warning) -> Option<Diagnosis> {
    let place = if matches!(warning.kind, WarningKind::Unset { .. }) { &warning.origin } else { &warning.place };
    let (error, place) = (format!("warning: {}", warning.text), Some(place.clone()));
    Some(Diagnosis { error, place, advice: vec![advice(warning)?], ..Diagnosis::default() })
}

fn of_unset_total(Named { name, place }: Named) -> Diagnosis {
    Diagnosis { advice: vec![unset_advice(&name, true, &place)], place: Some(place), ..Diagnosis::default() }
}

/// In C a missing `return` does no harm unless a caller takes the result.
fn lacks_return(warning: &Warning, parsed: &[Parsed<'_>]) -> Option<Diagnosis> {
    let mut functions = parsed.iter().filter_map(|file| file.function_at(warning.place.line));
    let Named { name, place } = functions.find(|function| function.place.file == warning.place.file)?;
    let matters = warning.kind == WarningKind::NoReturn && parsed.iter().any(|file| file.uses_result_of(&name));
    let (error, advice) = (format!("warning: {}", warning.text), vec![format!("`{name}` {}", explain::NO_RETURN)]);
    matters.then_some(Diagnosis { error, place: Some(place), advice, ..Diagnosis::default() })
}
