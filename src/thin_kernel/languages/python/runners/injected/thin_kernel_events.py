"""Writes the kernel's report from inside a project's own Python, which may be as old as 3.8."""

from __future__ import annotations

import json
import os
import uuid

IS_INSTRUMENTED = os.path.isdir(os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "probes"))


class Events:
    def __init__(self, folder: str, runner: str) -> None:
        # Tests may patch `open` and `json`, or fake the file system, so what writing needs is taken now.
        self._file = os.open(os.path.join(folder, f"{runner}-{uuid.uuid4().hex}.jsonl"), os.O_WRONLY | os.O_CREAT)
        self._write = os.write
        self._encode = json.JSONEncoder().encode
        self._getpid = os.getpid
        self._pid = os.getpid()

    def write(self, event: str, **fields: object) -> None:
        if self._getpid() == self._pid:
            self._write(self._file, f"{self._encode({'event': event, **fields})}\n".encode())


def read_selection(folder: str) -> dict[str, list[str] | None] | None:
    with open(os.path.join(folder, "selection.json"), encoding="utf-8") as file:
        selection: dict[str, list[str] | None] | None = json.load(file)
    return selection


def stop_listening() -> None:
    """Hide the kernel's variables, so that a runner which the tests themselves start behaves as it always does."""
    os.environ.pop("THIN_KERNEL_SESSION", None)
    plugins = [
        name for name in os.environ.pop("PYTEST_PLUGINS", "").split(",") if name not in ("", "thin_kernel_pytest")
    ]
    if plugins:
        os.environ["PYTEST_PLUGINS"] = ",".join(plugins)


def describe(error: BaseException, *, loading: bool = False) -> dict[str, str]:
    try:
        message = f"{type(error).__name__}: {error}"[:1000]
    except Exception:
        message = type(error).__name__
    return {"cause": _cause(error, message, loading), "message": message}


def _cause(error: BaseException, message: str, loading: bool) -> str:
    if isinstance(error, ModuleNotFoundError):
        return "module"
    if isinstance(error, SyntaxError) and (loading or os.path.isfile(error.filename or "")):
        return "syntax"
    if loading and isinstance(error, (ImportError, AttributeError, NameError, TypeError)):
        return "name"
    if message.startswith("Failed: Timeout"):
        return "timeout"
    return "assertion" if isinstance(error, AssertionError) or type(error).__name__ == "Failed" else "exception"
