//! A class of Python programs: graded, graded again unchanged, and run by the bare loop.

use crate::bench::{Bench, heading, program, row, time_to_exit};
use crate::workload::{bare_loop, draw, write_exercise};

const STUDENTS: usize = 1000;

/// No two files are alike, so nothing can be shared between students.
pub fn write_class(bench: &Bench, students: usize) {
    bench.remove("class");
    let programs = ["prompt.py", "plain.py"].map(|name| program(&format!("mariokart/{name}")));
    for student in 0..students {
        bench.write(&format!("class/student{student}.py"), format!("number = {student}\n{}", programs[student % 2]));
    }
}

pub fn run(bench: &Bench) {
    write_class(bench, STUDENTS);
    let mut grader = bench.grader("class class --exercise exercise --out out");
    let start = |student| bench.line(&format!("/usr/bin/python3 class/student{student}.py"));

    let [first, again, bare] = bench.medians(|| {
        let cases = draw(20);
        write_exercise(bench, "", &cases);
        bench.remove("out");
        [time_to_exit(&mut grader, 0), time_to_exit(&mut grader, 0), bare_loop(STUDENTS, &cases, start)]
    });

    heading(&["ms", "grader", "Again", "Bare loop", "Bare loop / grader", "First / again"]);
    row(&format!("{STUDENTS} students × 20 cases"), &[first, again, bare, bare / first, first / again]);
}
