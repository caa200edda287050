//! Assignments of several parts.

use crate::classroom::{RIGHT, SQUARES, zip};
use crate::support::{Folder, needs, repository};

const NEGATES: &str = "print(-int(input()))\n";

/// `double` is worth 4, and `negate` 6.
pub fn two_parts(more: &str) -> Folder {
    let parts = "[[part]]\nexercise = 'double'\npoints = 4\n[[part]]\nexercise = 'negate'\npoints = 6\n";
    let folder = Folder::with_cases(&format!("{parts}{more}"));
    for (name, reference, answers) in [("double", RIGHT, [4, 10, 14]), ("negate", NEGATES, [-2, -5, -7])] {
        let case =
            |(n, answer)| format!("[[case]]\nname = '{n}'\nstdin = '{n}'\nstdout = '{answer}'\nhidden = {}\n", n == 7);
        let cases: String = [2, 5, 7].into_iter().zip(answers).map(case).collect();
        folder.write(format!("exercise/{name}/exercise.toml"), format!("reference = 'model.py'\n{cases}"));
        folder.write(format!("exercise/{name}/model.py"), reference);
    }
    folder
}

#[test]
fn each_part_finds_its_own_file() {
    needs!("python3", "gcc");
    let folder = two_parts("");
    let in_c = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", -n); }";
    let with_helper = "from tools import twice\nprint(twice(int(input())))";
    folder.write_all("class/named", &[("my_double.py", RIGHT), ("Negate.c", in_c)]);
    folder.write_all(
        "class/unnamed",
        &[("a.py", NEGATES), ("b.py", with_helper), ("tools.py", "twice = lambda n: 2 * n")],
    );
    folder.write_all("class/folders", &[("q1/main.py", RIGHT), ("q2/main.py", NEGATES)]);
    folder.write_all("class/wrong", &[("a.py", NEGATES), ("b.py", SQUARES)]);
    folder.write("class/zipped.zip", zip([("week/double.py", RIGHT), ("week/negate.py", NEGATES)]));
    folder.write("class/half/negate.py", NEGATES);

    folder.class("class", &[]).exits(0);

    assert_eq!(folder.scores(), ["folders=10", "half=6", "named=10", "unnamed=10", "wrong=7.33", "zipped=10"]);
    assert_eq!([&folder.row("half")["double"], &folder.row("half")["negate"]], ["0", "6"]);
    assert!(folder.read("out/feedback/half.html").contains("No program was found for <code>double</code>"));
    for page in ["out/feedback/half.html", "out/index.html"] {
        assert!(folder.read(page).contains("<b>double</b> <span class=\"quiet\">0 of 4</span>"), "{page}");
    }
    assert!(folder.read("out/index.html").contains("fails “double” ·"));
    assert!(folder.row("wrong")["reason"].contains("`b.py` was graded as `double`"));
}

#[test]
fn a_missing_part_is_named_and_one_file_may_hold_several() {
    needs!("python3");
    let folder = two_parts("");
    folder.report("main.py", NEGATES).exits(1).says("No program was found for `double`").says("Score: 6 of 10");

    let folder = Folder::with_cases("[[part]]\nexercise = 'one'\n[[part]]\nexercise = 'two'");
    for name in ["one", "two"] {
        folder.write(
            format!("exercise/{name}/exercise.toml"),
            format!("[[case]]\nname = 'a'\ncall.function = '{name}'\nreturns = 1"),
        );
    }
    folder.report("work.py", "def one(): return 1\ndef two(): return 1").exits(0);
    folder.report("work.py", "def one(): return 1\ndef two(): return 2").exits(1).says("two: a").says("Score: 1 of 2");
}

#[test]
fn the_platforms_formats_bundles_and_check_take_an_assignment() {
    needs!("python3");
    let folder = two_parts("");
    folder.write_all("work", &[("double.py", SQUARES), ("negate.py", NEGATES)]);
    let run = |more: &[&str]| folder.grader(&[&["run", "work", "--exercise"], more].concat());
    assert_eq!(run(&["exercise", "--format", "gradescope"]).json()["score"], 7.33);
    run(&["exercise", "--format", "junit"]).exits(1).says("double: 5");
    run(&["exercise", "--case", "negate: 5"]).exits(0).says("1 of 1 case");
    folder.grader(&["check", "exercise"]).exits(0).says("Part negate:");
    folder.grader(&["bundle", "exercise", "--out", "copy"]).exits(0).says("with 4 cases. Hidden cases left out: 2");
    assert!(!folder.read("copy/1-double/exercise.toml").contains("14"));
    run(&["copy"]).exits(1).says("double: 5");
    folder.grader(&["bundle", "exercise", "--gradescope"]).exits(0).says("points to 10");
}

#[test]
fn a_change_to_a_part_has_the_class_graded_again_and_its_reference_goes_first() {
    needs!("python3");
    let folder = two_parts("");
    folder.write_all("class/a", &[("double.py", RIGHT), ("negate.py", NEGATES)]);
    folder.class("class", &[]).exits(0);
    folder.class("class", &[]).exits(0).says("1 unchanged");
    folder.write("exercise/negate/model.py", RIGHT);
    folder.class("class", &[]).exits(2).says("the reference does not pass");
}

#[test]
fn mistakes_in_an_assignment_are_named() {
    for (more, said) in [
        ("[[part]]\nexercise = 'double'", "does not tell this part from the others"),
        ("[[part]]\nexercise = '.'", "a part cannot have parts of its own"),
        ("[[part]]\nexercise = 'nowhere'", "no such folder"),
        ("[[case]]\nname = 'a'\nstdout = ''", "an assignment of parts cannot have `case`"),
        ("[[requirement]]\nname = 'style'\npoints = 2", "add `manual = true`"),
        ("[[requirement]]\nname = 'style'\nmanual = true", "needs `points`"),
        ("[late]\ndue = 'Monday'\npercent_per_day = 5", "is not a date"),
    ] {
        two_parts(more).report("main.py", RIGHT).exits(2).says(said);
    }
    two_parts("").grader(&["generate", "exercise"]).exits(2).says("name one of its parts");
}

#[test]
fn the_example_joins_the_bundled_exercises() {
    needs!("python3");
    let (folder, read) = (Folder::new(), |path| std::fs::read(repository().join(path)).unwrap());
    folder.write("work/one.py", read("examples/pacman.py"));
    folder.write("work/two.py", read("examples/mariokart.py"));
    folder.write("work/notes.py", "# To do: the game.\n# One.\n# Two.\n# Three.\nprint('Welcome! Nothing here yet.')");
    let run = folder.grader(&["run", "work", "--exercise", repository().join("examples/week").to_str().unwrap()]);
    run.exits(1).says("No program was found for `middle-earth`").says("Score: 20 of 45, and 5 more pending");
}

#[test]
fn a_misleading_name_costs_nothing_and_a_part_that_is_no_program_is_shown() {
    needs!("python3");
    let folder = two_parts("");
    folder.write_all("class/prefixed", &[("negate_1.py", RIGHT), ("negate_2.py", NEGATES)]);
    folder.write_all("class/swapped", &[("negate.py", RIGHT), ("double.py", NEGATES)]);
    folder.write_all("class/text", &[("double.py", RIGHT), ("negate.txt", "print(minus it)")]);
    folder.class("class", &[]).exits(3);
    assert_eq!(folder.scores(), ["prefixed=10", "swapped=10", "text="]);
    let page = folder.read("out/feedback/text.html");
    assert!(page.contains("<code>negate.txt</code> is no source file") && page.contains("print(minus it)"), "{page}");
    assert!(!folder.path().join("out/source/text/negate.txt").exists());
}
