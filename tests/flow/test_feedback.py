"""What holds a Task's pull request back, and how its agent hears of it."""

import pytest

from tests.support.flows import BLOCKS
from tests.support.repo import Repo
from thin_kernel.flow import delivery


@pytest.fixture
def task(flows, flow):
    return flows.task("Round totals")


def test_the_status_is_pending_until_the_review_passes_and_that_reads_as_review(flows, task, github, hosted):
    flows.document(task)
    pull = flows.submit(task)
    assert (github.status_of(pull), flows.states()) == ("pending", ["review"])
    assert "waiting for its Task" in pull.comments[0]["body"]
    github.review(pull, "reviewer")
    assert hosted.judge(pull).finding_ids == ["task-unreviewed"], "an approval is no review of the Task"
    flows.review(task, pull, BLOCKS)
    assert (hosted.judge(pull).finding_ids, github.status_of(pull)) == (["task-review-blocks"], "pending")
    flows.reviewed(task)
    assert (hosted.judge(pull).outcome, flows.states()) == ("pass", ["reviewed"])


def test_a_tasks_branch_that_was_pushed_by_hand_is_held_too(flows, task, github, hosted):
    pull = github.open_pull(flows.document(task))
    assert (hosted.judge(pull).finding_ids, github.status_of(pull)) == (["task-not-submitted"], "pending")


def test_a_tasks_commits_are_held_under_another_name(flows, task, github, hosted):
    worktree = flows.document(task)
    flows.submit(task).state = "closed"
    worktree.git("switch", "--create", "docs/explain-rounding")
    worktree.commit("docs: and more", {"docs/more.md": "More.\n"})
    assert hosted.judge(github.open_pull(worktree)).finding_ids == ["task-unreviewed"]


def test_an_admins_override_lifts_the_hold(flows, task, github, hosted):
    flows.document(task)
    pull = flows.submit(task)
    github.comment(pull, "admin", f"/kernel override {github.head_of(pull)} The shop is down.")
    assert hosted.judge(pull).finding_ids == ["overridden"]


def test_a_judge_with_no_right_to_issues_still_judges(hosted):
    pull = hosted.propose({"README.md": "# Shop\n"}, "docs: explain", proven=False)
    rights = {"actions": "read", "contents": "read", "pull_requests": "write", "statuses": "write"}
    assert hosted.run("judge", pull.number, login="github-actions[bot]", **rights).outcome == "pass"


def test_a_merge_waits_for_the_judge_where_github_requires_its_status(flows, task, github, hosted, monkeypatch):
    github.require("kernel/main")
    pull, waits = flows.reviewed(task), []
    monkeypatch.setattr(delivery, "sleep", waits.append)
    monkeypatch.setattr(delivery, "JUDGE_WAITS", (5,))
    assert (flows.run("task merge", task).finding_ids, waits) == (["merge-check-pending"], [5])
    monkeypatch.setattr(delivery, "sleep", lambda _: hosted.judge(pull))
    assert flows.must("task merge", task)["merged"]


def test_a_request_for_changes_is_shown_and_the_task_is_offered_again(flows, task, github):
    pull = flows.reviewed(task)
    github.review(pull, "outsider", "CHANGES_REQUESTED", "Rewrite it in Rust.")
    assert flows.states() == ["reviewed"]
    github.review(pull, "reviewer", "CHANGES_REQUESTED", "Too terse.\n::error::x", [(f"docs/{task}.md", 1, "Why?")])
    status = flows.must("flow status")
    assert (status["tasks"][0]["state"], flows.offered()) == ("retry", [task])
    assert [(each["by"], each["text"], each["path"], each["line"]) for each in status["tasks"][0]["feedback"]] == [
        ("reviewer", "Too terse.\n::error::x", None, None),
        ("reviewer", "Why?", f"docs/{task}.md", 1),
    ]
    assert f"reviewer, at docs/{task}.md:1\n         | Why?" in flows.must("task start", task).text
    flows.start(task).commit("chore: try again")
    assert flows.run("task submit", task).finding_ids == ["task-unchanged"]
    flows.reviewed(task)
    assert "needs their new review" in flows.must("flow status")["next"]
    github.review(pull, "reviewer")
    assert flows.must("flow status")["command"] == f"kernel task merge {task}"


@pytest.mark.parametrize("by", ["a person", "the reviewer agent"])
def test_a_sync_answers_no_review(flows, task, github, hosted, by):
    worktree = flows.document(task)
    pull = flows.submit(task)
    if by == "a person":
        github.review(pull, "reviewer", "CHANGES_REQUESTED", "Name the rate.")
    else:
        flows.review(task, pull, BLOCKS)
    flows.catch_up()
    flows.repo.commit("docs: move on", {"docs/other.md": "Other.\n"})
    github.push(flows.repo, "main")
    hosted.repo = worktree
    assert flows.must("sync")["updated"]
    status = flows.must("task status")
    assert ("Name the rate." in status.text, "mend that" in status["next"]) == (True, True)
    assert flows.run("task submit").finding_ids == ["task-unchanged"]


def test_a_check_that_failed_is_named_with_the_end_of_its_log(flows, task, github):
    flows.document(task)
    log = "".join(f"2026-01-01T00:00:00Z line {number}\n" for number in range(99)) + "##[error]Exit code 1.\nClean-up\n"
    github.fail_job(flows.submit(task), "lint", log)
    answer = flows.must("task status", task)
    [feedback] = answer["feedback"]
    assert "the check lint failed" in answer["reason"]
    assert (feedback["by"], feedback["text"].splitlines()[-2:]) == ("lint", ["line 98", "##[error]Exit code 1."])
    rights = dict.fromkeys(("contents", "issues", "pull_requests", "checks", "statuses"), "read")
    assert flows.must("task status", task, **rights)["feedback"][0]["by"] == "lint", "it may have no right to logs"


def test_a_plan_is_not_offered_for_a_merge_that_would_be_refused(flows, github):
    flow = flows.confirmed()
    github.review(flows.plan(flow), "reviewer", "CHANGES_REQUESTED", "Name the modules.")
    status = flows.must("flow status")
    assert status["command"] == f"kernel flow plan submit {flow}"
    assert status["plan"]["feedback"][0]["text"] == "Name the modules."


def test_a_subagent_hears_of_no_command_that_it_may_not_run(flows, task, hosted):
    refusal = flows.run("tdd red", "--task", task, role="developer").finding("task-not-started")
    assert refusal["next"] == "Report back to the primary agent, which acts next."
    hosted.repo = Repo(flows.document(task).path)
    assert "kernel task submit" in flows.must("task status")["command"]
    answer = flows.must("task status", role="developer")
    assert (answer["command"], "kernel" in answer["next"].replace(str(hosted.repo.path), "")) == (None, False)
