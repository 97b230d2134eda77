from tests.support.act import COMMIT
from tests.support.releasing import PUBLISH_PATH
from tests.support.repo import kernel, profile


def adopt(hosted, files=None):
    hosted.start(files).run("setup", "--yes", "--uses", f"OWNER/thin-kernel@{COMMIT}")
    hosted.repo.commit("chore: adopt the kernel")
    hosted.repo.git("update-ref", "refs/remotes/origin/main", "HEAD")


def test_a_ready_repository_passes(hosted, github):
    adopt(hosted)
    github.require("kernel/main")
    answer = hosted.run("doctor")
    assert (answer.finding_ids, set(answer["checks"].values())) == ([], {True})


def test_a_wired_agent_with_no_context_is_noted_and_the_repository_stays_ready(hosted, github, repo):
    kernel("setup", repo, "--agent", "claude")
    repo.write({"CONTEXT.md": None})
    adopt(hosted)
    github.require("kernel/main")
    answer = hosted.run("doctor")
    assert (answer.outcome, answer.finding_ids, answer["release_ready"]) == ("pass", ["doctor-context"], True)
    assert "`kernel setup --agent claude`" in answer.finding("doctor-context")["next"]


def test_the_context_that_setup_starts_satisfies_doctor(repo):
    kernel("setup", repo, "--agent", "pi")
    assert "doctor-context" not in kernel("doctor", repo.start({"cart.c": "\n"})).finding_ids


def test_each_miss_is_named_and_none_hides_another(repo):
    answer = kernel("doctor", repo.start({"cart.c": "\n"}))
    misses = ["no-github-remote", "doctor-profile", "doctor-tests", "doctor-ci", "doctor-workflows"]
    misses += ["doctor-release", "release-no-workflow"]
    assert (answer.outcome, answer.finding_ids, answer["checks"]["protection"]) == ("blocked", misses, None)


def test_a_failing_suite_a_read_only_token_and_an_open_branch(hosted):
    adopt(hosted, {"cart.py": "def total(prices):\n    return 0\n"} | profile(solo_maintainer="author"))
    ids = hosted.run("doctor", login="outsider").finding_ids
    assert ids == ["doctor-github", "doctor-solo-maintainer", "doctor-tests", "doctor-protection"]


def test_protection_that_the_token_cannot_see_is_unknown_and_not_absent(hosted, github):
    adopt(hosted)
    github.classic_checks = ["kernel/main"]
    assert hosted.run("doctor").finding_ids == ["doctor-protection-unknown"]
    assert hosted.run("doctor", login="admin")["checks"]["protection"] is True


def test_what_would_stall_a_release_is_a_miss_with_its_patch(hosted, github):
    publish = "on:\n  push:\n    tags: ['v*']\njobs:\n  publish:\n    steps:\n      - run: npm publish\n"
    adopt(hosted, {PUBLISH_PATH: publish})
    github.require("kernel/main")
    github.actions_may_open_pulls = False
    answer = hosted.run("doctor", login="admin")
    assert answer.finding_ids == ["release-pulls-forbidden", "release-not-dispatchable", "release-unverified"]
    assert (answer.outcome, answer["development_ready"], answer["release_ready"]) == ("blocked", True, False)
    hosted.repo.git("apply", stdin=answer.finding("release-unverified")["output"])
    hosted.repo.git("update-ref", "refs/remotes/origin/main", hosted.repo.commit("ci: verify the tag"))
    assert hosted.run("doctor")["release_ready"] is True


def test_git_does_not_know_who_you_are(repo, monkeypatch):
    repo.start({"cart.c": "\n"}).git("config", "user.useConfigOnly", "true")
    monkeypatch.delenv("GIT_COMMITTER_EMAIL")
    assert "`user.email`" in kernel("doctor", repo).finding("doctor-git")["next"]


def test_a_default_token_that_can_write_is_named_beside_a_job_with_no_permissions(hosted, github):
    adopt(hosted, {".github/workflows/ci.yml": "on: pull_request\njobs:\n  test:\n    steps:\n      - run: make\n"})
    assert "doctor-default-token" not in hosted.run("doctor", login="admin").finding_ids
    github.default_token = "write"
    assert hosted.run("doctor", login="admin").finding("doctor-default-token")["path"] == ".github/workflows/ci.yml"
