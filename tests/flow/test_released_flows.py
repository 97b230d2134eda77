"""A Flow that the release 963727a began can be finished."""

import json

import pytest

from tests.support.flows import feature
from tests.support.tools import PROJECT

pytestmark = pytest.mark.usefixtures("red_and_green_only")

# What it wrote for a Flow whose first Task has merged, and whose second has been through RED.
STORED = json.loads((PROJECT / "tests/released/flow-1.json").read_text())


def test_its_records_lead_to_the_end_and_its_recorded_tests_are_run(flows, flow, github, repo):
    first = flows.task("Accept coupons")
    second = flows.task("Charge taxes", "--after", first)
    github.merge(github.open_pull(flows.develop(first, "coupons")))
    worktree = flows.start(second)
    for number, stored in STORED.items():
        issue = github.issues[int(number)]
        issue.body = stored["body"]
        for comment, body in zip(issue.comments, stored["comments"], strict=True):
            comment["body"] = body

    worktree.commit("feat: charge taxes", feature("taxes")[0] | feature("taxes")[1])
    flows.must("tdd green", "--task", second)
    flows.review(second, flows.submit(second, proven=True))
    flows.must("task merge", second)
    flows.catch_up()
    [criterion] = flows.must("flow complete", "--holds", "1: it cost less", role="goal-verify")["criteria"]
    assert [(test["name"], test["state"]) for test in criterion["tests"]] == [
        ("tests/test_coupons.py::test_rate", "passed"),
        ("tests/test_taxes.py::test_rate", "passed"),
    ]
    assert github.issues[flow].state_reason == "completed"
