"""`kernel release notes`, and the same notes on a release branch and in the GitHub release."""

import os
import re
import subprocess
from dataclasses import replace
from datetime import date

import pytest
import yaml

from tests.support.act import STAND_INS
from tests.support.repo import kernel, profile
from tests.support.tools import PROJECT
from thin_kernel.gate.changelogs import changelog_path, section_as_markdown
from thin_kernel.gate.release import unplanned
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.release.changelog_edits import with_peoples_edits, written_changelog
from thin_kernel.release.plan import Choices, ReleaseSource, plan_release
from thin_kernel.render.workflow import publish
from thin_kernel.results.release import ReleaseChange, VerifyTagResult
from thin_kernel.setup.callers import fill

URL, DAY = "https://github.com/acme/shop", date(2026, 3, 2)
FIRST = "## 1.0.0\n\n- The first.\n"
PENDING = "Version 1.2.0\n-------------\n\nUnreleased\n\n-   Add caps.\n\n\n"
RELEASED = "Version 1.0.0\n-------------\n\nReleased 2025-01-05\n\n-   The first. :pr:`1`\n"


def release(repo, files):
    repo.git("tag", "v1.0.0", repo.commit("chore: start", files))


def tree_of(repo):
    return Tree.of(Repository(repo.path), repo.git("rev-parse", "HEAD"))


def plan_of(repo):
    return plan_release(ReleaseSource(Repository(repo.path), repo.git("rev-parse", "HEAD")), Choices())


def steady(text):
    """The text without the day and the commits' ids."""
    text = re.sub(r"\b[0-9a-f]{7}(?:[0-9a-f]{33})?\b", "SHA", text.replace(URL, ""))
    return re.sub(r"(?!2025)\d{4}-\d\d-\d\d", "DAY", text)


def write(repo, *args):
    [path] = kernel("release notes", repo, "--write", *args)["files"]
    return steady((repo.path / path).read_bytes().decode())


def test_a_preview_leads_with_migration_text_folds_maintenance_and_writes_nothing(repo):
    release(repo, {})
    repo.commit("docs: plan Late fees (#2)")
    repo.commit("ci: cache")
    repo.commit("fix: thank @everyone")
    repo.commit("feat: daily\n\nBREAKING CHANGE: call <daily>\nnow:\n\n```\ndaily()\n```\n\nSigned-off-by: A")
    answer = kernel("release notes", repo)
    assert steady(answer["notes"]) == (
        "## 2.0.0 - DAY\n\n### Breaking changes\n\n- daily (SHA)\n\n"
        "  call \\<daily> now:\n\n  ```\n  daily()\n  ```\n\n"
        "### Fixes\n\n- thank `@everyone` (SHA)\n\n"
        "<details><summary>Maintenance</summary>\n\n- cache (SHA)\n\n</details>"
    )
    assert (answer["notes"] in answer.text, repo.git("status", "--porcelain")) == (True, "")


def test_a_squash_with_no_footer_lists_its_breaking_commits_and_no_quoted_ones(repo):
    release(repo, {})
    repo.commit("feat!: v2\n\n* feat!: drop the\nweekly rate\n* fix: b\n\n<details>\n\nBREAKING CHANGE: c\n</details>")
    assert steady(kernel("release notes", repo)["notes"]).endswith("- v2 (SHA)\n\n  - drop the weekly rate")


def test_edits_to_older_notes_survive_beside_links_that_change(repo):
    links = "\n[Unreleased]: https://h/compare/v1.0.0...HEAD\n"
    release(repo, {"NEWS.md": f"## [Unreleased]\n\n- Mine.\n\n{FIRST}{links}"})
    fix = repo.commit("fix: round")
    write(repo)
    draft = repo.commit("chore(release): 1.0.1")
    head = repo.commit("Edit", {"NEWS.md": repo.read("NEWS.md").replace("The first", "Ours").replace("Mine", "Yours")})
    repo.git("reset", "--quiet", "--hard", fix)
    repo.commit("feat: add caps")
    tree, plan = tree_of(repo), plan_of(repo)
    written = written_changelog(tree.repo, tree, plan, "", DAY, None)
    assert steady(with_peoples_edits(tree.repo, tree, plan, written, draft, head, "1.0.1").data.decode()) == (
        "## [Unreleased]\n\n## 1.1.0\n\n- Yours.\n- round (SHA)\n- add caps (SHA)\n\n## 1.0.0\n\n- Ours.\n"
        + links.replace("1.0.0", "1.1.0")
    )


def test_unreleased_entries_move_under_the_release_and_the_links_are_mended(repo):
    top, entries = "\ufeff# Log\n\n## [Unreleased]\n\n<!-- Add yours. -->\n\n", "### Added\n\n* Caps (#7).\n\n"
    old = "## [1.0.0] - 2025-01-05\n\n[Unreleased]: https://h/compare/v1.0.0...HEAD\n"
    release(repo, {"CHANGELOG.md": f"{top}{entries}### Removed\n\n{old}".replace("\n", "\r\n").encode()})
    repo.commit("feat: add caps (#7)")
    repo.commit("fix: round")
    assert write(repo) == (
        f"{top}## [1.1.0] - DAY\n\n{entries}### Fixed\n\n* round (SHA)\n\n{old.replace('v1.0.0', 'v1.1.0')}"
        "[1.1.0]: https://h/compare/v1.0.0...v1.1.0\n"
    ).replace("\n", "\r\n")


def test_a_section_that_calls_itself_unreleased_is_taken_over(repo):
    release(repo, {"CHANGES.rst": PENDING + RELEASED})
    repo.git("remote", "add", "origin", URL)
    for subject in ("feat: add caps", "fix: round `fee`", "chore: tidy"):
        repo.commit(subject)
    assert write(repo) == (
        "Version 1.1.0\n-------------\n\nReleased DAY\n\n-   Add caps.\n-   round ``fee`` (`SHA </commit/SHA>`__)\n"
        f"-   Maintenance, which the commits describe (`all changes </compare/v1.0.0...v1.1.0>`__)\n\n{RELEASED}"
    )


def test_writing_again_under_another_version_leaves_one_section(repo):
    release(repo, {"HISTORY.md": f"## Unreleased\n\n- Mine.\n\n{FIRST}"})
    repo.commit("fix: round")
    once = write(repo)
    assert (write(repo), write(repo, "--version", "2.0.0")) == (once, once.replace("1.0.1", "2.0.0"))


def test_a_final_release_repeats_what_people_wrote_for_its_prerelease(repo):
    release(repo, {"HISTORY.md": f"## 1.0.1rc1\n\n- Mine.\n- round (abc1234)\n\n{FIRST}"})
    repo.commit("fix: round")
    assert write(repo).startswith("## 1.0.1\n\n- Mine.\n- round (SHA)\n\n## 1.0.1rc1")


def test_a_merge_commit_gives_its_pull_request_to_the_commits_that_it_brings(repo):
    release(repo, {})
    for number, branch, subject in ((4, "fix/round", "fix: round"), (5, "docs/plan-fees", "docs: write the PRD")):
        repo.git("switch", "--quiet", "--create", branch)
        repo.commit(subject)
        repo.git("switch", "--quiet", "main")
        repo.git("merge", "--no-ff", "--message", f"Merge pull request #{number} from acme/{branch}", branch)
    assert steady(kernel("release notes", repo)["notes"]).endswith("DAY\n\n### Fixes\n\n- round (#4, SHA)")


def test_a_packages_notes_go_in_its_folder_and_name_the_sibling_that_it_takes(repo):
    release(repo, {"cli/NEWS.md": FIRST})
    repo.commit("fix: round")
    plan = plan_of(repo)
    plan.changes.listed.append(ReleaseChange(plan.head, "deps", False, "deps: take core 1.2.0"))
    tree = tree_of(repo)
    written = written_changelog(tree.repo, tree, replace(plan, folder="cli"), URL, DAY, None)
    assert (written.path, written.section("1.0.1")[-3:]) == (
        "cli/NEWS.md",
        ["### Dependencies", "", "- take core 1.2.0"],
    )


@pytest.mark.parametrize(
    ("files", "path"),
    [
        ({"CHANGELOG.md": "See the docs.\n", "docs/changes.rst": RELEASED}, "docs/changes.rst"),
        ({"CHANGELOG.md": "## 0.1.0\n", "History.md": FIRST}, "History.md"),
        ({"RELEASES.md": "# How to release\n"}, "CHANGELOG.md"),
        ({"CHANGELOG.md": FIRST} | profile(changelog_file="notes/all.md"), "notes/all.md"),
    ],
)
def test_which_file_is_the_changelog(repo, files, path):
    repo.commit("chore: start", files)
    assert changelog_path(tree_of(repo)) == path


def test_a_changelog_outside_the_repository_is_not_written(repo):
    release(repo, profile(changelog_file="../notes.md"))
    repo.commit("fix: round")
    assert kernel("release notes", repo, "--write").finding_ids == ["changelog-unusable"]


def test_a_reviewer_may_not_write_the_notes(repo, monkeypatch):
    monkeypatch.setenv("KERNEL_ROLE", "reviewer")
    assert kernel("release notes", repo, "--write").finding_ids == ["role-denied"]


def test_a_second_changelog_on_an_earlier_kernels_release_branch_can_merge_or_move_with_its_edits(repo):
    release(repo, {"CHANGES.rst": RELEASED})
    shas = {subject: repo.commit(f"fix: {subject}") for subject in ("typo", "noise", "round")}
    entries = "".join(f"- {subject} ([{sha[:7]}]({URL}/commit/{sha}))\n" for subject, sha in shas.items())
    notes = f"# Changelog\n\n## [1.0.1]({URL}/compare/v1.0.0...v1.0.1) - 2025-02-01\n\n### Fixes\n\n{entries}"
    base, plan = tree_of(repo), plan_of(repo)
    draft = repo.commit("chore(release): 1.0.1", {"CHANGELOG.md": notes})
    head = repo.commit("Edit", {"CHANGELOG.md": re.sub("- noise.*\n", "", notes.replace("typo", "Mend `sum`"))})
    assert (unplanned(base, tree_of(repo), {"": "1.0.1"}), changelog_path(tree_of(repo))) == ([], "CHANGELOG.md")
    written = written_changelog(base.repo, base, plan, URL, DAY, None)
    moved = with_peoples_edits(base.repo, base, plan, written, draft, head, "1.0.1")
    assert (moved.path, steady(moved.data.decode())) == (
        "CHANGES.rst",
        "Version 1.0.1\n-------------\n\nReleased DAY\n\nFixes\n~~~~~\n\n"
        f"-   Mend ``sum`` (`SHA </commit/SHA>`__)\n-   round (`SHA </commit/SHA>`__)\n\n{RELEASED}",
    )


def test_the_github_release_gets_markdown_with_the_link_definitions_that_it_uses(repo):
    repo.commit("docs: a", {"CHANGES.rst": RELEASED, "a/NEWS.md": "## [1.0.0]\n\n- By [me].\n\n[1.0.0]: x\n[me]: y\n"})
    notes = [section_as_markdown(tree_of(repo), "1.0.0", folder) for folder in ("", "a")]
    assert notes == ["-   The first. #1", "- By [me].\n\n[me]: y"]


def test_long_notes_are_cut_to_fit_one_variable(repo):
    repo.commit("docs: a", {"NEWS.md": "## 1.0.0\n\n<details>\n\n" + f"- {'é' * 500}\n" * 200})
    notes = section_as_markdown(tree_of(repo), "1.0.0")
    assert 100_000 < len(notes.encode()) < 125_000
    assert notes.endswith("é\n\n</details>\n\nThe notes go on in `NEWS.md`.")


def test_the_notes_reach_the_github_release_as_they_are(tmp_path, monkeypatch):
    notes = '- "$(exit 1)" `id`\nEOF\ntag=v9'
    monkeypatch.setenv("GITHUB_OUTPUT", str(tmp_path / "outputs"))
    monkeypatch.setenv("RUNNER_TEMP", str(tmp_path))
    publish(VerifyTagResult(notes=notes))
    assert re.search(r"(?s)\nnotes<<(\w+)\n(.*?)\n\1\n", (tmp_path / "outputs").read_text())[2] == notes
    ours = (PROJECT / ".github/workflows/publish.yml").read_text()
    for workflow in (ours, fill("publish", name="a", tags="a", verify="a")):
        [step] = yaml.safe_load(workflow)["jobs"]["announce"]["steps"]
        assert step["env"]["NOTES"] == "${{ needs.verify-tag.outputs.notes }}"
        env = {"PATH": f"{STAND_INS / 'bin'}{os.pathsep}{os.defpath}", "TAG": "v1", "NOTES": notes}
        said = subprocess.run(["bash", "-ec", step["run"]], env=env, capture_output=True, text=True, check=True)
        assert said.stdout.endswith(f"--notes {notes}\n")


def test_the_unreleased_section_of_a_later_version_stays_above(repo):
    patch = PENDING.replace("1.2.0", "1.0.1").replace("Add caps", "Mend sums")
    release(repo, {"CHANGES.rst": PENDING + patch + RELEASED})
    repo.commit("fix: round")
    kernel("release notes", repo, "--write")
    text = repo.read("CHANGES.rst")
    assert text.startswith(f"{PENDING}Version 1.0.1\n-------------\n\nReleased ")
    assert (text.count("Add caps"), text.count("Mend sums")) == (1, 1)
