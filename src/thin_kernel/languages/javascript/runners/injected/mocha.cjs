// mocha, heard through its Runner's events, so the project's own reporter stays as it is.
"use strict";
const Module = require("module");
const { resolve } = require("path");

function keepSelected(suite, selection) {
  const isWanted = (test) => test.file in selection && (selection[test.file]?.includes(test.title) ?? true);
  suite.tests = suite.tests.filter(isWanted);
  for (const inner of suite.suites) keepSelected(inner, selection);
}

function withoutBail(suite) {
  suite.bail(false);
  suite.suites.forEach(withoutBail);
}

function observe(session, runner) {
  const identify = (test) => session.identify(test.file ?? "", test.titlePath());
  const failure = (error) => (error?.showDiff ? { ...session.describe(error), cause: "assertion" } : session.describe(error));
  runner.on("test", (test) => session.start(identify(test)));
  runner.on("retry", (test) => session.retry(identify(test)));
  runner.on("pass", (test) => session.result(identify(test), "passed"));
  runner.on("pending", (test) => session.result(identify(test), "skipped"));
  runner.on("fail", (failed, error) => {
    const test = failed.type === "hook" ? /each" hook/.test(failed.title) && failed.ctx?.currentTest : failed;
    if (test?.file) session.result(identify(test), "failed", failure(error));
    else session.loadError(failed.file ?? failed.parent?.file ?? "", error);
  });
  runner.on("end", session.end);
}

function patch(session, Mocha) {
  const { loadFilesAsync, run } = Mocha.prototype;
  let unloaded = 0;

  // mocha stops at the first file that does not load, which would hide every other test.
  Mocha.prototype.loadFilesAsync = async function (...options) {
    Mocha.prototype.loadFilesAsync = loadFilesAsync;
    session.claim();
    const { files } = this;
    for (const file of files) {
      this.files = [file];
      await loadFilesAsync.apply(this, options).catch((error) => {
        unloaded++;
        console.error(error);
        session.loadError(resolve(file), error);
      });
    }
    this.files = files;
  };

  Mocha.prototype.run = function (...options) {
    Object.assign(Mocha.prototype, { loadFilesAsync, run });
    session.claim();
    withoutBail(this.suite);
    this.options.bail = false;
    if (session.selection) keepSelected(this.suite, session.selection);
    const runner = run.apply(this, options);
    runner.failures += unloaded;
    observe(session, runner);
    return runner;
  };
}

exports.start = (session) => {
  const { load } = Module.prototype;
  Module.prototype.load = function (filename) {
    const loaded = load.call(this, filename);
    if (/\/mocha\/lib\/mocha\.c?js$/.test(filename) && process.env.THIN_KERNEL_SESSION) patch(session, this.exports);
    return loaded;
  };
};
