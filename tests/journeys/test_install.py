"""Each way to get the kernel ends in a working `kernel demo`, outside the checkout."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.installed import install, run
from tests.support.tools import PROJECT
from tests.support.wheels import offline


def demo_verdicts(command, cwd, **variables):
    answer = json.loads(run(command, "demo", "--format", "json", cwd=cwd, **variables))
    return [verdict["outcome"] for verdict in answer["verdicts"]]


@pytest.mark.parametrize("source", [pytest.param("wheel", marks=pytest.mark.thorough), "git"])
def test_an_installed_kernel_runs_the_demo(tmp_path, source):
    install(tmp_path, source)
    assert demo_verdicts(tmp_path / "env/bin/kernel", tmp_path) == ["pass", "blocked", "waiting"]
    assert run(tmp_path / "env/bin/thin-kernel", "--version", cwd=tmp_path).startswith("thin-kernel ")


def test_the_launcher_needs_only_python_and_git_and_ignores_the_callers_modules(tmp_path):
    (tmp_path / "click.py").write_text("raise SystemExit('the wrong click')")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python3").symlink_to(os.path.realpath(sys.executable))
    variables = {"PATH": f"{tmp_path}/bin:/usr/bin:/bin", "PYTHONPATH": str(tmp_path), "PIP_REQUIRE_VIRTUALENV": "1"}
    variables |= {**offline(), "XDG_CACHE_HOME": str(tmp_path / "a cache")}
    env = {**os.environ, **variables}
    both = [subprocess.Popen([PROJECT / "scripts/kernel", "--version"], cwd=tmp_path, env=env) for _ in range(2)]
    assert [launcher.wait() for launcher in both] == [0, 0]
    assert demo_verdicts(PROJECT / "scripts/kernel", tmp_path, **variables) == ["pass", "blocked", "waiting"]


def test_a_launcher_cache_that_is_partly_deleted_is_built_again(tmp_path):
    env = {**os.environ, **offline(), "KERNEL_CACHE": str(tmp_path)}

    def launch(**variables):
        command = [PROJECT / "scripts/kernel", "--version"]
        return subprocess.run(command, env=env | variables, capture_output=True, text=True)

    launch()
    assert launch().stderr == ""
    next(tmp_path.glob("thin-kernel/*/lib/*/site-packages/click/core.py")).unlink()
    assert launch().returncode == 0
    next(tmp_path.glob("thin-kernel/*/pyvenv.cfg")).unlink()
    without_wheels = launch(PIP_FIND_LINKS=str(tmp_path))
    assert (without_wheels.returncode, "Traceback" in without_wheels.stderr) == (2, False)


def test_a_launcher_that_cannot_install_exits_as_an_error(tmp_path):
    env = {**os.environ, "XDG_CACHE_HOME": str(tmp_path), "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)}
    done = subprocess.run([PROJECT / "scripts/kernel", "demo"], env=env, capture_output=True, text=True)
    assert done.returncode == 2
    assert "cannot build its environment" in done.stderr
    assert "Traceback" not in done.stderr
