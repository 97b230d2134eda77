import json

import pytest

from tests.support.killing import run_until
from tests.support.repo import kernel, profile

NAMES = ("VERSION", "version.txt")


@pytest.fixture
def half_bumped(repo, tmp_path):
    """The first file has the new version, and the second the old."""
    repo.commit("chore: start", dict.fromkeys(NAMES, "1.2.3\n") | profile(version_file="`, `".join(NAMES)))
    bump = (["release", "bump", "2.0.0"], repo, repo.path, tmp_path / "doom")
    _, moments = run_until(0, *bump)
    repo.git("restore", ".")
    run_until(max(at for at, name in enumerate(moments, 1) if name.startswith("os.rename")), *bump)
    assert [repo.read(name) for name in NAMES] == ["2.0.0\n", "1.2.3\n"]
    return repo


@pytest.mark.parametrize("version", ["2.0.0", "3.0.0"])
def test_the_next_bump_finishes_one_that_was_killed_between_its_renames(half_bumped, version):
    assert kernel("release bump", half_bumped, version)["files"] == list(NAMES)
    assert [half_bumped.read(name) for name in NAMES] == [f"{version}\n"] * 2
    assert "??" not in half_bumped.git("status", "--porcelain")


def test_a_version_that_a_person_wrote_after_the_kill_is_still_refused(half_bumped):
    half_bumped.write({"version.txt": "7.0.0\n"})
    assert kernel("release bump", half_bumped, "2.0.0").finding_ids == ["release-several-versions"]
    assert half_bumped.read("version.txt") == "7.0.0\n"


def test_file_journal_version_1_opens(repo):
    stored = {"version": 1, "old": {"VERSION": "1.2.3", "b": None}, "new": {"VERSION": "2.0.0", "b": "\u00ff"}}
    repo.write({"VERSION": "2.0.0", ".git/thin-kernel-files.json": json.dumps(stored)})
    assert kernel("release bump", repo, "2.0.0").outcome == "pass"
    assert (repo.path / "b").read_bytes() == b"\xff"
