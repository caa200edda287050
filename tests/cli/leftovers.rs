//! No process and no file outlives its run, however the program or the grader ends.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::machines::{GREETING, Machine, USER, machines};
use crate::support::{Folder, Run};

/// A program whose children end by themselves in 20 s, and whose processes and files can be found.
struct Litterer {
    folder: Folder,
    temporary: Folder,
    /// A length of sleep that no other process has as an argument.
    mark: String,
}

impl Litterer {
    fn new(program: &str) -> Self {
        let (folder, temporary) = (Folder::with_cases(GREETING), Folder::new());
        fs::set_permissions(temporary.path(), PermissionsExt::from_mode(0o777)).unwrap();
        let mark = format!(
            "20.{}",
            temporary.path().to_str().unwrap().bytes().map(|byte| byte.to_string()).collect::<String>()
        );
        let sleep = format!("def sleep():\n    os.execv('/bin/sleep', ['sleep', '{mark}'])");
        folder.write("main.py", format!("import os, time\n{sleep}\n{program}\nprint('hello')"));
        Self { folder, temporary, mark }
    }

    fn command(&self, machine: Machine) -> Command {
        let mut command = machine.command(&self.folder);
        command.args(["run", "main.py", "--exercise", "exercise"]).env("TMPDIR", self.temporary.path());
        command
    }

    fn sleepers(&self) -> Vec<String> {
        let processes = fs::read_dir("/proc").unwrap().flatten();
        let marked = |line: String| line.contains(&self.mark);
        let sleepers = processes.filter(|process| fs::read_to_string(process.path().join("cmdline")).is_ok_and(marked));
        sleepers.map(|process| process.file_name().into_string().unwrap()).collect()
    }

    fn is_clean(&self) -> bool {
        self.sleepers().is_empty() && fs::read_dir(self.temporary.path()).unwrap().next().is_none()
    }
}

fn soon(condition: impl Fn() -> bool) -> bool {
    (0..1500).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        condition()
    })
}

const ESCAPE: &str = "if os.fork() == 0:\n    os.setsid()\n    if os.fork() == 0:\n        sleep()\n    os._exit(0)\nos.wait()\ntime.sleep(0.1)";

#[test]
fn nothing_outlives_a_run() {
    let programs = [
        "if os.fork() == 0:\n    sleep()",
        ESCAPE,
        "import signal\nsignal.signal(signal.SIGHUP, signal.SIG_IGN)\nif os.fork() == 0:\n    os.setpgid(0, 0)\n    sleep()",
        "os.mkdir('closed', 0)\nos.mkdir('open')\nopen('open/file', 'w')\nos.symlink('/', 'root')\nos.mkfifo('pipe')",
        "for _ in range(900):\n    os.mkdir('deep')\n    os.chdir('deep')",
    ];
    for machine in machines() {
        for (program, cold) in programs.into_iter().flat_map(|program| [(program, false), (program, true)]) {
            let litterer = Litterer::new(program);

            let run = Run::of(litterer.command(machine).args(cold.then_some("--cold")));

            assert!(matches!(run.code, Some(0 | 1)) && litterer.is_clean(), "{machine:?} {program}: {run:?}");
        }
    }
}

#[test]
fn unconfined_a_process_does_escape() {
    if USER.is_possible() {
        let litterer = Litterer::new(ESCAPE);

        Run::of(litterer.command(USER).arg("--no-sandbox")).exits(0);

        assert!(soon(|| litterer.sleepers().len() == 1));
        assert!(Command::new("kill").args(litterer.sleepers()).status().unwrap().success());
    }
}

#[test]
fn nothing_outlives_a_grader_that_is_interrupted_or_killed() {
    for machine in machines() {
        for (signal, cold) in [("-TERM", false), ("-KILL", false), ("-KILL", true), ("-TERM", true)] {
            let litterer = Litterer::new(&format!("open('file', 'w')\n{ESCAPE}\nsleep()"));
            let mut grader =
                litterer.command(machine).args(cold.then_some("--cold")).stdout(Stdio::null()).spawn().unwrap();
            assert!(soon(|| litterer.sleepers().len() == 2));

            assert!(Command::new("kill").args([signal, &grader.id().to_string()]).status().unwrap().success());

            assert!(grader.wait_timeout(Duration::from_secs(10)).unwrap().is_some());
            assert!(soon(|| litterer.is_clean()), "{machine:?} {signal}");
        }
    }
}

#[test]
fn a_file_in_the_public_temporary_folder_is_refused_or_swept() {
    for machine in machines() {
        let folder = Folder::with_cases(GREETING);
        let planted = format!("/tmp/{}-planted", folder.path().file_name().unwrap().display());
        folder.write("main.py", format!("try:\n    open({planted:?}, 'w')\nexcept OSError:\n    pass\nprint('hello')"));

        machine.grade(&folder, "main.py", &[]).exits(0);
        assert!(fs::remove_file(&planted).is_err(), "{machine:?}");
        machine.grade(&folder, "main.py", &["--no-sandbox"]).exits(0);
        assert!(fs::remove_file(&planted).is_ok());
    }
}

#[test]
fn each_case_starts_in_a_fresh_folder() {
    let cases: String =
        (0..6).map(|index| format!("[[case]]\nname = '{index}'\nstdout = \"data.txt main.py 1\\n\"\n")).collect();
    let changes = ["open('new', 'w')", "open('data.txt', 'a').write('2')", "os.remove('data.txt')", "os.mkdir('new')"];
    for (machine, change) in machines().flat_map(|machine| changes.map(|change| (machine, change))) {
        let folder = Folder::with_cases(&cases);
        folder.write("work/data.txt", "1");
        folder.write(
            "work/main.py",
            format!("import os\nprint(*sorted(os.listdir()), open('data.txt').read())\n{change}"),
        );

        machine.grade(&folder, "work", &["--jobs", "1"]).exits(0);
    }
}
