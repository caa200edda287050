//! A notebook is graded as the Python in its code cells.

use serde_json::{Value, json};

use crate::support::{Folder, needs};

const CASE: &str = "[[case]]\nname = 'four'\nstdin = \"4\\n\"\nstdout = \"8\\n\"\n";
const TWICE: &str = "def twice(number):\n    return 2 * number";
const MAIN: &str = "print(twice(int(input())))";

/// A cell of text, and then these cells of code.
fn notebook(cells: &[&str]) -> String {
    let code = |source: &&str| {
        let lines: Vec<_> = source.split_inclusive('\n').collect();
        json!({"cell_type": "code", "source": lines, "outputs": [{"output_type": "stream", "text": ["stale\n"]}]})
    };
    let text = json!({"cell_type": "markdown", "source": "# Lab 1\nwhile import sorted("});
    let cells: Vec<Value> = [text].into_iter().chain(cells.iter().map(code)).collect();
    format!("{:#}", json!({"nbformat": 4, "metadata": {"kernelspec": {"language": "python"}}, "cells": cells}))
}

#[test]
fn what_only_ipython_understands_does_no_harm() {
    needs!("python3");
    let folder = Folder::with_cases(CASE);
    for cell in [
        "%matplotlib inline\n!echo it's \\\n  continued\nfiles = !ls\nprint?\n??print",
        "pip install nothing",
        "for _ in 'ab':\n    !echo (",
        "%%bash\necho 'no Python",
        "%%capture\nprint('swallowed')",
        "from __future__ import annotations\nlater: Unknown = 1",
        "  indented = 1\n  assert indented",
        "rest = (7\n% 4)\nsame = 1 \\\n!= 2\nassert rest == 3 and same",
        "text = '''\n%s\n!'''\nassert text == '\\n%s\\n!'",
        "cat = 1\ncat if cat else 0\ncat %= 2\ncat != 2 # why?",
        "%%writefile made.py\nTEXT = \"é\\n\"",
    ] {
        let uses_file = if cell.contains("writefile") { "import made\nassert made.TEXT == 'é\\n'" } else { "" };
        folder.report("lab.ipynb", &notebook(&[TWICE, cell, uses_file, MAIN])).exits(0);
    }
    let timed = [&*format!("\n%%time\n{TWICE}"), "number = %time int(input())\n%time display(twice(number))"];
    folder.report("lab.ipynb", &notebook(&timed)).exits(0);
    folder.report("lab.ipynb", &notebook(&[TWICE, "print(int(input()) + 1)"])).exits(1);
}

#[test]
fn an_error_is_placed_by_cell_and_line() {
    needs!("python3");
    let folder = Folder::with_cases(CASE);
    let crashes = notebook(&["!ls", "\n%%time\ndef twice(number):\n    return 2 * numbr", MAIN]);
    folder.report("class/ada.ipynb", &crashes).exits(1).says("ada.ipynb, cell 3, line 4 | return 2 * numbr");
    folder.report("lab.ipynb", &notebook(&[TWICE, "", "x = 1\nif x"])).exits(1).says("lab.ipynb, cell 4, line 2");

    folder.grader(&["class", "class", "--exercise", "exercise", "--out", "out"]).exits(0);
    let files = walkdir::WalkDir::new(folder.path().join("out")).into_iter().flatten();
    let pages = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "html"));
    let pages: String = pages.map(|page| std::fs::read_to_string(page.path()).unwrap()).collect();
    assert!(pages.contains("cell 3, line 4") && !pages.contains("cell_type"));
}

#[test]
fn functions_are_called_and_rules_see_only_the_code() {
    needs!("python3");
    let folder = Folder::with_cases(
        "[[case]]\nname = 'call'\ncall = { function = 'twice', args = [4] }\nreturns = 8\n\
         [[case]]\nname = 'no loop'\nsource = { defines = 'twice', avoids = { loop = 'any' } }\n\
         [[case]]\nname = 'comments'\nsource = { comments = 1 }",
    );
    assert_eq!(folder.grade("lab.ipynb", &notebook(&["!ls", TWICE, MAIN])).statuses(), ["pass", "pass", "fail"]);
    folder.report("lab.ipynb", &notebook(&[TWICE, "# Nothing.\nwhile False: pass"])).exits(1).says("cell 3, line 2");

    folder.write("work/scratch.ipynb", notebook(&["while False: pass"]));
    folder.write("work/lab.py", format!("# Doubles.\n{TWICE}"));
    folder.grader(&["run", "work", "--exercise", "exercise"]).exits(0);
}

#[test]
fn a_notebook_works_with_other_files() {
    needs!("python3");
    let folder = Folder::with_cases(CASE);
    folder.write("helper.py", TWICE);
    folder.report("random.ipynb", &notebook(&["import random\nrandom.random()\nfrom helper import *", MAIN])).exits(0);
    folder.report("lab.ipynb", &notebook(&["%run helper.py", MAIN])).exits(0);
    folder.write("work/lab.py", "print('an old export')");
    folder.write("work/lab.ipynb", notebook(&[TWICE, MAIN]));
    folder.grader(&["run", "work", "--exercise", "exercise"]).exits(0).says("`lab.ipynb` was graded");

    let driven = Folder::with_cases(&format!("provide = 'driver.py'\nentry = 'driver.py'\n{CASE}"));
    driven.write("exercise/driver.py", format!("from lab import twice\n{MAIN}"));
    driven.report("lab.ipynb", &notebook(&[TWICE])).exits(0);
    driven.report("lab.ipynb", &notebook(&["def twice(n): return m"])).exits(1).says("cell 2, line 1");
}

#[test]
fn a_notebook_is_read_however_it_was_saved_or_else_the_cause_is_named() {
    needs!("python3");
    let folder = Folder::with_cases(CASE);
    let right = notebook(&[&TWICE.replace('\n', "\r\n"), MAIN]);
    folder.report("Lab (1).IPYNB", &format!("\u{feff}{}", right.replace('\n', "\r\n"))).exits(0);
    folder.report("lab.ipynb.txt", &right).exits(0);
    let old = json!({"worksheets": [{"cells": [{"cell_type": "code", "input": format!("{TWICE}\n{MAIN}")}]}]});
    folder.report("old.ipynb", &old.to_string()).exits(0);
    for unread in [&right[..right.len() / 2], &right.replace("\"python\"", "\"R\""), "[]"] {
        folder.report("lab.ipynb", unread).exits(2).says("a notebook that is damaged, or not in Python");
    }
    folder.report("lab.ipynb", &notebook(&[])).exits(2).says("is empty");
}
