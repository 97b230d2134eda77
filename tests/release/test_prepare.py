import re
import subprocess

import pytest
import yaml

from tests.support.releasing import OLD_NOTES, PUBLISH, PUBLISH_PATH
from tests.support.repo import kernel, profile
from tests.support.tools import need


def edit_notes(project, pull, old, new):
    notes = project.file(pull.branch)
    assert re.search(old, notes)
    project.commit_on(pull.branch, "Update CHANGELOG.md", {"CHANGELOG.md": re.sub(old, new, notes)})


def test_it_opens_a_release_pr_with_the_version_and_grouped_linked_notes(project, github):
    fix = project.land("fix(cart): keep `a_b` and <b>*bold*</b> as text (#7)")
    feat, breaking = project.land("feat: add coupons"), project.land("refactor!: drop v1")
    answer = project.run("prepare")
    pull = github.pulls[1]
    assert (answer.finding_ids, answer["step"], pull.branch) == (["release-approval"], "pull-request", "release/v2.0.0")
    assert github.bare.git("diff", "--name-only", "main", pull.branch).split() == ["CHANGELOG.md", "package.json"]
    assert project.file(pull.branch, "package.json") == '{"version": "2.0.0"}\n'
    notes = project.file(pull.branch).replace(f"{github.url}/acme/shop", "")
    assert notes == OLD_NOTES.replace(
        "## 1.0.0",
        "## 2.0.0\n\n"
        f"### Breaking changes\n\n- drop v1 ([{breaking[:7]}](/commit/{breaking}))\n\n"
        f"### Features\n\n- add coupons ([{feat[:7]}](/commit/{feat}))\n\n"
        f"### Fixes\n\n- **cart:** keep `a_b` and \\<b>\\*bold\\*\\</b> as text "
        f"([#7](/pull/7), [{fix[:7]}](/commit/{fix}))\n\n"
        "## 1.0.0",
    )
    assert breaking[:12] in pull.body


@pytest.mark.parametrize(
    "before", [None, b"\xef\xbb\xbf# Changes\r\n\r\nCaf\xe9\r\n\r\n```\r\n## 0.0.1\r\n```\r\n\r\nv1.0.0\r\n------\r\n"]
)
def test_a_changelog_is_begun_or_keeps_its_bytes(project, repo, before):
    project.land("fix: a", {"CHANGELOG.md": before})
    project.commit_on(project.prepare().branch, "docs: only to check it out")
    top, _, rest = (repo.path / "CHANGELOG.md").read_bytes().partition(b"v1.0.1\r\n------" if before else b"## [1.0.1]")
    assert top == (before.partition(b"v1.0.0")[0] if before else b"# Changelog\n\n")
    assert not before or (rest.endswith(b"\r\n\r\nv1.0.0\r\n------\r\n") and rest.count(b"\n") == rest.count(b"\r\n"))


def test_a_dry_run_an_unclassified_commit_and_no_change_write_nothing(project, github):
    assert project.run("prepare").finding_ids == ["release-nothing"]
    project.land("Add coupons")
    assert project.run("prepare").finding_ids == ["release-unclassified"]
    answer = project.run("prepare", "--dry-run", "--classify", "*=feat")
    assert (answer.outcome, answer["version"], answer["files"]) == ("pass", "1.1.0", ["package.json"])
    assert (project.writes, github.bare.git("branch")) == ([], "* main")


def test_a_second_run_keeps_the_answers_the_chosen_version_and_the_approved_head(project, github):
    sha = project.land("Add coupons")
    pull = project.prepare("--classify", "*=feat", "--version", "1.0.1")
    head, pull.title, pull.body = github.head_of(pull), "Ship it", f"Mind the date.\n{pull.body}"
    assert f"Release-Class: {sha}=feat" in github.bare.git("log", "-1", "--format=%B", head)
    assert re.search(r"WARNING.*\n.*lower than the proposed 1\\\.1\\\.0", pull.body)
    assert (project.prepare(), github.head_of(pull), len(project.writes)) == (pull, head, 1)
    project.land("fix: b")
    assert (project.prepare(), pull.title, pull.body[:14], "2 listed" in pull.body) == (
        pull,
        "Ship it",
        "Mind the date.",
        True,
    )


def test_a_prereleases_answers_are_not_asked_for_again(project):
    project.land("Add coupons")
    project.accept(
        project.prepare("--classify", "*=feat", "--version", "1.1.0-rc.1"), message="Ship it\n\nKernel-Release: x"
    )
    assert project.run("finish")["step"] == "released"
    pull = project.prepare()
    assert re.findall(r"## (\d.*)", project.file(pull.branch)) == ["1.1.0", "1.1.0-rc.1", "1.0.0"]


def test_a_persons_edits_survive_a_refresh_and_a_change_of_version(project, github):
    project.land("fix: typo")
    project.land("chore: noise")
    first = project.prepare()
    edit_notes(project, first, "- typo", "- Totals are right again")
    edit_notes(project, first, r"\n<details>.*\n\n- noise.*\n\n</details>\n", "\nThanks, all.\n")
    edit_notes(project, first, "The first", "The very first")
    project.land("fix: rounding")
    assert project.prepare() is first
    project.land("feat: add coupons")
    second = project.prepare()
    assert (first.state, second.branch) == ("closed", "release/v1.1.0")
    words = re.findall(r"## 1\.\d\.\d|coupons|Totals|typo|rounding|noise|Thanks|very", project.file(second.branch))
    assert words == ["## 1.1.0", "coupons", "Totals", "rounding", "Thanks", "## 1.0.0", "very"]


def test_a_refresh_never_drops_other_work_from_the_release_branch(project, github):
    project.land("fix: a")
    pull = project.prepare()
    head = project.commit_on(pull.branch, "fix: slip it in", {"cart.js": "x"})
    project.land("fix: b")
    assert (project.run("prepare").finding_ids, github.head_of(pull)) == (["release-unplanned"], head)


def test_a_branch_of_the_teams_own_is_not_taken_over(project, repo, github):
    project.land("fix: a")
    github.push(repo, "HEAD:refs/heads/release/v1.0.1")
    assert project.run("prepare").finding_ids == ["release-branch-taken"]


def test_only_the_default_branch_and_one_version_are_released(project, repo):
    project.land("fix: a", {"VERSION": "3.0.0"})
    assert project.run("prepare").finding_ids == ["release-several-versions"]
    repo.git("switch", "--quiet", "--create", "1.x")
    assert (project.run("prepare").finding_ids, project.writes) == (["release-off-branch"], [])


def test_the_setting_for_pull_requests_is_checked_where_it_can_be_read_and_named_where_not(project, github):
    project.land("fix: a")
    github.actions_may_open_pulls = False
    assert (project.run("prepare", login="admin").finding_ids, github.bare.git("branch")) == (
        ["release-pulls-forbidden"],
        "* main",
    )
    assert project.run("prepare").finding_ids == ["release-pulls-forbidden"]
    github.actions_may_open_pulls = True
    assert project.prepare().branch == "release/v1.0.1"


JOB = "    runs-on: ubuntu-latest\n    steps:\n      - run: echo\n"


@pytest.mark.parametrize(
    ("workflow", "gated"),
    [
        (
            f"on:\n  # Tags.\n  push:\n    tags: [v*]\njobs:\n  build:\n{JOB}  publish:\n    needs: build\n{JOB}",
            "build",
        ),
        (f"on: release\r\njobs:\r\n  publish:\r\n{JOB.replace(chr(10), chr(13) + chr(10))}".rstrip(), "publish"),
        (f"on:\n- release\njobs:\n  publish:\n{JOB}", "publish"),
        (
            f"on: [push, pull_request]\njobs:\n  test:\n{JOB}"
            f"  publish:\n    if: github.ref_type == 'tag'\n    needs: test\n{JOB}",
            "publish",
        ),
    ],
)
def test_a_workflow_that_would_stall_gets_a_patch_that_mends_it_before_any_write(project, repo, workflow, gated):
    project.land("fix: a", {PUBLISH_PATH: workflow.encode()} | profile(release_workflow="publish.yml"))
    answer = project.run("prepare")
    assert (answer.finding_ids, project.writes) == (["release-not-dispatchable", "release-unverified"], [])
    repo.git("apply", stdin=answer.finding("release-unverified")["output"])
    subprocess.run([need("actionlint"), PUBLISH_PATH], cwd=repo.path, check=True)
    jobs = yaml.safe_load(repo.read(PUBLISH_PATH))["jobs"]
    assert [name for name, job in jobs.items() if "verify-tag" in job.get("needs", "")] == [gated]
    project.land("ci: verify tags", {PUBLISH_PATH: (repo.path / PUBLISH_PATH).read_bytes()})
    assert project.prepare()


@pytest.mark.parametrize(
    ("workflow", "id"),
    [
        (None, "release-no-workflow"),
        (
            PUBLISH.replace("on:\n", "on:\n  pull_request:\n", 1)
            + f"  pypi:\n    if: github.event.action == 'published'\n{JOB}",
            "release-not-dispatchable",
        ),
        (f"{PUBLISH}  image:\n{JOB}", "release-unverified"),
        (PUBLISH.replace("    needs:", "    if: github.event_name == 'push'\n    needs:"), "release-not-dispatchable"),
        (f"{PUBLISH}        if: github.event_name != 'workflow_dispatch'\n", "release-not-dispatchable"),
        (PUBLISH.replace("    needs: verify-tag\n", ""), "release-unverified"),
        (PUBLISH.replace("dispatch:", "dispatch: {inputs: {why: {required: true}}}"), "release-not-dispatchable"),
        (
            PUBLISH.replace("    needs:", "    if: github.event_name == 'release'\n    needs:"),
            "release-not-dispatchable",
        ),
    ],
)
def test_other_ways_to_stall(project, workflow, id):
    project.land("fix: a", {PUBLISH_PATH: workflow})
    assert project.run("prepare").finding_ids == [id]


def test_the_release_pr_needs_no_proof_always_waits_and_is_a_persons_to_merge(project, hosted, github):
    project.land("fix: a", profile(test_command="false", auto_merge="on"))
    pull = project.prepare()
    answer = hosted.judge(pull)
    assert (answer.outcome, answer.result, answer.finding("release-approval")["outcome"]) == (
        "waiting",
        "not-applicable",
        "waiting",
    )
    github.review(pull, "reviewer")
    github.label(pull, "kernel:auto-merge", "reviewer")
    assert hosted.judge(pull).outcome == "pass"
    assert "merge-release" in hosted.merge(pull).finding_ids
    assert (hosted.merge(pull, "--auto")["merged"], pull.merged) == (False, None)


@pytest.mark.parametrize(
    "files", [{"cart.js": "x"}, {"package.json": '{"version": "1.0.1", "bin": "x"}\n'}, {"CHANGELOG.md": OLD_NOTES}]
)
def test_a_release_pr_that_holds_anything_else_is_blocked_even_when_approved(project, hosted, github, files):
    project.land("fix: a")
    pull = project.prepare()
    project.commit_on(pull.branch, "chore: one more thing", files)
    github.review(pull, "reviewer")
    assert hosted.judge(pull).finding("release-unplanned")["outcome"] == "blocked"


def test_naming_a_branch_as_a_release_spares_no_work_its_proof(shop):
    shop.commit("feat: add discounts", {"cart.py": "def total(prices):\n    return sum(prices) + 0 * len(prices)\n"})
    answer = kernel("check", shop, "--branch", "release/v1.0.0")
    assert (answer.result, "release-approval" in answer.finding_ids) == ("unproven", True)


def test_what_lands_later_blocks_the_release_pr_until_it_is_refreshed(project, hosted, github):
    project.land("fix: a")
    pull = project.prepare()
    github.review(pull, "reviewer")
    assert hosted.judge(pull).outcome == "pass"
    push = hosted.in_a_workflow({"after": project.land("fix: b")})
    assert "release-stale" in hosted.run("judge", variables=push).finding_ids
    assert github.status_of(pull) == "failure"
    project.prepare()
    assert hosted.judge(pull).outcome == "waiting"


def test_auto_merge_pauses_while_an_approved_release_pr_is_open(project, hosted, github, repo):
    project.land("fix: a", profile(auto_merge="on"))
    release = project.prepare()
    repo.git("switch", "--quiet", "--create", "docs/explain-coupons")
    pull = hosted.propose({"README.md": "Coupons.\n"}, "docs: explain", proven=False, labels=["kernel:auto-merge"])
    hosted.judge(pull)
    github.review(release, "reviewer")
    assert "#1 goes first" in hosted.merge(pull, "--auto").finding("merge-not-automatic")["message"]
    push = hosted.in_a_workflow({"after": github.merge(release)})
    assert hosted.run("judge", "--find", variables=push)["pull_requests"] == [pull.number]
    assert hosted.merge(pull, "--auto")["merged"]


def test_the_summary_shows_the_proposal_its_driver_the_step_and_the_runs_that_wait(project, hosted, github, tmp_path):
    sha = project.land("feat: add <b>coupons</b> for @everyone")
    held = github.start_pull_run("ci.yml", project.prepare(), status="completed", conclusion="action_required")
    files = {"GITHUB_STEP_SUMMARY": tmp_path / "summary", "GITHUB_OUTPUT": tmp_path / "outputs"}
    hosted.run("release prepare", "--step", variables=hosted.in_a_workflow({}) | files)
    summary = (tmp_path / "summary").read_text().partition("<details>")[0]
    for part in (
        "1.1.0, a minor release after v1.0.0",
        sha[:12],
        "the release PR is open",
        f"(<{held['html_url']}>)",
        "Next:",
    ):
        assert part in summary.replace("\\", "")
    assert not re.search(r"(?<!\\)<b>|@everyone", summary)
    assert "step=pull-request\nversion=1.1.0\n" in (tmp_path / "outputs").read_text()


def test_version_files_that_are_ahead_of_the_tags_are_called_out(project, github):
    project.land("fix: a", {"package.json": '{"version": "2.0.0"}\n'})
    assert project.run("prepare").finding_ids.count("release-out-of-step") == 1
    assert "The version files say" in github.pulls[1].body


def test_a_release_that_replaces_another_keeps_its_chosen_version(project, github):
    project.land("fix: a")
    project.run("prepare", "--version", "2.0.0-rc.1")
    project.land("fix: b")
    github.merge(github.pulls[1])
    assert project.run("prepare")["version"] == "2.0.0-rc.1"


def test_the_version_of_a_spoiled_release_is_not_called_out(project, github):
    project.land("fix: a")
    project.run("prepare", "--version", "2.0.0")
    project.land("fix: b")
    github.merge(github.pulls[1])
    assert project.run("prepare", "--version", "1.0.1").finding_ids == ["release-replaces", "release-approval"]


def test_a_changelog_in_utf_16_is_not_written_over(project):
    project.land("fix: a", {"CHANGELOG.md": OLD_NOTES.encode("utf-16")})
    assert (project.run("prepare").finding_ids, project.writes) == (["changelog-unusable"], [])


def test_older_notes_that_were_edited_on_both_branches_stop_a_refresh(project, github):
    project.land("fix: a")
    pull = project.prepare()
    edit_notes(project, pull, "The first", "The very first")
    head = github.head_of(pull)
    project.land("docs: reword the notes", {"CHANGELOG.md": OLD_NOTES.replace("The first", "Our first")})
    assert (project.run("prepare").finding_ids, github.head_of(pull)) == (["release-notes-conflict"], head)
