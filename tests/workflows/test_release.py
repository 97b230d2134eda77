"""The release workflows that `kernel setup` writes, and this repository's own publish.yml, under act."""

import pytest

from tests.support.releasing import PUBLISH_PATH
from tests.support.stacks import UNITTEST

RELEASE = "kernel-release.yml"


@pytest.fixture
def adopted(hosted, github, repo, actions):
    """A released project with a feature since. Set-up keeps the release workflow that it finds, which is our own."""
    ours = (actions.act.kernel / PUBLISH_PATH).read_bytes()
    hosted.start(UNITTEST.base | {"VERSION": "1.0.0\n", PUBLISH_PATH: ours}).repo.git("switch", "--quiet", "main")
    repo.git("tag", "v1.0.0")
    assert hosted.run("setup", "--yes", "--uses", "OWNER/thin-kernel@v1").finding_ids == []
    repo.commit("Adopt the kernel")
    github.push(repo, "main", "v1.0.0", "v1.0.0:refs/tags/v1")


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
    runs = [(run["event"], run["conclusion"]) for run in github.runs if run["path"] == PUBLISH_PATH]
    assert runs == [("workflow_dispatch", "success")]


def test_a_hand_pushed_tag_is_refused_and_publishes_nothing(github, repo, actions, adopted):
    repo.git("tag", "v1.1.0", repo.commit("chore(release): 1.1.0", {"VERSION": "1.1.0\n"}))
    github.push(repo, "main", "v1.1.0")
    github.tag_pushed("v1.1.0")
    actions.join()
    assert (github.runs[-1]["conclusion"], "tag-unapproved" in actions.log) == ("failure", True), actions.log
    assert github.bare.git("rev-parse", "v1") == github.bare.git("rev-parse", "v1.0.0")
