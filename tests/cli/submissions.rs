//! What students really hand in leads to their program, or to one clear line.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use crate::classroom::{DOUBLING, PDF, RIGHT, SQUARES, doubling, zip};
use crate::support::{Folder, Run, needs};

const IMPORTS_UTIL: &str = "import util\nprint(util.double(int(input())))\n";
const UTIL: &str = "def double(n):\n    return 2 * n\n";

fn run(folder: &Folder, submission: &str) -> Run {
    folder.grader(&["run", submission, "--exercise", "exercise"])
}

/// Grades the files as a folder, and checks that a zip of them fares the same.
#[track_caller]
fn hand_in(files: &[(&str, &str)]) -> Run {
    let folder = doubling();
    folder.write_all("work", files);
    folder.write("work.zip", zip(files.iter().copied()));
    let as_folder = run(&folder, "work");
    run(&folder, "work.zip").exits(as_folder.code.unwrap());
    as_folder
}

#[test]
fn a_file_is_graded_whatever_its_name_went_through() {
    let folder = doubling();
    for name in ["MAIN.PY", "main.py.txt", "it's mine.py", "a folder/café (2).v2.py"] {
        folder.report(name, RIGHT).exits(0);
    }
    folder.report("program.sh", &format!("#!/usr/bin/env python3.11\n{RIGHT}")).exits(0);
    let latin_1 = folder.write(OsStr::from_bytes(b"caf\xe9.py"), RIGHT);
    Run::of(folder.command().arg("run").arg(latin_1).args(["--exercise", "exercise"])).exits(0);
}

#[test]
fn source_saved_on_windows_is_graded() {
    needs!("gcc");
    let folder = doubling();
    let c = "#include <stdio.h>\r\nint main(void) { long n; scanf(\"%ld\", &n); printf(\"%ld\\n\", 2 * n); }\r\n";
    for (name, text) in [("a.py", RIGHT), ("a.c", c), ("script", "#!/bin/sh\r\nread n\r\necho $((n * 2))\r\n")] {
        let marked = format!("\u{feff}{text}");
        for bytes in [marked.clone().into_bytes(), marked.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
            folder.write(name, bytes);
            run(&folder, name).exits(0);
        }
    }
}

#[test]
fn lines_may_end_in_a_carriage_return_alone() {
    needs!("rustc");
    let rust = "// Doubles\rfn main() { print!(\"{}\", 2 * std::io::stdin().lines().flatten().next().unwrap().parse::<u32>().unwrap()) }\r";
    doubling().report("a.rs", rust).exits(0);
}

/// Names only the first of the files.
#[track_caller]
fn run_first(files: &[(&str, &str)]) -> Run {
    let folder = doubling();
    folder.write_all("work", files);
    run(&folder, &format!("work/{}", files[0].0))
}

#[test]
fn a_python_file_comes_with_what_it_imports_and_nothing_else() {
    let program = "import os\ntry: from shop import (till as t,\n  other)\nfinally: pass\n\
        assert not os.path.exists('main.py') and not os.path.exists('grades.csv')\nprint(t.double(int(input())))\n";
    run_first(&[
        ("my lab.py", program),
        ("shop/__init__.py", "other = 1"),
        ("shop/till.py", "from .parts.sums import *"),
        ("shop/parts/sums.py", "double = __import__('util').double"),
        ("util.py", &format!("\u{feff}{UTIL}")),
        ("main.py", SQUARES),
        ("grades.csv", ""),
    ])
    .exits(0);
}

#[test]
fn a_compiled_file_comes_with_what_it_needs() {
    needs!("gcc", "g++", "rustc", "javac");
    let c = "#include <stdio.h>\n# include \"lib/twice.h\"\nint main(void) { long n; scanf(\"%ld\", &n); printf(\"%ld\\n\", twice(n)); }";
    for extension in ["c", "cpp"] {
        run_first(&[
            (&format!("lab.{extension}"), c),
            ("lib/twice.h", "#include \"../factor.inc\"\nlong twice(long);"),
            (&format!("lib/twice.{extension}"), "#include \"twice.h\"\nlong twice(long n) { return FACTOR * n; }"),
            ("factor.inc", "#define FACTOR 2"),
            (&format!("stdio.{extension}"), "broken"),
        ])
        .exits(0);
    }
    let rust = "mod sums;\nfn main() { print!(\"{}\", sums::deep::factor::TWO * std::io::stdin().lines().flatten().next().unwrap().parse::<i64>().unwrap()) }";
    run_first(&[
        ("lab.rs", rust),
        ("sums.rs", "pub mod deep { pub mod factor; }"),
        ("sums/deep/factor/mod.rs", "pub const TWO: i64 = 2;"),
    ])
    .exits(0);
    let java = "package app; import util.*; public class Lab { public static void main(String[] args) {
        System.out.println(Bank.twice(new java.util.Scanner(System.in).nextLong()) * Rates.ONE); } }";
    run_first(&[
        ("src/app/Lab.java", java),
        ("src/app/Bank.java", "package app; class Bank { static long twice(long n) { return 2 * n; } }"),
        ("src/util/Rates.java", "package util; public class Rates { public static int ONE = 1; }"),
    ])
    .exits(0);
}

#[test]
fn a_javascript_file_comes_with_its_modules_and_packages() {
    needs!("node");
    let read = "Number(fs.readFileSync(0))";
    let script = format!("const fs = require('fs'); console.log(require('./lib')({read}));");
    let module = format!("import fs from 'fs'; import twice from './lib/index.js'; console.log(twice({read}));");
    for first in [("src/lab.js", &*script), ("src/lab.mjs", &module)] {
        run_first(&[
            first,
            ("src/lib/index.js", "module.exports = (n) => require('times')(n, require('../factor'));"),
            ("src/factor.json", "2"),
            ("node_modules/times/package.json", r#"{"main": "lib/times.js", "dependencies": {"one": "1"}}"#),
            ("node_modules/times/lib/times.js", "module.exports = (a, b) => a * b * require('one');"),
            ("node_modules/one/index.js", "module.exports = 1;"),
        ])
        .exits(0);
    }
}

#[test]
fn an_import_never_reaches_another_student_the_reference_or_a_link() {
    let folder = doubling();
    folder.write_all("class", &[("ada.py", IMPORTS_UTIL), ("util.py", UTIL)]);
    run(&folder, "class/ada.py").exits(0);
    folder.class("class", &[]);
    assert!(!folder.scores().contains(&"ada=4".into()), "{:?}", folder.scores());

    folder.write("linked/ada.py", IMPORTS_UTIL);
    symlink("../class/util.py", folder.path().join("linked/util.py")).unwrap();
    run(&folder, "linked/ada.py").says("No module named 'util'");

    let inside = Folder::with_cases(&format!("reference = 'model.py'\n{DOUBLING}"));
    inside.write_all("exercise", &[("model.py", RIGHT), ("mine.py", "import model")]);
    run(&inside, "exercise/mine.py").says("No module named 'model'");
}

#[test]
fn the_program_is_found_under_extra_folders_and_litter() {
    let reads_data = "print(int(input()) * int(open('factor.txt').read()))\n";
    hand_in(&[
        ("report.pdf", PDF),
        ("New folder/lab5/src/double.py", reads_data),
        ("New folder/lab5/factor.txt", "2"),
        ("New folder/lab5/env/pyvenv.cfg", ""),
        ("New folder/lab5/env/main.py", SQUARES),
        ("New folder/.git/main.py", SQUARES),
        ("__MACOSX/main.py", SQUARES),
        ("venv/main.py", SQUARES),
    ])
    .exits(0);
}

#[test]
fn the_entry_is_the_file_that_no_other_imports() {
    hand_in(&[("lab.py", IMPORTS_UTIL), ("util.py", UTIL), ("test_lab.py", "import lab\n"), ("__init__.py", "")])
        .exits(0);
    hand_in(&[("main.py", RIGHT), ("json.py", "broken ("), ("random.py", "broken (")]).exits(0);
}

#[test]
fn the_entry_of_a_function_exercise_is_the_file_that_defines_it() {
    let folder = Folder::with_cases("[[case]]\nname = 'a'\ncall = { function = 'double', args = [2] }\nreturns = 4\n");
    folder.write_all("work", &[("main.py", IMPORTS_UTIL), ("util.py", UTIL)]);
    run(&folder, "work").exits(0);
}

#[test]
fn a_platforms_counter_is_taken_off_a_file_that_is_imported() {
    hand_in(&[("quiz-1.v2.py", IMPORTS_UTIL), ("util-1.py", UTIL)]).exits(0);
}

#[test]
fn a_platforms_counter_is_taken_off_a_java_class() {
    needs!("javac");
    let main = "public class Lab { public static void main(String[] args) {
        System.out.println(Bank.twice(new java.util.Scanner(System.in).nextInt())); } }";
    hand_in(&[
        ("Lab-1.java", main),
        ("Bank-2.java", "public class Bank { static int twice(int n) { return 2 * n; } }"),
    ])
    .exits(0);
}

#[test]
fn a_numbered_name_that_the_assignment_asks_for_stays() {
    let folder = Folder::with_cases(&format!("entry = ['part-1.py']\n{DOUBLING}"));
    folder.write_all("work", &[("part.py", SQUARES), ("part-1.py", RIGHT), ("other.py", SQUARES)]);
    run(&folder, "work").exits(0);
}

#[test]
fn the_latest_copy_is_graded_and_the_report_says_so() {
    hand_in(&[("hw1.py", SQUARES), ("hw1 (2).py", SQUARES), ("hw1 (10).py", RIGHT)])
        .exits(0)
        .says("`hw1 (10).py` was graded as the latest copy");
}

#[test]
fn zips_inside_zips_are_opened_up_to_the_limit() {
    let folder = doubling();
    let nested = |depth| (1..depth).fold(zip([("lab\\main.py", RIGHT)]), |inner, _| zip([("inner.ZIP", inner)]));
    folder.write("four.zip", nested(4));
    folder.write("five.zip", nested(5));
    run(&folder, "four.zip").exits(0);
    run(&folder, "five.zip").exits(2).says("more than 4 deep");
}

#[test]
fn what_is_no_program_gets_one_line() {
    let folder = doubling();
    folder.write_all(".", &[("blank.py", " \n"), ("essay.pdf", PDF), ("renamed.py", PDF), ("broken.zip", "PK")]);
    folder.write("notes.zip", zip([("lab/notes.docx", "words")]));
    folder.write("escapes.zip", zip([("main.py", RIGHT), ("../outside.py", RIGHT)]));
    folder.write("bomb.zip", zip([("main.py", vec![b'\n'; 33 << 20]), ("more.py", vec![b'\n'; 33 << 20])]));
    folder.write("many.zip", zip((0..5001).map(|number| (format!("{number}.txt"), ""))));
    for (name, message) in [
        ("absent.py", "`absent.py` does not exist"),
        ("blank.py", "is empty"),
        ("essay.pdf", "(a PDF)"),
        ("renamed.py", "(a PDF)"),
        ("broken.zip", "cannot be opened"),
        ("notes.zip", "only `lab/notes.docx`"),
        ("escapes.zip", "`../outside.py` leads outside"),
        ("bomb.zip", "limit of 64 MB"),
        ("many.zip", "limit of 5000 files"),
    ] {
        assert_eq!(run(&folder, name).exits(2).says(message).stderr.lines().count(), 1, "{name}");
    }
}

#[test]
fn a_link_leads_only_to_the_submissions_own_files() {
    let folder = doubling();
    folder.write("outside.txt", "2");
    folder.write_all("work", &[("inside.txt", "2"), ("main.py", "print(int(input()) * int(open('link').read()))")]);
    let link = folder.path().join("work/link");
    symlink("inside.txt", &link).unwrap();
    run(&folder, "work").exits(0);
    std::fs::remove_file(&link).unwrap();
    symlink("../outside.txt", &link).unwrap();
    run(&folder, "work").exits(1).says("FileNotFoundError");
}

#[test]
fn a_folder_never_takes_in_the_exercise() {
    let lists_files = "import glob\ninput()\nprint(sorted(glob.glob('**', recursive=True)))\n";
    let cases = "reference = 'main.py'\n[[case]]\nname = 'a'\nstdin = \"\\n\"\nstdout = \"['mine.py']\\n\"\n";
    let around = Folder::with_cases(cases);
    around.write_all(".", &[("exercise/main.py", "print('model')"), ("mine.py", lists_files)]);
    run(&around, ".").exits(0);

    let inside = Folder::with_cases(cases);
    inside.write_all("exercise", &[("main.py", "print('model')"), ("mine.py", lists_files)]);
    run(&inside, "exercise").exits(0);
}

#[test]
fn a_missing_extension_is_named() {
    let folder = doubling();
    folder.report("noext", RIGHT).exits(2).says("give the file its extension");
    folder.write("hw/double.py", RIGHT);
    run(&folder, "hw/double").exits(2).says("did you mean `hw/double.py`?");
}

#[test]
fn a_missing_package_is_named_and_left_for_review() {
    doubling().report("a.py", "import no_such_package\n").exits(3).says("needs `no_such_package`");
}
