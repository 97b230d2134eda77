import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.flows import Flows
from tests.support.github.state import NAME
from tests.support.repo import Repo

pytestmark = pytest.mark.usefixtures("red_and_green_only")


def test_a_task_is_a_real_sub_issue_with_real_links_and_the_flow_shows_the_graph(flows, flow, github):
    first = flows.task('Round "totals"] --> now')
    second = flows.task("Print receipts", "--after", first)
    assert [child.number for child in github.issues[flow].children] == [first, second]
    assert github.issues[second].blockers == [github.issues[first]]
    [graph] = [comment["body"] for comment in github.issues[flow].comments if "```mermaid" in comment["body"]]
    assert "Round #34;totals#34;#93; --#62; now" in graph
    assert "n1 --> n2" in graph


def test_a_clash_a_bad_link_and_no_criterion_are_refused(flows, flow, github):
    flows.task("Round totals")
    assert flows.run("task create", "Round totals.", "-c", "Other", "--type", "fix").finding_ids == ["slug-taken"]
    assert flows.run("task create", "Print receipts", "-c", "A", "--after", flow).finding_ids == ["task-bad-link"]
    assert flows.run("task create", "Print receipts").finding_ids == ["brief-invalid"]
    assert len(github.issues) == 2


def test_a_link_that_github_did_not_keep_is_an_error(flows, flow, github):
    def lose_it():
        github.before["GET", "sub_issues"] = github.issues[flow].children.clear

    github.before["POST", "sub_issues"] = lose_it
    assert flows.run("task create", "Round totals", "-c", "Round totals works").finding_ids == ["github-failed"]
    assert flows.run("task start", 3).finding_ids == ["task-bad-link"]
    assert flows.task("Round totals") == 3


def test_a_task_starts_only_after_its_prerequisites_have_merged(flows, flow, github):
    first = flows.task("Round totals")
    second = flows.task("Print receipts", "--after", first)
    assert (flows.offered(), flows.run("task start", second).finding_ids) == ([first], ["task-prerequisites"])
    github.edit_issue(github.issues[first], state="closed", state_reason="completed")
    assert (flows.offered(), flows.run("task start", second).finding_ids) == ([], ["task-prerequisites"])
    assert flows.states() == ["cancelled", "pending"]
    github.edit_issue(github.issues[first], state="open")
    flows.deliver(first)
    assert flows.offered() == [second]
    assert (flows.start(second).path / f"docs/{first}.md").exists(), "the local default branch lags"


def test_no_more_tasks_run_than_the_profile_allows_even_when_they_start_at_once(hosted, github):
    flows = Flows(hosted, max_parallel_tasks=2)
    flows.planned()
    tasks = [flows.task(title) for title in ("Round totals", "Print receipts", "Count coupons")]
    assert flows.offered() == tasks[:2]
    hosted.as_processes()
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda task: flows.run("task start", task), tasks))
    assert sorted(answer.finding_ids for answer in answers) == [[], [], ["task-limit"]]
    assert flows.offered() == []


def test_cancelling_and_recreating_a_task_does_not_deadlock_the_flow(flows, flow, github):
    first = flows.task("Round totals")
    second = flows.task("Print receipts", "--after", first)
    flows.must("task cancel", first)
    assert f"--replaces {first}" in flows.must("flow status")["command"]
    assert flows.run("task create", "Round totals", "-c", "A", "--after", second).finding_ids == ["task-bad-link"]
    again = flows.task("Round totals")
    assert (github.issues[second].blockers, flows.offered()) == ([github.issues[again]], [again])
    flows.must("task cancel", again, "--unblock")
    assert flows.offered() == [second]


def test_a_worktree_is_reused_and_one_deleted_by_hand_is_reattached(flows, flow, github):
    task = flows.task("Round totals")
    worktree = flows.document(task)
    head, baseline = worktree.git("rev-parse", "HEAD"), github.bare.git("rev-parse", "main")
    worktree.write({"notes.txt": "mine"})
    assert flows.start(task).read("notes.txt") == "mine"
    shutil.rmtree(worktree.path)
    assert flows.must("flow status")["command"] == f"kernel task start {task}"
    assert (flows.start(task).git("rev-parse", "HEAD"), flows.must("task status", task)["baseline"]) == (head, baseline)


def test_a_strangers_folder_is_not_taken_for_a_worktree(flows, flow, repo):
    repo.write({".worktree/round-totals/mine.txt": "mine"})
    assert flows.run("task start", flows.task("Round totals")).finding_ids == ["worktree-taken"]
    assert repo.read(".worktree/round-totals/mine.txt") == "mine"


def test_a_merged_tasks_name_can_be_used_again(flows, flow):
    flows.deliver(flows.task("Round totals"))
    flows.deliver(flows.task("Round totals"))
    assert flows.states() == ["merged", "merged"]


def test_a_second_clone_sees_the_same_state_and_goes_on(flows, flow, github, hosted, tmp_path):
    task = flows.task("Round totals")
    pull = flows.reviewed(task)
    before = flows.must("flow status")
    hosted.repo = github.bare.clone(tmp_path / "second")
    hosted.repo.git("remote", "set-url", "origin", f"{github.url}/{NAME}")
    assert flows.must("flow status")["tasks"] == [each | {"worktree": None} for each in before["tasks"]]
    assert Repo(flows.start(task).path).git("rev-parse", "HEAD") == github.head_of(pull)
    flows.must("task merge", task)


def test_status_costs_at_most_fifteen_requests_for_a_hundred_tasks(flows, flow, github):
    done = flows.task("Round totals")
    flows.deliver(done)
    tasks = [flows.task(title, "--after", done) for title in ("Print receipts", "Count coupons", "Email invoices")]
    pull = flows.reviewed(tasks[0])
    flows.start(tasks[1])
    last = github.issues[tasks[-1]]
    for number in range(96):
        body = last.body.replace("email-invoices", f"invoice-{number}")
        more = github.add_issue(f"Invoice {number}", "author", body, labels=last.labels, blockers=[last])
        github.issues[flow].children.append(more)
    github.requests.clear()
    assert flows.states() == ["merged", "reviewed", "running", "ready", *["pending"] * 96]
    assert len(github.requests) <= 15
    github.review(pull, "reviewer", "CHANGES_REQUESTED", "Explain it.")
    github.requests.clear()
    assert flows.must("flow status")["tasks"][1]["feedback"]
    assert len(github.requests) <= 15


def test_a_checkpoint_outside_any_tasks_worktree_points_to_check(flows):
    assert "`kernel check`" in flows.run("tdd red", "-c", 1).finding("no-task")["next"]


def test_a_task_that_starts_on_a_branch_with_earlier_commits_is_told_so(flows, flow, repo, github):
    task = flows.task("Add coupons")
    repo.git("switch", "--quiet", "--create", "feat/add-coupons")
    repo.commit("docs: sketch the coupons", {"docs/coupons.md": "# Coupons\n"})
    repo.git("switch", "--quiet", "main")
    assert flows.must("task start", task).finding_ids == ["branch-reused"]
