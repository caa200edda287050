// Readies a Node that is to be forked for each run. The preloaded library answers the path named here.
"use strict";

const fs = require("fs");

/** Returns once in each fork, with that run's arguments. */
exports.awaitRun = () => {
  const run = fs.readlinkSync("/grader/next-run");
  return run.slice(run.indexOf("\x1e") + 1).split("\x1f").slice(0, -1);
};
