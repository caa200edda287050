//! A class gets the same verdicts with the shortcuts that only a class brings out, and with none.

use crate::classroom::doubling;
use crate::support::{Folder, Run, needs};

/// Each student has a name that starts with the score that is due, and some files.
fn graded_alike(students: &[(&str, &[(&str, &str)])]) -> Folder {
    let folder = doubling();
    for (student, files) in students {
        files.iter().for_each(|(name, text)| drop(folder.write(format!("class/{student}/{name}"), text)));
    }
    let grades = [&["--out", "quick"][..], &["--out", "cold", "--cold"]].map(|options| {
        let mut command = folder.command();
        command.env("XDG_CACHE_HOME", folder.path().join("cache"));
        Run::of(command.args(["class", "class", "--exercise", "exercise", "--jobs", "1"]).args(options)).exits(0);
        folder.read(&format!("{}/grades.csv", options[1]))
    });
    assert_eq!(grades[0], grades[1]);
    for row in grades[0].lines().skip(1).map(|row| Vec::from_iter(row.split(','))) {
        assert_eq!(row[1], if row[0].contains("right") { row[2] } else { "0" }, "{row:?}");
    }
    folder
}

#[test]
fn a_precompiled_header_and_gold_change_nothing() {
    needs!("g++");
    let program =
        |head: &str, answer: &str| format!("{head}\nint main() {{ int n; std::cin >> n; std::cout << {answer}; }}");
    let plain = |answer| program("// By me.\n#include <iostream>", answer);
    let folder = graded_alike(&[
        ("a-right", &[("a.cpp", &plain("2 * n"))]),
        ("b-right", &[("a.cpp", &plain("n + n"))]),
        ("c-right", &[("a.cpp", &plain("n * 2"))]),
        ("d-right", &[("a.cpp", &plain("(int) __builtin_sqrt(4.0 * n * n) * (n < 0 ? -1 : 1)"))]),
        // The header of the others is not this one's.
        ("e-wrong", &[("a.cpp", &program("// #include <iostream>\n// \\\n#include <iostream>", "2 * n"))]),
        (
            "f-right",
            &[("a.cpp", &program("#define NDEBUG\n#include <cassert>\n#include <iostream>", "(assert(0), 2 * n)"))],
        ),
        ("g-right", &[("a.cpp", &plain("TWO * n")), ("ctype.h", "#include_next <ctype.h>\n#define TWO 2")]),
        ("h-wrong", &[("a.cpp", &program("#include <iostream>\nint twice(int);", "twice(n)"))]),
    ]);
    let mut cached = walkdir::WalkDir::new(folder.path().join("cache")).into_iter().flatten();
    let is_gcc = !Run::of(std::process::Command::new("g++").arg("--version")).stdout.contains("clang");
    assert_eq!(cached.any(|entry| entry.path().extension().is_some_and(|it| it == "gch")), is_gcc);
}

#[test]
fn a_warm_compiler_remembers_no_student() {
    needs!("javac");
    let main = "public class Main { public static void main(String[] a) { \
                System.out.println(Helper.twice(new java.util.Scanner(System.in).nextInt())); } }";
    let helper = |answer| format!("class Helper {{ static int twice(int n) {{ return {answer}; }} }}");
    graded_alike(&[
        ("a-right", &[("Main.java", main), ("Helper.java", &helper("2 * n"))]),
        ("b-right", &[("Main.java", main), ("Helper.java", &helper("n + n"))]),
        ("c-wrong", &[("Main.java", main)]),
        ("d-wrong", &[("Main.java", main), ("Helper.java", &helper("999"))]),
        ("e-right", &[("Main-1.java", &format!("{main}{}", helper("n * 2")))]),
    ]);
}
