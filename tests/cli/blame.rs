//! A fault of the exercise, the grader or the machine is never a student's zero.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::classroom::{DOUBLING, RIGHT, SQUARES, doubling};
use crate::machines::is_root;
use crate::support::{Folder, GRADER, Run, needs, skip};

fn with_reference(reference: &str) -> Folder {
    let folder = Folder::with_cases(&format!("reference = 'reference.py'\n{DOUBLING}"));
    folder.write("exercise/reference.py", reference);
    folder.write("class/ann.py", RIGHT);
    folder
}

#[test]
fn nobody_is_graded_while_the_reference_fails() {
    needs!("python3");
    let folder = with_reference(SQUARES);
    folder.class("class", &[]).exits(2).says("the reference does not pass the case \"five\"").says("25");
    assert!(!folder.path().join("out/grades.csv").exists());
    for format in ["junit", "gradescope", "github", "classroom50"] {
        let run = folder.grader(&["run", "class/ann.py", "-e", "exercise", "--format", format]);
        assert_eq!(run.exits(2).says("nobody is graded").stdout, "");
    }
    folder.write("exercise/reference.py", RIGHT);
    folder.class("class", &[]).exits(0);
    folder.write("exercise/reference.py", SQUARES);
    folder.class("class", &[]).exits(2);
    assert_eq!(folder.scores(), ["ann=4"]);
}

#[test]
fn a_reference_that_fails_a_hidden_case_gives_it_not_away() {
    needs!("python3");
    let folder = with_reference("print(int(input()) * 2 % 1000)");
    folder
        .grader(&["run", "class/ann.py", "-e", "exercise", "--format", "github"])
        .exits(2)
        .says("\"large\"")
        .never_says("7654321");
}

#[test]
fn a_checker_that_breaks_on_a_hidden_case_gives_it_not_away() {
    needs!("python3");
    let folder = Folder::with_cases(&format!("compare = {{ checker = 'check.py' }}\n{DOUBLING}"));
    let checker = "import sys\nn = int(open(sys.argv[1]).read())\nif n > 9:\n    print('Too large:', n, file=sys.stderr)\n    sys.exit(2)";
    folder.write("exercise/check.py", checker);
    folder.report("class/a.py", RIGHT).exits(2).says("\"large\"").never_says("7654321");
    folder.class("class", &[]).exits(2).says("Too large: 7654321");
}

#[test]
fn a_package_that_breaks_after_the_reference_passed_is_no_zero() {
    needs!("python3");
    let program = format!("import course_tools\n{RIGHT}");
    let folder = with_reference(&program);
    folder.write("class/ann.py", &program);
    for (package, status) in [("", 0), ("1 / 0", 2)] {
        let path = folder.write("site-packages/course_tools.py", package);
        let args = ["run", "class/ann.py", "-e", "exercise", "--format", "junit"];
        Run::of(folder.command().args(args).env("PYTHONPATH", path.parent().unwrap())).exits(status);
    }
}

#[test]
fn any_accepted_submission_vouches_for_a_kattis_package() {
    needs!("python3");
    let folder = Folder::new();
    let files = [("problem.yaml", "name: x"), ("data/secret/1.in", "2\n"), ("data/secret/1.ans", "4\n")];
    folder.write_all("exercise", &files);
    folder.write("class/ann.py", RIGHT);
    folder.write("exercise/submissions/accepted/a.py", "import course_tools");
    folder.class("class", &[]).exits(2);
    folder.write("exercise/submissions/accepted/b.py", RIGHT);
    folder.class("class", &[]).exits(0);
}

#[test]
fn a_mistake_that_shows_only_in_the_launcher_is_still_the_students() {
    needs!("python3", "javac");
    let folder = Folder::with_cases("[[case]]\nname = 'a'\ncall = { function = 'twice', args = [4] }\nreturns = 8");
    for (name, program) in [
        ("a.py", "import functools\n@functools.lru_cache()\ndef twice(a, b): pass"),
        ("a.py", "twice = len"),
        ("a.py", "class Box:\n    def __repr__(self): pass\ndef twice(n): return Box()"),
        ("a.py", "def twice(n): return 10 ** 5000"),
        (
            "Main.java",
            "class Main { public String toString() { return null; } static Main twice(int n) { return new Main(); } }",
        ),
    ] {
        folder.grade(name, program).exits(1);
    }
}

#[test]
fn a_built_in_reference_goes_first_too() {
    needs!("python3");
    let folder =
        Folder::with_cases("reference = 'builtin:mariokart'\n[[case]]\nname = 'a'\nstdin = 'star'\nstdout = 'CRASH!'");
    folder.write("class/ann.py", "input()\nprint('CRASH!')");
    folder.class("class", &[]).exits(2).says("nobody is graded");
}

#[test]
fn flags_that_the_compiler_lacks_are_the_exercises_fault() {
    needs!("gcc", "javac");
    let folder = Folder::with_cases(&format!(
        "flags = {{ c = ['-fno-such-thing'], cpp = ['-lnothing'], java = ['--release', '99'] }}\n{DOUBLING}"
    ));
    for (name, program) in [
        ("a.c", "int main(void) {}"),
        ("a.cpp", "int main() {}"),
        ("Main.java", "class Main { public static void main(String[] a) {} }"),
    ] {
        folder.grade(name, program).exits(2).says("`flags`");
    }
    folder.grade("a.cpp", "int main() { oops }").exits(1);
}

const EVERY_KIND: &str = "[[case]]\nname = 'typed'\nstdin = '2'\nstdout = '4'\n\
                          [[case]]\nname = 'steered'\nstdin = '3'\nstdout = '6'\nsteer = true\n\
                          [[case]]\nname = 'called'\ncall = { function = 'twice', args = [4] }\nreturns = 8\n";

/// The grader with a cache of its own, in which its launchers lie.
fn with_own_cache(folder: &Folder, args: &[&str]) -> Run {
    Run::of(folder.command().args(args).env("XDG_CACHE_HOME", folder.path().join("cache")))
}

/// Grades a right program with each of these launchers spoilt in turn.
fn spoil_each(name: &str, program: &str, launchers: &[&str], spoilt: &str) {
    let folder = Folder::with_cases(EVERY_KIND);
    folder.write(format!("class/ann/{name}"), program);
    let class = || with_own_cache(&folder, &["class", "class", "-e", "exercise", "-o", "out", "--regrade"]);
    class().exits(0);
    for launcher in launchers {
        let cached =
            walkdir::WalkDir::new(folder.path().join("cache")).into_iter().map(|entry| entry.unwrap().into_path());
        let is_it =
            |path: &PathBuf| path.is_file() && path.file_name().unwrap().to_string_lossy().starts_with(launcher);
        let files: Vec<_> = cached.filter(is_it).map(|path| (fs::read(&path).unwrap(), path)).collect();
        assert!(!files.is_empty(), "{launcher} is not in the cache");
        files.iter().for_each(|(_, path)| fs::write(path, spoilt).unwrap());

        class().exits(2);
        assert_eq!(folder.row("ann")["status"], "fault", "{launcher}");
        files.iter().for_each(|(bytes, path)| fs::write(path, bytes).unwrap());
    }
    class().exits(0);
}

#[test]
fn a_fault_in_pythons_launchers_is_no_grade() {
    needs!("python3");
    let program = "def twice(n):\n    return 2 * n\nprint(twice(int(input())))";
    spoil_each("main.py", program, &["grader_start.", "grader_call.", "grader_steer."], "");
}

#[test]
fn a_fault_in_nodes_launchers_is_no_grade() {
    needs!("node");
    let program = "function twice(n) { return 2 * n; }\nconsole.log(twice(require('fs').readFileSync(0, 'utf8')));";
    spoil_each("main.js", program, &["start.cjs", "call.cjs", "steer.cjs"], "null.planted;");
}

#[test]
fn a_fault_in_javas_launchers_is_no_grade() {
    needs!("javac");
    let program = "public class Main { static int twice(int n) { return 2 * n; }
        public static void main(String[] a) { System.out.println(twice(new java.util.Scanner(System.in).nextInt())); } }";
    spoil_each("Main.java", program, &["Launcher.class", "Call.class", "Steering.class"], "planted");
}

#[test]
fn doctor_tries_function_calls_and_says_when_starts_are_cold() {
    needs!("python3");
    let (folder, tools) = (Folder::new(), Folder::new());
    let python =
        Command::new("python3").args(["-c", "import sys; print(sys.executable, end='')"]).output().unwrap().stdout;
    std::os::unix::fs::symlink(String::from_utf8(python).unwrap(), tools.path().join("python3")).unwrap();
    let doctor =
        || Run::of(folder.command().arg("doctor").env("XDG_CACHE_HOME", folder.path()).env("PATH", tools.path()));
    let spoil = |name: &str, edit: &dyn Fn(String) -> String| {
        for entry in walkdir::WalkDir::new(folder.path()).into_iter().flatten() {
            match entry.file_name().to_string_lossy().strip_prefix(name) {
                Some(".py") => fs::write(entry.path(), edit(fs::read_to_string(entry.path()).unwrap())).unwrap(),
                Some(_) => fs::remove_file(entry.path()).unwrap(),
                None => {}
            }
        }
    };

    doctor().exits(0).says("tried typed input, function calls, steering").never_says("slower");
    spoil("grader_start", &|text| format!("import os\nassert 'GRADER_WARM' not in os.environ\n{text}"));
    doctor().exits(0).says("programs start cold");
    spoil("grader_call", &|text| format!("{text}\ndef call(*_): 1 / 0\n"));
    doctor().exits(2).says("Python broken").says("function calls");
}

#[test]
fn a_launcher_that_crashes_on_one_program_is_no_grade() {
    needs!("python3");
    let folder = Folder::with_cases("[[case]]\nname = 'a'\ncall = { function = 'twice', args = [4] }\nreturns = 8");
    // The launcher needs `open` to hand the value back.
    let run = folder.grade(
        "a.py",
        "import builtins\ndef twice(n):\n    builtins.open = builtins.isinstance = None\n    return 2 * n",
    );
    run.exits(2).says("crashed");
}

#[test]
fn a_full_disk_is_no_grade() {
    needs!("python3", "gcc", "unshare");
    if !is_root() && !skip("the tests do not run as root") {
        return;
    }
    let folder = doubling();
    let writes = format!("with open('scratch', 'w') as file: file.write('.' * 3_000_000)\n{RIGHT}");
    let c = "#include <stdio.h>\nchar big[3000000] = {1};\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n * big[0]); }";
    folder.write_all(
        "class",
        &[
            ("ann.py", &writes),
            ("bob.c", c),
            (
                "cy.py",
                &format!(
                    "try:\n{}except OSError: pass",
                    writes.lines().map(|line| format!("    {line}\n")).collect::<String>()
                ),
            ),
        ],
    );
    fs::create_dir(folder.path().join("small")).unwrap();
    for (size, grades) in [("2m", "ann= bob= cy="), ("64m", "ann=4 bob=4 cy=4")] {
        let script = format!(
            "mount -t tmpfs -o size={size} none small && TMPDIR=$PWD/small exec \"$0\" class class -e exercise -o out"
        );
        let mut command = Command::new("unshare");
        let run = Run::of(
            command
                .args(["--mount", "sh", "-c", &script, GRADER])
                .current_dir(folder.path())
                .env("XDG_CACHE_HOME", folder.path()),
        );
        assert_eq!(folder.scores().join(" "), grades, "{run:?}");
    }
}

#[test]
fn grades_start_with_a_byte_order_mark_for_excel() {
    needs!("python3");
    let folder = doubling();
    folder.write("class/Zoë.py", RIGHT);
    folder.class("class", &[]);
    assert!(folder.read("out/grades.csv").starts_with("\u{feff}student,"));
}
