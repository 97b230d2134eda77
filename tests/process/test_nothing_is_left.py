"""However a run ends, its processes and its trees go with it."""

import json
import os
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager

import psutil
import pytest

from tests.support.repo import COMMAND, Answer, kernel, profile
from tests.support.shop import HONEST, SHOP
from thin_kernel.process import family, scratch, supervisor

AMPLE = supervisor.Limits(seconds=30, memory=2**32)
HANGS = """
import pathlib, subprocess, time

def test_hangs():
    daemon = subprocess.run("setsid sleep 600 >/dev/null 2>&1 & echo $!", shell=True, capture_output=True, text=True)
    child = subprocess.Popen(["sleep", "600"])
    with open(PIDS, "a") as file:
        file.write(f"{daemon.stdout.strip()} {child.pid} ")
    time.sleep(600)
"""


def hang(repo, tmp_path, **settings):
    pids = tmp_path / "pids"
    repo.start(SHOP | profile(**settings))
    repo.commit("feat: add discounts", HONEST | {"tests/test_hang.py": HANGS.replace("PIDS", repr(str(pids)))})
    return pids


def survivors(pids):
    started = [int(pid) for pid in pids.read_text().split()]
    assert started
    alive = psutil.wait_procs([psutil.Process(pid) for pid in started if psutil.pid_exists(pid)], timeout=2)[1]
    return [each for each in alive if each.status() != psutil.STATUS_ZOMBIE]


def test_a_hung_test_is_killed_with_all_that_it_started(repo, tmp_path):
    pids = hang(repo, tmp_path, test_timeout=5)
    assert "`test timeout`" in kernel("check", repo).finding("tdd-inconclusive")["next"]
    assert survivors(pids) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_nothing_behind(repo, tmp_path, number):
    pids = hang(repo, tmp_path, test_timeout=60)
    repo.write({"cart.py": "# stashed\n"})
    repo.git("stash", "--quiet")
    repo.write({"staged.py": "\n"})
    repo.git("add", "staged.py")
    before = repo.state()
    (tmp_path / "tmp").mkdir()
    env = {**os.environ, "TMPDIR": str(tmp_path / "tmp")}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "check", "--format", "json"], cwd=repo.path, env=env, **pipes) as child:
        while child.poll() is None and not (pids.exists() and pids.read_text()):
            time.sleep(0.05)
        child.send_signal(number)
        stdout, stderr = child.communicate()
    assert (child.returncode, Answer(child.returncode, json.loads(stdout)).finding_ids) == (2, ["interrupted"])
    assert b"kernel: GREEN" in stderr
    assert b"Traceback" not in stderr
    assert (survivors(pids), repo.state(), list((tmp_path / "tmp").glob("thin-kernel-*"))) == ([], before, [])


def test_a_command_that_keeps_starting_daemons_leaves_none(tmp_path):
    pids = tmp_path / "pids"
    with supervisor.Supervisor() as runs:
        forks = f"for _ in {{1..300}}; do setsid sleep 60 & echo $! >> {pids}; done"
        runs.run(f"({forks}) & sleep 0.1", cwd=tmp_path, env=os.environ, limits=AMPLE)
    assert survivors(pids) == []


@contextmanager
def hanging_check(repo, tmp_path):
    """A `kernel check` in a process of its own, once GREEN and RED both hang."""
    pids = hang(repo, tmp_path, test_timeout=60)
    (tmp_path / "tmp").mkdir()
    env = {**os.environ, "TMPDIR": str(tmp_path / "tmp")}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*COMMAND, "check"], cwd=repo.path, env=env, start_new_session=True, **quiet) as child:
        while child.poll() is None and not (pids.exists() and len(pids.read_text().split()) == 4):
            time.sleep(0.05)
        yield psutil.Process(child.pid), pids


def trees(tmp_path):
    return list((tmp_path / "tmp").glob("thin-kernel-*"))


def watchdog_of(check):
    [watchdog] = [child for child in check.children() if "kernel-watchdog" in child.cmdline()]
    return watchdog


def test_the_tests_of_a_killed_check_end_with_it(repo, tmp_path):
    with hanging_check(repo, tmp_path) as (check, pids):
        watchdog = watchdog_of(check)
        os.killpg(check.pid, signal.SIGKILL)
    while watchdog.is_running() and watchdog.status() != psutil.STATUS_ZOMBIE:
        time.sleep(0.05)
    assert (survivors(pids), trees(tmp_path)) == ([], [])


def test_the_next_run_clears_what_a_killed_check_left(repo, tmp_path, monkeypatch):
    with hanging_check(repo, tmp_path) as (check, pids):
        watchdog_of(check).kill()
        check.kill()
    assert trees(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    repo.commit("test: drop the test that hangs", {"tests/test_hang.py": None})
    assert kernel("check", repo).result == "proven"
    assert (survivors(pids), trees(tmp_path)) == ([], [])


def test_the_folder_of_a_live_run_is_left_alone(tmp_path):
    with scratch.scratch_folder(str(tmp_path)) as folder:
        scratch.clear_abandoned(str(tmp_path))
        assert folder.is_dir()
    assert not folder.exists()


def test_a_command_may_clean_up_before_it_is_killed(tmp_path):
    tidy = "(trap 'rm lock; exit' TERM; touch lock; while sleep 0.05; do :; done) &"
    with supervisor.Supervisor() as runs:
        runs.run(f"{tidy} until [ -e lock ]; do sleep 0.01; done", cwd=tmp_path, env=os.environ, limits=AMPLE)
    assert not (tmp_path / "lock").exists()


def test_a_command_that_ignores_sigterm_is_killed_all_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr(family, "GRACE_SECONDS", 0.1)
    with supervisor.Supervisor() as runs:
        runs.run("trap '' TERM; sleep 600 & echo $! > pids", cwd=tmp_path, env=os.environ, limits=AMPLE)
    assert survivors(tmp_path / "pids") == []


def test_a_process_that_psutil_cannot_read_hides_no_other(tmp_path, monkeypatch):
    """On macOS, psutil raises SystemError for the environment of another user's process."""
    environ = psutil.Process.environ

    def as_on_macos(process):
        if process.pid == os.getpid():
            raise SystemError("returned a result with an exception set")
        return environ(process)

    monkeypatch.setattr(psutil.Process, "environ", as_on_macos)
    with supervisor.Supervisor() as runs:
        runs.run("setsid sleep 600 & echo $! > pids", cwd=tmp_path, env=os.environ, limits=AMPLE)
    assert survivors(tmp_path / "pids") == []
