"""A child whose work keeps behaviour."""

import json
from pathlib import Path

import pytest

from tests.support.cleaving import TASKS, page, states
from tests.support.shop import WITH_DISCOUNT
from thin_kernel.cleave.record import home_of
from thin_kernel.git.repository import Repository

WITH_A_LOOP = (
    "def total(prices):\n    amount = 0\n    for price in prices:\n        amount += price\n    return amount\n"
)
REFACTOR = "## Totals\n- [ ] Refactor cart.py\n"


def subjects_of_the_cart(repo):
    return repo.git("log", "--format=%s", "--", "cart.py").splitlines()[:-1]


def test_a_refactor_that_the_tests_hold_is_committed_as_one(project, repo):
    project.start(REFACTOR).script(totals={"files": {"cart.py": WITH_A_LOOP}})
    repo.git("switch", "main")
    answer = project.cleave()
    assert (answer.outcome, answer["parts"][0]["tdd"], answer["branch"]) == (
        "pass",
        "preserved",
        "refactor/add-pricing",
    )
    assert (subjects_of_the_cart(repo), project.branches) == (["refactor: Totals"], [])


def test_untested_new_behaviour_does_not_pass_by_being_called_a_refactor(project, repo):
    project.start(REFACTOR).script(totals={"files": {"cart.py": WITH_DISCOUNT}, "say": "BEHAVIOUR: kept"})
    answer = project.cleave()
    assert "does not count as a refactor" in answer.finding("tdd-not-asserted")["message"]
    assert (states(answer), subjects_of_the_cart(repo)) == ({"totals": "failed"}, [])


def test_work_that_nobody_calls_a_refactor_still_needs_a_red_test(project):
    project.start("## Totals\n- [ ] Use a loop in cart.py\n").script(totals={"files": {"cart.py": WITH_A_LOOP}})
    assert project.cleave().finding_ids == ["tdd-no-test"]


@pytest.mark.usefixtures("red_and_green_only")
def test_a_refactor_that_failed_in_a_run_of_the_first_release_is_finished(project, repo):
    commits = "git add -A; git commit -qm 'Explain totals'"
    project.start("## A\n- [ ] Use a\u00a0loop\n").script(a=page("totals", shell=commits, say="BEHAVIOUR: kept"))
    run = json.loads(Path(__file__).with_name("version-1").joinpath("run.json").read_text())
    base = repo.git("rev-parse", "HEAD")
    repo.git("switch", "--create", f"cleave/{run['id']}/a")
    repo.commit("feat: A", {"cart.py": WITH_A_LOOP})
    repo.git("switch", "feat/pricing")
    run |= {"base": base, "target": "feat/pricing", "review": None}
    run["plan"]["source"] = str(repo.path / TASKS)
    run["plan"]["children"][0] |= {"tasks": ["Use a\u00a0loop"], "scope": []}
    run["parts"]["a"] |= {"state": "failed", "start": base, "head": None, "tdd": "unproven"}
    record = home_of(Repository.open(repo.path)) / run["id"] / "run.json"
    record.parent.mkdir(parents=True)
    record.write_text(json.dumps(run))
    answer = project.run("cleave", "--resume")
    assert (answer.outcome, answer["tasks"]["done"], subjects_of_the_cart(repo)) == ("pass", 1, ["refactor: A"])
    assert repo.git("log", "--format=%s", "--", "docs/totals.md") == "Explain totals"
    assert json.loads(record.read_text())["version"] == 2
