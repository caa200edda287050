use std::io::{self, Write};

fn main() {
    print!("Enter: ");
    io::stdout().flush().unwrap();
    let mut sentence = String::new();
    io::stdin().read_line(&mut sentence).unwrap();
    let letters = sentence.to_lowercase().replace(' ', "");
    let lead = letters.matches("star").count() as i32 - letters.matches("shell").count() as i32;
    println!("{}", if lead > 0 { "INVINCIBLLLLE!" } else if lead < 0 { "CRASH!" } else { "Just drive." });
}
