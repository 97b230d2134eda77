import os
import shutil
import signal

import psutil
import pytest

from tests.support.cleaving import TASKS, Cleaving, page, pages
from tests.support.killing import kill_when_stalled, stalled, stalling
from tests.support.repo import Repo, kernel

pytestmark = pytest.mark.usefixtures("red_and_green_only")

PAGES = {f"docs/{name}.md": f"{name}\n" for name in "abz"}
HANGS_IN_COMMIT = "git add -A; GIT_EDITOR='echo $PPID > {}/stalled; sleep 60;:' git commit -a"


@pytest.fixture
def project(repo, tmp_path):
    return Cleaving(repo, tmp_path / "agent").start(pages("coupons"), PAGES).script(coupons=page("coupons"))


@pytest.fixture
def cleave(project):
    return ["cleave", "add-pricing", "--yes", "--command", project.command]


def landed(repo):
    return repo.git("diff", "--name-status", "main", "HEAD").split()


def child_of(tmp_path):
    return Repo(next(tmp_path.glob("state/thin-kernel/cleave/*/*/worktrees/coupons")))


ONLY_THE_WORK = ["A", "docs/coupons.md", "M", TASKS]


@pytest.mark.parametrize("lock_is_removed", [False, True])
def test_a_kill_during_a_childs_checkout_lands_no_deletion(cleave, repo, tmp_path, lock_is_removed):
    kill_when_stalled(cleave, repo.path, tmp_path, stalling(tmp_path, "b.md", "worktrees"))
    if lock_is_removed:
        (repo.path / ".git/worktrees/coupons/index.lock").unlink()
    assert kernel("cleave", repo, "--resume").outcome == "pass"
    assert landed(repo) == ONLY_THE_WORK


def test_a_git_that_outlives_the_kernel_is_ended(cleave, repo, tmp_path):
    with stalled(cleave, repo.path, tmp_path, stalling(tmp_path, "b.md", "worktrees")) as first:
        git = psutil.Process(int((tmp_path / "stalled").read_text()))
        first.kill()
        first.wait()
        assert kernel("cleave", repo, "--resume").outcome == "pass"
        assert not git.is_running() or git.status() == psutil.STATUS_ZOMBIE
    assert landed(repo) == ONLY_THE_WORK


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_run_that_is_stopped_while_a_child_commits_goes_on(project, cleave, repo, tmp_path, how):
    project.script(coupons=[page("coupons", shell=HANGS_IN_COMMIT.format(tmp_path)), {}])
    with stalled(cleave, repo.path, tmp_path, {}) as first:
        os.killpg(first.pid, how)
        first.wait()
    assert kernel("cleave", repo, "--resume").outcome == "pass"
    assert landed(repo) == ONLY_THE_WORK


def test_a_run_whose_child_was_killed_with_its_branch_locked_can_be_abandoned(project, repo):
    project.script(coupons={}).cleave()
    branch = next(repo.path.glob(".git/refs/heads/cleave/*/coupons"))
    branch.with_suffix(".lock").touch()
    assert (kernel("cleave", repo, "--abandon").outcome, project.branches) == ("pass", [])


def test_the_lock_of_a_person_who_is_committing_in_a_childs_worktree_stays(project, repo, tmp_path):
    project.script(coupons={}).cleave()
    child_of(tmp_path).write({"docs/a.md": "Mine.\n"})
    with stalled([HANGS_IN_COMMIT.format(tmp_path)], child_of(tmp_path).path, tmp_path, {}, program=["sh", "-c"]):
        assert kernel("cleave", repo, "--resume").finding_ids == ["git-failed"]
        assert (repo.path / ".git/worktrees/coupons/index.lock").exists()


def test_a_lock_in_the_users_checkout_that_no_dead_run_took_stays(cleave, repo, tmp_path):
    kill_when_stalled(cleave, repo.path, tmp_path, stalling(tmp_path, "b.md", "worktrees"))
    (repo.path / ".git/index.lock").touch()
    assert kernel("cleave", repo, "--resume").finding_ids == ["cleave-not-landed"]
    assert (repo.path / ".git/index.lock").exists()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_landing_that_is_stopped_halfway_is_finished(project, cleave, repo, tmp_path, how):
    project.script(coupons={"files": dict.fromkeys([*PAGES, "docs/0/new.md"], "New.\n")})
    with stalled(cleave, repo.path, tmp_path, stalling(tmp_path, "project/docs/b.md")) as first:
        assert repo.read("docs/a.md") == "New.\n"
        (tmp_path / "attributes").write_text("")  # so that no later git hangs
        os.killpg(first.pid, how)
        first.wait()
    assert kernel("cleave", repo, "--resume").outcome == "pass"
    assert (repo.git("status", "--porcelain"), repo.read("docs/b.md")) == ("", "New.\n")


def test_an_edit_made_after_a_landing_was_killed_is_kept(project, cleave, repo, tmp_path):
    project.script(coupons={"files": dict.fromkeys(PAGES, "New.\n")})
    kill_when_stalled(cleave, repo.path, tmp_path, stalling(tmp_path, "project/docs/b.md"))
    repo.write({"docs/a.md": "Mine.\n"})
    assert "docs/a.md" in kernel("cleave", repo, "--resume").finding("cleave-not-landed")["output"]
    assert (repo.git("status", "--porcelain"), repo.read("docs/a.md")) == ("M docs/a.md", "Mine.\n")


@pytest.mark.parametrize("has_journal", [True, False], ids=["today", "first release"])
def test_a_kill_while_the_others_work_is_merged_into_a_child_commits_no_deletion(project, repo, tmp_path, has_journal):
    repo.commit("docs: plan taxes", {TASKS: pages("coupons", "taxes")})
    project.script(taxes={"files": dict.fromkeys(PAGES, "New.\n")}, coupons=[{}, page("coupons")]).cleave()
    child_of(tmp_path).commit("docs: begin", {"docs/draft.md": "Draft.\n"})
    kill_when_stalled(["cleave", "--resume"], repo.path, tmp_path, stalling(tmp_path, "b.md", "worktrees"))
    if not has_journal:
        shutil.rmtree(repo.path / ".git/thin-kernel/journal")
    assert kernel("cleave", repo, "--resume").outcome == "pass"
    assert repo.git("log", "--full-history", "--diff-filter=D", "--format=%s") == ""
    assert repo.read("docs/b.md") == "New.\n"
