// Instrumented code calls this to say that a statement runs, and to ask whether a mutant is switched on.
"use strict";
const { appendFileSync, readFileSync } = require("fs");

const OPERATORS = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "%": (left, right) => left % right,
};
const DEEPEST = 4;
const JEST = Symbol.for("$$jest-matchers-object");
const NODE_TEST_FILE = process.env.NODE_TEST_CONTEXT && process.execArgv.every((word) => !/^-[ep]$/.test(word));

// Gives the running test's file and name, as far as the runner has told the sandbox that `scope` is the global of.
function runningTest(scope) {
  const vitest = scope.__vitest_worker__;
  if (vitest) {
    const { current, filepath } = vitest;
    return [filepath, current?.type === "test" && !current.concurrent ? current.name : ""];
  }
  const jest = scope[JEST]?.state;
  if (jest) return [jest.testPath, jest.currentTestName];
  const begun = [...(process[Symbol.for("thin-kernel")]?.running.values() ?? [])];
  return begun.length === 1 ? [begun[0].path, begun[0].name] : [NODE_TEST_FILE && process.argv[1], ""];
}

function isPlain(value) {
  const prototype = typeof value === "object" && value !== null && Object.getPrototypeOf(value);
  return Array.isArray(value) || (Boolean(prototype) && Object.getPrototypeOf(prototype) === null);
}

function altered(value, thoroughly, depth) {
  if (typeof value === "boolean") return !value;
  if (typeof value === "bigint") return value + 1n;
  if (typeof value === "number") return thoroughly && value !== -1 ? value * 2 + 1 : value + 1;
  if (typeof value === "string") return thoroughly && value !== "XX" ? "XX" : `${value}XX`;
  if (!depth || !isPlain(value)) return value;
  let copy;
  for (const [key, { value: entry }] of Object.entries(Object.getOwnPropertyDescriptors(value)).reverse()) {
    const other = Array.isArray(value) && key === "length" ? entry : altered(entry, thoroughly, depth - 1);
    if (Object.is(other, entry)) continue;
    copy ??= Array.isArray(value) ? value.slice() : Object.assign(Object.create(Object.getPrototypeOf(value)), value);
    copy[key] = other;
    if (!thoroughly) break;
  }
  return copy ?? value;
}

module.exports = (folder, scope) => {
  const active = new Set(readFileSync(`${folder}/active`, "utf8").split(" ").filter(Boolean).map(Number));
  const lastPath = new Map();
  const lastName = new Map();

  function hit(number) {
    const [path, name] = runningTest(scope);
    if (lastPath.has(number) && lastPath.get(number) === path && lastName.get(number) === name) return;
    lastPath.set(number, path);
    lastName.set(number, name);
    appendFileSync(`${folder}/hits`, `${number}\t${path || ""}\t${(name ?? "").replace(/[\t\n]/g, " ")}\n`);
  }

  // In the next two, a hit says that the fault was really made.
  function calculate(number, left, sign, otherSign, right) {
    const areNumbers = [left, right].every((side) => typeof side === "number" || typeof side === "bigint");
    if (areNumbers) hit(number);
    return OPERATORS[areNumbers ? otherSign : sign](left, right);
  }

  function alter(number, value, thoroughly) {
    const other = altered(value, thoroughly, DEEPEST);
    if (!Object.is(other, value)) hit(number);
    return other;
  }

  return { hit, calculate, alter, on: (number) => active.has(number) };
};
