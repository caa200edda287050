//! One program on many cases: the grader, a bare loop and the peers.

use crate::bench::{Bench, JOBS, heading, program, row, time_to_exit};
use crate::peers::Peers;
use crate::workload::{bare_loop, draw, write_exercise};

pub fn run(bench: &Bench) {
    let peers = Peers::install(bench);
    for name in ["prompt.py", "plain.py", "main.c", "Main.java", "main.js"] {
        bench.write(name, program(&format!("mariokart/{name}")));
    }
    time_to_exit(bench.command("gcc").args(["main.c", "-o", "built"]), 0);
    time_to_exit(bench.command("javac").args(["-d", "classes", "Main.java"]), 0);
    let at = |name| bench.path(name).display().to_string();
    let workloads = [
        ("Python with a prompt", 100, "prompt.py", format!("/usr/bin/python3 {}", at("prompt.py"))),
        ("Python without", 100, "plain.py", format!("/usr/bin/python3 {}", at("plain.py"))),
        ("C, already built", 100, "built", at("built")),
        ("Java, already built", 100, "Main.java", format!("/usr/bin/java -cp {} Main", at("classes"))),
        ("Node", 100, "main.js", format!("/usr/bin/node {}", at("main.js"))),
        ("Python", 1, "prompt.py", format!("/usr/bin/python3 {}", at("prompt.py"))),
    ];

    heading(&[
        "ms",
        "grader",
        "Bare loop",
        "`oj test`",
        "check50, no sleeps",
        "check50",
        "Bare loop / grader",
        "Fastest peer / grader",
    ]);
    for (name, count, submission, command) in workloads {
        let mut grader = bench.grader(&format!("run {submission} --exercise exercise"));
        // The first run of a language finds its toolchain and builds the grader's helpers for it.
        write_exercise(bench, "", &draw(1));
        time_to_exit(&mut grader, 0);
        let times @ [ours, bare, oj, sleepless, _] = bench.medians(|| {
            let cases = draw(count);
            write_exercise(bench, "", &cases);
            peers.write_oj_cases(if submission == "plain.py" { "" } else { "Enter: " }, &cases);
            [
                time_to_exit(&mut grader, 0),
                bare_loop(1, &cases, |_| bench.line(&command)),
                time_to_exit(&mut peers.oj(&command, JOBS), 0),
                peers.check50(&command, &cases, false),
                peers.check50(&command, &cases, true),
            ]
        });
        row(&format!("{count} × {name}"), &[&times[..], &[bare / ours, oj.min(sleepless) / ours]].concat());
    }
}
