"""GitHub's faults, one request at a time: what is unknown is never absent, and a passing fault passes."""

import time

import pytest

from tests.support.github import mishaps
from tests.support.github.server import API, serve
from tests.support.github.state import ACTIONS, FORMER_NAME, NAME
from tests.support.hosted import archive
from thin_kernel.findings import Refusal
from thin_kernel.git import mirror, remote
from thin_kernel.github import checks, issues, pulls, repository, runs
from thin_kernel.github.access import Access
from thin_kernel.github.client import Client
from thin_kernel.github.model import User, WorkflowRun
from thin_kernel.pulls.clone import Clone
from thin_kernel.release import failure
from thin_kernel.setup import adopt

SHA = "a" * 40
PASSING = [mishaps.bad_gateway, mishaps.empty, mishaps.cut_short, mishaps.halved]
UNKNOWN = {
    "abuse": mishaps.abuse_detected,
    "secondary limit": mishaps.secondary_limit,
    "bare 403": mishaps.bare_403,
    "expired token": mishaps.refused(401, "Bad credentials"),
    "502": mishaps.bad_gateway,
}
QUESTIONS = {
    "/rules/branches/main": lambda client: checks.protection(client, "main"),
    "/protection": lambda client: checks.protection(client, "main"),
    "/issues": lambda client: issues.open_if_visible(client, "task"),
    "/permission": lambda client: pulls.may_write(client, User(login="reviewer")),
    "/collaborators": lambda client: adopt._only_writer(Clone(None, client)),
    "/runs": lambda client: runs.runs_of(client, "ci.yml", head_sha=SHA),
    "/permissions/workflow": repository.actions_may_open_pulls,
    "/logs": lambda client: failure.examine(client, WorkflowRun(id=1, head_sha=SHA)),
    "/annotations": lambda client: failure.examine(client, WorkflowRun(id=1, head_sha=SHA)),
}


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(time, "sleep", waited.append)
    return waited


@pytest.fixture
def client(github):
    return Client(Access(github.url, NAME, github.token("admin")))


@pytest.fixture
def renamed(github):
    return Client(Access(github.url, FORMER_NAME, github.token("admin")))


def refusal(call, *args):
    with pytest.raises(Refusal) as refused:
        call(*args)
    assert refused.value.finding.outcome == "error"
    return refused.value.finding.id


@pytest.mark.parametrize("path", QUESTIONS)
def test_what_github_would_not_say_is_never_absent(github, client, path):
    github.classic_checks = ["test"]
    github.end_run({"id": 1}, "failure", log="Connection reset")
    for mishap in UNKNOWN.values():
        github.mishaps["GET", path] = [mishap] * 10
        assert refusal(QUESTIONS[path], client).startswith("github-")


@pytest.mark.parametrize("path", ["/rules/branches/main", "/issues", "/permission", "/runs"])
def test_a_404_from_a_repository_that_the_token_cannot_see_is_not_absence(github, client, path):
    for hidden in (path, NAME):
        github.mishaps["GET", hidden] = [mishaps.refused(404, "Not Found")]
    assert refusal(QUESTIONS[path], client) == "github-denied"


def test_a_plan_without_rulesets_has_no_rules(github, client):
    upgrade = "Upgrade to GitHub Pro or make this repository public to enable this feature."
    github.mishaps["GET", "/rules/branches/main"] = [mishaps.refused(403, upgrade)]
    assert checks.protection(client, "main") == checks.Protection(frozenset())


def test_throttling_without_a_header_is_waited_out(github, client, waits):
    github.require("test")
    github.mishaps["GET", "/rules/branches/main"] = [mishaps.abuse_detected]
    assert (checks.protection(client, "main").required, waits) == ({"test"}, [60])


@pytest.mark.parametrize("mishap", PASSING)
def test_a_read_is_repeated_after_a_passing_fault(github, client, mishap):
    github.require("test")
    github.mishaps["GET", "/rules/branches/main"] = [mishap]
    assert checks.protection(client, "main").required == {"test"}


@pytest.mark.parametrize("mishap", PASSING)
def test_a_read_that_keeps_failing_is_an_error_after_three_tries(github, client, waits, mishap):
    left = github.mishaps["GET", "/issues"] = [mishap] * 10
    assert (refusal(issues.labelled, client, "task"), len(left)) == ("github-failed", 7)
    assert sum(waits) < 5


@pytest.mark.parametrize("mishap", PASSING)
def test_a_download_is_repeated_after_a_passing_fault(github, client, mishap):
    github.upload({"id": 1}, "evidence", data := archive("{}"))
    [artifact] = runs.artifacts_of(client, WorkflowRun(id=1, head_sha=SHA))
    github.mishaps["GET", f"/blobs/{artifact.id}"] = [mishap]
    assert runs.download(client, artifact, 2**20) == data


@pytest.mark.parametrize("mishap", [mishaps.bad_gateway_afterwards, *PASSING[1:]])
def test_a_write_whose_reply_is_lost_is_not_repeated(github, client, mishap):
    github.mishaps["POST", "/issues"] = [mishap]
    assert (refusal(issues.open_issue, client, "Title", "Body", []), len(github.issues)) == ("github-failed", 1)


@pytest.mark.parametrize("mishap", [mishaps.bad_gateway_afterwards, *PASSING])
def test_a_status_whose_reply_is_lost_is_posted_exactly_once(github, mishap):
    client = Client(Access(github.url, NAME, github.token(ACTIONS, statuses="write")))
    checks.post_status(client, SHA, "kernel/main", "pending", "Judging", None)
    github.mishaps["POST", SHA] = [mishap]
    assert checks.post_status(client, SHA, "kernel/main", "success", "Proven", None).creator.login == ACTIONS
    assert [each["state"] for each in github.statuses[SHA]] == ["pending", "success"]


def test_a_write_follows_a_renamed_repository(github, renamed):
    assert issues.open_issue(renamed, "Title", "Body", []).title == "Title"
    assert len(github.issues) == 1


def test_every_page_is_read_from_a_renamed_repository(github, renamed):
    for number in range(101):
        github.add_issue(f"Task {number}", "author", labels=["task"])
    assert len(issues.labelled(renamed, "task")) == 101


def test_a_branchs_pull_request_is_found_after_the_repository_changed_owner(hosted, renamed):
    pull = hosted.propose(proven=False)
    assert [each.number for each in pulls.pulls_from(renamed, FORMER_NAME, pull.branch)] == [pull.number]


@pytest.mark.parametrize(("verb", "status"), [("GET", 301), ("GET", 302), ("GET", 307), ("POST", 307), ("POST", 308)])
def test_a_redirect_takes_the_token_to_no_other_server(github, client, tmp_path, verb, status):
    calls = {"GET": lambda: issues.labelled(client, "task"), "POST": lambda: issues.open_issue(client, "A", "B", [])}
    with serve(tmp_path / "other") as other:
        for url in (other.url, other.url.replace("127.0.0.1", "localhost")):
            github.mishaps[verb, "/issues"] = [mishaps.redirected(status, f"{url}{API}/repos/{NAME}/issues")] * 10
            assert refusal(calls[verb]) == "github-failed"
        assert other.requests == []


def test_a_redirect_that_never_ends_is_an_error(github, client):
    github.mishaps["POST", "/issues"] = [mishaps.redirected(307, f"{github.url}{API}/repos/{NAME}/issues")] * 10
    assert (refusal(issues.open_issue, client, "Title", "Body", []), github.issues) == ("github-failed", {})


@pytest.mark.parametrize("mishap", PASSING)
@pytest.mark.parametrize("request_", [("GET", "/info/refs"), ("POST", "/git-upload-pack")], ids=["refs", "pack"])
def test_git_reads_again_after_a_passing_fault(hosted, github, monkeypatch, mishap, request_):
    main = hosted.start().repo.git("rev-parse", "main")
    monkeypatch.setenv("GH_TOKEN", github.token("author"))
    clone = Clone.open(hosted.repo.path)
    github.mishaps[request_] = [mishap]
    assert remote.remote_commit(clone.repo, "main") == main
    github.mishaps[request_] = [mishap]
    mirror.fetch(clone.repo, [f"{github.url}/{NAME}"], ["main:refs/fetched"])
    assert hosted.repo.git("rev-parse", "refs/fetched") == main
