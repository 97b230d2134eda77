"""Five typical comments, each from a real judgement. `KEEP_SNAPSHOTS=1` rewrites the files in comments/."""

import os
import re
from pathlib import Path

from tests.support.github.state import ACTIONS
from tests.support.repo import profile
from tests.support.shop import DISCOUNT_TEST, HONEST, TESTS, WITH_DISCOUNT
from thin_kernel.records.task import PullRecord, TaskRecord

SNAPSHOTS = Path(__file__).with_name("comments")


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
    github.review(pull, "bob")
    hosted.judge(pull)
    assert_comment_is("waiting", pull, github)


def bump(requests, checkout, comment, **locked):
    packages = (f'[[package]]\nname = "{name}"\nversion = "{version}"\n' for name, version in locked.items())
    return {
        "tools/pyproject.toml": f'[project]\nname = "tools"\ndependencies = [\n  "requests>={requests}",\n  "rich",\n]\n',
        "tools/uv.lock": "\n".join(packages),
        ".github/workflows/ci.yml": (
            "on: pull_request\npermissions:\n  contents: read\njobs:\n  test:\n    runs-on: ubuntu-latest\n"
            f"    steps:\n      - uses: actions/checkout@{checkout} # {comment}\n      - run: python -m pytest\n"
        ),
    }


def test_a_bump_shows_the_packages_and_actions_with_their_versions(hosted, github):
    old = {"certifi": "2024.2.2", "chardet": "5.2.0", "idna": "3.6", "requests": "2.31.0", "rich": "13.7.0"}
    new = {"certifi": "2025.1.31", "idna": "3.10", "requests": "2.32.3", "rich": "13.9.4", "urllib3": "2.3.0"}
    hosted.start(bump("2.31", "b4ffde65f46336ab88eb53be808477a3936bae11", "v4.1.1", **old), "chore/bump-dependencies")
    files = bump("2.32", "11bd71901bbe5b1630ceea73d27597364c9af683", "v4.2.2", **new)
    pull = hosted.propose(files, "chore: bump the dependencies")
    hosted.judge(pull)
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
