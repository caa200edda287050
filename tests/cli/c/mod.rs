//! C and C++, with each of the compilers that people have.

mod building;
mod causes;
mod compilers;

use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::support::{Folder, Run, installed};

const DOUBLING: &str = "[[case]]\nname = 'doubles'\nstdin = '4'\nstdout = '8'\n";
const C_HEADERS: &str = "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";
const CPP_HEADERS: &str = "#include <iostream>\n#include <string>\n#include <vector>\nusing namespace std;\n";

/// The commands for C and for C++.
#[derive(Debug, Clone, Copy)]
struct Compiler(&'static str, &'static str);

const GCC: Compiler = Compiler("gcc", "g++");
const CLANG: Compiler = Compiler("clang", "clang++");

fn compilers() -> impl Iterator<Item = Compiler> {
    [GCC, CLANG].into_iter().filter(|compiler| installed(compiler.0) && installed(compiler.1))
}

fn on_path(command: &str) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap();
    std::env::split_paths(&path).map(|folder| folder.join(command)).find(|file| file.is_file()).unwrap()
}

impl Compiler {
    /// The grader, on a machine where this is `cc` and `c++` and there is no other compiler.
    fn command(self, folder: &Folder) -> Command {
        let bin = folder.path().join("only");
        if std::fs::create_dir(&bin).is_ok() {
            symlink(on_path(self.0), bin.join("cc")).unwrap();
            symlink(on_path(self.1), bin.join("c++")).unwrap();
        }
        let mut command = folder.command();
        command.env("PATH", bin);
        command
    }

    fn grade(self, folder: &Folder, name: &str, code: &str) -> Run {
        grade(self.command(folder), folder, name, code)
    }
}

/// The JSON report on `code`, which follows four lines of the usual headers.
fn grade(mut grader: Command, folder: &Folder, name: &str, code: &str) -> Run {
    folder.write(name, [if name.ends_with(".c") { C_HEADERS } else { CPP_HEADERS }, code].concat());
    Run::of(grader.args(["run", name, "--exercise", "exercise", "--format", "json"]))
}

fn diagnosis(run: &Run, case: usize) -> Value {
    run.json()["cases"][case]["finding"]["diagnosis"].clone()
}
