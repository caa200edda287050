//! The grader supplies the randomness and the clock of Python and native programs.

use std::path::Path;

use crate::support::{Folder, needs};

const C_HEADERS: &str = "#include <fcntl.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <sys/random.h>\n\
                         #include <sys/time.h>\n#include <time.h>\n#include <unistd.h>\n";

/// What the program prints, line by line, under the seeds 1, 1 and 2. `generate` checks that it repeats.
fn outputs(name: &str, program: &str) -> [Vec<String>; 3] {
    let case = |(index, seed)| format!("[[case]]\nname = '{index}'\nseed = {seed}\nstdin = \"\\n\"\n");
    let cases: String = [1, 1, 2].into_iter().enumerate().map(case).collect();
    let folder = Folder::with_cases(&format!("reference = '{name}'\nsteer = true\n{cases}"));
    folder.write(Path::new("exercise").join(name), program);
    folder.grader(&["generate", "exercise"]).exits(0);
    folder.grader(&["generate", "exercise", "--check", "--cold"]).exits(0);
    let written: toml::Table = folder.read("exercise/exercise.toml").parse().unwrap();
    [0, 1, 2].map(|index| written["case"][index]["stdout"].as_str().unwrap().lines().map(String::from).collect())
}

/// The first `seeded` lines follow the seed, and the rest are `fixed` whatever it is.
fn check(name: &str, program: &str, seeded: usize, fixed: &[&str]) {
    let [first, again, other] = outputs(name, program);
    assert_eq!(first, again);
    assert_eq!(first.len(), seeded + fixed.len(), "{first:?}");
    for (one, two) in first.iter().zip(&other).take(seeded) {
        assert_ne!(one, two);
    }
    assert_eq!(first[seeded..], *fixed);
    assert_eq!(other[seeded..], *fixed);
}

#[test]
fn python_is_steered_and_keeps_its_constant_seed() {
    needs!("python3");
    let program = "import datetime, os, random, secrets, time
before = time.monotonic()
input()
typing = time.monotonic() - before
print(random.random(), random.randint(1, 10**9), random.Random().random(), random.SystemRandom().random(), sep='\\n')
print(secrets.randbelow(10**9), os.urandom(8), time.time(), datetime.datetime.now(), sep='\\n')
before = time.perf_counter()
time.sleep(3600)
while time.perf_counter() < before + 3605: pass
print(round(time.perf_counter() - before), 2 <= typing <= 4.1)
random.seed(1)
print(random.randint(1, 1000))";

    check("main.py", program, 8, &["3605 True", "138"]);
}

#[test]
fn c_is_steered_and_keeps_its_unseeded_generator() {
    needs!("gcc");
    let program = r#"int main(void) {
    int unseeded = rand(), word;
    struct timeval now;
    getchar();
    srand(time(NULL)); printf("%d\n", rand());
    srand(getpid()); printf("%d\n", rand());
    gettimeofday(&now, NULL); printf("%ld\n", (long) now.tv_usec);
    getrandom(&word, sizeof word, 0); printf("%d\n", word);
    fread(&word, sizeof word, 1, fopen("/dev/urandom", "r")); printf("%d\n", word);
    time_t before = time(NULL);
    sleep(3600);
    printf("%d %ld %d\n", unseeded, (long) (time(NULL) - before) / 10, clock() < CLOCKS_PER_SEC);
}"#;

    check("main.c", &format!("{C_HEADERS}{program}"), 5, &["1804289383 360 1"]);
}

#[test]
fn cpp_is_steered() {
    needs!("g++");
    let program = r#"#include <chrono>
#include <iostream>
#include <random>
#include <thread>
using namespace std::chrono;
int main() {
    std::cin.get();
    std::cout << std::mt19937(std::random_device{}())() << "\n" << system_clock::now().time_since_epoch().count() << "\n";
    auto before = steady_clock::now();
    std::this_thread::sleep_for(hours(1));
    std::cout << duration_cast<seconds>(steady_clock::now() - before).count() << "\n";
}"#;

    check("main.cpp", program, 2, &["3600"]);
}

#[test]
fn rust_is_steered() {
    needs!("rustc");
    let program = r#"use std::{hash::{BuildHasher, RandomState}, io::Read, time::*};
fn main() {
    std::io::stdin().read_line(&mut String::new()).unwrap();
    let mut bytes = [0; 8];
    std::fs::File::open("/dev/urandom").unwrap().read_exact(&mut bytes).unwrap();
    println!("{}\n{:?}\n{bytes:?}", RandomState::new().hash_one(0), SystemTime::now());
    let before = Instant::now();
    std::thread::sleep(Duration::from_secs(3600));
    println!("{}", before.elapsed().as_secs());
}"#;

    check("main.rs", program, 3, &["3600"]);
}
