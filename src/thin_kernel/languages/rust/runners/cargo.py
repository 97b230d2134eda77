"""`cargo test`, through a script on PATH: the compiler reports as JSON, and the test harness as text."""

import json
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.causes import blame
from thin_kernel.languages.shared.manifests import files_named
from thin_kernel.languages.shared.results import Cause, LoadError, Result, Status
from thin_kernel.languages.shared.runner import RunnerReport, Session, intercept, read_report

_STATUSES: dict[str, Status] = {"ok": "passed", "FAILED": "failed", "ignored": "skipped"}
_TARGET = re.compile(r"^ +((?:Running|Doc-tests) .*)\n", re.MULTILINE)
_TEST = re.compile(r"^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (ok|FAILED|ignored)\b", re.MULTILINE)
_FAILURE = re.compile(r"^---- (.+?) stdout ----\n(.*?)(?=^---- |^failures:|^successes:|\Z)", re.MULTILINE | re.DOTALL)
_DOCTEST = re.compile(r"(?P<path>.+?) - (?P<item>.*?) ?\(line \d+\)")
_OVERFLOW = re.compile(r"^thread '(.+)'.* has overflowed its stack", re.MULTILINE)
_SYNTAX = re.compile(r"expected |unexpected |unknown start of token|unterminated |.*(?:unclosed|closing) delimiter")

IS_GENERIC = False


def applies(tree: Tree) -> bool:
    return bool(files_named(tree, "Cargo.toml"))


def listen(session: Session, env: dict[str, str]) -> None:
    intercept(Path(__file__).with_name("injected") / "cargo", session, env)
    env["THIN_KERNEL_CARGO_NAMES"] = " ".join(name for name in session.selected_names if name.isidentifier())


def read(session: Session, output: str) -> list[RunnerReport]:
    report = RunnerReport()
    for log in sorted(session.folder.glob("cargo-*.log")):
        text, roots = "", {}
        for line in read_report(log).decode(errors="replace").splitlines(keepends=True):
            if not line.startswith('{"reason":'):
                text += line
            elif (note := json.loads(line)).get("executable"):
                roots[posixpath.basename(note["executable"])] = session.relative(note["target"]["src_path"])
            elif note["reason"] == "compiler-message" and note["message"]["level"] == "error":
                text += note["message"]["rendered"]
                report.load_errors += _compile_errors(note, session)
        _, *parts = _TARGET.split(text)
        for heading, printed in zip(parts[::2], parts[1::2], strict=True):
            if re.search(r"^running \d+ tests?$", printed, re.MULTILINE):
                root = next((root for name, root in roots.items() if heading.endswith((f"/{name}", f"/{name})"))), None)
                _add_target(report, root, printed, session.tree)
        report.output += text
    return [report] if report.load_errors or "\nrunning " in report.output else []


def _compile_errors(note: dict[str, Any], session: Session) -> Iterator[LoadError]:
    """Read the compiler's errors.

    Each stops a whole target: the files below a crate's root, or one integration test.
    """
    error = note["message"]
    if error["spans"]:
        root = session.relative(note["target"]["src_path"])
        is_crate = posixpath.basename(root) in ("lib.rs", "main.rs")
        cause: Cause = "syntax" if not error["code"] and _SYNTAX.match(error["message"]) else "compile"
        span = error["spans"][0]
        message = f"{span['file_name']}:{span['line_start']}: {error['message']}"[:1000]
        yield LoadError(path=posixpath.dirname(root) if is_crate else root, cause=cause, message=message)


def _add_target(report: RunnerReport, root: str | None, printed: str, tree: Tree) -> None:
    """Add one target's results. `root` is the target's first file, and None for doctests."""
    messages = {name: text.strip() for name, text in _FAILURE.findall(printed)}
    outcomes = dict(_TEST.findall(printed.partition("\nfailures:\n")[0]))
    for name in _OVERFLOW.findall(printed):
        outcomes[name], messages[name] = "FAILED", "It overflowed its stack."
    for name, outcome in outcomes.items():
        result = _identify(name, root, tree, _STATUSES[outcome])
        if outcome == "FAILED":
            message = messages.get(name, "")
            cause: Cause = "assertion" if re.search("assertion|did not panic", message) else "exception"
            result = result.model_copy(update={"cause": blame(cause, message), "message": message})
        report.results.append(result)
    if "\ntest result: " not in printed:
        report.complete = False
        if "process didn't exit successfully" in printed and "FAILED" not in outcomes.values():
            report.load_errors.append(LoadError(path=root or "", cause="exception", message="The test program died."))


def _identify(name: str, root: str | None, tree: Tree, status: Status) -> Result:
    if doctest := _DOCTEST.fullmatch(name):
        id = f"{doctest['path']} - {doctest['item']} (doctest)"
        return Result(id=id, path=doctest["path"], name=f"{doctest['item']} (doctest)", status=status)
    *modules, last = name.split("::")
    path = root or ""
    for depth in range(1, len(modules) + 1):
        stem = posixpath.join(posixpath.dirname(root or ""), *modules[:depth])
        path = next((file for file in (f"{stem}.rs", f"{stem}/mod.rs") if file in tree), path)
    return Result(id=f"{root}::{name}", path=path, name=last, status=status)
