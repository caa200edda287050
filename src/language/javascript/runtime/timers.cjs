// Timers that fire at once and in order, as they would for a person who waits out each pause.
//
// That person does not wait out a time limit or a ticking clock. Those fall behind while input is
// awaited, and catch up just before the next line is delivered.
"use strict";

const nodeTimers = require("timers");
const promises = require("timers/promises");
const { promisify } = require("util");

const clock = require("./clock.cjs");
const input = require("./input.cjs");

/** How long a person watches a still screen before typing: at a question, and when none was put. */
const PATIENCE_ASKED_MS = 3000;
const PATIENCE_MS = 5000;
const LONGEST_SHOW_MS = 60000;
/** A timer that repeats faster than this types text out, or polls for the line just typed. */
const QUICK_MS = 250;
const LONGEST_DELAY_MS = 2 ** 31 - 1;

const { setImmediate, setTimeout: realSetTimeout } = nodeTimers;
const { setTimeout: realSleep } = promises;
const pending = new Map();
const arrivals = [];
let lastId = 0;
let lastStep = 0;
let lastLine = 0;
let lastText = 0;
let printed = false;
let firing;
let scheduled = false;

class Timeout {
  constructor(callback, delay, args, isInterval) {
    // Node's own function throws the usual error, here and in `sleep`.
    if (typeof callback !== "function") realSetTimeout(callback);
    delay = delay >= 1 && delay <= LONGEST_DELAY_MS ? Math.trunc(delay) : 1;
    // A timeout whose callback sets the same timeout again counts as an interval.
    const previous = firing?.delay === delay ? firing : undefined;
    Object.assign(this, { id: ++lastId, callback, delay, args, isInterval, keepsAlive: true });
    this.repeats = isInterval || Boolean(previous);
    this.outlivedLine = Boolean(previous?.outlivedLine);
    this.refresh();
  }

  refresh() {
    this.due = clock.peek() + this.delay;
    pending.delete(this.id);
    pending.set(this.id, this);
    schedule();
    return this;
  }

  ref() {
    return Object.assign(this, { keepsAlive: true });
  }

  unref() {
    return Object.assign(this, { keepsAlive: false });
  }

  hasRef() {
    return this.keepsAlive;
  }

  close() {
    pending.delete(this.id);
    return this;
  }

  [Symbol.toPrimitive]() {
    return this.id;
  }
}

function isWaitedOut(timer) {
  if (!input.isOpen()) return timer.keepsAlive;
  if (timer.outlivedLine) return timer.delay < QUICK_MS && timer.due <= lastLine + timer.delay;
  if (timer.due > lastLine + LONGEST_SHOW_MS && (input.isAsking() || input.isListening())) return false;
  if (!input.isAsking()) return !input.isListening() || timer.due <= lastText + PATIENCE_MS;
  if (!timer.repeats) return timer.due <= lastText + PATIENCE_ASKED_MS;
  return timer.delay < QUICK_MS && timer.due <= lastText + QUICK_MS;
}

function schedule() {
  if (!scheduled) setImmediate(step);
  scheduled = true;
}

/** Fires one timer, so that its promises settle before the next, or delivers input. */
function step() {
  scheduled = false;
  firing = undefined;
  lastStep = clock.peek();
  if (printed) lastText = lastStep;
  printed = false;
  const timers = [...pending.values()];
  const next = timers.reduce((earliest, timer) => (timer.due < earliest.due ? timer : earliest), timers[0]);
  if (arrivals.length && !(next?.due <= arrivals[0].time)) {
    schedule();
    deliver(arrivals.shift().send);
  } else if (next && (arrivals.length || timers.some(isWaitedOut))) {
    schedule();
    fire(next);
  }
}

function fire(timer) {
  clock.pass(Math.max(0, timer.due - clock.peek()));
  firing = timer;
  if (timer.isInterval) timer.refresh();
  else timer.close();
  timer.callback(...timer.args);
}

function deliver(send) {
  clock.fallBehind(0);
  lastLine = lastText = clock.peek();
  for (const timer of pending.values()) timer.outlivedLine = true;
  return send();
}

/** Gives whether more input is welcome, as a stream's `push` does. */
function hold(send) {
  if (!pending.size && !arrivals.length) return deliver(send);
  arrivals.push({ send, time: arrivals[0]?.time ?? clock.peek() });
  if (arrivals.length === 1) clock.fallBehind(arrivals[0].time - lastStep);
  schedule();
  return true;
}

/** Text that only redraws a line is no reason to go on watching. */
function watchScreen() {
  const { WriteStream } = require("tty");
  const { write } = WriteStream.prototype;
  // eslint-disable-next-line no-control-regex
  const redraws = /\r(?!\n)|[\b]|\x1b\[[0-9;]*[A-HJK]/;
  WriteStream.prototype.write = function (text, ...rest) {
    if (firing?.repeats && redraws.test(text)) firing.redraws = true;
    printed ||= !firing?.redraws;
    return write.call(this, text, ...rest);
  };
}

function sleep(delay, value, { signal, ref = true } = {}) {
  if (signal?.aborted) return realSleep(0, value, { signal });
  return new Promise((resolve) => {
    const timer = new Timeout(resolve, delay, [value], false);
    timer.keepsAlive = ref;
    signal?.addEventListener("abort", () => resolve(sleep(timer.close().delay, value, { signal })));
  });
}

exports.install = () => {
  const clear = (timer) => void pending.delete(Number(timer));
  const virtual = {
    setTimeout: (callback, delay, ...args) => new Timeout(callback, delay, args, false),
    setInterval: (callback, delay, ...args) => new Timeout(callback, delay, args, true),
    clearTimeout: clear,
    clearInterval: clear,
  };
  virtual.setTimeout[promisify.custom] = sleep;
  Object.assign(globalThis, virtual);
  Object.assign(nodeTimers, virtual);
  promises.setTimeout = sleep;
  promises.scheduler.wait = (delay, options) => sleep(delay, undefined, options);
  promises.setInterval = async function* (delay, value, options) {
    for (;;) yield sleep(delay, value, options);
  };
  input.install(hold);
  watchScreen();
};
