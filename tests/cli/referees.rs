//! An exercise's own referee, which speaks JSON lines.

use crate::support::{Folder, Run, needs};

const PRELUDE: &str = "import json\nopening = json.loads(input())\ndef ask(op, **fields):\n    \
                       print(json.dumps({'op': op, **fields}))\n    return json.loads(input())\n";

fn refereed(script: &str, program: &str) -> Run {
    let cases = "referee = 'referee.py'\n[referee_settings]\nword = 'oak'\n[limits]\ncpu_seconds = 0.2\n\
                 [[case]]\nname = 'one'\nplay = { turns = 2 }";
    let folder = Folder::with_cases(cases);
    folder.write("exercise/referee.py", format!("{PRELUDE}{script}"));
    folder.report("main.py", program)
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
        ("ask('measured', value=1)", "nothing was to be measured"),
        ("ask('verdict', case='two', status='pass')", "has that name"),
        ("ask('verdict', case='one', status='fail')", "needs a `message`"),
    ];
    for (script, problem) in breakdowns {
        refereed(script, "input()").exits(2).says("referee").says(problem).never_says("Score");
    }
}
