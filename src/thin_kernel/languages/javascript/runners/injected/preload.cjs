// Loaded first in every Node process of a fresh tree. It finds out which runner the process is, if any.
"use strict";
const fs = require("fs");
const { isMainThread } = require("worker_threads");

const CHECKERS = /\/node_modules\/(eslint|prettier|standard|xo|oxlint|oxfmt|@biomejs\/biome|tsd|tstyche|knip|publint)\//;
const COMPILERS = /\/node_modules\/(typescript|vue-tsc|@typescript\/native-preview)\/bin\//;

function mainScript() {
  return process.argv[1] && fs.existsSync(process.argv[1]) ? fs.realpathSync(process.argv[1]) : "";
}

// Head's tests on the base's code may not lint or type-check, and `lint && test` must still reach the tests.
function relax(main) {
  if (CHECKERS.test(main)) process.exit(0);
  if (COMPILERS.test(main)) process.on("exit", () => (process.exitCode = 0));
}

function listen(main) {
  const session = require("./session.cjs");
  if (/\/vitest\/vitest\.mjs$/.test(main)) return require("./vitest.cjs").start(session);
  if (/\/jest(-cli)?\/bin\/jest\.js$/.test(main)) return require("./jest.cjs").start(session);
  if (/\/ava\/(entrypoints\/)?cli\.m?js$/.test(main)) return require("./ava.cjs").start(session);
  // Yarn 1 puts a `node` of its own first on PATH, which runs whatever this names.
  if (/\/yarn(-[\d.]+)?\.c?js$/.test(main)) process.execPath = `${session.folder}/node-bin/node`;
  require("./node-test.cjs").start(session, main);
  require("./tape.cjs").start(session);
  require("./mocha.cjs").start(session);
  session.watchForCrash(main);
}

// A runner's sandbox has its own `require`, but a copy of this `process`.
if (process.env.THIN_KERNEL_PROBES) process[Symbol.for("thin-kernel-probe")] = require("./probe.cjs");

if (isMainThread) {
  const main = mainScript();
  if (process.env.THIN_KERNEL_LENIENT && (process.env.THIN_KERNEL_SESSION || process.env.THIN_KERNEL_SETUP)) relax(main);
  if (process.env.THIN_KERNEL_SESSION) listen(main);
}
