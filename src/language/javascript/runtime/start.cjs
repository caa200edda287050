// Starts a student's program as `node main.js` would, in a fresh or a forked process.
//
// For a script, Node loads this ahead of a main file that does not exist, and is then pointed at the real
// one, so that the stack is the program's own. For a module, this is the main file.
"use strict";

const fs = require("fs");
const Module = require("module");
const path = require("path");

/** Keeps readline's line editor away from input that no person could type. */
function disableLineEditor() {
  for (const readline of [require("readline"), require("readline/promises")]) {
    const create = readline.createInterface;
    readline.createInterface = (input, output, completer) =>
      create({ ...(input?.input ? input : { input, output, completer }), terminal: false });
  }
}

/** Older versions of Node accept `import` in a .js file only when package.json says that it is a module. */
function declareModule(entry) {
  const manifest = path.join(path.dirname(entry), "package.json");
  const settings = fs.existsSync(manifest) ? JSON.parse(fs.readFileSync(manifest, "utf8")) : {};
  fs.writeFileSync(manifest, JSON.stringify({ ...settings, type: "module" }));
}

/** Only `require` looks among the machine's packages, so `import` is given links to them. */
function linkPackages(names) {
  for (const name of names) {
    const link = path.resolve("node_modules", name);
    const installed = Module.globalPaths.map((folder) => path.join(folder, name)).find(fs.existsSync);
    if (installed && !fs.existsSync(link)) {
      fs.mkdirSync(path.dirname(link), { recursive: true });
      fs.symlinkSync(installed, link);
    }
  }
}

/**
 * Touching `process.stdin`, if only for its `fd`, makes reads of a terminal fail where they would have waited.
 * The same program works on a file or a pipe, so these reads go through a descriptor that still waits.
 */
function keepReadsWaiting() {
  const { openSync } = fs;
  let waiting;
  for (const name of ["read", "readFile", "readFileSync", "readSync", "readv", "readvSync"]) {
    const apply = (real, self, [file, ...rest]) =>
      real.call(self, file === 0 ? (waiting ??= openSync("/dev/stdin")) : file, ...rest);
    fs[name] = new Proxy(fs[name], { apply });
  }
}

/** An error's stack leaves out the frames of these files. */
function hideOurFrames() {
  const { toString } = Error.prototype;
  const prepare = Error.prepareStackTrace ?? ((error, frames) => [toString.call(error), ...frames].join("\n    at "));
  Error.prepareStackTrace = (error, frames) =>
    prepare(
      error,
      frames.filter((frame) => !frame.getFileName()?.startsWith(__dirname)),
    );
}

/** Tells the grader of a package that is not found, though the program may catch that. */
function tellOfMissingPackages() {
  const apply = (real, self, args) => {
    try {
      return real.apply(self, args);
    } catch (error) {
      const isOwn = !self.filename?.includes("/node_modules/");
      if (error?.code === "MODULE_NOT_FOUND" && isOwn) fs.writeSync(2, `${error.stack}\n`);
      throw error;
    }
  };
  Module.prototype.require = new Proxy(Module.prototype.require, { apply });
}

function prepare(features) {
  keepReadsWaiting();
  const steering = features.includes("steered") && require("./steer.cjs");
  const calling = features.includes("calling") && require("./call.cjs");
  if (features.includes("raw")) disableLineEditor();
  if (steering || calling) hideOurFrames();
  const args = process.env.GRADER_WARM ? require("./warm.cjs").awaitRun(steering) : process.argv.slice(2);

  const built = JSON.parse(fs.readFileSync(`${process.env.GRADER_BUILT}/program.json`, "utf8"));
  const entry = path.resolve(built.entry);
  process.argv.splice(1, Infinity, entry, ...args);
  if (built.isModule && entry.endsWith(".js") && !process.features.require_module) declareModule(entry);
  linkPackages(built.packages);
  if (process.env.GRADER_TELL_REFUSALS) tellOfMissingPackages();
  if (steering) steering.begin(process.env.GRADER_STEER);
  // A bound function leaves no frame.
  Module.runMain = calling
    ? () => calling.answer(process.env.GRADER_CALL, entry, built)
    : Module.runMain.bind(Module, entry);
}

// Workers and child processes load this too, and are left as they are.
const { GRADER_FEATURES } = process.env;
delete process.env.GRADER_FEATURES;
if (GRADER_FEATURES !== undefined) prepare(GRADER_FEATURES.split(","));
if (require.main === module) Module.runMain();
