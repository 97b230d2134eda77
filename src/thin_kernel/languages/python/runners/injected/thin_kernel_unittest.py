"""Makes unittest's text runner report to the kernel and keep to its selection."""

from __future__ import annotations

import os
import re
import sys
import unittest
from collections.abc import Callable, Iterator
from typing import Any

from thin_kernel_events import IS_INSTRUMENTED, Events, describe, read_selection, stop_listening

_load_errors: dict[str, BaseException] = {}


def install() -> None:
    run = unittest.TextTestRunner.run
    failed_import = unittest.loader._make_failed_import_test  # type: ignore[attr-defined]

    def remember_failed_import(name: str, *rest: Any) -> Any:
        # unittest keeps only the text of the traceback, and the kernel needs the error's type.
        _load_errors[name] = sys.exc_info()[1] or ImportError(name)
        return failed_import(name, *rest)

    def run_and_report(runner: Any, suite: Any) -> Any:
        folder = os.environ.get("THIN_KERNEL_SESSION")
        if not folder:
            return run(runner, suite)
        stop_listening()
        events = Events(folder, "unittest")
        selection = read_selection(folder)
        if selection is not None:
            suite = unittest.TestSuite(test for test in _flatten(suite) if _selected(test, selection))
        make_result = runner._makeResult
        runner._makeResult = lambda: _observe(make_result(), events)
        runner.failfast = False
        result = run(runner, suite)
        if not result.shouldStop:
            events.write("end")
        return result

    unittest.loader._make_failed_import_test = remember_failed_import  # type: ignore[attr-defined]
    unittest.TextTestRunner.run = run_and_report  # type: ignore[assignment,method-assign]


def _observe(result: Any, events: Events) -> Any:
    def after(method: str, report: Callable[..., None]) -> None:
        original = getattr(result, method)

        def observed(*args: Any) -> None:
            original(*args)
            report(*args)

        setattr(result, method, observed)

    def failed(test: Any, error: Any) -> None:
        if _did_not_load(test):
            name = test._testMethodName
            events.write(
                "load-error", path=_module_path(name), **describe(_load_errors.get(name, error[1]), loading=True)
            )
        elif isinstance(test, unittest.TestCase):
            events.write("result", **_identify(test), status="failed", **describe(error[1]))
        else:  # setUpClass or setUpModule, whose tests never ran
            owner = re.search(r"\((.*)\)", test.id())
            events.write("load-error", path=_module_path(owner[1] if owner else ""), **describe(error[1], loading=True))

    def ended(status: str) -> Callable[..., None]:
        def report(test: Any, *_: Any) -> None:
            if isinstance(test, unittest.TestCase) and not hasattr(test, "test_case"):  # a subtest has one
                events.write("result", **_identify(test), status=status)

        return report

    after("startTest", lambda test: None if _did_not_load(test) else events.write("start", **_identify(test)))
    if IS_INSTRUMENTED:
        from thin_kernel_probe import enter_test

        after("startTest", lambda test: enter_test(_identify(test)["path"], _identify(test)["name"]))
        after("stopTest", lambda test: enter_test())
    after("addSuccess", ended("passed"))
    after("addSkip", ended("skipped"))
    after("addExpectedFailure", ended("skipped"))
    after("addUnexpectedSuccess", lambda test: failed(test, (None, AssertionError("unexpected success"))))
    after("addFailure", failed)
    after("addError", failed)
    after("addSubTest", lambda test, _, error: failed(test, error) if error else None)
    return result


def _flatten(test: Any) -> Iterator[Any]:
    if isinstance(test, unittest.TestSuite):
        for inner in test:
            yield from _flatten(inner)
    else:
        yield test


def _selected(test: Any, selection: dict[str, list[str] | None]) -> bool:
    if _did_not_load(test):
        return True
    identity = _identify(test)
    return identity["path"] in selection and identity["name"] in (selection[identity["path"]] or [identity["name"]])


def _did_not_load(test: Any) -> bool:
    return type(test).__name__ == "_FailedTest"


def _identify(test: Any) -> dict[str, str]:
    doctest = getattr(test, "_dt_test", None)
    file = doctest.filename if doctest else getattr(sys.modules.get(type(test).__module__), "__file__", None)
    path = os.path.abspath(file) if file else ""
    id = test.id().replace("__main__.", f"{os.path.relpath(path or '.')}::", 1)
    return {"id": id, "path": path, "name": getattr(test, "_testMethodName", "")}


def _module_path(name: str) -> str:
    """Give the file of a module or of a class in a module, or the folder of a package."""
    while name:
        for entry in sys.path:
            stem = os.path.abspath(os.path.join(entry, *name.split(".")))
            if os.path.isfile(f"{stem}.py"):
                return f"{stem}.py"
            if os.path.isdir(stem):
                return stem
        name = name.rpartition(".")[0]
    return ""
