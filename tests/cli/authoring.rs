//! `grader new`, `add` and `generate`.

use std::fs::File;

use crate::support::{Folder, Run, needs};

const GREET: &str = "name = input('Name: ')\nprint(f'Hello, {name}!')\n";
const FILE: &str = "exercise/exercise.toml";

fn with_reference(reference: &str, cases: &str) -> Folder {
    let folder = Folder::with_cases(&format!("reference = 'solution.py'\n{cases}"));
    folder.write("exercise/solution.py", reference);
    folder
}

#[test]
fn new_copies_the_reference_gives_a_seed_of_its_own_and_replaces_nothing() {
    let folder = Folder::new();
    folder.write("my \"best\".py", GREET);
    let seed = |name: &str| {
        folder.grader(&["new", name, "--reference", "my \"best\".py"]).exits(0).says("grader add");
        folder
            .read(&format!("{name}/exercise.toml"))
            .lines()
            .find(|line| line.starts_with("seed = "))
            .unwrap()
            .to_owned()
    };

    assert_ne!(seed("one"), seed("two"));

    assert_eq!(folder.read("one/my \"best\".py"), GREET);
    let before = folder.read("one/exercise.toml");
    folder.grader(&["new", "one"]).exits(2).says("already there");
    assert_eq!(folder.read("one/exercise.toml"), before);
    folder.grader(&["new", "three", "--reference", "gone.py"]).exits(2);
    assert!(!folder.path().join("three").exists());
}

#[test]
fn add_takes_text_a_file_or_a_pipe() {
    needs!("python3");
    let folder = with_reference(GREET, "# Keep me.\n");
    let typed = folder.write("typed.txt", "\u{feff}Grace\r\n");

    folder.grader(&["add", "exercise", "--stdin", "Ada", "--points", "2", "--hint", "Mind the comma."]).exits(0);
    folder.grader(&["add", "exercise", "typed.txt", "--hidden"]).exits(0);
    Run::of(folder.command().args(["add", "exercise", "--stdin"]).stdin(File::open(typed).unwrap())).exits(0);

    let text = folder.read(FILE);
    assert!(text.contains("# Keep me.\n\n[[case]]\nname = \"input Ada\"\npoints = 2"), "{text}");
    assert!(
        text.contains("name = \"hidden case\"\nhidden = true\nstdin = \"Grace\\n\"\nstdout = \"Hello, Grace!\\n\"\n"),
        "{text}"
    );
    assert_eq!(folder.grade("a.py", "print('Hello, ' + input('Who? ') + '!')").exits(0).json()["score"], 4);
    folder.grader(&["add", "exercise", "--stdin", "Ada", "--name", "input Ada"]).exits(2).says("two cases are named");
    assert_eq!(folder.read(FILE), text);
}

#[test]
fn add_records_a_dialogue_at_a_terminal() {
    needs!("python3");
    let folder = with_reference("print(int(input('First: ')) + int(input('Second: ')))\n", "");
    let person = "import os, pty, sys\npid, terminal = pty.fork()\nif pid == 0:\n    os.execv(sys.argv[1], sys.argv[1:])\n\
                  seen = b''\nfor prompt, answer in ((b'First: ', b'2\\n'), (b'Second: ', b'3\\n'), (b'stdout', b'')):\n    \
                  while prompt not in seen:\n        seen += os.read(terminal, 999)\n    os.write(terminal, answer)\n\
                  sys.exit(os.waitpid(pid, 0)[1] != 0)\n";
    let mut command = std::process::Command::new("python3");
    command.args(["-c", person, crate::support::GRADER, "add", "exercise"]).current_dir(folder.path());

    Run::of(command.env("XDG_CACHE_HOME", folder.path().join("cache"))).exits(0);

    assert!(folder.read(FILE).ends_with("stdin = \"\"\"\n2\n3\n\"\"\"\nstdout = \"5\\n\"\n"), "{}", folder.read(FILE));
}

#[test]
fn add_records_what_a_function_returns_even_when_that_is_none() {
    needs!("python3");
    let find =
        |missing: &str| format!("def find(items, it):\n    return items.index(it) if it in items else {missing}\n");
    let folder = with_reference(&find("None"), "");

    folder.grader(&["add", "exercise", "--call", "find(['a', None, True], None)"]).exits(0).says("returns = 1");
    folder.grader(&["add", "exercise", "--call", "find([], 'True')"]).exits(0).says("args = [[], \"True\"]");

    folder.grade("a.py", &find("None")).exits(0);
    assert_eq!(folder.grade("a.py", &find("-1")).statuses(), ["pass", "fail"]);
}

#[test]
fn generate_fills_in_answers_and_keeps_comments_layout_and_line_endings() {
    needs!("python3");
    let folder = with_reference(&format!("{GREET}open('log.txt', 'w').write(name)\n"), "");
    let text = |answer: &str, log: &str| {
        let first =
            "\u{feff}reference   = 'solution.py' # ours\n\n# First.\n[[case]]\n  name = 'a'\n  stdin = ['Ada']\n";
        let second = "\n# Second.\n[[case]]\nname = 'b'\nstdin = 'Bo'\nstdout = 'Hello, Bo!' # typed\n";
        format!("{first}{answer}{second}expected_files = {{ 'log.txt' = {log} }}\n").replace('\n', "\r\n")
    };
    folder.write(FILE, text("", "true"));

    folder.grader(&["generate", "exercise", "--check"]).exits(1).says("Hello, Ada!");
    assert_eq!(folder.read(FILE), text("", "true"));
    folder.grader(&["generate", "exercise"]).exits(0);

    assert_eq!(folder.read(FILE), text("stdout = \"Hello, Ada!\\n\"\n", "\"Bo\""));
    folder.grader(&["generate", "exercise", "--check"]).exits(0);
}

#[test]
fn generate_replaces_a_different_answer_only_when_told_to() {
    needs!("python3");
    let folder = with_reference(GREET, "[[case]]\nname = 'a'\nstdin = 'Ada'\nstdout = 'Hi, Ada!' # old\n");
    let before = folder.read(FILE);

    folder.grader(&["generate", "exercise"]).exits(1).says("Hi, Ada!").says("Hello, Ada!").says("--overwrite");
    assert_eq!(folder.read(FILE), before);
    folder.grader(&["generate", "exercise", "--overwrite"]).exits(0);

    assert_eq!(folder.read(FILE), before.replace("'Hi, Ada!'", "\"Hello, Ada!\\n\""));
}

#[test]
fn generate_writes_an_answer_for_each_reading() {
    let readings = "[[reading]]\nname = 'x'\n[[reading]]\nname = 'y'\nreference_args = ['--reading', 'hint']\n";
    let cases = "[[case]]\nname = 'a'\nstdin = 'cat'\n[[case]]\nname = 'b'\nstdin = 'go'\n";
    let folder = Folder::with_cases(&format!("reference = 'builtin:pacman'\n{readings}{cases}"));

    folder.grader(&["generate", "exercise"]).exits(0);

    let text = folder.read(FILE);
    assert!(
        text.contains(r#"stdout = { x = "__<t\n", y = "_<t\n" }"#) && text.contains(r#"stdout = "<go\n""#),
        "{text}"
    );
}

#[test]
fn a_reference_that_crashes_hangs_or_does_not_repeat_changes_no_file() {
    needs!("python3");
    for (fault, message) in [
        ("1 / 0", "ZeroDivisionError"),
        ("for _ in range(10 ** 9): pass", "ran too long"),
        ("import os; print(os.urandom(8).hex())", "does not repeat"),
    ] {
        let reference = format!("if input() == 'fine':\n    print('ok')\n    raise SystemExit\n{fault}\n");
        let cases =
            "limits.cpu_seconds = 0.2\n[[case]]\nname = 'a'\nstdin = 'fine'\n[[case]]\nname = 'b'\nstdin = 'bad'\n";
        let folder = with_reference(&reference, cases);
        let before = folder.read(FILE);

        folder.grader(&["generate", "exercise"]).exits(2).says(message).says("\"b\"");
        folder.grader(&["add", "exercise", "--stdin", "bad"]).exits(2).says(message);

        assert_eq!(folder.read(FILE), before);
    }
}

#[test]
fn the_students_copy_charges_a_failure_as_the_exercise_does() {
    needs!("python3");
    let requirement = "[[requirement]]\nname = 'small'\nfailure_costs = 1\n";
    let folder = Folder::with_cases(&format!("{requirement}{}", crate::classroom::DOUBLING));
    folder.report("main.py", crate::classroom::SQUARES).says("small 0 of 2");
    folder.grader(&["bundle", "exercise", "--out", "copy"]).exits(0);
    folder.grader(&["run", "main.py", "--exercise", "copy"]).says("small 0 of 2");
}

#[test]
fn check_warns_of_an_object_that_is_compared_by_how_it_prints() {
    needs!("python3");
    let folder = Folder::with_cases("reference = 'model.py'\n[[case]]\nname = 'origin'\ncode = '[Point()]'\n");
    folder.write("exercise/model.py", "class Point: pass\n");
    folder.grader(&["generate", "exercise"]).exits(0);
    folder.grader(&["check", "exercise"]).exits(0).says("\"origin\" compares an object by how it prints");
}
