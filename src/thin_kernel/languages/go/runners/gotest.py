"""`go test`, through a script on PATH that adds `-json`."""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from thin_kernel.git.trees import Tree
from thin_kernel.languages.go.detect import modules
from thin_kernel.languages.shared.causes import blame
from thin_kernel.languages.shared.manifests import files_named
from thin_kernel.languages.shared.results import Cause, LoadError, Result, Status
from thin_kernel.languages.shared.runner import RunnerReport, Session, intercept, read_report

_STATUSES: dict[str, Status] = {"pass": "passed", "fail": "failed", "skip": "skipped"}
_NOT_BUILT = re.compile(r"^FAIL\s+(\S+) \[(?:build|setup) failed\]", re.MULTILINE)
_NO_PACKAGE = re.compile(
    r"(?:provides package|providing package|cannot find package|package) \"?([^\s\";:]+)(?:[\";:]| is not in| \()"
    r"|no non-test Go files in (\S+)"
)
_FRAMING = re.compile(r"^\s*(?:=== \w+|--- \w+:) .*\n", re.MULTILINE)

IS_GENERIC = False


def applies(tree: Tree) -> bool:
    return bool(files_named(tree, "go.mod"))


def listen(session: Session, env: dict[str, str]) -> None:
    intercept(Path(__file__).with_name("injected") / "go", session, env)
    folders = sorted({posixpath.dirname(path) for path in session.selection or () if path.endswith(".go")})
    narrows = bool(folders) and set(modules(session.tree).values()) == {""}
    env["THIN_KERNEL_GO_ROOT"] = str(session.root) if narrows else ""
    env["THIN_KERNEL_GO_PACKAGES"] = "\n".join(f"./{folder}" for folder in folders)
    names = "|".join(map(re.escape, session.selected_names))
    env["THIN_KERNEL_GO_RUN"] = f"^({names})$" if names else ""


def read(session: Session, output: str) -> list[RunnerReport]:
    report = RunnerReport()
    for log in sorted(session.folder.glob("go-*.json")):
        lines = read_report(log).decode(errors="replace").split("\n")[:-1]
        events = [json.loads(line) if line.startswith("{") else {"Output": f"{line}\n"} for line in lines]
        # Before Go 1.24, the compiler's errors go to stderr and are not events.
        complaints = read_report(log.with_suffix(".err")).decode(errors="replace")
        _add_run(report, events, complaints, modules(session.tree))
    return [report] if report.results or report.load_errors or "no test" in report.output else []


def _add_run(report: RunnerReport, events: list[dict[str, Any]], complaints: str, folders: dict[str, str]) -> None:
    printed: dict[tuple[str, str], str] = defaultdict(str)
    states: dict[tuple[str, str], str] = {}
    paused: set[tuple[str, str]] = set()
    for event in events:
        key = (event.get("Package", ""), event.get("Test", ""))
        printed[key] += event.get("Output", "")
        if event.get("Action") in ("run", *_STATUSES):
            states[key] = event["Action"]
        elif event.get("Action") == "pause":
            paused.add(key)
        elif event.get("Action") == "cont":
            paused.discard(key)
    report.running += [".".join(key) for key, state in states.items() if state == "run" and key not in paused]
    # When a test ends the program with status 0, the package's own verdict is credited to that test.
    report.complete &= all((package, "") in states for package, _ in states)
    compiler = printed.pop(("", ""), "") + complaints
    unbuilt = set(_NOT_BUILT.findall(compiler + "".join(text for (_, test), text in printed.items() if not test)))
    report.load_errors += [_build_error(package, compiler, folders) for package in sorted(unbuilt)]
    report.output += compiler + "".join(
        _FRAMING.sub("", text) for key, text in printed.items() if not key[1] or states.get(key) in ("fail", "run")
    )
    failing = {package for (package, test), state in states.items() if test and state in ("fail", "run")}
    for (package, test), state in states.items():
        folder = _folder(package, folders)
        if test:
            report.complete &= state != "run"
            text = printed[package, test] + (printed[package, ""] if state == "run" else "")
            report.results.append(_result(package, test, folder, state, text))
        elif state == "fail" and package not in unbuilt | failing:
            message = printed[package, ""].strip()[:1000]
            report.load_errors.append(LoadError(path=folder, cause=blame("exception", message), message=message))


def _result(package: str, test: str, folder: str, state: str, printed: str) -> Result:
    result = Result(id=f"{package}.{test}", path=folder, name=test.partition("/")[0], status="failed")
    if state in ("pass", "skip"):
        return result.model_copy(update={"status": _STATUSES[state]})
    message = _FRAMING.sub("", printed).strip() or "A subtest failed."
    crashed = state == "run" or re.search(r"^panic: ", message, re.MULTILINE)
    return result.model_copy(
        update={"cause": blame("exception" if crashed else "assertion", message), "message": message}
    )


def _build_error(package: str, compiler: str, folders: dict[str, str]) -> LoadError:
    """Describe a failed build. A package with no errors of its own failed for those of a package that it imports."""
    blocks = list(_blocks(compiler))
    own = [text for name, text in blocks if name.removesuffix("_test") == package]
    message = "\n".join(own or [text for _, text in blocks]).strip()[:1000]
    cause: Cause = "syntax" if re.search(r"syntax error|expected '.*', found", message) else "compile"
    if missing := _NO_PACKAGE.search(message) if "undefined" not in message else None:
        cause, message = "module", f"The package '{missing[1] or missing[2]}' is missing. {message}"
    return LoadError(path=_folder(package, folders), cause=blame(cause, message), message=message)


def _blocks(compiler: str) -> Iterator[tuple[str, str]]:
    first, *rest = re.split(r"^# \[?([^\s\]]+).*\n", compiler, flags=re.MULTILINE)
    yield "", first
    yield from zip(rest[::2], rest[1::2], strict=True)


def _folder(package: str, folders: dict[str, str]) -> str:
    module = max((name for name in folders if f"{package}/".startswith(f"{name}/")), key=len, default=None)
    return "" if module is None else f"{folders[module]}{package.removeprefix(module)}".strip("/")
