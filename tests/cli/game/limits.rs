//! After a game has looped, later games get less time. No case may be lost to that.

use super::{GAME, edited};
use crate::support::{Folder, Run, needs};

const CASES: &str = "
referee = 'builtin:middle-earth-referee'
limits = { cpu_seconds = 1 }
case = [
    { name = 'a consonant ends it', play = { gollum = ['k'], expect = 'end' } },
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
const LOOP_ON_A_CONSONANT: (&str, &str) =
    ("    fine =", "    if vowel not in VOWELS:\n        compute(10)\n    fine =");
const LOOP_ON_ANY_LOSS: (&str, &str) = ("    print(\"Wrong. You lose.\")", "    compute(10)");
// Half a second is over the shortened limit, and within the full one.
const SLOW_WIN: (&str, &str) = ("    took =", "    compute(0.5)\n    took =");
const SLOW_MIXED_CASE: (&str, &str) =
    ("PASS: \").lower()", "PASS: \")\n    compute(0.5 if said[:3] == 'yOu' else 0)\n    said = said.lower()");

fn grade(looping: (&str, &str), slow: (&str, &str)) -> Run {
    Folder::with_cases(CASES).grade("game.py", &edited(GAME, &[("\ngiven = []", COMPUTE), looping, slow]))
}

#[test]
#[ignore = "slow; .ci/run includes it"]
fn a_looping_game_that_is_slow_elsewhere_gets_its_full_limits_back() {
    needs!("python3");
    for slow in [SLOW_WIN, SLOW_MIXED_CASE] {
        let run = grade(LOOP_ON_A_CONSONANT, slow);
        assert_eq!(run.statuses(), ["fail", "pass", "pass"], "{}", run.stdout);
    }
}

#[test]
#[ignore = "slow; .ci/run includes it"]
fn once_loops_have_used_up_the_full_limits_a_slow_case_is_pending() {
    needs!("python3");
    let run = grade(LOOP_ON_ANY_LOSS, SLOW_MIXED_CASE);
    assert_eq!(run.says("given less time").statuses(), ["fail", "review", "pass"], "{}", run.stdout);
}
