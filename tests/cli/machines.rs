//! The kinds of machine that the grader meets, played on this one, and what `doctor` says of each.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::{Folder, GRADER, Run, installed, needs, skip};
use crate::terminal::KEY_READER;

const ORDINARY_USER: u32 = 60_001;
pub const GREETING: &str = "[[case]]\nname = 'greets'\nstdout = \"hello\\n\"\n";

/// Changes what the grader is told when it asks for Landlock's version. As on RHEL 9, a sixth rejects signal scoping.
const OLDER_KERNEL: &str = r#"
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
long syscall(long number, long a, long b, long c, long d, long e, long f) {
    if (number == 444 && VERSION == 0) { errno = ENOSYS; return -1; }
    if (number == 444 && c == 1) return VERSION;
    if (number == 444 && b >= 24 && ((long *) a)[2] & 2) { errno = EINVAL; return -1; }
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

#[test]
fn a_kernel_that_claims_more_landlock_than_it_has_still_confines() {
    needs!("python3", "gcc");
    let (machine, folder) = (Machine { root: false, landlock: Some(6) }, greeter());

    machine.grade(&folder, "main.py", &[]).exits(0);
    let doctor = Run::of(machine.command(&folder).arg("doctor").env("PATH", "/nowhere"));
    doctor.says("files on: Landlock, version 5").says("signals on: seccomp");
}

#[test]
fn without_landlock_the_binary_may_be_installed_for_all_users() {
    if !ROOT_WITHOUT_LANDLOCK.is_possible() {
        return;
    }
    let folder = greeter();
    let mut command = ROOT_WITHOUT_LANDLOCK.command(&folder);
    for (name, mode) in [("", 0o755), ("exercise", 0o700), ("main.py", 0o600)] {
        fs::set_permissions(folder.path().join(name), Permissions::from_mode(mode)).unwrap();
    }

    // The second time, the cache holds files.
    command.args(["run", "main.py", "--exercise", "exercise"]);
    Run::of(&mut command).exits(0);
    Run::of(&mut command).exits(0);
}

#[test]
fn too_few_processes_are_no_grade() {
    needs!("node", "prlimit", "timeout");
    let folder = Folder::with_cases(GREETING);
    folder.write("right.js", "console.log('hello');");
    folder.write("crashes.js", "throw new Error('no');");
    let grade = |processes: u32, program: &str| {
        let mut command = Command::new("timeout");
        command.args([
            "100",
            "prlimit",
            &format!("--nproc={processes}"),
            GRADER,
            "run",
            program,
            "--exercise",
            "exercise",
        ]);
        Run::of(command.current_dir(folder.path()).env("XDG_CACHE_HOME", folder.path()))
    };

    grade(12, "right.js").exits(2).says("ulimit -u");
    // An ordinary user's other processes count too, and we do not know how many there are.
    if ROOT.is_possible() {
        grade(48, "right.js").exits(0);
        grade(48, "crashes.js").exits(2).says("ulimit -u");
        grade(200, "crashes.js").exits(1);
    }
}

/// The grader under gVisor, with no network. What it writes there is thrown away.
fn under_gvisor(folder: &Folder, wrapper: &[&str], program: &str) -> Run {
    fs::set_permissions(folder.path(), Permissions::from_mode(0o700)).unwrap();
    let mut command = Command::new("runsc");
    command.arg("--root").arg(folder.path().join("runsc")).args(["--network=none", "do"]).args(wrapper);
    command.args([GRADER, "run", program, "--exercise", "exercise"]).current_dir(folder.path());
    Run::of(command.env("PATH", "/usr/bin:/bin").env("XDG_CACHE_HOME", folder.path()).stdin(Stdio::null()))
}

#[test]
#[ignore = "slow; .ci/run includes it"]
fn under_gvisor_waits_tabs_and_the_end_of_input_are_as_on_linux() {
    needs!("runsc", "node", "setpriv");
    if !ROOT.is_possible() {
        return;
    }
    let folder = Folder::with_cases("[[case]]\nname = 'a'\nstdin = \"a\\tb\\n\"\nstdout = \"3\\n\"\n");
    let pauses = "import time\ntime.sleep(0.3)\nprint('Hello')\ntime.sleep(0.3)\nprint(len(input('Say: ')))";
    let keys = format!("{KEY_READER}console.log(ask('Say: ').length);");
    let closes = "let all = '';\nprocess.stdin.on('data', (text) => (all += text)).on('end', () => console.log(all.length - 1));";
    folder.write("wrong.py", "print(len(input().split()))");

    for (name, program) in [("pauses.py", pauses), ("keys.js", &keys), ("closes.js", closes)] {
        folder.write(name, program);
        under_gvisor(&folder, &[], name).exits(0);
    }
    under_gvisor(&folder, &["setpriv", "--bounding-set", "-sys_ptrace"], "pauses.py").exits(0);
    under_gvisor(&folder, &[], "wrong.py").exits(1);

    let folder = Folder::with_cases(&format!("[limits]\ncpu_seconds = 0.2\n{GREETING}"));
    folder.write("loops.c", "#include <unistd.h>\nint main(void) { alarm(200); for (;;); }");
    under_gvisor(&folder, &[], "loops.c").exits(1).says("ran too long");
}

#[test]
fn under_gvisor_what_cannot_be_done_is_no_grade() {
    needs!("runsc", "node");
    if !ROOT.is_possible() {
        return;
    }
    let folder = Folder::with_cases("[[case]]\nname = 'a'\nstdin = \"a\\u007f\\n\"\nstdout = \"2\\n\"\n");
    folder.write("main.py", "print(len(input()))");
    under_gvisor(&folder, &[], "main.py").exits(2).says("control character");

    let folder = Folder::with_cases("[[case]]\nname = 'a'\nstdin = \"a\\n\"\nstdout = \"a\\n\"\n");
    folder.write("main.js", "setTimeout(() => process.stdin.pipe(process.stdout), 14000);");
    under_gvisor(&folder, &[], "main.js").exits(2).says("does not show whether");
}

#[test]
fn a_program_whose_waits_cannot_be_seen_gets_no_grade() {
    let folder = Folder::with_cases("[[case]]\nname = 'a'\nstdin = \"a\\n\"\nstdout = \"a\\n\"\n");
    // Linux then shows its calls to root alone, as some hardened machines do for every program.
    folder.write("main.py", "import ctypes, time\nctypes.CDLL(None).prctl(4, 0)\ntime.sleep(0.3)\nprint(input())");

    if USER.is_possible() {
        USER.grade(&folder, "main.py", &[]).exits(2).says("does not show when a program waits");
    }
}

#[test]
fn without_landlock_a_class_keeps_its_output_folder_private() {
    if !ROOT_WITHOUT_LANDLOCK.is_possible() {
        return;
    }
    let (folder, public) = (Folder::with_cases(GREETING), Folder::new());
    folder.write("class/a.py", "print('hello')");
    fs::set_permissions(public.path(), Permissions::from_mode(0o755)).unwrap();
    let out = public.path().join("out");

    Run::of(ROOT_WITHOUT_LANDLOCK.command(&folder).args(["class", "class", "-e", "exercise", "-o"]).arg(&out)).exits(0);
    assert_eq!(out.metadata().unwrap().mode() & 0o077, 0);
}
