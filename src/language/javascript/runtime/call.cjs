// Calls one function of a program, or runs a case's lines on it. A file says which, and receives the result.
//
// Whatever the program does when it is loaded, now or in a later callback, prints nothing and ends nothing.
"use strict";

const { AsyncLocalStorage, AsyncResource } = require("async_hooks");
const fs = require("fs");
const { Readable } = require("stream");
const tty = require("tty");
const { pathToFileURL } = require("url");
const { inspect } = require("util");

const DEEPEST = 100;
const CASE_FILE = "this-case";

const { exit } = process;
const { readFileSync, writeFileSync } = fs;
const inCall = new AsyncLocalStorage();

function isolateLoading() {
  const guard = (owner, name, applies, instead) => {
    const real = owner[name];
    owner[name] = (...args) => (!inCall.getStore() && applies(args[0]) ? instead(...args) : real.apply(owner, args));
  };
  const always = () => true;
  const isTerminal = (file) => file === "/dev/stdin" || tty.isatty(file);
  const abandon = () => {
    throw new Error("not while the program is only being loaded");
  };
  for (const stream of [process.stdout, process.stderr]) guard(stream, "write", always, always);
  guard(fs, "writeSync", isTerminal, (_, text) => text.length);
  guard(fs, "readSync", isTerminal, abandon);
  guard(fs, "readFileSync", isTerminal, abandon);
  guard(process, "exit", always, abandon);
  Object.defineProperty(process, "stdin", { value: new Readable({ read() {} }) });
  process.on("uncaughtException", (error) => inCall.getStore() && crash(error));
}

function crash(error) {
  fs.writeSync(2, `${inspect(error)}\n`);
  exit(1);
}

/** Called by the guards that the build adds. A value that fails becomes [], which any pattern can destructure. */
const loading = {
  lookUp: () => undefined,
  offer: (lookUp) => (loading.lookUp = lookUp),
  attempt(compute) {
    try {
      return compute();
    } catch {
      return [];
    }
  },
  /** Gives up once nothing more can happen, as when it awaits input. */
  settle(compute) {
    const stalled = new Promise((resolve) => process.once("beforeExit", () => setImmediate(resolve, [])));
    return Promise.race([compute().catch(() => []), stalled]);
  },
};

/** Gives the program's top-level and exported functions, by name. */
async function load(entry, built) {
  globalThis.graderLoading = loading;
  writeFileSync(entry, readFileSync(`${process.env.GRADER_BUILT}/callable`));
  const exported = built.isModule ? await import(pathToFileURL(entry)) : { default: require(entry) };
  const functions = new Map();
  const offer = (name, value) => typeof value === "function" && functions.set(name, value);
  for (const holder of [exported.default, exported]) {
    offer(holder?.name, holder);
    for (const [name, value] of Object.entries(Object(holder))) offer(name, value);
  }
  for (const name of built.names)
    offer(
      name,
      loading.attempt(() => loading.lookUp(name)),
    );
  functions.delete("");
  return functions;
}

function toJson(value, depth = 0) {
  const inner = (item) => toJson(item, depth + 1);
  if (depth > DEEPEST) return JSON.stringify({ unrepresentable: "a value nested too deeply" });
  if (value === undefined || value === null) return "null";
  if (typeof value === "bigint" || typeof value === "boolean" || Number.isFinite(value)) return String(value);
  if (typeof value === "string") return JSON.stringify(Buffer.from(value).toString());
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return `[${Array.from(value, inner)}]`;
  if (value instanceof Set) return `{"$set":${inner([...value])}}`;
  if (value instanceof Map && [...value.keys()].some((key) => typeof key !== "string")) {
    return `{"$map":${inner([...value])}}`;
  }
  if (value instanceof Map || Object.prototype.toString.call(value) === "[object Object]") {
    const members = value instanceof Map ? [...value] : Object.entries(value);
    return `{${members.map(([key, item]) => `${inner(String(key))}:${inner(item)}`)}}`;
  }
  return toJson({ unrepresentable: inspect(value) });
}

function describe(error) {
  const types = [];
  for (let at = Object(error); (at = Object.getPrototypeOf(at)); ) types.push(at.constructor?.name ?? "");
  const firstFrame = /^ +at .*/m.exec(error?.stack ?? "")?.[0];
  const isInCase = error instanceof SyntaxError ? !firstFrame?.includes("JSON") : firstFrame?.includes(CASE_FILE);
  return { types, message: String(error?.message ?? error), is_in_case: Boolean(isInCase) };
}

async function call(callee, args, tell) {
  const before = toJson(args);
  let returned;
  // Timers that the call starts may still print.
  process.on("beforeExit", () => {
    tell(toJson(args) === before ? { returned } : { changed: [returned, args] });
    exit(0);
  });
  try {
    returned = await callee(...args);
  } catch (error) {
    tell({ raised: describe(error) });
    crash(error);
  }
}

/** Runs a case's lines among the program's names. The last gives the value, unless a semicolon ends it. */
function evaluate(code, functions) {
  for (const [name, value] of functions) globalThis[name] ??= value;
  const value = loading.lookUp(`{${code}\n}//# sourceURL=${CASE_FILE}`);
  return code.trimEnd().endsWith(";") ? undefined : value;
}

/** Timers that loading starts never fire. */
function dropLoadingTimers() {
  for (const name of ["setTimeout", "setInterval"]) {
    const real = globalThis[name];
    const start = (callback, ...rest) =>
      inCall.getStore() ? real(AsyncResource.bind(callback), ...rest) : real(callback, ...rest).close();
    globalThis[name] = Object.defineProperties(start, Object.getOwnPropertyDescriptors(real));
  }
}

exports.answer = async (file, entry, built) => {
  const { function: name, args, code } = JSON.parse(readFileSync(file, "utf8"));
  const tell = (outcome) => writeFileSync(file, toJson(outcome));
  isolateLoading();
  dropLoadingTimers();
  const functions = await load(entry, built).catch(crash);
  const callee = code ? () => evaluate(code, functions) : functions.get(name);
  if (!callee) {
    tell({ missing: [...functions.keys()] });
    exit(0);
  }
  // Gives the event loop something to do, so that `beforeExit` fires again when the call is over.
  setImmediate(() => inCall.run(true, call, callee, args, tell));
};
