//! check50 and `oj test`, installed from PyPI and run offline.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::bench::{Bench, JOBS, time_to_exit};
use crate::workload::Case;

const PACKAGES: [&str; 3] = ["check50==3.5.0", "online-judge-tools==11.5.1", "setuptools"];

/// pexpect sleeps before each line that it sends and after each program.
const WITHOUT_SLEEPS: &str = "import time, types, pexpect.expect, pexpect.pty_spawn, ptyprocess.ptyprocess
for module in (pexpect.expect, pexpect.pty_spawn, ptyprocess.ptyprocess):
    module.time = types.SimpleNamespace(time=time.time, sleep=lambda seconds: None)
";

pub struct Peers<'a> {
    bench: &'a Bench,
    tools: PathBuf,
}

impl<'a> Peers<'a> {
    pub fn install(bench: &'a Bench) -> Self {
        let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers");
        let tools = home.join("bin");
        if !tools.join("oj").exists() {
            time_to_exit(bench.command("python3").args(["-m", "venv"]).arg(&home), 0);
            time_to_exit(Command::new(tools.join("pip")).arg("install").args(PACKAGES), 0);
        }
        // oj looks for updates online unless this file is fresh.
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
        let fresh = serde_json::json!({ "time": now, "version": "0.0.0" });
        let checked = serde_json::json!({ "online-judge-tools": fresh, "online-judge-api-client": fresh });
        bench.write("home/.cache/online-judge-tools/pypi.json", checked.to_string());
        Self { bench, tools }
    }

    /// It cannot set a prompt aside, so the prompt is part of what it expects.
    pub fn write_oj_cases(&self, prompt: &str, cases: &[Case]) {
        self.bench.remove("oj");
        for (index, case) in cases.iter().enumerate() {
            self.bench.write(&format!("oj/{index}.in"), format!("{}\n", case.sentence));
            self.bench.write(&format!("oj/{index}.out"), format!("{prompt}{}\n", case.answer));
        }
    }

    pub fn oj(&self, command: &str, jobs: usize) -> Command {
        let mut oj = self.bench.command(self.tools.join("oj"));
        oj.args(["test", "--command", command, "--directory"]).arg(self.bench.path("oj"));
        oj.args((jobs > 1).then(|| format!("--jobs={jobs}")));
        oj
    }

    pub fn check50(&self, command: &str, cases: &[Case], sleeps: bool) -> f64 {
        let check = |(index, Case { sentence, answer }): (_, &Case)| {
            format!(
                "@check50.check()\ndef case{index}():\n    '{index}'\n    \
                 check50.run({command:?}).stdin({sentence:?}, prompt=False).stdout({answer:?}, regex=False).exit(0)\n"
            )
        };
        let checks: String = cases.iter().enumerate().map(check).collect();
        let setup = if sleeps { "" } else { WITHOUT_SLEEPS };
        self.bench.write("checks/__init__.py", format!("import check50\n{setup}{checks}"));
        self.bench.write("checks/.cs50.yml", "check50: true");
        // It copies the current folder for each check, so it gets an empty one.
        self.bench.write("student/empty.txt", "");
        let mut check50 = self.bench.command(self.tools.join("check50"));
        check50.current_dir(self.bench.path("student")).env("CHECK50_WORKERS", JOBS.to_string());
        time_to_exit(
            check50.args(["--dev", "--log-level", "error", "--output=json", "--"]).arg(self.bench.path("checks")),
            0,
        )
    }
}
