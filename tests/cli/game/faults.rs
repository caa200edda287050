//! One fault at a time in a correct game costs exactly its own requirement.

use super::expect;
use super::styles::OTHER_WORDS;
use crate::support::needs;

const IS_VOWEL: &str = "vowel in VOWELS";
const IS_NEW: &str = "vowel not in given[-1:]";
const IS_PHRASE: &str = "said == PHRASE";
const IS_EXACT: &str = "paid == amount";
const AMOUNT: &str = "random.randint(1, 1000)";
const PICK: &str = "random.choice([gollum, gandalf, smaug])";
const START: &str = "    input(\"Press Enter to start. \")\n";
const BEGIN: &str = "    began = time.time()\n";
const LOSS: &str = "    print(\"Wrong. You lose.\")\n    return True";
const ROUND: &str = "if not keeper() and lose():\n            return\n";

#[test]
fn gollum_faults_cost_gollum_alone() {
    needs!("python3");
    expect(
        &["gollum"],
        &[
            ("no u", &[(", \"u\"]", "]")]),
            ("y is a vowel", &[("\"u\"]", "\"u\", \"y\"]")]),
            ("small letters only", &[("one: \").lower()", "one: \")")]),
            ("any letter", &[(IS_VOWEL, "len(vowel) == 1 and vowel.isalpha()")]),
            ("any answer", &[("return fine", "return True")]),
            ("an empty line", &[(IS_VOWEL, "vowel in VOWELS + ['']")]),
            ("two vowels", &[(IS_VOWEL, "vowel[:1] in VOWELS")]),
            ("a crash on an empty line", &[(IS_VOWEL, "vowel[0] in VOWELS and len(vowel) == 1")]),
            ("any repeat", &[(IS_NEW, "True")]),
            ("only the first is remembered", &[("given[-1:]", "given[:1]")]),
            ("a repeat after Gandalf", &[("def gandalf():", "def gandalf():\n    given.clear()")]),
            ("a repeat in the other case", &[("one: \").lower()", "one: \")"), (IS_VOWEL, "vowel.lower() in VOWELS")]),
            ("no second Gollum is beaten", &[("given[-1:]", "(VOWELS if given else [])")]),
        ],
    );
}

#[test]
fn gandalf_faults_cost_gandalf_alone() {
    needs!("python3");
    expect(
        &["gandalf"],
        &[
            ("small letters only", &[("PASS: \").lower()", "PASS: \")")]),
            ("no mixed case", &[("PASS: \").lower()", "PASS: \")"), (IS_PHRASE, "said in (PHRASE, PHRASE.upper())")]),
            ("a fragment", &[(IS_PHRASE, "said != '' and said in PHRASE")]),
            ("an empty line", &[(IS_PHRASE, "said in (PHRASE, '')")]),
            ("more after it", &[(IS_PHRASE, "said.startswith(PHRASE)")]),
            ("any answer", &[(IS_PHRASE, "said == PHRASE or PHRASE.upper()")]),
            ("no answer", &[(IS_PHRASE, "said == PHRASE.upper()")]),
        ],
    );
}

#[test]
fn smaug_faults_cost_smaug_alone() {
    needs!("python3");
    expect(
        &["smaug"],
        &[
            ("too much", &[(IS_EXACT, "paid >= amount")]),
            ("too little", &[(IS_EXACT, "0 < paid <= amount")]),
            ("nothing", &[(IS_EXACT, "paid in (0, amount)")]),
            ("fewest bills only", &[(IS_EXACT, "paid == amount and counts[5] < 5")]),
            ("two bills swapped", &[("zip(counts, BILLS)", "zip(counts, [100, 50, 10, 20, 5, 1])")]),
            ("the total is never reset", &[("paid = sum", "smaug.paid = paid = getattr(smaug, 'paid', 0) + sum")]),
            ("no payment", &[(IS_EXACT, "paid == str(amount)")]),
        ],
    );
    expect(
        &["smaug", "skipped lose", "skipped random"],
        &[("a crash as he appears", &[("    amount =", "    oops\n    amount =")])],
    );
    expect(&["smaug", "skipped random"], &[("no amount shown", &[("${amount}", "money")])]);
}

#[test]
fn faults_of_chance_cost_random_alone() {
    needs!("python3");
    expect(
        &["random"],
        &[
            ("a constant seed", &[("given = []", "given = []\nrandom.seed(7)")]),
            (
                "a shuffled pack",
                &[
                    (BEGIN, "    began = time.time()\n    pack = random.sample([gollum, gandalf, smaug] * 4, 12)\n"),
                    (PICK, "pack[number]"),
                ],
            ),
            ("Smaug is always last", &[(PICK, "smaug if number == 10 else random.choice([gollum, gandalf, smaug])")]),
            ("from 0", &[(AMOUNT, "random.randint(0, 1000)")]),
            ("from 2", &[(AMOUNT, "random.randint(2, 1000)")]),
            ("to 999", &[(AMOUNT, "random.randrange(1, 1000)")]),
            ("to 1001", &[(AMOUNT, "int(random.random() * 1001) + 1")]),
            ("a remainder to 999", &[(AMOUNT, "random.randrange(2**31) % 999 + 1")]),
            ("tens only", &[(AMOUNT, "10 * random.randint(1, 100)")]),
            (
                "seeded alike before each draw",
                &[
                    (AMOUNT, "random.seed(int(time.time())) or 1 + int(random.random() * 1000)"),
                    (PICK, "random.seed(int(time.time())) or [gollum, gandalf, smaug][int(random.random() * 3)]"),
                ],
            ),
            ("one amount", &[(AMOUNT, "437")]),
        ],
    );
    expect(
        &["random"],
        &[
            ("a fixed order", &[(PICK, "[gollum, gandalf, smaug][number % 3]")]),
            (
                "never twice running",
                &[(
                    PICK,
                    "random.choice([k for k in (gollum, gandalf, smaug) if number == 1 or k != last])\n        last = keeper",
                )],
            ),
        ],
    );
    expect(&["random", "skipped lose", "skipped smaug"], &[("no Smaug", &[(", smaug])", "])")])]);
}

#[test]
fn timer_faults_cost_timer_alone() {
    needs!("python3");
    expect(
        &["timer"],
        &[
            ("starts early", &[(BEGIN, ""), (START, &format!("{BEGIN}{START}"))]),
            ("starts again each round", &[("        keeper =", "        began = time.time()\n        keeper =")]),
            ("processor time", &[("time.time()", "time.process_time()")]),
            ("backwards", &[("time.time() - began", "began - time.time()")]),
            ("minutes rounded up", &[("{took:.1f} seconds", "{took / 60:.0f}:{took % 60:02.0f}")]),
            ("milliseconds called seconds", &[("{took:.1f}", "{took * 1000:.0f}")]),
            ("not told", &[("That took {took:.1f} seconds.", "All 10 gates.")]),
        ],
    );
}

#[test]
fn faults_in_losing_cost_lose_alone() {
    needs!("python3");
    expect(
        &["lose"],
        &[
            ("carries on", &[(LOSS, "    print('Wrong. You lose.')")]),
            ("no message", &[(LOSS, "    return True")]),
            ("wins as well", &[(ROUND, "if not keeper() and lose():\n            break\n")]),
            ("asks again", &[(ROUND, "while not keeper():\n            print('Try again.')\n")]),
            ("carries on after a pause", &[(LOSS, "    input('Wrong. Press Enter. ')")]),
            ("carries on after Smaug", &[("and lose():", "and lose() and keeper != smaug:")]),
            ("the last answer is not checked", &[("and lose():", "and number < 10 and lose():")]),
            (
                "is told only at the end",
                &[
                    (ROUND, "lost = not keeper() or (number > 1 and lost)\n"),
                    ("    took =", "    if lost:\n        return lose()\n    took ="),
                ],
            ),
            ("offers to resume", &[(LOSS, "    return input('You lose. Go on anyway? (y/n) ') != 'y'")]),
            ("carries on in other words", &[&OTHER_WORDS[..], &[("    return True\n", "")]].concat()),
            (
                "wins as well in other words",
                &[&OTHER_WORDS[..], &[("            return\n", "            break\n")]].concat(),
            ),
            ("crashes", &[(LOSS, "    print('Wrong' + 1)")]),
        ],
    );
}

#[test]
fn faults_in_the_frame_cost_their_own_requirement() {
    needs!("python3");
    let welcome = "    print(\"Welcome, traveller! Ten gates lie ahead.\")\n";
    expect(
        &["rounds"],
        &[
            ("nine", &[("range(1, 11)", "range(1, 10)")]),
            ("eleven", &[("range(1, 11)", "range(11)")]),
            (
                "nine and a pause",
                &[("range(1, 11)", "range(1, 10)"), ("\nplay()", "\nplay()\ninput('Press Enter to leave.')")],
            ),
            ("of any length", &[("range(1, 11)", "range(random.randint(7, 10))")]),
            ("no instructions", &[("Name a vowel, but not the last one: ", "> "), ("Say YOU SHALL NOT PASS: ", "> ")]),
        ],
    );
    expect(&["review rounds"], &[("nobody is named", &[(" is kept by {keeper.__name__.title()}", "")])]);
    expect(
        &["start"],
        &[
            ("Enter is not enough", &[(START, "    while not input('Press Enter to start. '):\n        pass\n")]),
            ("no wait", &[("input(\"Press Enter", "print(\"Press Enter")]),
        ],
    );
    expect(&["welcome"], &[("no text", &[(welcome, ""), ("\"Press Enter to start. \"", "")])]);
    expect(&["review welcome"], &[("only a prompt", &[(welcome, "")])]);
    expect(
        &["win"],
        &[(
            "as a loser is told",
            &[
                ("You win!", "Wrong. You lose."),
                (
                    "    print(\"Wrong. You lose.\")\n    return",
                    "    print('Wrong. You lose.\\nThat took 9.5 seconds.')\n    return",
                ),
            ],
        )],
    );
    expect(&["review win"], &[("only the time", &[("    print(\"You win!\")\n", "")])]);
    expect(
        &["comments"],
        &[("none", &[("# A correct game.", "_ = '# A correct game.' or '"), ("style.\n", "style.'\n")])],
    );
}
