//! Node's randomness, clocks and timers in a steered run.

use serde_json::json;

use super::*;
use crate::support::needs;

const READLINE: &str =
    "const rl = require('readline').createInterface({ input: process.stdin, output: process.stdout });
    const ask = (prompt) => new Promise((done) => rl.question(prompt, done));
    const sleep = (ms) => new Promise((done) => setTimeout(done, ms));";

#[test]
fn every_generator_follows_the_seed() {
    needs!("node", "python3");
    let program = "import crypto, { randomInt, webcrypto } from 'node:crypto';
        const all = {
            math: Math.random(), int: randomInt(1, 2 ** 40), bytes: crypto.randomBytes(40).toString('hex'), uuid: crypto.randomUUID(),
            values: crypto.getRandomValues(new Uint32Array(2)), web: webcrypto.getRandomValues(new BigUint64Array(1)),
            fill: crypto.randomFillSync(new Uint16Array(8), 2, 4), date: Date.now(),
            later: await new Promise((done) => randomInt(2 ** 40, (_, value) => done(value))),
            constant: new Date(0) instanceof Date && new Date(2020, 1, 3).getDate(),
        };
        for (const [name, value] of Object.entries(all)) console.log(`${name}=${value}`);";
    assert_follows_the_seed("main.mjs", program, 10);
}

#[test]
fn single_draws_are_recorded_and_forced() {
    needs!("node", "python3");
    let program = format!(
        "{READLINE} ask([require('crypto').randomInt(1, 1001), Math.floor(Math.random() * 10)].join(' ') + '\\n');"
    );
    let forced = json!({"op": "start", "seed": 1, "forced": [[0, 999], [1, 1_u64 << 60]]});
    let game = &play("main.js", &program, &[json!([forced, {"op": "draws"}])])[0];
    assert!(game[0]["printed"].as_str().unwrap().contains("1000 9"), "{game:#}");
    assert_eq!(
        game[1]["draws"],
        json!([{"bound": 1000, "value": 999}, {"bound": 1_u64 << 53, "value": (1_u64 << 53) - 1}])
    );
}

#[test]
fn every_clock_and_ticking_timer_measures_the_wait() {
    needs!("node", "python3");
    let program = "(async () => {
        await ask('Start? ');
        let [seconds, tenths, chained] = [0, 0, 0];
        setInterval(() => seconds++, 1000);
        setInterval(() => { tenths++; if (tenths < 3) process.stdout.write('\\r'); }, 100);
        (async () => { for (;;) { await sleep(1000); chained++; } })();
        const clocks = [() => Date.now() / 1000, () => new Date() / 1000, () => performance.now() / 1000, () => process.uptime(),
            () => process.hrtime()[0], () => Number(process.hrtime.bigint()) / 1e9, () => seconds, () => tenths / 10, () => chained];
        const starts = clocks.map((clock) => clock());
        performance.mark('start');
        await ask('Stop? ');
        clocks.forEach((clock, index) => console.log(`${index}=${Math.round(clock() - starts[index])}`));
        console.log(`measure=${performance.measure('all', 'start').duration / 1000}`);
        process.exit();
    })();";
    assert_measures_the_wait("main.js", &format!("{READLINE}{program}"), 10);
}

#[test]
fn pauses_cost_nothing_and_keep_their_order() {
    needs!("node");
    let program = "import { setTimeout as pause } from 'timers/promises'; import { promisify } from 'util';
        const start = Date.now(), order = [];
        const log = console.log;
        console.time('all');
        setTimeout(() => order.push('b'), 20000); setTimeout(() => order.push('a'), 10000);
        clearTimeout(setTimeout(() => order.push('never'), 5));
        const beat = setInterval(() => order.push('.') > 4 && clearInterval(beat), 7000);
        setInterval(() => {}, 1000).unref();
        await pause(100000);
        await promisify(setTimeout)(50000);
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30000);
        for (const until = Date.now() + 2000; Date.now() < until;);
        console.log = (...parts) => log(order.join(''), Math.floor((Date.now() - start) / 1000), parts.at(-1).slice(0, 4));
        console.timeEnd('all');";
    passes("main.mjs", program, &[json!({"steer": true, "stdout": ".a.b. 182 3:02\n"})]);
}

#[test]
fn a_pause_is_waited_out_and_a_time_limit_is_not() {
    needs!("node", "python3");
    let program = "(async () => {
        await sleep(8000);
        let limit = setTimeout(() => console.log('too slow'), 10000);
        await ask('first? ');
        clearTimeout(limit);
        limit = setTimeout(() => console.log('too slow'), 10000);
        await ask('second? ');
        rl.on('line', () => rl.close());
        const letters = [...'typed out'];
        const typist = setInterval(() => letters.length ? process.stdout.write(letters.shift()) : clearInterval(typist), 900);
    })();";
    let game =
        &play("main.js", &format!("{READLINE}{program}"), &[json!([start(1), typing("a"), waiting(20), typing("b")])])
            [0];
    let printed = |turn: usize| game[turn]["printed"].as_str().unwrap();
    assert!(printed(0).contains("first?") && printed(1).contains("second?"), "{game:#}");
    assert!(!printed(0).contains("slow") && !printed(1).contains("slow"), "{game:#}");
    assert!(printed(3).contains("too slow") && printed(3).contains("typed out"), "{game:#}");
}
