//! Programs that go too far get a verdict in plain words. Each stops by itself should a limit fail.

use crate::machines::{GREETING, USER};
use crate::support::{Folder, Run, needs};

const TIGHT: &str = "[limits]\ncpu_seconds = 1\nidle_seconds = 0.3\nmemory_mb = 64\ndisk_mb = 2\ntasks = 16\n";
const LOOSE: &str = "[limits]\ncpu_seconds = 20\nidle_seconds = 20\nmemory_mb = 999\ndisk_mb = 99\ntasks = 200\n";

/// The program is right but for its excess, so with the limits out of its way it must pass.
fn is_told(message: &str, name: &str, program: &str) {
    needs!("python3", "gcc");
    let program =
        if name.ends_with(".py") { format!("import os, time\n{program}\nprint('hello')") } else { program.into() };
    let tight = Folder::with_cases(&format!("{TIGHT}{GREETING}"));
    tight.report(name, &program).exits(1).says(message);
    USER.grade(&tight, name, &["--cold"]).exits(1).says(message);
    Folder::with_cases(&format!("{LOOSE}{GREETING}")).report(name, &program).exits(0);
}

macro_rules! excesses {
    ($($name:ident: $message:literal $program:literal,)*) => {$(
        #[test]
        fn $name() {
            is_told($message, "main.py", $program);
        }
    )*};
}

excesses! {
    a_long_loop: "ran too long" "while time.process_time() < 1.5: pass",
    a_long_loop_in_children: "ran too long" "for _ in range(3):\n    if os.fork() == 0:\n        while time.process_time() < 0.5: pass\n        os._exit(0)\nfor _ in range(3): os.wait()",
    a_long_sleep: "never finished" "time.sleep(2)",
    a_wait_for_a_child: "never finished" "os.system('sleep 2')",
    growing_memory: "MB of memory" "kept = [b'x' * 2**20 for _ in range(150)]\ntime.sleep(0.2)",
    memory_spread_over_children: "MB of memory" "for _ in range(5):\n    if os.fork() == 0:\n        kept = b'x' * 2**25\n        time.sleep(5)\n        os._exit(0)\ntime.sleep(1)",
    many_processes: "processes or threads" "for _ in range(24):\n    if os.fork() == 0:\n        os.execv('/bin/sleep', ['sleep', '5'])\ntime.sleep(1)",
    many_threads: "processes or threads" "import threading\nfor _ in range(24): threading.Thread(target=time.sleep, args=[0.5]).start()",
    a_huge_file: "MB to files" "open('big', 'wb').write(b'x' * 2**23)",
    many_small_files: "MB to files" "for name in range(900): open(str(name), 'w').close()",
    files_without_names: "MB to files" "import tempfile\nkept = [tempfile.TemporaryFile() for _ in range(4)]\nfor file in kept: file.write(b'x' * 2**20)\ntime.sleep(0.25)",
}

#[test]
fn endless_output_fails_even_after_the_right_answer() {
    needs!("python3");
    let folder = Folder::with_cases(GREETING);

    for stream in ["stdout", "stderr"] {
        let run = folder.report(
            "main.py",
            &format!("import sys\nprint('hello')\nfor _ in range(9999): print(' ' * 999, file=sys.{stream})"),
        );

        assert!(run.exits(1).says("printed too much").stdout.len() < 10_000);
    }
}

#[test]
fn a_free_sleep_that_never_ends_is_still_noticed() {
    needs!("python3");
    let folder = Folder::with_cases(&format!("steer = true\n{GREETING}"));

    folder.report("main.py", "import time\nfor _ in range(10**9): time.sleep(5)").exits(1).says("never finished");
}

#[test]
fn a_prompt_loop_at_the_end_of_input_wanted_more() {
    needs!("python3");
    let program = "for _ in range(10**6):\n    try:\n        input('> ')\n    except EOFError:\n        pass";

    Folder::with_cases(GREETING).report("main.py", program).exits(1).says("more input");
}

#[test]
fn runaway_recursion_is_named() {
    needs!("python3", "gcc", "rustc");
    let programs = [
        ("main.py", "def f(): f()\nf()"),
        ("main.c", "int f(int n) { return f(n + 1) + 1; }\nint main(void) { return f(0); }"),
        ("main.rs", "fn f(n: u64) -> u64 { f(n + 1) + 1 }\nfn main() { f(0); }"),
    ];

    for (name, program) in programs {
        Folder::with_cases(GREETING).report(name, program).exits(1).says("itself");
    }
}

#[test]
fn a_compiler_that_hits_a_limit_is_no_error_in_the_code() {
    needs!("gcc");
    let folder = Folder::with_cases(GREETING);

    // The object file would be larger than a build may write.
    let run = folder.report("main.c", "char big[400 << 20] = {1};\nint main(void) { return 0; }");

    run.exits(3).says("proves no error").never_says("did not compile");
}

#[test]
fn one_jobs_excess_does_not_starve_the_job_beside_it() {
    let case =
        |index: u32| format!("[[case]]\nname = '{index}'\nstdin = \"{}\\n\"\nstdout = \"hello\\n\"\n", index % 2);
    let folder = Folder::with_cases(&(0..12).map(case).collect::<String>());
    let flood =
        "for _ in range(600):\n        if os.fork() == 0: os.execv('/bin/sleep', ['sleep', '5'])\n    time.sleep(5)";
    folder.write("main.py", format!("import os, time\nif input() == '1':\n    {flood}\nfor _ in range(20): os.system('true')\nos.system('echo hello')"));

    for machine in crate::machines::machines() {
        let run = machine.grade(&folder, "main.py", &["--jobs", "4", "--format", "json"]);

        assert_eq!(run.statuses(), ["pass", "review"].repeat(6), "{machine:?}");
    }
}

#[test]
fn the_grader_stays_small_whatever_is_printed() {
    needs!("python3");
    let cases: String = (0..100).map(|index| format!("[[case]]\nname = '{index}'\nstdout = \"hello\\n\"\n")).collect();
    let folder = Folder::with_cases(&cases);
    folder.write("main.py", "for _ in range(9999): print('x' * 9999)");
    let measure = "import resource, subprocess, sys\nsubprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)\n\
                   print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)";
    let mut command = std::process::Command::new("python3");
    command.args(["-c", measure, crate::support::GRADER, "run", "main.py", "--exercise", "exercise", "--jobs", "2"]);

    let run = Run::of(command.current_dir(folder.path()).env("XDG_CACHE_HOME", folder.path()));

    assert!(run.stdout.trim().parse::<u32>().unwrap() < 64 * 1024, "{run:?}");
}

#[test]
#[ignore = "slow; .ci/run includes it"]
fn a_compiler_that_never_ends_is_stopped() {
    needs!("rustc");
    let program = "#![allow(long_running_const_eval)]\n\
                   const LONG: u32 = { let mut n = 0; while n < 300_000_000 { n += 1; } n };\n\
                   fn main() { println!(\"{LONG}\"); }";

    Folder::with_cases(GREETING).report("main.rs", program).exits(3).says("the compiler ran out of time");
}

#[test]
#[ignore = "slow; .ci/run includes it"]
fn asking_for_input_starts_the_idle_limit_afresh_but_not_for_ever() {
    needs!("python3");
    let report = |lines: usize, idle: f64, pause: f64| {
        let case = format!("[limits]\nidle_seconds = {idle}\n{GREETING}stdin = {:?}\n", "1\n".repeat(lines));
        let program =
            format!("import time\nfor _ in range({lines}):\n    input('> ')\n    time.sleep({pause})\nprint('hello')");
        Folder::with_cases(&case).report("main.py", &program)
    };

    report(6, 1.0, 0.4).exits(0);
    report(1, 0.3, 5.0).exits(1).says("never finished");
    report(900, 0.15, 0.1).exits(1).says("never finished");
}

#[test]
fn memory_that_forks_share_counts_once() {
    needs!("python3");
    let program = "import os, time\nkept = b'x' * 2**25\nfor _ in range(8):\n    if os.fork() == 0:\n        \
                   time.sleep(0.5)\n        os._exit(0)\nfor _ in range(8): os.wait()\nprint('hello')";

    Folder::with_cases(&format!("[limits]\nmemory_mb = 128\n{GREETING}")).report("main.py", program).exits(0);
}
