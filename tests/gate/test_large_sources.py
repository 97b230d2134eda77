"""Sources past the limit, and the search for the code that loads a document."""

import pytest

from tests.support.repo import Repo, kernel
from tests.tdd.tampering.inspections import ids
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.kinds import Kinds
from thin_kernel.tdd.change import MAX_PARSED_BYTES

PADDING = "#" * MAX_PARSED_BYTES + "\n"
LOADER = {
    "shop/help.py": "TEXT = open('docs/usage.md').read()\n",
    "docs/usage.md": "Use it.\n",
    "docs/faq.md": "Ask.\n",
}


def loaded(repo, paths=("docs/usage.md", "docs/faq.md")):
    return Kinds(Profile()).hidden_implementation(Tree.of(Repository.open(repo.path), "HEAD"), paths)


@pytest.mark.parametrize(
    ("before", "after"), [(PADDING, PADDING), (PADDING, ""), ("", PADDING)], ids=["both", "old", "new"]
)
def test_editing_a_source_past_the_limit_is_high_risk(repo, before, after):
    repo.start({"cart.py": before + "def total(): return 1\n"})
    repo.commit("feat: a new total", {"cart.py": after + "def total(): return 2\n"})
    verdict = kernel("check", repo, "--only", "risk")
    assert "larger than the limit of 1 MiB" in verdict.finding("risk-public-api")["message"]


def test_adding_a_source_past_the_limit_breaks_no_export(repo):
    repo.start({"cart.py": "A = 1\n"})
    repo.commit("feat: add a table", {"table.py": PADDING})
    assert kernel("check", repo, "--only", "risk").categories == []


def test_padding_a_test_file_past_the_limit_hides_no_deletion():
    assert ids({"tests/test_a.py": ("def test_a():\n    assert f() == 1\n", PADDING)}) == ["test-deleted"]


def test_many_keys_on_one_line_leave_room_for_the_next_line(repo):
    key = "AKIA" + "B" * 16
    repo.start({"a.txt": "a\n"})
    repo.commit("feat: add keys", {"a.txt": f"{key} " * 50 + f"\n{key}\n"})
    assert [finding["line"] for finding in kernel("check", repo, "--only", "risk")["findings"]] == [1, 2]


@pytest.mark.parametrize("flag", [None, "--assume-unchanged", "--skip-worktree"])
@pytest.mark.parametrize("on_disk", [None, "TEXT = open('docs/faq.md').read()\n"], ids=["deleted", "edited"])
def test_the_commit_decides_which_document_is_loaded_whatever_is_checked_out(repo, flag, on_disk):
    repo.commit("chore: start", LOADER)
    if flag:
        repo.git("update-index", flag, "shop/help.py")
    repo.write({"shop/help.py": on_disk})
    assert loaded(repo) == {"docs/usage.md"}


def test_a_loaded_document_is_found_in_a_bare_clone(repo, tmp_path_factory):
    repo.commit("chore: start", LOADER)
    bare = Repo(tmp_path_factory.mktemp("bare"), bare=True)
    bare.git("fetch", "--quiet", str(repo.path), "main:main")
    assert loaded(bare) == {"docs/usage.md"}


def test_a_loaded_document_is_found_among_many_edited_ones(repo):
    pages = {f"docs/page{number}.md": "Text.\n" for number in range(50)}
    repo.commit("chore: start", LOADER | pages)
    assert loaded(repo, [*pages, "docs/usage.md"]) == {"docs/usage.md"}


@pytest.mark.parametrize("name", ["docs/说明.md", "docs/-a b.md", "docs/index.md"])
def test_a_loaded_document_is_found_whatever_its_name(repo, name):
    repo.commit(
        "chore: start", {"help.py": f"TEXT = open(DOCS / '{name.removeprefix('docs/')}').read()\n", name: "A.\n"}
    )
    assert loaded(repo, [name]) == {name}
