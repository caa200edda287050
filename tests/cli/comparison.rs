//! What is forgiven by default, and what each comparison option changes.

use crate::support::{Folder, needs};

/// Checks each output against one case, through a program that prints it after reading a line.
#[track_caller]
fn check(compare: &str, expected: &str, accepted: &[&str], refused: &[&str]) {
    needs!("python3");
    let folder = Folder::with_cases(&format!(
        "[[case]]\nname = 'a'\nstdin = 'go'\nstdout = {expected:?}\ncompare = {{ {compare} }}"
    ));
    for (outputs, code) in [(accepted, 0), (refused, 1)] {
        for output in outputs {
            let run =
                folder.report("main.py", &format!("input('Ready? ')\nprint({}, end='')", serde_json::json!(output)));
            assert_eq!(run.code, Some(code), "{output:?}\n{}{}", run.stdout, run.stderr);
        }
    }
}

#[test]
fn default_forgives_only_what_cannot_be_seen() {
    let accepted = ["4 8 \r\nok\r\n", "\n\n4 8\nok", "\x1b[32m4 8\x1b[0m\nok\n", "...\r4 8\nok\n"];
    check("", "4 8\nok\n", &accepted, &["4  8\nok\n", " 4 8\nok\n", "4 8\n\nok\n", "4 8\nOK\n", "4 8 ok\n", ""]);
    check("", "café\n", &["cafe\u{301}\n"], &["cafe\n"]);
}

#[test]
fn exact_forgives_no_space_or_line_ending() {
    check("exact = true", "4 8\n", &["4 8\n"], &["4 8 \r\n", "4 8\r\n", "4 8", "\n4 8\n", "4 8\n\n"]);
}

#[test]
fn pinned_prompts_are_compared() {
    check("pin_prompts = true", "Ready? yes\n", &["yes\n"], &["no\n"]);
    check("pin_prompts = true", "Set? yes\n", &[], &["yes\n"]);
}

#[test]
fn case_and_spacing_can_be_ignored() {
    check("ignore_case = true", "Été chaud\n", &["éTÉ CHAUD\n"], &["ete chaud\n"]);
    check("ignore_blank_lines = true", "a b\n\nc\n", &["a b\nc", "a b\n \n\nc\n"], &["a\nb\nc\n"]);
    check("tokens = true", "1 2 three\n", &["1\n  2\tthree"], &["12 three\n", "1 2\n", "1 2 three 4\n", "1 2 Three\n"]);
}

#[test]
fn numbers_can_have_a_tolerance() {
    let refused = ["Area: $3.16.\n", "Area: $-3.14.\n", "Size: $3.14.\n", "Area: $nan.\n"];
    check("absolute_tolerance = 0.01", "Area: $3.14.\n", &["Area: $3.15.\n", "Area: $3.141592.\n"], &refused);
    check(
        "relative_tolerance = 0.001, tokens = true",
        "1000 0\n",
        &["1.0005e3 0.0"],
        &["1002 0", "1000 0.0001", "1000x 0"],
    );
}

#[test]
fn lines_can_come_in_any_order() {
    check("any_order = true", "a\nb\nb\n", &["b\na\nb\n"], &["a\nb\n", "a\na\nb\n", "a\nb\nb\nc\n"]);
    check("any_order = true, absolute_tolerance = 0.1", "9.99\n2\n", &["2.0\n10\n"], &["2\n11\n"]);
    check("any_order = true, absolute_tolerance = 0.1", "1.01 b\n1.02 a\n", &["1.0 a\n1.0 b\n"], &["1.0 a\n1.0 a\n"]);
}

#[test]
fn regular_expression_must_cover_the_whole_answer() {
    check(
        "regex = true",
        "Took \\d+ s|Done\n",
        &["Took 12 s\n", "Done"],
        &["Took 12 s!\n", "Not Done\n", "Done\nDone\n"],
    );
}

#[test]
fn masks_and_selections_narrow_what_counts() {
    check(r"mask = ['\d+ s']", "Won in 5 s\n", &["Won in 71 s\n"], &["Lost in 5 s\n", "Won in\n"]);
    check(
        r"select = '(\d+) is largest'",
        "7 is largest",
        &["So 7 is largest, I say\n"],
        &["7 is largest\n3 is largest\n"],
    );
}

#[test]
fn checker_decides_and_its_crash_is_no_grade() {
    needs!("python3");
    let folder = Folder::with_cases("[[case]]\nname = 'a'\nstdin = '12'\ncompare = { checker = 'check.py' }");
    let checker = "import sys\nn, factor = int(open(sys.argv[1]).read()), int(sys.stdin.read())\n\
                   if n % factor:\n    print(factor, 'is no factor')\n    sys.exit(1)";
    folder.write("exercise/check.py", checker);
    folder.report("main.py", "input('n? ')\nprint(4)").exits(0);
    folder.report("main.py", "input('n? ')\nprint(5)").exits(1).says("5 is no factor");
    folder.report("main.py", "input('n? ')\nprint(0)").exits(2).says("checker").says("ZeroDivisionError");
}

#[test]
fn interactive_checker_talks_with_the_program() {
    needs!("python3");
    let folder =
        Folder::with_cases("[[case]]\nname = 'a'\nstdin = '3'\ncompare = { checker = 'check.py', interactive = true }");
    let checker = "import sys\nsecret = open(sys.argv[1]).read().strip()\nfor _ in range(4):\n    \
                   if sys.stdin.readline().strip() == secret:\n        print('yes')\n        sys.exit(0)\n    print('no')\n\
                   open(sys.argv[3] + 'judgemessage.txt', 'w').write('Too many guesses.')\nsys.exit(1)";
    folder.write("exercise/check.py", checker);
    let guesser =
        |guesses: &str| format!("for n in {guesses}:\n    print(n)\n    if input() == 'yes':\n        break\n");
    folder.report("main.py", &guesser("range(9)")).exits(0);
    folder.report("main.py", &guesser("range(4, 20)")).exits(1).says("Too many guesses.").says("| 6 | [no]");
    folder.report("main.py", &(guesser("range(9)") + "1 / 0")).exits(1).says("ZeroDivisionError");
    folder.report("main.py", "input()").exits(1);
}

#[test]
fn byte_that_is_not_text_is_an_ordinary_mismatch() {
    needs!("gcc");
    let folder =
        Folder::with_cases("[[case]]\nname = 'a'\nstdout = 'Total: 5'\n[[case]]\nname = 'b'\nstdout = 'Total: 6'");
    let program = "#include <stdio.h>\nint main(void) { printf(\"Total: %c\\n\", 0xE9); return 0; }";
    folder.report("byte.c", program).exits(1).says("Total: \\xE9");
    assert_eq!(folder.grade("byte.c", program).statuses(), ["fail", "fail"]);
}

#[test]
fn exit_status_counts_unless_the_case_frees_it() {
    needs!("gcc");
    let case = |name, setting| format!("[[case]]\nname = '{name}'\nstdout = '5'\n{setting}\n");
    let folder = Folder::with_cases(
        &[case("usual", ""), case("any", "exit_status = 'any'"), case("three", "exit_status = 3")].concat(),
    );
    let program = "#include <stdio.h>\nint main(void) { puts(\"5\"); return 3; }";
    assert_eq!(folder.grade("three.c", program).statuses(), ["fail", "pass", "pass"]);
    folder.report("three.c", program).says("The output was right").says("exit status 3").says("The exit status is");
}

#[test]
fn crash_fails_even_when_any_status_will_do() {
    needs!("python3");
    let folder = Folder::with_cases("[[case]]\nname = 'a'\nstdout = '5'\nexit_status = 'any'");
    folder.report("main.py", "print(5)\nprint(1 / 0)").exits(1).says("ZeroDivisionError").says("main.py, line 2");
}

#[test]
fn arguments_files_and_standard_error_are_part_of_a_case() {
    needs!("python3");
    let folder = Folder::with_cases(
        "[[case]]\nname = 'a'\nargs = ['in.txt']\nfiles = { 'in.txt' = 'hi' }\nstderr = 'copied'\nexpected_files = { 'out.txt' = 'HI' }",
    );
    let program =
        "import sys\nopen('out.txt', 'w').write(open(sys.argv[1]).read().upper())\nprint('copied', file=sys.stderr)";
    folder.report("main.py", program).exits(0);
    folder.report("main.py", &program.replace("upper", "lower")).exits(1).says("In the file `out.txt`");
    folder
        .report("main.py", &program.replace("out.txt", "other.txt"))
        .exits(1)
        .says("did not write the file `out.txt`");
    folder.report("main.py", &program.replace("copied", "done")).exits(1).says("In standard error");
}

#[test]
fn colours_and_locale_of_the_teachers_shell_do_not_matter() {
    needs!("node", "javac");
    let folder = Folder::with_cases("[[case]]\nname = 'a'\nstdout = ['42', '21 °C']");
    folder.write("a.js", "console.log(6 * 7); console.log('21 °C');");
    let java = r#"public class TipJar { public static void main(String[] a) { System.out.println("42\n21 °C"); } }"#;
    folder.write("hw2.java", java);
    folder.write("Shop.java", format!("package week3.shop;\n{}", java.replace("TipJar", "Shop")));
    for name in ["a.js", "hw2.java", "Shop.java"] {
        let mut command = folder.command();
        command.args(["run", name, "--exercise", "exercise"]).env("FORCE_COLOR", "1").env("LC_ALL", "C");
        crate::support::Run::of(&mut command).exits(0);
    }
}
