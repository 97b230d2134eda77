"""A pytest plugin that holds the catalogue to the findings that commands really print.

Each printed finding must be declared, with that outcome. A run of the whole suite fails if a declared id was never
printed. The ids travel on the test reports, which is how they get from xdist's workers to the process that decides.
"""

import pytest

from thin_kernel.findings.catalogue import DECLARATIONS

_NARROWING_OPTIONS = ("ignore", "ignore_glob", "lf", "collectonly", "setuponly", "setupplan")
_printed = set()


def record(output):
    """Check and remember the findings in a command's JSON."""
    for finding in output["findings"]:
        id, outcome = finding["id"], finding["outcome"]
        assert id in DECLARATIONS, f"{id} is not in the catalogue."
        assert outcome in DECLARATIONS[id].outcomes, f"The catalogue does not let {id} be {outcome}."
        _printed.add(id)


class SeenFindings:
    def __init__(self, config):
        names_no_tests = config.args_source is not pytest.Config.ArgsSource.ARGS
        self.is_whole = names_no_tests and not any(config.getoption(name, None) for name in _NARROWING_OPTIONS)
        self.is_worker = hasattr(config, "workerinput")
        self.seen, self.missing = set(), []

    def pytest_deselected(self, items):
        if not all(item.get_closest_marker("thorough") for item in items):
            self.is_whole = False

    def pytest_collectreport(self, report):
        if report.skipped:
            self.is_whole = False

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self):
        report = yield
        report.finding_ids, report.run_is_whole = sorted(_printed), self.is_whole
        _printed.clear()
        return report

    def pytest_runtest_logreport(self, report):
        """The report of a worker that crashed is made by xdist, and has neither attribute."""
        self.seen.update(getattr(report, "finding_ids", ()))
        was_skipped = report.skipped and not hasattr(report, "wasxfail")
        if was_skipped or not getattr(report, "run_is_whole", False):
            self.is_whole = False

    def pytest_sessionfinish(self, session, exitstatus):
        if self.is_worker or not self.is_whole or exitstatus != pytest.ExitCode.OK:
            return
        self.missing = sorted(DECLARATIONS.keys() - self.seen)
        if self.missing:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter):
        if self.missing:
            terminalreporter.section("FAILED: no test made a command print these findings", red=True)
            terminalreporter.line(", ".join(self.missing))


def pytest_configure(config):
    config.pluginmanager.register(SeenFindings(config))
