//! Builds a program together with the lines of `code` cases, where its language is compiled.

use std::collections::HashMap;

use crate::language::driver::{CASE_PREFIX, Imports, case_name};
use crate::language::{BuildError, File};
use crate::run::{Program, RunError, Runner};
use crate::submission::Source;

/// For each case's lines that do not compile with the program, what the compiler said.
pub type Misfits<'a> = HashMap<&'a str, String>;

type Built<'a> = (Result<Program, BuildError>, Misfits<'a>);

/// One build serves all the cases that compile. The others are left out, so that they cost only themselves.
pub fn build_with_cases<'a>(
    runner: &Runner,
    source: &Source,
    flags: &[String],
    mut cases: Vec<&'a str>,
) -> Result<Built<'a>, RunError> {
    cases.sort();
    cases.dedup();
    let driver = |cases: &[&str], imports| source.language.driver(source.entry(), cases, imports);
    if cases.is_empty() || !source.language.needs_driver() {
        return Ok((runner.build(source, flags)?, Misfits::new()));
    }
    let build = |imports| -> Result<Built<'a>, RunError> {
        let (mut cases, mut misfits) = (cases.clone(), Misfits::new());
        loop {
            let driven = with_driver(source, driver(&cases, imports).unwrap_or_default());
            let (built, before) = (runner.build(&driven, flags)?, cases.len());
            if let Err(BuildError::Rejected(said)) = &built {
                let errors = cases.iter().filter_map(|&code| Some((code, error_in(said, &case_name(code), &driven)?)));
                misfits.extend(errors);
                cases.retain(|code| !misfits.contains_key(code));
            }
            if cases.len() == before {
                return Ok((built, misfits));
            }
        }
    };
    let first = build(Imports::Few)?;
    if first.0.is_err() || first.1.is_empty() || driver(&[], Imports::Few) == driver(&[], Imports::Many) {
        return Ok(first);
    }
    let second = build(Imports::Many)?;
    Ok(if second.0.is_ok() && second.1.len() < first.1.len() { second } else { first })
}

fn with_driver(source: &Source, driver: Vec<File>) -> Source {
    let (mut source, start) = (source.clone(), driver[0].path.clone());
    source.files.retain(|file| driver.iter().all(|own| own.path != file.path));
    source.provided.extend(driver.iter().map(|file| file.path.clone()));
    source.files.extend(driver);
    source.files.sort_by(|one, other| one.path.cmp(&other.path));
    Source { entry: source.files.partition_point(|file| file.path < start), rivals: Vec::new(), ..source }
}

/// The first error that the compiler or the linker puts in the case of this name.
fn error_in(said: &str, name: &str, source: &Source) -> Option<String> {
    let mut lines = said.lines().skip_while(|line| !line.contains(name));
    let own = lines.by_ref().take_while(|line| line.contains(name) || !line.contains(CASE_PREFIX));
    let error = source.language.explain(&Vec::from_iter(own).join("\n"), &source.files)?.error;
    Some(error.replace(name, "this case"))
}
