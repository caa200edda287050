//! When several files could each be the program, no point hangs on the guess.

use crate::classroom::{DOUBLING, RIGHT, SQUARES, doubling};
use crate::support::{Folder, Run, needs};

const TEMPLATE: &str = "if __name__ == '__main__':\n    print('Hi')\n";

fn hand_in(folder: &Folder, files: &[(&str, &str)]) -> Run {
    folder.write_all("work", files);
    folder.grader(&["run", "work", "--exercise", "exercise"])
}

#[test]
fn the_best_program_is_graded_and_named() {
    for (wrong, right) in [
        ("main.py", "lab2.py"),
        ("hw.py", "hw_fixed.py"),
        ("b.py", "a.py"),
        ("main.py", "test.py"),
        ("a.py", "new/a.py"),
    ] {
        hand_in(&doubling(), &[(wrong, SQUARES), (right, RIGHT)]).exits(0).says(&format!("`{right}` was graded"));
    }
    hand_in(&doubling(), &[("main.py", TEMPLATE), ("lab.py", SQUARES)])
        .exits(1)
        .says("`lab.py` was graded")
        .says("1 of 4");
}

#[test]
fn each_program_is_built_in_its_own_language() {
    needs!("gcc");
    let c = "#include <stdio.h>\nint main(void) { long n; scanf(\"%ld\", &n); printf(\"%ld\\n\", 2 * n); }\n";
    let files = [("main.c", "int main(void) { return 0; }"), ("main.py", TEMPLATE), ("lab.c", c)];
    hand_in(&doubling(), &files).exits(0).says("`lab.c` was graded");
}

#[test]
fn a_class_and_a_single_case_get_the_same_choice() {
    let folder = doubling();
    folder.write_all("class/one", &[("main.py", TEMPLATE), ("lab2.py", RIGHT)]);
    folder.write_all("class/two", &[("main.py", RIGHT), ("scratch.py", TEMPLATE)]);
    for _ in ["graded", "reused"] {
        folder.class("class", &[]).exits(0);
        assert_eq!(folder.scores(), ["one=4", "two=4"]);
        assert!(folder.row("one")["reason"].starts_with("`lab2.py` was graded"));
        assert_eq!(folder.row("two")["reason"], "");
    }
    folder.grader(&["run", "class/one", "-e", "exercise", "--case", "five"]).exits(0).says("`lab2.py` was graded");
}

#[test]
fn a_prescribed_name_a_part_and_an_earlier_copy_are_no_guess() {
    let prescribed = Folder::with_cases(&format!("entry = 'main.py'\n{DOUBLING}"));
    hand_in(&prescribed, &[("main.py", SQUARES), ("lab.py", RIGHT)]).exits(1);
    hand_in(&doubling(), &[("main.py", "import lab\nprint(1 / 0)\n"), ("lab.py", RIGHT)]).exits(1);
    hand_in(&doubling(), &[("hw.py", RIGHT), ("hw (1).py", SQUARES)]).exits(1).says("the latest copy");
}

#[test]
fn a_rule_about_the_source_looks_at_the_graded_program_alone() {
    let cases = format!("{DOUBLING}\n[[case]]\nname = 'rule'\nsource = {{ avoids.call = 'eval' }}\n");
    let evaluates = "print(eval(input()) * 2)\n";
    hand_in(&Folder::with_cases(&cases), &[("hw.py", evaluates), ("hw_fixed.py", RIGHT)]).exits(0);
    hand_in(&Folder::with_cases(&cases), &[("hw.py", evaluates), ("main.py", "__import__('hw')\n")]).exits(1);
}

#[test]
fn only_a_few_are_tried() {
    let folder = doubling();
    (1..=6).for_each(|number| drop(folder.write(format!("work/try{number}.py"), format!("print({number})\n"))));
    hand_in(&folder, &[]).exits(2).says("several programs, `try1.py`, `try2.py`");
    hand_in(&folder, &[("main.py", SQUARES)]).exits(1).says("Not tried: `try5.py`, `try6.py`.");
}
