"""The files that `kernel setup` writes, under act."""

import re

import pytest

from tests.support.act import asked_for
from tests.support.github.merge_queue import QUEUE_RULE
from tests.support.released import released_callers
from tests.support.repo import profile
from tests.support.stacks import UNITTEST

SET_UP = ("setup", "--yes", "--uses", "OWNER/thin-kernel@v1", "--auto-merge")
EVIDENCE = ".github/workflows/kernel-evidence.yml"
HONEST = UNITTEST.change()
RISKY = HONEST | {"auth.py": "ROUNDS = 12\n", "cart.py": f"import auth\n\n\n{HONEST['cart.py']}"}
UNTESTED = {"cart.py": HONEST["cart.py"]}
# The judge cannot see by its names that this test uses the cart.
EXPECTS_NO_DISCOUNT = {
    "tests/test_large.py": """\
import unittest


class Large(unittest.TestCase):
    def test_large(self):
        self.assertEqual(vars(__import__("cart"))["total"](200), 200)
"""
}
GUTTED = """\
name: Kernel evidence
on:
  pull_request:
jobs:
  proof:
    runs-on: ubuntu-latest
    steps:
      - run: echo proven
"""
CI_WITH_A_SERVICE = """\
name: CI
on:
  pull_request:
    types: [labeled]
jobs:
  test:
    runs-on: ubuntu-latest
    services:
      db:
        image: postgres:17
    env:
      DATABASE_URL: postgres://localhost/shop
    steps:
      - run: python -m unittest discover -s tests
"""
WITH_TOOLCHAINS = {
    ".python-version": "3.9.7\n",
    "web/package.json": '{"engines": {"node": "^22"}}',
    "tool/go.mod": "module tool\n\ngo 1.21\n",
    "service/pom.xml": "<project><properties><java.version>17</java.version></properties></project>",
}


@pytest.fixture
def adopt(hosted, github, repo, actions):
    """Puts what set-up writes on main, and begins a branch."""

    def run(files=None, inputs=None):
        hosted.start(UNITTEST.base | (files or {}), "chore/adopt-the-kernel").run(*SET_UP)
        caller = re.sub(r"(?m)^    uses: .*", rf"\g<0>\n    with: {inputs}", repo.read(EVIDENCE))
        repo.commit("chore: adopt the kernel", {EVIDENCE: caller} if inputs else {})
        github.push(repo, "HEAD:main")
        repo.git("switch", "--quiet", "--create", "feat/cart-discounts")

    return run


def submit(hosted, actions, files):
    hosted.repo.commit("feat: add discounts", files)
    pull = hosted.github.pulls[hosted.run("submit", "--auto-merge")["pull_request"]]
    actions.pull_request(pull)
    return pull


def standing(actions, pull):
    """The required status, and whether it has merged. The log shows when a test fails."""
    print(actions.log)
    return actions.github.status_of(pull), bool(pull.merged)


def test_adoption_from_nothing_and_then_low_risk_merges_by_itself(hosted, github, repo, actions):
    hosted.start(UNITTEST.base).run(*SET_UP, "--pr")
    assert hosted.run("setup", "--apply-ruleset", login="admin").finding_ids == ["ruleset-too-early"]
    github.bare.git("update-ref", "refs/heads/main", github.head_of(github.pulls[1]))  # a person merges it
    github.pulls[1].state = "closed"
    assert hosted.run("sync")["updated"]

    pull = submit(hosted, actions, HONEST)
    assert standing(actions, pull) == ("success", True)
    assert github.bare.git("log", "-1", "--format=%s", "main") == "feat: add discounts (#2)"
    assert {run["name"]: run["conclusion"] for run in github.check_runs}["test"] == "success"
    assert hosted.run("setup", "--apply-ruleset", login="admin")["ruleset_applied"]
    assert hosted.run("doctor").outcome == "pass"


def test_evidence_comes_from_the_projects_own_job(hosted, repo, actions, adopt):
    adopt({".github/workflows/ci.yml": CI_WITH_A_SERVICE})
    assert "services" in repo.read(EVIDENCE)
    needs_the_job = "self.assertIn('DATABASE_URL', __import__('os').environ)"
    pull = hosted.propose(UNITTEST.change(UNITTEST.asserts("total", 200, 180), needs_the_job), proven=False)
    actions.pull_request(pull)
    assert standing(actions, pull) == ("success", False)


@pytest.mark.thorough
def test_high_risk_waits_a_push_voids_its_approval_and_a_new_one_merges_it(hosted, github, repo, actions, adopt):
    adopt()
    pull = submit(hosted, actions, RISKY)
    assert standing(actions, pull) == ("pending", False)

    pull.draft = True  # so that it stays open once it is green
    actions.review(pull, "reviewer")
    assert standing(actions, pull) == ("success", False)

    pull.draft = False
    repo.commit("fix: fewer rounds", {"auth.py": "ROUNDS = 1\n"})
    github.push(repo, pull.branch)
    actions.pull_request(pull, "synchronize")
    assert standing(actions, pull) == ("pending", False)
    assert "stale" in pull.comments[0]["body"]

    actions.review(pull, "reviewer")
    assert standing(actions, pull) == ("success", True)
    assert len(pull.comments) == 1


def test_editing_the_profile_gains_nothing_and_a_persons_comment_waives_the_test(hosted, github, actions, adopt):
    adopt(WITH_TOOLCHAINS, inputs="{node-version: '18'}")
    pull = hosted.propose(UNTESTED | profile(tdd_default_mode="bypass"), proven=False, labels=["kernel:auto-merge"])
    actions.pull_request(pull)
    assert standing(actions, pull) == ("failure", False)
    assert asked_for(actions.log.partition("== .github/workflows/tests.yml")[0]) == [
        *("for Python 3.9.7", "for Python 3.9", "for Node 18", "for Go >=1.21.0", "for Java 17"),
        *("to cache ~/.npm/_cacache", "to cache ~/go/pkg/mod/cache/download"),
    ]
    actions.comment(pull, "reviewer", f"/kernel waive {github.head_of(pull)} no till here")
    assert standing(actions, pull) == ("pending", False)
    assert "risk-policy" in pull.comments[0]["body"]


def test_gutting_the_workflows_leaves_no_evidence_which_is_refused_even_when_approved(
    hosted, github, repo, actions, adopt
):
    adopt()
    files = UNTESTED | {EVIDENCE: GUTTED, ".github/workflows/kernel-judge.yml": None}
    pull = hosted.propose(files, proven=False, labels=["kernel:auto-merge"])
    github.review(pull, "reviewer")
    actions.pull_request(pull)
    assert standing(actions, pull) == ("error", False)
    assert "evidence-missing" in pull.comments[0]["body"]


def test_an_outsiders_fork_waits_for_an_approval_under_the_released_callers(hosted, github, actions):
    hosted.start(UNITTEST.base | released_callers() | profile(auto_merge="on"))
    pull = hosted.propose(HONEST, proven=False, author="outsider", fork=True, labels=["kernel:auto-merge"])
    actions.pull_request(pull)
    assert standing(actions, pull) == ("pending", False)
    assert "fork-approval" in pull.comments[0]["body"]
    actions.review(pull, "reviewer")
    assert standing(actions, pull) == ("success", False)
    assert hosted.run("merge", pull.number, login="reviewer")["merged"]


def test_a_queue_merges_one_change_and_drops_another_that_breaks_with_it(hosted, github, repo, actions, adopt):
    adopt()
    first = hosted.propose(HONEST)
    repo.git("switch", "--quiet", "--create", "test/large-orders", "chore/adopt-the-kernel")
    second = hosted.propose(EXPECTS_NO_DISCOUNT, "test: cover large orders")
    github.rules.append(QUEUE_RULE)
    github.require("kernel/main")
    for pull in (first, second):
        hosted.judge(pull)
        assert hosted.run("merge", pull.number)["queued"]
    for entry in list(github.queue):
        actions.merge_group(entry)
    assert (bool(first.merged), bool(second.merged), github.queue) == (True, False, [])
    assert "The group's suite ended in failure" in github.statuses[entry.group][-1]["description"]


def test_an_automatic_merge_that_breaks_the_default_branch_opens_a_corrective_flow(
    hosted, github, repo, actions, adopt
):
    adopt()
    pull = hosted.propose(HONEST, labels=["kernel:auto-merge"])
    repo.git("switch", "--quiet", "chore/adopt-the-kernel")
    repo.commit("test: cover large orders", EXPECTS_NO_DISCOUNT)
    github.push(repo, "HEAD:main")
    actions.comment(pull, "author", "/kernel")
    assert standing(actions, pull) == ("success", True)
    [flow] = github.issues.values()
    assert (flow.labels, pull.merged in flow.body, "test_large" in flow.body) == (["kernel:flow"], True, True)
