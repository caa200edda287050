//! The Middle-earth game, graded by the bundled referee.

mod blame;
mod faults;
mod languages;
mod limits;
mod scenarios;
mod styles;

use std::collections::BTreeSet;

use crate::support::{Folder, Run};

const GAME: &str = include_str!("../../programs/middle_earth.py");

/// Each text and what replaces it.
type Edits<'a> = &'a [(&'a str, &'a str)];

fn edited(source: &str, edits: Edits<'_>) -> String {
    edits.iter().fold(source.to_owned(), |source, (old, new)| {
        assert!(source.contains(old), "the game has no {old:?}");
        source.replace(old, new)
    })
}

fn grade(name: &str, source: &str) -> Run {
    let folder = Folder::new();
    folder.write(name, source);
    folder.grader(&["run", name, "--exercise", "middle-earth", "--format", "json"])
}

/// Each requirement that did not simply pass, as `gollum` for a failure and `review win` otherwise.
fn charges(run: &Run) -> Vec<String> {
    let report = run.json();
    let cases = || report["cases"].as_array().unwrap().iter();
    let text = |case: &serde_json::Value, key| case[key].as_str().unwrap().to_owned();
    let failed: BTreeSet<_> =
        cases().filter(|case| case["status"] == "fail").map(|it| text(it, "requirement")).collect();
    let others = cases().filter(|case| case["status"] != "pass" && !failed.contains(&text(case, "requirement")));
    let others: BTreeSet<_> = others.map(|it| format!("{} {}", text(it, "status"), text(it, "requirement"))).collect();
    failed.into_iter().chain(others).collect()
}

/// Grades each variant of a game, and lists all that are not charged exactly as expected.
#[track_caller]
fn expect_in(name: &str, source: &str, charged: &[&str], variants: &[(&str, Edits<'_>)]) {
    let mut surprises = String::new();
    for (what, edits) in variants {
        let run = grade(name, &edited(source, edits));
        if charges(&run) != charged {
            let report = run.json();
            let cases = report["cases"].as_array().unwrap().iter().filter(|case| case["status"] != "pass");
            let details: String =
                cases.take(3).map(|case| format!("    {} {}\n", case["name"], case["finding"])).collect();
            surprises += &format!("{what}: {:?}, not {charged:?}\n{details}", charges(&run));
        }
    }
    assert!(surprises.is_empty(), "{surprises}");
}

#[track_caller]
fn expect(charged: &[&str], variants: &[(&str, Edits<'_>)]) {
    expect_in("game.py", GAME, charged, variants);
}
