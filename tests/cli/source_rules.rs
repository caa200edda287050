//! Rules about the source come from a real parse.

use std::process::Command;

use crate::support::{Folder, needs};

/// Checks one program against rules that hold for it, and rules that do not.
#[track_caller]
fn check(name: &str, program: &str, kept: &[&str], broken: &[&str]) {
    let rules = || kept.iter().map(|rule| (rule, "pass")).chain(broken.iter().map(|rule| (rule, "fail")));
    let cases: String =
        rules().map(|(rule, _)| format!("[[case]]\nname = {rule:?}\nsource = {{ {rule} }}\n")).collect();
    let run = Folder::with_cases(&cases).grade(name, program);
    for ((rule, wanted), status) in rules().zip(run.statuses()) {
        assert_eq!(status, wanted, "{rule}\n{}", run.stdout);
    }
}

#[test]
fn comments_and_strings_are_not_code() {
    needs!("python3");
    let program = "# while sorted(x): import os\ntext = 'for x in sorted(y): def area(): pass'\nprint(text)";
    let kept = ["avoids.call = 'sorted'", "avoids.loop = 'any'", "avoids.import = 'os'", "comments = 1"];
    check("main.py", program, &kept, &["defines = 'area'", "uses.call = 'sorted'", "comments = 2"]);
}

#[test]
fn docstring_is_a_comment_and_a_shebang_is_not() {
    needs!("python3", "node");
    check("main.py", "#!/usr/bin/env python3\n# -*- coding: utf-8 -*-\n#\nprint('# hi')", &[], &["comments = 1"]);
    check("main.py", "def f():\n    \"\"\"Says hi.\"\"\"\nf()", &["comments = 1"], &[]);
    check("main.js", "#!/usr/bin/env node\n'use strict';\nconsole.log('// hi');", &[], &["comments = 1"]);
}

#[test]
fn python_names_are_followed_through_imports() {
    needs!("python3");
    let program = "from math import sqrt as root\nimport os.path as p\ndef sum(xs):\n    return [root(x) for x in xs]\n\
                   class Bag:\n    def append(self, x):\n        self.items.append(x)\nsum([1])";
    let kept = [
        "avoids.call = 'sum'",
        "uses.import = 'math'",
        "uses.loop = 'for'",
        "avoids.recursion = true",
        "defines = 'Bag'",
    ];
    check("main.py", program, &kept, &["avoids.call = 'math.sqrt'", "avoids.import = 'os'", "uses.loop = 'while'"]);
    let mutual = "def even(n):\n    return n == 0 or odd(n - 1)\ndef odd(n):\n    return n != 0 and even(n - 1)";
    check("main.py", mutual, &["uses.recursion = true"], &["avoids.recursion = true"]);
}

#[test]
fn every_language_is_parsed() {
    needs!("gcc", "g++", "javac", "node", "rustc");
    let c = "#include <stdlib.h>\n/* Counts down. */\nint *down(int n) { do n--; while (n > 9); return n ? down(abs(n)) : 0; }\n\
             int main(void) { return 0; }";
    let cpp = "#include <cstdlib>\n// Counts down.\nint &down(int &n) { while (n > 9) n--; return std::abs(n) ? down(n) : n; }\nint main() {}";
    let java = "import java.util.*;\n/** Counts down. */\nclass Main { static int down(int n) { while (n > 9) n--; \
                return n > 0 ? down(Math.abs(n)) : 0; }\npublic static void main(String[] a) { new ArrayList<String>(); } }";
    let js = "const fs = require('node:fs');\n// Counts down.\nconst down = (n) => { while (n > 9) n--; return n && down(Math.abs(n)); };";
    let rust = "use std::{cmp::max, io};\n/// Counts down.\nfn down(n: i32) -> i32 { loop { println!(\"{}\", down(max(n, 1).abs())); } }\nfn main() {}";
    for (name, program, library) in [
        ("a.c", c, "stdlib.h"),
        ("a.cpp", cpp, "cstdlib"),
        ("Main.java", java, "java.util.ArrayList"),
        ("a.js", js, "fs"),
        ("a.rs", rust, "std::cmp"),
    ] {
        let import = format!("uses.import = '{library}'");
        let kept = ["defines = 'down'", "uses.call = 'abs'", "uses.loop = 'while'", "comments = 1", &import];
        check(
            name,
            program,
            &kept,
            &["avoids.recursion = true", "uses.loop = 'for'", "comments = 2", "defines = 'up'"],
        );
    }
}

#[test]
fn banned_use_is_shown_at_its_line() {
    needs!("python3");
    let folder = Folder::with_cases("[[case]]\nname = 'a'\nsource = { avoids.call = 'sorted' }");
    folder
        .report("main.py", "x = [2, 1]\nprint(sorted(x))")
        .exits(1)
        .says("must not use `sorted`")
        .says("main.py, line 2");
}

#[test]
fn rules_drop_out_when_there_is_no_source() {
    needs!("gcc");
    let folder =
        Folder::with_cases("[[case]]\nname = 'a'\nstdout = ''\n[[case]]\nname = 'b'\nsource = { comments = 1 }");
    folder.write("a.c", "int main(void) { return 0; }");
    assert!(Command::new("gcc").args(["a.c", "-o", "built"]).current_dir(folder.path()).status().unwrap().success());
    folder.grader(&["run", "./built", "-e", "exercise"]).exits(0).says("Score: 1 of 1").says("no source code");
}

#[test]
fn every_header_is_code_of_its_own_language_only() {
    needs!("g++", "node");
    let status = |files: &[(&str, &str)]| {
        let folder = Folder::with_cases("[[case]]\nname = 'a'\nsource = { avoids.loop = 'while' }");
        folder.write_all("work", files);
        folder.grader(&["run", "work", "-e", "exercise", "--format", "json"]).statuses()
    };
    let loops = "inline void idle() { while (0) {} }";
    for header in ["a.h", "a.hh", "a.hpp", "a.hxx"] {
        let main = format!("#include \"{header}\"\nint main() {{ idle(); }}");
        assert_eq!(status(&[("main.cpp", &main), (header, loops)]), ["fail"], "{header}");
    }
    assert_eq!(status(&[("main.js", "console.log(1);"), ("a.h", "while (0) {}")]), ["pass"]);
}
