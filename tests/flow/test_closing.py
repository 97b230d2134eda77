import pytest

from tests.support.flows import PASSES
from tests.support.repo import Repo
from tests.support.shop import HONEST

pytestmark = pytest.mark.usefixtures("red_and_green_only")

HOLDS = ("--holds", "1: an order of 200 cost 180")


@pytest.fixture
def task(flows, flow):
    return flows.task("Round totals")


@pytest.mark.parametrize("path", [".coveragerc", "tool/venv/create.py", ".env", "cart.py"])
def test_a_dirty_worktree_is_kept_and_its_files_are_named(flows, task, repo, path):
    flows.reviewed(task)
    worktree = flows.start(task)
    repo.write({".git/info/exclude": "/.worktree/\n.env\n"})
    worktree.write({path: "mine", ".venv/lib.py": "", ".pytest_cache/v": ""})
    answer = flows.run("task merge", task)
    assert (answer["merged"], worktree.read(path)) == (True, "mine")
    assert answer.finding("worktree-dirty")["message"].endswith(f"holds {path}.")
    flows.catch_up()
    assert flows.run("flow complete", *HOLDS, role="goal-verify").finding_ids == ["worktree-dirty"]
    worktree.git("checkout", ".") if path == "cart.py" else worktree.write({path: None})
    assert (flows.must("flow complete")["stage"], worktree.path.exists()) == ("done", False)


def test_a_squash_is_known_as_merged_after_the_base_has_changed_its_files(flows, task, github, repo):
    github.merge(flows.reviewed(task))
    flows.catch_up()
    repo.commit("docs: rewrite it", {f"docs/{task}.md": "Other.\n"})
    github.push(repo, "main")
    assert flows.states() == ["merged"]
    flows.must("task merge", task)
    assert (github.issues[task].state, repo.git("branch", "--format=%(refname:short)")) == ("closed", "main")


def test_commits_made_after_the_merge_need_a_person_and_are_pushed(flows, task, github):
    pull = flows.reviewed(task)
    worktree = flows.document(task)
    assert flows.run("task merge", task).finding_ids == ["task-not-submitted"]
    github.merge(pull)
    later = worktree.git("rev-parse", "HEAD")
    assert (flows.run("task merge", task).finding_ids, worktree.path.exists()) == (["cancel-unconfirmed"], True)
    flows.says(task, "/kernel cancel")
    flows.must("task merge", task)
    assert (github.bare.git("rev-parse", pull.branch), worktree.path.exists()) == (later, False)


def test_a_cancelled_tasks_worktree_goes_only_with_consent_and_its_very_commit_pushed(flows, task, github, tmp_path):
    flows.document(task)
    pull = flows.submit(task)
    worktree = flows.document(task)
    assert (flows.run("task cancel", task).finding_ids, pull.state) == (["cancel-unconfirmed"], "open")
    other = github.bare.clone(tmp_path / "other", "--branch", pull.branch)
    other.commit("docs: elsewhere", {"docs/other.md": "x"})
    github.push(other, pull.branch)
    flows.says(task, "/kernel cancel")
    assert flows.must("flow status")["command"] == f"kernel task cancel {task}"
    assert (flows.run("task cancel", task).finding_ids, worktree.path.exists()) == (["not-pushed"], True)
    worktree.git("merge", "--no-edit", f"origin/{pull.branch}")
    head = worktree.git("rev-parse", "HEAD")
    flows.must("task cancel", task)
    assert (github.bare.git("rev-parse", pull.branch), pull.state, worktree.path.exists()) == (head, "closed", False)


def test_commits_on_a_detached_head_are_not_lost(flows, task):
    worktree = flows.start(task)
    worktree.git("switch", "--detach")
    worktree.commit("feat: adrift")
    flows.says(task, "/kernel cancel")
    assert (flows.run("task cancel", task).finding_ids, worktree.path.exists()) == (["worktree-taken"], True)


def test_cancelling_a_flow_once_confirmed_closes_all_and_keeps_the_branches(flows, flow, task, github):
    pull, unpushed = flows.reviewed(task), flows.document(flows.task("Print receipts"))
    head = unpushed.git("rev-parse", "HEAD")
    assert flows.run("flow cancel").finding_ids == ["cancel-unconfirmed"]
    flows.says(flow, "/kernel cancel")
    assert flows.run("task merge", task).finding_ids == ["called-off"]
    flows.interrupted("flow cancel", flow)
    assert {issue.state_reason for issue in github.issues.values()} == {"not_planned"}
    assert (pull.state, github.bare.git("rev-parse", pull.branch)) == ("closed", github.head_of(pull))
    assert (github.bare.git("rev-parse", "feat/print-receipts"), unpushed.path.exists()) == (head, False)
    assert flows.run("task create", "Count coupons", "--flow", flow, "-c", "A").finding_ids == ["flow-closed"]


def test_a_flow_closes_only_when_its_tasks_are_finished_and_each_criterion_holds(flows, flow, task, github):
    def complete(*args):
        return flows.run("flow complete", *args, role="goal-verify").finding_ids

    flows.says(flow, "/kernel verify")
    assert complete(*HOLDS) == ["flow-unfinished"]
    flows.deliver(task)
    assert flows.run("flow complete").finding_ids == ["flow-unverified"]
    assert complete(*HOLDS) == ["flow-wrong-commit"]
    flows.catch_up()
    assert complete("--holds", "2: no such criterion") == ["usage"]
    assert complete("--fails", "1: it cost 200") == ["flow-criterion-fails"]
    assert (complete(), github.issues[flow].state) == (["flow-unverified"], "open")
    flows.says(flow, "/kernel verify")
    flows.must("flow complete")
    assert github.issues[flow].state_reason == "completed"


def test_each_command_survives_being_cut_off_after_any_write(flows, github, hosted, person_at_the_terminal):
    cut = flows.interrupted
    flow = cut("flow create", "Discounts for large orders", "--goal", "Less.", "-c", "It is less")["flow"]
    cut("flow clarify", "-c", "It is 10% less")
    person_at_the_terminal()
    cut("flow confirm")
    Repo(flows.must("flow plan start")["worktree"]).commit("docs: plan", {"docs/prd.md": "# PRD\n"})
    hosted.judge(github.pulls[cut("flow plan submit")["pull_request"]])
    cut("flow plan merge")
    dropped = flows.task("Round prices")
    second = cut("task create", "Print receipts", "-c", "A", "--after", dropped)["task"]
    cut("task cancel", dropped)
    task = cut("task create", "Round totals", "-c", "A", "--replaces", dropped)["task"]
    assert github.issues[second].blockers == [github.issues[task]]
    Repo(cut("task start", task)["worktree"]).commit("feat: discount", HONEST)
    for phase in ("red", "green", "regression"):
        cut(f"tdd {phase}", "--task", task)
    pull = github.pulls[cut("task submit", task)["pull_request"]]
    hosted.prove(pull)
    hosted.judge(pull)
    cut("task review", task, "--head", github.head_of(pull), *PASSES, role="reviewer")
    cut("task merge", task)
    flows.document(second)
    cut("task cancel", second)
    flows.catch_up()
    cut("flow complete", flow, *HOLDS, role="goal-verify")
    assert [(len(each.comments), each.state) for each in github.issues.values()] == [
        (n, "closed") for n in (4, 0, 2, 1)
    ]
    assert (
        [len(each.comments) for each in github.pulls.values()],
        len(flows.must("tdd status", "--task", task)["log"]),
    ) == ([1, 2], 3)
