//! numpy and pandas are loaded before a warm start, and no verdict shows it.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Folder, Run, needs, skip};

const CASE: &str = "[[case]]\nname = 'four'\nstdin = \"4\\n\"\nstdout = \"8\\n\"\n";

/// The first folder on `PATH` whose Python has both packages.
fn environment() -> Option<PathBuf> {
    let has_both = |folder: &PathBuf| {
        let python = Command::new(folder.join("python3")).args(["-c", "import numpy, pandas"]).output();
        python.is_ok_and(|python| python.status.success())
    };
    let found = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).find(has_both);
    if found.is_none() {
        skip("no Python on PATH has numpy and pandas");
    }
    found
}

fn grade(folder: &Folder, environment: &Path, program: &str, options: &[&str]) -> Run {
    folder.write("work/main.py", program);
    let mut command = folder.command();
    Run::of(
        command.env("PATH", environment).args(["run", "work", "--exercise", "exercise", "--jobs", "1"]).args(options),
    )
}

#[test]
fn programs_that_use_them_pass_warm_and_cold() {
    let Some(python) = environment() else { return };
    let folder = Folder::with_cases(&format!("limits = {{ tasks = 2, cpu_seconds = 10 }}\n{CASE}"));
    let product =
        "import numpy as np\nones = np.ones((300, 300))\nprint(int(input()) * int((ones @ ones)[0, 0]) // 150)";
    for program in [product, "from pandas import Series\nprint(Series([int(input())] * 2).sum())"] {
        grade(&folder, &python, program, &[]).exits(0);
        grade(&folder, &python, program, &["--cold"]).exits(0);
    }
    let sees_it = "import sys\nis_ahead = 'numpy' in sys.modules\nimport numpy\nprint(int(input()) * 2 * is_ahead)";
    grade(&folder, &python, sees_it, &[]).exits(0);
    grade(&folder, &python, sees_it, &["--cold"]).exits(1);
}

#[test]
fn a_students_file_is_never_hidden_by_what_was_loaded_ahead() {
    let Some(python) = environment() else { return };
    let folder = Folder::with_cases(&format!("args = ['one two']\n{CASE}"));
    // A right answer from the first start shows that it needed no second, cold one.
    let is_first = "import os, sys\nassert 'LD_BIND_NOW' in os.environ and sys.argv[1:] == ['one two']\n";
    folder.write("work/numbers.txt", "2");
    let reads = format!("{is_first}import numpy\nprint(int(input()) * int(numpy.loadtxt('numbers.txt')))");
    grade(&folder, &python, &reads, &[]).exits(0);
    folder.write("work/numpy.py", "MINE = 2");
    grade(&folder, &python, &format!("{is_first}import numpy\nprint(int(input()) * numpy.MINE)"), &[]).exits(0);
}

#[test]
fn random_numbers_repeat_only_when_they_are_steered() {
    let Some(python) = environment() else { return };
    let program = "import numpy, pandas\nprint(numpy.random.randint(10 ** 15))";
    let exercise = |steer: bool| {
        let settings = "reference = 'right.py'\nlimits.cpu_seconds = 10";
        let folder = Folder::with_cases(&format!("{settings}\n[[case]]\nname = 'draw'\nstdin = ''\nsteer = {steer}"));
        folder.write("exercise/right.py", program);
        folder
    };
    grade(&exercise(false), &python, program, &[]).exits(1);
    let steered = exercise(true);
    Run::of(steered.command().env("PATH", &python).args(["generate", "exercise"])).exits(0);
    grade(&steered, &python, program, &["--cold"]).exits(0);
}

#[test]
fn a_package_that_cannot_be_shared_is_left_to_each_run() {
    needs!("python3");
    let program = "import os, sys\nassert 'LD_BIND_NOW' in os.environ and 'numpy' not in sys.modules\n\
                   try:\n    import numpy\nexcept OSError:\n    pass\nprint(int(input()) * 2)";
    for package in [
        "raise OSError",
        "import warnings\nwarnings.warn('old')",
        "import threading, time\nthreading.Thread(target=time.sleep, args=[5], daemon=True).start()",
    ] {
        let folder = Folder::with_cases(CASE);
        let packages = folder.write("site-packages/numpy.py", package).with_file_name("");
        folder.write("work/main.py", program);
        Run::of(folder.command().env("PYTHONPATH", packages).args(["run", "work", "--exercise", "exercise"])).exits(0);
    }
}
