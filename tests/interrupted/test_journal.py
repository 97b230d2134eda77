import json
import os

import pytest

from tests.support.flows import Flows
from tests.support.killing import kill_when_stalled, stalling
from thin_kernel.git import journal
from thin_kernel.git.repository import Repository


@pytest.fixture
def lock(repo):
    """The lock of a dead run, with its entry in version 1 of the journal."""
    lock = repo.path / ".git/index.lock"
    entry = {"version": 1, "root": str(repo.path), "locks": [str(lock)], "before": None, "merged": None, "unclean": []}
    repo.write({".git/thin-kernel/journal/dead": json.dumps(entry), ".git/index.lock": ""})
    return lock


def test_the_lock_of_a_dead_run_is_cleared(repo, lock):
    journal.recover(Repository(repo.path))
    assert not lock.exists()


def test_a_lock_that_is_older_than_the_dead_run_stays(repo, lock):
    os.utime(lock, (0, 0))
    journal.recover(Repository(repo.path))
    assert lock.exists()


def test_a_lock_that_a_live_program_has_open_stays(repo, lock):
    with lock.open():
        journal.recover(Repository(repo.path))
    assert lock.exists()


def test_a_sync_that_was_killed_while_it_wrote_conflicts_reports_them_again(hosted, tmp_path):
    hosted.start({"a.md": "Old.\n", "b.md": "Old.\n", "c": "A file.\n"})
    hosted.repo.commit("docs: mine", {"a.md": "Mine.\n"})
    hosted.advance_main({"a.md": "Theirs.\n", "b.md": "New.\n", "c": None, "c/d.md": "In a folder.\n"})
    variables = stalling(tmp_path, "d.md") | {"GH_TOKEN": hosted.github.token("author")}
    kill_when_stalled(["sync"], hosted.repo.path, tmp_path, variables)
    assert hosted.run("sync").finding_ids == ["sync-conflict"]
    assert hosted.repo.read("c/d.md") == "In a folder.\n"


def test_a_merge_with_nothing_left_to_clear_away_still_clears_a_dead_runs_lock(hosted, request):
    flows = Flows(hosted)
    flow = flows.planned()
    lock = request.getfixturevalue("lock")
    flows.must("flow plan merge", flow)
    assert not lock.exists()
