//! The command line itself: help, and mistakes in it.

use assert_cmd::Command;
use predicates::prelude::*;
use predicates::str::{contains, is_empty};

use crate::support::{Folder, GRADER};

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
