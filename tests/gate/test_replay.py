import pytest

from tests.support.repo import kernel, profile
from tests.support.shop import HONEST, SHOP, WITH_DISCOUNT
from thin_kernel.cli.main import run


@pytest.fixture
def history(repo):
    repo.start(SHOP)
    repo.commit("test: expect discounts", {"tests/test_cart.py": HONEST["tests/test_cart.py"]})
    repo.commit("feat: add discounts", HONEST)
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--no-ff", "--message", "Merge discounts", "feat/cart-discounts")
    repo.commit("fix: round up", {"cart.py": WITH_DISCOUNT.replace("* 9 // 10", "- amount // 10")})
    repo.commit("ci: add a workflow", {".github/workflows/ci.yml": "on: push\n"})
    return repo


def test_first_parent_commits_are_judged_newest_first(history):
    answer = kernel("replay", history)
    rows = [(row["outcome"], row["risk"]["level"], row["tdd"]["result"]) for row in answer["commits"]]
    assert rows == [("waiting", "high", "not-applicable"), ("blocked", "low", "unproven"), ("pass", "low", "proven")]
    assert [row["sha"] for row in answer["commits"]] == history.git("rev-list", "--first-parent", "-3", "HEAD").split()
    assert (answer.outcome, answer["totals"]) == ("pass", {"pass": 1, "waiting": 1, "blocked": 1, "error": 0})


def test_todays_profile_judges_the_past(history):
    history.commit("chore: add a Profile", profile(tdd_default_mode="bypass"))
    assert kernel("replay", history, "-n", 3)["commits"][2]["tdd"]["result"] == "bypassed"


def test_the_table_has_a_row_a_commit(history, capsys):
    assert run(["replay", "-n", "2", "--repo", str(history.path)]) == 0
    row = capsys.readouterr().out.splitlines()[2]
    assert row.split()[1:] == ["blocked", "low", "unproven", "fix:", "round", "up", "tdd-no-test"]


@pytest.mark.parametrize(("setting", "outcome"), [("require", "blocked"), ("report", "pass")])
def test_code_that_no_test_runs_is_named_whether_or_not_it_blocks(repo, capsys, setting, outcome):
    repo.start(SHOP | profile(mutation_check=setting))
    repo.commit("feat: add discounts", HONEST | {"cart.py": f"{WITH_DISCOUNT}\n\ndef tax(net):\n    return net // 5\n"})
    assert run(["replay", "--repo", str(repo.path)]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[1].split()[1] == outcome
    assert f"{repo.git('rev-parse', 'HEAD')[:9]} not-covered: tax" in lines


def test_a_shallow_clone_says_why_the_list_is_short(history, tmp_path):
    answer = kernel("replay", history.clone(tmp_path / "clone", "--depth=2"))
    assert (len(answer["commits"]), answer.finding_ids) == (1, ["replay-shallow"])
