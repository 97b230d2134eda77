"""What a judgement costs, and what happens when the hour's requests run out."""

import time

import pytest

from tests.support.github.state import ACTIONS
from tests.support.hosted import JUDGE_RIGHTS, MERGE_RIGHTS, RISKY
from tests.support.repo import profile
from tests.support.shop import HONEST
from thin_kernel.github import limits

pytestmark = pytest.mark.usefixtures("red_and_green_only")

OPT_IN = "kernel:auto-merge"


def wake(hosted, pull, *args, merging=False):
    """Runs the jobs that the end of a CI run starts. Gives the last verdict, and how many requests they all made."""
    github = hosted.github
    run = github.start_pull_run("ci.yml", pull, status="completed", conclusion="success")
    variables = hosted.in_a_workflow(github.run_event(run)) | {"GITHUB_RUN_ID": 7, "GITHUB_EVENT_NAME": "workflow_run"}
    github.requests.clear()
    job = {"login": ACTIONS, "variables": variables}
    [number] = hosted.run("judge", "--step", "--find", **job, pull_requests="read", statuses="write")["pull_requests"]
    verdict = hosted.run("judge", number, "--step", *args, **job, **JUDGE_RIGHTS)
    if merging and verdict.outcome == "pass" and verdict["auto_merge"]:
        verdict = hosted.run("merge", number, "--step", "--auto", **job, **MERGE_RIGHTS)
    return verdict, len([request for request in github.requests if "/blobs/" not in request])


def test_a_judgement_costs_eight_requests_whatever_the_diff_the_labels_and_the_approvals(hosted, github):
    pull = hosted.propose(RISKY | {f"data/{number}.json": "{}" for number in range(3100)})
    for _ in range(3):
        github.start_pull_run("kernel-evidence.yml", pull, status="completed", conclusion="success")
    steps = [lambda: None, lambda: github.review(pull, "reviewer"), lambda: github.review(pull, "admin")]
    for act, outcome in zip([*steps, pull.reviews.clear], ["waiting", "pass", "pass", "waiting"], strict=True):
        act()
        verdict, cost = wake(hosted, pull)
        assert (verdict.outcome, "verdict-unchanged" in verdict.finding_ids) == (outcome, False)
        assert cost <= 8, github.requests


def test_finding_a_forks_pull_request_costs_one_more(hosted, github):
    pull = hosted.propose(author="outsider", fork=True)
    github.review(pull, "reviewer")
    (first, cost), (second, again) = wake(hosted, pull), wake(hosted, pull)
    assert (first.outcome, second.finding_ids) == ("pass", ["verdict-unchanged"])
    assert (cost <= 9, again <= 3) == (True, True)


@pytest.mark.parametrize("labels", [[], [OPT_IN]], ids=["not opted in", "opted in"])
def test_a_wake_that_changes_nothing_costs_three_even_with_auto_merge(hosted, github, labels):
    pull = hosted.propose(base_files=profile(auto_merge="on"), labels=labels)
    github.check_run(github.head_of(pull), "slow tests", None)
    wake(hosted, pull, merging=True)
    posted = len(github.statuses[github.head_of(pull)])
    assert wake(hosted, pull, merging=True)[1] <= 3
    assert (len(github.statuses[github.head_of(pull)]), pull.merged) == (posted, None)
    github.check_runs[-1].update(status="completed", conclusion="failure")
    assert wake(hosted, pull, merging=True)[1] <= 3
    github.check_run(github.head_of(pull), "slow tests", "success")
    assert wake(hosted, pull, merging=True)[0]["merged"] is bool(labels)


def test_a_check_that_is_not_required_does_not_hold_auto_merge_at_a_glance(hosted, github):
    pull = hosted.propose(base_files=profile(auto_merge="on"), labels=[OPT_IN])
    github.require("kernel/main", "tests")
    github.check_run(github.head_of(pull), "tests", "success")
    github.check_run(github.head_of(pull), "benchmarks", None)
    assert wake(hosted, pull, merging=True)[0]["merged"]


def _forge(hosted, pull):
    ours = hosted.github.statuses[hosted.github.head_of(pull)]
    ours.append(ours[-1] | {"creator": {"login": "author", "type": "User"}})


@pytest.mark.parametrize(
    ("happening", "outcome"),
    [
        (lambda hosted, pull: hosted.github.label(pull, "risk:high", "reviewer"), "waiting"),
        (lambda hosted, pull: hosted.advance_main(HONEST), "blocked"),
        (lambda hosted, pull: hosted.github.runs[0].update(run_attempt=2, conclusion="failure"), "error"),
        (lambda hosted, pull: hosted.github.comment(pull, "author", "/kernel"), "pass"),
        (_forge, "pass"),
    ],
    ids=["a label", "the base", "the evidence", "a command", "another's status"],
)
def test_a_wake_judges_again_after_anything_that_counts(hosted, happening, outcome):
    pull = hosted.propose()
    wake(hosted, pull)
    happening(hosted, pull)
    verdict, _ = wake(hosted, pull)
    assert (verdict.outcome, "verdict-unchanged" in verdict.finding_ids) == (outcome, False)


def test_evidence_is_found_behind_a_page_of_other_runs_artifacts(hosted, github):
    pull = hosted.propose()
    github.start_pull_run("kernel-evidence.yml", pull, status="completed", conclusion="success")
    for _ in range(100):
        github.upload(
            github.start_run("kernel-evidence.yml", "pull_request", "0" * 40, "other"), "kernel-evidence-1", b""
        )
    assert hosted.judge(pull).outcome == "pass"


def test_a_dismissal_on_the_second_page_of_reviews_counts(hosted, github):
    pull = hosted.propose(RISKY)
    github.review(pull, "reviewer")
    pull.reviews += [github.review(pull, "outsider", "COMMENTED")] * 100
    github.review(pull, "reviewer", "DISMISSED")
    assert hosted.judge(pull).outcome == "waiting"


@pytest.mark.parametrize("limit", ["requests_left", "points_left"])
def test_near_the_limit_an_old_success_turns_pending(hosted, github, limit):
    pull = hosted.propose()
    wake(hosted, pull)
    github.label(pull, "risk:high", "reviewer")
    setattr(github, limit, limits.RESERVE - 1)
    verdict, _ = wake(hosted, pull)
    assert (verdict.finding_ids, github.status_of(pull)) == (["github-rate-limited"], "pending")


def test_the_judge_waits_for_the_next_hours_requests(hosted, github, monkeypatch):
    def an_hour_passes(seconds):
        waits.append((round(seconds / 60), github.status_of(pull)))
        github.reset = int(time.time())

    pull, waits = hosted.propose(), []
    github.requests_left, github.reset = 5, int(time.time()) + 1800
    monkeypatch.setattr("thin_kernel.pulls.waking.sleep", an_hour_passes)
    verdict, _ = wake(hosted, pull, "--wait")
    assert (waits, verdict.outcome, github.status_of(pull)) == ([(30, "pending")], "pass", "success")
