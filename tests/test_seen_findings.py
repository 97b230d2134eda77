"""The check that every finding is printed, tried on a small suite of its own."""

import os
import subprocess
import sys

import pytest

from tests.support.repo import Answer
from tests.support.tools import PROJECT

SUITE = """
import os

import pytest

from tests.support.seen_findings import DECLARATIONS, record


def print_findings(ids):
    record({"findings": [{"id": id, "outcome": DECLARATIONS[id].outcomes[0]} for id in ids]})


def test_all_but_one():
    print_findings(DECLARATIONS.keys() - {"merge-conflict"})


def test_the_last():
    if os.environ["LAST"] == "skipped":
        pytest.skip()
    if os.environ["LAST"] == "printed":
        print_findings(["merge-conflict"])
"""


def run_suite(folder, last, *args):
    (folder / "pytest.ini").write_text("[pytest]\ntestpaths = test_small.py\n")
    (folder / "test_small.py").write_text(SUITE)
    env = {"PYTHONPATH": f"{PROJECT}{os.pathsep}{PROJECT / 'src'}", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "LAST": last}
    command = [sys.executable, "-m", "pytest", "-p", "xdist", "-p", "tests.support.seen_findings", *args]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


@pytest.mark.parametrize("args", [(), ("-n", "2")], ids=["one process", "workers"])
def test_a_whole_run_fails_and_names_the_id_that_was_never_printed(tmp_path, args):
    done = run_suite(tmp_path, "silent", *args)
    assert (done.returncode, "merge-conflict" in done.stdout.splitlines()) == (1, True), done.stdout


@pytest.mark.parametrize(
    ("last", "args"),
    [("printed", ("-n", "2")), ("skipped", ()), ("silent", ("test_small.py",)), ("silent", ("-n", "1", "-k", "but"))],
    ids=["every id is printed", "a skip", "a named file", "a worker deselects"],
)
def test_a_complete_or_a_partial_run_passes(tmp_path, last, args):
    done = run_suite(tmp_path, last, *args)
    assert (done.returncode, "merge-conflict" in done.stdout) == (0, False), done.stdout


@pytest.mark.parametrize(("id", "outcome"), [("merge-conflict", "note"), ("never-declared", "blocked")])
def test_a_finding_that_differs_from_the_catalogue_fails_its_test(id, outcome):
    with pytest.raises(AssertionError, match="catalogue"):
        Answer(0, {"findings": [{"id": id, "outcome": outcome}]})
