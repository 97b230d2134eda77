// tape, whose own TAP names assertions but neither files nor tests.
"use strict";
const Module = require("module");

// The outermost frame in the project's own code is the test file, even when a helper declares the test.
function declaringFile() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_, frames) => frames, stackTraceLimit: 50 });
  const frames = new Error().stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const files = frames.map((frame) => decodeURI(frame.getFileName() ?? "").replace(/^file:\/\//, ""));
  const own = files.filter((file) => file.startsWith("/") && !file.includes("/node_modules/") && !file.startsWith(__dirname));
  return own[own.length - 1] ?? "";
}

function observe(session, test, path, names) {
  const identity = session.identify(path, names);
  let failure;
  test.on("prerun", () => session.start(identity));
  test.on("test", (inner) => observe(session, inner, path, [...names, inner.name]));
  test.on("result", (check) => {
    if (typeof check === "string" || check.ok || check.todo || check.skip || failure) return;
    failure = { cause: /timed out after/.test(check.name) ? "timeout" : "assertion", message: String(check.name) };
    session.result(identity, "failed", failure);
  });
  test.on("end", () => failure || session.result(identity, test._skip || test._todo ? "skipped" : "passed"));
}

function patch(session, Results) {
  const { push, createStream } = Results.prototype;
  session.claim();
  Results.prototype.push = function (test) {
    observe(session, test, declaringFile(), [test.name]);
    return push.call(this, test);
  };
  Results.prototype.createStream = function (...options) {
    this.once("done", session.end);
    return createStream.apply(this, options);
  };
}

// A file after `-r` is set-up, which every test needs.
function isUnwanted({ selection, hasFlag }, file) {
  return selection && !(file in selection) && !hasFlag("-r", "--require");
}

exports.start = (session) => {
  const { load } = Module.prototype;
  Module.prototype.load = function (filename) {
    const isListed = /\/tape\/bin\//.test(this.parent?.filename) && !filename.includes("/node_modules/");
    if (isListed && isUnwanted(session, filename)) return;
    const loaded = load.call(this, filename);
    if (filename.endsWith("/tape/lib/results.js")) patch(session, this.exports);
    return loaded;
  };
};
