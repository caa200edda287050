//! What the first release stored opens whole, with the same scores.

use std::process::Command;

use serde_json::Value;

use crate::support::{Folder, needs, repository};

fn stored() -> Folder {
    let folder = Folder::new();
    let copied = Command::new("cp").arg("-R").arg(repository().join("tests/version_1/.")).arg(folder.path()).status();
    assert!(copied.unwrap().success());
    folder
}

fn students(folder: &Folder, results: &str) -> Vec<Value> {
    let mut results: Value = serde_json::from_str(&folder.read(&format!("{results}/results.json"))).unwrap();
    serde_json::from_value(results["students"].take()).unwrap()
}

#[test]
fn a_results_folder_is_graded_again_with_its_decisions() {
    needs!("python3", "gcc");
    let folder = stored();
    let before = folder.read("results/grades.csv");
    folder.grader(&["generate", "exercise", "--check"]).exits(0);
    folder.grader(&["class", "submissions", "-e", "exercise", "--out", "results"]).exits(3).never_says("edited");
    assert_eq!(folder.read("results/grades.csv"), format!("\u{feff}{before}"));
}

#[test]
fn saved_grades_are_merged_with_their_scores_and_findings() {
    let folder = stored();
    for (shards, out) in [(&["shard-1", "shard-2"][..], "joined"), (&["results"], "opened"), (&["joined"], "again")] {
        folder
            .grader(&[&["merge", "--adjustments", "results/adjustments.csv", "--out", out], shards].concat())
            .exits(3);
        assert_eq!(
            folder.read(&format!("{out}/grades.csv")),
            "\u{feff}".to_owned() + &folder.read("results/grades.csv")
        );
        let undecided = |student: &&Value| student["adjustments"] == serde_json::json!([]);
        let (now, then) = (students(&folder, out), students(&folder, "results"));
        for (now, then) in now.iter().filter(undecided).zip(then.iter().filter(undecided)) {
            let cases = |student: &Value| student["grade"]["cases"].as_array().unwrap().clone();
            for (now, then) in cases(now).iter().zip(cases(then)) {
                ["name", "status", "score", "hidden", "finding"].iter().for_each(|key| assert_eq!(now[key], then[key]));
            }
            assert_eq!(now["grade"]["notes"], then["grade"]["notes"]);
        }
        let page = folder.read(&format!("{out}/feedback/hidden.html"));
        assert!(page.contains("hidden case") && !page.contains("7654321") && !page.contains("Mind large"));
        assert!(folder.read(&format!("{out}/index.html")).contains("7654321"));
    }
}

#[test]
fn a_result_that_was_never_saved_is_pending_once_its_prerequisite_is_accepted() {
    let folder = stored();
    folder.write("mine.csv", "student,case,score,add,comment\nsquares,function,1,,\n");
    folder.grader(&["merge", "shard-1", "shard-2", "--adjustments", "mine.csv", "--out", "out"]).exits(3);
    assert_eq!((&*folder.row("squares")["status"], &*folder.row("squares")["pending"]), ("review", "1"));
}
