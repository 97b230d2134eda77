// ava, heard through the messages that its workers send. Each worker runs one file.
"use strict";
const childProcess = require("child_process");
const { syncBuiltinESMExports } = require("module");
const threads = require("worker_threads");

const FAULTS = ["uncaught-exception", "unhandled-rejection", "internal-error", "hook-failed"];
const atExit = [];

function failure(session, error) {
  if (/timeout exceeded/i.test(error.message)) return { cause: "timeout", message: error.message };
  const thrown = /^(Error thrown in|Rejected promise returned by) test/.test(error.message);
  const details = (error.formattedDetails ?? error.values ?? []).map((each) => `${each.label} ${each.formatted}`);
  const { message } = session.describe([error.message, ...details].join("\n"));
  return { cause: thrown && !/AssertionError/.test(message) ? "exception" : "assertion", message };
}

function observe(session, worker, fileOf) {
  const unfinished = new Set();
  const identify = (title) => session.identify(fileOf(), [title]);
  let fault;
  worker.on("message", ({ ava: event = {} }) => {
    const isSkipped = event.skip || event.todo || event.knownFailing;
    if (event.type === "selected-test" && !isSkipped) unfinished.add(event.title);
    if (event.type === "selected-test" && isSkipped) session.result(identify(event.title), "skipped");
    if (event.type === "test-passed" && unfinished.delete(event.title)) session.result(identify(event.title), "passed");
    if (event.type === "test-failed") {
      unfinished.delete(event.title);
      session.result(identify(event.title), "failed", failure(session, event.err));
    }
    if (FAULTS.includes(event.type) && !fault) {
      fault = event.err.message === undefined ? event.err.formattedError : event.err;
      session.loadError(fileOf(), fault);
    }
  });
  atExit.push(() => {
    const stopped = { cause: "exception", message: "ava stopped before this test had ended." };
    if (!fault) for (const title of unfinished) session.result(identify(title), "failed", stopped);
  });
}

exports.start = (session) => {
  if (["debug", "reset-cache", "--version", "--help"].includes(process.argv[2])) return;
  session.claim();
  process.env.AVA_FORCE_CI = "ci"; // a snapshot that the run writes itself checks nothing
  const separator = process.argv.indexOf("--");
  const forWorkers = separator < 0 ? [] : process.argv.splice(separator);
  session.setFlag(["--watch", "-w", "--update-snapshots", "-u"]);
  session.setFlag(["--fail-fast"], "--no-fail-fast");
  process.argv.splice(2, 0, ...Object.keys(session.selection ?? {}));
  process.argv.push(...forWorkers);

  process.on("exit", () => [...atExit, session.end].forEach((report) => report()));

  threads.Worker = class extends threads.Worker {
    constructor(script, options) {
      super(script, options);
      const file = options?.workerData?.options?.file;
      if (file) observe(session, this, () => file);
    }
  };
  const { fork } = childProcess;
  childProcess.fork = (...options) => {
    const child = fork(...options);
    const { send } = child;
    let file = "";
    child.send = (message, ...rest) => {
      file ||= message?.ava?.options?.file ?? "";
      return send.call(child, message, ...rest);
    };
    observe(session, child, () => file);
    return child;
  };
  syncBuiltinESMExports();
};
