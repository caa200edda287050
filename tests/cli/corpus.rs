//! Grades the labelled programs in `tests/corpus/`, whose README says when a grade agrees with its label.

use std::collections::BTreeSet;
use std::fs;

use crate::support::{Folder, needs, repository};

/// The grader may rightly leave these to a person, as only their wording is at fault.
const WORDING: [&str; 2] = ["welcome", "win"];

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
        ("faulty", Some(1)) => exercise != "middle-earth" || failed == [broken].into(),
        ("faulty", Some(3)) => WORDING.contains(&broken) && unsure == [broken].into(),
        _ => false,
    };
    (!agrees).then(|| format!("{path} is {label} ({broken}), but failed {failed:?} with {unsure:?} in review\n"))
}

fn grade_rows(is_chosen: fn(usize) -> bool) {
    needs!("python3", "gcc", "g++", "javac", "node", "rustc");
    let labels = fs::read_to_string(repository().join("tests/corpus/labels.tsv")).unwrap();
    let rows: Vec<_> = labels.lines().skip(1).enumerate().filter(|(number, _)| is_chosen(*number)).collect();
    let disagreements: String = rows.iter().filter_map(|(_, row)| disagreement(row)).collect();
    assert!(!rows.is_empty() && disagreements.is_empty(), "{disagreements}");
}

#[test]
fn every_fourth_program_is_graded_as_labelled() {
    grade_rows(|number| number % 4 == 0);
}

#[test]
#[ignore = "slow; .ci/run includes it"]
fn the_other_programs_are_graded_as_labelled() {
    grade_rows(|number| number % 4 != 0);
}
