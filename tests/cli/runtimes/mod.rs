//! Python, Java and JavaScript. Each program is graded from warm and from cold starts, which must agree.

mod java;
mod java_steering;
mod javascript;
mod javascript_steering;
mod python;
mod versions;

use serde_json::{Value, json};

use crate::support::Folder;

/// The JSON report on a program's files. Several files are handed in as a folder.
#[track_caller]
fn report(folder: &Folder, files: &[(&str, &[u8])]) -> Value {
    for (name, bytes) in files {
        folder.write(format!("work/{name}"), bytes);
    }
    let submission = if files.len() == 1 { format!("work/{}", files[0].0) } else { "work".into() };
    let grade = |more: &[&str]| {
        folder.grader(
            &[&["run", &submission, "--exercise", "exercise", "--format", "json", "--jobs", "1"], more].concat(),
        )
    };
    let (warm, cold) = (grade(&[]).json(), grade(&["--cold"]).json());
    let lines = |report: &Value| format!("{report:#}");
    for (warm, cold) in lines(&warm).lines().zip(lines(&cold).lines()) {
        assert_eq!(warm, cold, "a warm start differs from a cold one");
    }
    warm
}

/// Cases as TOML, from JSON objects. They are named by number.
fn exercise(heading: &str, cases: &[Value]) -> Folder {
    let named = cases.iter().enumerate().map(|(index, case)| {
        let mut case = case.clone();
        case["name"] = format!("case {index}").into();
        case
    });
    Folder::with_cases(&format!("{heading}\n{}", toml::to_string(&json!({"case": named.collect::<Value>()})).unwrap()))
}

#[track_caller]
fn files_pass(files: &[(&str, &[u8])], cases: &[Value]) {
    let report = report(&exercise("", cases), files);
    let lost: Value =
        report["cases"].as_array().unwrap().iter().filter(|case| case["status"] != "pass").cloned().collect();
    assert_eq!(report["status"], "pass", "{lost}");
}

#[track_caller]
fn passes(name: &str, program: &str, cases: &[Value]) {
    files_pass(&[(name, program.as_bytes())], cases);
}

/// Why each case fails.
#[track_caller]
fn findings(name: &str, program: &str, cases: &[Value]) -> Vec<Value> {
    let report = report(&exercise("", cases), &[(name, program.as_bytes())]);
    report["cases"].as_array().unwrap().iter().map(|case| case["finding"].clone()).collect()
}

#[track_caller]
fn assert_explained(finding: &Value, error: &str, line: Option<u64>, advice: &str) {
    let diagnosis = &finding["diagnosis"];
    assert!(diagnosis["error"].as_str().is_some_and(|text| text.contains(error)), "{finding:#}");
    assert_eq!(diagnosis["place"]["line"].as_u64(), line, "{finding:#}");
    assert!(diagnosis["advice"].to_string().contains(advice), "{finding:#}");
}

/// Sends each case's messages, and hands back the replies as the reason for its verdict.
const RELAY: &str = r#"
import json
def ask(message):
    print(json.dumps(message))
    return json.loads(input())
for case in json.loads(input())["cases"]:
    replies = [ask(message) for message in case["play"]["send"]]
    ask({"op": "verdict", "case": case["name"], "status": "fail", "message": json.dumps(replies)})
"#;

/// Plays steered games, each a list of a referee's messages, and gives the replies.
#[track_caller]
fn play(name: &str, program: &str, games: &[Value]) -> Vec<Value> {
    let cases: Vec<_> = games.iter().map(|send| json!({"play": {"send": send}})).collect();
    let folder = exercise("referee = 'relay.py'", &cases);
    folder.write("exercise/relay.py", RELAY);
    let report = report(&folder, &[(name, program.as_bytes())]);
    let replies = |case: &Value| serde_json::from_str(case["finding"]["message"].as_str()?).ok();
    report["cases"].as_array().unwrap().iter().map(|case| replies(case).unwrap_or_else(|| panic!("{case:#}"))).collect()
}

fn start(seed: u64) -> Value {
    json!({"op": "start", "seed": seed})
}

fn typing(line: &str) -> Value {
    json!({"op": "type", "line": line})
}

fn waiting(seconds: u64) -> Value {
    json!({"op": "pass_time", "seconds": seconds})
}

/// The lines of a reply's text that read `name=value`.
fn values(reply: &Value) -> Vec<(String, String)> {
    let lines = reply["printed"].as_str().unwrap().lines();
    lines.filter_map(|line| line.trim().split_once('=')).map(|(name, value)| (name.into(), value.into())).collect()
}

/// Every line must repeat under one seed, and differ under another unless its name starts with `constant`.
#[track_caller]
fn assert_follows_the_seed(name: &str, program: &str, count: usize) {
    let games = play(name, program, &[json!([start(1)]), json!([start(2)]), json!([start(1)])]);
    let [first, other, again] = [0, 1, 2].map(|game| values(&games[game][0]));
    assert_eq!(first.len(), count, "{}", games[0]);
    assert_eq!(first, again);
    for (one, other) in first.iter().zip(&other) {
        assert_eq!(one == other, one.0.starts_with("constant"), "{one:?} and {other:?}");
    }
}

/// After a line, 437 seconds and another line, every line must give the seconds in between.
#[track_caller]
fn assert_measures_the_wait(name: &str, program: &str, count: usize) {
    let game = &play(name, program, &[json!([start(1), waiting(100), typing("go"), waiting(437), typing("stop")])])[0];
    let measured = values(&game[4]);
    assert_eq!(measured.len(), count, "{game:#}");
    for (clock, seconds) in measured {
        assert!((438.0..=442.0).contains(&seconds.parse::<f64>().unwrap()), "{clock} measured {seconds}");
    }
}

/// Runs the program unsteered several times on one worker: no line may ever repeat.
#[track_caller]
fn assert_differs_between_runs(name: &str, program: &str, count: usize) {
    let folder = exercise("", &vec![json!({"stdout": "something else\n"}); 4]);
    let report = folder.write(name, program);
    let run =
        folder.grader(&["run", report.to_str().unwrap(), "--exercise", "exercise", "--format", "json", "--jobs", "1"]);
    let report = run.json();
    let printed = report["cases"].as_array().unwrap().iter().map(|case| case["finding"]["actual"].as_str().unwrap());
    let lines: std::collections::HashSet<_> = printed.flat_map(str::lines).collect();
    assert_eq!(lines.len(), 4 * count, "{report:#}");
}
