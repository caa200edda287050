//! Referees that use the built-in Python module, and the examples of them.

use std::fs;

use crate::support::{Folder, Run, needs, repository};

const OUTCOMES: &str = "outcome = [{ name = 'a win', line = 'you win' }, { name = 'a loss', line = 'you lose' }]";
const ROLL: &str = "import random\ninput('Press Enter to roll. ')\nprint('You rolled', random.randint(1, 6))";

fn example(path: &str) -> String {
    repository().join("examples").join(path).display().to_string()
}

fn text_of(path: &str) -> String {
    fs::read_to_string(example(path)).unwrap()
}

fn guess(program: &str) -> Run {
    let folder = Folder::new();
    folder.write("guess.py", program);
    folder.grader(&["run", "guess.py", "--exercise", &example("guess")])
}

/// `body` is that of the one case's function, and starts on the referee's third line.
fn refereed(body: &str, program: &str) -> Run {
    let folder =
        Folder::with_cases(&format!("referee = 'referee.py'\n{OUTCOMES}\ncase = [{{ name = 'one', play = 'one' }}]"));
    let body = body.replace('\n', "\n    ");
    folder.write("exercise/referee.py", format!("from grader_referee import *\ndef one():\n    {body}\nrun()\n"));
    folder.report("main.py", program)
}

/// Each sample passes, or fails just the requirement or case that its table names.
fn grades_its_samples_as_labelled(name: &str) {
    assert!(text_of(&format!("{name}/referee.py")).lines().count() <= 40);
    let exercise: toml::Table = text_of(&format!("{name}/exercise.toml")).parse().unwrap();
    for sample in exercise["sample"].as_array().unwrap() {
        let path = example(&format!("{name}/{}", sample["path"].as_str().unwrap()));
        let run = Folder::new().grader(&["run", &path, "--exercise", &example(name), "--format", "json"]);
        let label = sample.get("fails").map(|label| label.as_str().unwrap());
        let report = run.exits(label.is_some().into()).json();
        let lost = report["cases"].as_array().unwrap().iter().filter(|case| case["status"] != "pass");
        let lost: Vec<_> = lost.map(|case| case["requirement"].as_str().or(case["name"].as_str()).unwrap()).collect();
        assert_eq!(lost, Vec::from_iter(label), "{path}: {}", run.stdout);
    }
}

#[test]
fn guess_the_number_grades_its_samples() {
    needs!("python3");
    grades_its_samples_as_labelled("guess");
}

#[test]
fn rock_paper_scissors_grades_its_samples() {
    needs!("python3", "node");
    grades_its_samples_as_labelled("rock-paper-scissors");
}

#[test]
fn the_quiz_grades_its_samples() {
    needs!("python3", "javac");
    grades_its_samples_as_labelled("quiz");
}

#[test]
#[ignore = "slow; .ci/run includes it"]
fn hangman_grades_its_samples() {
    needs!("python3", "gcc");
    grades_its_samples_as_labelled("hangman");
}

#[test]
fn the_tutorial_builds_the_example_of_cards() {
    needs!("python3");
    grades_its_samples_as_labelled("cards");
    let page = fs::read_to_string(repository().join("docs/referee-tutorial.md")).unwrap();
    let blocks = |language| page.split(language).skip(1).map(|rest| rest.split("```").next().unwrap());
    let lines = |text: &str| Vec::from_iter(text.lines().filter(|line| !line.is_empty()).map(String::from));
    assert_eq!(lines(&blocks("```python").collect::<String>()), lines(&text_of("cards/referee.py")));
    assert!(blocks("```toml").all(|block| text_of("cards/exercise.toml").contains(block.trim())));
}

#[test]
#[ignore = "slow; .ci/run includes it"]
fn a_secret_is_found_however_it_is_drawn_and_both_its_ends_are_checked() {
    needs!("python3");
    let with = |draw| guess(&text_of("guess/submissions/right.py").replace("random.randint(1, 20)", draw));
    for draw in ["1 + __import__('secrets').randbelow(20)", "-int(-20 * random.random() // 1)"] {
        with(draw).exits(0).never_says("not checked");
    }
    with("random.getrandbits(60) % 20 + 1").exits(0).says("the two ends were not checked");
    with("random.randrange(2**31) % 19 + 1").exits(1).says("they run from 1 to 19");
    with("random.randint(0, 20)").exits(1).says("No number from 1 to 20 wins");
    with("7").exits(1).says("were all 7");
    with("random.Random(1).randint(1, 20)").exits(1).says("Seed the generator once");
    with("random.randint(1, 2)").exits(1).never_says("Seed the generator");
}

#[test]
fn an_unknown_wording_is_one_question_for_the_class_and_one_text_for_two_meanings_fails() {
    needs!("python3");
    let worded = |low, high| text_of("guess/submissions/right.py").replace("Higher.", low).replace("Lower.", high);
    let folder = Folder::new();
    folder.write("class/first.py", worded("Juu", "Chini"));
    folder.write("class/second.py", worded("Juu", "Chini").replace("Correct!", "Sawa"));
    folder.write("class/same.py", worded("Hapana", "Hapana"));
    folder.write("class/swapped.py", worded("Chini", "Juu"));
    let class = || folder.grader(&["class", "class", "--exercise", &example("guess"), "--out", "out"]);
    class().says("1 of 4 students");

    let questions = folder.read("out/wordings.toml");
    assert_eq!(questions.matches("[[wording]]").count(), 4, "{questions}");
    let answer =
        |text: String, asked| text.replace(&format!("{asked}\"\nanswer = \"?"), &format!("{asked}\"\nanswer = \"yes"));
    folder.write(
        "out/wordings.toml",
        ["Juu\"\nmeans = \"too low", "Chini\"\nmeans = \"too high"].into_iter().fold(questions, answer),
    );
    class().says("4 of 4 students have a grade, 2 with full marks");
}

#[test]
fn a_wait_that_leads_to_no_question_is_left_to_a_person() {
    needs!("python3");
    guess("for _ in range(99):\n    input('Password: ')").exits(3).says("Nothing that was typed led to a question");
    guess("print('Too low')").exits(1).says("ended before it asked");
    guess("input('Guess: ') < 7").exits(1).says("TypeError");
}

#[test]
fn pauses_and_offers_are_known_by_what_they_do() {
    needs!("python3");
    let program = "import random\nwhile True:\n    input('Tupa: ')\n    print(random.randint(1, 6))\n    \
                   input('Press a key.')\n    print('Sawa')\n    \
                   if int(input('Tena 1, acha 0: ')) != 1:\n        break";
    let body = "end = next(games(1)).type('')\nassert end.is_over and 'Sawa' in end.reply and end.numbers[0] < 7\n\
                assert not end.again().is_over and end.type(0).again() is None";
    refereed(body, program).exits(0);
}

#[test]
fn a_number_is_set_and_choices_and_differences_are_checked() {
    needs!("python3");
    let die = "die = lambda game: game.type('').numbers[0]\n";
    let all = "assert [die(game_with(n, die, 1, 6)) for n in range(1, 7)] == [1, 2, 3, 4, 5, 6]\n\
               assert game_with(7, die, 1, 6) is None\n\
               check_choices('The die', die, range(1, 7))\ncheck_differ('The die', die)";
    refereed(&format!("{die}{all}"), ROLL).exits(0);
    refereed(&format!("{die}check_choices('The die', die, range(7))"), ROLL).exits(1).says("it was never 0");
    let constant = ROLL.replace("1, 6", "4, 4");
    refereed(&format!("{die}check_differ('The die', die)"), &constant).exits(1).says("in all of 74 games it was 4");
    refereed("check_range('Dice', lambda game: game.numbers, 1, 6)", "import random\nprint(random.randint(1, 6))")
        .exits(0);
}

#[test]
fn a_roll_is_found_behind_a_name_and_a_story() {
    needs!("python3");
    let folder = Folder::with_cases("referee = 'referee.py'\ncase = [{ name = 'die', play = 'die' }]");
    let referee = "from grader_referee import *\ndef die():\n    \
                   check_range('Dice', lambda game: game.type('').numbers[-1], 1, 6)\nrun(answers=[''])";
    folder.write("exercise/referee.py", referee);
    let opening = "while not input('Name: '):\n    pass\ninput('Once upon a time... ')\n";
    folder.report("main.py", &format!("{opening}{ROLL}")).exits(0);
}

#[test]
fn a_new_game_may_start_unasked_but_the_old_one_may_not_go_on() {
    needs!("python3");
    let program = "import random\nsecret = random.randint(1, 20)\nfor _ in range(99):\n    \
                   guess = int(input('Guess: '))\n    \
                   print('Too low' if guess < secret else 'Too high' if guess > secret else 'A new high score')\n";
    guess(program).exits(1).says("went on after the right guess");
    guess(&format!("{program}    if guess == secret:\n        secret = random.randint(1, 20)")).exits(0);
}

#[test]
fn a_time_is_read_in_any_format() {
    needs!("python3");
    let body = "assert tells_time(*(next(games(1)).type('', after=wait) for wait in (400, 1300))), 'No time.'";
    let program = "import time\nbegan = time.time()\ninput()\nprint('%d:%02d' % divmod(time.time() - began, 60))";
    refereed(body, program).exits(0);
    refereed(body, &program.replace("- began", "- began + 90")).exits(1).says("No time.");
}

#[test]
fn an_assertion_is_the_students_failure_and_an_error_points_at_the_referees_line() {
    needs!("python3");
    refereed("game = next(games(1)).type('')\nassert not game.numbers", ROLL)
        .exits(1)
        .says("assert not game.numbers")
        .says("You rolled");
    refereed("review('Look at it.')", ROLL).exits(3).says("Look at it.");
    let mistakes = [
        ("game.means('a wim')", "no [[outcome]] with the name \"a wim\""),
        ("game.type('a\\nb')", "line break"),
        ("check_range('It', lambda game: 'six', 1, 6)", "whole numbers"),
        ("check_choices('It', lambda game: 1 / 0, [1])", "ZeroDivisionError"),
        ("print('my note', game.prnted)", "prnted"),
    ];
    for (line, problem) in mistakes {
        refereed(&format!("game = next(games(1))\n{line}"), ROLL).exits(2).says("referee.py, line 4").says(problem);
    }
}

#[test]
fn the_students_copy_keeps_the_outcomes() {
    needs!("python3");
    let folder = Folder::new();
    folder.grader(&["bundle", &example("guess"), "--out", "copy"]).exits(0);
    folder.grader(&["run", &example("guess/submissions/right.py"), "--exercise", "copy"]).exits(0);
}

#[test]
fn of_two_replies_that_are_the_same_the_wrong_one_is_shown() {
    needs!("python3");
    let body = "for guess in range(5):\n    next(games(1)).type(guess).means('a loss' if guess else 'a win')";
    refereed(body, "input()\nprint('You win')").exits(1).says("For 1 the answer is \"a loss\"");
}

#[test]
fn the_examples_notice_one_narrow_operand_and_a_word_that_is_given_away() {
    needs!("python3");
    let edited = |name: &str, old: &str, new: &str| {
        let folder = Folder::new();
        folder.write("main.py", text_of(&format!("{name}/submissions/right.py")).replace(old, new));
        folder.grader(&["run", "main.py", "--exercise", &example(name)])
    };
    let operands = "random.randint(1, 10), random.randint(1, 10)";
    edited("quiz", operands, "random.randint(1, 10), random.randint(1, 9)").exits(1).says("they run from 1 to 9");
    edited("quiz", operands, &format!("sorted([{operands}], reverse=True)")).exits(0);
    edited("hangman", "while lives", "print('Debug:', word)\nwhile lives").exits(3).says("and no more");
    edited("hangman", "while lives", "print('It is python, banana, letter, window or jazz.')\nwhile lives").exits(0);
}
