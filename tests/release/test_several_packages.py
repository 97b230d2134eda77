import json

import pytest

from tests.support.releasing import WORKSPACE, WORKSPACE_TAGS, Releasing, interrupted, manifest
from tests.support.repo import kernel, profile

FILES = WORKSPACE | profile(test_command="false", packages="packages/*")
COUPONS = {"packages/core/coupons.js": "\n"}


@pytest.fixture
def workspace(repo):
    head = repo.commit("chore: start", FILES)
    for tag in WORKSPACE_TAGS:
        repo.git("tag", tag, head)
    return repo


@pytest.fixture
def project(hosted, github):
    project = Releasing(hosted, FILES)
    github.push(project.repo, *(f"main:refs/tags/{tag}" for tag in WORKSPACE_TAGS))
    project.land("feat: add coupons", COUPONS)
    return project


def tags(repo, *args):
    return [each["tag"] for each in kernel("release plan", repo, *args)["packages"] if each["tag"]]


def test_each_package_follows_its_own_commits_and_a_pin_brings_a_patch(workspace):
    workspace.commit("Rework the build", {"build.js": "\n"})
    assert kernel("release plan", workspace).finding_ids == ["release-nothing"]
    workspace.commit("feat: add coupons", COUPONS)
    assert tags(workspace) == ["core-v1.1.0", "cli-v0.3.1"]
    assert tags(workspace, "--version", "cli=1.0.0", "--prerelease", "rc") == ["core-v1.1.0-rc.1", "cli-v1.0.0-rc.1"]
    assert kernel("release plan", workspace, "--package", "core")["proposed"] == "1.1.0"
    assert "add coupons" in kernel("release notes", workspace, "--package", "core")["notes"]


def test_a_revert_counts_only_for_the_package_that_has_released_what_it_undoes(workspace):
    both = workspace.commit("feat: add caps", {"packages/docs/caps.js": "\n", "packages/cli/caps.js": "\n"})
    workspace.git("tag", "docs-v2.1.0")
    workspace.git("revert", "--no-edit", both)
    assert tags(workspace) == ["docs-v2.1.1"]


def test_a_new_package_starts_at_its_own_version_and_a_shared_tag_counts_until_then(repo):
    repo.git("tag", "v1.0.0", repo.commit("feat!: start", {path: FILES[path] for path in FILES if "docs" not in path}))
    repo.commit("fix: round down", COUPONS)
    assert tags(repo) == ["core-v1.0.1", "cli-v0.3.0"]


@pytest.mark.parametrize("earlier", ["core-v1.4.0", "@acme/core@1.4.0"])
def test_another_tools_tag_is_the_last_release(repo, earlier):
    files = {"packages/core/package.json": manifest("@acme/core", "1.4.0")} | profile(packages="packages/*")
    repo.git("tag", earlier, repo.commit("feat!: start", files))
    repo.commit("fix: round down", COUPONS)
    assert tags(repo) == ["@acme/core-v1.4.1"]


def test_go_modules_and_a_stated_format_name_the_tags(repo):
    files = {"tax/go.mod": "module example.invalid/shop/tax\n", "web/package.json": manifest("web", "1.0.0")}
    repo.commit("feat: start", files | profile(packages="*"))
    assert tags(repo) == ["tax/v0.1.0", "web-v1.0.0"]
    repo.commit("chore: name the tags", profile(packages="web", tag_format="{package}@{version}"))
    assert tags(repo) == ["web@1.0.0"]


@pytest.mark.parametrize("args", [("--package", "till"), ("--version", "2.0.0"), ("--since", "core-v1.0.0")])
def test_a_choice_must_name_its_package(workspace, args):
    assert kernel("release plan", workspace, *args).finding_ids == ["usage"]


def test_a_version_that_was_raised_by_hand_is_called_out(workspace):
    workspace.commit("fix: raise it", {"packages/docs/package.json": manifest("docs", "3.0.0")})
    assert "3.0.0" in kernel("release plan", workspace).finding("release-out-of-step")["message"]


def test_a_bump_moves_one_package_and_the_pins_on_it(workspace):
    assert kernel("release bump", workspace, "1.1.0").finding_ids == ["usage"]
    files = kernel("release bump", workspace, "1.1.0", "--package", "core")["files"]
    assert sorted(files) == ["packages/cli/package.json", "packages/core/package.json"]


def test_a_glob_that_names_no_package_is_refused(workspace):
    workspace.commit("chore: list them", profile(packages="libs/*"))
    assert kernel("release plan", workspace).finding_ids == ["release-bad-packages"]


def test_one_release_pr_gives_each_its_tag_though_cut_off_after_each_write(project, hosted, github):
    interrupted(project, "prepare")
    [pull] = github.pulls.values()
    assert (pull.title, hosted.judge(pull).finding_ids[-1]) == (
        "chore(release): core 1.1.0, cli 0.3.1",
        "release-approval",
    )
    commit = project.accept(pull)
    _, answer = interrupted(project, "finish")
    assert [(each["tag"], each["step"]) for each in answer["releases"]] == [
        ("core-v1.1.0", "released"),
        ("cli-v0.3.1", "released"),
    ]
    assert (project.tags["core-v1.1.0"], project.tags["cli-v0.3.1"], len(project.runs)) == (commit, commit, 2)
    assert json.loads(project.file("main", "packages/cli/package.json"))["dependencies"] == {"core": "^1.1.0"}
    verified = project.run("verify-tag", "cli-v0.3.1")
    assert (verified["step"], verified["folder"], "core 1.1.0" in verified["notes"]) == (
        "verified",
        "packages/cli",
        True,
    )
    assert project.run("prepare").finding_ids == ["release-nothing"]

    project.land("fix: mend a link", {"packages/docs/index.js": "\n"})
    project.accept(project.prepare())
    assert [each["tag"] for each in project.run("finish", "release/packages")["releases"]] == ["docs-v2.0.1"]
    assert project.run("verify-tag", "core-v1.1.0")["step"] == "verified"


def test_a_package_is_not_tagged_before_the_sibling_that_it_pins_is_published(project):
    project.accept(project.prepare())
    project.endings = [("failure", "npm error 403\n")]
    assert [each["step"] for each in project.run("finish")["releases"]] == ["failed", "merged"]
    project.land("fix: let it publish", {"packages/core/.npmrc": "\n"})
    assert project.prepare().title == "chore(release): core 1.1.1, cli 0.3.1"


def test_a_refresh_keeps_edits_to_a_packages_notes_and_the_gate_allows_nothing_else(project, hosted):
    pull, path = project.prepare(), "packages/core/CHANGELOG.md"
    project.commit_on(pull.branch, "docs: thank", {path: project.file(pull.branch, path) + "\nThanks to all.\n"})
    project.land("fix: mend a link", {"packages/docs/index.js": "\n"})
    assert (project.prepare() is pull, "docs 2.0.1" in pull.title) == (True, True)
    assert "Thanks to all." in project.file(pull.branch, path)
    project.commit_on(pull.branch, "chore: slip in", {"packages/cli/index.js": "\n"})
    assert hosted.judge(pull).finding("release-unplanned")["path"] == "packages/cli/index.js"


def test_a_hand_pushed_tag_of_a_package_is_refused(project, github):
    github.bare.git("tag", "core-v1.1.0", "main")
    assert project.run("verify-tag", "core-v1.1.0").finding_ids == ["tag-version-differs", "tag-unapproved"]


def test_the_release_pr_warns_of_what_a_packages_bump_does_not_move(project):
    docs = {"name": "docs", "version": "2.0.0", "dependencies": {"core": "1.0.x"}}
    files = {"packages/core/about.js": 'const version = "1.0.0";\n', "packages/docs/package.json": json.dumps(docs)}
    project.land("fix: show the version", files)
    body = project.prepare().body.replace("\\", "")
    assert body.count("1.0.0 stays in packages/core/about.js:1") == 1
    assert body.count("which leaves out 1.1.0") == 1
