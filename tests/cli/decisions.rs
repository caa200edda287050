//! A person's decision changes points, and never evidence.

use serde_json::Value;

use crate::classroom::RIGHT;
use crate::support::Folder;

/// Gives each of its cases the status that the case's `play` names.
const REFEREE: &str = r#"
import json
for case in json.loads(input())["cases"]:
    message = "" if case["play"] == "pass" else "Is " + case["name"] + " good enough?"
    print(json.dumps({"op": "verdict", "case": case["name"], "status": case["play"], "message": message}))
    input()
"#;

/// Each case is its name, its verdict and any more settings. There is one student, `a`.
fn decided(cases: &[(&str, &str, &str)], decisions: &str) -> Folder {
    let case = |(name, play, more): &(_, _, _)| format!("[[case]]\nname = '{name}'\nplay = '{play}'\n{more}\n");
    let folder = Folder::with_cases(&format!("referee = 'referee.py'\n{}", cases.iter().map(case).collect::<String>()));
    folder.write("exercise/referee.py", REFEREE);
    folder.write("class/a.py", RIGHT);
    folder.write("mine.csv", format!("student,case,score,add,comment,by\n{decisions}"));
    folder.class("class", &["--adjustments", "mine.csv"]);
    folder
}

/// Each case as `status score`.
fn cases(folder: &Folder) -> Vec<String> {
    let results: Value = serde_json::from_str(&folder.read("out/results.json")).unwrap();
    let cases = results["students"][0]["grade"]["cases"].as_array().unwrap().iter();
    cases.map(|case| format!("{} {}", case["status"].as_str().unwrap(), case["score"])).collect()
}

#[test]
fn accepting_a_failed_prerequisite_gives_its_dependants_what_they_deserve() {
    let needs = "depends_on = 'first'\npoints = 5";
    let all = [
        ("first", "fail", ""),
        ("right", "pass", needs),
        ("wrong", "fail", needs),
        ("last", "pass", "depends_on = 'right'"),
    ];
    assert_eq!(cases(&decided(&all, "")), ["fail 0", "skipped 0", "skipped 0", "skipped 0"]);
    assert_eq!(cases(&decided(&all, "a,first,0.5,,\n")), ["fail 0.5", "skipped 0", "skipped 0", "skipped 0"]);
    let folder = decided(&all, "a,first,1,,\n");
    assert_eq!(cases(&folder), ["fail 1", "pass 5", "fail 0", "pass 1"]);
    assert_eq!(folder.scores(), ["a=7"]);
}

#[test]
fn a_case_waits_for_every_prerequisite_in_review() {
    let all = [("one", "review", ""), ("two", "review", ""), ("both", "pass", "depends_on = ['one', 'two']")];
    assert!(decided(&all, "").read("out/feedback/a.html").contains("accepted &#34;one&#34; and &#34;two&#34;"));
    assert_eq!(cases(&decided(&all, "a,two,1,,\n")), ["review 0", "pass 1", "review 0"]);
    assert_eq!(cases(&decided(&all, "a,one,1,,\n")), ["pass 1", "review 0", "review 0"]);
    assert_eq!(cases(&decided(&all, "a,one,0,,\na,two,1,,\n")), ["fail 0", "pass 1", "skipped 0"]);
    assert_eq!(decided(&all, "a,one,1,,\na,two,1,,\n").scores(), ["a=3"]);
}

#[test]
fn points_for_a_requirement_leave_what_passed_and_what_failed() {
    let all =
        [("x", "fail", "requirement = 'r'"), ("y", "pass", "requirement = 'r'"), ("z", "pass", "requirement = 'r'")];
    let folder = decided(&all, "a,r,2.8,,\n");
    assert_eq!(cases(&folder), ["fail 0.8", "pass 1", "pass 1"]);
    assert_eq!((&*folder.row("a")["score"], &*folder.row("a")["r"]), ("2.8", "2.8"));
    assert!(folder.read("out/feedback/a.html").contains("Is x good enough?"));
    assert_eq!(cases(&decided(&all, "a,r,1,,\n")), ["fail 0", "pass 0.5", "pass 0.5"]);
}

#[test]
fn a_group_earns_its_points_once_its_failure_is_accepted() {
    let all = [("x", "fail", "group = 'g'"), ("y", "pass", "group = 'g'")];
    assert_eq!(cases(&decided(&all, "a,x,0.5,,\n")), ["fail 0.5", "pass 0"]);
    assert_eq!(cases(&decided(&all, "a,x,1,,\n")), ["fail 1", "pass 1"]);
}

#[test]
fn a_whole_score_leaves_nothing_pending() {
    let all = [("x", "review", "requirement = 'r'"), ("y", "pass", "depends_on = 'x'"), ("z", "pass", "")];
    assert!(decided(&all, "").read("out/feedback/a.html").contains("pending"));
    let folder = decided(&all, "a,,2.5,,\n");
    assert_eq!(
        (folder.scores(), cases(&folder)),
        (vec!["a=2.5".into()], ["fail 0", "skipped 0", "pass 1"].map(String::from).into())
    );
    assert!(!folder.read("out/feedback/a.html").contains("pending"));
}

#[test]
fn a_settled_case_says_who_settled_it_and_asks_no_more() {
    let all = [("x", "review", ""), ("y", "review", "")];
    assert!(decided(&all, "").read("out/feedback/a.html").contains("good enough?"));
    let folder = decided(&all, "a,x,1,,\na,y,0,,,<the tutor>\n");
    let page = folder.read("out/feedback/a.html");
    assert!(
        page.contains("1 of 1, settled by the instructor") && page.contains("0 of 1, settled by &#60;the tutor&#62;")
    );
    assert!(!page.contains("good enough?"));
    assert!(folder.read("out/results.json").contains(r#""settled_by":"<the tutor>""#));
}

#[test]
fn a_whole_score_pays_no_case_whose_prerequisite_it_leaves_unaccepted() {
    let all = [("first", "review", ""), ("next", "pass", "depends_on = 'first'\npoints = 5"), ("other", "pass", "")];
    assert_eq!(cases(&decided(&all, "a,,7,,\n")), ["pass 1", "pass 5", "pass 1"]);
    assert_eq!(cases(&decided(&all, "a,,1.5,,\n")), ["fail 0.5", "skipped 0", "pass 1"]);
    let folder = decided(&all, "a,,6,,\n");
    assert_eq!(cases(&folder), ["fail 0", "skipped 0", "pass 1"]);
    assert_eq!(folder.scores(), ["a=6"]);
}

#[test]
fn a_case_in_a_lost_group_needs_no_decision() {
    let all = [("lost", "fail", "group = 'g'"), ("unsure", "review", "group = 'g'")];
    assert_eq!(decided(&all, "").scores(), ["a=0"]);
    assert_eq!(cases(&decided(&all, "a,lost,1,,\n")), ["fail 1", "review 0"]);
}

#[test]
fn an_accepted_failure_is_no_common_mistake() {
    let index = |decisions| decided(&[("only", "fail", "")], decisions).read("out/index.html");
    assert!(index("").contains("<b>1 student</b>"));
    assert!(!index("a,only,1,,\n").contains("<b>1 student</b>"));
}

#[test]
fn a_failure_that_is_given_points_still_shows_its_evidence() {
    crate::support::needs!("python3");
    let folder = Folder::with_cases("[[case]]\nname = 'only'\nstdin = '1'\nstdout = \"2 apples\\nleft\"\n");
    folder.write("class/a.py", "input()\nprint('2 pears\\nleft')");
    folder.write("mine.csv", "student,case,score\na,only,0.5\n");
    folder.class("class", &["--adjustments", "mine.csv"]);
    let page = folder.read("out/feedback/a.html");
    assert!(page.contains("2 <mark>apples</mark>\nleft") && page.contains("2 <mark>pears</mark>\nleft"), "{page}");
}
