"""What a person is told when a command cannot use GitHub."""

import socket
import time

import pytest

from tests.support.github import mishaps
from tests.support.repo import kernel


@pytest.fixture(autouse=True)
def no_waits(monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: None)


@pytest.fixture
def no_login(monkeypatch, tmp_path):
    """A `gh` that is installed must not find the login of whoever runs the tests."""
    program = tmp_path / "bin/gh"
    program.parent.mkdir()
    program.write_text("#!/bin/sh\nexit 1\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent), prepend=":")


def test_there_is_no_token(hosted, no_login):
    assert kernel("merge", hosted.start().repo, 1).finding_ids == ["no-token"]


def test_with_no_token_the_context_still_comes_without_its_flow(hosted, no_login):
    answer = kernel("context", hosted.start({"CONTEXT.md": "# Words\n"}).repo)
    assert (answer.outcome, answer.finding_ids, answer["text"]) == ("pass", ["context-no-flow"], "# Words\n")


def test_the_server_takes_no_connection(hosted):
    with socket.socket() as never_listens:
        never_listens.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{never_listens.getsockname()[1]}/acme/shop"
        hosted.start().repo.git("remote", "set-url", "origin", url)
        assert hosted.run("judge", 1).finding_ids == ["github-unreachable"]


def test_a_rate_limit_outlasts_the_one_wait(hosted, github):
    github.mishaps["QUERY", "Snapshot"] = [mishaps.secondary_limit] * 2
    assert "seconds" in hosted.run("judge", 1).finding("github-rate-limited")["next"]


def test_a_server_error_outlasts_every_try(hosted, github):
    github.mishaps["QUERY", "Snapshot"] = [mishaps.bad_gateway] * 3
    assert hosted.run("judge", 1).finding_ids == ["github-failed"]


def test_a_job_that_may_not_read_the_contents_cannot_fetch(hosted, github):
    event = hosted.in_a_workflow(github.pull_event(hosted.propose(proven=False)))
    answer = hosted.run("check", "--pull-request", "--only", "risk", variables=event, issues="read")
    assert "`contents: read`" in answer.finding("fetch-failed")["next"]


def test_a_hook_refuses_the_push(hosted, repo, github):
    hosted.start().repo.commit("docs: explain the cart", {"docs/cart.md": "# Cart\n"})
    repo.write({".git/hooks/pre-push": "#!/bin/sh\necho Not on a Friday >&2\nexit 1\n"})
    (repo.path / ".git/hooks/pre-push").chmod(0o755)
    assert "Not on a Friday" in hosted.run("submit").finding("push-failed")["output"]
    assert github.pulls == {}
