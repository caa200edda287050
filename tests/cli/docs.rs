//! Runs the commands that the README and the docs show, and compares what they print.
//!
//! In a `console` block, `$ ` starts a command and `>` continues it. The lines below it are what it
//! prints, on both streams together. Among them, `...` alone stands for any number of lines, and `...`
//! at the end of a line for the rest of that line. A command shown with no output may print anything.
//! A line `[exit N]` gives a status other than 0. Each page's commands run in order, in a scratch copy
//! of the examples.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Folder, GRADER, Run, needs, repository};

const OMITTED: &str = "...";

/// A command, and what a page says that it does.
struct Shown<'a> {
    command: String,
    output: Vec<&'a str>,
    status: i32,
}

impl Shown<'_> {
    fn agrees_with(&self, printed: &str, status: i32) -> bool {
        let output = self.output.join("\n");
        let shown = visible_lines(&output);
        status == self.status && (shown.is_empty() || lines_match(&shown, &visible_lines(printed)))
    }
}

/// Without the spaces at their ends or the blank lines around them, which a reader cannot see.
fn visible_lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).skip_while(|line| line.is_empty()).collect()
}

fn lines_match(shown: &[&str], printed: &[&str]) -> bool {
    let Some((line, rest)) = shown.split_first() else { return printed.is_empty() };
    if line.trim_start() == OMITTED {
        return (0..=printed.len()).any(|omitted| lines_match(rest, &printed[omitted..]));
    }
    let is_same = |first: &&str| line.strip_suffix(OMITTED).map_or(first == line, |start| first.starts_with(start));
    printed.first().is_some_and(is_same) && lines_match(rest, &printed[1..])
}

fn commands(page: &str) -> Vec<Shown<'_>> {
    let mut commands = Vec::new();
    let mut lines = page.lines().map(str::trim_end);
    while let Some(indent) = lines.find_map(|line| line.strip_suffix("```console")) {
        let block = lines.by_ref().map(|line| line.strip_prefix(indent).unwrap_or(line));
        commands.extend(commands_in_block(block.take_while(|&line| line != "```")));
    }
    commands
}

fn commands_in_block<'a>(block: impl Iterator<Item = &'a str>) -> Vec<Shown<'a>> {
    let mut commands = Vec::new();
    for line in block {
        if let Some(command) = line.strip_prefix("$ ") {
            commands.push(Shown { command: command.into(), output: Vec::new(), status: 0 });
            continue;
        }
        let last = commands.last_mut().expect("a console block starts with a command");
        if last.output.is_empty() && (line.starts_with('>') || last.command.ends_with('\\')) {
            let line = line.strip_prefix('>').unwrap_or(line);
            last.command += &format!("\n{}", line.strip_prefix(' ').unwrap_or(line));
        } else if let Some(status) = line.strip_prefix("[exit ").and_then(|rest| rest.strip_suffix(']')) {
            last.status = status.parse().unwrap();
        } else {
            last.output.push(line);
        }
    }
    commands
}

/// What each command printed, and its status. They run as one script, so that a `cd` or a variable carries over.
fn run(commands: &[Shown<'_>]) -> Vec<(String, i32)> {
    let (folder, logs) = (Folder::new(), Folder::new());
    let copied = ["examples", "cases", "reference"].map(|name| repository().join(name));
    assert!(Command::new("cp").arg("-R").args(copied).arg(folder.path()).status().unwrap().success());
    let step =
        |(index, shown): (usize, &Shown<'_>)| format!("{{ {}\n}} > \"$LOGS/{index}\" 2>&1\necho $?\n", shown.command);
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let path = [Path::new(GRADER).parent().unwrap().to_owned()].into_iter().chain(std::env::split_paths(&inherited));
    let mut shell = Command::new("bash");
    shell.arg("-c").arg(commands.iter().enumerate().map(step).collect::<String>());
    shell.envs(folder.command().get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.env("PATH", std::env::join_paths(path).unwrap()).env("LOGS", logs.path());
    let script = Run::of(shell.current_dir(folder.path()));
    let statuses: Vec<i32> = script.stdout.lines().map(|status| status.parse().unwrap()).collect();
    if let Some(stopped) = commands.get(statuses.len()) {
        panic!("the shell stopped at `{}`:\n{}", stopped.command, script.stderr);
    }
    // Only a slow machine prints these.
    let progress = regex::Regex::new("(?m)^[0-9]+ of [0-9]+ done\n").unwrap();
    let printed = |index: usize| progress.replace_all(&logs.read(&index.to_string()), "").into_owned();
    statuses.into_iter().enumerate().map(|(index, status)| (printed(index), status)).collect()
}

/// Describes each command that does something other than the page shows.
fn differences(commands: &[Shown<'_>]) -> Vec<String> {
    let results = commands.iter().zip(run(commands));
    results
        .filter(|(shown, (printed, status))| !shown.agrees_with(printed, *status))
        .map(|(shown, (printed, status))| {
            let (command, output, shown_status) = (&shown.command, shown.output.join("\n"), shown.status);
            format!("$ {command}\n--- shown\n{output}\n[exit {shown_status}]\n--- real\n{printed}[exit {status}]\n")
        })
        .collect()
}

fn is_noticed(block: &str) -> bool {
    !differences(&commands(&format!("```console\n{block}\n```"))).is_empty()
}

#[test]
fn every_command_in_the_docs_prints_and_ends_as_shown() {
    needs!("bash", "python3", "rustc");
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain([repository().join("README.md")]);
    let (mut tried, mut failures) = (0, String::new());
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md") && page.exists()) {
        let text = fs::read_to_string(&page).unwrap();
        let commands = commands(&text);
        for difference in differences(&commands) {
            failures += &format!("{}:\n{difference}\n", page.display());
        }
        tried += commands.len();
    }
    assert!(tried > 0 && failures.is_empty(), "{failures}");
}

#[test]
fn a_command_that_ends_otherwise_than_shown_is_noticed() {
    needs!("bash");
    assert!(!is_noticed("$ cat <<END\n> two\n> END\ntwo\n$ false\n[exit 1]"));
    assert!(is_noticed("$ false"));
    assert!(is_noticed("$ true\n[exit 2]"));
    assert!(is_noticed("$ echo one; false\none"));
}

#[test]
fn output_other_than_shown_is_noticed() {
    needs!("bash");
    let command = "$ echo one; echo '  two' >&2; echo three";
    assert!(!is_noticed(&format!("{command}\none\n  two\nthree\n")));
    for wrong in [
        "one\n  2\nthree",
        "one\ntwo\nthree",
        "one\nthree",
        "one\n  two",
        "  two\nthree",
        "one\n  two\nthree\nfour",
        "one\n\n  two\nthree",
        "one\n  tw\nthree",
        "three\n  two\none",
    ] {
        assert!(is_noticed(&format!("{command}\n{wrong}")), "{wrong}");
    }
    assert!(is_noticed("$ true\none"));
    assert!(is_noticed("$ echo one\n$ echo two\none\ntwo"));
}

#[test]
fn dots_stand_for_omitted_lines_or_the_rest_of_a_line() {
    needs!("bash");
    let command = r"$ printf 'a\nb\na\nlong line\n'";
    for right in ["", "...", "a\n  ...\nlong line", "...\na\nlong ...", "a\n...\nb\n..."] {
        assert!(!is_noticed(&format!("{command}\n{right}")), "{right}");
    }
    for wrong in ["a...", "b\n...", "...\nb", "...\nshort ...", "...\nlong line\n...\nb\n..."] {
        assert!(is_noticed(&format!("{command}\n{wrong}")), "{wrong}");
    }
}

#[test]
fn a_block_inside_a_list_is_checked_too() {
    needs!("bash");
    let page = |shown| format!("- Try it:\n\n  ```console\n  $ echo ' one'\n  {shown}\n  ```\n");
    assert!(differences(&commands(&page(" one"))).is_empty());
    assert_eq!(differences(&commands(&page("one"))).len(), 1);
}
