//! A Kattis scoring problem gives the scores that its specification gives, or is refused.

use crate::support::Folder;

const NEW: &str = "problem_format_version: 2025-09\ntype: scoring\n";
const LEGACY: &str = "type: scoring\n";
const GROUPS: [&str; 5] = ["sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/2"];

/// Each case's input is its name. `settings` are those of folders in `data`.
fn package(problem: &str, cases: &[&str], settings: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.write("exercise/problem.yaml", problem);
    for case in cases {
        folder.write(format!("exercise/data/{case}.in"), format!("{case}\n"));
        folder.write(format!("exercise/data/{case}.ans"), "True\n");
    }
    let file = if problem == NEW { "test_group.yaml" } else { "testdata.yaml" };
    for (group, yaml) in settings {
        folder.write(format!("exercise/data/{group}/{file}"), format!("{{{yaml}}}"));
    }
    folder
}

/// The score of a program that fails just this case, for each of them.
#[track_caller]
fn scores(folder: &Folder, expected: &[(&str, f64)]) {
    for (failed, score) in expected {
        let grade = folder.grade("a.py", &format!("print(input() != '{failed}')")).json();
        assert_eq!(grade["score"].as_f64(), Some(*score), "failing `{failed}`");
    }
}

#[track_caller]
fn refused(folder: &Folder, message: &str) {
    folder.report("a.py", "print(True)").exits(2).says(message);
}

#[test]
fn secret_is_worth_100_by_default_whatever_folders_it_has() {
    let cases = ["sample/1", "secret/1", "secret/a/1", "secret/a/2"];
    scores(&package(NEW, &cases, &[]), &[("", 100.0), ("sample/1", 100.0), ("secret/1", 66.67)]);
    scores(&package(NEW, &cases, &[("secret", "max_score: 30")]), &[("", 30.0), ("secret/a/1", 20.0)]);
    scores(&package(NEW, &cases, &[("secret", "score_aggregation: min")]), &[("", 100.0), ("secret/a/1", 0.0)]);
}

#[test]
fn a_group_holds_the_cases_of_the_folders_in_it() {
    let cases = ["secret/a/1", "secret/a/deep/1", "secret/b/1", "secret/b/deep/1"];
    let groups = [("secret/a", "max_score: 40"), ("secret/b", "max_score: 60, score_aggregation: sum")];
    scores(&package(NEW, &cases, &groups), &[("", 100.0), ("secret/a/deep/1", 60.0), ("secret/b/deep/1", 70.0)]);
}

#[test]
fn secret_may_take_the_least_of_its_groups_or_need_them_all() {
    for (secret, full) in [("score_aggregation: min", 40.0), ("score_aggregation: pass-fail", 100.0)] {
        let groups = [("secret", secret), ("secret/a", "max_score: 40"), ("secret/b", "max_score: 60")];
        scores(&package(NEW, &GROUPS, &groups), &[("", full), ("secret/b/2", 0.0)]);
    }
}

#[test]
fn a_group_scores_only_when_those_it_requires_have_passed() {
    let cases = ["sample/1", "secret/g10/1", "secret/g10/2", "secret/g2/1", "secret/g2/2", "secret/g3/1"];
    let groups = [
        ("secret/g10", "max_score: 10, require_pass: sample"),
        ("secret/g2", "max_score: 60, score_aggregation: sum, require_pass: [secret/g10]"),
        ("secret/g3", "max_score: 30"),
    ];
    let expected = [("", 100.0), ("sample/1", 30.0), ("secret/g10/2", 30.0), ("secret/g2/1", 70.0)];
    scores(&package(NEW, &cases, &groups), &expected);
    scores(&package(NEW, &GROUPS, &[("secret", "require_pass: sample")]), &[("sample/1", 0.0), ("secret/a/1", 75.0)]);
}

#[test]
fn groups_that_cannot_be_followed_are_refused() {
    for (group, yaml, message) in [
        ("secret/b", "", "has no `max_score`"),
        ("secret/b", "max_score: unbounded", "unbounded scores are not supported"),
        ("secret/b", "max_score: 70", "the groups give 110 points"),
        ("secret/b", "max_scor: 60", "change it to `max_score`"),
        ("secret/b", "max_score: 60, score_aggregation: avg", "`avg` is no `score_aggregation`"),
        ("secret/b", "max_score: 60, require_pass: secret/c", "no earlier pass-fail group"),
        ("secret/b", "max_score: 60, static_validation_score: 5", "`static_validation_score` is not supported"),
        ("secret/a/deep", "max_score: 5", "groups cannot be nested"),
        ("secret", "", "this case is in none of the groups"),
    ] {
        refused(&package(NEW, &GROUPS, &[("secret/a", "max_score: 40"), (group, yaml)]), message);
    }
}

#[test]
fn a_validator_that_gives_scores_is_refused() {
    for file in ["score.txt", "score_multiplier.txt"] {
        let folder = package(NEW, &GROUPS, &[]);
        let validator = format!("import sys\nopen(sys.argv[3] + '{file}', 'w').write('0.5')\nsys.exit(42)\n");
        folder.write("exercise/output_validator/check.py", validator);
        refused(&folder, "validators that give a score");
    }
}

#[test]
fn a_legacy_problem_with_no_settings_is_all_or_nothing() {
    scores(&package(LEGACY, &GROUPS, &[]), &[("", 5.0), ("secret/b/2", 0.0)]);
}

/// Samples do not count, and `secret` adds up its groups.
fn legacy(a: &str, b: &str) -> Folder {
    let root = "on_reject: continue, grader_flags: ignore_sample";
    let secret = "grader_flags: first_error accept_if_any_accepted";
    package(LEGACY, &GROUPS, &[(".", root), ("secret", secret), ("secret/a", a), ("secret/b", b)])
}

#[test]
fn a_legacy_group_follows_its_graders_flags() {
    let least = "accept_score: 30, grader_flags: min";
    for (b, full, first_failed, second_failed) in [
        ("accept_score: 70, grader_flags: sum min, on_reject: break", 100.0, 30.0, 30.0),
        ("accept_score: 70, grader_flags: avg always_accept", 100.0, 65.0, 65.0),
        ("accept_score: 70, grader_flags: avg, on_reject: break", 100.0, 30.0, 30.0),
        ("accept_score: 70, grader_flags: max, on_reject: break", 100.0, 30.0, 30.0),
        ("accept_score: 5, grader_flags: always_accept, on_reject: break", 40.0, 30.0, 35.0),
    ] {
        scores(&legacy(least, b), &[("sample/1", full), ("secret/b/1", first_failed), ("secret/b/2", second_failed)]);
    }
}

#[test]
fn legacy_groups_may_be_nested() {
    let cases = ["sample/1", "secret/a/x/1", "secret/a/y/1", "secret/b/1"];
    let settings = [
        ("sample", "accept_score: 0"),
        ("secret", "on_reject: continue, grader_flags: always_accept, accept_score: 10"),
        ("secret/a", "grader_flags: min"),
    ];
    scores(&package(LEGACY, &cases, &settings), &[("", 20.0), ("secret/a/y/1", 10.0), ("sample/1", 0.0)]);
}

#[test]
fn legacy_scoring_that_cannot_be_followed_is_refused() {
    for (b, message) in [
        ("grader_flags: max always_accept", "`max`, as it is used here, is not supported"),
        ("grader_flags: avg always_accept, on_reject: break", "`avg`, as it is used here, is not supported"),
        ("grader_flags: sum", "add `always_accept`"),
        ("grader_flags: mean", "no flag `mean`"),
        ("grading: custom", "a custom grader is not supported"),
        ("reject_score: 1", "`reject_score` other than 0"),
        ("range: 0 1", "its `range` ends at 1"),
        ("scoring: {score: 30}", "`scoring` is not supported"),
    ] {
        refused(&legacy("", b), message);
    }
    refused(&package("type: scoring\ngrading: {objective: min}\n", &GROUPS, &[]), "`objective: min` is not supported");
}
