//! The kinds of machine that the grader meets, played on this one, and what `doctor` says of each.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use crate::support::{Folder, GRADER, Run, installed, needs, skip};

const ORDINARY_USER: u32 = 60_001;
pub const GREETING: &str = "[[case]]\nname = 'greets'\nstdout = \"hello\\n\"\n";

/// Changes what the grader is told when it asks for Landlock's version.
const OLDER_KERNEL: &str = r#"
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
long syscall(long number, long a, long b, long c, long d, long e, long f) {
    if (number == 444 && VERSION == 0) { errno = ENOSYS; return -1; }
    if (number == 444 && c == 1) return VERSION;
    return ((long (*)(long, ...)) dlsym(RTLD_NEXT, "syscall"))(number, a, b, c, d, e, f);
}"#;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Machine {
    pub root: bool,
    /// An older version of Landlock to pretend to, or 0 for none.
    pub landlock: Option<u32>,
}

pub const USER: Machine = Machine { root: false, landlock: None };
pub const USER_ON_OLD_KERNEL: Machine = Machine { root: false, landlock: Some(2) };
pub const ROOT: Machine = Machine { root: true, landlock: None };
pub const ROOT_WITHOUT_LANDLOCK: Machine = Machine { root: true, landlock: Some(0) };

pub fn is_root() -> bool {
    fs::metadata("/proc/self").unwrap().uid() == 0
}

/// All that can be played here.
pub fn machines() -> impl Iterator<Item = Machine> {
    [USER, USER_ON_OLD_KERNEL, ROOT, ROOT_WITHOUT_LANDLOCK].into_iter().filter(Machine::is_possible)
}

impl Machine {
    pub fn is_possible(&self) -> bool {
        installed("python3") && installed("gcc") && (!self.root || is_root() || skip("the tests do not run as root"))
    }

    /// The user that owns the instructor's files and processes, when that is not the tests' own.
    pub fn user(&self) -> Option<u32> {
        (!self.root && is_root()).then_some(ORDINARY_USER)
    }

    /// The grader, installed in `folder`. All that is in there by now becomes the instructor's.
    pub fn command(&self, folder: &Folder) -> Command {
        let binary = folder.path().join("grader");
        if !binary.exists() {
            // Another process does the writing, so that no test thread forks while the file is open.
            let linked = fs::hard_link(GRADER, &binary).is_ok();
            assert!(linked || Command::new("cp").arg(GRADER).arg(&binary).status().unwrap().success());
        }
        fs::set_permissions(folder.path(), Permissions::from_mode(0o700)).unwrap();
        let mut command = Command::new(binary);
        command.current_dir(folder.path()).env("XDG_CACHE_HOME", folder.path().join("cache"));
        if let Some(version) = self.landlock {
            let library = folder.path().join("kernel.so");
            let mut gcc = Command::new("gcc");
            gcc.args(["-shared", "-fPIC", &format!("-DVERSION={version}"), "-o"]).arg(&library);
            assert!(library.exists() || gcc.arg(folder.write("kernel.c", OLDER_KERNEL)).status().unwrap().success());
            command.env("LD_PRELOAD", library);
        }
        if is_root() && *self != ROOT {
            command.env("PATH", "/usr/bin:/bin");
        }
        if let Some(user) = self.user() {
            give(folder.path(), user);
            command.uid(user).gid(user);
        }
        command
    }

    pub fn grade(&self, folder: &Folder, program: &str, options: &[&str]) -> Run {
        Run::of(self.command(folder).args(["run", program, "--exercise", "exercise"]).args(options))
    }
}

fn give(path: &Path, user: u32) {
    if !path.ends_with("grader") {
        lchown(path, Some(user), Some(user)).unwrap();
    }
    if path.is_dir() && !path.is_symlink() {
        fs::read_dir(path).unwrap().for_each(|entry| give(&entry.unwrap().path(), user));
    }
}

fn greeter() -> Folder {
    let folder = Folder::with_cases(GREETING);
    folder.write("main.py", "print('hello')");
    folder
}

#[test]
fn doctor_tries_every_toolchain() {
    needs!("python3", "gcc", "g++", "rustc", "javac", "node");
    let run = Folder::new().grader(&["doctor"]);

    for language in ["Python", "C", "C++", "Rust", "Java", "JavaScript"] {
        run.exits(0).says(&format!("{language} ok:"));
    }
}

#[test]
fn doctor_reports_the_layers_that_each_machine_has() {
    for machine in machines() {
        let run = Run::of(machine.command(&Folder::new()).arg("doctor").env("PATH", "/nowhere"));

        run.exits(0).says("network on: seccomp").says("Python missing: install Python 3");
        run.says(if machine.root { "user on" } else { "user off" });
        match machine.landlock {
            None => run.says("files on: Landlock"),
            Some(0) => run.says("files partly: no Landlock").says("signals on: seccomp"),
            Some(version) => run.says(&format!("files on: Landlock, version {version}")).says("signals on: seccomp"),
        };
    }
}

#[test]
fn a_machine_that_cannot_confine_refuses_until_told_otherwise() {
    needs!("python3", "gcc");
    let (machine, folder) = (Machine { root: false, landlock: Some(0) }, greeter());

    machine.grade(&folder, "main.py", &[]).exits(2).says("cannot confine").says("--no-sandbox");
    Run::of(machine.command(&folder).arg("doctor")).exits(2).says("no Landlock");
    machine.grade(&folder, "main.py", &["--no-sandbox"]).exits(0);
}

#[test]
fn a_separate_user_stands_in_only_when_the_cases_are_private() {
    if !ROOT_WITHOUT_LANDLOCK.is_possible() {
        return;
    }
    let folder = greeter();
    let mut command = ROOT_WITHOUT_LANDLOCK.command(&folder);
    command.args(["run", "main.py", "--exercise", "exercise"]);

    Run::of(&mut command).exits(0);
    fs::set_permissions(folder.path(), Permissions::from_mode(0o755)).unwrap();
    Run::of(&mut command).exits(2).says("any user may read").says("exercise");
}

#[test]
fn root_in_a_container_still_sees_each_wait() {
    needs!("setpriv");
    if !ROOT.is_possible() {
        return;
    }
    let folder = Folder::with_cases("[[case]]\nname = 'asks'\nstdin = \"a\\n\"\nstdout = \"a\\n\"\n");
    folder.write("main.py", "import time\nprint('Word?')\ntime.sleep(0.1)\nprint('Well?')\nprint(input())");
    let mut command = Command::new("setpriv");
    command.args(["--bounding-set", "-sys_ptrace,-dac_read_search,-sys_admin,-sys_resource", GRADER]);

    let command = command.env("XDG_CACHE_HOME", folder.path()).current_dir(folder.path());
    Run::of(command.args(["run", "main.py", "--exercise", "exercise"])).exits(0);
}

#[test]
fn a_missing_toolchain_is_no_grade() {
    let folder = greeter();

    let run = Run::of(folder.command().args(["run", "main.py", "--exercise", "exercise"]).env("PATH", "/nowhere"));

    run.exits(2).says("install Python 3");
}

#[test]
fn a_runtime_that_starts_nothing_is_not_the_students_zero() {
    let folder = Folder::with_cases(GREETING);
    folder.write("main.js", "console.log('hello');");
    let node =
        folder.write("tools/bin/node", "#!/bin/sh\n[ \"$1\" = -p ] && echo 20.0.0 && echo \"$0\" && exit\nexit 9");
    fs::set_permissions(&node, Permissions::from_mode(0o755)).unwrap();

    let mut command = folder.command();
    let run = Run::of(command.args(["run", "main.js", "--exercise", "exercise"]).env("PATH", node.parent().unwrap()));

    run.exits(2).says("does not work here");
}

#[test]
fn a_compiler_that_rejects_everything_is_not_the_students_zero() {
    let folder = Folder::with_cases(GREETING);
    folder.write("main.c", "#include <stdio.h>\nint main(void) { puts(\"hello\"); }");
    let compiler =
        folder.write("tools/bin/gcc", "#!/bin/sh\n[ \"$1\" = --version ] && echo 1 && exit\necho no linker; exit 1");
    fs::set_permissions(&compiler, Permissions::from_mode(0o755)).unwrap();

    let mut command = folder.command();
    let run =
        Run::of(command.args(["run", "main.c", "--exercise", "exercise"]).env("PATH", compiler.parent().unwrap()));

    run.exits(2).says("does not work here").says("no linker");
}
