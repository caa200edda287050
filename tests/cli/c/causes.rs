//! A failure is traced to its cause and its line.

use std::os::unix::fs::PermissionsExt;

use super::{C_HEADERS, DOUBLING, GCC, compilers, diagnosis, grade, on_path};
use crate::support::{Folder, Run, needs};

/// A program that should double a number, and words that its diagnosis must hold. `// here` marks the line to show.
type Faulty = (&'static str, &'static str, &'static str);

#[rustfmt::skip]
const WRONG_ANSWERS: &[Faulty] = &[
    ("total.c", "int main() { int n, total; scanf(\"%d\", &n); // here\nfor (int i = 0; i < n; i++) total += 2;\nprintf(\"%d\", total); }", "`total`"),
    ("counts.c", "int main() { int n; scanf(\"%d\", &n);\nint counts[10]; // here\nfor (int i = 0; i < 2 * n; i++) counts[n]++;\nprintf(\"%d\", counts[n]); }", "`counts`"),
    ("heap.c", "int main() { int n; scanf(\"%d\", &n);\nint *sums = malloc(n * sizeof(int)); // here\nfor (int i = 0; i < n; i++) sums[i] += 2 * n;\nprintf(\"%d\", sums[n - 1]); }", "`sums`"),
    ("return.c", "int twice(int n) { // here\nif (n < 0) return 0;\nprintf(\"%s\", \"\"); }\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }", "without a `return`"),
    ("format.c", "int main() { double x = 0;\nscanf(\"%f\", &x); // here\nprintf(\"%.0f\", 2 * x); }", "`%lf` for a double"),
    ("index.c", "int main() { int n, sum = 1, twos[4] = {2, 2, 2, 2}; scanf(\"%d\", &n);\nfor (int i = 0; i <= n; i++) sum += twos[i] & 2; // here\nprintf(\"%d\", sum); }", "outside an array"),
    ("helper.cpp", "int twice(int n) { int sum; // here\nwhile (n--) sum += 2;\nreturn sum; }\nint main() { int n; cin >> n; cout << twice(n); }", "`sum`"),
    ("vector.cpp", "int main() { int n; cin >> n; vector<int> twos(n, 2); int sum = 1;\nfor (int i = 1; i <= n; i++) sum += twos[i] & 2; // here\ncout << sum; }", "outside its vector"),
];

#[rustfmt::skip]
const CRASHES: &[Faulty] = &[
    ("scanf.c", "int main() { int n = 0;\nscanf(\"%d\", n); // here\nprintf(\"%d\", 2 * n); }", "Put `&` before"),
    ("pointer.c", "int main() { int *answer;\nscanf(\"%d\", answer); // here\nprintf(\"%d\", 2 * *answer); }", "`answer`"),
    ("null.c", "struct node { int value; struct node *next; };\nint main() { struct node first = {0, NULL}; scanf(\"%d\", &first.value);\nprintf(\"%d\", first.next->value); // here\n}", "NULL"),
    ("divide.c", "int main() { int n; scanf(\"%d\", &n);\nprintf(\"%d\", 8 / (n - 4)); // here\n}", "by zero"),
    ("recursion.c", "int twice(int n) { return 2 + twice(n + 0); } // here\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }", "calling itself"),
    ("assert.c", "int main() { int n; scanf(\"%d\", &n);\nassert(n > 10); // here\n}", "`assert` was false"),
    ("slot.c", "int main() { int n, slot, table[5] = {0}; scanf(\"%d\", &n);\ntable[slot] = 2 * n; // here\nprintf(\"%d\", table[0]); }", "`slot`"),
    ("at.cpp", "int main() { string word; cin >> word;\ncout << word.at(3); // here\n}", "out_of_range"),
];

/// Only a sanitizer's library finds these.
#[rustfmt::skip]
const MEMORY: &[Faulty] = &[
    ("copy.c", "int main() { char word[4]; int n; scanf(\"%d\", &n);\nsprintf(word, \"twice %d\", n); // here\nputs(word); }", "`word`"),
    ("block.c", "int main() { int n; scanf(\"%d\", &n); int *all = malloc(n);\nfor (int i = 0; i < n; i++) all[i] = i; // here\nprintf(\"%d\", all[n - 1]); }", "outside an array"),
    ("freed.c", "int main() { int *n = malloc(sizeof *n); scanf(\"%d\", n); free(n);\nprintf(\"%d\", 2 * *n + 1); // here\n}", "has been freed"),
    ("overflow.c", "int main() { int n; scanf(\"%d\", &n);\nint big = n * 2000000000; // here\nprintf(\"%d\", big / 1000000000); }", "too large for its type"),
    ("return.cpp", "int twice(int n) { // here\nif (n < 0) return 0;\ncout << \"\"; }\nint main() { int n; cin >> n; cout << twice(n); }", "without a `return`"),
];

/// Lists every program whose line or cause is missed.
#[track_caller]
fn assert_explained(programs: &[Faulty], grade: impl Fn(&str, &str) -> Run) {
    let missed = programs.iter().filter_map(|(name, code, words)| {
        let found = diagnosis(grade(name, code).exits(1), 0);
        let has_line = found["place"]["text"].as_str().is_some_and(|line| line.ends_with("// here"));
        (!has_line || !found.to_string().contains(words)).then(|| format!("{name}: {found}\n"))
    });
    let missed: String = missed.collect();
    assert!(missed.is_empty(), "{missed}");
}

#[test]
fn a_wrong_answer_gets_its_cause() {
    for compiler in compilers() {
        let folder = Folder::with_cases(DOUBLING);
        assert_explained(WRONG_ANSWERS, |name, code| compiler.grade(&folder, name, code));
    }
}

#[test]
fn a_crash_gets_its_line() {
    for compiler in compilers() {
        let folder = Folder::with_cases(DOUBLING);
        assert_explained(CRASHES, |name, code| compiler.grade(&folder, name, code));
    }
}

#[test]
fn misused_memory_and_overflow_get_their_line() {
    for compiler in compilers() {
        let folder = Folder::with_cases(DOUBLING);
        assert_explained(MEMORY, |name, code| compiler.grade(&folder, name, code));
    }
}

/// The grader, with a `gcc` and a `g++` that run these lines of shell first.
fn with_wrapped_gcc(folder: &Folder, first: &str) -> std::process::Command {
    for name in ["gcc", "g++"] {
        let script = format!("#!/bin/sh\n{first}\nexec {} \"$@\"\n", on_path(name).display());
        let wrapper = folder.write(format!("tools/bin/{name}"), script);
        std::fs::set_permissions(wrapper, PermissionsExt::from_mode(0o755)).unwrap();
    }
    let mut command = folder.command();
    command.env("PATH", format!("{}:/usr/bin:/bin", folder.path().join("tools/bin").display()));
    command
}

#[test]
fn without_a_sanitizer_library_crashes_still_get_their_line() {
    needs!("gcc", "g++", "addr2line");
    let folder = Folder::with_cases(DOUBLING);
    let lacking = "case \"$*\" in *-fsanitize=address*) echo 'ld: cannot find -lasan'; exit 1;; esac";
    let programs = [CRASHES, WRONG_ANSWERS].concat();
    assert_explained(&programs, |name, code| grade(with_wrapped_gcc(&folder, lacking), &folder, name, code));
}

#[test]
fn a_second_build_that_fails_changes_nothing() {
    needs!("gcc", "g++");
    let folder = Folder::with_cases(DOUBLING);
    let (name, code, _) = CRASHES[0];
    let grader = with_wrapped_gcc(&folder, "case \"$*\" in *-gdwarf*) exit 1;; esac");
    let run = grade(grader, &folder, name, code);
    assert!(diagnosis(run.exits(1).says("segmentation fault"), 0).is_null());
}

#[test]
fn a_plain_mistake_is_not_put_down_to_a_harmless_warning() {
    let code = "int greet() { printf(\"%d\", strlen(\"\")); }\nint main() { int n, sign; char word[9];\n\
                scanf(\"%s\", &word); n = atoi(word); if (n > 0) sign = 1; if (n < 0) sign = -1;\n\
                greet(); printf(\"%d\", 3 * n * sign); }";
    for compiler in compilers() {
        let found = diagnosis(compiler.grade(&Folder::with_cases(DOUBLING), "a.c", code).exits(1), 0);
        assert!(found.is_null(), "{compiler:?}: {found}");
    }
}

const TWO_CRASHES: &str =
    "int main() { int n, *nowhere = NULL; scanf(\"%d\", &n);\nif (n % 2) *nowhere = 1;\n*nowhere = 2; }";

fn cases(inputs: &[(u32, bool)]) -> Folder {
    let case = |(n, hidden): &(u32, bool)| {
        format!("[[case]]\nname = 'c{n}'\nstdin = '{n}'\nstdout = '1'\nhidden = {hidden}\n")
    };
    Folder::with_cases(&inputs.iter().map(case).collect::<String>())
}

#[test]
fn crashes_at_two_lines_are_two_mistakes() {
    needs!("gcc", "g++");
    let run = GCC.grade(&cases(&[(1, false), (2, false), (3, false), (4, false)]), "a.c", TWO_CRASHES);
    assert_eq!([0, 1, 2, 3].map(|case| diagnosis(&run, case)["place"]["line"].clone()), [6, 7, 6, 7]);
}

#[test]
fn a_hidden_case_shows_its_cause_only_to_the_instructor() {
    needs!("gcc", "g++");
    let folder = cases(&[(7771, true), (2, false)]);
    let code =
        "int main() { int n, table[5] = {0}; scanf(\"%d\", &n);\nif (n > 9) n = table[n / 1111];\nputs(\"0\"); }";
    GCC.grade(&folder, "class/a.c", code).exits(1).never_says("bounds").never_says("table");

    folder.grader(&["class", "class", "--exercise", "exercise", "--out", "out"]);
    assert!(folder.read("out/results.json").contains("index 6 out of bounds"));
}

#[test]
fn the_cause_is_that_of_the_smallest_input() {
    needs!("gcc", "python3");
    let folder = Folder::with_cases(
        "reference = 'one.py'\n[[case]]\nname = 'any'\ngenerate = { count = 5, stdin = { int = [5, 30] } }\n",
    );
    folder.write("exercise/one.py", "input()\nprint(1)");
    let code = "int main() { int n, table[5] = {0}; scanf(\"%d\", &n);\nprintf(\"%d\", 2 | table[n]); }";
    folder.report("a.c", &[C_HEADERS, code].concat()).exits(1).says("Input 5 Expected").says("index 5 out of bounds");
}

#[test]
fn a_crash_in_a_game_gets_its_line() {
    needs!("gcc");
    let folder = Folder::new();
    let code = "int main() { char line[99], *nowhere = NULL; puts(\"Press enter to start\"); fgets(line, 99, stdin);\n\
                *nowhere = line[0];\n}";
    folder.write("game.c", [C_HEADERS, code].concat());
    folder
        .grader(&["run", "game.c", "--exercise", "middle-earth"])
        .exits(1)
        .says("game.c, line 6 | *nowhere = line[0];");
}

#[test]
fn a_crash_in_a_conversation_gets_its_line() {
    needs!("gcc", "python3");
    let folder = Folder::with_cases("[[case]]\nname = 'a'\ncompare = { checker = 'ask.py', interactive = true }");
    folder.write("exercise/ask.py", "input()\nprint(0)\ninput()");
    let code = "int main() { int n = 1; puts(\"ready\"); scanf(\"%d\", &n);\nprintf(\"%d\", 8 / n); }";
    folder.report("a.c", &[C_HEADERS, code].concat()).exits(1).says("a.c, line 6").says("division by zero");
}
