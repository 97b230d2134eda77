"""A task is ticked only when it is done."""

import json

import pytest

from tests.support.cleaving import TASKS, page, states
from tests.support.repo import Repo, kernel
from thin_kernel.cleave.task_reports import read_task_reports, why_open

TWO = "## 1. Coupons\n- [ ] 1.1 Write docs/coupons.md\n- [ ] 1.2 Describe the bank's limits\n"
NO_ACCESS = "TASK 1.1: done\nTASK 1.2: undone - the bank's site is down"


def ticks(repo):
    return [line[3] == "x" for line in repo.read(TASKS).splitlines() if line.startswith("- [")]


def test_a_task_that_is_reported_undone_stays_open_until_a_later_try_does_it(project, repo):
    project.start(TWO).script(coupons=[page("coupons", say=NO_ACCESS), page("limits", say="TASK 1.2: done")])
    answer = project.cleave()
    assert (answer.outcome, states(answer), ticks(repo)) == ("blocked", {"coupons": "joined"}, [True, False])
    assert "the bank's site is down" in answer.finding("cleave-task-open")["message"]
    assert (kernel("cleave", repo, "--resume").outcome, ticks(repo), project.branches) == ("pass", [True, True], [])
    first, second = (asked["prompt"] for asked in project.asked("build coupons"))
    assert ("by its label (1.1, 1.2)" in first, "by its label (1.2)" in second) == (True, True)
    assert "still open, since its agent reported it undone" in second


def test_a_file_that_nobody_touched_keeps_its_task_open_until_the_child_explains(project, repo):
    project.start(TWO.replace("Describe the bank's limits", "Keep it in line with cart.py"))
    project.script(coupons=[page("coupons"), {"say": "TASK 1.2: unchanged - it only had to be read"}])
    answer = project.cleave()
    assert [each["reason"] for each in answer["parts"][0]["open_tasks"]] == ["it names cart.py, which nobody changed"]
    assert (answer.outcome, ticks(repo), "--resume" in answer["steps"][0]) == ("pass", [True, False], True)
    answer = kernel("cleave", repo, "--resume")
    assert (answer.finding_ids, ticks(repo), project.branches) == (["cleave-task-unchanged"], [True, True], [])


def test_a_childs_own_tick_is_taken_back_and_a_persons_stays(project, repo):
    project.start(TWO).script(
        coupons={"files": page("coupons")["files"] | {TASKS: TWO.replace("[ ]", "[x]")}, "say": NO_ACCESS}
    )
    assert (project.cleave().outcome, ticks(repo)) == ("blocked", [True, False])
    repo.write({TASKS: TWO.replace("[ ]", "[x]")})
    assert (kernel("cleave", repo, "--resume").outcome, ticks(repo)) == ("pass", [True, True])
    assert (len(project.asked("build coupons")), project.branches) == (1, [])


def test_of_two_tasks_with_one_text_the_one_that_is_undone_stays_open(project, repo):
    project.start("## Coupons\n- [ ] Check it\n- [ ] Check it\n")
    project.script(coupons=page("coupons", say="TASK 1: undone\nTASK 2: done")).cleave()
    assert ticks(repo) == [False, True]


def test_a_person_can_accept_the_open_tasks_of_a_json_plan(project, repo):
    plan = {"children": [{"id": "coupons", "tasks": ["Write docs/coupons.md", "Log to fees.json"]}]}
    project.start(files={"plan.json": json.dumps(plan)}).script(coupons=page("coupons"))
    assert project.run("cleave", "plan.json", "--yes")["tasks"] == {"total": 2, "done": 1}
    answer = kernel("cleave", repo, "--resume", "--accept", "coupons")
    assert (answer["tasks"]["done"], answer["steps"]) == (2, ["Run `kernel submit`."])


def test_a_report_from_another_machine_keeps_its_task_open(project, repo, tmp_path):
    project.start(TWO).script(coupons=page("coupons", say=NO_ACCESS))
    origin = Repo(tmp_path / "origin", bare=True)
    repo.git("push", "--quiet", str(origin.path), "HEAD:main")
    for at, arguments in enumerate([("--child", "coupons"), ("--join",)]):
        project.repo = origin.clone(tmp_path / f"machine-{at}")
        answer = project.run("cleave", "add-pricing", *arguments)
    assert "--resume" not in answer.finding("cleave-task-open")["next"]
    assert origin.git("show", f"{answer['branch']}:{TASKS}") == TWO.replace("[ ] 1.1", "[x] 1.1").strip()


@pytest.mark.parametrize(
    ("said", "status"),
    [
        ("TASK T007: done", "done"),
        ("- **Task T007:** Not done, for lack of a key", "undone"),
        ("Task 1 - could not reach the server", "undone"),
        ("TASK T007: partially done", "undone"),
        ("TASK T007: Retry failed payments - done", "done"),
        ("TASK T007: undone\nTASK T007: done", "done"),
        ("TASK T007: I looked at the failed payments", "undone"),
        ("TASK T007: not possible - no key", "undone"),
        ("TASK T007: deferred", "undone"),
        ("TASK T007 undone - no key", "undone"),
        ("Task T007 (Retry): was not done", "undone"),
        ("TASKS T006, T007: undone", "undone"),
        ("- T007: undone", "undone"),
        ("| T007 | Retry failed payments | blocked |", "undone"),
        ("Task T007 needs a client, so I will write one\n1: failed to connect", None),
        ("TASK <label>: undone - <why>\nTASK T008: undone", None),
    ],
)
def test_a_report_is_read_as_agents_write_it(said, status):
    report = read_task_reports(said, ["T007 Retry failed payments"]).get(0)
    assert (report and report.status) == status


@pytest.mark.parametrize(
    ("task", "said", "is_open"),
    [
        ("Add shop/fees.py", "", False),
        ("Add `fees.py` under src/, with Chart.js", "", False),
        ("Add fees.py, following the pattern in `cart.py`", "", False),
        ("Import total from cart.py in fees.py", "", False),
        ("Add fees.py; do not change cart.py", "", False),
        ("Add fees.py per plan.md and spec.md", "", False),
        ("Add fees.py, and call it in cart.py", "TASK 1: done", True),
        ("Add fees.py, and call it in cart.py", "TASK 1: unchanged - it finds plugins by itself", False),
        ("Add taxes.py", "TASK 1: unchanged - trust me", True),
        ("Add migrations/*.sql", "", True),
    ],
)
def test_only_a_file_that_the_task_is_to_change_holds_it_open(task, said, is_open):
    report = read_task_reports(said, [task]).get(0)
    assert bool(why_open(task, report, {"src/shop/fees.py"}, {"src/shop/fees.py", "cart.py"})) == is_open
