import io
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.repo import kernel, profile
from thin_kernel.git.history import Commit
from thin_kernel.release.changes import sort_out
from thin_kernel.syntax.commits import Message


@pytest.fixture
def released(repo):
    repo.commit("Initial commit")
    repo.git("tag", "v1.0.0")
    return repo


def plan(repo, *args):
    return kernel("release plan", repo, *args)


def subjects(answer):
    return [change["subject"] for change in answer["changes"]]


def revert(repo, sha, *options):
    repo.git("revert", "--no-edit", *options, sha)
    return repo.git("rev-parse", "HEAD")


def merge(repo, message, *commits, start="main"):
    repo.git("switch", "--quiet", "--force-create", "topic", start)
    for each in commits:
        repo.commit(each, {each: "x"})
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--no-ff", "--message", message, "topic")
    return repo.git("rev-parse", "HEAD")


@pytest.mark.parametrize(
    ("message", "bump", "version"),
    [
        ("feat(x)!: a", "major", "2.0.0"),
        ("fix: a\r\n\r\nBREAKING CHANGE: it is gone\r\n", "major", "2.0.0"),
        ("Feat: a\n\n)( odd: {body\n\n* fix!", "minor", "1.1.0"),
        *((f"{type}: a", "patch", "1.0.1") for type in ("fix", "docs", "chore(deps)", "ci", "perf", "revert")),
    ],
)
def test_the_strongest_change_drives_the_bump(released, message, bump, version):
    released.git("commit", "--quiet", "--allow-empty", "--cleanup=verbatim", "--message", message)
    driver = released.git("rev-parse", "HEAD")
    released.commit("test: b")
    answer = plan(released)
    assert (answer.finding_ids, answer["previous_tag"], answer["bump"], answer["version"]) == (
        [],
        "v1.0.0",
        bump,
        version,
    )
    assert answer["driver"]["sha"] == driver


def test_breaking_is_major_in_0_x_too(repo):
    repo.git("tag", "v0.3.2", repo.commit("start"))
    repo.commit("feat!: a")
    assert plan(repo)["version"] == "1.0.0"


@pytest.mark.parametrize(
    "subject", ["Remove the v1 API", "feat!(api): a", "parser: drop tabs", "Revert to the old look"]
)
def test_an_unclassified_commit_stops_the_proposal_until_a_person_answers(released, subject):
    released.commit("fix: a")
    sha = released.commit(subject)
    answer = plan(released)
    assert (answer.outcome, answer["version"], answer["unclassified"]) == (
        "waiting",
        None,
        [{"sha": sha, "subject": subject}],
    )
    assert plan(released, "--version", "2.0.0").outcome == "waiting"
    assert plan(released, "--classify", "*=fix")["version"] == "1.0.1"
    assert plan(released, "--classify", f"*=fix, {sha[:7]}=breaking")["version"] == "2.0.0"


def test_no_answer_takes_a_breaking_mark_away(released):
    sha = released.commit("Remove it\n\nBREAKING CHANGE: gone")
    assert {plan(released, "--classify", f"{each}=fix")["version"] for each in ("*", sha)} == {"2.0.0"}


def test_a_terminal_is_asked(released, monkeypatch, capsys):
    released.commit("Add coupons")
    monkeypatch.setattr("sys.stdin", type("Terminal", (io.StringIO,), {"isatty": lambda _: True})("what\nfeat\n"))
    assert plan(released)["version"] == "1.1.0"
    assert "Add coupons" in capsys.readouterr().err


@pytest.mark.parametrize("answer", ["*", "*=major", "0000000=fix", "=fix"])
def test_a_bad_answer_is_a_usage_error(released, answer):
    released.commit("Add coupons")
    assert plan(released, "--classify", answer).finding_ids == ["usage"]


@pytest.mark.parametrize(
    "subject",
    [
        "chore(main): release 1.0.0 (#7)",
        "Release v1.0.0",
        "1.0.0",
        "bump: version 0.9.0 \u2192 1.0.0",
        "Bump version to 1.0.0",
    ],
)
def test_an_earlier_release_commit_is_neither_asked_about_nor_a_change(released, subject):
    released.commit(subject)
    answer = plan(released)
    assert (answer.outcome, answer["bump"], answer["version"]) == ("pass", "none", None)
    assert [each["reason"] for each in answer["omitted"]] == ["release"]


def test_a_revert_cancels_its_commit_and_reverting_the_revert_restores_it(released):
    released.commit("fix: b", {"b": "x"})
    undone = revert(released, released.commit("feat: a", {"a": "x"}))
    assert (plan(released)["version"], subjects(plan(released))) == ("1.0.1", ["fix: b"])
    again = revert(released, undone)
    assert (plan(released)["version"], subjects(plan(released))) == ("1.1.0", ["feat: a", "fix: b"])
    revert(released, again)
    assert subjects(plan(released)) == ["fix: b"]


def test_reverting_released_work_is_a_listed_patch_even_when_a_later_commit_has_its_subject(released):
    old = released.commit("feat!: a", {"a": "x"})
    released.git("tag", "v2.0.0")
    released.commit("fix: b")
    revert(released, old)
    assert (plan(released)["version"], subjects(plan(released))) == ("2.0.1", ['Revert "feat!: a"', "fix: b"])
    released.commit("feat!: a")
    released.commit(f'Revert "feat!: a"\n\nThis reverts commit {old}.')
    assert plan(released)["version"] == "3.0.0"


@pytest.mark.parametrize("body", ["Reverts acme/shop#12", f"This reverts commit {'1' * 40}."])
def test_a_squashed_revert_is_matched_by_its_subject(released, body):
    released.commit("feat: a (#12)")
    released.commit(f'Revert "feat: a" (#13)\n\n{body}')
    assert plan(released)["bump"] == "none"


def test_reverting_a_merge_cancels_all_that_it_brought(released):
    released.commit("fix: b")
    revert(released, merge(released, "Merge pull request #1\n\nfeat: a", "feat: a", "wip"), "--mainline=1")
    assert subjects(plan(released)) == ["fix: b"]


def test_a_branch_begun_before_the_tag_counts_and_its_merge_repeats_nothing(released):
    released.git("tag", "v1.0.1", released.commit("fix: old"))
    merge(released, "Merge pull request #1 from acme/topic\n\nfeat: a", "feat: a", start="v1.0.0")
    assert (plan(released)["version"], subjects(plan(released))) == ("1.1.0", ["feat: a"])


def test_a_titled_merge_takes_in_its_untyped_commits_and_no_others(released):
    merge(released, "Merge pull request #1\n\nfix: a", "wip", "feat: b", "feat!(api): c")
    merge(released, "Merge branch 'topic'", "more work")
    answer = plan(released)
    assert subjects(answer) == ["fix: a", "feat: b"]
    assert [each["subject"] for each in answer["unclassified"]] == ["more work", "feat!(api): c"]
    assert {each["subject"]: each["reason"] for each in answer["omitted"]} == {
        "wip": "folded",
        "Merge branch 'topic'": "merge",
    }


def test_a_breaking_footer_on_a_merge_that_repeats_its_commit_counts(released):
    merge(released, "Merge pull request #1\n\nfeat: a\n\nBREAKING CHANGE: gone", "feat: a")
    assert (plan(released)["version"], subjects(plan(released))) == ("2.0.0", ["feat: a"])


@pytest.mark.parametrize("footer", ["BREAKING CHANGE", "BREAKING CHANGES"])
def test_a_breaking_footer_on_a_merge_with_no_type_counts(released, footer):
    merge(released, f"Merge pull request #2\n\nDrop v1\n\n{footer}: v1 is gone", "feat: a")
    assert plan(released)["version"] == "2.0.0"


@pytest.mark.parametrize("tag", ["v1.3", "shop-1.2.0"])
def test_a_first_release_names_the_tags_that_it_passes_over(repo, tag):
    repo.git("tag", tag, repo.commit("feat: a"))
    assert tag in plan(repo).finding("release-other-tags")["message"]


def test_other_tags_are_not_the_last_release_and_a_held_version_is_not_proposed(released):
    released.git("switch", "--quiet", "--create", "hotfix")
    released.git("tag", "v1.0.1", released.commit("fix: aside"))
    released.git("switch", "--quiet", "main")
    released.commit("fix: a")
    for tag in ("v2.0.0-rc.1", "v10", "v1.5", "other-3.0.0", "4.0.0"):
        released.git("tag", tag)
    answer = plan(released)
    assert (answer["previous_tag"], answer["version"], answer.finding_ids) == (
        "v1.0.0",
        "1.0.2",
        ["release-version-taken", "release-other-tags"],
    )
    assert plan(released, "--since", "v1.0.1")["previous_tag"] == "v1.0.1"
    assert plan(released, "--since", "v10").finding_ids == ["unknown-ref"]


def test_a_tag_whose_release_commit_was_rebased_onto_the_branch_is_the_last_release(released):
    start = released.commit("feat!: a")
    released.git("tag", "v2.0.0", released.commit("Release 2.0.0"))
    released.git("reset", "--quiet", "--hard", start)
    released.commit("docs: b")
    released.commit("Release 2.0.0")
    assert (plan(released)["version"], subjects(plan(released))) == ("2.0.1", ["docs: b"])


@pytest.mark.parametrize(
    ("files", "tag", "next"),
    [({}, "1.2.0", "1.2.1"), (profile(tag_format="shop@{version}"), "shop@1.2.0", "shop@1.2.1")],
)
def test_the_tag_format_is_stated_or_plain(repo, files, tag, next):
    repo.git("tag", tag, repo.commit("start", files))
    repo.commit("fix: a")
    assert plan(repo)["tag"] == next


def test_a_bad_tag_format_names_its_line(repo):
    repo.commit("feat: a", profile(tag_format="my shop {version}"))
    assert plan(repo).finding("profile-invalid")["line"] == 5


@pytest.mark.parametrize(
    ("stated", "version"),
    [
        (None, "0.1.0"),
        ("2.3.4", "2.3.4"),
        ("4.0.0-SNAPSHOT", "4.0.0"),
        ("0.0.0-development", "0.1.0"),
        ("1.2", "1.2.0"),
        ("1.0.0rc1", "1.0.0-rc1"),
    ],
)
def test_a_first_release_takes_the_version_files_version(repo, stated, version):
    repo.commit("feat!: a", {"VERSION": stated} if stated else {})
    assert (plan(repo)["previous_tag"], plan(repo)["version"]) == (None, version)


def test_a_shallow_clone_with_no_tag_is_not_a_first_release(released, tmp_path):
    released.git("tag", "v1.0.1", released.commit("fix: a"))
    released.commit("fix: b")
    assert plan(released.clone(tmp_path / "one", "--depth=1")).finding_ids == ["shallow-clone"]
    assert plan(released.clone(tmp_path / "two", "--depth=2"))["version"] == "1.0.2"


@pytest.mark.parametrize(
    ("chosen", "ids"),
    [
        ("v3.0.0", []),
        ("1.1.0-rc.2", []),
        ("1.0.1", ["release-lower-version"]),
        ("1.1.0-rc.1", ["release-bad-version"]),
        ("0.9.0", ["release-bad-version"]),
        ("1.1", ["usage"]),
    ],
)
def test_a_person_may_choose_the_version(released, chosen, ids):
    released.git("tag", "v1.1.0-rc.1", released.commit("feat: a"))
    answer = plan(released, "--version", chosen)
    assert answer.finding_ids == ids
    assert answer["version"] == (chosen.lstrip("v") if answer.outcome == "pass" else None)


def test_work_on_another_branch_is_planned_only_when_it_is_named(released):
    released.commit("fix: a")
    released.git("switch", "--quiet", "--create", "feat/coupons")
    released.commit("feat: b")
    assert plan(released)["version"] == "1.0.1"
    assert (plan(released, "--head", "HEAD")["version"], plan(released, "--head", "HEAD").finding_ids) == (
        "1.1.0",
        ["release-preview"],
    )


def test_a_message_that_is_not_utf_8_is_still_listed(released):
    header = f"tree {released.git('write-tree')}\nparent {released.git('rev-parse', 'HEAD')}\n"
    data = f"{header}author T <t@e> 1 +0000\ncommitter T <t@e> 1 +0000\n\n".encode() + b"feat: caf\xe9\n"
    command = ["git", "hash-object", "-t", "commit", "-w", "--stdin"]
    sha = subprocess.run(command, cwd=released.path, input=data, capture_output=True).stdout.decode().strip()
    assert plan(released, "--head", sha)["version"] == "1.1.0"


STEPS = st.tuples(
    st.sampled_from(
        ["feat: a", "fix!: b", "wip", "Release 1.0.0", 'Revert "feat: a"', "Merge\n\nfeat: a", "Merge\n\nfix: c"]
    ),
    st.none() | st.integers(0, 20),
    st.none() | st.integers(0, 20),
)


@given(st.lists(STEPS, min_size=1, max_size=12))
def test_no_commit_vanishes_and_a_breaking_one_leaves_only_by_a_revert(steps):
    commits = []
    for number, (text, undone, merged) in enumerate(steps):
        earlier = [commit.sha for commit in commits] or ["f" * 40]
        text += f"\n\nThis reverts commit {earlier[undone % len(earlier)]}." if undone is not None else ""
        parents = (earlier[0],) if merged is None else (earlier[merged % len(earlier)], earlier[0])
        commits.insert(0, Commit(f"{number:040}", parents, "", Message(text)))
    changes = sort_out(commits, {}, lambda _: False)
    assert sorted(each.sha for each in (*changes.listed, *changes.unclassified, *changes.omitted)) == sorted(
        each.sha for each in commits
    )
    plain = {commit.sha for commit in commits if len(commit.parents) == 1}
    assert {each.reason for each in changes.omitted if "!" in each.subject and each.sha in plain} <= {"cancelled"}
