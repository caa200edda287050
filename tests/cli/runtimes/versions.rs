//! Toolchains that are too old, and what only the newest can do.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::json;

use super::*;
use crate::support::{Run, needs};

#[test]
fn a_version_that_is_too_old_is_named_and_is_no_grade() {
    let java = "java.home = /old\n java.runtime.version = 1.8.0_412\n java.specification.version = 1.8";
    for (command, answer, name, said, oldest) in [
        ("python3", "3.6.15\n/old/bin/python3\n/old\n/old\n/home\n/home/lib", "a.py", "Python 3.6.15", "3.8 or later"),
        ("javac", java, "A.java", "Java 1.8.0_412", "11 or later"),
        ("node", "12.22.9\n/old/bin/node", "a.js", "Node.js 12.22.9", "18 or later"),
    ] {
        let folder = exercise("", &[json!({"stdout": ""})]);
        let tool = folder.write(format!("bin/{command}"), format!("#!/bin/sh\necho '{answer}'"));
        fs::set_permissions(&tool, Permissions::from_mode(0o755)).unwrap();
        folder.write(name, "x");

        let mut grader = folder.command();
        let run = Run::of(grader.args(["run", name, "--exercise", "exercise"]).env("PATH", tool.parent().unwrap()));

        run.exits(2).says(said).says("is too old").says(oldest);
    }
}

/// Grades `work/` with the JDK that `javac25` on `PATH` leads to.
fn with_java_25(folder: &Folder, options: &[&str]) -> Run {
    let path = std::env::var_os("PATH").unwrap();
    let javac: PathBuf = std::env::split_paths(&path).find_map(|at| at.join("javac25").canonicalize().ok()).unwrap();
    let mut command = folder.command();
    Run::of(command.env("PATH", javac.parent().unwrap()).args(["run", "work", "--exercise", "exercise"]).args(options))
}

#[test]
fn a_java_file_with_no_class_may_have_any_name() {
    needs!("javac25");
    let program = "void main() {\n  IO.println(12 / Integer.parseInt(IO.readln(\"Parts: \")));\n}";
    for name in ["Sum-1.java", "1 é (2).java", "class.java"] {
        let cases = [json!({"stdin": "4\n", "stdout": "3\n"}), json!({"stdin": "0\n", "stdout": "none\n"})];
        let folder = exercise("", &cases);
        folder.write(format!("work/{name}"), program);

        let run = with_java_25(&folder, &["--format", "json"]);

        assert_eq!(run.statuses(), ["pass", "fail"], "{}", run.stdout);
        let place = &run.json()["cases"][1]["finding"]["diagnosis"]["place"];
        assert_eq!((&place["file"], &place["line"]), (&json!(name), &json!(2)));
    }
}

#[test]
fn javas_preview_features_run_once_they_compile() {
    needs!("javac25");
    let cases = [
        json!({"stdout": "true\n"}),
        json!({"stdout": "true\n", "steer": true}),
        json!({"call": {"function": "isSmall", "args": [300]}, "returns": false}),
    ];
    let folder = exercise("flags = { java = ['--enable-preview', '--release', '25'] }", &cases);
    let program =
        "static boolean isSmall(int n) { return n instanceof byte; }\nvoid main() { IO.println(isSmall(3)); }";
    folder.write("work/Main.java", program);

    with_java_25(&folder, &[]).exits(0);
    with_java_25(&folder, &["--cold"]).exits(0);
}
