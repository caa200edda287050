//! Pac-Man: he eats a word from the left, and stops at the first letter of GHOST.
//!
//! The assignment can be read in two ways. This follows its samples, unless it is run with
//! `--reading hint`.

use std::io::{self, BufRead, Write};

#[derive(Clone, Copy, PartialEq)]
enum Variant {
    /// Every eaten letter becomes `_`.
    Samples,
    /// When a ghost stops him, he stands where the last eaten letter was.
    Hint,
}

fn is_ghost(letter: char) -> bool {
    "GHOST".contains(letter.to_ascii_uppercase())
}

/// The final state: a `_` for each eaten letter, Pac-Man, then the rest unchanged.
fn pacman(word: &str, reading: Variant) -> String {
    let stop = word.find(is_ghost).unwrap_or(word.len());
    let (eaten, rest) = word.split_at(stop);

    let mut trail = "_".repeat(eaten.len());
    if reading == Variant::Hint && !rest.is_empty() {
        trail.pop();
    }
    format!("{trail}<{rest}")
}

pub fn run(args: &[String], input: &mut dyn BufRead, output: &mut dyn Write) -> io::Result<()> {
    let reading = if args.ends_with(&["--reading".into(), "hint".into()]) { Variant::Hint } else { Variant::Samples };

    write!(output, "Word: ")?;
    output.flush()?;
    let mut word = String::new();
    input.read_line(&mut word)?;
    writeln!(output, "{}", pacman(word.trim(), reading))
}

fn main() -> io::Result<()> {
    let args: Vec<String> = std::env::args().collect();
    run(&args, &mut io::stdin().lock(), &mut io::stdout())
}
