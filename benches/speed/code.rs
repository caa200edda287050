//! 100 `code` cases beside 100 typed ones, from source to grade.

use crate::bench::{Bench, heading, row, time_to_exit};

/// A file name, a program that doubles a number, and a case's line in which `N` stands for the number.
const PROGRAMS: [(&str, &str, &str); 5] = [
    ("main.py", "def twice(n): return 2 * n\nprint(twice(int(input())))\n#", "print(twice(N))"),
    (
        "main.js",
        "function twice(n) { return 2 * n; }\nconsole.log(twice(+require('fs').readFileSync(0, 'utf8')));\n//",
        "console.log(twice(N));",
    ),
    (
        "Main.java",
        "public class Main { static int twice(int n) { return 2 * n; }\n\
         public static void main(String[] a) { System.out.println(twice(new java.util.Scanner(System.in).nextInt())); } }\n//",
        "System.out.println(Main.twice(N));",
    ),
    (
        "main.c",
        "#include <stdio.h>\nint twice(int n) { return 2 * n; }\n\
         int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }\n//",
        "printf(\"%d\\n\", twice(N));",
    ),
    (
        "main.cpp",
        "#include <iostream>\nint twice(int n) { return 2 * n; }\n\
         int main() { int n; std::cin >> n; std::cout << twice(n) << std::endl; }\n//",
        "std::cout << twice(N) << std::endl;",
    ),
];

pub fn run(bench: &Bench) {
    heading(&["ms", "Typed", "`code`", "`code` / typed"]);
    for (name, program, line) in PROGRAMS {
        let timed = |input: &dyn Fn(usize) -> String| {
            let case = |n| format!("[[case]]\nname = '{n}'\n{}\nstdout = '{}'\n", input(n), 2 * n);
            bench.write("exercise/exercise.toml", (0..100).map(case).collect::<String>());
            // A comment that differs keeps the build from being found in the cache.
            bench.write(name, format!("{program} {:?}\n", std::time::Instant::now()));
            time_to_exit(&mut bench.grader(&format!("run {name} --exercise exercise")), 0)
        };
        let round = || {
            [
                timed(&|n| format!("stdin = '{n}'")),
                timed(&|n| format!("code = '{}'", line.replace('N', &n.to_string()))),
            ]
        };
        round();
        let [typed, code] = bench.medians(round);
        row(&format!("`{name}`"), &[typed, code, code / typed]);
    }
}
