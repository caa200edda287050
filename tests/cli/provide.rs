//! An exercise's own files lie beside every submission.

use std::process::Command;

use crate::support::{Folder, Run, needs, repository};

const CASE: &str = "[[case]]\nname = 'four'\nstdin = \"4\\n\"\nstdout = \"8\\n\"\n";
const HEADER: (&str, &str) = ("course.h", "int twice(int number);\n");
const LIBRARY: (&str, &str) = ("course.c", "#include \"course.h\"\nint twice(int number) {\n  return 2 * number;\n}\n");
const C_MAIN: &str = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }\n";
const MODULE: (&str, &str) = ("course.py", "def twice(number):\n    return 2 * number\n");
const PYTHON_MAIN: &str = "import course\nprint(course.twice(int(input())))\n";
const CLASS: (&str, &str) =
    ("Course.java", "public class Course {\n public static int twice(int n) { return 2 * n; }\n}\n");
const JAVA_MAIN: &str = "public class Main { public static void main(String[] a) {\n\
                         System.out.println(Course.twice(new java.util.Scanner(System.in).nextInt())); } }\n";

/// An exercise that provides these files, and doubles a number.
fn providing(files: &[(&str, &str)], settings: &str) -> Folder {
    let names: Vec<_> = files.iter().map(|(name, _)| name).collect();
    let folder = Folder::with_cases(&format!("provide = {names:?}\n{settings}\n{CASE}"));
    files.iter().for_each(|(name, text)| _ = folder.write(format!("exercise/{name}"), text));
    folder
}

/// Grades a folder that holds only these files.
fn hand_in(folder: &Folder, files: &[(&str, &str)]) -> Run {
    let _ = std::fs::remove_dir_all(folder.path().join("work"));
    files.iter().for_each(|(name, text)| _ = folder.write(format!("work/{name}"), text));
    folder.grader(&["run", "work", "--exercise", "exercise"])
}

#[test]
fn a_c_library_is_linked_once_however_it_is_included_or_copied() {
    needs!("gcc", "g++");
    let folder = providing(&[HEADER, LIBRARY], "");
    let main = |include: &str| format!("#include {include}\n{C_MAIN}");
    for include in ["\"course.h\"", "<course.h>", "\"course.c\"", "<course.c>"] {
        folder.report("main.c", &main(include)).exits(0);
    }
    folder.report("main.cpp", &main("<course.h>")).exits(0);
    folder.report("pasted.c", &format!("{}{C_MAIN}", LIBRARY.1)).exits(0);
    let spoilt = LIBRARY.1.replace('2', "3");
    for copy in ["course.c", "Course.C", "course (1).c", "lib/course.c"] {
        hand_in(&folder, &[("main.c", &main("\"course.h\"")), (copy, &spoilt), ("course.h", "nonsense")]).exits(0);
    }
    hand_in(&folder, &[("src/main.c", &main("\"../Course.h\"")), ("Course.h", "nonsense")]).exits(0);
    let clashing =
        [("main.c", &*main("<course.h>")), ("a.c", "int f() { return 1; }"), ("b.c", "int f() { return 2; }")];
    hand_in(&folder, &clashing).exits(1).says("multiple definition");
}

#[test]
fn a_folder_keeps_its_name_and_a_file_comes_under_its_own() {
    needs!("gcc", "python3");
    let folder = Folder::with_cases(&format!("provide = ['lib', '../shared/factor.txt']\n{CASE}"));
    for (name, text) in [HEADER, LIBRARY, MODULE] {
        folder.write(format!("exercise/lib/{name}"), text);
    }
    folder.write("shared/factor.txt", "2");
    folder.report("main.c", &format!("#include <course.h>\n{C_MAIN}")).exits(0);
    folder.report("main.py", &PYTHON_MAIN.replace("import", "from lib import")).exits(0);
    let reads = "print(int(input()) * int(open('Factor.TXT').read()))";
    hand_in(&folder, &[("main.py", reads), ("Factor.TXT", "3"), ("lib", "in the way")]).exits(0);
}

#[test]
fn a_module_replaces_copies_and_leaves_a_namesake_alone() {
    needs!("python3");
    let folder = providing(&[(MODULE.0, &format!("\u{feff}{}", MODULE.1.replace('\n', "\r\n")))], "");
    folder.write("course.py", "twice = None");
    folder.report("main.py", PYTHON_MAIN).exits(0);
    hand_in(&folder, &[("src/main.py", PYTHON_MAIN), ("src/course.py", "twice = 0"), ("tests/test.py", "1")]).exits(0);
    hand_in(&folder, &[("src/main.py", PYTHON_MAIN), ("tests/test.py", "1")]).exits(0);
    let uses_own = "from mine import course\nprint(course.double(int(input())))";
    hand_in(&folder, &[("main.py", uses_own), ("mine/course.py", "def double(n): return n + n")]).exits(0);
    hand_in(&folder, &[("course.py", "print(8)")]).exits(2).says("which the exercise replaces");
}

#[test]
fn a_python_driver_finds_the_students_module() {
    needs!("python3");
    let driver = ("driver.py", "from sums import twice\nprint(twice(int(input())))\n");
    let folder = providing(&[driver], "entry = 'driver.py'\nreference = 'sums.py'");
    folder.write("exercise/sums.py", MODULE.1);
    hand_in(&folder, &[("sums/sums.py", MODULE.1), ("sums/driver.py", "print(7)")]).exits(0);
    hand_in(&folder, &[("sums/__init__.py", MODULE.1)]).exits(0);
    folder.report("ada.py", MODULE.1).exits(0).says("`ada.py` was graded as `sums.py`");
    hand_in(&folder, &[("sums.py", "def twice(n): return 0"), ("driver.py", "print(8)")]).exits(1);
    folder.report("sums.py", "def twise(n): return 2 * n").exits(1).says("cannot import name 'twice'");
    folder.report("sums.c", "int main() {}").exits(2).says("has no Python code");
}

#[test]
fn a_c_driver_starts_in_place_of_the_students_main() {
    needs!("gcc");
    let folder = providing(&[HEADER, ("driver.c", &format!("#include \"course.h\"\n{C_MAIN}"))], "entry = 'driver.c'");
    folder.report("mine.c", LIBRARY.1).exits(0);
    folder.report("mine.c", &format!("{}int main() {{ return 3; }}", LIBRARY.1)).exits(0);
    hand_in(&folder, &[("mine.c", LIBRARY.1), ("demo.c", "int main() { unfinished }")]).exits(0);
    folder.report("mine.c", "#include <stdio.h>\nint main() { puts(\"8\"); }").exits(1).says("twice");
}

#[test]
fn java_sources_serve_a_student_in_any_package() {
    needs!("javac");
    let folder = providing(&[CLASS], "");
    folder.report("Main.java", JAVA_MAIN).exits(0);
    let (main, copy) = (format!("package lab;\n{JAVA_MAIN}"), format!("package lab;\n{}", CLASS.1.replace('2', "3")));
    hand_in(&folder, &[("src/lab/Main.java", &main), ("src/lab/Course.java", &copy)]).exits(0);

    let folder = providing(&[("Main.java", JAVA_MAIN)], "entry = 'Main.java'");
    folder.report("Course.java", &format!("package lab;\n{}", CLASS.1)).exits(0);
    folder.report("Course.java", "public class Course {}").exits(1).says("twice");
}

#[test]
fn jars_and_classes_are_used_whoever_brings_them() {
    needs!("javac", "jar");
    let folder = Folder::with_cases(CASE);
    let rolls = "public static long roll() { return new java.util.Random().nextLong(); }\n}";
    folder.write(CLASS.0, CLASS.1.replace("\n}", rolls));
    let script = "javac -d exercise Course.java && jar cf exercise/course.jar -C exercise Course.class && \
                  rm Course.java && mkdir -p own/lib && cp exercise/course.jar own/lib";
    Run::of(Command::new("sh").args(["-c", script]).current_dir(folder.path())).exits(0);
    folder.write("own/Main.java", JAVA_MAIN);
    folder.write("own/damaged.jar", "no jar");
    folder.grader(&["run", "own", "--exercise", "exercise"]).exits(0);

    for provided in ["course.jar", "Course.class"] {
        folder.write("exercise/exercise.toml", format!("provide = '{provided}'\n{CASE}"));
        folder.report("Main.java", JAVA_MAIN).exits(0);
    }
    let roller = "class Main { public static void main(String[] a) { System.out.println(Course.roll()); } }";
    let steered = "provide = 'course.jar'\nreference = 'Main.java'\n[[case]]\nname = 'roll'\nsteer = true\nstdin = ''";
    folder.write("exercise/exercise.toml", steered);
    folder.write("exercise/Main.java", roller);
    folder.report("Main.java", roller).exits(0);
}

#[test]
fn only_the_students_code_is_held_to_rules_shown_and_given_mistakes() {
    needs!("python3");
    let module = ("course.py", "def twice(number):\n    while number > 99: pass\n    return 2 * number\n");
    let rules = "[[case]]\nname = 'no loop'\nsource = { avoids = { loop = 'any' } }\n\
                 [[case]]\nname = 'own function'\nsource = { defines = 'twice' }";
    let folder = providing(&[module], rules);
    assert_eq!(folder.grade("class/ada.py", PYTHON_MAIN).statuses(), ["pass", "fail", "pass"]);
    folder.grader(&["class", "class", "--exercise", "exercise", "--out", "out"]).exits(0);
    let pages = walkdir::WalkDir::new(folder.path().join("out")).into_iter().flatten();
    let pages: String = pages.filter_map(|page| std::fs::read_to_string(page.path()).ok()).collect();
    assert!(pages.contains("course.twice") && !pages.contains("while number"));

    let folder = providing(&[module], "reference = 'right.py'");
    folder.write("exercise/right.py", format!("{PYTHON_MAIN}unused = 5\n"));
    folder.grader(&["check", "exercise"]).says("right.py:3").never_says("course.py");
}

#[test]
fn a_provided_file_that_does_not_build_is_the_exercises_fault() {
    needs!("gcc", "python3");
    let main = format!("#include <course.h>\n{C_MAIN}");
    for broken in ["int twice(int n) { return 2 * n }", "int lost(int);\nint twice(int n) { return lost(n); }"] {
        providing(&[HEADER, ("course.c", broken)], "").report("main.c", &main).exits(2).says("provided files");
    }
    let unparsed = providing(&[("course.py", "def twice(:")], "");
    unparsed.report("main.py", PYTHON_MAIN).exits(2).says("provided files").says("course.py");
    let sound = providing(&[HEADER, LIBRARY], "");
    sound.report("main.c", &format!("#define number 1\n{main}")).exits(1);
    sound.report("main.c", &main.replace("twice", "twise")).exits(1);
}

#[test]
fn a_crash_in_a_library_costs_points_only_if_it_refused_the_student() {
    needs!("python3");
    let folder = providing(&[("course.py", "def twice(n):\n    if n < 0: raise ValueError\n    return tow * n\n")], "");
    assert_eq!(folder.grade("main.py", PYTHON_MAIN).statuses(), ["review"]);
    folder.report("main.py", PYTHON_MAIN).says("inside a file that the exercise provides");
    assert_eq!(folder.grade("main.py", &PYTHON_MAIN.replace("int(input", "-int(input")).statuses(), ["fail"]);

    let folder = providing(&[("course.py", "def twice(n): return 3 * n")], "reference = 'right.py'");
    folder.write("exercise/right.py", PYTHON_MAIN);
    folder.report("main.py", PYTHON_MAIN).exits(2).says("the reference does not pass");
}

#[test]
fn secrets_and_missing_files_cannot_be_provided() {
    let folder = Folder::new();
    for name in ["right.py", "data/four.txt", "a/x.h", "b/x.h"] {
        folder.write(format!("exercise/{name}"), "8");
    }
    let secret = "would give students";
    for (names, complaint) in [
        ("'.'", secret),
        ("'..'", secret),
        ("'right.py'", secret),
        ("'data'", secret),
        ("'lost.h'", "there is no file or folder"),
        ("['a/x.h', 'b/x.h']", "two provided files"),
    ] {
        let case = CASE.replace("\"8\\n\"", "{ file = 'data/four.txt' }");
        folder.write("exercise/exercise.toml", format!("provide = {names}\nreference = 'right.py'\n{case}"));
        folder.report("main.py", "print(8)").exits(2).says(complaint);
    }
}

#[test]
fn provided_and_imported_files_go_into_bundles_and_are_watched_for_changes() {
    needs!("python3", "unzip");
    let settings = "provide = '../shared/course.py'\nreference = 'right.py'\ncompare.checker = '../shared/checker.py'";
    let folder = Folder::with_cases(&format!("{settings}\n{CASE}"));
    folder.write("exercise/right.py", PYTHON_MAIN);
    folder.write("shared/course.py", MODULE.1);
    folder.write("shared/checker.py", "from answers import RIGHT\nraise SystemExit(input() not in RIGHT)");
    folder.write("shared/answers.py", "RIGHT = ['8']");
    folder.write("class/ada.py", "import course\nprint(course.twice(int(input())) + getattr(course, 'SLIP', 0))");

    folder.grader(&["bundle", "exercise", "--out", "copy"]).exits(0);
    folder.grader(&["run", "class/ada.py", "--exercise", "copy"]).exits(0);
    folder.grader(&["bundle", "exercise", "--gradescope", "--out", "all.zip"]).exits(0);
    let listing = Run::of(Command::new("unzip").args(["-l", "all.zip"]).current_dir(folder.path()));
    listing.says("shared/course.py").says("shared/answers.py");

    let is_full = || {
        folder.grader(&["class", "class", "--exercise", "exercise", "--out", "out"]).exits(0);
        folder.read("out/grades.csv").contains("ada,1,1,")
    };
    assert!(is_full());
    folder.write("shared/course.py", format!("{}SLIP = 1", MODULE.1));
    assert!(!is_full());
    folder.write("shared/answers.py", "RIGHT = ['8', '9']");
    assert!(is_full());
}

#[test]
fn a_checker_may_import_the_reference_but_not_take_it_to_students() {
    needs!("python3");
    let folder = Folder::with_cases(&format!("reference = 'right.py'\ncompare.checker = 'checker.py'\n{CASE}"));
    folder.write("exercise/right.py", format!("{}if __name__ == '__main__': print(twice(int(input())))", MODULE.1));
    folder.write("exercise/checker.py", "import right\nraise SystemExit(int(input()) != right.twice(4))");
    folder.report("main.py", "print(int(input()) * 2)").exits(0);
    folder.grader(&["bundle", "exercise", "--out", "copy"]).exits(2).says("imports the reference");
}

#[test]
fn the_example_is_sound() {
    needs!("gcc");
    Folder::new().grader(&["check", repository().join("examples/library").to_str().unwrap()]).exits(0);
}
