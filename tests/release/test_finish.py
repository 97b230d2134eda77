import re

import pytest

from tests.support.github.rest import refuse
from tests.support.github.state import ACTIONS
from tests.support.releasing import interrupted
from tests.support.repo import profile
from thin_kernel.records.flow import FlowRecord

LOST = ("failure", "", "The hosted runner lost communication with the server.")
SCRIPT = "2026-01-01T00:00:00Z ##[group]Run curl --retry-connrefused # in case it timed out\n##[endgroup]\n"
NETWORK = ("failure", f"{SCRIPT}npm error code ECONNRESET\n##[error]Process completed with exit code 1.\n")
BROKEN = (
    "failure",
    f"{SCRIPT}npm error 403 Forbidden\n##[error]Process completed with exit code 1.\nConnection reset\n",
)


@pytest.mark.parametrize("method", ["squash", "rebase", "merge"])
def test_the_merged_commit_is_tagged_and_its_workflow_followed(project, github, method):
    project.land("feat: add coupons")
    pull = project.prepare()
    project.commit_on(pull.branch, "Update CHANGELOG.md", {"CHANGELOG.md": project.file(pull.branch) + "\nThanks.\n"})
    pull.title = "Ship it"
    commit = project.accept(pull, method=method)
    github.bare.git("branch", "--delete", "--force", pull.branch)
    project.land("fix: what came after")
    answer = project.run("finish")
    assert (answer.finding_ids, answer["step"], project.tags) == ([], "released", {"v1.1.0": commit})
    assert project.run("finish", pull.branch)["step"] == project.run("finish")["step"] == "released"
    assert project.runs == [("workflow_dispatch", 1)]
    verified = project.run("verify-tag", "v1.1.0")
    assert (verified.finding_ids, verified["notes"].startswith("### Features\n\n- add coupons")) == ([], True)
    assert project.prepare().branch == "release/v1.1.1"


def test_with_another_token_the_push_starts_the_workflow_and_nothing_is_dispatched(project):
    project.merged()
    assert (project.run("finish", login="admin")["step"], project.runs) == ("released", [("push", 1)])


def test_a_push_whose_run_is_late_is_never_doubled_by_a_dispatch(project, github, monkeypatch):
    project.merged()
    monkeypatch.setattr(github, "tag_pushed", lambda tag: None)
    assert (
        project.run("finish", login="admin").finding_ids == project.run("finish").finding_ids == ["release-run-missing"]
    )
    assert project.runs == []


def test_an_old_release_whose_runs_are_gone_is_not_published_again(project, github, monkeypatch):
    project.merged()
    project.run("finish")
    github.runs.clear()
    monkeypatch.setattr("thin_kernel.release.finish.RESUMED_DAYS", 0)
    project.land("fix: a")
    assert (project.prepare().branch, project.runs) == ("release/v1.1.1", [])


def test_nothing_is_tagged_before_the_merge(project):
    project.land("fix: a")
    project.github.review(project.prepare(), "reviewer")
    assert (project.run("finish").finding_ids, project.tags) == (["release-not-merged"], {})


@pytest.mark.parametrize(("approver", "merger"), [(None, "admin"), ("outsider", "admin"), ("reviewer", "helper[bot]")])
def test_a_merge_without_a_persons_consent_is_not_tagged_and_is_prepared_again(project, github, approver, merger):
    project.land("fix: a")
    pull = project.prepare()
    project.pass_ci(pull)
    approver and github.review(pull, approver)
    github.merge(pull, merger)
    assert (project.run("finish").finding_ids[-1], project.tags) == ("release-unapproved", {})
    commit = project.accept(project.prepare())
    assert (project.run("finish")["step"], project.tags) == ("released", {"v1.0.1": commit})
    assert project.file("main").count("## 1.0.1") == 1


def test_a_solo_maintainer_prepares_approves_by_comment_and_merges(project, github):
    project.land("fix: a", profile(solo_maintainer="admin"))
    pull = github.pulls[project.run("prepare", login="admin")["pull_request"]]
    project.pass_ci(pull)
    github.comment(pull, "admin", f"/kernel approve {github.head_of(pull)}")
    github.merge(pull, "admin")
    assert project.run("finish")["step"] == "released"


def test_ci_must_be_green_on_the_approved_head(project, github):
    project.land("fix: a")
    pull = project.prepare()
    run = github.start_pull_run("ci.yml", pull, status="completed", conclusion="action_required")
    github.review(pull, "reviewer")
    github.merge(pull)
    closing = github.start_pull_run("clean-up.yml", pull)
    github.check_run(run["head_sha"], "clean up", None, closing)
    answer = project.run("finish")
    assert (answer.finding_ids, answer["held_runs"]) == (["release-ci-failed"], [run["html_url"]])
    run.update(status="in_progress", conclusion=None)
    assert project.run("prepare").finding_ids == ["release-resumed", "release-ci-pending"]
    run.update(status="completed", conclusion="failure")
    github.check_run(run["head_sha"], "test", "failure", run)
    assert (project.run("finish").finding_ids, project.tags) == (["release-ci-failed"], {})
    github.check_run(run["head_sha"], "test", "success", run)
    assert project.run("finish")["step"] == "released"


def test_ci_that_never_ran_is_not_green(project, github):
    project.land("fix: a")
    pull = project.prepare()
    github.review(pull, "reviewer")
    github.merge(pull)
    assert "CI never ran" in project.run("finish").finding("release-ci-failed")["message"]


@pytest.mark.parametrize("method", ["squash", "rebase", "merge", "updated"])
def test_a_release_that_merged_over_another_change_is_not_tagged_and_the_next_replaces_it(
    project, github, repo, method
):
    project.land("fix: a")
    pull = project.prepare()
    stranger = project.land("feat: slipped in")
    if method == "updated":
        project.commit_on(pull.branch, "docs: only to check it out")
        repo.git("merge", "--quiet", "--no-edit", stranger)
        github.push(repo, f"HEAD:{pull.branch}")
    project.accept(pull, method=method.replace("updated", "squash"))
    assert stranger[:12] in project.run("finish").finding("release-unplanned")["message"]
    assert project.tags == {}
    commit = project.accept(project.prepare("--classify", "*=chore"))
    assert (project.run("finish")["step"], project.tags) == ("released", {"v1.1.0": commit})
    assert re.findall(r"## (\d.*)", project.file("main")) == ["1.1.0", "1.0.0"]


def test_a_release_pr_that_was_merged_with_other_work_in_it_is_not_tagged(project):
    project.land("fix: a")
    pull = project.prepare()
    project.commit_on(pull.branch, "fix: slip it in", {"cart.js": "x"})
    project.accept(pull)
    assert "cart.js" in project.run("finish").finding("release-unplanned")["message"]


def test_a_tag_on_another_commit_stops_the_release_and_is_never_moved(project, github):
    project.merged()
    github.bare.git("tag", "v1.1.0", "main^")
    before = project.tags
    assert (project.run("finish").finding_ids, project.tags, project.runs) == (["release-tag-elsewhere"], before, [])
    assert "is on" in project.run("verify-tag", "v1.1.0").finding("tag-unapproved")["message"]


def test_transient_failures_are_run_again(project, github):
    project.merged()
    project.endings = [LOST, NETWORK]
    assert (project.run("finish")["step"], project.runs, github.issues) == ("released", [("workflow_dispatch", 3)], {})


@pytest.mark.parametrize(("endings", "attempts"), [([("timed_out",)] * 9, 3), ([BROKEN], 1), ([("cancelled",)], 1)])
def test_any_other_failure_opens_one_corrective_flow_and_the_fix_ships_as_a_new_version(
    project, github, endings, attempts
):
    project.merged()
    project.endings = list(endings)
    for command in ("finish", "finish", "prepare"):
        answer = project.run(command)
        assert (answer.finding_ids, answer["step"], answer["tag"]) == (["release-failed"], "failed", "v1.1.0")
    [issue] = github.issues.values()
    assert (FlowRecord.read(issue.body).corrects_release, project.runs) == ("v1.1.0", [("workflow_dispatch", attempts)])
    project.endings = []
    project.land("fix: give the publisher its rights")
    project.accept(project.prepare())
    assert (project.run("finish")["step"], list(project.tags)) == ("released", ["v1.1.0", "v1.1.1"])


def test_a_dispatch_resumes_an_unfinished_release_and_links_a_run_that_waits_for_a_click(project, github):
    project.merged()
    project.endings = [None]
    assert project.run("prepare", "--dry-run")["step"] == "merged"
    assert project.run("finish").finding_ids == ["release-run-pending"]
    project.land("feat: more")
    run = github.runs[-1]
    run["status"] = "waiting"
    answer = project.run("prepare")
    assert (answer.finding_ids, answer["held_runs"]) == (["release-resumed", "release-run-held"], [run["html_url"]])
    run["status"] = "in_progress"
    again = {("GET", f"runs/{run['id']}"): lambda: github.end_run(run, "success")}
    github.before[("GET", f"runs/{run['id']}")] = lambda: github.before.update(again)
    assert (project.run("prepare", "--wait", 60)["step"], len(project.runs), len(github.pulls)) == ("released", 1, 1)


@pytest.mark.parametrize(
    ("tag", "where", "ids"),
    [
        ("v1.0.1", "main", ["tag-version-differs", "tag-unapproved"]),
        ("v1.1.0", "release/v1.1.0", ["tag-off-branch", "tag-unapproved"]),
        ("v1", "main", ["tag-not-a-release"]),
    ],
)
def test_a_hand_pushed_tag_is_refused(project, github, tag, where, ids):
    project.land("feat: add coupons")
    github.review(project.prepare(), "reviewer")
    github.bare.git("tag", tag, where)
    assert project.run("verify-tag", tag).finding_ids == ids


def test_verify_tag_needs_only_to_read_and_is_for_the_runs_own_tag_and_commit(project, hosted, github):
    pull = project.merged()
    github.bare.git("tag", "v1.1.0", "main")

    def verify(ref, sha):
        variables = {"GITHUB_REF": ref, "GITHUB_SHA": sha}
        return hosted.run(
            "release verify-tag", login=ACTIONS, variables=variables, contents="read", pull_requests="read"
        )

    assert verify("refs/tags/v1.1.0", pull.merged)["step"] == "verified"
    assert verify("refs/tags/v1.1.0", github.head_of(pull)).finding_ids == ["tag-unapproved"]
    assert verify("refs/heads/main", pull.merged).finding_ids == ["tag-not-a-release"]
    pull.reviews[0]["state"] = "DISMISSED"
    assert verify("refs/tags/v1.1.0", pull.merged).finding_ids == ["release-unapproved"]


@pytest.mark.parametrize(("login", "event", "cuts"), [(ACTIONS, "workflow_dispatch", 4), ("admin", "push", 3)])
def test_cut_off_after_each_write_it_ends_with_one_pull_request_one_tag_and_one_run(
    project, github, login, event, cuts
):
    project.land("feat: add coupons")
    assert interrupted(project, "prepare", login=login)[0] == 2
    project.land("fix: rounding")
    assert interrupted(project, "prepare", login=login)[0] == 2
    [pull] = github.pulls.values()
    commit, project.endings = project.accept(pull), [NETWORK]
    times, answer = interrupted(project, "prepare", login=login)
    assert (times, answer.outcome, len(github.pulls)) == (cuts, "pass", 1)
    assert (project.tags, project.runs) == ({"v1.1.0": commit}, [(event, 2)])


def test_cut_off_while_it_changes_version_or_reports_a_failure_it_ends_with_one_of_each(project, github):
    project.land("fix: a")
    project.prepare()
    project.land("feat: b")
    pull = github.pulls[interrupted(project, "prepare")[1]["pull_request"]]
    assert [each.state for each in github.pulls.values()] == ["closed", "open"]
    project.accept(pull)
    project.endings = [BROKEN]
    assert (interrupted(project, "finish")[1]["step"], len(github.issues), len(project.runs)) == ("failed", 1, 1)


def test_a_tag_that_a_ruleset_refuses_waits_for_a_person_who_then_finishes(project, github):
    project.merged()
    github.before["POST", "/git/refs"] = lambda: refuse(422, "Repository rule violations found")
    answer = project.run("finish")
    assert (answer.outcome, answer.finding_ids, project.tags) == ("waiting", ["release-tag-refused"], {})
    assert project.run("finish", login="admin")["step"] == "released"


def test_the_release_after_one_that_merged_unapproved_says_that_it_takes_its_place(project, github):
    project.land("fix: a")
    pull = project.prepare()
    project.pass_ci(pull)
    github.merge(pull)
    assert "v1.0.1 was not released" in project.run("prepare").finding("release-replaces")["message"]
