import pytest

from tests.support.hosted import RISKY
from tests.support.repo import Repo
from tests.support.shop import CART, HONEST, WITH_DISCOUNT

pytestmark = pytest.mark.usefixtures("red_and_green_only")

BRANCH = "feat/cart-discounts"


@pytest.fixture(autouse=True)
def started(hosted):
    hosted.start()


def test_a_branch_is_gated_pushed_and_opened_once(hosted, github, repo):
    repo.commit("test: expect a discount", {"tests/test_cart.py": HONEST["tests/test_cart.py"]})
    repo.commit("feat: add discounts", HONEST)
    first = hosted.run("submit", "--auto-merge")
    head = repo.commit("docs: explain", {"README.md": "# Shop\n"})
    second = hosted.run("submit")
    [pull] = github.pulls.values()
    assert (first.outcome, first["pull_request"], second["url"]) == ("pass", 1, first["url"])
    assert (pull.title, pull.labels, github.head_of(pull)) == ("feat: add discounts", ["kernel:auto-merge"], head)
    assert "fake-token" not in str(repo.state())


def test_waiting_does_not_stop_it(hosted, github, repo):
    repo.commit("feat: add discounts", RISKY)
    assert (hosted.run("submit", "--draft").outcome, github.pulls[1].draft) == ("waiting", True)


def test_a_draft_stays_one_until_it_is_submitted_as_ready(hosted, github, repo):
    repo.commit("docs: explain", {"README.md": "# Shop\n"})
    hosted.run("submit", "--draft")
    assert (hosted.run("submit").outcome, github.pulls[1].draft) == ("pass", True)
    assert "`kernel submit --ready`" in hosted.run("merge").finding("merge-draft")["next"]
    assert (hosted.run("submit", "--ready").outcome, github.pulls[1].draft) == ("pass", False)


def test_a_draft_that_the_gate_blocks_is_not_made_ready(hosted, github, repo):
    repo.commit("docs: explain", {"README.md": "# Shop\n"})
    hosted.run("submit", "--draft")
    repo.commit("feat: add discounts", {"cart.py": WITH_DISCOUNT})
    assert (hosted.run("submit", "--ready").outcome, github.pulls[1].draft) == ("blocked", True)


def test_a_submit_cannot_be_both_a_draft_and_ready(hosted):
    assert hosted.run("submit", "--draft", "--ready").finding_ids == ["usage"]


@pytest.mark.parametrize(("files", "id"), [({"cart.py": WITH_DISCOUNT}, "tdd-no-test"), (None, "nothing-committed")])
def test_blocked_pushes_nothing(hosted, github, repo, files, id):
    if files:
        repo.commit("feat: add discounts", files)
    assert hosted.run("submit").finding_ids == [id]
    assert (github.pulls, github.bare.git("branch", "--list", BRANCH)) == ({}, "")


def test_the_default_branch_is_never_pushed(hosted, repo):
    repo.git("switch", "--quiet", "main")
    repo.commit("feat: add discounts", HONEST)
    assert hosted.run("submit").finding_ids == hosted.run("sync").finding_ids == ["no-work-branch"]


def test_sync_takes_in_others_commits_and_the_base_and_never_forces(hosted, github, repo, tmp_path):
    repo.commit("feat: add discounts", HONEST)
    hosted.run("submit")
    other = Repo(github.bare.clone(tmp_path / "other", "--branch", BRANCH).path)
    other.commit("docs: explain", {"README.md": "# Shop\n"})
    other.git("push", "--quiet")
    hosted.advance_main({"tax.py": "RATE = 5\n"})
    repo.commit("docs: license", {"LICENSE": "MIT\n"})
    assert hosted.run("submit").finding_ids == ["push-rejected"]
    assert [hosted.run("sync")["updated"] for _ in range(2)] == [True, False]
    assert {"README.md", "LICENSE", "tax.py"} <= set(github.bare.git("ls-tree", "--name-only", BRANCH).split())


def test_a_conflict_is_named_and_left_to_resolve(hosted, github, repo):
    repo.commit("feat: add discounts", HONEST)
    hosted.advance_main({"cart.py": CART.replace("sum(prices)", "sum(prices, 0)")})
    for _ in range(2):
        assert hosted.run("sync").finding("sync-conflict")["path"] == "cart.py"
    head = repo.commit("Merge main", HONEST)
    assert hosted.run("sync")["head"] == head == github.bare.git("rev-parse", BRANCH)


def test_sync_leaves_uncommitted_work_alone(hosted, repo):
    repo.write(HONEST)
    assert hosted.run("sync").finding("uncommitted-changes")["outcome"] == "blocked"
    assert repo.read("cart.py") == WITH_DISCOUNT


def test_sync_does_not_bring_back_what_an_amend_took_out(hosted, repo):
    repo.commit("docs: explain", {"README.md": "# Shop\n", "NOTES.md": "Private.\n"})
    hosted.run("submit")
    repo.git("rm", "--quiet", "NOTES.md")
    repo.git("commit", "--quiet", "--amend", "--no-edit")
    for command in ("submit", "sync"):
        assert "--force-with-lease" in hosted.run(command).finding("push-rejected")["next"]


def test_a_branch_that_has_merged_is_not_opened_again(hosted, github, repo):
    repo.commit("docs: explain\n\nCloses #12", {"README.md": "# Shop\n"})
    repo.commit("docs: license", {"LICENSE": "MIT\n"})
    assert hosted.run("submit", "--auto-merge").finding_ids == ["merge-not-automatic"]
    assert github.pulls[1].body.endswith("\n\nCloses #12")
    hosted.judge(github.pulls[1])
    assert hosted.run("merge")["merged"]
    assert (hosted.run("submit").finding_ids, len(github.pulls)) == (["pull-request-closed"], 1)
