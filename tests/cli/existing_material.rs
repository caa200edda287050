//! Folders of input and answer files, and Kattis packages, used as they are.

use crate::support::{Folder, needs};

const HALVE: &str = "print('Half:', int(input()) / 2)\n";

fn names(grade: &serde_json::Value) -> Vec<&str> {
    grade["cases"].as_array().unwrap().iter().map(|case| case["name"].as_str().unwrap()).collect()
}

#[test]
fn pairs_of_files_are_cases_however_they_were_saved() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("exercise/10.in", "\u{feff}10\r\n");
    folder.write(
        "exercise/10.out",
        "\u{feff}Half: 5.0\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    folder.write("exercise/2.IN", "2");
    folder.write("exercise/2.ANS", "Half: 1.0");
    folder.write("exercise/more/odd.in", "3\r0\r");
    folder.write("exercise/more/odd.ans", "Half: 1.5\n");

    assert_eq!(names(&folder.grade("a.py", HALVE).exits(0).json()), ["2", "10", "more/odd"]);
    assert_eq!(folder.grade("a.py", "print('Half:', float(int(input()) // 2))").statuses(), ["pass", "pass", "fail"]);
}

#[test]
fn half_a_pair_is_an_error() {
    let folder = Folder::new();
    folder.write("exercise/1.in", "1\n");
    folder.write("exercise/2.ans", "2\n");

    folder.grader(&["check", "exercise"]).exits(2).says("`2.ans` has no input file");
    folder.write("exercise/2.in", "2\n");
    folder.grader(&["check", "exercise"]).exits(2).says("the case `1` has no expected output");
}

#[test]
fn pairs_may_have_other_names_and_generate_writes_missing_answers() {
    needs!("python3");
    let folder = Folder::with_cases(
        "reference = 'a.py'\n[[pairs]]\nfolder = 'old'\ninput = 'in.*.txt'\noutput = 'out.*.txt'\n[[pairs]]\nfolder = 'new'\n",
    );
    folder.write("exercise/a.py", HALVE);
    folder.write("exercise/old/in.1.txt", "4\n");
    folder.write("exercise/old/out.1.txt", "Half: 2.0\n");
    folder.write("exercise/new/1.in", "5\n");

    folder.grader(&["generate", "exercise"]).exits(0);

    assert_eq!(folder.read("exercise/new/1.ans"), "Half: 2.5\n");
    assert_eq!(names(&folder.grade("a.py", HALVE).exits(0).json()), ["old/1", "new/1"]);
}

fn package(problem: &str) -> Folder {
    let folder = Folder::new();
    folder.write("exercise/problem.yaml", problem);
    folder.write("exercise/data/sample/1.in", "4\n");
    folder.write("exercise/data/sample/1.ans", "HALF:\n2.000\n");
    folder.write("exercise/data/secret/odd/1.in", "7771\n");
    folder.write("exercise/data/secret/odd/1.ans", "half: 3885.5004\n");
    folder
}

#[test]
fn a_legacy_kattis_package_keeps_its_flags_secrets_and_submissions() {
    needs!("python3");
    let folder = package("name: Halves\nvalidator_flags: float_absolute_tolerance 1e-3\n");
    folder.write("exercise/submissions/accepted/a.py", HALVE);
    folder.write("exercise/submissions/accepted/a.hs", "main = pure ()\n");
    folder.write("exercise/submissions/wrong_answer/a.py", "print('Half:', int(input()) // 2)\n");

    folder.grade("a.py", HALVE).exits(0);
    folder.report("a.py", "print('Half:', int(input()) // 2)").exits(1).says("secret/odd/1").never_says("7771");
    assert_eq!(folder.grade("a.py", "print('Half:', int(input('Number? ')) / 2)").statuses(), ["fail", "fail"]);
    folder.grader(&["check", "exercise", "--mistakes", "0"]).exits(0).says("2 graded");

    folder.write("exercise/data/secret/testdata.yaml", "output_validator_flags: case_sensitive\n");
    assert_eq!(folder.grade("a.py", HALVE).statuses(), ["pass", "fail"]);
}

#[test]
fn a_2025_kattis_package_keeps_its_validator_and_scored_groups() {
    needs!("python3");
    let folder = package("problem_format_version: 2025-09\ntype: scoring\nname:\n  en: Halves\n");
    folder.write("exercise/data/secret/odd/test_group.yaml", "max_score: 40\noutput_validator_args: ['--by', 2]\n");
    folder.write("exercise/data/sample/test_group.yaml", "output_validator_args: ['--by', '2']\n");
    folder.write(
        "exercise/output_validator/check.py",
        "import sys\nnumber = int(open(sys.argv[1]).read())\n\
         sys.exit(42 if float(input().split()[-1]) * int(sys.argv[5]) == number else 43)\n",
    );

    assert_eq!(folder.grade("a.py", HALVE).exits(0).json()["score"], 40);
    assert_eq!(folder.grade("a.py", "print(int(input()) // 2)").statuses(), ["pass", "fail"]);
}

#[test]
fn a_kind_of_kattis_problem_that_cannot_be_graded_is_refused() {
    package("type: multi-pass\n")
        .grader(&["check", "exercise"])
        .exits(2)
        .says("`multi-pass` problems are not supported");
    package("validator_flags: loose\n").grader(&["check", "exercise"]).exits(2).says("no flag `loose`");
}

#[test]
fn a_part_of_a_kattis_package_that_would_be_ignored_is_refused() {
    let new = "problem_format_version: 2025-09\nconstants:\n  most: 5\n";
    for (file, contents, message) in [
        ("include/python3/main.py", "", "files included with submissions are not supported"),
        ("static_validator/check.py", "", "static validators are not supported"),
        ("output_validator/check.py", "MOST = {{most}}", "`constants` are not filled in"),
        ("data/secret/odd/test_group.yaml", "max_score: 5", "`max_score` has no meaning in a pass-fail problem"),
        ("problem.yaml", "type: Scoring", "change it to `scoring`"),
    ] {
        let folder = package(new);
        folder.write(format!("exercise/{file}"), contents);
        folder.report("a.py", HALVE).exits(2).says(message);
    }
}

#[test]
fn a_kattis_validator_and_its_flags_are_found_in_their_older_places() {
    needs!("python3");
    let folder = package("problem_format_version: 2023-07-draft\n");
    folder
        .write("exercise/output_validators/check.py", "import sys\nsys.exit(42 if sys.argv[4:] == ['easy'] else 43)\n");
    folder.write("exercise/data/secret/testdata.yaml", "output_validator_flags: {name: check, flags: easy}\n");
    assert_eq!(folder.grade("a.py", HALVE).statuses(), ["fail", "pass"]);
}
