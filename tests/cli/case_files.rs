//! Mistakes in an exercise's files, and the ways that people save them.

use crate::support::{Folder, Run, needs};

const DOUBLE: &str = "print(int(input()) * 2)\n";
const CASES: &str = "[[case]]\nname = \"café\"\nstdin = \"\"\"\n2\n\"\"\"\nstdout = \"\"\"\n4\n\"\"\"\n";

fn refusal(cases: &str) -> Run {
    let run = Folder::with_cases(cases).grader(&["check", "exercise"]);
    run.exits(2);
    run
}

#[test]
fn misspelled_setting_is_underlined_and_corrected() {
    let run = refusal("[[case]]\nname = 'a'\nstdot = 'x'\n");

    let shown = "\
error: a case has no setting called `stdot`
 --> exercise/exercise.toml:4:1
  |
4 | stdot = 'x'
  | ^^^^^
  |
  = help: change it to `stdout`
";
    assert_eq!(run.stderr, shown);
}

#[test]
fn one_run_lists_the_mistakes_of_every_kind_and_file() {
    let folder = Folder::with_cases(
        "[limits]\nmemory_mb = '256M'\n[[case]]\nname = 'a'\nstdout = 4\npoints = -1\n[[case]]\nname = 'a'\nhiden = true\n",
    );
    folder.write("exercise/more.toml", "[[case]]\nstdout = 'x'\n");

    let run = folder.grader(&["check", "exercise"]);

    run.exits(2).says("`memory_mb` must be a whole number, not text").says("exercise.toml:3:13");
    run.says("`stdout` must be text").says("put it in quotes");
    run.says("`points` cannot be negative").says("exercise.toml:7:10");
    run.says("two cases are named `a`").says("change it to `hidden`");
    run.says("a case needs `name`").says("more.toml:1:1");
    assert_eq!(run.stderr.matches("error:").count(), 6, "{}", run.stderr);
}

#[test]
fn each_mistake_gets_its_own_fix() {
    let generated =
        |description: &str| format!("reference = 'builtin:pacman'\n[[case]]\nname = 'a'\ngenerate = {description}");
    let case = |settings: &str| format!("[[case]]\nname = 'a'\nstdout = 'x'\n{settings}");
    for (cases, message) in [
        (String::new(), "this exercise has no cases"),
        ("[case]\nname = 'a'".into(), "write `[[case]]`, with two brackets"),
        ("```toml".into(), "remove the ``` lines"),
        ("[[case]]\nname = “a”".into(), "use straight quotes"),
        ("[[case]]\nname = 'a'".into(), "there is no reference to give one"),
        ("format = 3\nnovelty = true".into(), "install a newer grader"),
        ("extends = '.'".into(), "in a circle"),
        ("extends = 'pacmn'".into(), "change it to `pacman`"),
        ("extends = 'pacman'\npin_reading = 'hints'".into(), "change it to `hint`"),
        ("reference = 'gone.py'".into(), "there is no file or folder `gone.py`"),
        ("flags = { pyton = [] }".into(), "change it to `python`"),
        (case("reference = 'a.py'"), "it belongs in exercise.toml, above"),
        (case("ignore_case = true"), "it is a setting of `compare`"),
        (case("points = 0"), "no case is worth any points"),
        (case("points = nan"), "`points` is out of range"),
        (case("depends_on = 'a'"), "no earlier case is named `a`"),
        (case("files = { '../up' = '' }"), "not a file in the program's folder"),
        (case("exit_status = 'all'"), "`any`"),
        (case("compare.mask = ['(']"), "not a valid regular expression: unclosed group"),
        (case("source.comments = 1"), "cannot also have `stdout`"),
        (case("returns = 1"), "only a function has `returns`"),
        (case("[[requirement]]\nname = 'r'\npoints = 1"), "no case to earn them by"),
        (generated("{ stdin = 'a' }\nstderr = ''"), "cannot have a fixed `stderr`"),
        (generated("{ stdin.int = [9, 1] }"), "nothing lies in this range"),
        (generated("{ stdin.itn = [1, 9] }"), "change it to `int`"),
        (generated("{ stdin.pattern = '((a{999}){999}){999}' }"), "limit of 1000000 characters"),
        (generated("{ stdin = 'a', count = 10001 }"), "from 1 to 10000"),
    ] {
        refusal(&cases).says(message);
    }
}

#[test]
fn files_saved_on_windows_grade_as_plain_ones() {
    needs!("python3");
    let windows = format!("\u{feff}[compare]\nexact = true\n{CASES}").replace('\n', "\r\n");
    for bytes in [windows.clone().into_bytes(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let folder = Folder::new();
        folder.write("exercise/exercise.toml", bytes);

        assert_eq!(folder.grade("a.py", DOUBLE).exits(0).json()["cases"][0]["name"], "café");
    }
}

#[test]
fn a_file_in_a_legacy_encoding_is_refused_by_name() {
    let folder = Folder::with_cases(CASES);
    folder.write("exercise/more.toml", b"[[case]]\nname = 'caf\xe9'\n");

    folder.grader(&["check", "exercise"]).exits(2).says("more.toml: is not UTF-8");
}

#[test]
fn other_tools_files_are_no_case_files() {
    needs!("python3");
    let folder = Folder::with_cases(CASES);
    folder.write("exercise/Cargo.toml", "[package]\nname = 'mine'\n");
    folder.write("exercise/pyproject.toml", "[project]\n");
    folder.write("exercise/requirements.in", "rich\n");
    assert_eq!(folder.grade("a.py", DOUBLE).statuses(), ["pass"]);

    folder.write("exercise/more.toml", "[[cases]]\nname = 'lost'\n");
    folder.grade("a.py", DOUBLE).exits(2).says("change it to `case`");
}

#[test]
fn an_oversized_file_is_refused() {
    refusal(&"#".repeat(17 << 20)).says("limit of 16 MB");
}

#[test]
fn a_requirements_points_are_shared_exactly() {
    needs!("python3");
    let case = |number| {
        format!("[[case]]\nname = '{number}'\nrequirement = 'r'\nstdin = ['{number}']\nstdout = '{}'\n", number * 2)
    };
    let folder =
        Folder::with_cases(&format!("[[requirement]]\nname = 'r'\npoints = 10\n{}{}{}", case(1), case(2), case(3)));

    assert_eq!(folder.grade("a.py", DOUBLE).exits(0).json()["score"], 10);
    assert_eq!(folder.grade("a.py", "print(int(input()) ** 2)").exits(1).json()["score"], 3.34);
}

#[test]
fn an_exercise_extends_a_bundled_one_and_pins_its_reading() {
    needs!("python3");
    let folder = Folder::with_cases(
        "extends = 'pacman'\npin_reading = 'hint'\ntotal_points = 25\n[[case]]\nname = 'ours'\nrequirement = 'case'\n\
         call = { function = 'pacman', args = ['biG'] }\n",
    );
    let solution = |fewer: &str| {
        format!(
            "def pacman(w):\n    n = next((i for i, c in enumerate(w) if c in 'ghostGHOST'), len(w))\n    \
             print('_' * (n - ({fewer})) + '<' + w[n:])\n"
        )
    };

    let grade = folder.grade("a.py", &solution("n < len(w)")).exits(0).json();

    assert_eq!(
        (&grade["score"], &grade["cases"].as_array().unwrap().last().unwrap()["name"]),
        (&25.into(), &"ours".into())
    );
    folder.grade("a.py", &solution("0")).exits(1);
}

#[test]
fn ten_thousand_cases_load() {
    let case = |number| format!("[[case]]\nname = '{number}'\nstdin = 'star'\nstdout = 'INVINCIBLLLLE!'\n");
    let folder =
        Folder::with_cases(&format!("reference = 'builtin:mariokart'\n{}", (0..10_000).map(case).collect::<String>()));

    folder.grader(&["generate", "exercise", "--check"]).exits(0).says("current");
}

#[test]
fn editors_and_shells_are_told_the_settings_and_commands() {
    let folder = Folder::new();

    let schema = folder.grader(&["schema"]).exits(0).json();

    assert_eq!(schema["definitions"]["CaseTable"]["additionalProperties"], false);
    assert_eq!(schema["definitions"]["CaseTable"]["required"][0], "name");
    folder.grader(&["completions", "bash"]).exits(0).says("--overwrite");
    folder.grader(&["man"]).exits(0).says(".TH grader 1");
}

#[test]
fn the_reference_page_names_every_setting() {
    let page = std::fs::read_to_string(crate::support::repository().join("docs/toml.md")).unwrap();
    let schema = Folder::new().grader(&["schema"]).json();

    let tables = schema["definitions"].as_object().unwrap().values().chain([&schema]);
    for key in tables.filter_map(|table| table["properties"].as_object()).flat_map(|keys| keys.keys()) {
        let forms = [format!("`{key}`"), format!("{key} = "), format!("[{key}]")];
        assert!(forms.iter().any(|form| page.contains(form)), "docs/toml.md does not describe `{key}`");
    }
}

#[test]
fn a_planted_folder_cannot_stand_in_for_a_bundled_exercise() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("pacman/a.py", DOUBLE);
    let run = |exercise| folder.grader(&["run", "pacman/a.py", "--exercise", exercise, "--format", "json"]);
    run("pacman").exits(1);

    folder.write("pacman/exercise.toml", CASES);

    run("pacman").exits(2).says("`./pacman` for the folder");
    run("./pacman").exits(0);
    assert_eq!(run("builtin:pacman").exits(1).json()["exercise"], "pacman");
}
