// Mittelerde, Uebungsblatt 5
use std::collections::hash_map::RandomState;
use std::hash::{BuildHasher, Hasher};
use std::io::{self, Write};
use std::time::Instant;

// Zufall ohne Crate: jeder RandomState hat andere Schluessel
fn zufall(n: u64) -> u64 {
    RandomState::new().build_hasher().finish() % n
}

fn frage(text: &str) -> String {
    print!("{}", text);
    io::stdout().flush().unwrap();
    let mut s = String::new();
    io::stdin().read_line(&mut s).unwrap();
    s.trim().to_lowercase()
}

fn main() {
    println!("Willkommen in Mittelerde! Bestehe zehn Begegnungen und vernichte den Ring.");
    frage("Weiter mit der Eingabetaste ");
    let uhr = Instant::now();
    let mut letzter = String::new();

    for runde in 1..=10 {
        println!("\n{}. Begegnung", runde);
        let geschafft = match zufall(3) {
            0 => {
                let v = frage("Gollum zischt: Einen Vokal, Schatz, aber nicht den von vorhin! ");
                let gut = ["a", "e", "i", "o", "u"].contains(&v.as_str()) && v != letzter;
                letzter = v;
                gut
            }
            1 => frage("Gandalf hebt den Stab. Sag seinen Satz auf Englisch: ") == "you shall not pass",
            _ => {
                let betrag = zufall(1000) as i64 + 1;
                println!("Smaug verlangt genau {} $.", betrag);
                let mut summe = 0;
                for schein in [100, 50, 20, 10, 5, 1] {
                    let n: i64 = frage(&format!("Wie viele {}er-Scheine? ", schein)).parse().unwrap_or(0);
                    summe += n * schein;
                }
                summe == betrag
            }
        };
        if !geschafft {
            eprintln!("Falsch. Du hast leider verloren.");
            std::process::exit(1);
        }
    }
    let s = uhr.elapsed().as_secs();
    println!("Du hast gewonnen! Spielzeit: {} Min. {} Sek.", s / 60, s % 60);
}
