// Adds the kernel's reporter and selection to jest's command line, and is that reporter.
"use strict";
const STATUSES = { passed: "passed", failed: "failed" };

module.exports = class Reporter {
  static start(session) {
    if (session.hasFlag("--listTests", "--showConfig", "--clearCache", "--version", "--help")) return;
    session.claim();
    const separator = process.argv.indexOf("--");
    const patterns = separator < 0 ? [] : process.argv.splice(separator);
    session.setFlag(["--watch", "--watchAll", "--watchman"], "--watchman=false");
    session.setFlag(["--ci", "--updateSnapshot", "-u"], "--ci"); // a snapshot that the run writes itself checks nothing
    session.setFlag(["--bail", "-b"], "--bail=0", { takesValue: true });
    if (!session.hasFlag("--cacheDirectory")) process.argv.push(`--cacheDirectory=${session.folder}/../jest-cache`);
    if (!session.hasFlag("--reporters")) process.argv.push("--reporters=default");
    process.argv.push(`--reporters=${__filename}`);
    if (session.selection && !session.hasFlag("--runTestsByPath")) {
      session.selectNames();
      session.setFlag(["--passWithNoTests"], "--passWithNoTests");
      process.argv.splice(2, 0, ...Object.keys(session.selection).map((path) => `${session.escaped(path)}$`));
    }
    process.argv.push(...patterns);
  }

  session = process[Symbol.for("thin-kernel")];

  onTestResult({ path }, { testExecError, failureMessage, testResults }) {
    if (testExecError) this.session.loadError(path, testExecError.message ? testExecError : failureMessage);
    for (const test of testResults) {
      const status = test.failing && test.status === "passed" ? "skipped" : (STATUSES[test.status] ?? "skipped");
      const identity = this.session.identify(path, [...test.ancestorTitles, test.title]);
      this.session.result(identity, status, status === "failed" ? this.failure(test) : {});
    }
  }

  failure({ failureMessages, failureDetails }) {
    const { message } = this.session.describe(failureMessages[0].split(/\n\s+at /)[0]);
    const asserted = failureDetails?.[0]?.matcherResult || /^(Error: )?(expect|assert)[.(]|AssertionError/.test(message);
    return { cause: asserted ? "assertion" : "exception", message };
  }

  onRunComplete() {
    this.session.end();
  }
};
