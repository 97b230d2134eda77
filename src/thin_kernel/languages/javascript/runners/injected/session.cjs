// Writes the kernel's report from inside a Node process, in the format that shared/events.py reads.
"use strict";
const { openSync, readFileSync, writeSync } = require("fs");
const { stringify } = JSON;

const folder = process.env.THIN_KERNEL_SESSION;
const selection = JSON.parse(readFileSync(`${folder}/selection.json`, "utf8"));
const running = new Map();
let file;
let ended = false;

// From here on this process is the runner, and any that its tests start stays silent.
function claim() {
  file ??= openSync(`${folder}/node-${process.pid}-${process.hrtime.bigint()}.jsonl`, "a");
  delete process.env.THIN_KERNEL_SESSION;
}

function write(event, fields) {
  claim();
  writeSync(file, `${stringify({ event, ...fields })}\n`);
}

function identify(path, names) {
  return { id: [path, ...names].join(" > "), path, name: names[names.length - 1] };
}

function messageOf(error) {
  const text = error?.message === undefined ? String(error) : `${error.name ?? "Error"}: ${error.message}`;
  return text.replace(/\x1b\[[\d;]*m/g, "").trim().slice(0, 1000);
}

function describe(error) {
  const asserted = /AssertionError/.test(error?.name) || error?.code === "ERR_ASSERTION" || error?.matcherResult;
  return { cause: asserted ? "assertion" : "exception", message: messageOf(error) };
}

function start(test) {
  running.set(test.id, test);
  write("start", test);
}

function result(test, status, failure) {
  running.delete(test.id);
  write("result", { ...test, status, ...failure });
}

function retry(test) {
  write("retry", test);
}

function loadError(path, error) {
  write("load-error", { path, message: messageOf(error) });
}

function end() {
  ended = true;
  write("end");
}

// For runners that live in the test file's own process, where an uncaught error ends everything.
function watchForCrash(main) {
  const isTest = process.env.NODE_TEST_CONTEXT || (/test|spec/i.test(main) && !main.includes("/node_modules/"));
  let crash;
  process.on("uncaughtExceptionMonitor", (error) => (crash ??= error));
  process.on("exit", (code) => {
    if (!crash || !code || ended || (file === undefined && !isTest)) return;
    if (running.size === 0) loadError(isTest ? main : "", crash);
    for (const test of running.values()) result(test, "failed", describe(crash));
  });
}

// Sets a flag of the runner's command line, in place of any value that the project gave it.
function setFlag(names, word, { takesValue = false } = {}) {
  for (let at = process.argv.length - 1; at >= 2; at--) {
    const [name, value] = process.argv[at].split("=");
    const next = process.argv[at + 1] ?? "";
    if (names.includes(name)) process.argv.splice(at, value === undefined && takesValue && /^\d+$/.test(next) ? 2 : 1);
  }
  if (word) process.argv.push(word);
}

function hasFlag(...names) {
  return process.argv.slice(2).some((word) => names.includes(word.split("=")[0]));
}

function escaped(text) {
  return text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
}

// Keeps vitest or jest to the selected tests, when all of them have names.
function selectNames() {
  const wanted = Object.values(selection ?? {});
  if (wanted.length && wanted.every(Boolean) && !hasFlag("-t", "--testNamePattern")) {
    process.argv.push(`--testNamePattern=(?:${wanted.flat().map(escaped).join("|")})$`);
  }
}

module.exports = {
  ...{ folder, selection, claim, identify, describe, running, start, result, retry, loadError, end, watchForCrash },
  ...{ setFlag, hasFlag, escaped, selectNames },
};
// A runner may load its reporter through a module system of its own, which would not share this module.
process[Symbol.for("thin-kernel")] = module.exports;
