//! Runs the commands that the README and the docs show.
//!
//! In a `console` block, `$ ` starts a command and `>` continues it. A line `[exit N]` below it
//! gives a status other than 0. Each page's commands run in order, in a scratch copy of the examples.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Folder, GRADER, Run, needs, repository};

#[derive(Debug, PartialEq)]
struct Shown {
    command: String,
    status: i32,
}

fn commands(page: &str) -> Vec<Shown> {
    let mut shown: Vec<Shown> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        let mut in_command = false;
        for line in block.lines().map(str::trim_start).take_while(|line| !line.starts_with("```")) {
            match (line.strip_prefix("$ "), shown.last_mut()) {
                (Some(command), _) => {
                    shown.push(Shown { command: command.into(), status: 0 });
                    in_command = true;
                }
                (None, Some(last)) if in_command && (line.starts_with('>') || last.command.ends_with('\\')) => {
                    let line = line.strip_prefix('>').unwrap_or(line);
                    last.command += &format!("\n{}", line.strip_prefix(' ').unwrap_or(line));
                }
                (None, last) => {
                    in_command = false;
                    if let Some(status) = line.strip_prefix("[exit ").and_then(|rest| rest.strip_suffix(']')) {
                        last.expect("a status follows a command").status = status.parse().unwrap();
                    }
                }
            }
        }
    }
    shown
}

/// One script for the page, so that a `cd` or a variable carries over.
fn run(shown: &[Shown]) -> Run {
    let folder = Folder::new();
    let copied = ["examples", "cases", "reference"].map(|name| repository().join(name));
    assert!(Command::new("cp").arg("-R").args(copied).arg(folder.path()).status().unwrap().success());
    let step = |Shown { command, status }: &Shown| {
        let quoted = shlex::try_quote(command).unwrap();
        format!(
            "printf '$ %s\\n' {quoted}\n{command}\nstatus=$?\n[ $status = {status} ] || {{ echo \"[exit $status]\"; exit 1; }}\n"
        )
    };
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let path = [Path::new(GRADER).parent().unwrap().to_owned()].into_iter().chain(std::env::split_paths(&inherited));
    let mut shell = Command::new("bash");
    shell.arg("-c").arg(shown.iter().map(step).collect::<String>());
    shell.envs(folder.command().get_envs().filter_map(|(name, value)| Some((name, value?))));
    Run::of(shell.env("PATH", std::env::join_paths(path).unwrap()).current_dir(folder.path()))
}

#[test]
fn every_command_in_the_docs_ends_as_shown() {
    needs!("bash", "python3", "rustc");
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain([repository().join("README.md")]);
    let (mut tried, mut failures) = (0, String::new());
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md") && page.exists()) {
        let shown = commands(&fs::read_to_string(&page).unwrap());
        if !shown.is_empty() {
            let run = run(&shown);
            if run.code != Some(0) {
                failures += &format!("{}:\n{}\n{}\n", page.display(), run.stdout, run.stderr);
            }
            tried += shown.len();
        }
    }
    assert!(tried > 0 && failures.is_empty(), "{failures}");
}

#[test]
fn a_command_that_ends_otherwise_than_shown_is_noticed() {
    needs!("bash");
    run(&commands("```console\n$ cat <<END\n> two\n> END\ntwo\n$ false\n[exit 1]\n```")).exits(0).says("two");
    run(&commands("```console\n$ false\n```")).exits(1);
    run(&commands("```console\n$ true\n[exit 2]\n```")).exits(1);
}
