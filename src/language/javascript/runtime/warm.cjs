// Readies a Node that is to be forked for each run. The preloaded library answers the path named here.
//
// Nothing here may touch the terminal or the environment, or leave anything for the event loop to do.
"use strict";

const { Console } = require("console");
const { EventEmitter } = require("events");
const fs = require("fs");
const readline = require("readline");
const { Writable } = require("stream");

const generator = require("./generator.cjs");

/** Does what beginners' programs do, so that no fork has to load or compile it. */
function rehearse() {
  for (const name of ["tty", "net", "readline/promises", "timers/promises"]) require(name);
  const input = Object.assign(new EventEmitter(), { resume() {}, pause() {}, isTTY: true });
  const output = Object.assign(new Writable({ write: (chunk, encoding, done) => done() }), { isTTY: true, columns: 80 });
  const lines = readline.createInterface({ input, output });
  lines.question("Name: ", (line) => new Console(output).log(line, 1, [1]));
  input.emit("data", Buffer.from("Some words\n"));
  lines.close();
}

/** Node noted these when it started. */
function renewIdentity(isSteered) {
  delete process.env.GRADER_WARM;
  process.chdir(".");
  Object.defineProperty(process, "pid", { value: Number(fs.readlinkSync("/proc/self")) });
  if (!isSteered) {
    const [seed, entropy] = [new BigUint64Array(1), fs.openSync("/dev/urandom")];
    fs.readSync(entropy, seed);
    fs.closeSync(entropy);
    Math.random = generator(seed[0]);
  }
}

/** Returns once in each fork, with that run's arguments. */
exports.awaitRun = (isSteered) => {
  rehearse();
  const run = fs.readlinkSync("/grader/next-run-with-threads");
  renewIdentity(isSteered);
  return run.slice(run.indexOf("\x1e") + 1).split("\x1f").slice(0, -1);
};
