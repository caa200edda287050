//! Waits are seen however a program waits, and input arrives unchanged however large or odd it is.

use crate::support::{Folder, needs};

fn with_input(input: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::with_cases(
        "[[case]]\nname = 'a'\nstdin = { file = 'in' }\nstdout = { file = 'out' }\nlimits = { cpu_seconds = 20 }",
    );
    folder.write("exercise/in", input);
    folder.write("exercise/out", output);
    folder
}

#[test]
fn a_pause_is_not_taken_for_a_wait() {
    needs!("python3");
    let reads = [
        "line = input()",
        "line = open('/dev/stdin').readline()",
        "line = open('/dev/tty').readline()",
        "import getpass\nline = getpass.getpass('')",
        "import readline\nline = input()",
        "select.select([0], [], [])\nline = input()",
        "poll = select.poll()\npoll.register(0, select.POLLIN)\npoll.poll()\nline = input()",
        "poll = select.epoll()\npoll.register(0, select.EPOLLIN)\npoll.poll()\nline = input()",
        "line = os.popen('head -n 1').read()",
        "import concurrent.futures as f\nline = f.ThreadPoolExecutor().submit(input).result()",
    ];
    let pauses =
        "time.sleep(0.03)\nprint('One')\nos.system('sleep 0.03')\nprint('Two')\nselect.select([], [], [], 0.03)";
    let folder = with_input("word\n", "word\n");

    for read in reads {
        let run = folder
            .report("main.py", &format!("import os, select, time\n{pauses}\nprint('Word?')\n{read}\nprint(line)"));

        assert_eq!(run.code, Some(0), "{read}\n{}", run.stdout);
    }
}

#[test]
fn python_shows_an_unflushed_prompt_before_it_waits() {
    needs!("python3");
    for read in ["readline()", "read()", "buffer.readline().decode()"] {
        let program = format!("import sys\nsys.stdout.write('Mot ')\nprint(sys.stdin.{read})");

        with_input("word\n", "word\n").report("main.py", &program).exits(0);
    }
}

#[test]
fn a_line_editors_echo_is_not_output() {
    needs!("node");
    let line = "a long line ".repeat(20) + "end\n";
    let program = "const lines = require('readline').createInterface(process.stdin, process.stdout);\n\
                   lines.question('Say: ', (line) => { console.log(line); lines.close(); });";

    with_input(&line, &line).report("main.js", program).exits(0);
    with_input(&line, &line).report("main.js", &program.replace("console.log(line);", "")).exits(1);
}

#[test]
fn long_lines_and_control_characters_arrive_unchanged() {
    needs!("python3", "gcc");
    let controls: Vec<u8> = (1..128).filter(|byte| !b"\r\n".contains(byte)).chain(*b"\n").collect();
    let long = [1999, 2000, 4095, 4096, 100_000].map(|length| "x".repeat(length) + "\n").concat().into_bytes();
    let c = "#include <stdio.h>\nint main(void) { long n = 0, sum = 0, c; while ((c = getchar()) != EOF) n++, sum += c; printf(\"%ld %ld\\n\", n, sum); }";

    for input in [controls, long] {
        let folder =
            with_input(&input, format!("{} {}\n", input.len(), input.iter().map(|byte| u64::from(*byte)).sum::<u64>()));

        folder.report("main.py", "import sys\ndata = sys.stdin.buffer.read()\nprint(len(data), sum(data))").exits(0);
        folder.report("main.c", c).exits(0);
    }
}

#[test]
fn ten_megabytes_of_input_reach_a_program_that_prints_much_first() {
    needs!("python3");
    let folder = with_input("1234\n".repeat(2_000_000), "2468000000\n");

    folder.report("main.py", "import sys\nprint('banner\\n' * 50000)\nprint(sum(map(int, sys.stdin)))").exits(0);
}

#[test]
fn prompts_stay_free_in_a_long_dialogue() {
    needs!("python3");
    let lines = |word: &str| (0..1000).map(|index| format!("{word}{index}\n")).collect::<String>();
    let folder = with_input(lines("a"), lines("A"));

    for prompt in ["''", "'> '", "'Next?\\n'"] {
        folder.report("main.py", &format!("for _ in range(1000): print(input({prompt}).upper())")).exits(0);
    }
}

/// Reads as npm's `prompt-sync` does: from `/dev/tty`, three bytes at a time, drawing the line again after each read.
pub const KEY_READER: &str = r#"
const fs = require("fs");
function ask(question, show = (line) => line) {
  const [terminal, bytes] = [fs.openSync("/dev/tty", "rs"), Buffer.alloc(3)];
  let line = "";
  process.stdin.setRawMode(true);
  process.stdout.write(question);
  for (let reads = 0; reads < 999; reads++) {
    const key = bytes.toString("utf8", 0, fs.readSync(terminal, bytes));
    if (key === "\r") break;
    line += key;
    process.stdout.write(`\x1b[2K\x1b[0G${question}${show(line)}`);
  }
  process.stdout.write("\n");
  process.stdin.setRawMode(false);
  return line;
}
"#;

#[test]
fn a_program_that_reads_keys_gets_each_by_itself_and_its_echo_is_not_output() {
    needs!("node");
    let long = "x".repeat(301);
    let folder = with_input(format!("\n7\nZoë Núñez\n{long}\n"), format!("[]\n[7]\n[Zoë Núñez]\n[{long}]\n"));

    for show in ["undefined", "(line) => '*'.repeat(line.length)"] {
        let program = format!("{KEY_READER}for (let i = 0; i < 4; i++) console.log(`[${{ask('Say: ', {show})}}]`);");

        folder.report("main.js", &program).exits(0);
    }
    with_input("7\n", "7\n").report("main.js", &format!("{KEY_READER}ask('');")).exits(1);
}

#[test]
fn a_single_key_needs_no_enter() {
    needs!("python3");
    let program = "import os, termios, tty\nmodes = termios.tcgetattr(0)\ntty.setcbreak(0)\nkey = os.read(0, 9).decode()\n\
                   termios.tcsetattr(0, termios.TCSANOW, modes)\nname = input()\nprint(key, name)";

    with_input("y\nAda\n", "y Ada\n").report("main.py", program).exits(0);
}

#[test]
fn a_blank_line_after_a_silent_line_editor_is_output() {
    needs!("python3");
    let folder = with_input("a\nb\n", "A\n\nB\n");

    folder.report("main.py", "import readline\nprint(input().upper())\nprint('\\n' + input().upper())").exits(0);
}

#[test]
fn the_newer_calls_for_a_terminals_modes_work() {
    needs!("python3");
    let program = "import fcntl\nmodes = fcntl.ioctl(0, 0x802C542A, bytes(44))\n\
                   for request in 0x402C542B, 0x402C542C, 0x402C542D: fcntl.ioctl(0, request, modes)\nprint(input())";

    with_input("word\n", "word\n").report("main.py", program).exits(0);
}

#[test]
fn what_curses_echoes_is_no_answer() {
    needs!("python3");
    let folder = Folder::with_cases("[[case]]\nname = 'adds'\nstdin = \"12\\n345\\n6\"\nstdout = '363'");
    let program = "import curses\ndef ask(window):\n    curses.echo()\n    window.erase()\n    window.addstr(0, 0, 'Number: ')\n    \
                   return int(window.getstr())\nprint(curses.wrapper(lambda window: sum(ask(window) for _ in range(3))))";
    folder.report("main.py", program).exits(0);
}
