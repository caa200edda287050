//! A class in each language, from source to grade: the grader, a bare loop, and the compiler followed by `oj test`.

use std::time::Instant;

use crate::bench::{Bench, heading, on_each_job, program, row, time_to_exit};
use crate::peers::Peers;
use crate::workload::{Case, answers, draw, write_exercise};

/// The time limit of every contender.
const SECONDS: &str = "1";

struct Language {
    name: &'static str,
    file: &'static str,
    compile: &'static str,
    run: &'static str,
    comment: &'static str,
    /// An expression that has the type of a text, and takes minutes.
    spin: &'static str,
}

const LANGUAGES: [Language; 6] = [
    Language {
        name: "Python",
        file: "prompt.py",
        compile: "",
        run: "python3 prompt.py",
        comment: "#",
        spin: "sum(n % 2 for n in range(10**10))",
    },
    Language {
        name: "C",
        file: "main.c",
        compile: "gcc main.c",
        run: "./a.out",
        comment: "//",
        spin: r#"({ for (long n = 0; n < 1e11; n++); ""; })"#,
    },
    Language {
        name: "C++",
        file: "main.cpp",
        compile: "g++ main.cpp",
        run: "./a.out",
        comment: "//",
        spin: r#"[] { for (long n = 0; n < 1e11; n++); return ""; }()"#,
    },
    Language {
        name: "Java",
        file: "Main.java",
        compile: "javac Main.java",
        run: "java Main",
        comment: "//",
        spin: r#""" + java.util.stream.LongStream.range(0, 1L << 37).filter(n -> n % 7 == 0).count()"#,
    },
    Language {
        name: "JavaScript",
        file: "main.js",
        compile: "",
        run: "node main.js",
        comment: "//",
        spin: "(() => { for (let n = 0; n < 1e11; n++); })()",
    },
    Language {
        name: "Rust",
        file: "main.rs",
        compile: "rustc main.rs",
        run: "./main",
        comment: "//",
        spin: r#"{ for _ in 0..1_u64 << 35 {} "" }"#,
    },
];

#[derive(Clone, Copy, PartialEq)]
enum Student {
    Right,
    Wrong,
    DoesNotCompile,
    Loops,
}

impl Language {
    fn source(&self, student: Student) -> String {
        let right = program(&format!("mariokart/{}", self.file));
        let source = match student {
            Student::Right => right,
            Student::Wrong => right.replace(r#""star""#, r#""stars""#),
            Student::DoesNotCompile => right.replace(r#""CRASH!""#, r#""CRASH!"#),
            Student::Loops => right.replace(r#""CRASH!""#, self.spin),
        };
        // No two files are alike, so no build is found in a cache.
        format!("{source}{} {:?}\n", self.comment, Instant::now())
    }
}

pub fn run(bench: &Bench) {
    use Student::{DoesNotCompile, Loops, Right, Wrong};
    let peers = Peers::install(bench);
    let realistic = (0..30).map(|number| match number {
        4 | 19 => DoesNotCompile,
        10 => Loops,
        _ if number % 3 == 0 => Wrong,
        _ => Right,
    });
    for (title, students) in [("20 right programs", vec![Right; 20]), ("30 mixed programs", realistic.collect())] {
        heading(&[&format!("{title}, ms"), "grader", "Bare loop", "`oj test`", "Loop / grader", "`oj` / grader"]);
        for language in LANGUAGES.iter().filter(|_| bench.wants(title)).filter(|it| bench.wants(it.name)) {
            let class = Class { bench, language, students: &students };
            // The first class in a language finds its toolchain, and builds the grader's helpers for it.
            class.grade(&draw(1));
            let times @ [ours, bare, oj] = bench.medians(|| {
                let cases = draw(20);
                peers.write_oj_cases("Enter: ", &cases);
                let oj = |folder: &str, student| {
                    let status = peers.oj(language.run, 1).current_dir(folder).args(["--tle", SECONDS]).output();
                    assert_eq!(status.unwrap().status.success(), student == Right);
                };
                [class.grade(&cases), class.by_hand(|at, it| class.try_all(at, it, &cases)), class.by_hand(oj)]
            });
            row(language.name, &[&times[..], &[bare / ours, oj / ours]].concat());
        }
        println!();
    }
}

struct Class<'a> {
    bench: &'a Bench,
    language: &'a Language,
    students: &'a [Student],
}

impl Class<'_> {
    fn write(&self) {
        ["class", "out"].into_iter().for_each(|folder| self.bench.remove(folder));
        for (number, student) in self.students.iter().enumerate() {
            self.bench.write(&format!("class/s{number:02}/{}", self.language.file), self.language.source(*student));
        }
    }

    fn grade(&self, cases: &[Case]) -> f64 {
        self.write();
        write_exercise(self.bench, &format!("limits.cpu_seconds = {SECONDS}"), cases);
        let mut grader = self.bench.grader("class class --exercise exercise --out out");
        // The exit status tells whether the looping program left cases pending.
        let time = crate::bench::time(|| drop(grader.output().unwrap()));
        let grades = std::fs::read_to_string(self.bench.path("out/grades.csv")).unwrap();
        let passed = grades.lines().filter(|line| line.contains(",20,20,")).count();
        let right = self.students.iter().filter(|student| **student == Student::Right).count();
        assert!(passed == right || cases.len() == 1, "{grades}");
        time
    }

    /// Compiles each program, and has `test` try those that compile.
    fn by_hand(&self, test: impl Fn(&str, Student) + Sync) -> f64 {
        self.write();
        on_each_job(self.students.len(), |number| {
            let (folder, student) = (self.bench.path(&format!("class/s{number:02}")), self.students[number]);
            let is_compiled = !self.language.compile.is_empty();
            let is_rejected = is_compiled && student == Student::DoesNotCompile;
            if is_compiled {
                time_to_exit(self.bench.line(self.language.compile).current_dir(&folder), is_rejected.into());
            }
            if !is_rejected {
                test(folder.to_str().unwrap(), student);
            }
        })
    }

    fn try_all(&self, folder: &str, student: Student, cases: &[Case]) {
        // Only the program that needs it pays for a time limit.
        let limit = if student == Student::Loops { format!("timeout {SECONDS} ") } else { String::new() };
        let run = self.language.run.replace("./", &format!("{folder}/"));
        let passes = |case: &&Case| answers(self.bench.line(&format!("{limit}{run}")).current_dir(folder), case);
        assert_eq!(cases.iter().filter(passes).count() == cases.len(), student == Student::Right);
    }
}
