import pytest

from tests.support.repo import kernel, profile

PYPROJECT = '[project]\nname = "core"\nversion = "3.0.0"\n'


def test_prereleases_count_up_and_the_final_notes_cover_them_all(repo):
    def proposed(*args):
        return kernel("release plan", repo, *args)["version"]

    repo.git("tag", "v3.0.0", repo.commit("chore: start"))
    repo.commit("feat: add caps")
    assert proposed("--prerelease", "rc") == "3.1.0-rc.1"
    repo.git("tag", "v3.1.0rc1")
    assert proposed("--prerelease", "rc") is None
    repo.commit("fix: round down")
    assert [proposed("--prerelease", "rc"), proposed("--prerelease", "beta")] == ["3.1.0-rc.2", "3.1.0-beta.1"]
    repo.git("tag", "v3.1.0-rc.2")
    notes = kernel("release notes", repo)
    assert (notes["version"], "add caps" in notes["notes"], "round down" in notes["notes"]) == ("3.1.0", True, True)


@pytest.mark.parametrize(("typed", "version"), [("3.1.0rc1", "3.1.0-rc.1"), ("v3.1.0b2", "3.1.0-beta.2")])
def test_pythons_spelling_is_accepted(repo, typed, version):
    repo.commit("feat: add caps")
    assert kernel("release plan", repo, "--version", typed)["version"] == version


def test_an_open_release_pr_stays_a_prerelease_until_a_person_says_otherwise(project):
    project.land("fix: round down")
    assert project.prepare("--prerelease", "rc").branch == "release/v1.0.1-rc.1"
    project.land("feat: add caps")
    assert project.prepare().branch == "release/v1.1.0-rc.1"
    assert project.prepare("--prerelease", "none").branch == "release/v1.1.0"


@pytest.mark.parametrize(
    ("tag", "args", "ids"),
    [
        ("v3.1.0-rc.1", ("--prerelease", "beta"), ["release-lower-version"]),
        ("v3.1.0rc1", ("--prerelease", "beta"), ["release-lower-version"]),
        ("v3.1.0-rc.10", ("--version", "3.1.0-rc.9"), ["release-lower-version"]),
        ("v3.1.0b1", ("--prerelease", "rc"), []),
        ("v3.1.0-rc.9", ("--prerelease", "rc"), []),
        ("v4.0.0-rc.1", ("--prerelease", "beta"), []),
    ],
)
def test_a_prerelease_below_an_earlier_one_of_its_version_is_noted(repo, tag, args, ids):
    repo.git("tag", "v3.0.0", repo.commit("chore: start"))
    repo.git("tag", tag, repo.commit("feat: add caps"))
    repo.commit("fix: round down")
    assert kernel("release plan", repo, *args).finding_ids == ids


@pytest.mark.parametrize(
    ("files", "kind", "version"),
    [
        ({"pyproject.toml": PYPROJECT}, "next", None),
        ({"pyproject.toml": PYPROJECT}, "rc", "3.1.0-rc.1"),
        ({"package.json": '{"version": "3.0.0"}\n'}, "next", "3.1.0-next.1"),
    ],
)
def test_the_plan_refuses_a_prerelease_that_the_version_file_cannot_hold(repo, files, kind, version):
    repo.git("tag", "v3.0.0", repo.commit("chore: start", files))
    repo.commit("feat: add caps")
    plan = kernel("release plan", repo, "--prerelease", kind)
    assert (plan["version"], plan.finding_ids) == (version, [] if version else ["release-bad-version"])


def test_the_plan_refuses_a_prerelease_that_a_package_cannot_hold(repo):
    repo.commit("feat: add caps", {"packages/core/pyproject.toml": PYPROJECT, **profile(packages="packages/*")})
    plan = kernel("release plan", repo, "--prerelease", "next")
    assert (plan.outcome, plan.finding_ids) == ("blocked", ["release-bad-version"])
