"""What a package's release does not move is said."""

import pytest

from tests.support.repo import kernel, profile

NPM = '{{"name": "{}", "version": "1.2.3", "dependencies": {{{}}}}}'
PROJECT = '[project]\nname = "{}"\nversion = "1.2.3"\ndependencies = [{}]\n'
CRATE = '[package]\nname = "{}"\nversion = "1.2.3"\n[dependencies]\n{}\n'
REQUIRING = {
    "package.json": (NPM, '"my-core": "{}"'),
    "pyproject.toml": (PROJECT, '"My_Core{}"'),
    "Cargo.toml": (CRATE, 'my-core = {{ path = "../a", version = "{}" }}'),
}


def bumped(repo, manifest, wanted, version, more=None):
    text, requirement = REQUIRING[manifest]
    files = {
        f"p/a/{manifest}": text.format("my-core", ""),
        f"p/b/{manifest}": text.format("b", requirement.format(wanted)),
    }
    repo.commit("chore: start", files | profile(packages="p/*") | (more or {}))
    return kernel("release bump", repo, version, "--package", "my-core")


@pytest.mark.parametrize(
    ("manifest", "wanted", "version", "is_outgrown"),
    [
        ("package.json", "1.x", "2.0.0", True),
        ("package.json", "1.x", "1.9.0", False),
        ("package.json", ">=1.0.0 <2.0.0", "2.0.0", True),
        ("package.json", "^1.0.0 || ^2.0.0", "2.0.0", False),
        ("package.json", "^1.2.3", "2.0.0", False),
        ("package.json", "^0.9.0", "2.0.0", False),
        ("pyproject.toml", ">=1.0.0,<2", "2.0.0", True),
        ("pyproject.toml", ">=1.0.0,<2", "1.3.0", False),
        ("pyproject.toml", "==1.2.*", "1.3.0", True),
        ("Cargo.toml", ">=1.2, <1.3", "1.3.0", True),
        ("Cargo.toml", "*", "2.0.0", False),
    ],
)
def test_a_range_that_leaves_the_new_version_out_is_noted(repo, manifest, wanted, version, is_outgrown):
    assert bumped(repo, manifest, wanted, version).finding_ids == ["release-range-outgrown"] * is_outgrown


def test_a_copy_in_the_package_is_noted_and_a_siblings_own_version_is_not(repo):
    copies = dict.fromkeys(("p/a/my_core/__init__.py", "p/b/b/__init__.py"), '__version__ = "1.2.3"\n')
    finding = bumped(repo, "pyproject.toml", "", "2.0.0", copies).finding("release-version-left-behind")
    assert finding["message"] == "my-core becomes 2.0.0, and 1.2.3 stays in p/a/my_core/__init__.py:1."
