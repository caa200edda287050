//! Reads the file that `unit_tests` names, and makes a case of each test in it.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use rust_decimal::Decimal;

use super::place::TomlPlace;
use super::share::share;
use crate::exercise::{Case, Check, TestSuite, UnitTest};
use crate::language::{File, TestList, by_extension, name_of};

/// The check of the file's first test. If there is none, the reason is reported.
pub fn first(case: &str, name: &str, place: &TomlPlace) -> Option<Check> {
    let path = place.existing(name);
    let Some((language, testing)) = by_extension(&path).and_then(|it| Some((it, it.unit_testing()?))) else {
        let help = "name one `.py` file for pytest or unittest, or one `.java` file for JUnit";
        place.report(format!("`{name}` is not a file of unit tests"), help);
        return None;
    };
    let read = |path: &Path| {
        place.log.named_paths.borrow_mut().insert(path.to_owned());
        Some(File { path: name_of(path).into(), bytes: place.read_text(path)?.into() })
    };
    let companions = testing.companions().iter().map(|name| path.with_file_name(name));
    let mut files = vec![path.exists().then(|| read(&path))??];
    files.extend(companions.filter(|other| other.exists() && *other != path).filter_map(|other| read(&other)));
    let TestList { framework, mut tests } = testing.list(&files[0], files.len() > 1);
    let mut seen = HashSet::new();
    tests.retain(|test| seen.insert(test.clone()));
    let suite = Arc::new(TestSuite { name: case.into(), language, framework, files, tests });
    Some(Check::UnitTest(UnitTest { suite, index: 0 }))
}

/// The case itself, or one for each of its unit tests.
pub fn expanded(case: Case) -> Vec<Case> {
    let Some(suite) = case.unit_test().map(|test| &test.suite).filter(|suite| !suite.tests.is_empty()) else {
        return vec![case];
    };
    let shares = share(case.points, &vec![Decimal::ONE; suite.tests.len()]);
    let one = |(index, points)| Case {
        // Even its name may tell what a hidden test tries.
        name: match case.hidden {
            true => format!("{}: test {}", case.name, index + 1),
            false => format!("{}: {}", case.name, suite.tests[index]),
        },
        points,
        check: Check::UnitTest(UnitTest { suite: suite.clone(), index }),
        ..case.clone()
    };
    shares.into_iter().enumerate().map(one).collect()
}
