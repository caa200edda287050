// Readies a Node that is to be forked for each run. The preloaded library answers the path named here.
//
// Nothing here may touch the terminal or the environment, or leave anything for the event loop to do.
"use strict";

const { Console } = require("console");
const fs = require("fs");
const readline = require("readline");
const tty = require("tty");

const generator = require("./generator.cjs");

/** Enough turns for V8's baseline compiler to compile the code that reads and prints each line. */
const TURNS = 40;

/** Holds a dialogue with no one, so that no fork has to load or compile what that takes. */
function rehearse(steering) {
  for (const name of ["readline/promises", "timers/promises"]) require(name);
  if (steering) steering.begin("/dev/zero");
  const [input, output] = [new tty.ReadStream(0), new tty.WriteStream(1)];
  input.setRawMode = input._read = () => {};
  output._write = (text, encoding, done) => tty.WriteStream.prototype._write.call(output, "", encoding, done);
  const screen = new Console(output);
  const lines = readline.createInterface({ input, output });
  for (let turn = 0; turn < TURNS; turn++) {
    lines.question(`Word ${turn}: `, (line) => screen.log(line));
    input.push(Buffer.from("Words 12\r"));
    process._tickCallback();
  }
  screen.log(Math.random(), [1]);
  for (const stream of [input, output]) stream.destroy();
  lines.close();
  process._tickCallback();
  if (steering) steering.end();
  // Collects the garbage now, or each fork would have to.
  require("v8").setFlagsFromString("--expose-gc");
  require("vm").runInNewContext("gc")();
  require("v8").setFlagsFromString("--no-expose-gc");
}

/** Node remembers its folder, process id and random seed from its start, and each fork needs its own. */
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

/** Once a script has ended by itself, taking V8 apart piece by piece would only cost time. */
function leaveQuickly() {
  const { emit } = process;
  let ranDry = false;
  process.emit = function (event, ...args) {
    if (event === "beforeExit" || event === "uncaughtExceptionMonitor") ranDry = event === "beforeExit";
    const heard = emit.call(this, event, ...args);
    if (event === "exit" && ranDry && process.mainModule) process.reallyExit(Number(process.exitCode ?? 0));
    return heard;
  };
}

/** Returns once in each fork, with that run's arguments. */
exports.awaitRun = (steering) => {
  rehearse(steering);
  const run = fs.readlinkSync("/grader/next-run-with-threads");
  renewIdentity(Boolean(steering));
  leaveQuickly();
  return run
    .slice(run.indexOf("\x1e") + 1)
    .split("\x1f")
    .slice(0, -1);
};
