//! Python's library, its limit on recursion, and its installed packages.

use std::process::Command;

use serde_json::json;

use super::*;
use crate::support::{Run, needs};

fn python() -> String {
    Run::of(Command::new("python3").args(["-c", "import sys; print(sys.executable)"])).stdout.trim().into()
}

#[test]
fn the_tables_of_terminals_and_time_zones_can_be_read() {
    needs!("python3");
    let program = "import curses, datetime, sys
curses.setupterm()
print(curses.tigetnum('colors'))
if sys.version_info >= (3, 9):
    import zoneinfo
    assert datetime.datetime(2020, 1, 1, tzinfo=zoneinfo.ZoneInfo('Asia/Tokyo')).tzname() == 'JST'";
    passes("main.py", program, &[json!({"stdout": "8\n"})]);
}

#[test]
fn recursion_goes_exactly_as_deep_as_by_hand() {
    needs!("python3");
    let program = "import sys
def deepest(limit=None):
    if limit:
        sys.setrecursionlimit(limit)
        assert sys.getrecursionlimit() == limit
    try:
        return deepest() + 1
    except RecursionError:
        return 0
LOADED = deepest()
def loaded():
    return LOADED
if __name__ == '__main__':
    assert sys.getrecursionlimit() == 1000
    print(deepest())
    print(deepest(1500))";
    let by_hand = Run::of(Command::new(python()).arg(Folder::new().write("main.py", program))).stdout;
    let depths: Vec<u64> = by_hand.lines().map(|line| line.parse().unwrap()).collect();
    let call = |function, args, depth| json!({"call": {"function": function, "args": args}, "returns": depth});
    let cases = [
        json!({"stdout": by_hand}),
        json!({"stdout": by_hand, "steer": true}),
        call("deepest", json!([]), depths[0]),
        call("deepest", json!([1500]), depths[1]),
        call("loaded", json!([]), depths[0]),
    ];
    passes("main.py", program, &cases);
}

#[test]
fn short_and_long_arguments_arrive_whole_beside_a_students_json_module() {
    needs!("python3");
    let value = json!({"text": "é\"\\/\n\u{1}\u{7f}\u{2028}😀", "numbers": [-1, 1e21, 0.5], "flag": true});
    let call = |value: Value| json!({"call": {"function": "same", "args": [value]}, "returns": [value, "mine"]});
    let files: [(_, &[u8]); 2] =
        [("main.py", b"import json\ndef same(value):\n    return value, json.OWNER"), ("json.py", b"OWNER = 'mine'")];
    files_pass(&files, &[call(value.clone()), call(vec![value; 300].into())]);
}

#[test]
fn packages_of_the_user_and_on_the_search_path_can_be_imported() {
    needs!("python3");
    let folder = exercise("", &[json!({"stdout": "user linked searched False\n"})]);
    let (home, searched, private) =
        ["home", "module/site-packages", "private"].map(|name| folder.path().join(name)).into();
    let python = python();
    let asked = Run::of(Command::new(&python).args(["-m", "site", "--user-site"]).env_clear().env("HOME", &home));
    let site = std::path::Path::new(asked.stdout.trim());
    folder.write(site.join("course.py"), "WORD = 'user'");
    folder.write(site.join("more.pth"), "more");
    folder.write(site.join("more/linked.py"), "WORD = 'linked'");
    folder.write(searched.join("searched.py"), "WORD = 'searched'");
    folder.write(private.join("answers.py"), "");
    folder.write(
        "main.py",
        format!(
            "import course, linked, searched\ntry:\n    seen = bool(open({:?}))\nexcept OSError:\n    seen = False\n\
             print(course.WORD, linked.WORD, searched.WORD, seen)",
            private.join("answers.py")
        ),
    );
    for cold in [None, Some("--cold")] {
        let mut command = folder.command();
        command.env("PATH", std::path::Path::new(&python).parent().unwrap()).env("HOME", &home);
        command.env_remove("PYTHONUSERBASE").env("PYTHONPATH", std::env::join_paths([&private, &searched]).unwrap());
        Run::of(command.args(["run", "main.py", "--exercise", "exercise"]).args(cold)).exits(0);
    }
}
