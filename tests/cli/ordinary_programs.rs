//! Ordinary programs must not notice that they are confined.

use std::process::Command;

use crate::machines::{GREETING, machines};
use crate::support::{Folder, Run, needs};

#[test]
fn python_does_what_beginners_do() {
    let programs = [
        "import threading\nthread = threading.Thread(target=print, args=['hello'])\nthread.start()\nthread.join()",
        "import os\nassert os.system('clear') == 0\nprint('hello')",
        "import tempfile\nwith tempfile.NamedTemporaryFile('w+') as file:\n    print('hello', file=file, flush=True)\n    print(open(file.name).read())",
        "import os\nprint(open(os.path.join(os.path.dirname(__file__), 'data', 'word.txt')).read())",
        "import pathlib, shutil\npathlib.Path('new').touch()\nopen('new')\nshutil.copy2('data/word.txt', 'copy')\nshutil.move('copy', 'data/moved')\nprint(open('data/moved').read())",
        "import subprocess\nprint(subprocess.run(['echo', 'hello'], capture_output=True, text=True, start_new_session=True).stdout)",
        "import asyncio\nasync def main():\n    await asyncio.sleep(0.01)\n    print('hello')\nasyncio.run(main())",
        "import getpass, locale, os, shutil, uuid\ngetpass.getuser(), uuid.uuid4(), os.get_terminal_size()\nlocale.setlocale(locale.LC_ALL, '')\nprint('hello')",
        "open('/dev/stderr', 'w').write('a note')\nopen('/dev/stdout', 'w').write('hello')",
        "import signal\nsignal.signal(signal.SIGUSR1, lambda *_: print('hello'))\nsignal.raise_signal(signal.SIGUSR1)",
    ];
    for machine in machines() {
        let folder = Folder::with_cases(GREETING);
        folder.write("work/data/word.txt", "hello");
        for program in programs {
            folder.write("work/main.py", program);

            let run = machine.grade(&folder, "work", &[]);

            assert_eq!(run.code, Some(0), "{machine:?}\n{program}\n{}", run.stdout);
        }
    }
}

#[test]
#[ignore = "slow; .ci/run includes it"]
fn every_compiler_and_runtime_works_on_every_machine() {
    needs!("g++", "javac", "node");
    let programs = [
        (
            "main.c",
            "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { system(\"clear\"); return puts(\"hello\") < 0; }",
        ),
        (
            "main.cpp",
            "#include <cstdio>\n#include <thread>\nint main() { std::thread([] { puts(\"hello\"); }).join(); }",
        ),
        ("Main.java", "class Main { public static void main(String[] args) { System.out.println(\"hello\"); } }"),
        ("main.js", "console.log('hello');"),
        ("script", "#!/bin/sh\r\necho hello\r\n"),
    ];
    for machine in machines() {
        let folder = Folder::with_cases(&format!("[limits]\nmemory_mb = 128\n{GREETING}"));
        for (name, program) in programs {
            folder.write(name, program);

            let run = machine.grade(&folder, name, &[]);

            assert_eq!(run.code, Some(0), "{machine:?} {name}\n{}{}", run.stdout, run.stderr);
        }
    }
}

#[test]
fn a_virtual_environments_packages_can_be_imported() {
    needs!("python3");
    let folder = Folder::with_cases(GREETING);
    let made = Command::new("python3").args(["-m", "venv", "--without-pip", "."]).current_dir(folder.path()).status();
    assert!(made.unwrap().success());
    let version = std::fs::read_dir(folder.path().join("lib")).unwrap().next().unwrap().unwrap().path();
    folder.write(version.join("site-packages/course.py"), "WORD = 'hello'");
    folder.write("main.py", "import course\nprint(course.WORD)");

    let mut command = folder.command();
    Run::of(command.env("PATH", folder.path().join("bin")).args(["run", "main.py", "--exercise", "exercise"])).exits(0);
}

#[test]
fn c_is_built_from_several_files_whichever_way_they_are_joined() {
    needs!("gcc");
    for joined in ["void greet(void);", "#include \"greet.c\""] {
        let folder = Folder::with_cases(GREETING);
        folder.write("work/main.c", format!("{joined}\nint main(void) {{ greet(); }}"));
        folder.write("work/greet.c", "#include <math.h>\n#include <stdio.h>\nvoid greet(void) { double x = 4; if (sqrt(x) == 2) puts(\"hello\"); }");

        folder.grader(&["run", "work", "--exercise", "exercise"]).exits(0);
    }
}

#[test]
fn what_a_plain_compiler_command_builds_is_graded() {
    needs!("gcc", "g++", "rustc");
    let cpp = "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n; }";
    let scratch =
        "#include <stdio.h>\nint main(void) { FILE *f = tmpfile(); int n; scanf(\"%d\", &n); fprintf(f, \"%d\", 2 * n);
                   rewind(f); fscanf(f, \"%d\", &n); printf(\"%d\\n\", n); }";
    let first_edition = "fn main() { let mut async = String::new(); std::io::stdin().read_line(&mut async).unwrap();
                         println!(\"{}\", 2 * async.trim().parse::<i32>().unwrap()); }";
    let template = "#include <stdio.h>\ntemplate <class T> T twice(T n) { return 2 * n; }
                    int main() { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }";
    let in_memory = format!(
        "#define _GNU_SOURCE\n#include <sys/mman.h>\n{}",
        scratch.replace("tmpfile()", "fdopen(memfd_create(\"a\", 0), \"w+\")")
    );
    for (name, program) in
        [("T.C", template), ("m.c", &in_memory), ("A.C", cpp), ("a.c", cpp), ("B.C", scratch), ("a.rs", first_edition)]
    {
        crate::classroom::doubling().grade(name, program).exits(0);
    }
}

#[test]
fn a_program_has_the_variables_that_a_shell_sets() {
    needs!("python3");
    let program = "import os\nassert os.environ['PWD'] == os.getcwd() and os.path.exists(os.environ['SHELL'])\nprint(int(input()) * 2)";
    crate::classroom::doubling().grade("a.py", program).exits(0);
}

#[test]
fn a_file_that_cpp_has_copied_can_be_read() {
    needs!("g++");
    let program = "#include <filesystem>\n#include <fstream>\n#include <iostream>\nint main() { int n, m = 0; std::cin >> n;
                   std::ofstream(\"a\") << n; std::filesystem::copy(\"a\", \"b\"); std::ifstream(\"b\") >> m; std::cout << 2 * m; }";
    crate::classroom::doubling().grade("a.cpp", program).exits(0);
}

#[test]
fn a_java_class_that_is_loaded_by_name_is_compiled() {
    needs!("javac");
    let folder = crate::classroom::doubling();
    let main =
        "class Main { public static void main(String[] a) throws Exception { Class.forName(\"Tw\" + \"ice\"); } }";
    let twice = "class Twice { static { System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }";
    folder.write_all("work", &[("Main.java", main), ("Twice.java", twice)]);
    folder.grader(&["run", "work", "-e", "exercise"]).exits(0);
}
