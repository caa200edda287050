// Tells whether a program is waiting for a line, and lets timers fire before the line is delivered.
"use strict";

const interfaces = new Set();
let stdin;

const questionOf = (lines) =>
  lines[Object.getOwnPropertySymbols(lines).find((key) => key.description === "_questionCallback")];

/** Node's own loop will go on waiting for the terminal. */
exports.isOpen = () => Boolean(stdin?.readable && (stdin.readableFlowing || stdin.listenerCount("readable")));

/** A question has been put and not yet answered. */
exports.isAsking = () => [...interfaces].some(questionOf);

/** Something would take a line if one came. */
exports.isListening = () => interfaces.size === 0 || [...interfaces].some((lines) => lines.listenerCount("line"));

/** Whenever input arrives, calls `hold` with a function that delivers it to the program. */
exports.install = (hold) => {
  for (const readline of [require("readline"), require("readline/promises")]) {
    const create = readline.createInterface;
    readline.createInterface = (...args) => {
      const lines = create(...args);
      interfaces.add(lines);
      return lines.once("close", () => interfaces.delete(lines));
    };
  }
  const property = Object.getOwnPropertyDescriptor(process, "stdin");
  const get = () => {
    if (!stdin) {
      stdin = property.get.call(process);
      const { push } = stdin;
      stdin.push = (chunk) => hold(() => push.call(stdin, chunk));
    }
    return stdin;
  };
  Object.defineProperty(process, "stdin", { ...property, get });
};
