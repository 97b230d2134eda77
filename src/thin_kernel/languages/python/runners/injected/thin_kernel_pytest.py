"""A pytest plugin that reports to the kernel, keeps to its selection, and lets no failure hide the others."""

from __future__ import annotations

import os
from collections.abc import Generator
from typing import Any

import pytest
from thin_kernel_events import IS_INSTRUMENTED, Events, describe, read_selection, stop_listening

_FOLDER = os.environ.get("THIN_KERNEL_SESSION")
_NO_TESTS_COLLECTED = 5


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests() -> Generator[None, Any, None]:
    outcome = yield
    if _FOLDER and outcome.excinfo and type(outcome.excinfo[1]).__name__ == "ConftestImportFailure":
        events = Events(_FOLDER, "pytest")
        events.write("load-error", **_load_error(outcome.excinfo[1], ""))
        events.write("end")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    if _FOLDER and "THIN_KERNEL_SESSION" in os.environ:
        config.option.maxfail = 0
        config.option.continue_on_collection_errors = True
        config.pluginmanager.register(Observer(read_selection(_FOLDER)))
        if not hasattr(config, "workerinput"):
            config.pluginmanager.register(Reporter(Events(_FOLDER, "pytest"), str(config.rootpath)))
        if IS_INSTRUMENTED:
            from thin_kernel_trials import Attribution, ForkedTrials

            config.pluginmanager.register(Attribution())
            if _has_trials():
                config.pluginmanager.register(ForkedTrials(_FOLDER))


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, Any, None]:
    """Keep trials in one process, whatever the project tells xdist."""
    if _has_trials() and hasattr(config.option, "numprocesses"):
        config.option.numprocesses, config.option.dist = 0, "no"
    yield


def _has_trials() -> bool:
    return bool(_FOLDER) and os.path.exists(f"{_FOLDER}/trials.json")


class Observer:
    """This works beside the tests. What it puts on a report reaches the Reporter from an xdist worker too."""

    def __init__(self, selection: dict[str, list[str] | None] | None) -> None:
        self.selection = selection

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        stop_listening()  # not sooner: xdist starts its workers just before

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collect_file(self) -> Generator[None, Any, None]:
        outcome = yield
        if self.selection is not None and not outcome.excinfo:
            outcome.force_result([node for node in outcome.get_result() if _may_hold(node, self.selection)])

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if self.selection is not None:
            wanted = self.selection
            items[:] = [
                item for item in items if _name(item.nodeid) in (wanted.get(_path(item)) or [_name(item.nodeid)])
            ]

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """The selected tests may lie in a later command of a chain, which must still run."""
        if self.selection is not None and session.exitstatus == _NO_TESTS_COLLECTED:
            session.exitstatus = 0

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        outcome = yield
        report = None if outcome.excinfo else outcome.get_result()
        if report is not None and report.failed and getattr(report, "call", None) and report.call.excinfo:
            report.thin_kernel = _load_error(report.call.excinfo.value, _path(collector))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        outcome = yield
        if call.excinfo and not outcome.excinfo:
            outcome.get_result().thin_kernel = describe(call.excinfo.value)


class Reporter:
    def __init__(self, events: Events, root: str) -> None:
        self.events = events
        self.root = root
        self.interrupted = False
        self.last_started = ""

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            unexplained = {
                "path": self._test(report.nodeid)["path"],
                "cause": "exception",
                "message": _last_line(report),
            }
            self.events.write("load-error", **getattr(report, "thin_kernel", unexplained))

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        if nodeid == self.last_started:
            self.events.write("retry", **self._test(nodeid))
        self.last_started = nodeid
        self.events.write("start", **self._test(nodeid))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if str(report.outcome) == "rerun":
            self.events.write("retry", **self._test(report.nodeid))
        elif report.failed:
            failure = getattr(report, "thin_kernel", {"cause": "assertion", "message": _last_line(report)})
            self.events.write("result", **self._test(report.nodeid), status="failed", **failure)
        elif report.skipped and not hasattr(report, "context"):  # a skipped subtest leaves its test passing
            self.events.write("result", **self._test(report.nodeid), status="skipped")
        elif report.passed and report.when == "call" and not hasattr(report, "context"):
            self.events.write("result", **self._test(report.nodeid), status="passed")

    def pytest_keyboard_interrupt(self) -> None:
        self.interrupted = True  # pytest.exit() comes here too

    def pytest_unconfigure(self) -> None:
        if not self.interrupted:
            self.events.write("end")

    def _test(self, nodeid: str) -> dict[str, str]:
        return {"id": nodeid, "path": os.path.join(self.root, nodeid.partition("::")[0]), "name": _name(nodeid)}


def _load_error(error: BaseException, path: str) -> dict[str, str]:
    if type(error).__name__ == "ConftestImportFailure":
        path = os.path.dirname(str(getattr(error, "path", path)))
    if type(error).__name__ in ("CollectError", "ConftestImportFailure"):
        error = error.__cause__ or error.__context__ or error
    return {"path": path, **describe(error, loading=True)}


def _may_hold(node: pytest.Collector, selection: dict[str, list[str] | None]) -> bool:
    return _path(node) in selection or type(node).__name__ == "Package"


def _path(node: Any) -> str:
    return str(getattr(node, "path", None) or node.fspath)


def _name(nodeid: str) -> str:
    return nodeid.partition("[")[0].rpartition("::")[2]


def _last_line(report: pytest.CollectReport | pytest.TestReport) -> str:
    return str(report.longrepr).strip().rpartition("\n")[2][:1000]
