//! Points, groups, dependencies, readings, generated cases and hangs.

use serde_json::json;

use crate::support::{Folder, needs};

const ECHO: &str = "print(input())";

/// A case that types `input` and expects `output`.
fn case(name: &str, input: &str, output: &str, settings: &str) -> String {
    format!("[[case]]\nname = '{name}'\nstdin = '{input}'\nstdout = '{output}'\n{settings}\n")
}

#[test]
fn points_add_up_exactly() {
    needs!("python3");
    let tenths = ["0.1", "0.2", "0.7"].map(|points| case(points, "a", "a", &format!("points = {points}")));
    let folder = Folder::with_cases(&tenths.concat());
    folder.grade("main.py", ECHO).says(r#""score":1,"#).says(r#""score":0.7,"#);
    folder.report("main.py", ECHO).says("Score: 1 of 1");

    let thirds = ["a", "b", "c"].map(|name| case(name, "a", "a", "requirement = 'all'"));
    let folder = Folder::with_cases(&format!("[[requirement]]\nname = 'all'\npoints = 10\n{}", thirds.concat()));
    assert_eq!(folder.grade("main.py", ECHO).json()["score"], json!(10));
}

#[test]
fn group_earns_all_or_nothing_and_a_dependant_is_skipped() {
    needs!("python3");
    let cases = [
        case("right", "a", "a", "group = 'both'"),
        case("wrong", "a", "b", "group = 'both'"),
        case("after wrong", "c", "c", "depends_on = 'wrong'"),
        case("after right", "d", "d", "depends_on = 'right'"),
    ];
    let folder = Folder::with_cases(&cases.concat());
    let run = folder.grade("main.py", ECHO);
    assert_eq!(run.exits(1).statuses(), ["pass", "fail", "skipped", "pass"]);
    assert_eq!(run.json()["score"], 1);
    folder.report("main.py", ECHO).says("only once \"wrong\" passes").says("earn points only if all pass");
    let alone = folder.grader(&["run", "main.py", "-e", "exercise", "--case", "after wrong", "--format", "json"]);
    assert_eq!(alone.statuses(), ["skipped"]);
}

#[test]
fn one_reading_must_hold_throughout_also_on_replay() {
    needs!("python3");
    let case = |word: &str| {
        format!("[[case]]\nname = '{word}'\nstdin = '{word}'\nstdout = {{ plain = '{word}', loud = '{word}!' }}\n")
    };
    let folder = Folder::with_cases(&format!(
        "[[reading]]\nname = 'plain'\n[[reading]]\nname = 'loud'\n{}",
        ["a", "b", "c"].map(case).concat()
    ));
    assert_eq!(folder.grade("main.py", ECHO).exits(0).json()["reading"], "plain");
    folder.report("main.py", "print(input() + '!')").exits(0).says("reading `loud`");
    let mixed = folder.grade("main.py", "word = input()\nprint(word + '!' * (word != 'c'))");
    assert_eq!(mixed.statuses(), ["pass", "pass", "fail"]);
    folder.grader(&["run", "main.py", "-e", "exercise", "--case", "c"]).exits(1);
}

fn generated(settings: &str) -> Folder {
    let generate = "generate = { count = 30, stdin = { pattern = '[a-e]{1,40}' } }";
    let folder =
        Folder::with_cases(&format!("reference = 'model.py'\n[[case]]\nname = 'random'\n{generate}\n{settings}"));
    folder.write("exercise/model.py", "print(input('Word: ').upper())");
    folder
}

#[test]
fn failing_generated_input_is_shrunk_whatever_the_jobs() {
    needs!("python3");
    let folder = generated("");
    folder.report("main.py", "print(input().upper())").exits(0);
    folder.write("main.py", "print(input().upper().replace('CD', 'C'))");
    let with_jobs = |jobs| folder.grader(&["run", "main.py", "-e", "exercise", "--format", "json", "--jobs", jobs]);
    let run = with_jobs("1");
    assert_eq!(run.exits(1).json()["cases"][0]["finding"]["input"], "cd\n");
    assert_eq!(run.stdout, with_jobs("7").stdout);
}

#[test]
fn faulty_reference_is_no_grade() {
    needs!("python3");
    let folder = generated("");
    folder.write("exercise/model.py", "input('Word: ')\nprint('half')\ninput('Another: ')");
    folder.report("main.py", ECHO).exits(2).says("the reference fails the case \"random\"").says("more input");
}

#[test]
fn hidden_case_leaks_nothing() {
    needs!("python3");
    let hidden = case("secret", "hush-in", "hush-out", "hidden = true\nhint = 'hush-hint'");
    let folder = Folder::with_cases(&[case("open", "a", "a", ""), hidden].concat());
    let leak = |how: &str| format!("import sys\nword = input()\nif word != 'a':\n    {how}\nprint(word)");
    for program in [leak("pass"), leak("raise ValueError(word)"), leak("sys.exit(word)")] {
        folder.report("main.py", &program).exits(1).says("secret").never_says("hush");
        folder.grade("main.py", &program).exits(1).never_says("hush");
    }
    folder.grader(&["run", "main.py", "-e", "exercise", "--case", "secret"]).exits(1).never_says("hush");
    generated("hidden = true").grade("main.py", ECHO).exits(1).says(r#""finding":null"#);
}

fn slow_exercise() -> Folder {
    let cases: String = (0..40).map(|n| case(&n.to_string(), &n.to_string(), &n.to_string(), "")).collect();
    Folder::with_cases(&format!("[limits]\ncpu_seconds = 0.1\n{cases}"))
}

const SPIN: &str = "for _ in range(10 ** 9): pass";

#[test]
fn program_that_always_hangs_is_not_run_on_every_case() {
    needs!("python3");
    let folder = slow_exercise();
    let run = folder.grade("main.py", SPIN);
    let statuses = run.exits(1).says("ran too long").statuses();
    assert_eq!(statuses.iter().filter(|status| *status == "review").count(), 38);
    assert_eq!(run.json()["pending"], 38);
    assert_eq!(run.stdout, folder.grader(&["run", "main.py", "-e", "exercise", "--format", "json", "-j", "5"]).stdout);
}

#[test]
fn program_that_sometimes_hangs_keeps_its_other_points() {
    needs!("python3");
    let run = slow_exercise().grade("main.py", &format!("n = int(input())\nif n in (0, 1, 39):\n    {SPIN}\nprint(n)"));
    assert_eq!(run.exits(1).json()["score"], 37);
    assert!(!run.statuses().contains(&"review".to_owned()));
}

#[test]
fn slow_case_after_two_hangs_still_gets_the_full_limit() {
    needs!("python3");
    let cases: String = ["a", "b", "c", "slow", "d"].map(|name| case(name, name, name, "")).concat();
    let folder = Folder::with_cases(&format!("[limits]\ncpu_seconds = 0.2\n{cases}"));
    let program = format!("import time\nw = input()\nif w in 'ab':\n    {SPIN}\ntime.sleep(w == 'slow')\nprint(w)");
    assert_eq!(folder.grade("main.py", &program).statuses(), ["fail", "fail", "pass", "pass", "pass"]);
}

#[test]
fn case_that_was_not_given_its_full_limit_is_never_lost() {
    needs!("python3");
    let cases: String = (0..12).map(|n| case(&n.to_string(), &n.to_string(), &n.to_string(), "")).collect();
    let folder = Folder::with_cases(&format!("[limits]\ncpu_seconds = 0.6\n{cases}"));
    let graded = |delay: &str| {
        let program = format!("import time\nn = int(input())\nif n < 4:\n    {SPIN}\n{delay}\nprint(n)");
        let report = folder.grade("main.py", &program).json();
        [&report["score"], &report["pending"]].map(|points| points.as_u64().unwrap())
    };
    assert_eq!(graded("time.sleep(0.5)"), [8, 0]);
    assert_eq!(graded("while time.process_time() < 0.35: pass"), [0, 10]);
}

#[test]
fn made_up_score_earns_nothing() {
    needs!("python3");
    let run = Folder::with_cases(&case("a", "a", "a", "")).grade("main.py", r#"print('{"score": 1, "max_score": 1}')"#);
    assert_eq!(run.exits(1).json()["score"], 0);
}

#[test]
fn a_draft_that_hangs_is_not_preferred_to_the_program_that_works() {
    needs!("python3");
    let folder = slow_exercise();
    folder.write("work/main.py", "n = int(input())\nprint(n if n < 30 else 0)");
    folder.write("work/draft.py", format!("input()\n{SPIN}"));
    assert_eq!(folder.grader(&["run", "work", "-e", "exercise", "--format", "json"]).json()["score"], 30);
}

#[test]
fn long_lines_beside_a_difference_show_their_starts() {
    needs!("python3");
    let long = "7 ".repeat(3000);
    let folder =
        Folder::with_cases(&format!("[[case]]\nname = 'a'\nstdin = \"3000\\n{long}\"\nstdout = \"{long}8\\n5\""));
    let run = folder.grade("main.py", "input()\nprint(input() + '8')\nprint(5)\nprint('9 ' * 3000)");
    let finding = &run.exits(1).json()["cases"][0]["finding"];
    let shown = |field: &str| finding[field].as_str().unwrap().to_owned();
    assert!(shown("input").starts_with("3000\n7 7 7") && shown("input").len() < 200, "{finding}");
    assert!(shown("actual").starts_with("7 7 7") && shown("actual").contains("…\n5\n9 9 9"), "{finding}");
}
