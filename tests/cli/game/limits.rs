//! After a game has looped, later games get less time. No case may be lost to that.

use super::{GAME, edited};
use crate::support::{Folder, Run, needs};

const CASES: &str = "
referee = 'builtin:middle-earth-referee'
limits = { cpu_seconds = 1 }
case = [
    { name = 'a wrong phrase ends it', play = { gandalf = ['YOU SHALL NOT PART'], expect = 'end' } },
    { name = 'mixed case', play = { gandalf = ['yOu ShALl nOT pAsS'], expect = 'pass' } },
    { name = 'win', play = { check = 'win' } },
]";
/// The loop is bounded, in case the limit should fail to stop it.
const COMPUTE: &str = "
import os
def compute(seconds):
    until = sum(os.times()[:2]) + seconds
    while sum(os.times()[:2]) < until:
        pass
given = []";
const LOOP: (&str, &str) =
    ("    return said ==", "    if said.endswith('part'):\n        compute(10)\n    return said ==");

/// Grades a game that loops on a wrong phrase. Half a second is over the shortened limit, and within the full one.
fn grade_looping_and(slow: (&str, &str)) -> Run {
    Folder::with_cases(CASES).grade("game.py", &edited(GAME, &[("\ngiven = []", COMPUTE), LOOP, slow]))
}

#[test]
fn a_looping_game_that_is_slow_elsewhere_gets_its_full_limits_back() {
    needs!("python3");
    let run = grade_looping_and(("    took =", "    compute(0.5)\n    took ="));
    assert_eq!(run.statuses(), ["fail", "pass", "pass"], "{}", run.stdout);
}

#[test]
fn a_case_that_the_shortened_limit_stops_is_pending() {
    needs!("python3");
    let slow = "PASS: \")\n    if said.startswith('yOu'):\n        compute(0.5)\n    said = said.lower()";
    let run = grade_looping_and(("PASS: \").lower()", slow));
    assert_eq!(run.statuses(), ["fail", "review", "pass"], "{}", run.stdout);
    run.says("given less time");
}
