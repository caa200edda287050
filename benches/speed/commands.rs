//! Every other command and format, at a usual size and at ten times that.

use crate::bench::{Bench, heading, program, row, time_to_exit};
use crate::class::write_class;
use crate::workload::{draw, write_exercise};

/// Prepares for a size, and times what follows.
type Timed = fn(&Bench, usize) -> f64;

pub fn run(bench: &Bench) {
    bench.write("right.py", program("mariokart/prompt.py"));
    bench.write("wrong.py", program("mariokart/prompt.py").replace(".replace(\" \", \"\")", ""));
    bench.write("function.py", "def double(word):\n    return word * 2\n");
    let sized: [(&str, usize, Timed); 10] = [
        ("`generate`, cases", 30, generate),
        ("`check`, cases", 30, check),
        ("`run` with shrinking, generated inputs", 30, shrink),
        ("`run`, function cases", 30, functions),
        ("`run` with `own_words`, cases", 30, own_words),
        ("`run --format json`, cases", 30, |bench, size| formatted(bench, size, "json")),
        ("`run --format junit`, cases", 30, |bench, size| formatted(bench, size, "junit")),
        ("`run --format gradescope`, cases", 30, |bench, size| formatted(bench, size, "gradescope")),
        ("`class` from a zip, with its pages, students × 5 cases", 100, zipped_class),
        ("`merge` of two shards, with its pages, students", 100, merge),
    ];

    heading(&["ms", "Size", "Time", "At ten times the size"]);
    for (name, size, timed) in sized {
        timed(bench, size);
        let [usual, large] = bench.medians(|| [timed(bench, size), timed(bench, 10 * size)]);
        row(&format!("{name} | {size}"), &[usual, large]);
    }
    for command in ["--help", "list", "doctor", "run right.py --exercise mariokart", "run right.py"] {
        graded(bench, command, 0);
        row(&format!("`{command}` |"), &bench.medians(|| [graded(bench, command, 0)]));
    }
}

fn graded(bench: &Bench, args: &str, status: i32) -> f64 {
    time_to_exit(&mut bench.grader(args), status)
}

fn with_reference(bench: &Bench, cases: String) {
    bench.write("exercise/solution.py", program("mariokart/prompt.py"));
    bench.write("exercise/exercise.toml", format!("reference = 'solution.py'\n{cases}"));
}

fn generate(bench: &Bench, size: usize) -> f64 {
    let cases = draw(size).into_iter().enumerate();
    with_reference(
        bench,
        cases.map(|(index, case)| format!("[[case]]\nname = '{index}'\nstdin = '{}'\n", case.sentence)).collect(),
    );
    graded(bench, "generate exercise", 0)
}

fn check(bench: &Bench, size: usize) -> f64 {
    generate(bench, size);
    graded(bench, "check exercise", 0)
}

fn shrink(bench: &Bench, size: usize) -> f64 {
    let input = "{ pattern = '([a-z]{1,6} ){0,4}s ?hell( [a-z]{1,6}){0,4}' }";
    with_reference(bench, format!("[[case]]\nname = 'a'\ngenerate = {{ count = {size}, stdin = {input} }}"));
    graded(bench, "run wrong.py --exercise exercise", 1)
}

fn own_words(bench: &Bench, size: usize) -> f64 {
    generate(bench, size);
    let cases = std::fs::read_to_string(bench.path("exercise/exercise.toml")).unwrap();
    bench.write("exercise/exercise.toml", format!("compare.own_words = true\n{cases}"));
    graded(bench, "run right.py --exercise exercise", 0)
}

fn functions(bench: &Bench, size: usize) -> f64 {
    let case =
        |n| format!("[[case]]\nname = '{n}'\ncall = {{ function = 'double', args = ['{n}'] }}\nreturns = '{n}{n}'\n");
    bench.write("exercise/exercise.toml", (0..size).map(case).collect::<String>());
    graded(bench, "run function.py --exercise exercise", 0)
}

fn formatted(bench: &Bench, size: usize, format: &str) -> f64 {
    write_exercise(bench, "", &draw(size));
    graded(bench, &format!("run right.py --exercise exercise --format {format}"), 0)
}

fn prepare_class(bench: &Bench, students: usize) {
    write_class(bench, students);
    write_exercise(bench, "", &draw(5));
    ["out", "1", "2"].into_iter().for_each(|folder| bench.remove(folder));
}

fn zipped_class(bench: &Bench, students: usize) -> f64 {
    prepare_class(bench, students);
    time_to_exit(bench.command("python3").args(["-m", "zipfile", "-c", "class.zip", "class"]), 0);
    graded(bench, "class class.zip --exercise exercise --out out", 0)
}

fn merge(bench: &Bench, students: usize) -> f64 {
    prepare_class(bench, students);
    for shard in [1, 2] {
        graded(bench, &format!("class class --exercise exercise --shard {shard}/2 --out {shard}"), 0);
    }
    graded(bench, "merge 1 2 --out out", 0)
}
