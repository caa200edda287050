//! A journey through Middle-earth: ten rounds against Gollum, Gandalf and Smaug.
//!
//! Who is met is drawn at random, unless `GRADER_DRAWS` lists them, as in `Gollum Smaug:417 Gandalf`.

use std::hash::{BuildHasher, DefaultHasher, Hasher, RandomState};
use std::io::{self, BufRead, Write};
use std::time::Instant;

const ROUNDS: usize = 10;
const VOWELS: [&str; 5] = ["a", "e", "i", "o", "u"];
const PHRASE: &str = "YOU SHALL NOT PASS";
const BILLS: [u64; 6] = [100, 50, 20, 10, 5, 1];
const MOST_GOLD: u64 = 1000;

pub enum Meeting {
    Gollum,
    Gandalf,
    /// With the amount that he demands.
    Smaug(u64),
}

/// The standard library has no random numbers, but hashing a growing message gives good ones.
struct Dice(DefaultHasher);

impl Dice {
    /// A number from 1 to `sides`.
    fn roll(&mut self, sides: u64) -> u64 {
        self.0.write_u64(sides);
        self.0.finish() % sides + 1
    }
}

/// Who waits in each round. The same seed gives the same journey, and no seed a new one.
pub fn random_journey(seed: Option<u64>) -> Vec<Meeting> {
    let mut dice = Dice(DefaultHasher::new());
    dice.0.write_u64(seed.unwrap_or_else(|| RandomState::new().hash_one(())));
    let meet = |_round| match dice.roll(3) {
        1 => Meeting::Gollum,
        2 => Meeting::Gandalf,
        _ => Meeting::Smaug(dice.roll(MOST_GOLD)),
    };
    (0..ROUNDS).map(meet).collect()
}

/// The journey that `GRADER_DRAWS` describes, if it is one.
pub fn listed_journey(draws: &str) -> Option<Vec<Meeting>> {
    let meet = |word| match word {
        "Gollum" => Some(Meeting::Gollum),
        "Gandalf" => Some(Meeting::Gandalf),
        _ => word.strip_prefix("Smaug:")?.parse().ok().map(Meeting::Smaug),
    };
    draws.split(' ').map(meet).collect()
}

struct Adventure<'a> {
    input: &'a mut dyn BufRead,
    output: &'a mut dyn Write,
    /// The vowel that beat the last Gollum, however many rounds ago.
    last_vowel: String,
}

impl Adventure<'_> {
    fn ask(&mut self, prompt: &str) -> io::Result<String> {
        write!(self.output, "{prompt}")?;
        self.output.flush()?;
        let mut answer = String::new();
        self.input.read_line(&mut answer)?;
        Ok(answer.trim().to_string())
    }

    fn gollum(&mut self) -> io::Result<bool> {
        writeln!(self.output, "Gollum wants a vowel, but not the one that beat him last time.")?;
        let vowel = self.ask("Your vowel: ")?.to_lowercase();
        let passes = VOWELS.contains(&vowel.as_str()) && vowel != self.last_vowel;
        self.last_vowel = vowel;
        Ok(passes)
    }

    fn gandalf(&mut self) -> io::Result<bool> {
        writeln!(self.output, "Gandalf bars the bridge until he hears his famous words.")?;
        Ok(self.ask("Your words: ")?.eq_ignore_ascii_case(PHRASE))
    }

    fn smaug(&mut self, amount: u64) -> io::Result<bool> {
        writeln!(self.output, "Smaug demands exactly ${amount}.")?;
        let mut paid = 0;
        for bill in BILLS {
            let answer = self.ask(&format!("How many ${bill} bills? "))?;
            // Smaug takes no negative counts, and no words.
            let Ok(count) = answer.parse::<u32>() else { return Ok(false) };
            paid += bill * u64::from(count);
        }
        Ok(paid == amount)
    }
}

pub fn run(journey: &[Meeting], input: &mut dyn BufRead, output: &mut dyn Write) -> io::Result<()> {
    let mut game = Adventure { input, output, last_vowel: String::new() };
    writeln!(game.output, "Welcome to Middle-earth!")?;
    writeln!(game.output, "Ten times someone will block your road home. One wrong answer ends the journey.")?;
    game.ask("Press enter to start. ")?;
    let start = Instant::now();

    for (index, meeting) in journey.iter().enumerate() {
        writeln!(game.output, "\nRound {}", index + 1)?;
        let passed = match meeting {
            Meeting::Gollum => game.gollum()?,
            Meeting::Gandalf => game.gandalf()?,
            Meeting::Smaug(amount) => game.smaug(*amount)?,
        };
        if !passed {
            return writeln!(game.output, "Wrong! You lose.");
        }
        writeln!(game.output, "You may pass.")?;
    }

    writeln!(game.output, "\nYou are home. You win!")?;
    writeln!(game.output, "The journey took {} seconds.", start.elapsed().as_secs())
}

fn main() -> io::Result<()> {
    let listed = std::env::var("GRADER_DRAWS").ok().and_then(|draws| listed_journey(&draws));
    let journey = listed.unwrap_or_else(|| random_journey(None));
    run(&journey, &mut io::stdin().lock(), &mut io::stdout())
}
