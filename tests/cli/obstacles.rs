//! What confinement, a missing package or an old toolchain stops is left to a person. A slip is still the student's.

use std::process::Command;

use crate::classroom::{RIGHT, doubling};
use crate::support::{Folder, Run, needs};

/// The label of the first case's finding, after its status.
fn first(name: &str, program: &str) -> String {
    let case = doubling().grade(name, program).json()["cases"][0].clone();
    format!("{} {}", case["status"].as_str().unwrap(), case["finding"]["mistake"].as_str().unwrap_or_default())
}

fn java(head: &str, body: &str) -> String {
    format!("{head}\npublic class Main {{\npublic static void main(String[] a) throws Exception {{\n{body}\n}}\n}}\n")
}

#[test]
fn a_package_that_is_not_installed_is_for_a_person() {
    needs!("python3", "node", "javac", "gcc", "rustc");
    for (name, program) in [
        ("a.py", "import prettytables.core"),
        ("a.py", "try:\n    import prettytables\nexcept ImportError:\n    print('Install it first.')"),
        ("a.js", "require('prompt-later');"),
        ("a.js", "try { require('prompt-later'); } catch { console.log('Install it first.'); }"),
        ("a.mjs", "import ask from '@course/ask';"),
        ("Main.java", &java("import edu.course.Ask;", "")),
        ("a.c", "#include <course50.h>\nint main(void) {}"),
        ("b.c", "#include \"course50.h\"\nint main(void) {}"),
        ("prettytable.py", "import prettytables"),
        ("a.rs", "use rand::Rng;\nfn main() {}"),
    ] {
        assert_eq!(first(name, program), "review package not installed", "{program}");
    }
}

#[test]
fn a_slip_in_an_import_is_the_students() {
    needs!("python3", "node", "javac", "gcc", "rustc");
    for (name, program) in [
        ("a.py", "import Random"),
        ("a.py", "import maths"),
        ("a.py", "try:\n    import colours_two\nexcept ImportError:\n    print(input())"),
        ("a.py", "import OS"),
        ("a.js", "require('FS');"),
        ("Main.java", &java("import jav.util.Scanner;", "")),
        ("a.js", "require('./helper');"),
        ("Main.java", &java("import java.utils.Scanner;", "")),
        ("Main.java", &java("", "system.out.println(1);")),
        ("a.c", "#include <studio.h>\nint main(void) {}"),
        ("a.rs", "use std::oi;\nfn main() {}"),
        ("a.rs", "fn main() {\nio::stdin();\n}"),
    ] {
        assert!(first(name, program).starts_with("fail"), "{program}");
    }
}

#[test]
fn a_newer_feature_never_costs_a_point() {
    needs!("python3", "node", "javac", "g++", "gcc");
    let twice = "System.out.println(2 * new java.util.Scanner(System.in).nextInt());";
    for (name, program) in [
        ("a.py", "n = {'n': int(input())}\nprint(f'{n['n'] * 2}')"),
        ("a.py", &format!("type Number = int\n{RIGHT}")),
        ("a.py", &format!("from itertools import batched\n{RIGHT}")),
        ("a.py", &format!("t'text'\n{RIGHT}")),
        ("a.py", &format!("(1).is_integer()\n{RIGHT}")),
        (
            "b.cpp",
            "#include <iostream>\n#if __has_include(<format>)\n#include <format>\n#endif\nint main() { int n; std::cin >> n; std::cout << std::format(\"{}\", 2 * n); }",
        ),
        ("a.js", "new Set().union(new Set());\nconsole.log(2 * require('fs').readFileSync(0, 'utf8'));"),
        ("Main.java", &format!("void main() {{\n{twice}\n}}")),
        ("Main.java", &java("", &format!("java.util.List.of(1).getFirst();\n{twice}"))),
        (
            "Main.java",
            &java("", &format!("Object o = 1;\nswitch (o) {{\ncase Integer n -> {{}}\ndefault -> {{}}\n}}\n{twice}")),
        ),
        (
            "a.cpp",
            "#include <iostream>\n#include <print>\nint main() { int n; std::cin >> n; std::println(\"{}\", 2 * n); }",
        ),
        (
            "a.c",
            "#include <stdio.h>\nint main(void) {\nconstexpr int two = 2;\nint n; scanf(\"%d\", &n); printf(\"%d\\n\", two * n); }",
        ),
    ] {
        let found = first(name, program);
        assert!(["pass ", "review needs a newer version"].contains(&&*found), "{found}: {program}");
    }
}

#[test]
fn an_ordinary_error_is_no_newer_feature() {
    needs!("python3", "node", "javac");
    for (name, program) in [
        ("a.py", "if True\n    pass"),
        ("a.py", "print 'hello'"),
        ("a.py", "match 1:\n    case 1\n        pass"),
        ("a.py", "import math\nmath.squareroot(4)"),
        ("a.js", "[].sorted();"),
        ("a.js", "difference + 1;"),
        ("a.py", "object().cache"),
        ("a.py", "try: pass\nexcept ValueError, e: pass\n1 / 0"),
        ("Main.java", &java("", "int n = reversed;")),
        ("Main.java", &java("", "int n = 1")),
        ("Main.java", &java("", "}\nSystem.out.println(1);\n{")),
    ] {
        assert!(first(name, program).starts_with("fail"), "{program}");
    }
}

#[test]
fn what_confinement_refused_is_for_a_person() {
    needs!("python3", "node", "javac", "gcc");
    let elsewhere = Folder::new();
    let path = elsewhere.path().join("log.txt").display().to_string();
    for (name, program) in [
        ("a.py", format!("open('{path}', 'w')\n{RIGHT}")),
        ("a.py", format!("import socket\nsocket.socket()\n{RIGHT}")),
        ("a.js", format!("require('fs').writeFileSync('{path}', '');")),
        ("Main.java", java("", &format!("new java.io.FileWriter(\"{path}\");"))),
        (
            "a.c",
            format!(
                "#include <stdio.h>\nint main(void) {{ if (!fopen(\"{path}\", \"w\")) perror(\"log\"); return 1; }}"
            ),
        ),
    ] {
        assert_eq!(first(name, &program), "review refused", "{program}");
    }
    let silent = format!("try:\n    open('{path}', 'w')\n    {RIGHT}except OSError:\n    print('Sorry')");
    assert_eq!(first("a.py", &silent), "review refused");
    let unchecked = format!("#include <stdio.h>\nint main(void) {{ fputs(\"ab\", fopen(\"{path}\", \"w\")); }}");
    assert_eq!(first("a.c", &unchecked), "review refused");
    assert_eq!(first("a.py", "raise ValueError('No space left on device')"), "fail crashed at line 1");
    assert_eq!(first("a.py", "input()\nprint('Permission denied')"), "fail wrong answer");
}

#[test]
fn a_game_that_lacks_a_package_is_for_a_person() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("game.py", "# A game\nimport colourama_two\nprint('Welcome')");
    folder.grader(&["run", "game.py", "-e", "middle-earth"]).exits(3).says("`colourama_two`");
}

#[test]
fn a_missing_package_is_listed_once_and_installing_it_regrades() {
    needs!("python3");
    let folder = doubling();
    let environment = folder.path().join("environment");
    assert!(
        Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(&environment).status().unwrap().success()
    );
    let needy = format!("import course_tools\n{RIGHT}");
    folder.write_all("class", &[("ann.py", &needy), ("bob.py", &format!("{needy}\n")), ("cy.py", RIGHT)]);
    let class = || {
        let mut command = folder.command();
        Run::of(command.args(["class", "class", "-e", "exercise", "-o", "out"]).env("PATH", environment.join("bin")))
    };

    let run = class();
    run.exits(3).says("ann, bob: The program needs `course_tools`").says("install it");
    assert_eq!(run.stdout.matches("course_tools").count(), 1);
    let library = environment.join("lib").read_dir().unwrap().next().unwrap().unwrap().path();
    folder.write(library.join("site-packages/course_tools.py"), "");
    class().exits(0).says("1 unchanged");
    assert_eq!(folder.scores(), ["ann=4", "bob=4", "cy=4"]);
}

#[test]
fn the_name_of_a_missing_package_gives_no_hidden_input_away() {
    needs!("python3");
    let folder = doubling();
    folder.write("class/a.py", "n = int(input())\nif n > 9: __import__(f'p{n}')\nprint(2 * n)");
    folder.class("class", &[]).exits(3);
    assert!(!folder.read("out/feedback/a.html").contains("7654321"));
    assert!(folder.read("out/index.html").contains("p7654321"));
}

#[test]
fn a_locale_that_is_not_installed_is_for_a_person() {
    needs!("python3");
    assert_eq!(
        first("a.py", "import locale\nlocale.setlocale(locale.LC_ALL, 'xx_YY.UTF-8')"),
        "review locale not installed"
    );
}

#[test]
#[ignore = "slow; .ci/run includes it"]
fn a_program_that_polls_the_keyboard_passes_or_is_for_a_person() {
    needs!("python3");
    let folder = Folder::with_cases(
        "[limits]\ncpu_seconds = 0.3\nidle_seconds = 0.3\n[[case]]\nname = 'a'\nstdin = '2'\nstdout = '4'",
    );
    for pause in ["pass", "time.sleep(0.02)"] {
        let waits = |condition| {
            format!(
                "import select, time\nend = time.time() + 60\nwhile time.time() < end and {condition}:\n    {pause}\n{RIGHT}"
            )
        };
        let polls = waits("not select.select([0], [], [], 0)[0]");
        folder.grade("a.py", &polls).exits(0);
        folder.grade("a.py", &polls.replace("* 2", "* 3")).exits(3).says("polls the keyboard");
        folder.grade("a.py", &waits("True")).exits(1);
    }
}

#[test]
fn many_threads_are_for_a_person() {
    needs!("python3");
    for count in [200, 400] {
        let threads = format!(
            "import threading, time\nfor _ in range({count}):\n    threading.Thread(target=time.sleep, args=[1]).start()\n"
        );
        assert!(first("a.py", &(threads + RIGHT)).starts_with("review"), "{count}");
    }
}
