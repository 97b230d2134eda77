import json
import os
import signal
import subprocess
import time

import psutil
import pytest

from tests.support.repo import COMMAND, kernel, profile
from tests.support.shop import HONEST, SHOP
from thin_kernel import process
from thin_kernel.tdd.runners import interface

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


def test_a_folder_that_is_not_a_repository(tmp_path):
    verdict = kernel("check", tmp_path)
    assert (verdict.outcome, verdict.finding_ids) == ("error", ["not-a-repository"])
    assert [verdict[field] for field in ("base", "head", "risk", "tdd")] == [None] * 4


@pytest.mark.parametrize("flag", ["--base", "--head"])
@pytest.mark.parametrize("ref", ["nowhere", "--output=x"])
def test_an_unknown_ref(shop, flag, ref):
    assert kernel("check", shop, f"{flag}={ref}").finding_ids == ["unknown-ref"]


def test_no_merge_base(shop):
    shop.git("switch", "--quiet", "--orphan", "feat/other-root")
    shop.commit("chore: start again")
    assert kernel("check", shop).finding_ids == ["no-merge-base"]


@pytest.mark.parametrize("words", [["check", "--only", "all"], ["check", "--nope"], ["slug"], ["replay", "-n", "0"]])
def test_a_usage_error_is_json_too(words):
    verdict = kernel(words[0], None, *words[1:])
    assert (verdict["schema"], verdict.outcome, verdict.finding_ids) == (1, "error", ["usage"])


def test_a_missing_runner_shows_its_output_and_names_the_key(repo):
    repo.start(SHOP | profile(test_command="no-such-runner")).commit("feat: add discounts", HONEST)
    finding = kernel("check", repo).finding("tdd-inconclusive")
    assert "not installed" in finding["message"]
    assert "no-such-runner" in finding["output"]
    assert "`test command`" in finding["next"]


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
    assert (child.returncode, json.loads(stdout)["findings"][0]["id"]) == (2, "interrupted")
    assert b"kernel: GREEN" in stderr
    assert b"Traceback" not in stderr
    assert (survivors(pids), repo.state(), list((tmp_path / "tmp").glob("thin-kernel-*"))) == ([], before, [])


def test_a_command_that_keeps_starting_daemons_leaves_none(tmp_path):
    pids = tmp_path / "pids"
    with process.Supervisor() as supervisor:
        forks = f"for _ in {{1..300}}; do setsid sleep 60 & echo $! >> {pids}; done"
        supervisor.run(f"({forks}) & sleep 0.1", cwd=tmp_path, env=os.environ, timeout=30)
    assert survivors(pids) == []


@pytest.mark.parametrize("command", ["yes", "head -c 2000000 /dev/zero > {report}"])
def test_output_and_reports_past_their_limits_are_refused(repo, monkeypatch, command):
    monkeypatch.setattr(process, "MAX_OUTPUT_BYTES", 2**20)
    monkeypatch.setattr(interface, "MAX_REPORT_BYTES", 2**20)
    repo.start(SHOP | profile(test_command=command)).commit("feat: add discounts", HONEST)
    assert "limit of" in kernel("check", repo).finding("tdd-inconclusive")["message"]


def test_project_code_sees_neither_the_token_nor_the_command_files(repo, tmp_path, monkeypatch):
    secrets = {"GH_TOKEN": "token-one-1234", "COPY": "x token-one-1234", "GITHUB_ENV": "/env", "ACTIONS_X": "token-two"}
    for name, value in (secrets | {"DATABASE_URL": "kept"}).items():
        monkeypatch.setenv(name, value)
    dump = f"env >> {tmp_path}/seen"
    repo.start(SHOP | profile(setup_command=dump, test_command=f"{dump}; pytest")).commit("feat: discounts", HONEST)
    assert kernel("check", repo).result == "proven"
    names = {line.partition("=")[0] for line in (tmp_path / "seen").read_text().splitlines()}
    assert names & {*secrets, "DATABASE_URL"} == {"DATABASE_URL"}
