//! Prompts are free, and answers are not.

use crate::support::{Folder, needs};

const DOUBLE: &str = r#"
[[case]]
name = "double"
stdin = "6\n"
stdout = "12\n"
"#;

const CALCULATOR: &str = r#"
[[case]]
name = "three sums"
stdin = ["1", "1", "2", "1", "3", "4", "1", "5", "6", "2"]
stdout = ["Sum: 3", "Sum: 7", "Sum: 11", "Bye"]
"#;

/// A menu loop with these statements at its start, before each choice, and in place of each answer.
fn calculator(start: &str, menu: &str, answer: &str) -> String {
    format!(
        "{start}\nwhile True:\n    choice = {menu}\n    if choice == '2':\n        break\n    \
         a = int(input('First: '))\n    b = int(input('Second: '))\n    {answer}\nprint('Bye')\n"
    )
}

const MENU: &str = r"input('== Sums ==\n1. Add\n2. Quit\nChoice: ')";

#[track_caller]
fn all_exit(cases: &str, code: i32, programs: &[impl AsRef<str>]) {
    let folder = Folder::with_cases(cases);
    for program in programs {
        let run = folder.report("main.py", program.as_ref());
        assert_eq!(run.code, Some(code), "{}\n{}{}", program.as_ref(), run.stdout, run.stderr);
    }
}

#[test]
fn any_prompt_or_none_passes() {
    needs!("python3");
    all_exit(
        DOUBLE,
        0,
        &[
            "print(int(input()) * 2)",
            "print(int(input('Sides (3-12)? ')) * 2)",
            "print('Welcome!\\nFor example, 1 gives 2.\\nYour number')\nprint(int(input()) * 2)",
            "n = int(input('> '))\nprint()\nprint(n * 2)\nprint()",
            "import sys\nprint(int(sys.stdin.read()) * 2, end='')",
            "import sys\nprint('Number?', file=sys.stderr)\nprint(int(input()) * 2)\nprint('done', file=sys.stderr)",
        ],
    );
}

#[test]
fn expected_text_somewhere_in_the_output_does_not_pass() {
    needs!("python3");
    all_exit(
        DOUBLE,
        1,
        &[
            "input('Sides (3-12)? ')\nprint(0)",
            "input('Sides (3-12')",
            "print(12)\ninput()",
            "input()\nprint(120)",
            "input()\nprint('Result: 12')",
            "input()\nprint(11)\nprint(12)",
            "input()\nprint(12)\nprint(12)",
            "input()\nprint(12)\nprint('Goodbye')",
            "input()\nprint(12)\nprint(13)\ninput('Press enter to exit')",
            "input()\nprint(12)\nprint('It is even')\ninput('Press enter to exit')",
            "import sys\nfor line in sys.stdin:\n    print(12)\nprint('That was all')",
        ],
    );
}

#[test]
fn closing_key_press_costs_nothing() {
    needs!("python3", "gcc");
    all_exit(
        DOUBLE,
        0,
        &[
            "print(int(input()) * 2)\ninput('Press enter to exit')",
            "print(int(input('n: ')) * 2)\ninput()",
            "print(int(input()) * 2)\nprint('\\nPress enter to exit.')\ninput()",
            "print(int(input('Zahl: ')) * 2)\ninput('Fertig')\n",
        ],
    );
    let folder = Folder::with_cases(DOUBLE);
    let program = |ending: &str| {
        let start = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n);";
        format!("{start} printf(\"Press enter to exit\"); {ending} return 0; }}")
    };
    // The first takes the line break that `scanf` left, and so never waits.
    folder.report("once.c", &program("getchar();")).exits(0);
    folder.report("until.c", &program("getchar(); while (getchar() != '\\n');")).exits(0);
}

#[test]
fn last_line_needs_no_line_break() {
    needs!("python3", "node");
    let folder = Folder::with_cases(
        "[[case]]\nname = 'typed'\nstdin = 'Ada'\nstdout = 'Hi Ada'\n\
         [[case]]\nname = 'file'\nstdin = { file = 'name.txt' }\nstdout = 'Hi Ada'",
    );
    folder.write("exercise/name.txt", "Ada");
    folder.report("main.py", "print('Hi', input('Name: '))\ninput('Press enter')").exits(0);
    let program = "const lines = require('readline').createInterface(process.stdin, process.stdout);\n\
                   lines.question('Name: ', (name) => { console.log('Hi', name); lines.close(); });";
    folder.report("main.js", program).exits(0);
    // Typed text gets its Enter, and a file gains nothing.
    let counting = "import sys\nif len(sys.stdin.read()) == 3:\n    print('Hi Ada')";
    assert_eq!(folder.grade("main.py", counting).statuses(), ["fail", "pass"]);
}

#[test]
fn menus_may_be_printed_again_once_or_never() {
    needs!("python3");
    let sum = "print('Sum:', a + b)";
    all_exit(CALCULATOR, 0, &[
        calculator("", MENU, sum),
        calculator("print('Welcome')", MENU, "print(f'\\nSum: {a + b}\\n')"),
        calculator("print('1. Add\\n2. Quit')", "input('> ')", sum),
        calculator("turn = 0", "input(f'Round {turn}\\nAdd (1) or quit (2)? ')", "print('Sum:', a + b); turn += 1"),
        calculator("import os", &format!("(os.system('clear'), {MENU})[1]"), sum),
        calculator("import builtins\ninput = lambda text: (print(text), builtins.input())[1]", MENU, sum),
        calculator("import builtins\ninput = lambda text: builtins.input()", MENU, sum),
        calculator("import builtins\ninput = lambda text: builtins.input(text.strip(': ') + '\\n> ')", MENU, sum),
        "import sys\nn = list(map(int, sys.stdin))\nfor i in range(0, 9, 3):\n    print('Sum:', n[i + 1] + n[i + 2])\nprint('Bye')".into(),
    ]);
}

#[test]
fn extra_answer_in_a_menu_loop_fails() {
    needs!("python3");
    let mut programs = Vec::new();
    for menu in [MENU, "input('> ')", "input()", "(print('Add or quit'), input())[1]"] {
        for extra in ["print('Sum:', a + b)", "print('Product:', a * b)", "a == 3 and print('Invalid choice')"] {
            programs.push(calculator("print('Welcome')", menu, &format!("print('Sum:', a + b); {extra}")));
        }
        programs.push(calculator("", menu, "print('Adding'); print('Sum:', a + b)"));
    }
    all_exit(CALCULATOR, 1, &programs);
}

#[test]
fn wrong_answer_in_a_loop_is_shown_where_it_is() {
    needs!("python3");
    let folder = Folder::with_cases(CALCULATOR);
    let run = folder.report("main.py", &calculator("", MENU, "print('Sum:', a + b + (a == 3))"));
    run.exits(1).says("line 2, character 6").says("expected Sum: 7 got Sum: 8").says("| Second: [4] | Sum: 8 <-- here");
}

#[test]
fn loop_that_ignores_quit_wants_more_input() {
    needs!("python3");
    let folder = Folder::with_cases(CALCULATOR);
    let program = calculator("", MENU, "print('Sum:', a + b)").replace("break", "print('Bye'); continue");
    folder.report("main.py", &program).exits(1).says("asked for more input than this case has");
}

#[test]
fn extra_word_from_a_filter_without_prompts_fails() {
    needs!("python3");
    let cases = "[[case]]\nname = 'long words'\nstdin = ['cat', 'horse', 'dog']\nstdout = 'horse'";
    let filter = |length| {
        format!("import sys\nprint('Words, please')\nfor w in sys.stdin:\n    if len(w) > {length}: print(w, end='')")
    };
    all_exit(cases, 0, &[filter(4)]);
    all_exit(cases, 1, &[filter(3)]);
}

#[test]
fn reference_gives_its_answers_without_its_menus() {
    needs!("python3");
    let folder = Folder::with_cases(
        "reference = 'model.py'\n[[case]]\nname = 'a'\nstdin = ['Ada', '1', 'tea', '1', 'jam', '2', '3']",
    );
    let list = |menu: &str, extra: &str| {
        format!(
            "print('Hello,', input('Name: '))\nitems = []\nwhile (choice := input('{menu}')) != '3':\n    \
             if choice == '1':\n        items.append(input('Item: '))\n    else:\n        \
             for n, item in enumerate(items{extra}, 1):\n            print(f'{{n}}. {{item}}')\n"
        )
    };
    folder.write("exercise/model.py", list("Main menu\\n1. Add\\n2. List\\n3. Quit\\nChoice: ", ""));
    folder.report("terse.py", &list("? ", "")).exits(0);
    folder.report("wordy.py", &list("\\nShopping\\n1) New item\\n2) Show\\n3) Leave\\n> ", "")).exits(0);
    folder.report("extra.py", &list("? ", " + ['bread']")).exits(1).says("3. bread");
    folder.report("short.py", &list("? ", "[:1]")).exits(1).says("2. jam");
}

#[test]
fn expected_output_may_start_with_a_banner() {
    needs!("python3");
    let cases = "[[case]]\nname = 'a'\nstdin = 'Ada'\nstdout = ['Welcome!', 'Hello, Ada']";
    all_exit(cases, 0, &["print('Welcome!')\nprint('Hello,', input('Name: '))"]);
    all_exit(cases, 1, &["print('Hello,', input('Name: '))", "print('Welcome!\\nHello, Ada')\ninput()"]);
}

#[test]
fn prompts_in_c_need_no_flush_and_no_wait() {
    needs!("gcc");
    let folder = Folder::with_cases(
        "[[case]]\nname = 'a'\nstdin = '3 4'\nstdout = '7'\n[[case]]\nname = 'b'\nstdin = ['3', '4']\nstdout = '7'",
    );
    let program = r#"#include <stdio.h>
        int main(void) { int a, b; printf("Enter a: "); scanf("%d", &a); printf("Enter b: "); scanf("%d", &b);
        printf("%d\n", a + b); return 0; }"#;
    folder.report("sum.c", program).exits(0);
}

#[test]
fn prompt_that_shows_late_for_want_of_a_flush_is_free() {
    needs!("rustc");
    let program = r#"fn main() { print!("Enter a number: "); let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap(); println!("{}", line.trim().parse::<i32>().unwrap() * 2); }"#;
    Folder::with_cases(DOUBLE).report("late.rs", program).exits(0);
}

#[test]
fn new_scanner_for_each_line_passes() {
    needs!("javac");
    let program = r#"public class Three { static String ask() { return new java.util.Scanner(System.in).nextLine(); }
        public static void main(String[] args) { System.out.println(ask() + ask() + ask()); } }"#;
    Folder::with_cases("[[case]]\nname = 'a'\nstdin = ['a', 'b', 'c']\nstdout = 'abc'")
        .report("Three.java", program)
        .exits(0);
}

#[test]
fn prompt_loop_at_end_of_input_wanted_more() {
    needs!("g++");
    let program =
        "#include <iostream>\nint main() { char c; do { std::cout << \"> \"; std::cin >> c; } while (c != 'x'); }";
    let run = Folder::with_cases("[[case]]\nname = 'a'\nstdin = ['a', 'b']\nstdout = ''").report("loop.cpp", program);
    run.exits(1).says("asked for more input than this case has");
    assert!(run.stdout.len() < 3000, "{}", run.stdout);
}

#[test]
fn long_input_is_answered_line_by_line_without_deadlock() {
    needs!("python3");
    let folder = Folder::with_cases(
        "[limits]\noutput_kb = 8000\ncpu_seconds = 20\n[[case]]\nname = 'a'\nstdin = { file = 'in.txt' }\nstdout = { file = 'out.txt' }",
    );
    let text = (0..10_000).map(|line| format!("{line} {}\n", "the quick brown fox ".repeat(10))).collect::<String>();
    folder.write("exercise/in.txt", &text);
    folder.write("exercise/out.txt", text.to_uppercase());
    folder.report("plain.py", "import sys\nfor line in sys.stdin:\n    print(line.upper(), end='')").exits(0);
    folder.report("asking.py", "for _ in range(10000):\n    print(input('Line: ').upper())").exits(0);
}

const JAR: &str = r#"
[[case]]
name = "visit"
stdin = ["1", "5", "2", "9", "1", "3", "3"]
stdout = ["Coins: 5", "Unknown option", "Bye"]
[[case]]
name = "short"
stdin = ["1", "5", "3"]
stdout = "Bye"
"#;

const JAR_MENU: &str = r"input('1. Add\n2. Count\n3. Quit\nChoice: ')";

/// A menu loop that reads its choice and its amount so, and runs a statement after each addition.
fn jar(choice: &str, amount: &str, after: &str) -> String {
    format!(
        "def ask(line):\n    print(line)\n    return input()\ncoins = turn = 0\n\
         while (choice := {choice}) != '3':\n    turn += 1\n    if choice == '1':\n        \
         coins += int({amount})\n        {after}\n    else:\n        \
         print(f'Coins: {{coins}}' if choice == '2' else 'Unknown option')\nprint('Bye')\n"
    )
}

#[test]
fn question_on_its_own_line_needs_no_mark_in_any_language() {
    needs!("python3");
    all_exit(
        JAR,
        0,
        &[
            jar(JAR_MENU, "ask('Coins to add')", "pass"),
            jar(JAR_MENU, r"ask('Einzahlung\nWie viele Münzen')", "pass"),
            jar("input('Opción ')", "ask('金額')", "pass"),
            jar("ask('Autre chose' if turn else 'Votre choix')", "input('Somme ')", "pass"),
        ],
    );
}

#[test]
fn line_that_may_be_a_question_or_a_remark_is_for_a_person() {
    needs!("python3");
    all_exit(
        JAR,
        3,
        &[
            jar("input()", "ask('Coins to add')", "pass"),
            jar("input()", "input()", "print('Added')"),
            jar("input()", "input()", "print('Unknown option. Try again:')"),
        ],
    );
    all_exit(
        JAR,
        1,
        &[
            jar(JAR_MENU, "ask('Coins to add')", "print('Added')"),
            jar("ask('Autre chose' if turn else 'Votre choix')", "input('Somme ')", "print('Ajouté')"),
            jar("input()", "ask('Coins to add')", "coins += 1"),
            jar("input()", "ask('Coins to add')", "pass") + "raise SystemExit(4)",
        ],
    );
}

#[test]
fn answer_with_an_instruction_after_it_is_no_prompt() {
    needs!("python3");
    all_exit(JAR, 1, &[jar(JAR_MENU, "input('Amount: ')", "print('Unknown option, please enter 1-3')")]);
    // These could also be the menu's title.
    for line in ["Unknown option. Try again:", "Unknown option, please choose 1-3"] {
        let program = jar(JAR_MENU, "input('Amount: ')", &format!("print('{line}')"));
        Folder::with_cases(JAR).report("main.py", &program).exits(3).says(&format!("`{line}` may be a prompt"));
    }
    all_exit(JAR, 0, &[jar("input('Unknown option quits nothing. Choice: ')", "input('Bye to how many? ')", "pass")]);
}
