//! Running and explaining JavaScript.

use std::process::Command;

use serde_json::json;

use super::*;
use crate::support::{Run, needs};

#[test]
fn each_way_of_reading_input_works() {
    needs!("node");
    let programs = [
        (
            "question.js",
            "const rl = require('readline').createInterface(process.stdin, process.stdout);
            rl.question('Number: ', (n) => { console.log(n * 2); rl.close(); });",
        ),
        ("it's all (é).js", "console.log(require('fs').readFileSync(0, 'utf8') * 2)"),
        ("promised.mjs", "import fs from 'fs/promises'; console.log(await fs.readFile('/dev/stdin') * 2)"),
        (
            "events.cjs",
            "let text = ''; process.stdin.on('data', (part) => text += part).on('end', () => console.log(text * 2));",
        ),
        (
            "module.js",
            "import { createInterface } from 'node:readline/promises';
            const rl = createInterface({ input: process.stdin, output: process.stdout });
            console.log(await rl.question('Number: ') * 2); rl.close();",
        ),
        (
            "lines.mjs",
            "import readline from 'readline';
            for await (const line of readline.createInterface({ input: process.stdin })) console.log(line * 2);",
        ),
        (
            "script",
            "#!/usr/bin/env node\nif (require.main === module) console.log(require('fs').readFileSync('/dev/stdin') * 2);",
        ),
    ];
    for (name, program) in programs {
        passes(name, program, &[json!({"stdin": "21\n", "stdout": "42\n"})]);
    }
}

#[test]
fn each_way_of_reading_all_input_works() {
    needs!("node");
    let program = r#"const fs = require('fs'), { stdin } = process, buffer = Buffer.alloc(99);
        const drain = async (stream) => { let all = ''; for await (const part of stream) all += part; return all; };
        const ways = [
            () => fs.readFileSync(stdin.fd, 'utf8'),
            () => stdin.setEncoding('utf8') && fs.readFileSync(0),
            () => fs.readFileSync('/dev/fd/0'),
            () => { let at = 0; while (fs.readSync(stdin.fd, buffer, at, 1)) at++; return buffer.subarray(0, at); },
            () => new Promise((done) => fs.readFile(stdin.fd, (_, all) => done(all))),
            () => require('util').promisify(fs.read)(0, buffer, 0, 99, null)
                .then(({ bytesRead }) => buffer.subarray(0, bytesRead) + fs.readFileSync(0)),
            () => drain(stdin),
            () => drain(fs.createReadStream(null, { fd: stdin.fd })),
            () => drain(fs.createReadStream('/dev/stdin')),
            () => drain(process.openStdin()),
            () => require('stream/consumers').text(stdin),
            () => new Promise((done) => { let all = '';
                stdin.on('readable', () => { for (let part; (part = stdin.read()); ) all += part; })
                    .on('end', () => done(all)); }),
        ];
        Promise.resolve(ways[process.argv[2]]()).then((all) => console.log(`${all}`.trim().split('\n').join('+')));"#;
    let case = |way: usize| json!({"args": [(way / 2).to_string()], "steer": way % 2 == 1, "stdin": "1\n2\n", "stdout": "1+2\n"});
    passes("main.js", program, &Vec::from_iter((0..24).map(case)));
    let module = "import { readFileSync } from 'node:fs'; import { stdin } from 'node:process';
        console.log(readFileSync(stdin.fd, 'utf8') * 2);";
    passes("main.mjs", module, &[json!({"stdin": "21\n", "stdout": "42\n"})]);
}

#[test]
fn recursion_that_fits_by_hand_fits() {
    needs!("node");
    let program = "let reached = 0;
        function depth(n) { reached++; return n === 0 ? 0 : 1 + depth(n - 1); }
        if (process.argv[2]) console.log(depth(Number(process.argv[2])));
        else if (process.env.MEASURE) try { depth(-1); } catch { process.stdout.write(`${reached}`); }";
    for name in ["main.js", "main.mjs"] {
        let mut node = Command::new("node");
        // Without the JIT, the depth is the same each time.
        let by_hand = Run::of(node.arg("--jitless").arg(Folder::new().write(name, program)).env("MEASURE", "1")).stdout;
        let depth: u64 = by_hand.parse().unwrap();
        let cases = [
            json!({"args": [by_hand], "stdout": by_hand}),
            json!({"args": [by_hand], "stdout": by_hand, "steer": true}),
            json!({"call": {"function": "depth", "args": [depth]}, "returns": depth}),
        ];
        passes(name, program, &cases);
    }
}

#[test]
fn packages_work_from_the_machine_and_from_the_submission() {
    needs!("node");
    let places = [
        ("course/node_modules", Some(("NODE_PATH", "course/node_modules"))),
        ("global/lib/node_modules", Some(("NPM_CONFIG_PREFIX", "global"))),
        ("home/.node_modules", Some(("HOME", "home"))),
        ("work/node_modules", None),
    ];
    let programs = [
        ("work/main.js", "console.log(require('@course/greet'));"),
        ("work/main.js", "import word from '@course/greet'; console.log(word);"),
    ];
    for (place, variable) in places {
        let folder = exercise("", &[json!({"stdout": "hello\n"})]);
        folder.write(format!("{place}/@course/greet/index.js"), "module.exports = require('word');");
        folder.write(format!("{place}/word/index.js"), "module.exports = 'hello';");
        for (name, program) in programs {
            folder.write(name, program);
            for cold in [None, Some("--cold")] {
                let mut command = folder.command();
                command.envs(variable.map(|(name, value)| (name, folder.path().join(value))));
                Run::of(command.args(["run", "work", "--exercise", "exercise"]).args(cold)).exits(0);
            }
        }
    }
}

#[test]
fn input_that_no_person_could_type_passes_the_line_editor() {
    needs!("node");
    let program = "const rl = require('readline').createInterface({ input: process.stdin, output: process.stdout });
        rl.once('line', (line) => { console.log(line.length); rl.close(); });";
    passes("main.js", program, &[json!({"stdin": "a\u{1}\u{15}\u{7f}b\n", "stdout": "5\n"})]);
}

#[test]
fn workers_files_children_and_status_work_and_nothing_is_carried_over() {
    needs!("node");
    let program = r#"const fs = require('fs'), path = require('path');
        console.log(globalThis.mark, fs.existsSync('note'), require('./helper'), path.basename(process.argv[1]), __dirname === process.cwd());
        globalThis.mark = 1;
        fs.writeFileSync('note', 'kept');
        const modes = {
            async files() {
                const folder = await fs.promises.mkdtemp(path.join(require('os').tmpdir(), 'x'));
                console.log(await fs.promises.readFile('note', 'utf8'), fs.readdirSync(folder).length, process.env.WORD, process.argv[3]);
            },
            worker() { new (require('worker_threads').Worker)('console.log("from a worker")', { eval: true }); },
            child() { require('child_process').exec('echo $PPID', (_, out) => console.log(Number(out) === process.pid)); },
            garbage() {
                let kept = [];
                for (let i = 0; i < 1e6; i++) kept[i % 200000] = { i, text: 'n' + i };
                console.log(kept.length);
            },
            order() {
                setTimeout(() => console.log('timer'), 20);
                Promise.resolve().then(() => console.log('promise'));
                process.nextTick(() => console.log('tick'));
                process.on('exit', () => console.log('exit'));
                process.exitCode = 3;
            },
        };
        modes[process.argv[2]]();"#;
    let case = |mode: &str, rest: &str| json!({"args": [mode, "é b"], "env": {"WORD": "set"}, "stdout": format!("undefined false 5 main.js true\n{rest}\n")});
    let mut cases = [
        case("files", "kept 0 set é b"),
        case("worker", "from a worker"),
        case("child", "true"),
        case("garbage", "200000"),
        case("order", "tick\npromise\ntimer\nexit"),
    ];
    cases[4]["exit_status"] = 3.into();
    files_pass(&[("main.js", program.as_bytes()), ("helper.js", b"module.exports = 5;")], &cases);
}

#[test]
fn unsteered_generators_differ_between_runs() {
    needs!("node");
    let program = "const crypto = require('crypto');
        console.log([Math.random(), crypto.randomInt(2 ** 47), crypto.randomUUID(), crypto.randomBytes(9).toString('hex')].join('\\n'));";
    assert_differs_between_runs("main.js", program, 4);
}

#[test]
fn crashes_are_explained_at_the_students_own_line() {
    needs!("node");
    let program = "const mode = process.argv[2], kept = [];
        const down = (n) => down(n + 1) + 1;
        if (mode === 'index') mode[9].trim();
        if (mode === 'stack') down(0);
        if (mode === 'browser') prompt('Name?');
        if (mode === 'package') require('no-such-package');
        if (mode === 'timer') setTimeout(() => missing, 1);
        if (mode === 'memory') while (kept.length < 400) kept.push(new Array(65536).fill(0));";
    let case = |mode| json!({"args": [mode], "stdout": "x\n", "steer": mode == "timer", "limits": {"memory_mb": 160}});
    let found = findings("my work.js", program, &["index", "stack", "browser", "package", "timer", "memory"].map(case));
    assert_explained(&found[0], "TypeError", Some(3), "past the end");
    assert_eq!(found[0]["diagnosis"]["place"]["file"], "my work.js");
    assert_explained(&found[1], "RangeError", Some(2), "keeps calling itself");
    assert_explained(&found[2], "ReferenceError", Some(5), "web browser");
    assert_explained(&found[3], "Cannot find module", Some(6), "");
    assert_eq!(found[3]["mistake"], "package not installed");
    assert_explained(&found[4], "ReferenceError", Some(7), "spelling");
    assert_explained(&found[5], "heap out of memory", None, "more memory");
}

#[test]
fn syntax_errors_are_explained_in_scripts_and_modules() {
    needs!("node");
    let finding = |name, program| findings(name, program, &[json!({"stdout": "x\n"})]).remove(0);
    assert_explained(&finding("main.js", "let a;\nconsole.log(“x”);"), "SyntaxError", Some(2), "curly quotes");
    assert_explained(&finding("café 1.js", "import 'fs';\nlet a;\nlet a;"), "already been declared", Some(3), "");
}

#[test]
fn functions_are_called_whatever_the_file_does_when_loaded() {
    needs!("node");
    let body = "console.log('demonstration'); setInterval(() => console.log('tick'), 1); setTimeout(() => missing, 1);
        const text = fs.readFileSync(0, 'utf8').split('\\n')[1].trim();
        const rl = readline.createInterface({ input: process.stdin, output: process.stdout });
        rl.question('Word: ', console.log);
        if (text) process.exit(4)
        const RATE = 2
        const twice = (list) => list.map((n) => n * RATE);
        function greet(name) { console.log('Hi ' + name); }
        async function later(key) { await new Promise((done) => setTimeout(done, 10)); return new Map([[key, 10n]]); }";
    let cases = [
        json!({"call": {"function": "twice", "args": [[1, 2.5]]}, "returns": [2, 5], "stdout": ""}),
        json!({"call": {"function": "greet", "args": ["Zoë"]}, "stdout": "Hi Zoë\n"}),
        json!({"call": {"function": "later", "args": ["k"]}, "returns": {"k": 10}, "stdout": ""}),
        json!({"call": {"function": "later", "args": ["k"]}, "returns": {"k": 10}, "stdout": "", "steer": true}),
        json!({"call": {"function": "shared"}, "returns": true}),
    ];
    let script = "'use strict';\nconst fs = require('fs'), readline = require('readline');
        exports.shared = function () { return (function () { return this; })() === undefined; };";
    passes("main.js", &format!("{script}\n{body}"), &cases);
    let module = "import fs from 'fs'; import readline from 'readline'; export const shared = () => true;
        const word = await new Promise((done) => process.stdin.once('data', done));
        while (await new Promise((done) => process.stdin.once('data', done))) { }";
    passes("main.mjs", &format!("{module}\n{body}"), &cases);
}

#[test]
fn a_call_that_cannot_be_made_says_why() {
    needs!("node");
    let call = |function| json!({"call": {"function": function}, "returns": 1});
    let found = findings(
        "main.js",
        "const count = 1;\nfunction addUp(list) {\n  return list.length;\n}",
        &["addup", "addUp"].map(call),
    );
    assert!(found[0]["message"].as_str().unwrap().contains("Rename `addUp`"), "{:#}", found[0]);
    assert_explained(&found[1], "TypeError", Some(3), "missing");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_run_is_a_fork() {
    needs!("node");
    let folder = exercise("", &[json!({"stdout": "forked\n"})]);
    for name in ["main.js", "main.mjs"] {
        folder.report(name, "console.log(process.env.LD_BIND_NOW ? 'forked' : 'cold');").exits(0);
    }
    folder.grader(&["run", "main.js", "--exercise", "exercise", "--cold"]).exits(1).says("| cold");
}
