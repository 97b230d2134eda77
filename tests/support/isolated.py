"""Tests that each run in a pytest of their own: loopback only, a cleared environment and a fresh HOME."""

import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.once import FOLDER_VARIABLE, run_folder
from tests.support.tools import PROJECT, lacking, need, node_package
from tests.support.wheels import wheelhouse

INSIDE = "IN_LOOPBACK_NAMESPACE"


class Isolated(pytest.Item):
    def runtest(self):
        tools = [str(Path(need(program)).parent) for program in ("act", "git", "ip", "node", "unshare")]
        if subprocess.run(["unshare", "-rn", "true"], capture_output=True).returncode:
            lacking("this machine does not allow `unshare -rn`")
        wheelhouse()
        node_package("@octokit/openapi")
        with tempfile.TemporaryDirectory() as home:
            path = ":".join([str(Path(sys.executable).parent), *tools, "/usr/bin", "/bin"])
            env = {"PATH": path, "HOME": home, "LANG": "C.UTF-8", "CI": os.environ.get("CI", ""), INSIDE: "1"}
            env |= {FOLDER_VARIABLE: str(run_folder()), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
            namespace = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
            test = [sys.executable, "-m", "pytest", "-qrs", "-pno:cacheprovider", f"--basetemp={home}/tmp", self.nodeid]
            done = subprocess.run([*namespace, *test], cwd=PROJECT, env=env, capture_output=True, text=True)
        if done.returncode:
            pytest.fail(done.stdout + done.stderr, pytrace=False)
        if "1 passed" not in done.stdout:
            pytest.skip(done.stdout)

    def reportinfo(self):
        return self.path, 0, self.name


def isolate(collector, made):
    """Those with the mark `isolated`, or that use act."""
    if INSIDE in os.environ or not isinstance(made, list):
        return made
    return [
        _isolated(collector, test)
        if isinstance(test, pytest.Function)
        and (test.get_closest_marker("isolated") or "actions" in test.fixturenames or "workflows" in test.path.parts)
        else test
        for test in made
    ]


def _isolated(collector, test):
    item = Isolated.from_parent(collector, name=test.name)
    if test.get_closest_marker("thorough"):
        item.add_marker("thorough")
    return item


def assert_loopback_only():
    assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == []
