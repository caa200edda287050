//! `grader check` and `grader bundle`.

use crate::support::{Folder, needs};

const AGE: &str = "age = int(input())\nprint('adult' if age >= 18 else 'minor')\n";

fn case(age: u32, answer: &str) -> String {
    format!("[[case]]\nname = 'age {age}'\nstdin = '{age}'\nstdout = '{answer}'\n")
}

fn with_age_reference(cases: &str) -> Folder {
    let folder = Folder::with_cases(&format!("reference = 'solution.py'\n{cases}"));
    folder.write("exercise/solution.py", AGE);
    folder
}

#[test]
fn a_planted_mistake_is_listed_until_a_case_catches_it_or_it_is_declared_harmless() {
    needs!("python3");
    let cases = format!("{}hidden = true\n{}", case(30, "adult"), case(5, "minor"));
    let strict = ["check", "exercise", "--strict"];

    let folder = with_age_reference(&cases);
    folder.grader(&strict[..2]).exits(0).says("solution.py:2: age >= 18 -> age > 18").never_says("age <= 18");
    folder.grader(&strict).exits(1);

    with_age_reference(&format!("{cases}{}{}", case(18, "adult"), case(17, "minor")))
        .grader(&strict)
        .exits(0)
        .says("The exercise is sound.");
    let harmless = "[[harmless]]\nchange = ['age >= 18 -> age > 18', 'age >= 18 -> age >= 19', 'age >= 18 -> age >= 17']\nreason = 'Left open.'\n";
    with_age_reference(&format!("{cases}{harmless}")).grader(&strict).exits(0).says("3 declared harmless");
}

#[test]
fn a_decimal_bound_is_moved_both_ways() {
    needs!("python3");
    let check = |cases: &[(&str, &str)]| {
        let case = |(index, answer): &(&str, &str)| {
            format!("[[case]]\nname = '{index}'\nstdin = '{index}'\nstdout = '{answer}'\nhidden = true\n")
        };
        let folder = with_age_reference(&cases.iter().map(case).collect::<String>());
        folder.write("exercise/solution.py", "b = float(input())\nprint('low' if b < 18.5 else 'fine')\n");
        folder.grader(&["check", "exercise", "--strict"])
    };
    check(&[("12", "low"), ("18.5", "fine")]).exits(1).says("b < 18.5 -> b < 18.4").never_says("18.6");
    check(&[("18.4", "low"), ("30", "fine")]).exits(1).says("b < 18.5 -> b < 18.6");
    check(&[("18.4", "low"), ("18.5", "fine")]).exits(0);
}

#[test]
fn a_dropped_call_is_planted_in_a_compiled_reference() {
    needs!("gcc");
    let folder = Folder::with_cases(&format!("reference = 'age.c'\n{}", case(18, "adult")));
    folder.write(
        "exercise/age.c",
        "#include <stdio.h>\nint main(void) {\n  int age;\n  scanf(\"%d\", &age);\n  if (age < 18) puts(\"minor\");\n  else puts(\"adult\");\n}\n",
    );

    folder.grader(&["check", "exercise"]).exits(0).says("age.c:5: puts(\"minor\"); -> (nothing)").never_says("adult");
}

#[test]
fn check_names_each_way_in_which_an_exercise_is_unsound() {
    needs!("python3");
    let good = case(18, "adult");
    for (cases, message) in [
        (case(18, "minor"), "\"age 18\" differs from the reference"),
        ("[[case]]\nname = 'a'\nstdin = '1'\n".into(), "\"a\" has none yet"),
        ("[[case]]\nname = 'a'\ngenerate.stdin = 'ten'\n".into(), "ValueError"),
        (format!("{good}[[requirement]]\nname = 'babies'\n"), "no case has `requirement = \"babies\"`"),
        (format!("{good}[[sample]]\npath = 'solution.py'\npasses = false\n"), "solution.py should lose points"),
        (format!("{good}[[case]]\nname = 'b'\nsource.defines = 'f'\n"), "earns 1 of 2, and does not pass \"b\""),
        (format!("{good}[[case]]\nname = 'b'\nsource.avoids.call = 'eval'\n"), "it earns the points of \"b\""),
    ] {
        with_age_reference(&cases).grader(&["check", "exercise", "--mistakes", "0"]).exits(1).says(message);
    }
}

#[test]
fn check_finds_points_that_an_empty_or_echoing_program_earns() {
    let folder = Folder::with_cases(
        "[[case]]\nname = 'silent'\nstdout = ''\n[[case]]\nname = 'same'\nstdin = ['x']\nstdout = 'x'\n",
    );

    let run = folder.grader(&["check", "exercise"]);

    run.exits(1).says("FAILED an empty program earns nothing it earns the points of \"silent\"");
    run.says("it earns the points of \"same\"");
}

#[test]
fn a_sample_must_fail_where_it_says_it_does() {
    needs!("python3");
    let cases = format!("{}{}[[sample]]\npath = 'strict.py'\nfails = ", case(18, "adult"), case(5, "minor"));
    for (fails, status) in [("'age 18'", 0), ("'age 5'", 1)] {
        let folder = with_age_reference(&format!("{cases}{fails}"));
        folder.write("exercise/strict.py", AGE.replace(">=", ">"));

        folder.grader(&["check", "exercise", "--mistakes", "0"]).exits(status);
    }
}

#[test]
fn the_students_copy_grades_alike_and_holds_no_secret() {
    needs!("python3");
    let folder = with_age_reference(&format!(
        "seed = 987654321 # a private remark\n{}hint = 'Eighteen counts.'\n{}hidden = true\n\
         [[case]]\nname = 'random'\npoints = 10\ndepends_on = ['age 18', 'age 7771']\ngenerate = {{ count = 3, program = 'ages.py' }}\n\
         [[case]]\nname = 'tidy'\nsource = {{ uses.call = 'input', avoids.loop = 'any' }}\n",
        case(18, "adult"),
        case(7771, "adult"),
    ));
    folder.write("exercise/ages.py", "import sys\nprint(sys.argv[1])\n");

    folder.grader(&["bundle", "exercise", "--out", "copy"]).exits(0).says("5 cases");

    assert_eq!(std::fs::read_dir(folder.path().join("copy")).unwrap().count(), 1);
    let text = folder.read("copy/exercise.toml");
    for secret in ["987654321", "remark", "age 7771", "solution", "ages.py", "generate"] {
        assert!(!text.contains(secret), "{secret} in {text}");
    }
    assert_eq!(
        folder.grader(&["run", "exercise/solution.py", "-e", "copy", "--format", "json"]).exits(0).json()["score"],
        12
    );
    folder.write("strict.py", AGE.replace(">=", ">"));
    folder.grader(&["run", "strict.py", "-e", "copy"]).exits(1).says("Eighteen counts.");

    let practice: Vec<_> =
        text.lines().filter_map(|line| line.strip_prefix("stdin = \"")?.strip_suffix("\\n\"")).collect();
    assert_eq!(practice.len(), 3);
    folder
        .grade("copier.py", &format!("print('adult' if input() in {practice:?} + ['18', '7771'] else 'minor')"))
        .exits(1);

    folder.grader(&["bundle", "exercise", "--out", "copy"]).exits(2).says("already there");
    folder.grader(&["bundle", "exercise", "--seed", "987654321"]).exits(2).says("own seed");
}

#[test]
fn the_students_copy_keeps_readings_files_options_and_checkers() {
    needs!("python3");
    let folder = Folder::with_cases(
        "[[reading]]\nname = 'up'\n[[reading]]\nname = 'down'\n\
         [[case]]\nname = 'a'\ncall = { function = 'f', args = [{ '$json' = 'null' }] }\nreturns = { up = 3, down = 2 }\n\
         [[case]]\nname = 'b'\nargs = ['x']\nenv.Y = 'y'\nfiles.'z.txt' = { file = 'z' }\nexpected_files.'out' = 'XY5000'\n\
         compare.ignore_case = true\nexit_status = 3\n\
         [[case]]\nname = 'c'\ncall = { function = 'g' }\ncompare.checker = 'even.py'\n",
    );
    folder.write("exercise/z", [0xff; 5000]);
    folder.write("exercise/even.py", "raise SystemExit(int(input()) % 2)\n");
    let program = "import os, sys\ndef f(x): return 2 if x is None else 0\ndef g(): print(8)\nif sys.argv[1:]:\n    \
                   open('out', 'w').write(sys.argv[1] + os.environ['Y'] + str(os.path.getsize('z.txt')))\n    sys.exit(3)\n";
    folder.grade("a.py", program).exits(0);

    folder.grader(&["bundle", "exercise"]).exits(0).says("even.py, and can read it");

    std::fs::remove_dir_all(folder.path().join("exercise")).unwrap();
    std::fs::rename(folder.path().join("exercise-students"), folder.path().join("exercise")).unwrap();
    folder.grade("a.py", program).exits(0);
    assert_eq!(
        folder.grade("a.py", &program.replace("(8)", "(7)").replace("'out'", "'no'")).statuses(),
        ["pass", "fail", "fail"]
    );
}

#[test]
fn a_dropped_prompt_is_no_gap_and_an_untried_answer_is() {
    needs!("python3");
    let folder = with_age_reference(&case(30, "adult"));
    folder.write(
        "exercise/solution.py",
        "print('Age?')\nif input().isdigit():\n    print('adult')\nelse:\n    print('what')\n",
    );

    let run = folder.grader(&["check", "exercise"]);

    run.exits(0).says("1 only in prompts").never_says("Age?").says("print('what') -> (nothing)");
}
