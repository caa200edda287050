//! The game in each language, and in programs that can be steered only in part or not at all.

use std::process::Command;

use super::{GAME, charges, edited, expect, expect_in, grade};
use crate::support::{Folder, Run, needs, repository};

const NATIVE: &str = include_str!("../../programs/middle_earth.cpp");
const ROLL: &str = "return rand() % sides + 1;";
const ENGINE: &str = "static std::mt19937 dice(std::random_device{}()); return dice() % sides + 1;";

#[test]
fn the_reference_earns_full_marks() {
    needs!("rustc");
    let reference = repository().join("reference/middle_earth.rs");
    Folder::new().grader(&["run", reference.to_str().unwrap(), "--exercise", "middle-earth"]).exits(0);
}

#[test]
fn both_ends_are_checked_through_rand() {
    needs!("g++");
    expect_in(
        "game.cpp",
        NATIVE,
        &[],
        &[
            ("by remainder", &[]),
            (
                "timed in ticks",
                &[
                    ("#include <ctime>", "#include <ctime>\n#include <sys/times.h>"),
                    ("std::chrono::steady_clock::now();\n    for", "times(nullptr);\n    for"),
                    ("= std::chrono::steady_clock::now() - began", "((times(nullptr) - began) / 100.0)"),
                ],
            ),
            (
                "started by a word",
                &[(
                    "Press Enter to start. \";\n    std::getline(std::cin, line)",
                    "Type anything and press Enter. \";\n    std::cin >> line",
                )],
            ),
        ],
    );
    expect_in(
        "game.cpp",
        NATIVE,
        &["random"],
        &[("to 999", &[("roll(1000)", "roll(999)")]), ("never seeded", &[("srand(time(nullptr));", "")])],
    );
    let left_over = [("std::getline(std::cin >> std::ws, line)", "std::getline(std::cin, line)")];
    expect_in("game.cpp", NATIVE, &["gandalf"], &[("Gandalf reads the end of the line before", &left_over)]);
}

#[test]
fn with_only_a_seed_the_report_says_that_the_ends_were_not_checked() {
    needs!("g++");
    grade("game.cpp", &edited(NATIVE, &[(ROLL, ENGINE)])).exits(0).says("the two ends were not checked");
    expect_in("game.cpp", NATIVE, &["random"], &[("to 900", &[(ROLL, ENGINE), ("roll(1000)", "roll(900)")])]);
}

#[test]
fn a_game_that_never_repeats_is_played_from_the_outside() {
    needs!("python3");
    // The kernel makes up this number for each run.
    let unrepeatable = ("given = []", "given = []\nrandom.seed(os.fstat(os.pipe()[0]).st_ino)");
    let imports = ("import sys", "import os");
    let offer = ("\nplay()", "\nplay()\ninput('Press Enter to leave.')");
    expect(&[], &[("correct", &[unrepeatable, imports]), ("with a closing pause", &[unrepeatable, imports, offer])]);
    expect(&["smaug"], &[("overpaid", &[unrepeatable, imports, ("paid == amount", "paid >= amount")])]);
    let unchecked = ("and lose():", "and number < 10 and lose():");
    expect(&["lose"], &[("the last answer is not checked", &[unrepeatable, imports, unchecked])]);
}

#[test]
fn the_timer_of_a_static_executable_is_left_to_a_person() {
    needs!("g++");
    let folder = Folder::new();
    folder.write("game.cpp", edited(NATIVE, &[(ROLL, ENGINE)]));
    Run::of(Command::new("g++").args(["-static", "game.cpp", "-o", "game"]).current_dir(folder.path())).exits(0);
    let run = folder.grader(&["run", "game", "--exercise", "middle-earth", "--format", "json"]);
    assert_eq!(charges(run.exits(3)), ["review timer"]);
}

#[test]
fn a_program_that_is_no_game_earns_nothing_from_the_referee() {
    needs!("python3");
    for program in ["print('Welcome! You win in 640 seconds.')", "print(input())", "1 / 0"] {
        let run = grade("game.py", program);
        assert_eq!(run.exits(1).json()["score"], 0, "{program}");
    }
}

#[test]
#[ignore = "slow; .ci/run includes it"]
fn a_game_that_hangs_on_a_loss_keeps_its_other_points() {
    needs!("python3");
    let folder = Folder::with_cases("extends = 'middle-earth'\n[limits]\ncpu_seconds = 0.4");
    let hang = "    for _ in range(10**9):\n        pass";
    let run = folder.grade("game.py", &edited(GAME, &[("    print(\"Wrong. You lose.\")", hang)]));
    assert_eq!(charges(run.says("ran too long")), ["lose"]);
}
