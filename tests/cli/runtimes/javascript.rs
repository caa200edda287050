//! Running and explaining JavaScript.

use serde_json::json;

use super::*;
use crate::support::needs;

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
        if (mode === 'package') require('prompt-sync');
        if (mode === 'timer') setTimeout(() => missing, 1);
        if (mode === 'memory') while (kept.length < 400) kept.push(new Array(65536).fill(0));";
    let case = |mode| json!({"args": [mode], "stdout": "x\n", "steer": mode == "timer", "limits": {"memory_mb": 160}});
    let found = findings("my work.js", program, &["index", "stack", "browser", "package", "timer", "memory"].map(case));
    assert_explained(&found[0], "TypeError", Some(3), "past the end");
    assert_eq!(found[0]["diagnosis"]["place"]["file"], "my work.js");
    assert_explained(&found[1], "RangeError", Some(2), "keeps calling itself");
    assert_explained(&found[2], "ReferenceError", Some(5), "web browser");
    assert_explained(&found[3], "Cannot find module", Some(6), "npm");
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
        folder.report(name, "console.log(process.env.LD_PRELOAD ? 'forked' : 'cold');").exits(0);
    }
    folder.grader(&["run", "main.js", "--exercise", "exercise", "--cold"]).exits(1).says("| cold");
}
