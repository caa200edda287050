// The clock that a steered program sees, in milliseconds since its start.
"use strict";

const generator = require("./generator.cjs");
const words = require("./words.cjs");

const READING_MS = 1;

let jitter;
/** How far the program is behind, while timers that fell due during a wait are fired one by one. */
let lag = 0;

exports.begin = (seed) => {
  jitter = generator(~seed);
};

exports.peek = () => words.elapsed() - lag;

exports.pass = (milliseconds) => {
  const caughtUp = Math.min(lag, milliseconds);
  lag -= caughtUp;
  if (milliseconds > caughtUp) words.spend(milliseconds - caughtUp);
};

/** Each reading takes a moment, so that a loop which watches the clock ends. */
exports.read = () => {
  exports.pass(READING_MS * (1 + jitter() / 4));
  return exports.peek();
};

exports.fallBehind = (milliseconds) => {
  lag = milliseconds;
};
