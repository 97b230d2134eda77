"""What the check does before it writes, and the files that it is made of."""

import subprocess

import pytest

from tests.support.github.state import NAME
from tests.support.tools import PROJECT, need


def assert_nothing_written(github, printed, refs=""):
    assert (printed.exit_code, printed.report) == (2, "")
    assert [request for request in github.requests if not request.startswith("GET ")] == []
    assert github.bare.git("for-each-ref", "--format=%(refname)") == refs


@pytest.mark.parametrize("ref", ["refs/heads/main", "refs/tags/v1"])
def test_a_repository_with_a_commit_is_refused(check, github, repo, ref):
    sha = repo.commit("feat: real work")
    github.push(repo, f"HEAD:{ref}")
    printed = check("--yes")
    assert f"{NAME} is not an empty scratch repository, so nothing was written: it has commits." in printed.said
    assert_nothing_written(github, printed, ref)
    assert github.bare.git("rev-parse", ref) == sha


def test_a_repository_with_only_a_closed_issue_is_refused(check, github):
    github.add_issue("A real bug", "author", state="closed")
    printed = check("--yes")
    assert "it has issues" in printed.said
    assert_nothing_written(github, printed)


@pytest.mark.parametrize("typed", ["", "y\n"])
def test_nothing_is_written_until_the_name_is_typed(check, github, typed):
    printed = check(typed=typed)
    assert "`repo` and `workflow`" in printed.said
    assert_nothing_written(github, printed)


def test_a_token_that_cannot_push_stops_the_check_with_what_git_said(check, github, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", github.token("outsider"))
    printed = check("--yes")
    assert "403" in printed.said
    assert_nothing_written(github, printed)


def test_a_fork_needs_a_full_commit_id(check, github):
    printed = check("--yes", "--fork", "other/action@main")
    assert "OWNER/REPO@FULL_SHA" in printed.said
    assert_nothing_written(github, printed)


def test_the_probe_workflows_lint():
    workflows = sorted(PROJECT.glob("scripts/github_check/workflows/*.yml"))
    done = subprocess.run([need("actionlint"), *workflows], capture_output=True, text=True)
    assert (bool(workflows), done.returncode, done.stdout) == (True, 0, "")


@pytest.mark.thorough
def test_the_launcher_runs_from_any_folder(tmp_path):
    done = subprocess.run([PROJECT / "scripts/check-github", "--help"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.startswith("Usage: scripts/check-github [OPTIONS] OWNER/SCRATCH"), done.stderr
