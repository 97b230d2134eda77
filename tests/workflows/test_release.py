"""The release workflows that `kernel setup` writes, and this repository's own publish.yml, under act."""

import pytest

from tests.support.releasing import PROTECTED, PUBLISH_PATH, WORKSPACE, WORKSPACE_TAGS
from tests.support.repo import profile
from tests.support.stacks import UNITTEST

RELEASE = "kernel-release.yml"


@pytest.fixture
def adopted(hosted, github, repo, actions):
    """A released project with a feature since. Set-up keeps the release workflow that it finds, which is our own."""
    ours = (actions.act.kernel / PUBLISH_PATH).read_bytes()
    hosted.start(UNITTEST.base | {"VERSION": "1.0.0\n", PUBLISH_PATH: ours}).repo.git("switch", "--quiet", "main")
    repo.git("tag", "v1.0.0")
    assert hosted.run("setup", "--yes", "--uses", "OWNER/thin-kernel@v1").finding_ids == []
    repo.commit("Adopt the kernel", {"coupons.py": "RATE = 5\n"})
    github.push(repo, "main", "v1.0.0", "v1.0.0:refs/tags/v1")


@pytest.mark.thorough
def test_from_a_dispatch_to_a_finished_release(github, actions, adopted):
    assert actions.dispatch(RELEASE, classify="*=feat", **{"dry-run": "true"})["conclusion"] == "success", actions.log
    assert ("1.1.0, a minor release" in actions.log, github.pulls) == (True, {})

    assert actions.dispatch(RELEASE, classify="*=feat")["conclusion"] == "success", actions.log
    [pull] = github.pulls.values()
    actions.pull_request(pull)
    assert github.status_of(pull) == "pending", actions.log
    actions.review(pull, "reviewer")
    assert github.status_of(pull) == "success", actions.log

    commit = github.merge(pull)
    actions.pull_request(pull, "closed")
    actions.join()
    assert "v1.1.0: released" in actions.log, actions.log
    assert github.bare.git("rev-parse", "v1.1.0^{commit}", "v1").split() == [commit, commit]
    assert "v1.1.0 --verify-tag --prerelease=false --latest=true --notes ### Features" in actions.log
    runs = [(run["event"], run["conclusion"]) for run in github.runs if run["path"] == PUBLISH_PATH]
    assert runs == [("workflow_dispatch", "success")]


def test_a_hand_pushed_tag_is_refused_and_publishes_nothing(github, repo, actions, adopted):
    repo.git("tag", "v1.1.0", repo.commit("chore(release): 1.1.0", {"VERSION": "1.1.0\n"}))
    github.push(repo, "main", "v1.1.0")
    github.tag_pushed("v1.1.0")
    actions.join()
    assert (github.runs[-1]["conclusion"], "tag-unapproved" in actions.log) == ("failure", True), actions.log
    assert github.bare.git("rev-parse", "v1") == github.bare.git("rev-parse", "v1.0.0")


def merge_as_a_person(github):
    [pull] = github.pulls.values()
    run = github.start_pull_run("tests.yml", pull, status="completed", conclusion="success")
    github.check_run(run["head_sha"], "test", "success", run)
    github.review(pull, "reviewer")
    return pull, github.merge(pull)


@pytest.mark.thorough
def test_a_maintenance_release_moves_no_newer_tag(github, repo, actions, adopted):
    repo.git("branch", "1.0.x")
    repo.git("tag", "v1.1.0", repo.commit("chore(release): 1.1.0", {"VERSION": "1.1.0\n"}))
    repo.git("switch", "--quiet", "1.0.x")
    repo.commit("fix: close the hole", {"NOTES": "Closed.\n"})
    github.push(repo, "main", "1.0.x", "v1.1.0", "+v1.1.0:refs/tags/v1")
    github.other_rules["1.0.x"] = PROTECTED
    assert actions.dispatch(RELEASE, branch="1.0.x", classify="*=fix")["conclusion"] == "success", actions.log
    pull, commit = merge_as_a_person(github)
    actions.pull_request(pull, "closed")
    actions.join()
    assert ("v1.0.1: released" in actions.log, "--latest=false" in actions.log) == (True, True), actions.log
    assert github.bare.git("rev-parse", "v1.0.1^{commit}", "v1").split() == [commit, repo.git("rev-parse", "main")]


def test_two_packages_are_released_even_if_only_the_schedule_looks_again(hosted, github, repo, actions):
    hosted.start(UNITTEST.base | WORKSPACE | profile(packages="packages/*")).repo.git("switch", "--quiet", "main")
    assert hosted.run("setup", "--yes", "--uses", "OWNER/thin-kernel@v1").finding_ids == []
    repo.commit("chore: adopt the kernel")
    github.push(repo, "main", *(f"main:refs/tags/{tag}" for tag in WORKSPACE_TAGS))
    repo.commit("feat: add coupons", {"packages/core/coupons.js": "\n"})
    github.push(repo, "main")
    assert actions.dispatch(RELEASE)["conclusion"] == "success", actions.log
    _, commit = merge_as_a_person(github)
    actions.schedule()
    actions.join()
    runs = [
        (run["head_branch"], run["head_sha"], run["conclusion"]) for run in github.runs if run["path"] == PUBLISH_PATH
    ]
    assert runs == [("core-v1.1.0", commit, "success"), ("cli-v0.3.1", commit, "success")], actions.log
