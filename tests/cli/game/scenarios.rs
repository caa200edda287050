//! Scenarios are data that an instructor adds, and each can be replayed alone.

use super::{GAME, edited};
use crate::support::{Folder, needs};

fn with_play(play: &str) -> Folder {
    Folder::with_cases(&format!("referee = 'builtin:middle-earth-referee'\n[[case]]\nname = 'mine'\nplay = {play}"))
}

#[test]
fn an_instructor_pins_a_reading_with_a_scenario() {
    needs!("python3");
    let folder = with_play("{ gollum = ['a', 'e', 'a'], expect = 'pass' }");
    folder.report("game.py", GAME).exits(0);
    let bans_all = edited(GAME, &[("given[-1:]", "given")]);
    folder.report("game.py", &bans_all).exits(1).says("\"a\" is a right answer to Gollum");
}

#[test]
fn smaug_is_made_to_ask_for_a_chosen_amount() {
    needs!("python3");
    let folder = with_play("{ smaug = [{ amount = 186, bills = [1, 1, 1, 1, 1, 1] }], expect = 'pass' }");
    folder.report("game.py", GAME).exits(0);
    let superstitious = edited(GAME, &[("paid == amount", "paid == amount != 186")]);
    folder.report("game.py", &superstitious).exits(1).says("He wants $186.");
}

#[test]
fn a_mistyped_play_is_no_grade() {
    needs!("python3");
    let mistakes = [
        ("{ golum = ['a'], expect = 'pass' }", "unknown field `golum`"),
        ("{ gollum = ['a'] }", "missing field `expect`"),
        ("{ gollum = 'a', expect = 'pass' }", "expected a sequence"),
        ("{ expect = 'pass' }", "from 1 to 10 answers"),
        ("{ smaug = [{ bills = [1, 1, 1, 1, 1, 1] }], expect = 'pass' }", "needs the `amount`"),
        ("{ check = 'timmer' }", "unknown variant `timmer`"),
        ("'win'", "must be a table"),
    ];
    for (play, problem) in mistakes {
        with_play(play).report("game.py", GAME).exits(2).says("\"mine\"").says(problem);
    }
}

#[test]
fn a_case_run_alone_shows_the_very_same_game() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("game.py", edited(GAME, &[("given[-1:]", "[]"), ("1, 1000", "1, 999"), ("== amount", ">= amount")]));
    let run = |more: &[&str]| {
        let report = folder.grader(
            &[&["run", "game.py", "--exercise", "middle-earth", "--seed", "9", "--format", "json"], more].concat(),
        );
        report.exits(1).json()["cases"].as_array().unwrap().clone()
    };
    let failures: Vec<_> = run(&[]).into_iter().filter(|case| case["status"] == "fail").collect();
    assert!(failures.len() >= 3);
    for case in failures {
        assert_eq!(run(&["--case", case["name"].as_str().unwrap()]), [case]);
    }
}
