"""A pytest plugin for an instrumented tree. It tells the probe which test is running, and tries mutants in forks.

Collecting tests takes most of a short run, so the kernel asks for many trials at once, in the session's `trials.json`.
"""

from __future__ import annotations

import json
import os
import select
import signal
import tempfile
import time
from collections.abc import Generator
from contextlib import suppress
from typing import Any

import pytest
import thin_kernel_probe as probe

_TIMES_CONTROL, _SPARE_SECONDS = 3, 2.0
_LONGEST_ANSWER = 64
_SURVIVED, _KILLED, _CRASHED = "survived", "killed", "crashed"


class Attribution:
    """This credits each hit to the running test."""

    def __init__(self) -> None:
        self.test = ("", "")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any, None]:
        path = os.path.join(str(item.config.rootpath), item.nodeid.partition("::")[0])
        self.test = (path, item.nodeid.partition("[")[0].rpartition("::")[2])
        probe.enter_test(*self.test)
        yield
        probe.enter_test()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, None]:
        """What a shared fixture runs matters to more than the test that happens to come first."""
        is_shared = fixturedef.scope != "function"
        if is_shared:
            probe.enter_test()
        yield
        if is_shared:
            probe.enter_test(*self.test)


class ForkedTrials:
    """This runs each trial in a fork of the process that collected the tests, and stops a trial at its first failure.

    A trial has a `mutant`, the ids of its `tests`, and the `function` that it belongs to. One that is `spare` runs only
    while no mutant of its function has been killed. In one that `wants_an_assertion`, any other failure is a crash.
    Each line of `outcomes` has a mutant, its verdict, and the position in `tests` of the test that failed, if known.
    """

    def __init__(self, folder: str) -> None:
        self.folder = folder
        with open(os.path.join(folder, "trials.json"), encoding="utf-8") as file:
            self.trials: list[dict[str, Any]] = json.load(file)
        self.controls: dict[tuple[str, ...], float | None] = {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        started, tested = time.monotonic(), set()
        with open(os.path.join(self.folder, "outcomes"), "a", buffering=1, encoding="ascii") as outcomes:
            for trial in self.trials:
                is_late = time.monotonic() - started > trial["seconds_if_tested"]
                if trial["function"] in tested and (trial["spare"] or is_late):
                    continue
                wanted = set(trial["tests"])
                items = [item for item in session.items if item.nodeid in wanted]
                needed = self._control(items) if len(items) == len(wanted) else None
                if needed is None:
                    continue
                verdict, failed = self._fork(items, [trial["mutant"]], _TIMES_CONTROL * needed + _SPARE_SECONDS)
                if verdict == _CRASHED and not trial["wants_an_assertion"]:
                    verdict = _KILLED
                if verdict == _KILLED:
                    tested.add(trial["function"])
                position = trial["tests"].index(items[int(failed)].nodeid) if failed else ""
                outcomes.write(f"{trial['mutant']} {verdict} {position}\n")
        return True

    def _control(self, items: list[pytest.Item]) -> float | None:
        """Time these tests with no mutant. The result is None unless they pass in a fork."""
        key = tuple(item.nodeid for item in items)
        if key not in self.controls:
            started = time.monotonic()
            has_passed = self._fork(items, [], None)[0] == _SURVIVED
            self.controls[key] = time.monotonic() - started if has_passed else None
        return self.controls[key]

    def _fork(self, items: list[pytest.Item], mutants: list[int], seconds: float | None) -> tuple[str, str]:
        """Give the verdict, and the position of the item that failed. That is empty if the fork hung or died."""
        reader, writer = os.pipe()
        child = os.fork()
        if not child:
            try:
                os.setpgid(0, 0)
                os.environ["TMPDIR"] = tempfile.tempdir = tempfile.mkdtemp(dir=os.environ["TMPDIR"])
                probe.switch_on(mutants)
                probe.enter_test()
                os.write(writer, _run(items).encode())
            finally:
                os._exit(0)
        os.close(writer)
        answer = os.read(reader, _LONGEST_ANSWER).decode() if select.select([reader], [], [], seconds)[0] else ""
        os.close(reader)
        for kill in (os.killpg, os.kill):
            with suppress(OSError):
                kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        verdict, _, failed = answer.partition(" ")
        return verdict or _CRASHED, failed


def _run(items: list[pytest.Item]) -> str:
    failures: list[pytest.TestReport] = []

    class Listener:
        def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
            failures.extend([report] if report.failed else [])

    items[0].config.option.tbstyle = "no"  # writing a traceback takes longer than most tests
    items[0].config.pluginmanager.register(Listener())
    for at, item in enumerate(items):
        following = items[at + 1] if at + 1 < len(items) else None
        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        if failures:
            item.session._setupstate.teardown_exact(None)
            cause = getattr(failures[0], "thin_kernel", {}).get("cause", "assertion")
            return f"{_KILLED if cause == 'assertion' else _CRASHED} {at}"
    return _SURVIVED
