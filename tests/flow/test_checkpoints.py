from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.flows import feature
from tests.support.repo import profile
from tests.support.shop import CART, DISCOUNT_TEST, HONEST, IDLE_TEST, TESTS, WITH_DISCOUNT
from thin_kernel.records.log import MAX_CHARACTERS, Cycle, TaskLog, as_body
from thin_kernel.results.flow import Checkpoint
from thin_kernel.results.review import ReviewVerdict
from thin_kernel.tdd import runaways

pytestmark = pytest.mark.usefixtures("red_and_green_only")

TAX_TEST = "\n\ndef test_tax():\n    from cart import tax\n\n    assert tax(100) == 20\n"
TAX = "\n\ndef tax(amount):\n    return amount // 5\n"


@pytest.fixture
def worktree(flows, flow, hosted):
    """Of a Task with two criteria. Commands run in it."""
    task = flows.must("task create", "Price large orders", "-c", "They cost less", "-c", "They are taxed")["task"]
    hosted.repo = flows.start(task)
    return hosted.repo


def test_each_criterion_needs_a_cycle_and_the_submit_runs_the_regression(flows, worktree, github):
    worktree.write({"tests/test_cart.py": TESTS + DISCOUNT_TEST})
    assert flows.run("tdd green").finding_ids == ["checkpoint-no-red"]
    assert flows.run("tdd red").finding_ids == ["usage"]
    before = worktree.git("status", "--porcelain")
    red = flows.must("tdd red", "-c", 1)
    assert (red["kind"], red["exit_code"], red["cycle"], worktree.git("status", "--porcelain")) == (
        "assertion",
        1,
        1,
        before,
    )
    assert flows.run("tdd green").finding_ids == ["tdd-failing"]
    worktree.write({"cart.py": WITH_DISCOUNT})
    flows.must("tdd green")
    flows.must("tdd regression")
    assert "earlier cycles" in flows.run("tdd red", "-c", 2).finding("checkpoint-not-red")["message"]

    worktree.commit(
        "feat: price large orders",
        {"cart.py": WITH_DISCOUNT + TAX, "tests/test_cart.py": TESTS + DISCOUNT_TEST + TAX_TEST},
    )
    assert flows.run("task submit").finding_ids == ["task-uncovered"]
    assert flows.run("submit").finding_ids == ["task-branch"]
    assert (len(github.pulls), github.bare.git("branch", "--list", "feat/*")) == (1, "")

    flows.must("tdd green")
    worktree.commit("docs: note it", {"NOTES.md": "Taxed.\n"})
    worktree.write({"rates.py": "RATE = 5\n"})
    assert "rates.py" in flows.run("task submit").finding("task-no-regression")["message"]
    worktree.write({"rates.py": None})
    issue = github.issues[red["task"]]
    github.edit_issue(issue, body=issue.body.replace("[ ]", "[x]"))
    assert f"Closes #{issue.number}" in github.pulls[flows.must("task submit")["pull_request"]].body
    assert [flows.must("tdd status")[name] for name in ("cycles", "regression")] == [[1, 2], True]
    [comment] = issue.comments
    assert f"| red | 1 | 1 | `{red['command']}` | 1 | assertion | `{red['tree'][:12]}` | pass |" in comment["body"]


def test_code_written_first_is_not_stuck_and_one_cycle_covers_several_criteria(flows, worktree):
    worktree.commit("feat: discount", HONEST)
    flows.must("tdd red", "-c", 1, "-c", 2)
    flows.must("tdd green")
    assert flows.must("tdd status")["cycles"] == [1, 1]


@pytest.mark.parametrize(
    "files",
    [
        {"cart.py": WITH_DISCOUNT},
        {"tests/test_cart.py": TESTS + IDLE_TEST},
        {"tests/test_cart.py": TESTS + "\ndef test_discount(:\n"},
        {"tests/test_cart.py": "import left_pad\n" + TESTS + IDLE_TEST, "requirements.txt": "left-pad>=1\n"}
        | profile(setup_command="true"),
    ],
    ids=["no test", "a test that passes", "a syntax error", "a package that is not installed"],
)
def test_red_must_fail_for_missing_behaviour(flows, worktree, files):
    worktree.write(files)
    assert flows.run("tdd red", "-c", 1).finding_ids == ["checkpoint-not-red"]
    assert flows.run("tdd green").finding_ids == ["checkpoint-no-red"]


def test_a_module_that_is_still_to_be_written_is_red(flows, worktree):
    code, tests = feature("coupons")
    worktree.write(tests)
    assert flows.must("tdd red", "-c", 1)["kind"] == "missing"
    worktree.write(code)
    flows.must("tdd green")
    assert flows.run("tdd red", "-c", 2).finding_ids == ["checkpoint-not-red"]


def test_green_wants_the_same_bytes_and_the_same_tests(flows, worktree):
    worktree.write({"tests/test_cart.py": TESTS + DISCOUNT_TEST})
    flows.must("tdd red", "-c", 1)
    worktree.write({"tests/test_cart.py": TESTS + DISCOUNT_TEST.replace("180", "200")})
    assert flows.run("tdd green").finding_ids == ["checkpoint-tests-changed"]
    skips = "import pytest\n" + CART.replace(
        "    return", "    if sum(prices) > 99:\n        pytest.skip()\n    return"
    )
    worktree.write({"tests/test_cart.py": TESTS + DISCOUNT_TEST, "cart.py": skips})
    assert flows.run("tdd green").finding_ids == ["tdd-failing"]
    assert flows.must("tdd status")["cycles"] == [None, None]


def test_a_regression_that_fails_is_no_evidence(flows, worktree):
    worktree.write({"cart.py": "def total(prices):\n    return 0\n"})
    assert flows.run("tdd regression").finding_ids == ["tdd-failing"]
    assert flows.must("tdd status")["regression"] is False


def test_two_checkpoints_at_once_lose_no_row(flows, worktree, hosted):
    worktree.write(HONEST)
    hosted.as_processes()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda arguments: flows.must(*arguments), [("tdd red", "-c", 1), ("tdd regression",)]))
    assert sorted(row["phase"] for row in flows.must("tdd status")["log"]) == ["red", "regression"]


def test_a_row_that_another_machine_wrote_over_is_written_again(flows, worktree, github):
    comment = github.issues[3].comments[0]
    old = comment["body"]
    github.before["PATCH", str(comment["id"])] = lambda: github.before.update(
        {("GET", "3/comments"): lambda: comment.update(body=old)}
    )
    flows.must("tdd regression")
    assert len(flows.must("tdd status")["log"]) == 1


def test_the_log_stays_within_githubs_limit_and_keeps_what_is_covered():
    row = Checkpoint(phase="red", criteria=[1], command="\u65e5|" * 100, exit_code=1, tree="a" * 40, status="pass")
    cycles = [
        Cycle(
            number=n,
            criteria=[f"{n:08}"],
            tests="b" * 16,
            code="e" * 12,
            seen=["c" * 6] * 40,
            red=["f" * 6] * 5,
            green=True,
        )
        for n in range(51)
    ]
    review = ReviewVerdict(head="d" * 40, specification="block", quality="block", notes="\U0001f600" * 1000)
    body = as_body(TaskLog(checkpoints=[row] * 100, cycles=cycles, review=review, proved={"a.py": ["t" * 96] * 83}))
    kept = TaskLog.read(body)
    assert len(body) <= MAX_CHARACTERS
    assert (kept.cycles, len(kept.checkpoints) + kept.dropped) == (cycles, 100)


def test_a_cycle_whose_test_shows_nothing_or_is_gone_covers_nothing(flows, worktree):
    tests = TESTS.replace("import total", "import tax, total") + "\n\ndef test_tax():\n    assert tax(100) == 20\n"
    worktree.commit("feat: tax", {"cart.py": CART + TAX, "tests/test_cart.py": tests})
    for command in (("tdd red", "-c", 2), ("tdd green",)):
        flows.must(*command)
    worktree.write({"tests/test_cart.py": tests + IDLE_TEST})
    flows.must("tdd red", "-c", 1)
    assert flows.run("tdd green").finding_ids == ["checkpoint-not-red"], "the file's import hid that it passes"
    worktree.git("checkout", ".")
    worktree.write(feature("coupons")[0] | feature("coupons")[1])
    for command in (("tdd red", "-c", 1), ("tdd green",)):
        flows.must(*command)
    worktree.git("clean", "--force")
    flows.must("tdd regression")
    assert flows.run("task submit").finding_ids == ["task-uncovered"]


def test_a_test_that_never_ends_on_the_baseline_is_red(flows, worktree, monkeypatch):
    monkeypatch.setattr(runaways, "SPARE_SECONDS", 1.0)
    waits = "\n\ndef test_discount():\n    while total([150, 50]) != 180:\n        __import__('time').sleep(0.1)\n"
    worktree.write({"tests/test_cart.py": TESTS + waits})
    assert flows.must("tdd red", "-c", 1)["red"] == [{"id": "tests/test_cart.py::test_discount", "kind": "exception"}]
    worktree.write({"cart.py": WITH_DISCOUNT})
    assert flows.run("tdd green").outcome == "pass"
