import pytest

from tests.support.flows import Flows
from tests.support.killing import kill_when_stalled, stalling
from tests.support.repo import Repo
from thin_kernel.git import unfinished, worktrees
from thin_kernel.git.repository import Repository

LONG = "A line of 16 b.\n" * 1000


@pytest.fixture
def path(repo):
    repo.commit("docs: start", {"a.md": "A.\n", "b.md": LONG, "m.md": "M.\n", "z/z.md": "Z.\n"})
    return repo.path / ".worktree/work"


@pytest.fixture
def half_made(repo, path, tmp_path):
    """As a plain `git worktree add` leaves it, which is how the first release made its worktrees."""
    add = ["worktree", "add", "-b", "feat/work", path]
    kill_when_stalled(add, repo.path, tmp_path, stalling(tmp_path, "m.md"), program=["git"])
    return Repo(path)


def attach(repo, path):
    worktrees.attach(Repository(repo.path), path, "feat/work", "main")
    return Repo(path)


def remove(repo, path):
    worktrees.remove(Repository(repo.path), path, "feat/work", lambda _: False)


def test_a_half_made_worktree_is_finished_around_what_was_put_there_since(repo, half_made):
    half_made.write({"a.md": "Edited.\n", "notes.md": "Mine.\n"})
    assert attach(repo, half_made.path).git("status", "--porcelain").split() == ["M", "a.md", "??", "notes.md"]
    assert "locked" not in repo.git("worktree", "list")


def test_a_half_made_worktree_whose_deletions_were_staged_is_finished(repo, half_made):
    (repo.path / ".git/worktrees/work/index.lock").unlink()
    half_made.git("add", "--all")
    assert attach(repo, half_made.path).git("status", "--porcelain") == ""


@pytest.mark.parametrize("size", [0, 8192])
def test_a_file_that_was_cut_short_is_checked_out_again(repo, half_made, size):
    half_made.write({"b.md": LONG[:size]})
    assert attach(repo, half_made.path).read("b.md") == LONG


def test_a_half_made_worktree_can_be_removed(repo, half_made):
    remove(repo, half_made.path)
    assert not half_made.path.exists()


def test_a_deletion_in_a_finished_worktree_stays(repo, path):
    attach(repo, path).write({"a.md": None})
    assert attach(repo, path).git("status", "--porcelain") == "D a.md"


@pytest.mark.parametrize("gone", [["a.md"], ["a.md", ".git"]])
def test_a_removal_that_was_killed_is_finished(repo, path, gone):
    worktree = attach(repo, path)
    with unfinished.being_removed(Repository(repo.path), path):
        worktree.write(dict.fromkeys(gone))
    remove(repo, path)
    assert (path.exists(), len(repo.git("worktree", "list").splitlines())) == (False, 1)


def test_a_task_whose_start_was_killed_has_not_started_until_it_is_started_again(hosted, tmp_path):
    flows = Flows(hosted)
    flows.planned()
    task = flows.task("Add coupons")
    variables = stalling(tmp_path, "cart.py") | {"GH_TOKEN": flows.github.token("author")}
    kill_when_stalled(["task", "start", task], flows.repo.path, tmp_path, variables)
    assert flows.run("tdd regression", "--task", task).finding_ids == ["task-not-started"]
    assert flows.start(task).git("status", "--porcelain") == ""


def test_a_worktree_that_was_killed_before_it_had_a_head_does_not_stop_the_fetch(hosted):
    flows = Flows(hosted)
    flow = flows.confirmed()
    name = "planning-discounts-for-large-orders"
    flows.repo.git(
        "worktree", "add", "--detach", "--no-checkout", "--lock", "--reason=initializing", f".worktree/{name}"
    )
    flows.repo.write({f".git/worktrees/{name}/HEAD": "0" * 40 + "\n"})
    assert Repo(flows.must("flow plan start", flow)["worktree"]).git("status", "--porcelain") == ""
    assert len(flows.repo.git("worktree", "list").splitlines()) == 2
