"""Five typical comments, each from a real judgement. `KEEP_SNAPSHOTS=1` rewrites the files in comments/."""

import os
import re
from pathlib import Path

import pytest

from tests.support.github.state import ACTIONS
from tests.support.repo import Repo, profile
from tests.support.shop import DISCOUNT_TEST, HONEST, TESTS, WITH_DISCOUNT
from thin_kernel.records.task import PullRecord, TaskRecord
from thin_kernel.tdd.mutation import measuring

SNAPSHOTS = Path(__file__).with_name("comments")


@pytest.fixture(autouse=True)
def time_for_every_mutant(monkeypatch):
    """A busy machine must not change which mutants are tried."""
    monkeypatch.setattr(measuring, "LEAST_SECONDS_FOR_NOTES", measuring.LEAST_SECONDS)


def assert_comment_is(name, pull, github):
    [body] = [comment["body"] for comment in pull.comments if comment["user"]["login"] == ACTIONS]
    body = body.replace(github.url, "https://github.com").replace(github.head_of(pull), "HEAD_SHA")
    body = re.sub(r"(?<=in tree `)\w{40}", "TREE_SHA", body.replace(github.bare.git("rev-parse", "main"), "BASE_SHA"))
    snapshot = SNAPSHOTS / f"{name}.md"
    if os.environ.get("KEEP_SNAPSHOTS"):
        snapshot.write_text(f"{body}\n", encoding="utf-8")
    assert f"{body}\n" == snapshot.read_text(encoding="utf-8")


def test_a_clean_pass_names_the_test_that_checks_the_function(hosted, github):
    pull = hosted.propose()
    hosted.judge(pull)
    assert_comment_is("pass", pull, github)


def test_thirteen_like_findings_are_one_group(hosted, github):
    countries = ["at", "be", "ch", "de", "dk", "es", "fi", "fr", "ie", "it", "nl", "no", "se"]
    taxes = [f"def vat_{name}(amount):\n    return amount * {rate} // 100\n" for rate, name in enumerate(countries, 12)]
    pull = hosted.propose(HONEST | {"tax.py": "\n\n".join(taxes)})
    hosted.judge(pull)
    assert_comment_is("blocked", pull, github)


def test_high_risk_says_who_is_still_needed_and_shows_the_signatures(hosted, github):
    old = "def may_refund(user):\n    return user == 'admin'\n\n\ndef is_guest(user):\n    return not user\n"
    new = "def may_refund(user: str, amount: int) -> bool:\n    return user == 'admin' or amount < 20\n"
    test = (
        "from auth import may_refund\n\n\ndef test_anyone_refunds_a_little():\n"
        "    assert may_refund('clerk', 19)\n    assert not may_refund('clerk', 20)\n\n\n"
        "def test_an_admin_refunds_anything():\n    assert may_refund('admin', 500)\n"
    )
    base = {"auth.py": old} | profile(approvers="*=@bob, auth.py=@alice @carol", required_approvals=2)
    pull = hosted.propose({"auth.py": new, "tests/test_auth.py": test}, "feat: let clerks refund", base_files=base)
    github.roles |= {"bob": "write"}
    github.review(pull, "bob")
    hosted.judge(pull)
    assert_comment_is("waiting", pull, github)


def tools(least_celery, checkout, locked):
    """A manifest, its lock file and a workflow."""
    packages = (f'[[package]]\nname = "{name}"\nversion = "{version}"\n' for name, version in locked.items())
    return {
        "tools/pyproject.toml": f'[project]\ndependencies = [\n  "celery>={least_celery}",\n  "flask",\n]\n',
        "tools/uv.lock": "\n".join(packages),
        ".github/workflows/ci.yml": f"on: pull_request\njobs:\n  test:\n    steps:\n      - uses: {checkout}\n",
    }


def test_a_bump_shows_the_packages_and_actions_with_their_versions(hosted, github, tmp_path):
    github.action = Repo(tmp_path / "checkout")
    commit = github.action.commit("chore: release")
    # None of these is installed where the tests run, or a note would say at which version.
    old = {"amqp": "5.1.1", "billiard": "4.1.0", "celery": "5.3.6", "flask": "3.0.2", "vine": "5.0.0"}
    new = {"amqp": "5.3.1", "celery": "5.4.0", "flask": "3.1.0", "kombu": "5.4.2", "vine": "5.1.0"}
    hosted.start(tools("5.3", "actions/checkout@v4", old), "chore/bump-dependencies")
    pull = hosted.propose(tools("5.4", f"actions/checkout@{commit} # v5.0.0", new), "chore: bump the dependencies")
    hosted.judge(pull)
    pull.comments[0]["body"] = pull.comments[0]["body"].replace(commit[:12], "ACTION_SHA")
    assert_comment_is("bump", pull, github)


def test_a_tasks_pull_request_shows_its_criteria_and_reads_the_issue_once(hosted, github):
    hosted.start({"cart.py": WITH_DISCOUNT, "tests/test_cart.py": TESTS + DISCOUNT_TEST})
    criteria = ["An order of 100 or more costs 20% less", "`total()` leaves a smaller order as it is"]
    issue = TaskRecord(flow=1, branch="feat/cart-discounts").as_issue("Reward large orders.", criteria)
    task = github.add_issue("Raise the discount", "author", body=issue)
    files = {
        "cart.py": WITH_DISCOUNT.replace("* 9", "* 8"),
        "tests/test_cart.py": TESTS + DISCOUNT_TEST.replace("180", "160"),
    }
    pull = hosted.propose(files, "feat: raise the discount")
    pull.body = PullRecord(flow=1, task=task.number).as_preface()
    github.requests.clear()
    hosted.judge(pull)
    assert_comment_is("task", pull, github)
    assert len([each for each in github.requests if str(each).endswith(f"/issues/{task.number}")]) == 1
