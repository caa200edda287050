//! Keeps a fault in a file that the exercise provides from costing a student points.
//!
//! An error that merely shows in such a file may still be the student's, as when a driver calls a missing method.

use std::collections::HashSet;
use std::path::Path;

use super::own::OwnPrograms;
use super::self_test::example;

use crate::judge::{Fault, Finding, NoGrade, Status, Verdict, unbuilt};
use crate::language::syntax_tree::parse;
use crate::language::{Diagnosis, File, Obstacle};
use crate::score::Verdicts;
use crate::submission::{Source, Wanted};

/// With one of these words, a library turns down what it was given.
const REFUSALS: &[&str] = &["raise", "throw", "assert", "abort", "panic"];

/// Fails if a provided file brings the same error without the student's code. A crash that a provided library did not
/// mean may be its own fault or its caller's, so that is left to a person.
pub fn assign_blame(own: &OwnPrograms<'_>, source: &Source, verdicts: &mut Verdicts) -> Result<(), NoGrade> {
    let mut tried = HashSet::new();
    for verdict in verdicts.cases.iter_mut().flatten().filter(|verdict| verdict.status == Status::Fail) {
        let Some(finding @ Finding { diagnosis: Some(diagnosis), .. }) = verdict.finding.as_deref() else { continue };
        let at_fault = diagnosis.place.as_ref().and_then(|place| provided_file(source, &place.file));
        let crashed = at_fault.is_some() && matches!(finding.fault, Fault::Crashed { .. });
        let is_unbuilt = finding.fault == Fault::DidNotCompile && at_fault.is_some() == diagnosis.place.is_some();
        if (crashed || is_unbuilt) && tried.insert(diagnosis.clone()) {
            check_without_student(own, source, at_fault, diagnosis)?;
        }
        let mut words = diagnosis.place.iter().flat_map(|place| place.text.split(|it: char| !it.is_alphabetic()));
        // A driver does nothing but try the student's code.
        if crashed && at_fault != Some(source.entry()) && !words.any(|word| REFUSALS.contains(&word)) {
            *verdict =
                Verdict::review(Finding { fault: Fault::Obstructed(Obstacle::InProvidedFile), ..finding.clone() });
        }
    }
    Ok(())
}

fn provided_file<'a>(source: &'a Source, path: &str) -> Option<&'a File> {
    source.files.iter().find(|file| file.path == Path::new(path) && source.is_provided(file))
}

/// Builds the provided files beside the reference, or else beside the language's example.
fn check_without_student(
    own: &OwnPrograms<'_>,
    source: &Source,
    at_fault: Option<&File>,
    diagnosis: &Diagnosis,
) -> Result<(), NoGrade> {
    let is_garbled = |file: &File| {
        let tree = source.language.grammar().and_then(|grammar| parse(&grammar, &file.bytes));
        tree.is_some_and(|tree| tree.root_node().has_error())
    };
    // The example lacks what a driver calls, just as the submission may.
    let example_will_do = !source.is_provided(source.entry()) || at_fault.is_some_and(is_garbled);
    let stand_in = own
        .reference_source()
        .filter(|reference| reference.language.name() == source.language.name())
        .or_else(|| Some(example(source.language).filter(|_| example_will_do)?.providing(&Wanted::from(own.exercise))));
    let Some(mut stand_in) = stand_in else { return Ok(()) };
    let is_at_fault = |file: &File| at_fault.is_some_and(|it| it.bytes == file.bytes) && stand_in.is_provided(file);
    stand_in.entry = stand_in.files.iter().position(is_at_fault).unwrap_or(stand_in.entry);

    let built = own.runner.build(&stand_in, own.exercise.flags_for(source.language.name()))?;
    let finding = built.err().and_then(|failure| unbuilt(&failure, &stand_in).finding);
    match finding.filter(|finding| finding.diagnosis.as_ref().is_some_and(|its| its.error == diagnosis.error)) {
        Some(finding) => {
            Err(NoGrade::OwnProgram { what: "the exercise's provided files do not build".into(), finding })
        }
        None => Ok(()),
    }
}
