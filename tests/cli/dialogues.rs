//! How a dialogue starts and ends, what is recorded of it, and how a report shows it.

use crate::support::{Folder, needs};

const MENU: &str = r#"total = 0
while True:
    choice = input("1. Add\n2. Show\n3. Quit\nChoice: ")
    if choice == "1":
        total += int(input("Amount: "))
    elif choice == "2":
        print("Total:", total)
    elif choice == "3":
        print("Goodbye")
        break
"#;
const QUITS: &str = "[[case]]\nname = 'quits'\nstdin = '3'\nstdout = 'Goodbye'\n";
const SEATS: &str = r#"free = 20
while free > 0:
    print("Seats free:", free)
    free -= int(input("How many? "))
print("Full")
"#;
const AGE: &str = "while not (age := input('Age: ')).isdigit():\n    pass\nprint(int(age) + 1)\n";
const DOUBLE: &str = "[[case]]\nname = 'double'\nstdin = '6'\nstdout = '12'\n";

fn with_reference(reference: &str, rest: &str) -> Folder {
    let folder = Folder::with_cases(&format!("reference = 'model.py'\n{rest}"));
    folder.write("exercise/model.py", reference);
    folder
}

#[test]
fn a_quit_that_does_not_quit_fails_in_every_language() {
    needs!("python3", "gcc", "g++", "node");
    let folder = with_reference(MENU, QUITS);
    let programs = [
        ("a.py", &*MENU.replace("break", "pass")),
        ("b.py", "try:\n    while True:\n        input('> ')\n        print('Goodbye')\nexcept EOFError:\n    pass"),
        (
            "a.c",
            r#"#include <stdio.h>
            int main(void) { int n; while (printf("Choice: "), scanf("%d", &n) == 1) puts("Goodbye"); }"#,
        ),
        (
            "a.cpp",
            r#"#include <iostream>
            int main() { int n; while (std::cout << "Your choice\n", std::cin >> n) std::cout << "Goodbye\n"; }"#,
        ),
        (
            "a.js",
            "const lines = require('readline').createInterface(process.stdin, process.stdout);\n\
             const ask = () => lines.question('Choice: ', () => { console.log('Goodbye'); ask(); });\nask();",
        ),
    ];
    for (name, program) in programs {
        folder.report(name, program).exits(1).says("should have ended after this input");
    }
    let pressing = MENU.replace("Choice: ", "Press a key and enter: ").replace("break", "pass");
    folder.report("presses.py", &pressing).exits(1).says("should have ended");
    folder.report("silent.py", "print('1. Add\\n3. Quit')\nwhile True:\n    input()\n    print('Goodbye')").exits(3);
    for closing in
        ["input('Again (y/n)?\\nChoice: ')", "input('Press enter to exit')", "input('Play again? ')", "input()"]
    {
        folder.report("closes.py", &format!("{MENU}{closing}")).exits(0);
    }
    // The students' copy has no reference, and must know all the same.
    folder.grader(&["bundle", "exercise", "--out", "copy"]).exits(0);
    folder.grader(&["run", "a.c", "--exercise", "copy"]).exits(1).says("should have ended");
}

#[test]
fn further_rounds_are_free_where_the_exercise_or_its_reference_has_them() {
    needs!("python3");
    let endless = "while True:\n    print(int(input('Number: ')) * 2)\n";
    let to_the_end = &format!("try:\n    {}\nexcept EOFError:\n    pass\n", endless.replace('\n', "\n    "));
    let once = "print(int(input('Number: ')) * 2)";

    let folder = with_reference(once, &format!("compare.further_rounds = true\n{DOUBLE}"));
    for program in [endless, to_the_end, once] {
        folder.report("main.py", program).exits(0);
    }
    folder.report("main.py", &endless.replace("* 2", "* 3")).exits(1).says("expected 12 got 18");
    with_reference(endless, DOUBLE).report("main.py", endless).exits(0);
    for folder in [with_reference(to_the_end, DOUBLE), Folder::with_cases(DOUBLE)] {
        folder.report("main.py", to_the_end).exits(0);
        folder.report("main.py", endless).exits(1).says("asked for more input");
    }
}

#[test]
fn an_answer_before_the_first_read_is_recorded_and_checked() {
    needs!("python3");
    let folder = with_reference(SEATS, "");
    let added = folder.grader(&["add", "exercise", "--stdin", r"5\n15"]);
    added.exits(0).says("Seats free: 20 Seats free: 15 Full").says("overrules this): How many?");
    folder.grader(&["add", "exercise", "--stdin", "20"]).exits(0).says("Seats free: 20 Full");

    let wrong = SEATS.replace("free:\", free", "free:\", 99 if free == 20 else free");
    folder.report("main.py", &wrong).exits(1).says("| Seats free: 99 <-- here");
    folder.report("main.py", &format!("print('Hello!')\n{SEATS}")).exits(0);
}

#[test]
fn a_banner_or_a_counter_is_not_recorded_and_a_board_is() {
    needs!("python3");
    let recorded =
        |reference: &str, stdin: &str| with_reference(reference, "").grader(&["add", "exercise", "--stdin", stdin]);
    recorded("print('*' * 9)\nprint('Version: 1.0')\nprint('*' * int(input('Size: ')))", "3")
        .exits(0)
        .says(r#"stdout = "***\n""#);
    let scores = "print(sum(int(input(f'Score {n}\\n')) for n in (1, 2, 3)))";
    recorded(scores, r"5\n6\n7").exits(0).says(r#"stdout = "18\n""#);
    let board = "rows = ['. .', '. .']\nfor _ in rows:\n    print(*rows, sep='\\n')\n    rows[int(input('Row: '))] = 'X .'\nprint('Full')";
    recorded(board, r"0\n1").exits(0).says("stdout = \"\"\" . . . . X . . . Full");
}

#[test]
fn generated_cases_want_an_opening_answer_only_if_the_written_ones_do() {
    needs!("python3");
    let generated = "[[case]]\nname = 'drawn'\ngenerate = { stdin = [{ int = [1, 9] }, '20'] }\n";
    let written = "[[case]]\nname = 'two'\nstdin = ['5', '15']\nstdout = ['Seats free: 15', 'Full']\n";
    let quiet_at_first = SEATS.replace("    print(\"Seats", "    free < 20 and print(\"Seats");

    with_reference(SEATS, generated).report("main.py", &quiet_at_first).exits(1);
    let folder = with_reference(SEATS, &format!("{written}{generated}"));
    folder.report("main.py", &quiet_at_first).exits(0);
    folder.report("main.py", SEATS).exits(0);
}

#[test]
fn an_instructor_overrules_what_was_taken_for_a_prompt() {
    needs!("python3");
    let reference =
        "input('Name: ')\nprint('Coins to add')\nprint('Hello,', input())\ninput('Then: ')\nprint('Done:')\ninput()";
    let add = |options| with_reference(reference, options).grader(&["add", "exercise", "--stdin", r"a\nb\nc\nd"]);

    add("").exits(0).says("(`prompt_lines` overrules this): Coins to add").never_says("Done: \"\"\"");
    add("[compare]\nprompt_lines = ['^Coins']\nanswer_lines = ['^Done:$']")
        .exits(0)
        .says("stdout = \"\"\" Hello, b Done: \"\"\"");
}

#[test]
fn a_near_miss_is_marked_on_the_screen() {
    needs!("python3");
    let folder = Folder::with_cases("[[case]]\nname = 'a'\nstdin = ['5', '15']\nstdout = ['Seats free: 15', 'Full']");
    for label in ["Seats Free:", "Seats left:"] {
        let run = folder.report("main.py", &SEATS.replace("Seats free:", label));
        run.exits(1).says(&format!("| How many? [5] | {label} 15 <-- here | How many? [15] | Full"));
        run.says(&format!("expected Seats free: 15 got {label} 15"));
    }
}

#[test]
fn standard_error_is_shown_with_a_failure() {
    needs!("python3");
    let program = "import sys\ninput()\nprint('no', 'luck', file=sys.stderr)";
    Folder::with_cases(DOUBLE).report("main.py", program).exits(1).says("| no luck (standard error)");
}

#[test]
fn a_remark_before_asking_again_is_no_wrong_answer() {
    needs!("python3");
    let case = "[[case]]\nname = 'a'\nstdin = ['x', '4']\nstdout = '5'\n";
    let remarking = |remark: &str| AGE.replace("pass", &format!("print('{remark}')"));
    let folder = with_reference(AGE, case);
    folder.report("main.py", &remarking("That is not a number.")).exits(0);
    folder.report("main.py", &remarking("Das ist keine Zahl.")).exits(0);
    folder.report("main.py", &remarking("1")).exits(1);

    // Here the line may as well have been taken, so the remark may be a false alarm.
    let case = "[[case]]\nname = 'a'\nstdin = ['200', '4']\nstdout = '5'\n";
    let program = "while (age := int(input('Age: '))) > 120:\n    print('Too old:', 'x' * 3)\nprint(age + 1)";
    Folder::with_cases(case).report("main.py", program).exits(3);
    Folder::with_cases(&format!("{case}refused = '200'")).report("main.py", program).exits(0);
}

#[test]
fn a_case_can_demand_that_a_line_is_refused() {
    needs!("python3");
    let lenient = "print(abs(int(input('Age: '))) + 1)\n";
    for (stdin, in_other_words) in [(r"-1\n1", 0), ("-1", 3)] {
        let folder = with_reference(&AGE.replace("pass", "print('No.')"), "");
        folder.grader(&["add", "exercise", &format!("--stdin={stdin}"), "--refused=-1"]).exits(0).never_says("No. 2");
        folder.report("main.py", AGE).exits(0);
        folder
            .report("main.py", "if input('Alter: ') == '-1':\n    input('Noch einmal: ')\nprint(2)")
            .exits(in_other_words);
        folder.report("main.py", lenient).exits(1).says("should refuse `-1` and ask again");
    }

    let two_questions = "[[case]]\nname = 'a'\nstdin = ['1', '2']\nstdout = '3'\n\
                         [[case]]\nname = 'b'\nstdin = '-1'\nrefused = '-1'\nstdout = ''\n";
    let run = Folder::with_cases(two_questions).grade("main.py", "print(int(input('A: ')) + int(input('B: ')))");
    assert_eq!(run.statuses(), ["pass", "review"]);
    let misspelt = Folder::with_cases(&format!("{DOUBLE}refused = '7'"));
    misspelt.report("main.py", AGE).exits(2).says("`7` is no line of this case's `stdin`");
}

#[test]
fn a_case_can_stop_part_way() {
    needs!("python3", "gcc");
    let folder = with_reference(SEATS, "");
    folder.grader(&["add", "exercise", "--stdin", "5"]).exits(0).says("part_way = true");

    let in_c = r#"#include <stdio.h>
        int main(void) { for (int n, free = 20; free > 0; free -= n) { printf("Seats free: %d\n", free); scanf("%d", &n); } }"#;
    folder.report("main.c", in_c).exits(0);
    folder.report("main.py", &SEATS.replace("How many?", "Type a number and press Enter:")).exits(0);
    folder.report("main.py", &SEATS.replace("-=", "+=")).exits(1).says("got Seats free: 25");
    let early = "print('Seats free: 20')\nprint('Seats free:', 20 - int(input()))\n";
    folder.report("main.py", early).exits(1).says("should be waiting for more input");
    folder.report("main.py", &format!("{early}input('Press enter to exit')")).exits(1);

    let unmarked = with_reference(SEATS, "[[case]]\nname = 'a'\nstdin = '5'");
    unmarked.grader(&["generate", "exercise"]).exits(2).says("set `part_way = true`");
}

#[test]
fn prompts_between_values_of_one_line_are_free() {
    needs!("gcc");
    let program = |prompt: &str, answer: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int count, value, sum = 0; puts(\"How many?\"); scanf(\"%d\", &count);\n\
             for (int i = 1; i <= count; i++) {{ printf(\"{prompt}\", i); scanf(\"%d\", &value); sum += value; }}\n\
             printf(\"{answer}\\n\", sum); }}"
        )
    };
    let folder = Folder::with_cases("[[case]]\nname = 'a'\nstdin = '3 4 5 6'\nstdout = 'Sum: 15'");
    for prompt in [
        "Number %d: ",
        "Zahl %d: ",
        "Enter value %d\\n",
        "x[%d] = ",
        "%d> ",
        "Enter %d (min: 0):\\t",
        "Enter %d :- ",
        "Enter %d:\\n> ",
    ] {
        folder.report("main.c", &program(prompt, "Sum: %d")).exits(0);
        folder.report("main.c", &program(prompt, "Sum: 1%d")).exits(1);
        folder.report("main.c", &program(prompt, "The Sum: %d")).exits(1);
    }
}

#[test]
fn a_late_prompt_never_fails() {
    needs!("g++", "rustc");
    let folder = Folder::with_cases("[[case]]\nname = 'a'\nstdin = ['3', '4']\nstdout = 'Sum: 7'");
    let rust = |first: &str, second: &str, sign: &str| {
        format!(
            "fn read() -> i32 {{ let mut line = String::new(); std::io::stdin().read_line(&mut line).unwrap(); \
             line.trim().parse().unwrap() }}\nfn main() {{ print!(\"{first}\"); let a = read(); print!(\"{second}\"); \
             println!(\"Sum: {{}}\", a {sign} read()); }}"
        )
    };
    folder.report("a.rs", &rust("> ", "> ", "+")).exits(0);
    folder.report("a.rs", &rust("First number: ", "Second number: ", "+")).exits(0);
    folder.report("a.rs", &rust("Ready? Width: ", "Height: ", "+")).exits(0);
    let bare = Folder::with_cases("[[case]]\nname = 'a'\nstdin = ['3', '4']\nstdout = '7'");
    bare.report("a.rs", &rust("Width: ", "Height: ", "+").replace("Sum: ", ""))
        .exits(3)
        .says("`Height:` may be a prompt");
    folder.report("a.rs", &rust("Width: ", "Height: ", "*")).exits(1);
    let cpp = r#"#include <iostream>
        int main() { std::ios::sync_with_stdio(false); std::cin.tie(0); int a, b; std::cout << "Adder\nEnter a:\n";
        std::cin >> a; std::cout << "Enter b:\n"; std::cin >> b; std::cout << "Sum: " << a + b << "\n"; }"#;
    folder.report("a.cpp", &cpp.replace("Adder\\n", "")).exits(0);
    folder.report("a.cpp", cpp).exits(3);
}

#[test]
fn select_sees_the_lines_of_the_screen() {
    needs!("python3");
    let folder = Folder::with_cases(&format!("compare.select = '^\\d+$'\n{DOUBLE}"));
    folder.report("main.py", "print(int(input('Number: ')) * 2)").exits(0);
    folder.report("main.py", "print(int(input('Number: ')) * 3)").exits(1);
}

#[test]
fn an_exit_with_a_message_is_recorded_and_may_use_either_stream() {
    needs!("python3");
    let reference = "import sys\nif int(input()) < 0:\n    sys.exit('Too small')\n";
    let added = with_reference(reference, "");
    added.grader(&["add", "exercise", "--stdin=-1"]).exits(0).says("exit_status = \"nonzero\"");
    let generated = with_reference(reference, "[[case]]\nname = 'a'\nstdin = '-1'");
    generated.grader(&["generate", "exercise"]).exits(0);

    for folder in [added, generated] {
        let ends = |ending: &str| folder.report("main.py", &format!("import sys\ninput()\n{ending}"));
        ends("print('checking', file=sys.stderr)\nsys.exit('Too small')").exits(0);
        ends("print('Too small')\nprint('oh', file=sys.stderr)\nsys.exit(7)").exits(0);
        ends("sys.exit('banana')").exits(1).says("banana");
        ends("print('Too small')").exits(1).says("an exit status other than 0");
        ends("print('Too small')\n1 / 0").exits(1).says("crashed");
    }
}

#[test]
fn a_long_output_is_taken_apart_in_time_that_grows_in_step_with_it() {
    needs!("python3");
    let began = std::time::Instant::now();
    let folder = Folder::with_cases(DOUBLE);
    folder.report("main.py", "input()\nprint('\\n' * 300000, 13)").exits(1);
    folder.report("main.py", "print('1\\n' * 100000)\ninput()").exits(1);
    let rows = "for row in range(6000):\n    print('Row', 3 * row)\nprint(2 * int(input('Number? ')))";
    crate::own_words::exercise("print('Twice:', 2 * int(input()))", &["6", "7"], "").report("main.py", rows).exits(0);
    // Each of these takes minutes if every line is set against all the others.
    assert!(began.elapsed().as_secs() < 60);
}
