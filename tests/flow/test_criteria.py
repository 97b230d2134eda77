"""A Flow is done only when each of its criteria is."""

import json

import pytest

from tests.support.flows import feature
from tests.support.repo import profile
from tests.support.shop import CART, WITH_DISCOUNT

pytestmark = pytest.mark.usefixtures("red_and_green_only")

HOLD = ("--holds", "1: ok", "--holds", "2: ok")
BROKEN = {"coupons.py": "def rate():\n    return 6\n"}


def planned(flows):
    flow = flows.must("flow create", "Price orders", "--goal", "Fair.", "-c", "Coupons count", "-c", "Taxes count")[
        "flow"
    ]
    flows.says(flow, "/kernel confirm")
    flows.plan(flow)
    flows.must("flow plan merge")
    return flow


@pytest.fixture
def flow(flows):
    return flows.hosted.replay("Flow with two criteria", lambda: planned(flows))


@pytest.fixture
def built(flows):
    """A Flow whose first criterion has a merged Task with a test, and whose second has one that wrote a document."""

    def story():
        flow, first = planned(flows), flows.task("Accept coupons", "--serves", 1)
        flows.deliver(flows.task("Explain taxes", "--serves", 2))
        flows.develop(first, "coupons")
        flows.review(first, flows.submit(first, proven=True))
        flows.must("task merge", first)
        flows.catch_up()
        return flow

    return flows.hosted.replay("Flow that is built", story)


def complete(flows, *args):
    return flows.run("flow complete", *args, role="goal-verify")


def change_main(flows, files):
    flows.repo.commit("chore: meddle", files)
    flows.github.push(flows.repo, "main")


def test_a_criterion_that_no_task_serves_is_shown_and_comes_before_any_coding(flows, flow, github):
    task = flows.task("Accept coupons", "--serves", 1)
    status = flows.must("flow status")
    assert (status["uncovered"], status["tasks"][0]["serves"]) == ([2], [1])
    assert "2. Taxes count (no Task serves it)" in status.text
    covering = f"kernel task create TITLE --flow {flow} --serves 2 --criterion TEXT"
    assert status["command"] == flows.must("task next")["command"] == covering
    assert f"Serves criterion 1 of #{flow}." in github.issues[task].body
    flows.task("Charge taxes", "--serves", 2)
    assert flows.must("flow status")["command"] == f"kernel task start {task}"


def test_a_task_that_names_no_criterion_serves_them_all(flows, flow):
    flows.task("Price everything")
    status = flows.must("flow status")
    assert (status["uncovered"], status["tasks"][0]["serves"]) == ([], [1, 2])


@pytest.mark.parametrize(
    ("criteria", "serves"),
    [(["Taxes count", "Coupons count"], [2]), (["Coupons count twice", "Taxes count"], [1]), (["Taxes count"], [])],
    ids=["reordered", "reworded", "taken out"],
)
def test_a_task_follows_its_criterion_when_a_person_edits_the_list(flows, flow, github, criteria, serves):
    task, issue = flows.task("Accept coupons", "--serves", 1), github.issues[flow]
    edited = "\n".join(f"- [ ] {text}" for text in criteria)
    github.edit_issue(issue, body=issue.body.replace("- [ ] Coupons count\n- [ ] Taxes count", edited))
    assert flows.must("task status", task)["serves"] == serves


def test_cancelling_the_last_task_of_a_criterion_needs_a_person(flows, flow):
    first, second = (flows.task(title, "--serves", 1) for title in ("Accept coupons", "Count coupons"))
    flows.must("task cancel", first)
    assert "serves criterion 1" in flows.run("task cancel", second).finding("cancel-unconfirmed")["message"]
    flows.says(second, "/kernel cancel")
    assert "No Task serves criterion 1, 2" in flows.must("task cancel", second)["next"]


def test_a_criterion_with_no_merged_task_needs_a_person(flows, flow, github):
    flows.deliver(flows.task("Explain coupons", "--serves", 1))
    flows.catch_up()
    answer = complete(flows, *HOLD)
    assert (answer.finding_ids, answer.outcome) == (["flow-criterion-unproven"], "waiting")
    assert [each["state"] for each in answer["criteria"]] == ["untested", "unbuilt"]
    assert flows.must("flow status")["next"].startswith("Stop and tell a person: no test shows that criterion 2")
    assert (flows.run("flow complete").outcome, github.issues[flow].state) == ("waiting", "open")
    flows.says(flow, "/kernel verify")
    assert flows.must("flow complete")["stage"] == "done"


def test_the_kernel_runs_the_recorded_tests_and_no_other_decides(flows, built, github):
    change_main(flows, {"tests/test_other.py": "def test_other():\n    assert False\n"})
    answer = complete(flows, *HOLD)
    assert (answer["stage"], [each["state"] for each in answer["criteria"]]) == ("done", ["passed", "untested"])
    assert answer["criteria"][0]["tests"] == [{"name": "tests/test_coupons.py::test_rate", "state": "passed"}]
    assert "No test shows criterion 2" in answer.finding("flow-criterion-untested")["message"]
    assert "rate passed" in github.issues[built].comments[-1]["body"]


@pytest.mark.parametrize("files", [BROKEN, {"coupons.py": None}], ids=["it fails", "it cannot load"])
def test_ok_does_not_close_a_flow_whose_test_fails_on_the_default_branch(flows, built, files):
    change_main(flows, files)
    finding = complete(flows, *HOLD).finding("flow-criterion-fails")
    assert "criterion 1 (tests/test_coupons.py::test_rate failed)" in finding["message"]
    assert finding["next"] == "Report back to the primary agent, which acts next."
    assert (
        flows.must("flow status")["command"] == f"kernel task create TITLE --flow {built} --serves 1 --criterion TEXT"
    )


def test_a_failure_is_tried_again_once_the_default_branch_has_moved(flows, built):
    change_main(flows, BROKEN)
    flows.repo.git("reset", "--quiet", "--hard", "HEAD~")
    assert complete(flows, *HOLD).finding_ids == ["flow-criterion-fails"], "the tests run at the tip"
    assert "merge --ff-only origin/main`. Hand this to the goal-verify agent" in flows.must("flow status")["next"]


def test_another_row_of_its_table_does_not_stand_in_for_a_recorded_test(flows, flow):
    def table(*rows):
        test = "def test_total(prices, want):\n    assert total(prices) == want\n"
        return f"import pytest\nfrom cart import total\n\n\n@pytest.mark.parametrize('prices, want', {[*rows]})\n{test}"

    task = flows.task("Discount totals")
    flows.develop(
        task, "discounts", code={"cart.py": WITH_DISCOUNT}, tests={"tests/test_rows.py": table(([9], 9), ([100], 90))}
    )
    flows.review(task, flows.submit(task, proven=True))
    flows.must("task merge", task)
    flows.catch_up()
    change_main(flows, {"cart.py": CART, "tests/test_rows.py": table(([9], 9))})
    assert complete(flows, *HOLD).finding_ids == ["flow-criterion-unproven"]


def test_a_replacement_serves_what_it_replaces(flows, flow):
    first = flows.task("Accept coupons", "--serves", 1)
    flows.says(first, "/kernel cancel")
    flows.must("task cancel", first)
    flows.task("Count coupons", "--replaces", first)
    assert flows.must("flow status")["uncovered"] == [2]


def test_the_words_in_capitals_must_be_replaced(flows, built):
    assert flows.run("task create", "TITLE", "-c", "It works").finding_ids == ["usage"]
    assert complete(flows, "--holds", "1: SEEN", "--holds", "2: SEEN").finding_ids == ["usage"]


def test_a_person_overrules_only_a_failure_that_was_recorded_before_they_answered(flows, built):
    change_main(flows, BROKEN)
    flows.says(built, "/kernel verify")
    assert flows.run("flow complete").finding_ids == ["flow-criterion-fails"]
    assert flows.run("flow complete").finding_ids == ["flow-unverified"]
    flows.says(built, "/kernel verify")
    assert flows.must("flow complete")["stage"] == "done"


SKIPPED = "import pytest\n\npytestmark = pytest.mark.skip\n" + feature("coupons")[1]["tests/test_coupons.py"]


@pytest.mark.parametrize(
    "files",
    [{"tests/test_coupons.py": None}, {"tests/test_coupons.py": SKIPPED}, profile(setup_command="false")],
    ids=["deleted", "skipped", "the set-up fails"],
)
def test_a_recorded_test_that_does_not_run_needs_a_person(flows, built, files):
    change_main(flows, files)
    assert "test_rate did not run" in complete(flows, *HOLD).finding("flow-criterion-unproven")["message"]


def draft(title, **more):
    return {"title": title, "criteria": [f"{title} works"], **more}


def test_one_call_creates_all_of_a_plans_tasks_and_may_be_cut_off(flows, flow, github, tmp_path):
    drafts = [
        draft("Charge taxes", serves=[2], after=["Accept coupons"], type="fix"),
        draft("Accept coupons", serves=[1]),
    ]
    (tmp_path / "tasks.json").write_text(json.dumps(drafts, indent=2), encoding="utf-8-sig", newline="\r\n")
    answer = flows.interrupted("task create", "--tasks", tmp_path / "tasks.json")
    taxes, coupons = answer["tasks"]
    assert (taxes["branch"], taxes["serves"], taxes["after"]) == ("fix/charge-taxes", [2], [coupons["task"]])
    assert (answer["next"], len(github.issues)) == (f"Run `kernel task start {coupons['task']}`.", 3)
    flows.deliver(coupons["task"])
    again = flows.must("task create", "--tasks", tmp_path / "tasks.json")
    assert ([task["state"] for task in again["tasks"]], len(github.issues)) == (["ready", "merged"], 3)


@pytest.mark.parametrize(
    ("second", "id", "cause"),
    [
        (draft("Charge taxes", serves=[3]), "task-bad-link", "no criterion 3"),
        (draft("Charge taxes", after=["Print receipts"]), "task-bad-link", "print-receipts"),
        (draft("Charge taxes", after=["Charge taxes"]), "task-bad-link", "wait for each other"),
        (draft("Charge taxes", after=["#99"]), "task-bad-link", "#99"),
        (draft("Accept coupons."), "slug-taken", "accept-coupons"),
        (draft("Charge taxes", type="feature"), "usage", "'feature'"),
        (draft("Charge taxes", criterion="A"), "usage", "item 2, criterion"),
        (draft("Charge taxes", criteria="A"), "usage", "item 2, criteria"),
        (draft("Charge taxes", criteria=[]), "brief-invalid", "no acceptance criterion"),
    ],
)
def test_a_list_with_one_bad_task_creates_none(flows, flow, github, second, id, cause):
    answer = flows.run("task create", "--tasks", json.dumps([draft("Accept coupons"), second]))
    assert (cause in answer.finding(id)["message"], len(github.issues)) == (True, 1), answer.json
