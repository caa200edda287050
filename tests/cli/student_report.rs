//! What a student reads, and how `grader run` takes its arguments.

use std::process::{Command, Stdio};

use crate::support::{Folder, Run, needs};

const AVERAGE: &str = r#"
[[case]]
name = "it's a half"
stdin = ["3", "4"]
stdout = ["Count: 2", "Average: 3.5"]
points = 2
hint = "Keep the part after the point."
[[case]]
name = "whole"
stdin = ["2", "4"]
stdout = ["Count: 2", "Average: 3.0"]
[[case]]
name = "large"
stdin = ["100", "201"]
stdout = ["Count: 2", "Average: 150.5"]
"#;

const ROUNDS_DOWN: &str =
    "a, b = int(input('A: ')), int(input('B: '))\nprint('Count: 2')\nprint('Average:', float((a + b) // 2))";

#[test]
fn failure_is_shown_once_with_its_first_difference() {
    needs!("python3");
    let run = Folder::with_cases(&format!("seed = 5\n{AVERAGE}")).report("average.py", ROUNDS_DOWN);
    let report = r#"Test: average.py (Python)

PASSED  1 of 3 cases
  whole

FAILED  it's a half, and 1 more like it  (0 of 3 points)
  The answer is not the expected one.

  Input
    3
    4
  Expected
    | Count: 2
    | Average: 3.5
  Your program gave
    | Count: 2
    | Average: 3.0
  On the screen ([...] is what was typed)
    | A: [3]
    | B: [4]
    | Count: 2
    | Average: 3.0   <-- here

  First difference: line 2, character 12
    expected  Average: 3.5
    got       Average: 3.0
                         ^

  Hint: Keep the part after the point.

  The same in: large

  Run this case again:
    grader run average.py --exercise exercise --seed 5 --case "it's a half"

Score: 1 of 4
"#;
    assert_eq!(run.exits(1).stdout, report);
}

#[test]
fn replay_command_works_in_a_shell_whatever_the_names() {
    needs!("python3");
    let folder = Folder::with_cases(AVERAGE);
    let run = folder.report("my labs/it's $mine (é).py", ROUNDS_DOWN);
    let replay = run.stdout.lines().find_map(|line| line.trim().strip_prefix("grader ")).unwrap();
    let words = shlex::split(replay).unwrap();
    Run::of(folder.command().args(words)).exits(1).says("Score: 0 of 2");
}

#[test]
fn usual_mistakes_are_said_in_plain_words() {
    needs!("python3");
    let folder = Folder::with_cases(&format!("[limits]\ncpu_seconds = 0.2\nidle_seconds = 0.2\n{AVERAGE}"));
    for (program, message) in [
        ("input()\ninput()\ninput()", "asked for more input than this case has"),
        ("print('Count: 2\\nAverage: 3.5')", "never read its input"),
        ("input()\ninput()", "printed nothing"),
        ("input()\ninput()\nprint('Count: 2\\nAverage: 3.5')", "hard-coded answer"),
        ("for _ in range(10 ** 9): pass", "ran too long"),
        ("import time\ntime.sleep(20)", "never finished"),
        ("for _ in range(10 ** 4): print('Average: 3.5\\n' * 99)", "printed too much"),
        ("print(", "did not compile"),
        ("print 'Count: 2'", "Python 2"),
        ("if True:\n\u{a0}\u{a0}print(1)", "no-break space"),
        ("x = []\nprint(x[0])", "main.py, line 2 | print(x[0]) IndexError"),
        ("input()\ninput()\nprint('Count:  2\\nAverage: 3.5')", "Count:··2"),
    ] {
        let run = folder.report("main.py", program);
        run.exits(1).says(message).never_says("grader_");
        assert!(run.stdout.len() < 4000, "{}", run.stdout);
    }
}

#[test]
fn difference_deep_in_a_long_output_is_shown_in_a_short_excerpt() {
    needs!("python3");
    let folder = Folder::with_cases("[[case]]\nname = 'a'\nstdout = { file = 'out.txt' }");
    folder.write(
        "exercise/out.txt",
        (0..5000).map(|n| format!("{}{n}\n", "-".repeat(if n == 4000 { 900 } else { 1 }))).collect::<String>(),
    );
    let run =
        folder.report("main.py", "for n in range(5000):\n    print('-' * 900 + '4001' if n == 4000 else f'-{n}')");
    run.exits(1).says("-4000 got …").says("earlier lines");
    assert!(run.stdout.len() < 2500, "{}", run.stdout);
}

#[test]
fn hostile_text_never_reaches_the_terminal() {
    needs!("python3");
    let folder = Folder::with_cases("[[case]]\nname = 'a'\nstdout = 'x'\ncompare = { exact = true }");
    let program = "print('\\x01\\x9b2J\\u202e\\r')";
    for run in [folder.report("a\x1b[2J\n.py", program), folder.grade("a\x1b[2J\n.py", program)] {
        assert!(!run.exits(1).stdout.contains(['\x1b', '\x01', '\u{9b}', '\u{202e}', '\r']), "{:?}", run.stdout);
    }
    folder.report("b.py", program).says("\\x01\\u{9b}2J\\u{202e}\\r");
}

#[test]
fn odd_file_names_and_stray_modules_do_not_matter() {
    needs!("python3", "gcc");
    let folder = Folder::with_cases("[[case]]\nname = 'a'\nstdout = 'hi'");
    folder.report("a b/lab 4 (final).v2.c", "#include <stdio.h>\nint main(void) { puts(\"hi\"); }").exits(0);
    folder.write("hw/json.py", "broken(");
    folder.write("hw/random.py", "broken(");
    folder.write("hw/main.py", "print('hi')");
    folder.grader(&["run", "hw", "-e", "exercise"]).exits(0);
    folder.report("fractions.py", "import fractions\nprint(fractions.Fraction(1, 2))").exits(1).says("ename");
    let main = "def main():\n    print('hi')\n";
    folder.report("bare.py", &format!("{main}main()")).exits(0);
    folder.report("guarded.py", &format!("{main}if __name__ == '__main__':\n    main()")).exits(0);
}

#[test]
fn c_program_may_name_its_own_getline() {
    needs!("gcc");
    let program = "#include <stdio.h>\nint getline(void) { return 7; }\nint main(void) { printf(\"%d\", getline()); }";
    Folder::with_cases("[[case]]\nname = 'a'\nstdout = '7'").report("own.c", program).exits(0);
}

#[test]
fn bad_usage_is_one_clear_line() {
    let folder = Folder::with_cases(AVERAGE);
    folder.write("empty.py", "");
    folder.write("essay.pdf", "%PDF-1.7\n\0");
    for name in ["missing.py", "empty.py", "essay.pdf"] {
        let run = folder.grader(&["run", name, "-e", "exercise"]);
        assert_eq!(run.exits(2).says(name).stderr.lines().count(), 1, "{}", run.stderr);
    }
    folder.grader(&["run", "empty.py", "-e", "exercise", "--case", "hole"]).exits(2).says("closest is \"whole\"");
}

#[test]
fn closed_pipe_keeps_the_exit_status() {
    needs!("python3");
    let folder = Folder::with_cases(AVERAGE);
    folder.write("main.py", ROUNDS_DOWN);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(folder.command().args(["run", "main.py", "-e", "exercise"]).stdout(Stdio::from(writer)));
    assert_eq!(run.exits(1).stderr, "");
}

#[test]
fn exercise_is_worked_out_for_faulty_programs_too() {
    needs!("python3", "gcc");
    let folder = Folder::new();
    let chosen = |name: &str, program: &str| {
        folder.write(name, program);
        folder.grader(&["run", name, "--format", "json"]).says("Grading as").json()["exercise"].clone()
    };
    assert_eq!(chosen("Pac_Man-v2.py", "pass"), "pacman");
    assert_eq!(chosen("a.py", "def pacman(word):\n    print(word[99])"), "pacman");
    assert_eq!(chosen("a.py", "word = input()\nprint('_<' + word[1:].upper())"), "pacman");
    assert_eq!(chosen("a.py", "input('Race: ')\nprint('Just drive')"), "mariokart");
    assert_eq!(chosen("a.py", "print 'CRASH!'"), "mariokart");
    assert_eq!(chosen("a.py", "print 'Gollum, Gandalf or Smaug'"), "middle-earth");

    folder.write("a.c", "#include <stdio.h>\nint main(void) { getchar(); puts(\"crash\"); }");
    assert!(
        Command::new("gcc").args(["a.c", "-o", "student_prog"]).current_dir(folder.path()).status().unwrap().success()
    );
    folder.grader(&["run", "./student_prog"]).exits(1).says("Grading as `mariokart`");

    folder.write("a.py", "print(len(input()))");
    folder.grader(&["run", "a.py"]).exits(2).says("cannot tell which exercise");
    folder.write("exercise.toml", "title = 'Length'\n[[case]]\nname = 'a'\nstdin = 'abc'\nstdout = '3'");
    folder.grader(&["run", "a.py"]).exits(0).says("Length");
}
