//! One correct game in each language, compilation aside, beside a cold start of its runtime.

use crate::bench::{Bench, heading, program, row, time_to_exit};

/// Of this process's finished children and theirs, in milliseconds.
fn children_cpu() -> f64 {
    let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
    let ticks =
        stat.rsplit(')').next().unwrap().split_whitespace().skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap());
    ticks.sum::<f64>() * 1000.0 / rustix::param::clock_ticks_per_second() as f64
}

pub fn run(bench: &Bench) {
    bench.write("empty", "");
    bench.write("Empty.java", "class Empty { public static void main(String[] args) {} }");
    time_to_exit(bench.command("javac").arg("Empty.java"), 0);
    let games = [
        ("Python", "main.py", Some(["python3", "empty"])),
        ("Java", "Main.java", Some(["java", "Empty"])),
        ("Node", "main.js", Some(["node", "empty"])),
        ("C", "main.c", None),
        ("C++", "main.cpp", None),
        ("Rust", "main.rs", None),
    ];

    heading(&["ms", "Elapsed", "CPU", "A cold start", "CPU in cold starts"]);
    for (language, name, runtime) in games {
        bench.write(name, program(&format!("game/{name}")));
        let mut seeds = u64::from(std::process::id())..;
        let mut grade = || {
            let seed = seeds.next().unwrap();
            time_to_exit(&mut bench.grader(&format!("run {name} --exercise middle-earth --seed {seed}")), 0)
        };
        grade();
        let times @ [_, cpu, cold] = bench.medians(|| {
            let before = children_cpu();
            let (elapsed, cpu) = (grade(), children_cpu() - before);
            [elapsed, cpu, runtime.map_or(0.0, |[runtime, empty]| time_to_exit(bench.command(runtime).arg(empty), 0))]
        });
        row(language, &[&times[..], &[cpu / cold]].concat()[..if runtime.is_some() { 4 } else { 2 }]);
    }
}
