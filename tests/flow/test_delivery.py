import pytest

from tests.support.flows import BLOCKS, PASSES, Flows, feature
from tests.support.shop import WITH_DISCOUNT


@pytest.fixture
def task(flows, flow):
    return flows.task("Round totals")


def test_a_review_comes_after_ci_and_is_for_one_head(flows, task, github, hosted):
    flows.document(task)
    pull = flows.submit(task, judged=False)
    assert flows.review(task, pull).finding_ids == ["review-too-early"]
    hosted.judge(pull)
    github.check_run(github.head_of(pull), "test", None)
    assert (flows.states(), flows.review(task, pull).finding_ids) == (["checking"], ["review-too-early"])
    github.check_run(github.head_of(pull), "test", "success")
    assert flows.run("task review", task, "--head", "0" * 40, *PASSES, role="reviewer").finding_ids == ["review-stale"]
    assert flows.review(task, pull).outcome == "pass"
    flows.document(task)
    flows.submit(task)
    assert flows.run("task merge", task).finding_ids == ["task-unreviewed"]


@pytest.mark.parametrize("axis", ["--specification", "--quality"])
def test_either_axis_blocks_and_a_second_opinion_does_not_lift_it(flows, task, axis):
    flows.document(task)
    pull = flows.submit(task)
    assert flows.review(task, pull, (*PASSES, axis, "block")).finding_ids == ["usage"]
    flows.review(task, pull, (*PASSES, axis, "block", "--notes", "Name the rate."))
    assert flows.run("task merge", task).finding_ids == flows.review(task, pull).finding_ids == ["task-review-blocks"]
    assert "Name the rate." in flows.must("task next")["next"]
    worktree = flows.start(task)
    worktree.commit("chore: try again")
    assert flows.run("task submit", task).finding_ids == ["task-unchanged"]
    worktree.git("switch", "--create", "docs/other-name")
    flows.hosted.repo = worktree
    assert flows.run("submit").finding_ids == ["task-branch"]


def test_no_way_of_merging_gets_around_the_review(hosted, github):
    flows = Flows(hosted, auto_merge="on")
    flows.planned()
    task = flows.task("Round totals")
    worktree = flows.document(task)
    pull = flows.submit(task)
    body, pull.body = pull.body, ""
    assert hosted.merge(pull).finding_ids == hosted.merge(pull, "--auto").finding_ids == ["task-unreviewed"]
    pull.body = body
    github.edit_issue(github.issues[task], state="closed")
    assert hosted.merge(pull).finding_ids == ["task-finished"]
    github.edit_issue(github.issues[task], state="open")

    github.push(flows.document(task), pull.branch)
    hosted.judge(pull)
    assert flows.review(task, pull).finding_ids == hosted.merge(pull).finding_ids == ["task-not-submitted"]
    flows.submit(task)
    flows.review(task, pull)
    assert pull.comments[-1]["body"].startswith("/kernel"), "it wakes the judge"
    assert (hosted.merge(pull, "--auto")["merged"], github.issues[task].state) == (True, "closed")
    assert flows.must("flow status")["command"] == f"kernel task merge {task}"
    flows.must("task merge", task)
    assert not worktree.path.exists()


def test_the_log_never_decides_the_check_and_the_judge_adds_to_it_within_its_budget(flows, task, github, hosted):
    worktree = flows.develop(task, "coupons")
    pull = flows.submit(task, proven=True)
    flows.review(task, pull)
    worktree.commit("feat: untested", {"cart.py": WITH_DISCOUNT, "tests/test_coupons.py": None})
    github.push(worktree, pull.branch)
    hosted.prove(pull)
    github.requests.clear()
    assert hosted.judge(pull).outcome == "blocked"
    assert len(github.requests) <= 12
    assert "blocked, TDD unproven" in github.issues[task].comments[0]["body"]


def test_a_task_is_offered_again_three_times_and_then_waits_while_others_go_on(flows, task, github):
    other = flows.task("Print receipts")
    flows.document(task)
    github.check_run(github.head_of(flows.submit(task)), "test", "failure")
    for _ in range(3):
        assert flows.offered() == [task, other]
        assert flows.run("task submit", task).finding_ids == ["task-unchanged"]
    assert (flows.offered(), flows.must("task next")["stuck"]) == ([other], [task])
    for command in ("task start", "task submit"):
        assert flows.run(command, task).finding_ids == ["task-stuck"]
    assert flows.run("task cancel", task).finding_ids == ["cancel-unconfirmed"]
    flows.says(task, "/kernel retry", "outsider")
    assert flows.offered() == [other]
    flows.says(task, "/kernel retry")
    flows.document(task)
    flows.submit(task)


def test_a_review_gets_three_rounds_of_fixes(flows, task, person_at_the_terminal):
    for _ in range(4):
        flows.document(task)
        assert flows.review(task, flows.submit(task), BLOCKS).outcome == "pass"
    assert (flows.states(), flows.run("task submit", task).finding_ids) == (["stuck"], ["task-stuck"])
    person_at_the_terminal()
    flows.deliver(task)


def test_pull_requests_with_the_same_files_merge_one_at_a_time_each_proven_again(flows, flow, hosted, github, repo):
    flows.catch_up()
    repo.commit("docs: begin", {"docs/shared.md": "a\n\n\n\n\nb\n"})
    github.push(repo, "main")
    tasks, pulls = [flows.task("Round totals"), flows.task("Print receipts")], []
    for task, text in zip(tasks, ("A\n\n\n\n\nb\n", "a\n\n\n\n\nB\n"), strict=True):
        worktree = flows.start(task)
        worktree.commit("docs: edit", {"docs/shared.md": text})
        pulls.append(flows.submit(task))
        flows.review(task, pulls[-1])
    flows.must("task merge", tasks[0])
    assert flows.run("task merge", tasks[1]).finding_ids == ["base-changed"]
    hosted.judge(pulls[1])
    assert flows.must("task status", tasks[1])["failures"] == 0
    assert flows.must("task next")["command"].startswith("kernel sync")
    hosted.repo = worktree
    flows.must("sync")
    assert flows.review(tasks[1], flows.submit(tasks[1])).outcome == "pass"
    flows.must("task merge")
    assert (github.bare.git("show", "main:docs/shared.md"), worktree.path.exists()) == ("A\n\n\n\n\nB", False)


def test_green_tells_the_developer_of_a_function_that_no_test_runs(flows, flow):
    task = flows.task("Add rates")
    worktree, (code, tests) = flows.start(task), feature("rates")
    worktree.write(tests)
    flows.must("tdd red", "--task", task, role="developer")
    worktree.write({"rates.py": code["rates.py"] + "\n\ndef doubled(amount):\n    return amount * 2\n"})
    finding = flows.run("tdd green", "--task", task, role="developer").finding("tdd-not-covered")
    assert (finding["outcome"], f"`kernel tdd green --task {task} --criterion 1`" in finding["next"]) == (
        "blocked",
        True,
    )
