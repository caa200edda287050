// Puts the grader's randomness and clock in place of Node's.
"use strict";

const crypto = require("crypto");
const os = require("os");

const clock = require("./clock.cjs");
const generator = require("./generator.cjs");
const timers = require("./timers.cjs");
const words = require("./words.cjs");

const FRACTIONS = 2 ** 53;
/** Longer runs of random bytes are keys or names, and their bytes are not worth a draw each. */
const MOST_DRAWN_ITEMS = 8;

let fraction;
let timeAtStart;

exports.begin = (path) => {
  const start = words.open(path);
  fraction = generator(start.seed);
  timeAtStart = start.timeAtStart;
  clock.begin(start.seed);
};

exports.end = words.close;

const natural = (bound) => Math.floor(fraction() * bound);
const draw = (bound) => words.draw(bound, natural(bound));

function fill(target, offset = 0, size = undefined) {
  const { buffer = target, byteOffset = 0, BYTES_PER_ELEMENT: width = 1 } = target;
  const bytes = Buffer.from(buffer, byteOffset + offset * width, size * width || target.byteLength - offset * width);
  // The bytes of a short buffer are usually read as one number.
  const step = [4, 2, 1].find((length) => bytes.length % length === 0 && (width === 1 || width >= length));
  const take = bytes.length / step <= MOST_DRAWN_ITEMS ? draw : natural;
  for (let at = 0; at < bytes.length; at += step) bytes.writeUIntLE(take(256 ** step), at, step);
  return target;
}

/** The real function still checks the arguments. A callback, if the last argument is one, gets the result. */
function replace(owner, name, substitute) {
  const real = owner[name];
  owner[name] = (...args) => {
    const callback = typeof args.at(-1) === "function" && args.pop();
    const result = substitute(real.apply(owner, args), ...args);
    return callback ? process.nextTick(callback, null, result) : result;
  };
}

function uuid() {
  const digit = (mark) => (mark === "x" ? natural(16) : 8 + natural(4)).toString(16);
  return "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, digit);
}

function steerRandomness() {
  Math.random = () => draw(FRACTIONS) / FRACTIONS;
  replace(crypto, "randomInt", (_, min, max) => (max === undefined ? draw(min) : min + draw(max - min)));
  replace(crypto, "randomBytes", (bytes) => fill(bytes));
  replace(crypto, "randomFillSync", (_, ...args) => fill(...args));
  crypto.randomFill = (...args) => process.nextTick(args.pop(), null, crypto.randomFillSync(...args));
  // crypto.getRandomValues and the global `crypto` both lead to this object.
  replace(crypto.webcrypto, "getRandomValues", (values) => fill(values));
  crypto.randomUUID = crypto.webcrypto.randomUUID = uuid;
}

function steerDate() {
  const now = () => Math.floor(timeAtStart + clock.read());
  Date.now = now;
  Date.prototype.constructor = globalThis.Date = new Proxy(Date, {
    apply: (RealDate) => new RealDate(now()).toString(),
    construct: (RealDate, args, target) => Reflect.construct(RealDate, args.length ? args : [now()], target),
  });
}

function steerStopwatches() {
  // console.time reads process.hrtime.
  process.hrtime = ([seconds, nanoseconds] = [0, 0]) => {
    const passed = Math.round(clock.read() * 1e6) - seconds * 1e9 - nanoseconds;
    return [Math.floor(passed / 1e9), passed % 1e9];
  };
  process.hrtime.bigint = () => BigInt(Math.round(clock.read() * 1e6));
  process.uptime = os.uptime = () => clock.read() / 1000;

  const { mark, measure } = performance;
  // Node 18 refuses a plain assignment to these.
  const define = (name, value) => Object.defineProperty(performance, name, { value, writable: true });
  define("now", clock.read);
  define("mark", (name, options) => mark.call(performance, name, { startTime: clock.read(), ...options }));
  define("measure", (name, start, end) => {
    const span = typeof start === "object" ? start : { start, end };
    const isOpen = span.end === undefined && span.duration === undefined;
    return measure.call(performance, name, isOpen ? { ...span, end: clock.read() } : span);
  });
  Object.defineProperty(performance, "timeOrigin", { get: () => timeAtStart });
}

/** Waiting on a value that nothing will change is how a program sleeps without a callback. */
function steerBlockingSleep() {
  const { wait } = Atomics;
  Atomics.wait = (array, index, value, timeout) => {
    if (!(timeout < Infinity)) return wait(array, index, value);
    const result = wait(array, index, value, 0);
    if (result === "timed-out") clock.pass(Math.max(0, timeout));
    return result;
  };
}

steerRandomness();
steerDate();
steerStopwatches();
steerBlockingSleep();
timers.install();
