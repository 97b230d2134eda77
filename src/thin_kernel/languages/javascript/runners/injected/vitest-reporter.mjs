const session = process[Symbol.for("thin-kernel")];
const STATUSES = { pass: "passed", fail: "failed" };

function report(task, file, names) {
  const error = task.result?.errors?.[0];
  if (task.tasks) {
    if (error) session.loadError(file.filepath, error);
    // A hook that throws leaves its tests marked as skipped, though they only never began.
    const begun = task.tasks.filter((inner) => !error || inner.result?.state in STATUSES);
    for (const inner of begun) report(inner, file, [...names, inner.name]);
    return;
  }
  const status = STATUSES[task.result?.state] ?? "skipped";
  const test = session.identify(file.filepath, names);
  session.result(test, task.fails && status === "passed" ? "skipped" : status, status === "failed" ? failure(error) : {});
}

function failure(error) {
  const described = session.describe(error);
  const compared = error?.diff !== undefined || /^(Snapshot|expect\()/.test(error?.message) || error?.name === "TypeCheckError";
  return compared ? { ...described, cause: "assertion" } : described;
}

export default class Reporter {
  onInit(vitest) {
    this.vitest = vitest;
    vitest.config.snapshotOptions.updateSnapshot = "none"; // a snapshot that the run writes itself checks nothing
  }

  // Vitest 3 calls both of these, earlier versions only the first, and later ones only the second.
  onFinished() {
    this.onTestRunEnd();
  }

  onTestRunEnd() {
    if (this.done) return;
    this.done = true;
    for (const file of this.vitest.state.getFiles()) report(file, file, []);
    session.end();
  }
}
