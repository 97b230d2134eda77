"""Tests that never end, or never stop growing."""

import pytest

from tests.support.repo import kernel, profile
from tests.support.shop import HONEST, SHOP, TESTS
from tests.support.stacks import STACKS
from thin_kernel.process.supervisor import Usage
from thin_kernel.profile import values
from thin_kernel.tdd import progress, runaways
from thin_kernel.tdd.evidence import Run
from thin_kernel.tdd.workspace import Execution

pytestmark = pytest.mark.usefixtures("red_and_green_only")

HOARDS = """
import time

def total(prices):
    hoard = []
    while sum(prices) >= 100 and len(hoard) < 100:
        hoard.append(b"x" * 2**24)
        time.sleep(0.01)
    return sum(prices) * 9 // 10 if hoard else sum(prices)
"""


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(runaways, "SPARE_SECONDS", 1.0)


@pytest.mark.parametrize("name", ["pytest", "unittest", "go", "node-test", "cargo-inline"])
def test_the_fix_of_an_endless_loop_is_proven(name, repo, impatient):
    stack = STACKS[name]
    stack.start(repo, stack.tree([("total", stack.endless)], [stack.small]))
    repo.commit("fix: end the loop", stack.change())
    verdict = kernel("check", repo)
    assert (verdict.result, verdict.finding_ids) == ("proven", [])
    [(id, kind)] = verdict.red.items()
    assert ("discount" in id.lower(), kind) == (True, "exception")


@pytest.mark.thorough
def test_a_runner_that_names_no_running_test_blames_only_the_one_that_hangs(repo, impatient):
    stack = STACKS["jest"]
    stack.start(repo, stack.tree([("total", stack.endless)], [stack.small]))
    cases = [stack.small, ("tiny", stack.asserts("total", 1, 1)), ("discount", stack.asserts("total", 200, 180))]
    repo.commit("fix: end the loop", stack.tree([("total", stack.discounted)], cases))
    assert list(kernel("check", repo).red) == ["src/cart.test.js > discount"]


def test_a_test_that_takes_far_more_memory_on_the_base_is_red(repo, monkeypatch):
    monkeypatch.setattr(runaways, "SPARE_MEMORY", 100 * 2**20)
    repo.start(SHOP | {"cart.py": HOARDS}).commit("fix: end the loop", HONEST)
    assert kernel("check", repo).red == {"tests/test_cart.py::test_discount": "exception"}


def test_a_test_that_outgrows_the_memory_limit_on_head_is_named(repo):
    repo.start(SHOP | profile(test_memory_limit="200 MB"))
    repo.commit("feat: add discounts", HONEST | {"cart.py": HOARDS})
    finding = kernel("check", repo).finding("tdd-inconclusive")
    assert "test_discount" in finding["message"]
    assert "`test memory limit`" in finding["next"]


def test_a_test_that_hangs_on_the_base_only_once_is_not_red(repo, tmp_path, impatient):
    once = f"""
    import os, time

    def total(prices):
        if sum(prices) >= 100 and not os.path.exists({str(tmp_path / "hung")!r}):
            os.mkdir({str(tmp_path / "hung")!r})
            time.sleep(600)
        return sum(prices) * 9 // 10 if sum(prices) >= 100 else sum(prices)
    """
    repo.start(SHOP | {"cart.py": once}).commit("fix: end the loop", HONEST)
    assert kernel("check", repo).finding_ids == ["tdd-red-not-repeated"]


def test_a_runner_with_no_test_to_blame_gets_the_whole_timeout(repo, monkeypatch):
    monkeypatch.setattr(runaways, "SPARE_SECONDS", 0.3)
    script = 'echo 1..1; [ "$(sh total.sh)" = 180 ] && echo ok discount || echo not ok discount\n'
    repo.start({"total.sh": "sleep 1; echo 200\n"} | profile(test_command="sh tests/run.sh"))
    repo.commit("fix: give the discount", {"total.sh": "echo 180\n", "tests/run.sh": script})
    assert kernel("check", repo).red == {"discount": "assertion"}


@pytest.mark.parametrize(
    ("problem", "green", "expected"),
    [
        ("timeout", Usage(seconds=10), True),
        ("timeout", Usage(seconds=800), False),
        ("memory-limit", Usage(memory=100), True),
        ("memory-limit", Usage(memory=950), False),
        ("no-report", Usage(), False),
    ],
)
def test_a_suite_that_is_near_its_limit_on_head_has_not_run_away(problem, green, expected):
    stopped = Execution(Run(tree="", command="", problem=problem), Usage(seconds=900, memory=1000))
    assert runaways.ran_away(stopped, green) is expected


@pytest.mark.parametrize(
    ("typed", "megabytes"), [("4 GB", 4096), ("`512MiB`", 512), ("1.5g", 1536), ("2,048", 2048), ("2 gigabytes", 2048)]
)
def test_a_memory_limit_as_people_type_it(typed, megabytes):
    assert values.megabytes(typed) == megabytes


@pytest.mark.parametrize("typed", ["4", "lots", "-1 GB", "500 kB"])
def test_a_memory_limit_that_cannot_be_meant_is_refused(typed):
    with pytest.raises(ValueError, match="such as 4 GB"):
        values.megabytes(typed)


def test_progress_names_the_set_up_while_it_runs(repo, monkeypatch, capsys):
    monkeypatch.setattr(progress, "FIRST_REMINDER_SECONDS", 0.05)
    repo.start(SHOP | profile(setup_command="sleep 0.3")).commit("test: add one", {"tests/test_more.py": TESTS})
    kernel("check", repo)
    lines = [line for line in capsys.readouterr().err.splitlines() if "fresh tree" not in line]
    end = next(at for at, line in enumerate(lines) if "set-up, `sleep 0.3` (took" in line)
    assert all(line.startswith("kernel: GREEN: set-up") for line in lines[:end])
    assert "s so far)" in lines[end - 1]
    assert lines[end + 1] == "kernel: GREEN: running the whole suite on head"
