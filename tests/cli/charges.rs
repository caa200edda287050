//! Cases with `charged_for`, and the order and the hints of a report.

use crate::support::{Folder, needs};

const PARITY: &str = r#"
[[case]]
name = "seventeen"
stdin = "17"
stdout = "That is odd."
[[case]]
name = "four"
stdin = "4"
stdout = "Even number!"
[[case]]
name = "the word for odd"
charged_for = { wording = "That is odd." }
[[case]]
name = "the word for even"
charged_for = { wording = "Even number!" }
[[case]]
name = "ends normally"
charged_for = "crash"
"#;

const RIGHT: &str = "n = int(input())\nprint('That is odd.' if n % 2 else 'Even number!')\n";

#[test]
fn each_kind_of_fault_is_charged_to_its_own_case() {
    needs!("python3");
    let folder = Folder::with_cases(PARITY);
    folder.grade("a.py", RIGHT).exits(0);
    for (part, fault, statuses) in [
        ("That is odd.", "thats odd", "pass pass fail pass pass"),
        ("print('T", "print('Result:', 'T", "pass pass fail fail pass"),
        ("That is odd.", "1", "skipped pass fail pass pass"),
        ("n % 2", "n % 2 or 1 / 0", "pass skipped pass skipped fail"),
        ("n % 2", "n", "pass fail pass skipped pass"),
        ("n % 2", "n % 2 == 0", "fail fail pass pass skipped"),
        ("print(", "print('Even number!')\nprint(", "fail fail pass pass skipped"),
        (RIGHT, "pass", "fail fail skipped skipped skipped"),
        (RIGHT, "print(", "fail fail fail fail fail"),
    ] {
        assert_eq!(
            folder.grade("a.py", &RIGHT.replace(part, fault)).exits(1).statuses().join(" "),
            statuses,
            "{fault}"
        );
    }
}

#[test]
fn a_slip_in_the_wording_hides_no_other_fault() {
    needs!("python3");
    let generated = "[[case]]\nname = 'random'\ngenerate = { count = 9, stdin = { int = [1, 99] } }";
    let folder = Folder::with_cases(&format!("reference = 'right.py'\n{PARITY}{generated}"));
    folder.write("exercise/right.py", RIGHT);
    let careless = RIGHT.replace("odd.", "odd").replace("number!", "number");

    let wrong_at_99 = folder.grade("a.py", &careless.replace("n % 2", "n % 2 and n < 99"));
    let exits_badly = folder.grade("a.py", &format!("{careless}raise SystemExit(n == 4)"));

    assert_eq!(wrong_at_99.statuses().join(" "), "pass pass fail fail pass fail");
    assert_eq!(wrong_at_99.json()["cases"][5]["finding"]["input"], "99\n");
    assert_eq!(exits_badly.statuses()[4], "fail");
}

#[test]
fn a_hidden_case_is_charged_and_not_shown() {
    needs!("python3");
    let folder = Folder::with_cases(&format!(
        "{PARITY}[[case]]\nname = 'h'\nhidden = true\nstdin = '8642'\nstdout = 'Even number!'"
    ));
    for fault in ["assert n < 99, n", "n < 99 or print(n, end=' ')"] {
        let program = RIGHT.replace("print(", &format!("{fault}\nprint("));
        folder.grade("a.py", &program).exits(1).says("in a hidden case").never_says("8642");
    }
}

#[test]
fn one_case_can_be_run_again_and_the_students_copy_charges_alike() {
    needs!("python3");
    let folder = Folder::with_cases(PARITY);
    let whole = folder.grade("a.py", &RIGHT.replace("n % 2", "n % 2 or 1 / 0").replace("odd.", "odd")).statuses();
    let run = |more: &[&str]| folder.grader(&[&["run", "a.py", "--exercise"], more].concat());
    folder.grader(&["bundle", "exercise", "--out", "copy"]).exits(0);

    run(&["exercise", "--case", "ends normally"]).exits(1).says("ZeroDivisionError").says("Score: 0 of 1");
    run(&["exercise", "--case", "four"]).exits(1).says("ZeroDivisionError");
    assert_eq!(run(&["copy", "--format", "json"]).statuses(), whole);
}

#[test]
fn a_charge_that_cannot_work_is_refused() {
    for (setting, problem) in [
        ("charged_for = 'crush'", "crash"),
        ("charged_for = { part = '(' }", "regular expression"),
        ("charged_for = { wording = '' }", "one line of text"),
        ("charged_for = 'crash'\nstdin = '1'", "cannot also have `stdin`"),
    ] {
        let folder = Folder::with_cases(&format!("{PARITY}[[case]]\nname = 'a'\n{setting}"));
        folder.grader(&["check", "exercise"]).exits(2).says(problem);
    }
    let mistyped = Folder::with_cases(&PARITY.replace("wording = \"Even", "wording = \"Evn"));
    mistyped.grader(&["check", "exercise"]).says("it earns the points of \"the word for even\"");
}

const TWO_REQUIREMENTS: &str = "\
[[requirement]]\nname = 'small'\n[[requirement]]\nname = 'large'\n\
[[case]]\nname = 'a thousand'\nrequirement = 'large'\nstdin = '1000'\nstdout = '2000'\nhint = 'Mind the zeros.'\n\
[[case]]\nname = 'one'\nrequirement = 'small'\nstdin = '1'\nstdout = '2'\n";

#[test]
fn requirements_keep_their_order_and_the_simplest_failure_leads() {
    needs!("python3");
    let folder = Folder::with_cases(TWO_REQUIREMENTS);
    folder.write("class/ada.py", "print(int(input()) * 3)");
    folder.grader(&["bundle", "exercise", "--out", "copy"]).exits(0);
    folder.grader(&["class", "class", "--exercise", "exercise", "--out", "out"]).exits(0);

    for exercise in ["exercise", "copy"] {
        let run = folder.grader(&["run", "class/ada.py", "--exercise", exercise]);
        run.says("small 0 of 1 large 0 of 1").says("(Python) FAILED one");
    }
    assert!(folder.read("out/index.html").contains("“small”, “large”"));
    let page = folder.read("out/feedback/ada.html");
    assert!(page.find("<b>one</b>").unwrap() < page.find("<b>a thousand</b>").unwrap());
}

#[test]
fn no_format_hints_at_one_requirement_when_the_mistake_cuts_across_them() {
    needs!("python3");
    let folder = Folder::with_cases(TWO_REQUIREMENTS);
    folder.write("wrong.py", "print(int(input()[:3]) * 2)");
    folder.write("crashes.py", "print(input() + 2)");
    for format in ["text", "json", "junit", "gradescope"] {
        let run = |program| folder.grader(&["run", program, "--exercise", "exercise", "--format", format]);
        run("wrong.py").says("Mind the zeros.");
        run("crashes.py").says("TypeError").never_says("Mind the zeros.");
    }
}
