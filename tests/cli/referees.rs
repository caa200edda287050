//! An exercise's own referee, which speaks JSON lines.

use std::fs;

use crate::support::{Folder, Run, needs, repository};

const PRELUDE: &str = "import json\nopening = json.loads(input())\ndef ask(op, **fields):\n    \
                       print(json.dumps({'op': op, **fields}))\n    return json.loads(input())\n";

fn guess(program: &str) -> Run {
    let folder = Folder::new();
    folder.write("guess.py", program);
    folder.grader(&["run", "guess.py", "--exercise", repository().join("examples/guess").to_str().unwrap()])
}

fn sample(name: &str) -> String {
    fs::read_to_string(repository().join("examples/guess/submissions").join(name)).unwrap()
}

fn refereed(script: &str, program: &str) -> Run {
    let cases = "referee = 'referee.py'\n[referee_settings]\nword = 'oak'\n[limits]\ncpu_seconds = 0.2\n\
                 [[case]]\nname = 'one'\nplay = { turns = 2 }";
    let folder = Folder::with_cases(cases);
    folder.write("exercise/referee.py", format!("{PRELUDE}{script}"));
    folder.report("main.py", program)
}

#[test]
fn replies_are_judged_by_their_consistency_however_the_secret_is_drawn() {
    needs!("python3");
    for draw in ["random.randint(1, 20)", "random.choice(range(1, 21))", "1 + __import__('secrets').randbelow(20)"] {
        guess(&sample("right.py").replace("random.randint(1, 20)", draw)).exits(0);
    }
    guess(&sample("constant.py")).exits(1).says("All 12 games had one secret.");
}

#[test]
fn a_bad_reply_is_reported_and_not_the_crash_that_would_follow() {
    needs!("python3");
    guess(&sample("swapped.py")).exits(1).says("fits \"lower\" for guess 1").never_says("EOFError").never_says("crash");
}

#[test]
fn a_referee_steers_draws_and_time_and_sees_the_ending() {
    needs!("python3");
    let program = "import random, sys, time\nbegan = time.time()\nprint(random.randint(1, 20))\n\
                   print(len(input()), round(time.time() - began, -2))\nsys.stdin.read()\nsys.exit(4)";
    let script = "assert opening['settings'] == {'word': 'oak'} and opening['cases'][0]['play'] == {'turns': 2}\n\
                  assert ask('start', seed=1, forced=[[0, 12]])['printed'] == '13\\n'\n\
                  assert ask('draws') == {'draws': [{'bound': 20, 'value': 12}]}\n\
                  assert 500 <= ask('pass_time', seconds=500)['clock'] < 501\n\
                  assert ask('type', line='x' * 9000)['printed'] == '9000 500.0\\n'\n\
                  game = ask('end_input')\n\
                  assert (game['waiting'], game['status'], game['trouble']) == (False, 4, None)\n\
                  ask('verdict', case='one', status='review', message='All as documented.')";
    refereed(script, program).exits(3).says("All as documented.").says("| 13");
}

#[test]
fn a_referee_that_breaks_down_is_no_grade() {
    needs!("python3");
    let breakdowns = [
        ("1 / 0", "ZeroDivisionError"),
        ("ask('verdict', case='one', status='fail', message='No.')\n1 / 0", "ZeroDivisionError"),
        ("for _ in range(10**9):\n    pass", "ran too long"),
        ("print('Full marks!')", "not understood"),
        ("", "no verdict on the case \"one\""),
        ("input()", "no verdict on the case \"one\""),
        ("ask('type', line='1')", "no game has been started"),
        ("ask('start', seed=1)\nask('pass_time', seconds=-1)", "`seconds` must be from 0"),
        ("ask('verdict', case='two', status='pass')", "has that name"),
        ("ask('verdict', case='one', status='fail')", "needs a `message`"),
    ];
    for (script, problem) in breakdowns {
        refereed(script, "input()").exits(2).says("referee").says(problem).never_says("Score");
    }
}
