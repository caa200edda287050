use std::hash::{BuildHasher, Hasher};

fn twice(number: i32) -> i32 {
    2 * number
}

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let random = std::collections::hash_map::RandomState::new().build_hasher().finish();
    println!("{} {}", twice(line.trim().parse().unwrap()), random);
}
