//! What a fault costs, and what its author is told.

use super::{Edits, GAME, edited, expect, grade};
use crate::support::{Folder, Run, needs};

const DEMAND: &str = "    print(f\"He wants";

fn report(edits: Edits<'_>) -> Run {
    let folder = Folder::new();
    folder.write("game.py", edited(GAME, edits));
    folder.grader(&["run", "game.py", "--exercise", "middle-earth"])
}

#[test]
fn a_broken_requirement_costs_at_least_half_its_points() {
    needs!("python3");
    let never_reset = [("paid = sum", "smaug.paid = paid = getattr(smaug, 'paid', 0) + sum")];
    let score = grade("game.py", &edited(GAME, &never_reset)).json()["score"].as_f64().unwrap();
    assert!((17.0..=18.5).contains(&score), "{score}");
    report(&never_reset).says("start the total from 0").says("lose 50% of their points");
}

#[test]
fn a_crash_is_charged_to_whoever_was_about_to_appear_or_to_the_rounds() {
    needs!("python3");
    let crash = (DEMAND, &*format!("    assert amount <= 900\n{DEMAND}"));
    expect(&["smaug", "skipped random"], &[("once he is named", &[crash])]);
    let unnamed = (" is kept by {keeper.__name__.title()}", "");
    let names = [("Name a", "Gollum: name a"), ("Say YOU", "Gandalf: say YOU"), ("He wants", "Smaug wants")];
    expect(&["rounds", "skipped random"], &[("before that", &[&[crash, unnamed], &names[..]].concat())]);
    let after_gandalf =
        ("    return said == PHRASE", "    assert said != PHRASE or random.random() < 0.7\n    return said == PHRASE");
    expect(&["gandalf"], &[("after one character's answer", &[after_gandalf])]);
}

#[test]
fn a_smaug_who_stops_asking_once_he_is_paid_is_left_to_a_person() {
    needs!("python3");
    let counts = "counts = [int(input(f\"How many ${bill} bills? \")) for bill in BILLS]";
    let stops = "counts = []\n    for bill in BILLS:\n        \
                 if sum(a * b for a, b in zip(counts, BILLS)) != amount:\n            \
                 counts.append(int(input(f'How many ${bill} bills? ')))";
    expect(&["review smaug"], &[("stops", &[(counts, stops)])]);
}

#[test]
fn advice_is_given_only_where_the_game_bears_it_out() {
    needs!("python3");
    let stored_first = [
        ("one: \").lower()", "one: \")"),
        ("vowel in VOWELS and vowel not", "vowel.lower() in VOWELS and vowel.lower() not"),
    ];
    report(&stored_first).says("already been given \"E\"").says("to one case").never_says("after Smaug");
    report(&[("\"u\"]", "\"u\", \"y\"]")]).says("as it is not a vowel");
    report(&[("{took:.1f}", "{took * 10:.1f}")]).says("simulates the clock").says("10 times").never_says("processor");
    report(&[("time.time()", "time.process_time()")]).says("processor time");
    report(&[("said == PHRASE", "said == PHRASE.upper()")]).exits(1).never_says("to one case");
}
