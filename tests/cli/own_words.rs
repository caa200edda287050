//! Answers in a student's own words: what is learned from the reference, and how programs are judged by it.

use crate::support::{Folder, needs};

const PRIME: &str = "n = int(input('Number: '))\nprime = all(n % d for d in range(2, n))\n";
const CELSIUS: &str = "c = float(input('Celsius: '))\nf = c * 9 / 5 + 32\n";
const SIDES: &str = "a, b = int(input('Length: ')), int(input('Width: '))\n";
const THREE: &str = "a, b, c = int(input()), int(input()), int(input())\n";

/// An exercise with a case for each input. `more` goes at the end of its file.
pub fn exercise(reference: &str, inputs: &[&str], more: &str) -> Folder {
    let cases =
        inputs.iter().map(|input| format!("[[case]]\nname = {input:?}\nstdin = {:?}\n", input.replace(' ', "\n")));
    let cases: String = cases.collect();
    let folder = Folder::with_cases(&format!("reference = 'model.py'\ncompare.own_words = true\n{cases}{more}"));
    folder.write("exercise/model.py", reference);
    folder
}

fn primes(more: &str) -> Folder {
    let reference = format!("{PRIME}print(n, 'is a prime number' if prime else 'is not a prime number')");
    exercise(&reference, &["7", "4", "9", "13"], more)
}

fn celsius(more: &str) -> Folder {
    exercise(&format!("{CELSIUS}print(f'{{c}} Celsius is {{f:.1f}} Fahrenheit')"), &["100", "36.6", "-12", "37"], more)
}

/// Each program is `start` and one of the endings.
#[track_caller]
fn all_exit(folder: &Folder, start: &str, code: i32, endings: &[&str]) {
    for ending in endings {
        let run = folder.report("main.py", &format!("{start}{ending}"));
        assert_eq!(run.code, Some(code), "{ending}\n{}{}", run.stdout, run.stderr);
    }
}

#[test]
fn an_outcome_passes_in_any_plain_english() {
    needs!("python3");
    all_exit(
        &primes(""),
        PRIME,
        0,
        &[
            "print('Prime' if prime else 'NOT PRIME!')",
            "print('The no. is prime' if prime else 'The given no is non-prime')",
            "print(f\"Yes, {n} is prime: it has no other divisor\" if prime else f\"No, it isn't prime\")",
            "print(f'Is {n} prime?', prime)",
            "print(prime)",
            "print('primenumber' if prime else 'not a primenumber')",
            "print('Prime:', prime)\nprint('So it is', 'prime' if prime else 'not prime')",
            "print('Thinking...')\nprint('prime' if prime else f'not prime\\nTry {n + 1}')\ninput('Press enter to exit')",
            "input('Prime. Another? ' if prime else 'Not prime. Another? ')",
        ],
    );
}

#[test]
fn a_wording_that_cannot_be_placed_is_asked_about_and_never_failed() {
    needs!("python3");
    all_exit(
        &primes(""),
        PRIME,
        3,
        &[
            "print(n, 'é primo' if prime else 'não é primo')",
            "print('prime' if prime else 'has a smaller prime factor')",
            "print(int(prime))",
            "print('✓' if prime else '✗')",
            "print('素数' if prime else '合成数')",
            "print('not composite' if not prime else 'composite')",
            "print('prime' if prime else 'prime, not prime')",
            "prime or print('It is not a prime number', end='')\nprint('It is a prime number')",
        ],
    );
}

#[test]
fn a_wrong_outcome_fails_in_any_language() {
    needs!("python3");
    let folder = primes("");
    all_exit(
        &folder,
        PRIME,
        1,
        &[
            "print('hello')",
            "print('not prime' if prime else 'prime')",
            "prime and print('prime')",
            "prime or print('not prime')\nprint('prime')",
            "print('prime or not prime')",
        ],
    );
    let run = folder.report("main.py", &format!("{PRIME}print('Primzahl' if n % 2 else 'keine')"));
    run.exits(1).says("says the same for 9 and for 7. For 9 the answer is \"not a prime\".");
    let run = folder.grade("main.py", &format!("{PRIME}print('prime')"));
    assert_eq!(run.statuses(), ["pass", "fail", "fail", "pass"]);
}

#[test]
fn a_hidden_input_is_never_named_as_the_other_one() {
    needs!("python3");
    let reference = format!("{PRIME}print('prime' if prime else 'not prime')");
    let folder = exercise(&reference, &["4"], "[[case]]\nname = 'secret'\nstdin = '7919'\nhidden = true");
    folder.report("main.py", &format!("{PRIME}print('prime')")).exits(1).says("says the same").never_says("7919");
    folder.grader(&["bundle", "exercise", "--out", "copy"]).exits(0);
    assert!(!folder.read("copy/exercise.toml").contains("name = \"prime\""));
    folder.grader(&["run", "main.py", "--exercise", "copy"]).exits(1);
    folder.grader(&["run", "exercise/model.py", "--exercise", "copy"]).exits(0);
}

#[test]
fn a_value_is_found_among_other_numbers() {
    needs!("python3");
    let folder = celsius("");
    all_exit(
        &folder,
        CELSIUS,
        0,
        &[
            "print(f)",
            "print(f'{c:.2f}°C = {f:.6f}°F')",
            "print(f'Das sind {f:.1f} Grad'.replace('.', ','))",
            "print(f'Formula: C * 9 / 5 + 32\\nKelvin: {c + 273.15}\\nFahrenheit: {f}')",
        ],
    );
    all_exit(
        &folder,
        CELSIUS,
        3,
        &["print(round(f))", "print(c + 273.15, 'or', f)", "print(f'{f} Celsius is {c} Fahrenheit')"],
    );
    all_exit(
        &folder,
        CELSIUS,
        1,
        &["print(c)", "print('212 97.9 10.4 98.6')", "print(f'Fahrenheit: {f + 1}\\nOther: {f}')"],
    );
    let run = folder.report("main.py", &format!("{CELSIUS}print('It is', float(int(f)))"));
    run.exits(1).says("For 37 the answer (fahrenheit) is 98.6, and your program said 98.0.");
    run.says("| Celsius: [37] | It is 98.0 <-- here").says("Score: 1 of 4");
}

#[test]
fn several_values_go_by_their_labels_and_else_by_their_order() {
    needs!("python3");
    let folder =
        exercise(&format!("{SIDES}print('Area:', a * b)\nprint('Perimeter:', 2 * (a + b))"), &["5 3", "9 7"], "");
    let [area, perimeter] = ["a * b", "2 * (a + b)"];
    let says =
        |first: &str, one: &str, second: &str, other: &str| format!("print('{first}', {one}, '{second}', {other})");
    all_exit(
        &folder,
        SIDES,
        0,
        &[&says("perimeter", perimeter, "area", area), &says("Fläche", area, "Umfang", perimeter)],
    );
    all_exit(&folder, SIDES, 3, &[&says("Umfang", perimeter, "Fläche", area)]);
    all_exit(&folder, SIDES, 1, &[&says("perimeter", area, "area", perimeter), "print('Area', a * b)"]);
}

#[test]
fn labels_may_come_before_or_after_their_numbers() {
    needs!("python3");
    let start = "n = int(input('Enter seconds: '))\nh, m, s = n // 3600, n // 60 % 60, n % 60\n";
    let folder =
        exercise(&format!("{start}print(h, 'hours,', m, 'minutes and', s, 'seconds')"), &["3725", "59", "36180"], "");
    all_exit(
        &folder,
        start,
        0,
        &[
            "print(f'Time: {h} hours {m} minutes {s} seconds')",
            "print(f'seconds={s} minutes={m} hours={h}')",
            "print(f'{h}:{m:02}:{s:02}')",
            "print('Seconds Minutes Hours')\nprint(s, '/', m, '=', h)",
        ],
    );
    all_exit(
        &folder,
        start,
        3,
        &[
            "print('Seconds Minutes Hours')\nprint(f'{h}:{m}:{s}')",
            "for count, unit in (h, 'hours'), (m, 'minutes'), (s, 'seconds'):\n    count and print(count, unit)",
        ],
    );
    all_exit(&folder, start, 1, &["print(f'{h} seconds, {m} minutes, {s} hours')"]);
}

#[test]
fn a_column_may_hold_the_input_in_one_run_and_the_answer_in_the_next() {
    needs!("python3");
    let start = "way, t = input(), int(input())\nc, f = (t, t * 1.8 + 32) if way == '1' else ((t - 32) / 1.8, t)\n";
    let reference = format!("{start}print(f'{{f:.1f}} Fahrenheit' if way == '1' else f'{{c:.1f}} Celsius')");
    let folder = exercise(&reference, &["1 100", "2 50", "1 37", "2 77"], "");
    all_exit(&folder, start, 0, &["print(f'Celsius: {c:.1f}\\nFahrenheit: {f:.1f}')"]);
    all_exit(&folder, start, 1, &["print(f'Celsius: {f:.1f}\\nFahrenheit: {c:.1f}')"]);
}

#[test]
fn an_error_and_a_value_are_told_apart() {
    needs!("python3");
    let start = "n = int(input())\ntax = (n - 100) * 3\n";
    let reference = format!(
        "{start}print('Invalid income' if n < 0 else f'You owe {{tax}} in tax' if n > 100 else 'You owe no tax')"
    );
    let folder = exercise(&reference, &["-5", "50", "70", "250", "400"], "");
    folder.report("main.py", &reference).exits(0);
    all_exit(&folder, start, 0, &["print('Invalid!' if n < 0 else f'Tax: {tax}' if n > 100 else 'No tax')"]);
    all_exit(
        &folder,
        start,
        3,
        &["n < 0 and print('Invalid')\nprint(f'Tax: {tax}' if n > 100 or n < 0 else 'No tax')"],
    );
    all_exit(&folder, start, 1, &["print(f'Tax: {tax}' if n > 100 else 'No tax')"]);
}

#[test]
fn the_order_of_repeated_inputs_is_part_of_what_is_said() {
    needs!("python3");
    let folder = exercise(
        &format!("{SIDES}print(a, 'is greater than' if a > b else 'is less than', b)"),
        &["5 3", "2 8", "9 1"],
        "",
    );
    all_exit(
        &folder,
        SIDES,
        3,
        &[
            "print(max(a, b), 'is greater than', min(a, b))",
            "print(b, 'is greater than' if a > b else 'is less than', a)",
        ],
    );
}

#[test]
fn a_value_that_is_always_one_of_the_inputs_is_learned_unless_its_place_never_changes() {
    needs!("python3");
    let reference = format!("{THREE}print('Largest:', max(a, b, c))");
    let folder = exercise(&reference, &["31 12 25", "14 58 27", "16 23 79"], "");
    all_exit(&folder, THREE, 0, &["print(f'Of {a}, {b} and {c} the winner is {max(a, b, c)}')"]);
    all_exit(&folder, THREE, 1, &["print(a, b, c)", "print('Largest:', max(a, b), 'of', a, b, c)"]);

    all_exit(&folder, THREE, 0, &["print('Maximum:', max(a, b, c))"]);
    all_exit(
        &folder,
        THREE,
        3,
        &["print('The smallest is', max(a, b, c))", "print(f'Sum of {a}, {b}, {c}:', max(a, b, c))"],
    );

    let blind = exercise(&reference, &["1 2 3", "14 27 58"], "");
    blind.grader(&["check", "exercise"]).exits(1).says("nothing can be learned");
    blind.report("main.py", "input()\nprint('hello')").exits(2);
}

#[test]
fn a_list_may_be_laid_out_freely_but_must_be_whole() {
    needs!("python3");
    let start = "n = int(input())\nitems = [i * i for i in range(n + 1)]\n";
    let folder = exercise(&format!("{start}print(*items[:n])"), &["2", "5", "7"], "");
    all_exit(
        &folder,
        start,
        0,
        &[
            "print(items[:n])",
            "print(*items[:n], sep=',')",
            "print('Such as 0 1 4 9')\nprint(*items[:n])",
            "for i in range(n): print(f'Term {i + 1}: {items[i]}')",
        ],
    );
    all_exit(&folder, start, 1, &["print(*items)", "print(*items[1:n])", "print(*reversed(items[:n]))"]);
    let unordered = Folder::with_cases(
        &folder.read("exercise/exercise.toml").replace("title = \"Test\"", "compare.any_order = true"),
    );
    unordered.write("exercise/model.py", folder.read("exercise/model.py"));
    all_exit(&unordered, start, 0, &["print(*reversed(items[:n]))"]);
}

#[test]
fn zero_may_be_a_word_or_a_digit_and_a_total_may_be_kept_running() {
    needs!("python3");
    let start = "n = int(input())\n";
    let signs = exercise(
        &format!("{start}print('Positive' if n > 0 else 'Negative' if n else 'Zero')"),
        &["5", "-3", "0", "8"],
        "",
    );
    all_exit(&signs, start, 0, &["print('It is', 'possitive' if n > 0 else 'negativo' if n else 'equal to 0')"]);
    all_exit(&signs, start, 3, &["print('Positive' if n > 0 else 'Negative' if n else 'Invalid')"]);

    let adding =
        |each: &str, end: &str| format!("total = 0\nwhile n := int(input('? ')):\n    total += n\n    {each}\n{end}");
    let sums = exercise(&adding("pass", "print('Sum:', total)"), &["0", "5 7 0", "20 31 9 0", "8 6 0"], "");
    let running = "print('Sum so far:', total)";
    all_exit(&sums, "", 0, &[&adding(running, "total or print('There is no sum')")]);
    all_exit(&sums, "", 1, &[&adding(running, "print('Sum:', total + 1)")]);
}

#[test]
fn a_number_in_words_is_asked_about() {
    needs!("python3");
    let start = "import math\nn = int(input())\n";
    let folder = exercise(&format!("{start}print(math.factorial(n))"), &["0", "4", "6"], "");
    let program = format!("{start}print(f'{{n}}! = {{math.factorial(n)}}' if n else 'The factorial of zero is one')");
    assert_eq!(folder.grade("main.py", &program).statuses(), ["review", "pass", "pass"]);
}

#[test]
fn answers_are_followed_through_the_turns_of_a_dialogue() {
    needs!("python3");
    let game = |low: &str, high: &str, end: &str| {
        format!(
            "tries = 1\nwhile (guess := int(input('Guess: '))) != 50:\n    tries += 1\n    \
             print('{low}' if guess < 50 else '{high}')\nprint({end})"
        )
    };
    let folder = exercise(&game("Too low", "Too high", "'Tries:', tries"), &["50", "20 70 50", "90 80 10 50"], "");
    all_exit(&folder, "", 0, &[&game("That is low.", "That is high.", "f'You needed {tries} tries'")]);
    all_exit(&folder, "", 3, &[&game("Zu klein", "Zu groß", "tries")]);
    all_exit(
        &folder,
        "",
        1,
        &[
            &game("Too high", "Too low", "tries"),
            &game("Nope", "Nope", "tries"),
            &game("Too low", "Too high", "tries + 1"),
        ],
    );
}

#[test]
fn a_menu_needs_no_echo_and_no_label_of_the_reference() {
    needs!("python3");
    let bank = |deposit: &str, show: &str| {
        format!(
            "total = 0\nwhile (choice := input('1. Pay in\\n2. Show\\n3. Quit\\n> ')) != '3':\n    if choice == '1':\n        \
             total += (amount := int(input('Amount: ')))\n        {deposit}\n    else:\n        print({show})\n"
        )
    };
    let visits = ["1 20 2 3", "2 1 35 1 15 2 3", "1 70 1 11 2 2 3"];
    let folder = exercise(&bank("pass", "'Balance:', total"), &visits, "");
    all_exit(&folder, "", 0, &[&bank("print(f'Paid in {amount}.')", "f'You have ${total:.2f}'")]);
    all_exit(&folder, "", 1, &[&bank("total = amount", "'Balance:', total")]);
}

#[test]
fn generated_inputs_are_judged_and_shrunk() {
    needs!("python3");
    let reference = "n = int(input())\nprint('Twice that is', 2 * n)";
    let folder =
        exercise(reference, &[], "[[case]]\nname = 'drawn'\ngenerate = { count = 12, stdin = { int = [1, 900] } }");
    folder.report("main.py", "print(f'=> {int(input()) * 2}')").exits(0);
    let wrong = "n = int(input())\nprint('Doubled:', 2 * n + (n >= 400))";
    folder.report("main.py", wrong).exits(1).says("For 400 the answer (twice) is 800, and your program said 801.");
    let reports =
        ["1", "4"].map(|jobs| folder.grader(&["run", "main.py", "--exercise", "exercise", "--jobs", jobs]).stdout);
    assert_eq!(reports[0], reports[1]);
}

#[test]
fn what_generate_learned_can_be_edited() {
    needs!("python3");
    let reference = format!(
        "{SIDES}print('Area:', a * b / 7)\nprint('Sum:', a + b)\nprint(['Wide', 'Square', 'Tall'][(a <= b) + (a < b)])"
    );
    let folder = exercise(&reference, &["5 3", "9 9", "2 8", "4 6"], "");
    folder.grader(&["check", "exercise"]).exits(1).says("answers must hold \"area\", which is not written yet");
    folder.grader(&["generate", "exercise"]).exits(0).says("name = \"area\" line = \"Area: {}\"");
    folder.grader(&["generate", "exercise", "--check"]).exits(0);
    let edit = |old: &str, new: &str| {
        let text = folder.read("exercise/exercise.toml");
        assert!(text.contains(old), "{text}");
        folder.write("exercise/exercise.toml", text.replace(old, new));
    };
    let program = format!("{SIDES}print('Size', round(a * b / 7, 1), 'square' if a == b else 'oblong')");
    let exits = |code| folder.report("main.py", &program).exits(code).stdout.clone();

    assert!(exits(1).contains("(sum)"));
    edit("line = \"Sum: {}\"", "line = \"Sum: {}\"\nignore = true");
    assert!(exits(1).contains("says the same"));
    edit("[[outcome]]\nname = \"Tall\"\nline = \"Tall\"", "");
    edit("line = \"Wide\"", "line = [\"Wide\", \"Tall\", \"Oblong\"]");
    exits(0);
    folder.grader(&["generate", "exercise", "--check"]).exits(0);
    edit("line = \"Area: {}\"", "line = \"Area: {}\"\nprecision = 0.005");
    exits(1);
    edit("precision = 0.005", "require = \"area\"");
    assert!(exits(1).contains("must say `area`"));
    edit("require = \"area\"", "forbid = [\"size\"]");
    assert!(exits(1).contains("must not say `size`"));
    // A mistake in what was struck out is listed, not taken for one in a prompt.
    folder.grader(&["check", "exercise"]).says("a + b -> a - b");
}

#[test]
fn settings_that_cannot_work_are_refused() {
    needs!("python3");
    let mistakes = [
        ("compare.regex = true\nstdout = 'a'", "`own_words` does not go with `regex`"),
        ("[[value]]\nname = 'a'\nline = 'Sum'", "a value's line needs one `{}`"),
        ("[[wording]]\ntext = 'a'\nmeans = 'b'\nanswer = 'maybe'", "write \"yes\" or \"no\""),
    ];
    for (more, message) in mistakes {
        primes(more).report("main.py", PRIME).exits(2).says(message);
    }
    let drawn = "[[case]]\nname = 'a'\ngenerate = { count = 80, stdin = { pattern = '[a-z]{9}' } }";
    exercise("print(input()[::-1])", &[], drawn).grader(&["generate", "exercise"]).exits(2).says("Compare exactly");
}

#[test]
fn one_answer_settles_a_class_and_the_next_one() {
    needs!("python3");
    let folder = exercise("print('even' if int(input()) % 2 == 0 else 'odd')", &["4", "7", "10"], "");
    let says = |even: &str, odd: &str| format!("n = int(input())\nprint(f{odd:?} if n % 2 else f{even:?})");
    folder.write("class/one.py", says("{n} ist gerade", "{n} ist ungerade"));
    folder.write("class/two.py", says("Die Zahl ist gerade!", "Die Zahl ist ungerade!"));
    folder.write("class/swapped.py", says("ungerade", "gerade"));
    folder.write("class/plain.py", says("<b>Even</b>", "<b>Odd</b>"));
    let grade = || folder.grader(&["class", "class", "--exercise", "exercise", "--out", "out"]);
    let scores = || {
        Vec::from_iter(
            folder.read("out/grades.csv").lines().skip(1).map(|row| row.split(',').nth(1).unwrap().to_owned()),
        )
    };

    grade().exits(3).says("Does \"gerade\" mean \"even\"? (2 students)");
    assert_eq!(scores(), ["", "3", "", ""]);
    let asked = folder.read("out/wordings.toml");
    assert!(asked.contains("# For 4: 4 ist gerade\n# By one, two\ntext = \"gerade\"\nmeans = \"even\""), "{asked}");
    let page = folder.read("out/index.html");
    assert!(page.contains("Wordings that passed") && !page.contains("<b>Even"));

    // As a person on Windows might save it, with only the first two questions answered.
    let answered = format!("\u{feff}{}", asked.replacen("answer = \"?\"", "answer = \"Yes\"", 2).replace('\n', "\r\n"));
    folder.write("out/wordings.toml", &answered);
    grade().exits(0).says("4 unchanged since the last run");
    assert_eq!(scores(), ["3", "3", "0", "3"]);
    assert_eq!(folder.read("out/wordings.toml"), answered);
    assert!(folder.read("out/feedback/swapped.html").contains("your program said <code>ungerade</code>"));

    folder.write(
        "out/wordings.toml",
        format!("{answered}[[wording]]\ntext = '<b>Odd</b>'\nmeans = 'odd'\nanswer = false"),
    );
    grade().exits(0);
    assert_eq!(scores()[1], "2");
    folder.write("exercise/wordings.toml", answered);
    folder.grader(&["run", "class/two.py", "--exercise", "exercise"]).exits(0);
    folder.grader(&["run", "class/swapped.py", "--exercise", "exercise"]).exits(1);
}

#[test]
fn new_offers_the_choice_and_exact_is_the_default() {
    let folder = Folder::new();
    folder.grader(&["new", "exact"]).exits(0).says("Answers must be exact").says("own_words = true");
    folder.grader(&["new", "free", "--own-words"]).exits(0);
    assert!(folder.read("exact/exercise.toml").contains("\n# [compare]\n# own_words = true"));
    assert!(folder.read("free/exercise.toml").contains("\n[compare]\nown_words = true"));
}

#[test]
fn a_label_on_the_wrong_number_never_passes() {
    needs!("python3");
    let start = "n = input()\ntotal = sum(map(int, n))\n";
    let digits = exercise(&format!("{start}print('Sum of digits:', total)"), &["1234", "907", "86"], "");
    all_exit(&digits, start, 0, &["print('Number of digits:', len(n))\nprint('Digit total:', total)"]);
    all_exit(&digits, start, 1, &["print('Number of digits:', total)\nprint('Sum of digits:', len(n))"]);
    let reference = format!("{SIDES}print('Area:', a * b)\nprint('Perimeter:', 2 * (a + b))");
    let rectangle = exercise(&reference, &["3 5", "7 2", "10 11"], "");
    all_exit(&rectangle, SIDES, 3, &["print('The area is', a * b)\nprint('The area is', 2 * (a + b))"]);
}

#[test]
fn a_list_may_be_given_again_under_another_heading() {
    needs!("python3");
    let start = "squares = [n * n for n in range(int(input()))]\n";
    let folder = exercise(&format!("{start}print(*squares)"), &["3", "5", "8"], "");
    all_exit(&folder, start, 0, &["print('By loop:')\nprint(*squares)\nprint('By formula:')\nprint(*squares)"]);
    all_exit(&folder, start, 1, &["print(*squares * 2)"]);
}

#[test]
fn a_typed_name_is_an_echo_whatever_its_letters() {
    needs!("python3");
    let start = "name, age = input(), int(input())\n";
    let reference = format!("{start}print(name, 'is an adult' if age >= 18 else 'is a child')");
    let folder = exercise(&reference, &["Émile 30", "Bob 40", "Øystein 7", "Ann 9"], "");
    all_exit(&folder, start, 0, &["print('Adult' if age >= 18 else 'Child')"]);
}
