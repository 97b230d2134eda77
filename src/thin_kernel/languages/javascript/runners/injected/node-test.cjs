// node:test, heard in the process that runs each file: only there are a load error and an early exit plain to see.
"use strict";
const { Readable } = require("stream");
const { resolve } = require("path");

function observer(session, main) {
  const names = [];
  const isChild = Boolean(process.env.NODE_TEST_CONTEXT);
  const fileOf = (data) => (isChild ? main : (data.file ?? main).replace(/^file:\/\//, ""));

  function finished(data, passed) {
    const test = session.identify(fileOf(data), [...names.slice(0, data.nesting), data.name]);
    const error = data.details?.error;
    const isOwnFailure = !passed && !["subtestsFailed", "cancelledByParent"].includes(error?.failureType);
    if (data.details?.type === "suite" || resolve(data.name) === test.path) {
      if (isOwnFailure) session.loadError(test.path, error?.cause ?? error);
    } else if (data.skip || data.todo) {
      session.result(test, "skipped");
    } else if (error?.failureType !== "cancelledByParent") {
      session.result(test, passed ? "passed" : "failed", passed ? {} : failure(error));
    }
  }

  function failure(error) {
    if (error?.failureType === "subtestsFailed") return { cause: "assertion", message: error.message };
    const described = session.describe(error?.cause ?? error);
    return error?.failureType === "testTimeoutFailure" ? { ...described, cause: "timeout" } : described;
  }

  let isParent;
  return (type, data) => {
    // A process whose first test is a whole file only starts the others.
    isParent ??= !isChild && type === "test:enqueue" && data.file !== undefined && resolve(data.name) === fileOf(data);
    if (isParent) return;
    session.claim();
    if (type === "test:start") names[data.nesting] = data.name;
    if (type === "test:pass" || type === "test:fail") finished(data, type === "test:pass");
    if (type === "test:plan" && data.nesting === 0) session.end();
  };
}

exports.start = (session, main) => {
  if (process.env.NODE_TEST_CONTEXT && session.selection && !(main in session.selection)) {
    session.end();
    process.exit(0);
  }
  const observe = observer(session, main);
  const inherited = Object.getPrototypeOf(Readable.prototype);
  Object.defineProperty(Readable.prototype, "emit", {
    configurable: true,
    writable: true,
    value(type, ...details) {
      if (typeof type === "string" && type.startsWith("test:") && this.constructor.name === "TestsStream") {
        observe(type, details[0]);
      }
      return inherited.emit.call(this, type, ...details);
    },
  });
};
