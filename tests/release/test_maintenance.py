import pytest

from tests.support.releasing import PROTECTED, Releasing, interrupted
from tests.support.repo import kernel, profile


@pytest.fixture
def project(hosted, github):
    """main has released 2.0.0, and 1.x has a fix since 1.0.0."""
    project = Releasing(hosted)
    github.bare.git("branch", "1.x", "main")
    github.bare.git("tag", "v2.0.0", project.land("feat!: start anew", {"package.json": '{"version": "2.0.0"}\n'}))
    project.commit_on("1.x", "fix: close the hole", {"hole.txt": "closed\n"})
    github.other_rules["1.x"] = PROTECTED
    return project


def test_a_fix_is_released_from_its_branch_though_cut_off_after_each_write(project, github):
    github.releases, github.latest_release = ["v2.0.0", "v1.0.1"], "v1.0.1"  # as the release workflow will leave it
    assert "release-not-latest" in interrupted(project, "prepare", "--branch", "1.x")[1].finding_ids
    [pull] = github.pulls.values()
    commit = project.accept(pull)
    assert interrupted(project, "finish", pull.branch)[1]["step"] == "released"
    assert (pull.base, project.tags["v1.0.1"], len(project.runs), github.latest_release) == ("1.x", commit, 1, "v2.0.0")
    verified = project.run("verify-tag", "v1.0.1")
    assert (verified["step"], verified["latest"], verified["floating_tags"]) == ("verified", False, ["v1", "v1.0"])


def test_its_release_pr_leaves_that_of_the_default_branch_open(project):
    project.land("fix: round down")
    assert [pull.state for pull in (project.prepare(), project.prepare("--branch", "1.x"))] == ["open", "open"]


@pytest.mark.parametrize(
    ("branch", "rules", "id"),
    [
        ("9.x", [], "release-unprotected"),
        ("9.x", [{"type": "deletion"}], "release-unprotected"),
        ("old", PROTECTED, "release-off-branch"),
    ],
)
def test_a_branch_cannot_entitle_itself(project, github, branch, rules, id):
    github.bare.git("branch", branch, "1.x")
    project.commit_on(branch, "fix: let it release", profile(release_branches="*"))
    github.other_rules[branch] = rules
    assert project.run("prepare", "--branch", branch).finding_ids == [id]


def test_a_branch_that_has_lost_its_protection_verifies_nothing(project, github):
    project.accept(project.prepare("--branch", "1.x"))
    github.bare.git("tag", "v1.0.1", "1.x")
    github.other_rules.clear()
    assert project.run("verify-tag", "v1.0.1").finding_ids == ["release-unprotected"]


def test_the_default_branch_says_who_approves(project, hosted, github):
    project.land("chore: name the approver", profile(test_command="false", approvers="**=@admin"))
    pull = project.prepare("--branch", "1.x")
    github.review(pull, "reviewer")
    assert "@admin" in hosted.judge(pull).finding("approval-needed")["message"]
    project.accept(pull)
    assert "release-unapproved" in project.run("finish", pull.branch).finding_ids


def test_a_publish_that_fails_long_after_is_found_by_finishing_all(project, github):
    project.accept(project.prepare("--branch", "1.x"))
    project.endings = [None]
    assert project.run("finish", "--all").finding_ids == ["release-run-pending"]
    github.end_run(github.runs[-1], "failure", "npm error 403\n")
    assert [project.run("finish", "--all").finding_ids for _ in range(2)] == [["release-failed"], []]
    assert len(github.issues) == 1


@pytest.mark.parametrize(
    ("branch", "message", "args", "found"),
    [
        ("1.x", "feat: add caps", (), "1.1.0"),
        ("1.0.x", "fix: round down", (), "1.0.1"),
        ("stable", "fix: round down", (), "1.0.1"),
        ("1.0.x", "feat: add caps", ("--version", "1.0.1"), "1.0.1"),
        ("1.0.x", "feat: add caps", (), None),
        ("stable", "feat: add caps", (), None),
        ("1.x", "fix!: drop caps", (), None),
        ("1.x", "fix: round down", ("--version", "3.0.0"), None),
    ],
)
def test_the_plan_on_a_maintenance_branch_stays_in_its_line(repo, branch, message, args, found):
    repo.git("tag", "v1.0.0", repo.commit("chore: start", profile(release_branches="*.x, stable")))
    repo.git("tag", "v2.0.0", repo.commit("feat!: start anew"))
    repo.git("switch", "--quiet", "--create", branch, "v1.0.0")
    repo.commit(message)
    plan = kernel("release plan", repo, *args)
    assert (plan["version"], "release-outside-line" in plan.finding_ids) == (found, found is None)


def test_the_plan_on_work_cut_from_a_maintenance_branch_says_that_it_is_for_the_default_branch(repo):
    repo.git("tag", "v1.0.0", repo.commit("chore: start"))
    repo.commit("feat!: start anew")
    repo.git("switch", "--quiet", "--create", "1.x", "v1.0.0")
    repo.commit("fix: close the hole")
    repo.git("switch", "--quiet", "--create", "fix/rounding")
    plan = kernel("release plan", repo)
    assert (plan["version"], plan.finding_ids) == ("2.0.0", ["release-other-branch"])
    assert "this plan is for main" in plan.finding("release-other-branch")["message"]
    named = kernel("release plan", repo, "--head", "1.x")
    assert (named["version"], named.finding_ids) == ("1.0.1", [])
