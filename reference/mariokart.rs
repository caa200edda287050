//! Mario Kart: reads a sentence, and says what the stars and shells hidden in it add up to.

use std::cmp::Ordering;
use std::io::{self, BufRead, Write};

/// What happens to the driver. One shell cancels one star, so only the larger count matters.
fn outcome(sentence: &str) -> &'static str {
    // With the spaces gone, an item that runs across words is found like any other.
    let letters = sentence.to_lowercase().replace(' ', "");
    let stars = letters.matches("star").count();
    let shells = letters.matches("shell").count();

    match stars.cmp(&shells) {
        Ordering::Greater => "INVINCIBLLLLE!",
        Ordering::Less => "CRASH!",
        Ordering::Equal => "Just drive.",
    }
}

pub fn run(input: &mut dyn BufRead, output: &mut dyn Write) -> io::Result<()> {
    write!(output, "Enter: ")?;
    output.flush()?;
    let mut sentence = String::new();
    input.read_line(&mut sentence)?;
    writeln!(output, "{}", outcome(&sentence))
}

fn main() -> io::Result<()> {
    run(&mut io::stdin().lock(), &mut io::stdout())
}
