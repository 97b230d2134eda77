"""In each fixture, `%%` marks the bytes that must change. Every other 1.2.3 stays."""

import pytest

from tests.support.repo import kernel
from thin_kernel.findings import Refusal
from thin_kernel.languages.shared.versions import ProjectFiles
from thin_kernel.stack.versions import VersionFiles

NPM = {"package.json": '{"name": "shop", "version": "%%"}'}
CRATE = '[package]\nname = "{}"\nversion = "{}"\n{}\n'
PROJECT = '[project]\nname = "{}"\nversion = "{}"\n{}\n'
LOCKED = '[[package]]\nname = "{}"\nversion = "{}"\n{}\n'
HATCH = '[project]\nname = "shop"\ndynamic = ["version"]\n[tool.hatch.version]\nsource = "code"\npath = "v.py"\n'
TUPLE = {"pyproject.toml": HATCH, "v.py": 'VERSION = (1, 2, 3)\n__version__ = ".".join(map(str, VERSION))\n'}
DETECTED = {
    "a uv workspace": {
        "pyproject.toml": PROJECT.format(
            "shop", "%%", 'dependencies = ["a==%%"]\n[tool.uv.workspace]\nmembers = ["*"]'
        ),
        "a/pyproject.toml": PROJECT.format("a", "%%", ""),
        "b/pyproject.toml": PROJECT.format("b", "0.1.0", 'dependencies = ["shop>=%%", "other==1.2.3"]'),
        "uv.lock": LOCKED.format("a", "%%", 'source = { editable = "a" }'),
    },
    "Tauri": NPM
    | {
        "src-tauri/tauri.conf.json": '{"package": {"version": "%%"}}',
        "src-tauri/Cargo.toml": CRATE.format("app", "%%", ""),
        "src-tauri/Cargo.lock": LOCKED.format("app", "%%", ""),
        "examples/app/tauri.conf.json": '{"version": "1.2.3"}',
    },
    "a second Cargo.lock": {
        "Cargo.toml": CRATE.format("shop", "%%", ""),
        "fuzz/Cargo.toml": CRATE.format("fuzz", "0.0.1", '[dependencies]\nshop = { path = "..", version = "%%" }'),
        "fuzz/Cargo.lock": LOCKED.format("shop", "%%", ""),
        "tests/namesake/Cargo.toml": CRATE.format("shop", "1.2.3", ""),
        "tests/namesake/Cargo.lock": LOCKED.format("shop", "1.2.3", ""),
        "tests/broken/Cargo.toml": "path = {{ template }}",
    },
    "a second package-lock.json": NPM
    | {"demo/package-lock.json": '{"version": "1.2.3", "packages": {"..": {"version": "%%"}, "x": {"link": true}}}'},
    "a build number": {
        "Cargo.toml": CRATE.format("shop", "%%+zstd.1.5", ""),
        "Cargo.lock": LOCKED.format("shop", "%%+zstd.1.5", ""),
    }
    | NPM,
}
NAMED = {
    "mix.exs": '@version "%%"\ndef deps, do: [{:a, "~> 1.2.3"}, {:b, "4.5.6"}]\n',
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.10.0)\nproject(shop VERSION %% LANGUAGES C)\n",
    "install.sh": "curl -O downloads/shop-%%-linux.tar.gz\n",
    "Gemfile.lock": "PATH\n  specs:\n    shop (%%)\n",
    "pubspec.yaml": "version: %%+45\n",
}


def filled(files, version="1.2.3"):
    return {path: text.replace("%%", version).encode() for path, text in files.items()}


def found_in(files, *stated):
    contents = filled(files)
    return VersionFiles.find(ProjectFiles(contents, contents.get, str), stated)


@pytest.mark.parametrize("name", DETECTED)
def test_every_copy_moves_with_no_remark(name):
    found = found_in(DETECTED[name])
    assert filled(DETECTED[name]) | found.bumped("10.0.0") == filled(DETECTED[name], "10.0.0")
    assert found.remarks("10.0.0") == []


@pytest.mark.parametrize("path", NAMED)
def test_the_one_version_in_a_named_file_moves(path):
    files = {path: NAMED[path]}
    assert found_in(files, path).bumped("2.0.0-rc.1") == filled(files, "2.0.0-rc.1")


def test_a_prerelease_in_a_named_file_is_read_whole():
    assert found_in({"mix.exs": '@version "2.0.0-nightly.1"'}, "mix.exs").current == "2.0.0-nightly.1"


def test_another_version_file_tells_which_number_is_the_version():
    files = NPM | {"Dockerfile": "FROM node:20.1.0\nRUN npm install shop@%%\n"}
    assert found_in(files, "Dockerfile", "package.json").bumped("2.0.0") == filled(files, "2.0.0")


def test_a_named_file_with_the_version_twice_is_refused():
    with pytest.raises(Refusal, match=r"1\.2\.3 on line 1, 1\.2\.3 on line 2"):
        found_in({"notes.txt": "version 1.2.3\nneeds 1.2.3\n"}, "notes.txt")


def test_a_dependency_is_not_taken_for_the_version_of_a_named_manifest():
    with pytest.raises(Refusal, match="holds no version"):
        found_in({"package.json": '{"dependencies": {"a": "1.2.3"}}'}, "package.json")


def test_a_build_number_that_is_asked_for_replaces_the_old_one():
    assert found_in({"VERSION": "1.2.3+45"}).bumped("2.0.0+46") == {"VERSION": b"2.0.0+46"}


@pytest.mark.parametrize(
    ("text", "tagged", "agrees"),
    [
        ("2.0.0+45", "2.0.0", True),
        ("2.0.0rc1", "2.0.0-rc.1", True),
        ("2.0.0+45", "2.0.0+46", False),
        ("2.0.0rc1", "2.0.0", False),
    ],
)
def test_a_tag_agrees_with_another_spelling_of_its_version(text, tagged, agrees):
    assert (found_in({"VERSION": text}).disagreeing(tagged) == []) is agrees


def test_a_tuple_that_is_joined_into_the_version_moves():
    assert found_in(TUPLE).bumped("1.10.0")["v.py"].startswith(b"VERSION = (1, 10, 0)\n")


def test_a_tuple_cannot_hold_a_prerelease():
    with pytest.raises(Refusal, match="three numbers"):
        found_in(TUPLE).bumped("2.0.0-rc.1")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("src/cli.ts", 'export const VERSION: string = "1.2.3";'),
        ("src/http.js", 'const agent = "shop/1.2.3";'),
        ("src/cli.js", 'program.version("1.2.3")'),
        ("shop.h", '#define SHOP_VERSION "1.2.3"'),
        ("shop.py", "version_info = (1, 2, 3)"),
        ("docs/conf.py", 'release = "1.2.3"'),
        ("chart/values.yaml", "  tag: v1.2.3"),
        ("README.md", "<version>1.2.3</version>"),
        ("CITATION.cff", "version: 1.2.3"),
        ("Gemfile.lock", "    shop (1.2.3)"),
        ("README.md", "npm install shop@1.2.3"),
        ("native/Cargo.toml", CRATE.format("native", "1.2.3", "")),
    ],
)
def test_a_copy_that_stays_is_named(path, text):
    assert [note.path for note in found_in(NPM | {path: text}).remarks("2.0.0")] == [path]


def test_history_and_the_versions_of_others_are_not_copies():
    files = NPM | {
        "CHANGELOG.md": "## shop@1.2.3\n",
        "src/a.js": '// version: 1.2.3\n/** Added in version 1.2.3. */\nMIN_VERSION = "1.2.3"; version = "11.2.3";\n',
        "tests/a.js": 'version = "1.2.3"',
        "yarn.lock": 'left-pad@1:\n  version "1.2.3"\n',
        "native/Cargo.toml": CRATE.format("native", "0.1.0", '[dependencies]\na = { version = "1.2.3" }'),
    }
    assert found_in(files).remarks("2.0.0") == []


def test_a_bump_names_the_line_that_it_leaves_behind(repo):
    repo.write(filled(NPM | {"cli.js": '\nconst version = "1.2.3";\n'}))
    answer = kernel("release bump", repo, "2.0.0")
    assert (answer.outcome, answer["files"]) == ("pass", ["package.json"])
    assert "1.2.3 stays in cli.js:2" in answer.finding("release-version-left-behind")["message"]


def test_a_bump_says_that_the_version_is_computed(repo):
    repo.write({"pyproject.toml": HATCH, "v.py": "__version__ = compute()\n"})
    assert kernel("release bump", repo, "2.0.0").finding_ids == ["release-version-computed"]


@pytest.mark.parametrize(
    ("path", "text", "is_computed"),
    [
        ("setup.py", "setup(name='shop', version=read())", True),
        ("setup.py", "setup(version=versioneer.get_version())", False),
        ("build.gradle", 'version = "${major}.${minor}"', True),
        ("build.gradle", "version = scmVersion.version", False),
        ("pom.xml", "<project><version>${revision}</version></project>", True),
    ],
)
def test_a_version_from_the_tags_is_not_called_computed(path, text, is_computed):
    assert bool(found_in({path: text}).remarks("2.0.0")) is is_computed
