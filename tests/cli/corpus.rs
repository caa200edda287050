//! Grades the labelled programs in `tests/corpus/`, whose README says when a grade agrees with its label.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Folder, Run, needs, repository};

/// The grader may rightly leave these to a person, as only their wording is at fault.
const WORDING: [&str; 2] = ["welcome", "win"];

/// Whether this machine's Python is too old to read the program.
fn is_too_new(program: &Path) -> bool {
    let parse = || {
        Run::of(
            Command::new("python3").args(["-c", "import ast, sys; ast.parse(open(sys.argv[1]).read())"]).arg(program),
        )
    };
    program.extension().unwrap() == "py" && parse().stderr.contains("SyntaxError")
}

/// How the grade differs from a row of `labels.tsv`, if it does.
fn disagreement(row: &str) -> Option<String> {
    let [path, label, broken, _note] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("bad row: {row}") };
    let (exercise, program) = (path.split('/').next().unwrap(), repository().join("tests/corpus").join(path));
    let run = Folder::new().grader(&["run", program.to_str().unwrap(), "--exercise", exercise, "--format", "json"]);
    let report = run.json();
    let having = |status: &str| -> BTreeSet<_> {
        let cases = report["cases"].as_array().unwrap().iter().filter(|case| case["status"] == status);
        cases.map(|case| case["requirement"].as_str().unwrap_or("-")).collect()
    };
    let (failed, unsure) = (having("fail"), having("review"));
    let agrees = match (label, run.code) {
        ("correct", Some(0)) => true,
        ("correct", Some(3)) => failed.is_empty() && is_too_new(&program),
        ("faulty", Some(1)) => failed == [broken].into(),
        ("faulty", Some(3)) => WORDING.contains(&broken) && unsure == [broken].into(),
        _ => false,
    };
    (!agrees).then(|| format!("{path} is {label} ({broken}), but failed {failed:?} with {unsure:?} in review\n"))
}

/// Grades those of one language's programs whose number among them is chosen.
fn grade_rows(extension: &str, is_chosen: fn(usize) -> bool) {
    let labels = fs::read_to_string(repository().join("tests/corpus/labels.tsv")).unwrap();
    let rows = labels.lines().filter(|row| row.split('\t').next().unwrap().ends_with(extension));
    let rows: Vec<_> = rows.enumerate().filter(|(number, _)| is_chosen(*number)).collect();
    let disagreements: String = rows.iter().filter_map(|(_, row)| disagreement(row)).collect();
    assert!(!rows.is_empty() && disagreements.is_empty(), "{disagreements}");
}

/// A module for each language, so that `.ci/versions` can grade one language on another toolchain.
macro_rules! languages {
    ($($language:ident: $extension:literal $command:literal),+) => {
        $(mod $language {
            #[test]
            fn every_fourth_program_is_graded_as_labelled() {
                super::needs!($command);
                super::grade_rows($extension, |number| number % 4 == 0);
            }

            #[test]
            #[ignore = "slow; .ci/run includes it"]
            fn the_other_programs_are_graded_as_labelled() {
                super::needs!($command);
                super::grade_rows($extension, |number| number % 4 != 0);
            }
        })+
    };
}

languages!(
    python: ".py" "python3",
    c: ".c" "gcc",
    cpp: ".cpp" "g++",
    java: ".java" "javac",
    javascript: ".js" "node",
    rust: ".rs" "rustc"
);
