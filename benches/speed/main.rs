//! Times the grader beside its peers and a bare loop, and then each of its other commands.
//!
//! `cargo bench` runs everything and prints the tables of `docs/measurements.md`.
//! `cargo bench -- cases games` runs only those parts, and a number sets the rounds.
//! `ONLY=right,Python,C` keeps those classes (`right`, `mixed`) and languages in the part `source`.

mod bench;
mod cases;
mod class;
mod code;
mod commands;
mod games;
mod peers;
mod source;
mod web;
mod workload;

use bench::Bench;

type Part = (&'static str, usize, fn(&Bench));

/// Each with its usual number of rounds.
const PARTS: [Part; 7] = [
    ("source", 3, source::run),
    ("cases", 3, cases::run),
    ("code", 5, code::run),
    ("games", 5, games::run),
    ("class", 3, class::run),
    ("commands", 3, commands::run),
    ("web", 9, web::run),
];

fn main() {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let rounds = words.iter().find_map(|word| word.parse().ok());
    let chosen: Vec<_> = PARTS.into_iter().filter(|(name, ..)| words.iter().any(|word| word == name)).collect();
    for (name, usual_rounds, run) in if chosen.is_empty() { PARTS.to_vec() } else { chosen } {
        println!("\n## {name}\n");
        run(&Bench::new(rounds.unwrap_or(usual_rounds)));
    }
}
