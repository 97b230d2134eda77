import pytest

from tests.support.flows import GOAL
from tests.support.repo import Repo


def test_tasks_come_only_after_the_one_planning_pr_has_merged(flows, github, repo):
    flow = flows.confirmed()
    create = ("task create", "Round totals", "-c", "They are whole")
    assert flows.run(*create).finding_ids == ["plan-not-merged"]
    flows.plan(flow)
    assert flows.run(*create).finding_ids == ["plan-not-merged"]
    assert flows.must("flow status")["command"] == f"kernel flow plan merge {flow}"
    flows.must("flow plan merge")
    assert (flows.must("flow status")["stage"], list((repo.path / ".worktree").iterdir())) == ("tasks", [])
    assert flows.run("flow plan start").finding_ids == ["plan-merged"]
    flows.must(*create)
    assert repo.git("status", "--porcelain") == ""


def test_a_plan_holds_documents_only_however_it_is_pushed(flows, github, hosted):
    flow = flows.confirmed()
    worktree = Repo(flows.must("flow plan start", role="architect")["worktree"])
    assert flows.run("flow plan submit").finding_ids == ["nothing-committed"]
    pull = flows.plan(flow)
    worktree.commit("docs: and a setting", {".editorconfig": "root = true\n"})
    assert flows.run("flow plan submit").finding_ids == ["plan-not-documents"]
    github.push(worktree, pull.branch)
    hosted.prove(pull)
    hosted.judge(pull)
    assert hosted.merge(pull).finding_ids == flows.run("flow plan merge").finding_ids == ["plan-not-documents"]


@pytest.mark.parametrize(("flags", "text"), [(("--risk", "high"), "# Design\n"), ((), "# Design\n\n**Risk:** High\n")])
def test_a_design_declared_high_risk_waits_for_a_person(flows, github, hosted, flags, text):
    flow = flows.confirmed()
    pull = flows.plan(flow, *flags, files={"docs/design.md": text})
    assert flows.run("flow plan submit", "--risk", "low").finding_ids == ["risk-declared"]
    assert flows.run("flow plan merge").outcome == "waiting"
    github.review(pull, "reviewer")
    hosted.judge(pull)
    assert flows.must("flow plan merge")["merged"]


def test_a_corrective_flow_is_linked_and_may_skip_design(flows, flow, github):
    create = ("flow create", "Discounts round wrongly", *GOAL, "--corrects", flow)
    assert flows.run(*create).finding_ids == ["flow-nothing-to-correct"]
    flows.deliver(flows.task("Round totals"))
    corrective = flows.must(*create)["flow"]
    assert f"Corrects #{flow}." in github.issues[corrective].body
    assert flows.run("task create", "Round halves", "--flow", corrective, "-c", "Up").finding_ids == [
        "flow-unconfirmed"
    ]
    flows.says(corrective, "/kernel confirm")
    flows.task("Round halves", "--flow", corrective)


def test_a_plan_is_held_to_its_rules_under_the_plain_commands_too(flows, github, hosted):
    flow = flows.confirmed()
    pull = flows.plan(flow)
    github.label(github.issues[flow], "risk:high", "reviewer")
    pull.body = ""
    assert hosted.merge(pull).finding_ids == ["plan-risk-undeclared"]
    hosted.repo = Repo(flows.must("flow plan start")["worktree"])
    assert flows.run("submit").finding_ids == ["task-branch"]


def test_a_plan_cannot_be_submitted_before_it_is_started(flows):
    assert flows.run("flow plan submit", flows.confirmed()).finding_ids == ["plan-not-started"]


def test_a_commit_that_missed_the_plans_merge_keeps_its_worktree(flows, github):
    flow = flows.confirmed()
    pull = flows.plan(flow)
    worktree = Repo(flows.must("flow plan start", flow)["worktree"])
    worktree.commit("docs: add an afterthought", {"docs/later.md": "# Later\n"})
    github.merge(pull)
    assert "worktree-unmerged" in flows.run("flow plan merge", flow).finding_ids
    assert worktree.read("docs/later.md") == "# Later\n"
