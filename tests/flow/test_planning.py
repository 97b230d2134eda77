import pytest

from tests.support.flows import GOAL, PLAN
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
    pull = flows.plan(flow, *flags, files=PLAN | {"docs/design.md": text})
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


def gaps(answer):
    return [each["message"] for each in answer["findings"] if each["id"] == "plan-incomplete"]


def test_templates_that_nobody_filled_in_are_no_plan_and_the_pull_request_says_so(flows, github):
    flow = flows.confirmed()
    templates = {each["path"]: each["text"] for each in flows.must("flow plan start", role="architect")["templates"]}
    pull = flows.plan(flow, files=templates)
    missing = ["The plan has no PRD.", "The plan has no section on what is out of scope.", "The plan has no design."]
    assert gaps(flows.must("flow plan submit")) == missing
    assert all(text.rstrip(".") in pull.comments[0]["body"] for text in missing)
    flows.plan(flow, files={path: text.replace("<!--", "").replace("-->", "") for path, text in templates.items()})
    assert (gaps(flows.must("flow plan submit")), "has no" in pull.comments[0]["body"]) == ([], False)


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ({"docs/notes.md": "# Thoughts\n\nSome.\n"}, 3),
        ({"docs/prd.md": "# Discounts\n\nLess.\n\n## Out of Scope\n\n## Design\n\nOne function.\n"}, 1),
        (
            {"docs/x.md": "\ufeff# Requirements\r\n\r\n## Non-goals\r\n\r\n- Tax\r\n\r\n# Design\r\n\r\nOne.\r\n"},
            0,
        ),
        ({"docs/1/spec.md": "Less.\n\nOut-of-scope\n---\nTax.\n", "docs/1/plan.md": "One function.\n"}, 0),
    ],
)
def test_the_parts_of_a_plan_are_known_by_their_headings_or_their_files(flows, files, count):
    Repo(flows.must("flow plan start", flows.confirmed())["worktree"]).commit("docs: plan", files)
    assert len(gaps(flows.must("flow plan submit"))) == count
