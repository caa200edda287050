//! The command line itself: help, and mistakes in it.

use assert_cmd::Command;
use predicates::prelude::*;
use predicates::str::{contains, is_empty};

use crate::support::{Folder, GRADER, Run};

#[test]
fn help_lists_every_command_of_the_contract() {
    let help = Command::new(GRADER).arg("--help").assert().success();

    let commands = ["run", "list", "play", "new", "add", "generate", "check", "class", "merge", "doctor"];
    commands.into_iter().fold(help, |help, command| help.stdout(contains(format!("\n  {command} "))));
}

#[test]
fn bad_usage_is_no_grade_and_prints_no_report() {
    for args in [&[][..], &["grade"], &["run"], &["run", "a.py", "--seed", "x"], &["class", "folder"], &["list", "-j0"]]
    {
        Command::new(GRADER).args(args).assert().code(2).stdout(is_empty()).stderr(is_empty().not());
    }
}

#[test]
fn an_unknown_built_in_reference_is_answered_with_the_known_ones() {
    let folder = Folder::with_cases("reference = 'builtin:pakman'\n[[case]]\nname = 'a'\nstdin = 'cat'");

    let mut grader = Command::from_std(folder.command());

    grader.args(["generate", "exercise"]).assert().code(2).stderr(contains("pakman").and(contains("pacman")));
}

#[test]
fn a_program_in_place_of_a_command_or_an_exercise_is_pointed_to_run() {
    let folder = Folder::new();
    folder.write("hw/lab.py", "print(1)\n");
    for args in [&["hw/lab.py"][..], &["check", "hw/lab.py"]] {
        folder.grader(args).exits(2).says("`grader run hw/lab.py`");
    }
    folder.grader(&["clas"]).exits(2).says("class").never_says("grader run");
}

#[test]
fn an_input_may_start_with_a_dash() {
    let folder = Folder::with_cases("reference = 'sum.py'\n");
    folder.write("exercise/sum.py", "print(int(input()) + int(input()))\n");
    folder.grader(&["add", "exercise", "--stdin", r"-1\n20", "--name", "-1 first"]).exits(0).says("19");
    folder.grader(&["add", "exercise", "--stdin", "-30", "--stdin", "-4"]).exits(0).says("-34");
    let typed = std::fs::File::open(folder.write("typed", "40\n2\n")).unwrap();
    Run::of(folder.command().args(["add", "exercise", "--stdin", "--hidden"]).stdin(typed)).exits(0).says("42");
}
