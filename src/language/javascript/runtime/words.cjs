// The file of words through which the grader supplies a seed, a clock and single draws.
"use strict";

const { closeSync, openSync, readSync, writeSync } = require("fs");

// The grader fills in the numbers.
const [SEED, EPOCH, PASSED, SPENT, DRAW_COUNT] = "@SEED@ @EPOCH@ @PASSED@ @SPENT@ @DRAW_COUNT@".split(" ").map(Number);
const [FIRST_SLOT, SLOT_WORDS, SLOTS] = "@FIRST_SLOT@ @SLOT_WORDS@ @SLOTS@".split(" ").map(Number);
const WORD = BigUint64Array.BYTES_PER_ELEMENT;
const words = new BigUint64Array(FIRST_SLOT + SLOTS * SLOT_WORDS);
const bytes = Buffer.from(words.buffer);

let file;
let draws;

const read = (word, count) => readSync(file, bytes, word * WORD, count * WORD, word * WORD);
const write = (word, count) => writeSync(file, bytes, word * WORD, count * WORD, word * WORD);

/** Gives the seed, and the time of day at the start in milliseconds. */
exports.open = (path) => {
  file = openSync(path, "r+");
  draws = 0;
  read(0, words.length);
  return { seed: words[SEED], timeAtStart: Number(words[EPOCH] / 1000000n) };
};

exports.close = () => closeSync(file);

/** Milliseconds since the start. */
exports.elapsed = () => {
  read(PASSED, 1);
  return Number(words[PASSED] + words[SPENT]) / 1e6;
};

exports.spend = (milliseconds) => {
  words[SPENT] += BigInt(Math.ceil(milliseconds * 1e6));
  write(SPENT, 1);
};

/** Records a value in 0..bound, and gives it back unless the grader has forced another. */
exports.draw = (bound, natural) => {
  if (draws === SLOTS) return natural;
  const slot = FIRST_SLOT + SLOT_WORDS * draws++;
  const value = words[slot] ? Math.min(Number(words[slot] - 1n), bound - 1) : natural;
  words[slot + 1] = BigInt(bound);
  words[slot + 2] = BigInt(value);
  words[DRAW_COUNT] = BigInt(draws);
  write(slot + 1, 2);
  write(DRAW_COUNT, 1);
  return value;
};
