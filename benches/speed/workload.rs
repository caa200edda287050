//! Mariokart cases drawn afresh, and the bare loop that only starts a program and compares.

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use rand::seq::IndexedRandom;
use rand::{SeedableRng, rngs::SysRng};
use rand_chacha::ChaCha8Rng;

use crate::bench::{Bench, JOBS, time};

pub struct Case {
    pub sentence: String,
    pub answer: &'static str,
}

pub fn draw(count: usize) -> Vec<Case> {
    let mut random = ChaCha8Rng::try_from_rng(&mut SysRng).unwrap();
    let words = ["star", "SHELL", "first", "a", "roar", "she", "llama", "Toad", "drove", "past", "art", "St"];
    let case = |_| {
        let sentence = [(); 10].map(|()| *words.choose(&mut random).unwrap()).join(" ");
        let letters = sentence.to_lowercase().replace(' ', "");
        let lead = letters.matches("star").count().cmp(&letters.matches("shell").count());
        Case { sentence, answer: ["CRASH!", "Just drive.", "INVINCIBLLLLE!"][(lead as i8 + 1) as usize] }
    };
    (0..count).map(case).collect()
}

/// Writes the folder `exercise`.
pub fn write_exercise(bench: &Bench, cases: &[Case]) {
    let case = |(index, case): (_, &Case)| {
        format!("[[case]]\nname = '{index}'\nstdin = \"{}\\n\"\nstdout = \"{}\\n\"\n", case.sentence, case.answer)
    };
    bench.write("exercise/exercise.toml", cases.iter().enumerate().map(case).collect::<String>());
}

/// Runs each of `programs` on every case, over pipes and unconfined.
pub fn bare_loop(programs: usize, cases: &[Case], command: impl Fn(usize) -> Command + Sync) -> f64 {
    let next = AtomicUsize::new(0);
    let work = || {
        while let run = next.fetch_add(1, Ordering::Relaxed)
            && run < programs * cases.len()
        {
            let case = &cases[run % cases.len()];
            let mut child = command(run / cases.len()).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
            child.stdin.take().unwrap().write_all(format!("{}\n", case.sentence).as_bytes()).unwrap();
            assert!(child.wait_with_output().unwrap().stdout.trim_ascii_end().ends_with(case.answer.as_bytes()));
        }
    };
    time(|| std::thread::scope(|scope| (0..JOBS).for_each(|_| drop(scope.spawn(work)))))
}
