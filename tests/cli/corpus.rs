//! Grades the labelled programs in `tests/corpus/`, whose README says when a grade agrees with its label.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Folder, Run, needs, repository};

/// The grader may rightly leave these to a person, as only their wording is at fault.
const WORDING: [&str; 2] = ["welcome", "win"];

/// Whether this machine's Python is too old to read the program.
fn is_too_new(program: &Path) -> bool {
    let parse = || {
        Run::of(
            Command::new("python3").args(["-c", "import ast, sys; ast.parse(open(sys.argv[1]).read())"]).arg(program),
        )
    };
    program.extension().unwrap() == "py" && parse().stderr.contains("SyntaxError")
}

/// How the grade differs from a row of `labels.tsv`, if it does.
fn disagreement(row: &str) -> Option<String> {
    let [path, label, broken, _note] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("bad row: {row}") };
    let (exercise, program) = (path.split('/').next().unwrap(), repository().join("tests/corpus").join(path));
    let run = Folder::new().grader(&["run", program.to_str().unwrap(), "--exercise", exercise, "--format", "json"]);
    let report = run.json();
    let having = |status: &str| -> BTreeSet<_> {
        let cases = report["cases"].as_array().unwrap().iter().filter(|case| case["status"] == status);
        cases.map(|case| case["requirement"].as_str().unwrap_or("-")).collect()
    };
    let (failed, unsure) = (having("fail"), having("review"));
    let agrees = match (label, run.code) {
        ("correct", Some(0)) => true,
        ("correct", Some(3)) => failed.is_empty() && is_too_new(&program),
        ("faulty", Some(1)) => failed == [broken].into(),
        ("faulty", Some(3)) => WORDING.contains(&broken) && unsure == [broken].into(),
        _ => false,
    };
    (!agrees).then(|| format!("{path} is {label} ({broken}), but failed {failed:?} with {unsure:?} in review\n"))
}

/// Grades those of one language's programs whose number among them is chosen.
fn grade_rows(extension: &str, is_chosen: fn(usize) -> bool) {
    let labels = fs::read_to_string(repository().join("tests/corpus/labels.tsv")).unwrap();
    let rows = labels.lines().filter(|row| row.split('\t').next().unwrap().ends_with(extension));
    let rows: Vec<_> = rows.enumerate().filter(|(number, _)| is_chosen(*number)).collect();
    let disagreements: String = rows.iter().filter_map(|(_, row)| disagreement(row)).collect();
    assert!(!rows.is_empty() && disagreements.is_empty(), "{disagreements}");
}

/// A module for each language, so that `.ci/versions` can grade one language on another toolchain.
macro_rules! languages {
    ($($language:ident: $extension:literal $command:literal),+) => {
        $(mod $language {
            #[test]
            fn every_fourth_program_is_graded_as_labelled() {
                super::needs!($command);
                super::grade_rows($extension, |number| number % 4 == 0);
            }

            #[test]
            #[ignore = "slow; .ci/run includes it"]
            fn the_other_programs_are_graded_as_labelled() {
                super::needs!($command);
                super::grade_rows($extension, |number| number % 4 != 0);
            }
        })+
    };
}

languages!(
    python: ".py" "python3",
    c: ".c" "gcc",
    cpp: ".cpp" "g++",
    java: ".java" "javac",
    javascript: ".js" "node",
    rust: ".rs" "rustc"
);

/// The students of each common mistake that several share.
fn shared_mistakes(folder: &Folder) -> BTreeSet<Vec<String>> {
    let (page, rows) = (folder.read("out/index.html"), folder.grades());
    let places = page.split("data-mistake data-only=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
    let groups = places.map(|places| serde_json::from_str::<Vec<usize>>(places).unwrap());
    let names = |places: Vec<usize>| places.iter().map(|&place| rows[place]["student"].clone()).collect();
    groups.filter(|places| places.len() > 1).map(names).collect()
}

#[test]
fn a_common_mistake_holds_only_programs_with_the_same_fault() {
    needs!("python3");
    for (exercise, source, programs) in [
        ("mariokart", "tests/corpus/mariokart", &["s05", "s11", "s14", "s17", "s18"][..]),
        ("pacman", "tests/corpus/pacman", &["s02", "s06", "s11", "s20", "s21"]),
        ("examples/guess", "examples/guess/submissions", &["constant", "never_20"]),
    ] {
        let folder = Folder::new();
        let read = |name: &str| fs::read(repository().join(format!("{source}/{name}.py"))).unwrap();
        programs.iter().for_each(|name| _ = folder.write(format!("class/{name}.py"), read(name)));
        folder.write("class/twin.py", read(programs[0]));
        let exercise = if exercise.contains('/') { repository().join(exercise) } else { exercise.into() };

        folder.grader(&["class", "class", "--exercise", exercise.to_str().unwrap(), "--out", "out"]).exits(0);

        assert_eq!(shared_mistakes(&folder), [vec![programs[0].into(), "twin".into()]].into());
    }
}

#[test]
fn wrong_numbers_in_own_words_are_one_mistake_only_if_they_are_equal() {
    needs!("python3");
    let folder = crate::own_words::exercise("print('Area:', int(input()) ** 2)", &["3", "5", "7"], "");
    let programs = [
        ("a.py", "print('The area is', int(input()) * 2)"),
        ("b.py", "print('area =', int(input()) * 2.0)"),
        ("c.py", "print('The area is', int(input()) * 4)"),
    ];
    folder.write_all("class", &programs);
    folder.class("class", &[]).exits(0);
    assert_eq!(shared_mistakes(&folder), [vec!["a".into(), "b".into()]].into());
}
