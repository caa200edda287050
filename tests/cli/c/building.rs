//! What is accepted, under whose flags, and that runs repeat.

use super::{DOUBLING, GCC, compilers, diagnosis};
use crate::support::{Folder, needs, skip};

const DOUBLE: &str =
    "int main(void) { int n; if (scanf(\"%d\", &n) != 1) return 1; printf(\"%d\\n\", 2 * n); return 0; }\n";

fn with_flags(flags: &str) -> Folder {
    Folder::with_cases(&format!("flags = {{ c = [{flags}], cpp = [{flags}] }}\n{DOUBLING}"))
}

#[test]
fn memory_that_was_never_set_is_never_zero() {
    let programs = [
        (
            "a.c",
            "int zero(void) { int n; return n; }\nint clear(void) { int n = 0; return n; }\n\
                 int main() { int n; scanf(\"%d\", &n); clear(); printf(\"%d\", zero() + 2 * n); }",
        ),
        ("a.c", "int main() { int n, *zero = malloc(40); scanf(\"%d\", &n); printf(\"%d\", zero[5] + 2 * n); }"),
        ("a.cpp", "int main() { int n, *zero = new int[10]; cin >> n; cout << zero[5] + 2 * n; }"),
    ];
    for compiler in compilers() {
        let folder = Folder::with_cases(DOUBLING);
        programs.iter().for_each(|(name, code)| _ = compiler.grade(&folder, name, code).exits(1));
    }
}

#[test]
fn addresses_are_the_same_on_every_run() {
    needs!("gcc", "g++", "python3", "setarch");
    if !std::process::Command::new("setarch").args(["-R", "true"]).status().unwrap().success() {
        skip("this machine does not let addresses be fixed");
        return;
    }
    let folder = Folder::with_cases("[[case]]\nname = 'a'\nstdout = 'no address'");
    let c = "int main() { int n; printf(\"%p %p %p\", &n, malloc(1), main); }";
    assert_eq!(GCC.grade(&folder, "a.c", c).says("0x").stdout, GCC.grade(&folder, "a.c", c).stdout);
    // Python starts warm.
    let python = || folder.grade("a.py", "print(hex(id(None)))");
    assert_eq!(python().says("0x").stdout, python().stdout);
}

#[test]
fn filling_costs_a_correct_program_neither_time_nor_memory() {
    // Filled whole, each would take minutes, or more memory than the limit.
    let programs = [
        "int one(int n) { char room[4000000]; room[n] = 1; return room[n]; }\n\
         int main() { int n, sum = 0; scanf(\"%d\", &n); for (int i = 0; i < 2000000; i++) sum += one(n); printf(\"%d\", sum / 250000); }",
        "int one(int n) { char room[n * 1000000]; room[n] = 1; return room[n]; }\n\
         int main() { int n, sum = 0; scanf(\"%d\", &n); for (int i = 0; i < 2000000; i++) sum += one(n); printf(\"%d\", sum / 250000); }",
        "int main() { int n; scanf(\"%d\", &n); for (int i = 0; i < 2000000; i++) { int room[999999]; room[0] = n; n = room[0]; }\n\
         printf(\"%d\", 2 * n); }",
        "int main() { int *room = malloc(900000000); scanf(\"%d\", room); printf(\"%d\", 2 * *room); }",
    ];
    for compiler in compilers() {
        let folder = Folder::with_cases(DOUBLING);
        programs.iter().for_each(|code| _ = compiler.grade(&folder, "a.c", code).exits(0));
    }
}

#[test]
fn void_main_ends_well_unless_it_says_otherwise() {
    for compiler in compilers() {
        let folder = Folder::with_cases(DOUBLING);
        let program = |end| format!("void main() {{ int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); {end} }}");
        compiler.grade(&folder, "a.c", &program("")).exits(0);
        compiler.grade(&folder, "a.c", &program("exit(3);")).exits(1).says("exit status 3");
        compiler.grade(&folder, "a.c", &DOUBLE.replace("return 0", "return 3")).exits(1).says("exit status 3");
    }
}

#[test]
fn the_newest_and_an_older_standard_are_tried() {
    let newest = "int main() { string word; cin >> word; cout << (word.contains(\"4\") ? 8 : 0); }";
    let older = "int size;\nint main() { cin >> size; cout << 2 * size; }";
    for compiler in compilers() {
        let folder = Folder::with_cases(DOUBLING);
        compiler.grade(&folder, "a.cpp", newest).exits(0);
        compiler.grade(&folder, "a.cpp", older).exits(0);
        compiler.grade(&with_flags("'-std=c++17'"), "a.cpp", newest).exits(1).says("did not compile");
    }
}

#[test]
fn the_error_shown_is_from_the_standard_that_fits_best() {
    let code = "bool has(string word) { return word.starts_with(\"4\"); }\nint main() { cout << mistyped; }";
    for compiler in compilers() {
        compiler
            .grade(&Folder::with_cases(DOUBLING), "a.cpp", code)
            .exits(1)
            .says("mistyped")
            .never_says("starts_with");
    }
}

#[test]
fn the_exercises_warnings_count() {
    for compiler in compilers() {
        let folder = with_flags("'-Wall', '-Wextra', '-Wmissing-declarations', '-pedantic', '-Werror'");
        for name in ["a.c", "a.cpp"] {
            compiler.grade(&folder, name, DOUBLE).exits(0);
        }
        let unused = DOUBLE.replace("int n;", "int n, spare;");
        compiler.grade(&folder, "a.c", &unused).exits(1).says("spare").says("counts the compiler's warnings");
        let unset = DOUBLE.replace("int n;", "int n, spare; if (spare) return 0;");
        compiler.grade(&folder, "a.c", &unset).exits(1).says("did not compile").says("spare");
        // A later standard would take this without a warning.
        compiler.grade(&folder, "a.c", &DOUBLE.replace("2 * n", "0b10 * n")).exits(1).says("did not compile");
        compiler.grade(&with_flags("'-Wall'"), "a.c", &unused).exits(0);
    }
}

#[test]
fn the_graders_own_additions_suit_any_flags() {
    let choices = ["'-ansi', '-pedantic-errors'", "'-O2', '-flto'", "'-static'", "'-fsanitize=undefined'"];
    needs!("gcc", "g++");
    choices.iter().for_each(|flags| _ = GCC.grade(&with_flags(flags), "a.c", DOUBLE).exits(0));
}

#[test]
fn the_exercises_sanitizer_passes_sound_programs_and_stops_others() {
    let overrun = DOUBLE.replace("printf", "char *word = malloc(4);\nword[n] = 0;\nprintf");
    for compiler in compilers() {
        for steering in ["", "steer = true\n"] {
            let folder = Folder::with_cases(&format!("flags = {{ c = ['-fsanitize=address'] }}\n{steering}{DOUBLING}"));
            compiler.grade(&folder, "a.c", DOUBLE).exits(0);
            let found = diagnosis(compiler.grade(&folder, "a.c", &overrun).exits(1), 0);
            assert_eq!(found["place"]["text"], "word[n] = 0;", "{compiler:?}: {found}");
        }
    }
}

#[test]
fn a_sanitizer_does_not_lift_the_memory_limit() {
    needs!("gcc", "g++");
    let folder =
        Folder::with_cases(&format!("flags = {{ c = ['-fsanitize=address'] }}\nlimits.memory_mb = 64\n{DOUBLING}"));
    let code = "int main() { for (int i = 0; i < 500; i++) memset(malloc(1 << 20), 1, 1 << 20); system(\"sleep 2\"); }";
    GCC.grade(&folder, "a.c", code).exits(1).says("more than 64 MB");
}
