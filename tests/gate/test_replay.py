import pytest

from tests.support.repo import kernel, profile
from tests.support.shop import HONEST, SHOP, WITH_DISCOUNT
from tests.support.stacks import manifest
from thin_kernel.cli.main import run
from thin_kernel.gate import replay as replaying

pytestmark = pytest.mark.usefixtures("red_and_green_only")

PATH = ".github/workflows/scan.yml"
SCAN = "on: push\npermissions: write-all\njobs:\n  scan:\n    steps:\n      - uses: github/codeql-action@v3\n"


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
    printed = capsys.readouterr()
    row, reason = printed.out.splitlines()[3:5]
    assert "no test fails without it" in reason
    assert " s left: " in printed.err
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


def test_only_risk_runs_no_tests(history):
    answer = kernel("replay", history, "--only", "risk")
    assert [(row["outcome"], row["tdd"]) for row in answer["commits"]] == [("waiting", None), *[("pass", None)] * 2]


def test_a_commit_that_cannot_affect_the_tests_runs_none(repo):
    repo.start(SHOP | profile(test_command="false")).commit("ci: add a workflow", {PATH: SCAN})
    assert kernel("replay", repo)["commits"][0]["tdd"]["result"] == "not-applicable"


def test_an_interrupted_replay_resumes(history, monkeypatch, capsys):
    judge, judged = replaying.judge_commit, []

    def until_the_second(repo, commit, *rest):
        judged.append(commit.message.subject)
        if len(judged) == 2:
            raise KeyboardInterrupt
        return judge(repo, commit, *rest)

    monkeypatch.setattr(replaying, "judge_commit", until_the_second)
    assert run(["replay", "-n", "2", "--repo", str(history.path)]) == 2
    assert "ci: add a workflow" in capsys.readouterr().out
    resumed = kernel("replay", history, "-n", 2)
    assert judged == ["ci: add a workflow", "fix: round up", "fix: round up"]
    assert resumed["causes"] == [{"id": "risk-workflows", "commits": 1}, {"id": "tdd-no-test", "commits": 1}]
    assert list(history.path.glob(".git/thin-kernel/replay*")) == []


def test_it_stops_early_and_names_the_line_that_mends_every_commit(repo):
    repo.start({"package.json": manifest("false && node --test"), "a.test.js": "require('node:test')('a', () => {})"})
    for number in range(4):
        repo.commit("chore: count", {"a.js": f"// {number}\n"})
    answer = kernel("replay", repo)
    assert (len(answer["commits"]), answer.finding_ids) == (3, ["replay-stopped"])
    assert "`- test command: node --test`" in answer.finding("replay-stopped")["next"]
    assert len(kernel("replay", repo, "--keep-going")["commits"]) == 4


def test_the_suggested_profile_lets_the_needless_stops_through_and_no_others(repo, tmp_path):
    repo.start(SHOP | {PATH: SCAN} | profile(test_timeout=60))
    repo.commit("ci: move the scanner", {PATH: SCAN.replace("v3", "v4")})
    repo.commit("refactor: sum a list", {"cart.py": SHOP["cart.py"].replace("sum(prices)", "sum(list(prices))")})
    repo.commit("chore: add a script", {"scripts/tidy.sh": "true\n"})
    repo.commit("ci: run on tags", {PATH: SCAN.replace("v3", "v4").replace("push", "[push, create]")})
    suggested = kernel("replay", repo)["suggested_profile"]["text"]
    assert "- test timeout: `60`\n" in suggested
    (tmp_path / "trial.md").write_text(suggested)
    again = kernel("replay", repo, "--profile", tmp_path / "trial.md")
    assert [row["outcome"] for row in again["commits"]] == ["waiting", "pass", "pass", "pass"]
    assert again["suggested_profile"] is None


def test_setup_offers_the_exemptions_and_does_not_write_them(repo):
    repo.start(SHOP | {PATH: SCAN}).commit("ci: move the scanner", {PATH: SCAN.replace("v3", "v4")})
    answer = kernel("setup", repo, "--yes", "--uses", f"OWNER/thin-kernel@{'1' * 40}")
    assert answer.finding("setup-suggested-profile")["output"] == f"- risk exemptions: `workflows={PATH}`"
    assert "exemptions" not in repo.read("AGENTS.md")
