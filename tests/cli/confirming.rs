//! The grader's shortcuts never cost a point, and neither do its limits or a file that was left over.

use crate::classroom::{RIGHT, doubling};
use crate::support::{Folder, needs};

/// Fails only when it was forked from a warm runtime, which is its parent.
const FAILS_WHEN_WARM: &str =
    "import os\nassert 'LD_BIND_NOW' not in os.environ and not __import__('gc').get_freeze_count()\n";

#[test]
fn a_failure_that_only_a_warm_start_causes_costs_nothing() {
    needs!("python3");
    doubling().grade("a.py", &format!("{FAILS_WHEN_WARM}{RIGHT}")).exits(0);
    let wrong = doubling().grade("a.py", &format!("{FAILS_WHEN_WARM}print(int(input()) ** 2)"));
    assert_eq!(wrong.statuses(), ["pass", "fail", "fail"]);
}

#[test]
fn a_game_that_only_a_warm_start_breaks_costs_nothing() {
    needs!("python3");
    let folder = Folder::new();
    let game = std::fs::read_to_string(crate::support::repository().join("benches/programs/game/main.py")).unwrap();
    folder.write("game.py", format!("{FAILS_WHEN_WARM}{game}"));
    folder.grader(&["run", "game.py", "-e", "middle-earth"]).exits(0);
}

const SCANNER_FOR_EACH_LINE: &str = "public class Main { static int read() { return new java.util.Scanner(System.in).nextInt(); }
public static void main(String[] a) { int sum = 0; for (int n = read(); n > 0; n--) sum += read(); System.out.println(sum); } }";

#[test]
fn typing_ahead_costs_nothing() {
    needs!("javac");
    let folder =
        Folder::with_cases(&format!("[[case]]\nname = 'a'\nstdin = \"300\\n{}\"\nstdout = '300'", "1\\n".repeat(300)));
    folder.grade("Main.java", SCANNER_FOR_EACH_LINE).exits(0);
}

#[test]
fn typing_ahead_does_not_break_a_reference() {
    needs!("javac", "python3");
    let folder = Folder::with_cases(&format!(
        "reference = 'Main.java'\n[[case]]\nname = 'a'\nstdin = \"300\\n{}\"",
        "1\\n".repeat(300)
    ));
    folder.write("exercise/Main.java", SCANNER_FOR_EACH_LINE);
    folder.grade("a.py", "print(input())").exits(0);
}

#[test]
fn the_right_answer_always_fits_the_limit_on_output() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("exercise/big.in", "300000\n");
    folder.write("exercise/big.ans", (0..300_000).map(|n| format!("{n}\n")).collect::<String>());
    folder.grade("a.py", "print('\\n'.join(map(str, range(int(input())))))").exits(0);
    folder.grade("a.py", "print('\\n'.join(map(str, range(3 * int(input())))))").exits(1).says("printed too much");
}

#[test]
fn an_output_file_that_was_handed_in_neither_earns_nor_costs() {
    needs!("python3");
    let folder =
        Folder::with_cases("[[case]]\nname = 'a'\nstdin = 'tea'\nexpected_files = { 'list.txt' = \"tea\\n\" }");
    let graded = |program: &str| {
        folder.write_all("work", &[("list.txt", "tea\n"), ("main.py", program)]);
        folder.grader(&["run", "work", "-e", "exercise"])
    };
    graded("open('lsit.txt', 'w').write(input() + '\\n')").exits(1).says("did not write");
    graded("open('list.txt', 'a').write(input() + '\\n')").exits(0);
}

fn conversation(judge: &str, settings: &str) -> Folder {
    let compare = format!("compare = {{ checker = 'judge.py', {settings} }}");
    let folder = Folder::with_cases(&format!(
        "[limits]\ncpu_seconds = 0.5\n[[case]]\nname = 'a'\nstdin = '5'\nstdout = ''\n{compare}"
    ));
    folder.write("exercise/judge.py", judge);
    folder
}

#[test]
fn a_rejected_move_is_the_fault_whatever_follows() {
    needs!("python3");
    let judge = "import sys\nif input() != '5':\n    open(sys.argv[3] + 'judgemessage.txt', 'w').write('Not five.')\n    sys.exit(1)\n\
                 print('Good')\ninput()";
    let folder = conversation(judge, "interactive = true");
    for rest in ["1 / 0", "for _ in range(10 ** 9): pass", "for _ in range(10 ** 7): print(4)"] {
        folder.grade("a.py", &format!("print(4, flush=True)\n{rest}")).exits(1).says("Not five.");
    }
    folder.grade("a.py", "print(5)\ninput()\n1 / 0").exits(1).says("ZeroDivisionError");
}

#[test]
fn a_flood_against_a_patient_checker_is_the_programs_failure() {
    needs!("python3");
    let folder = conversation(
        "import sys\nfor line in sys.stdin:\n    print('Too low. ' * 9)\nsys.exit(1)",
        "interactive = true",
    );
    folder.grade("a.py", "print('1\\n' * 10 ** 6)").exits(1).says("printed too much");
}

#[test]
fn a_kattis_checkers_message_for_the_judges_reaches_no_student() {
    needs!("python3");
    let judge = "import sys\nfor who in ('team', 'judge'):\n    open(f'{sys.argv[3]}/{who}message.txt', 'w').write('to the ' + who)\nsys.exit(43)";
    let folder = conversation(judge, "kattis_checker = true");
    folder.grade("class/a.py", RIGHT).exits(1).says("to the team").never_says("to the judge");
    folder.class("class", &[]);
    assert!(!folder.read("out/feedback/a.html").contains("to the judge"));
    assert!(folder.read("out/index.html").contains("to the judge"));
}
