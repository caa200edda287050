//! A forked interpreter, a fresh one, and Python run by hand all give the same transcript.

use std::process::Command;

use crate::support::{Folder, Run, needs};

const PROGRAMS: &[&str] = &[
    "import sys\nprint(__name__, sys.argv, __doc__, __package__, __spec__, sorted(globals()))",
    "import os, sys\nprint(sys.path[0] == os.getcwd(), __file__ == os.path.abspath('main.py'), sys.path[1:] != [])",
    "import __main__\nvalue = 1\nprint(__main__.value)",
    "import atexit\natexit.register(print, 'last')\nprint('first')",
    "import threading, time\nthreading.Thread(target=lambda: (time.sleep(0.05), print('late'))).start()",
    "import threading, time\nthreading.Thread(target=time.sleep, args=[9], daemon=True).start()\nprint('done')",
    "class Loud:\n    def __del__(self): print('gone')\nkept = Loud()\nprint('made')",
    "file = open(1, 'w', buffering=99, closefd=False)\nfile.write('never flushed by hand')",
    "import sys\nsys.stdout = open(1, 'w', buffering=99, closefd=False)\nprint('replaced')",
    "def numbers():\n    try:\n        yield 1\n    finally:\n        print('closed')\nkept = numbers()\nnext(kept)",
    "print('no newline', end='')",
    "import sys\nprint('a')\nsys.stdout.close()",
    "import sys\nsys.exit(3)",
    "import sys\nsys.exit('a message')",
    "print('a')\nexit()",
    "import os\nprint('a', flush=True)\nos._exit(4)",
    // These two show their traceback as ordinary output, since a crash is never compared.
    "import atexit, os\nos.dup2(1, 2)\natexit.register(os._exit, 0)\ndef inner(): return [][0]\ninner()",
    "import atexit, os\nos.dup2(1, 2)\natexit.register(os._exit, 0)\ntry:\n    1 / 0\nfinally:\n    int('x')",
    "import sys\nsys.excepthook = lambda *_: print('hooked')\n1 / 0",
    "import random\nprint(hasattr(random, 'mark'))\nrandom.mark = 1\nrandom.seed(1)\nprint(random.random())",
    "import string\nprint(string.MINE)",
    "import helper\nprint(helper.__name__)",
    "import pickle\nclass Point: pass\nprint(type(pickle.loads(pickle.dumps(Point()))))",
    "from dataclasses import dataclass\n@dataclass\nclass Point:\n    x: 'int'\nprint(Point(1))",
    "import gc, signal\nprint(gc.isenabled(), signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGPIPE))",
    "import os\nif os.fork() == 0:\n    print('child')\nelse:\n    os.wait()\n    print('parent')",
    "print('caf\u{e9} \u{1f409}')",
];

#[test]
fn programs_cannot_tell_how_they_were_started() {
    needs!("python3");
    let python = Run::of(Command::new("python3").args(["-c", "import sys; print(sys.executable)"])).stdout;
    for program in PROGRAMS {
        let folder = Folder::new();
        let work = folder.write("work/main.py", program).parent().unwrap().to_owned();
        folder.write("work/helper.py", "import atexit\natexit.register(print, 'helper')");
        if program.contains("import string") {
            folder.write("work/string.py", "MINE = 'my own string.py'");
        }
        let by_hand =
            Run::of(Command::new(python.trim()).args(["-B", "main.py", "one two"]).current_dir(&work).env_clear());
        folder.write("exercise/out", by_hand.stdout.replace(&format!("{}/", work.display()), ""));
        folder.write("exercise/err", &by_hand.stderr);
        let case =
            |name| format!("[[case]]\nname = '{name}'\nstdout = {{ file = 'out' }}\nstderr = {{ file = 'err' }}\n");
        let settings =
            format!("title = 'T'\nentry = 'main.py'\nargs = ['one two']\nexit_status = {}\n", by_hand.code.unwrap());
        folder.write(
            "exercise/exercise.toml",
            settings + "compare = { exact = true }\n" + &case("first") + &case("second"),
        );

        for cold in [None, Some("--cold")] {
            let run =
                Run::of(folder.command().args(["run", "work", "--exercise", "exercise", "--jobs", "1"]).args(cold));

            assert_eq!(run.code, Some(0), "{cold:?}\n{program}\n{}{}", run.stdout, run.stderr);
        }
    }
}

#[test]
fn both_starts_are_on_a_terminal_and_only_the_warm_one_is_a_fork() {
    needs!("python3");
    let folder = Folder::with_cases("[[case]]\nname = 'a'\nstdout = \"True True True\\n\"");
    let program = "import sys\nforked = int(open('/proc/self/stat').read().split()[8]) & 0x40\n\
                   print(sys.stdin.isatty(), sys.stdout.line_buffering, forked != 0)";

    folder.report("main.py", program).exits(0);
    folder.grader(&["run", "main.py", "--exercise", "exercise", "--cold"]).exits(1).says("True True False");
}

#[test]
fn forks_do_not_share_their_random_numbers() {
    needs!("python3");
    let folder = Folder::with_cases("reference = 'solution.py'\n[[case]]\nname = 'a'");
    folder.write("exercise/solution.py", "import random\nprint(random.random())");

    let run = folder.grader(&["generate", "exercise", "--jobs", "1"]);

    assert_ne!(run.says("repeat").code, Some(0));
}
