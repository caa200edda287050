//! Correct games earn full marks, however they are worded and arranged.

use super::expect;
use crate::support::needs;

const AMOUNT: &str = "random.randint(1, 1000)";
const DEMAND: &str = "He wants ${amount}.";
const START: &str = "    input(\"Press Enter to start. \")\n";
const OPENS: &str = "print(\"The gate opens.\")";
const MAIN: &str = "\nplay()";

/// Nothing on the screen suggests what to type, and every prompt is the same.
pub const OTHER_WORDS: [(&str, &str); 9] = [
    ("Welcome, traveller! Ten gates lie ahead.", "Kumi malango, 3 walinzi: Gollum, Gandalf, Smaug."),
    ("Press Enter to start. ", "Tayari? "),
    ("Name a vowel, but not the last one: ", "Anamchukia Gandalf. Anataka irabu.\\nJibu: "),
    ("Say YOU SHALL NOT PASS: ", "Anamtafuta Smaug. Sema maneno yake.\\nJibu: "),
    ("How many ${bill} bills? ", "Jibu: "),
    (DEMAND, "Miaka 171 bila Gollum, meno {random.randint(20, 90)}, deni {amount} kati ya 2000."),
    ("Wrong. You lose.", "Basi."),
    ("You win!", "Hongera sana."),
    ("That took {took:.1f} seconds.", "Dakika {took // 60:.0f} na {took % 60:.0f}"),
];

#[test]
fn every_reading_of_the_assignment_is_right() {
    needs!("python3");
    expect(
        &[],
        &[
            ("as it is", &[]),
            ("all vowels banned", &[("given[-1:]", "given")]),
            ("vowels refill", &[("given[-1:]", "given[len(given) // 5 * 5:]")]),
            (
                "a sixth Gollum asks nothing",
                &[
                    ("given[-1:]", "given"),
                    ("def gollum():", "def gollum():\n    if len(given) == 5:\n        return True"),
                ],
            ),
            (
                "one amount for a game",
                &[(AMOUNT, "HOARD"), ("given = []", "given = []\nHOARD = random.randint(1, 1000)")],
            ),
            (
                "an empty line is asked again",
                &[(
                    "said = input(\"Say YOU SHALL NOT PASS: \").lower()",
                    "said = ''\n    while not said:\n        said = input('Say YOU SHALL NOT PASS: ').lower()",
                )],
            ),
            (
                "six counts on a line",
                &[(
                    "[int(input(f\"How many ${bill} bills? \")) for bill in BILLS]",
                    "map(int, input('How many 100s, 50s, 20s, 10s, 5s and 1s? ').split())",
                )],
            ),
            (
                "a fourth character",
                &[
                    ("gandalf, smaug])", "gandalf, smaug] * 2 + [sauron])"),
                    ("def lose", "def sauron():\n    return input('What has roots? ') == 'a mountain'\n\n\ndef lose"),
                ],
            ),
        ],
    );
}

#[test]
fn any_way_of_drawing_is_right() {
    needs!("python3");
    expect(
        &[],
        &[
            ("rounded up", &[(AMOUNT, "-int(-random.random() * 1000 // 1)")]),
            ("from the top", &[(AMOUNT, "1000 - random.randrange(2**31) % 1000")]),
            ("from two draws", &[(AMOUNT, "100 * random.randrange(10) + random.randint(1, 100)")]),
            (
                "seeded from the clock each round",
                &[("        keeper =", "        random.seed(int(time.time()))\n        keeper =")],
            ),
        ],
    );
}

#[test]
fn any_wording_is_right() {
    needs!("python3");
    expect(
        &[],
        &[
            ("another language", &OTHER_WORDS),
            (
                "an amount with decimals",
                &[(DEMAND, "He wants {format(amount, '_.2f').replace('.', ',').replace('_', '.')} €")],
            ),
            (
                "changing sentences",
                &[(
                    DEMAND,
                    "{random.choice(['At 300 he wants', 'Bring', 'Toll 2 is'])} {amount} {random.choice(['now', 'or 50 lashes'])}",
                )],
            ),
            (
                "the answer is echoed",
                &[("return said == PHRASE", "print(f'You said {said.title()}!')\n    return said == PHRASE")],
            ),
            ("a lone winning line", &[("    print(\"You win!\")\n", ""), ("That took", "¡Ganaste en")]),
        ],
    );
}

#[test]
fn pauses_menus_and_offers_are_right() {
    needs!("python3");
    let menu = "\nwhile True:\n    given.clear()\n    key = input('1) Rules\\n2) Play\\n3) Quit\\n> ')\n    if key == '1':\n        \
                input('Pay up to 1000, name a vowel.\\n> ')\n    if key == '2':\n        play()\n    if key == '3':\n        break";
    let offer = "\nplay()\nwhile input('Jibu: ').lower().startswith('y'):\n    given.clear()\n    play()";
    expect(
        &[],
        &[
            ("a pause between rounds", &[(OPENS, "input('The gate opens. Press Enter.')")]),
            (
                "a pause before each question",
                &[("        if not keeper()", "        input('(enter)')\n        if not keeper()")],
            ),
            (
                "a pause before each result",
                &[("if not keeper() and", "fine = keeper()\n        input('...')\n        if not fine and")],
            ),
            (
                "a choice between rounds",
                &[(OPENS, "if number < 10 and input('Go on? (y/n) ') != 'y':\n            return")],
            ),
            ("a name", &[(START, &format!("    while not input('Who are you? '):\n        pass\n{START}"))]),
            (
                "a menu within a round",
                &[(
                    "    counts =",
                    "    while input('1) Pay 2) Look: ') != '1':\n        print('Gold.')\n    counts =",
                )],
            ),
            ("a menu", &[(MAIN, menu)]),
            ("an offer in other words", &[&OTHER_WORDS[..], &[(MAIN, offer)]].concat()),
            ("Enter plays again", &[(MAIN, "\nwhile True:\n    given.clear()\n    play()")]),
            ("a loss is an exception", &[("    return True", "    raise RuntimeError('the end')")]),
        ],
    );
}
