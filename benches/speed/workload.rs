//! Mariokart cases drawn afresh, and the bare loop that only starts a program and compares.

use std::io::Write;
use std::process::{Command, Stdio};

use rand::seq::IndexedRandom;
use rand::{SeedableRng, rngs::SysRng};
use rand_chacha::ChaCha8Rng;

use crate::bench::{Bench, on_each_job};

const ANSWERS: [&str; 3] = ["CRASH!", "Just drive.", "INVINCIBLLLLE!"];

pub struct Case {
    pub sentence: String,
    pub answer: &'static str,
}

/// The answers take turns, so that each draw is as hard on a wrong program.
pub fn draw(count: usize) -> Vec<Case> {
    let mut random = ChaCha8Rng::try_from_rng(&mut SysRng).unwrap();
    let words = ["star", "SHELL", "first", "a", "roar", "she", "llama", "Toad", "drove", "past", "art", "St"];
    let mut case = || {
        let sentence = [(); 10].map(|()| *words.choose(&mut random).unwrap()).join(" ");
        let letters = sentence.to_lowercase().replace(' ', "");
        let lead = letters.matches("star").count().cmp(&letters.matches("shell").count());
        Case { sentence, answer: ANSWERS[(lead as i8 + 1) as usize] }
    };
    (0..count)
        .filter_map(|index| std::iter::repeat_with(&mut case).find(|it| it.answer == ANSWERS[index % 3]))
        .collect()
}

/// Writes the folder `exercise`.
pub fn write_exercise(bench: &Bench, settings: &str, cases: &[Case]) {
    let case = |(index, case): (_, &Case)| {
        format!("[[case]]\nname = '{index}'\nstdin = \"{}\\n\"\nstdout = \"{}\\n\"\n", case.sentence, case.answer)
    };
    let cases: String = cases.iter().enumerate().map(case).collect();
    bench.write("exercise/exercise.toml", format!("{settings}\n{cases}"));
}

/// Runs each of `programs` on every case, over pipes and unconfined.
pub fn bare_loop(programs: usize, cases: &[Case], command: impl Fn(usize) -> Command + Sync) -> f64 {
    on_each_job(programs * cases.len(), |run| {
        assert!(answers(&mut command(run / cases.len()), &cases[run % cases.len()]))
    })
}

pub fn answers(command: &mut Command, case: &Case) -> bool {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // A program that has failed already takes no input.
    let _ = child.stdin.take().unwrap().write_all(format!("{}\n", case.sentence).as_bytes());
    child.wait_with_output().unwrap().stdout.trim_ascii_end().ends_with(case.answer.as_bytes())
}
