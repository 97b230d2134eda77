"""In each fixture, `@` marks the bytes that must change. Every other 1.2.3 is a decoy."""

import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.repo import kernel, profile
from tests.support.tools import need
from thin_kernel.languages.shared.versions import ProjectFiles
from thin_kernel.profile.block import parse_block
from thin_kernel.stack.versions import VersionFiles

POM = "<project>\n  <parent><artifactId>{}</artifactId><version>{}</version></parent>\n  {}\n</project>\n"
PYPROJECT = '[project]\nname = "My_Shop"\n'
DYNAMIC = PYPROJECT + 'dynamic = ["version"]\n'
CRATE = '[package]\nname = "{}"\n{}\n'
LOCKED = '\n[[package]]\nname = "{}"\nversion = "{}"\n{}'
PROJECTS = {
    "pyproject and uv.lock": {
        "pyproject.toml": f'# version = "1.2.3"\n[tool.x]\nversion = "1.2.3"\n{PYPROJECT}version\t= \'@\' # 1.2.3\n',
        "uv.lock": "version = 1\n"
        + LOCKED.format("dep", "1.2.3", 'source = { registry = "r" }\n')
        + LOCKED.format("my-shop", "@", 'source = { editable = "." }\n[package.metadata]\nversion = "1.2.3"\n'),
        "src/shop/__init__.py": '"""\n__version__ = "1.2.3"\n"""\n__version__: str = "@"\nMIN_VERSION = "1.2.3"\n',
        "package.json": '{"private": true, "version": "7.0.0"}\n',
    },
    "poetry": {"pyproject.toml": '[tool.poetry]\nversion = "@"\n[tool.poetry.dependencies.x]\nversion = "1.2.3"\n'},
    "an attribute, through an import": {
        "pyproject.toml": DYNAMIC + '[tool.setuptools.dynamic]\nversion = {attr = "shop.VERSION"}\n',
        "src/shop/__init__.py": "from .meta import (\n    NAME,\n    VERSION,\n)\n",
        "src/shop/meta.py": "NAME = 'caf\u00e9'\nVERSION = version = '@'\n",
    },
    "setup.py, from its package": {
        "setup.py": "import shop\nsetup(version=shop.__version__)\n",
        "shop/__init__.py": '__version__ = "@"\n',
    },
    "an attribute, under another root": {
        "pyproject.toml": DYNAMIC + '[tool.setuptools.dynamic]\nversion = {attr = "shop.__version__"}\n',
        "backend/shop/__init__.py": '__version__ = "@"\n',
    },
    "hatch": {
        "pyproject.toml": DYNAMIC + '[tool.hatch]\nversion.path = "a/b/c.py"\n',
        "a/b/c.py": '__version__ = "@"\n',
    },
    "flit": {
        "pyproject.toml": DYNAMIC.lower() + '[build-system]\nbuild-backend = "flit_core.buildapi"\n',
        "my_shop.py": '__version__ = "@"\n',
    },
    "from tags": {
        "pyproject.toml": DYNAMIC + '[tool.hatch]\nversion.source = "vcs"\n',
        "package.json": '{"private": true, "version": "1.2.3"}\n',
    },
    "setup.cfg": {"setup.cfg": "[bumpversion]\nversion = 1.2.3\n[metadata]\nversion = @\n"},
    "setup.cfg with a file": {"setup.cfg": "[metadata]\nversion = file: shop/V\n", "shop/V": "@\n"},
    "setup.py": {"setup.py": 'import setuptools\nsetuptools.setup(\n    name="shop",\n    version="@",\n)\n'},
    "npm": {
        "package.json": '{\n\t"scripts": {"version": "1.2.3"},\n\t"version": "@",\n\t"dependencies": {"x": "1.2.3"}\n}',
        "package-lock.json": '{"version": "@", "packages": {"": {"version": "@"}, '
        '"node_modules/x": {"version": "1.2.3"}}}\n',
        "manifest.json": '{"version": "@"}\n',
        "composer.json": '{"version": "5.0.0"}\n',
    },
    "npm workspaces": {
        "package.json": '{"private": true, "workspaces": ["packages/*"]}\n',
        "packages/a/package.json": '{"name": "a", "version": "@"}\n',
        "packages/b/package.json": '{"name": "b", "version": "@", "dependencies": {"a": "^@"}, '
        '"peerDependencies": {"a": "*"}}\n',
        "packages/demo/package.json": '{"private": true, "version": "0.0.1", "dependencies": {"b": "workspace:~@"}}\n',
        "package-lock.json": '{"packages": {"packages/b": {"version": "@", "dependencies": {"a": "^@"}}}}\n',
        "pnpm-lock.yaml": "importers:\n  packages/demo:\n    dependencies:\n"
        "      b:\n        specifier: workspace:~@\n",
    },
    "a Cargo workspace": {
        "Cargo.toml": '[workspace]\nmembers = ["crates/*"]\n[workspace.package]\nversion = "@"\n'
        '[workspace.dependencies]\na = { path = "crates/a", version = "=@" }\ndep = { version = "1.2.3" }\n',
        "crates/a/Cargo.toml": CRATE.format("a", "version.workspace = true"),
        "crates/b/Cargo.toml": CRATE.format(
            "b", 'version = "@" # 1.2.3\n[target."cfg(unix)".dependencies.a]\nversion = "@"\npath = "../a"'
        ),
        "crates/xtask/Cargo.toml": CRATE.format("xtask", 'version = "0.1.0"\npublish = false'),
        "Cargo.lock": "version = 4\n"
        + LOCKED.format("a", "@", "")
        + LOCKED.format("a", "1.2.3", 'source = "registry"\n')
        + LOCKED.format("b", "@", "")
        + LOCKED.format("xtask", "0.1.0", ""),
    },
    "Maven modules": {
        "pom.xml": '<?xml version="1.0"?>\n<!-- caf\u00e9 <version>1.2.3</version> -->\n'
        + POM.format(
            "boot",
            "1.2.3",
            "<artifactId>shop</artifactId><version>\n @\n</version><modules><module>a</module></modules>",
        ),
        "a/pom.xml": POM.format(
            "shop", "@", "<dependencies><dependency><version>1.2.3</version></dependency></dependencies>"
        ),
    },
    "a Maven property": {
        "pom.xml": POM.format(
            "boot", "1.2.3", "<version>${revision}</version><properties><revision>@</revision></properties>"
        )
    },
    "gradle.properties": {"gradle.properties": "# version=1.2.3\nkotlin.version=1.2.3\nversion=@\n"},
    "build.gradle": {"build.gradle": "plugins {\n  id 'x' version '1.2.3'\n}\nversion = '@'\n"},
    "csproj": {
        "Shop.sln": "\n",
        "src/Shop/Shop.csproj": "<Project><PropertyGroup/><PropertyGroup><Version>@</Version></PropertyGroup>\n"
        '<ItemGroup><PackageReference Version="1.2.3"><Version>1.2.3</Version></PackageReference>'
        "</ItemGroup></Project>\n",
        "src/Shop.Tests/Shop.Tests.csproj": "<Project><PropertyGroup><Version>1.0.0</Version>"
        "</PropertyGroup></Project>\n",
    },
    "an MSBuild property": {
        "Directory.Build.props": "<Project><PropertyGroup><N>@</N><VersionPrefix>$(N)</VersionPrefix>"
        "</PropertyGroup></Project>\n"
    },
    "a chart": {
        "go.mod": "module shop\n",
        "charts/shop/Chart.yaml": 'version: @ # 1.2.3\nappVersion: "v@"\ndependencies:\n  - version: 1.2.3\n',
    },
    "a chart of another program": {"Chart.yaml": "version: '@'\nappVersion: 9.9.9\n"},
    "named": {
        **profile(
            version_file="src/buildnumber`, `a.json $.x[1]['y.z']`, `b.yaml:$.image.tag`, `./c.toml` `$.tool.v`, `v.go"
        ),
        "src/buildnumber": "v@",
        "a.json": '{"x": ["1.2.3", {"y.z": "@"}], "version": "1.2.3"}\n',
        "b.yaml": "tag: 1.2.3\nimage: {tag: '@'}\n",
        "c.toml": 'v = "1.2.3"\ntool.v = "@"\n',
        "v.go": 'package shop\n\nconst Version = "@"\n',
        "package.json": '{"version": "1.2.3"}\n',
    },
    "none": {**profile(version_file="none"), "package.json": '{"version": "1.2.3"}\n'},
}
SAVED_AS = {"clean": lambda data: data, "crlf and bom": lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")}


def filled(files, version, save=SAVED_AS["clean"]):
    return {path: save(text.replace("@", version).encode()) for path, text in files.items()}


def bump(repo, version="2.0.0"):
    return kernel("release bump", repo, version)


def on_disk(repo):
    return {str(path.relative_to(repo.path)): data for path, data in repo.state().items() if ".git" not in path.parts}


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("name", PROJECTS)
def test_only_the_versions_bytes_change(repo, name, saved):
    files = PROJECTS[name]
    repo.write(filled(files, "1.2.3", SAVED_AS[saved]))
    assert bump(repo, "v10.20.30")["files"] == sorted(path for path, text in files.items() if "@" in text)
    assert on_disk(repo) == filled(files, "10.20.30", SAVED_AS[saved])
    assert bump(repo, "10.20.30")["files"] == []


def test_cargo_takes_the_bumped_workspace_and_its_lock(repo):
    pin = '[dependencies]\na = { path = "a", version = "0.1" }'
    repo.write({"Cargo.toml": CRATE.format("b", f'version = "0.1.0"\n[workspace]\n{pin}'), "src/lib.rs": "\n"})
    repo.write({"a/Cargo.toml": CRATE.format("a", 'version = "0.1.0"'), "a/src/lib.rs": "\n"})
    subprocess.run([need("cargo"), "generate-lockfile", "--offline"], cwd=repo.path, check=True)
    assert bump(repo)["files"] == ["Cargo.lock", "Cargo.toml", "a/Cargo.toml"]
    subprocess.run(
        [need("cargo"), "metadata", "--locked", "--offline", "--format-version=1"], cwd=repo.path, check=True
    )


def test_a_python_prerelease_is_locked_as_uv_spells_it_and_one_that_python_misreads_is_refused(repo):
    repo.write(filled(PROJECTS["pyproject and uv.lock"], "1.2.3"))
    assert {bump(repo, each).finding_ids[0] for each in ("2.0.0-nightly", "2.0.0-1")} == {"release-bad-version"}
    bump(repo, "2.0.0-rc.1")
    assert ("'2.0.0-rc.1'" in repo.read("pyproject.toml"), '"2.0.0rc1"' in repo.read("uv.lock")) == (True, True)


@pytest.mark.parametrize(
    ("files", "id", "says"),
    [
        (
            {"package-lock.json": '{\n"version": "1.2.3",\n<<<<<<< HEAD\n}'},
            "version-file-unusable",
            "line 3 is not valid JSON",
        ),
        ({"package-lock.json": "{}".encode("utf-16")}, "version-file-unusable", "UTF-16"),
        (profile(version_file="package.json, gone.txt"), "version-file-unusable", "no such file"),
        (profile(version_file="package.json $.app.version"), "version-file-unusable", "no version at $.app.version"),
        (
            profile(version_file="package.json, notes.txt") | {"notes.txt": "soon"},
            "version-file-unusable",
            "no version",
        ),
        (profile(version_file="../package.json"), "profile-invalid", "root of the repository"),
        ({"Cargo.toml": CRATE.format("a", 'version = "3.0.0"')}, "release-several-versions", "3.0.0 in Cargo.toml"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(repo, files, id, says):
    repo.write({"package.json": '{"version": "1.2.3"}'} | files)
    before = repo.state()
    assert says in bump(repo).finding(id)["message"]
    assert repo.state() == before


def test_a_write_that_fails_puts_the_other_files_back(repo, monkeypatch):
    repo.write(filled(PROJECTS["npm"], "1.2.3"))
    before, replace = repo.state(), Path.replace

    def full_disk(path, target):
        if target.name == "package.json":
            raise OSError("No space left on device")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", full_disk)
    assert (bump(repo).outcome, repo.state()) == ("error", before)


def test_a_link_stays_a_link_a_mode_stays_and_nothing_outside_is_written(repo, tmp_path):
    repo.write({"src/v": "1.2.3\n", "../outside": "1.2.3\n"})
    (repo.path / "src/v").chmod(0o755)
    (repo.path / "VERSION").symlink_to("src/v")
    assert (bump(repo)["files"], repo.read("VERSION"), (repo.path / "src/v").stat().st_mode & 0o777) == (
        ["src/v"],
        "2.0.0\n",
        0o755,
    )
    (repo.path / "version.txt").symlink_to("../outside")
    assert (bump(repo, "3.0.0").outcome, repo.read("../outside")) == ("error", "1.2.3\n")


def test_the_profile_shows_what_was_detected(repo):
    repo.commit("feat: start", filled(PROJECTS["npm"], "1.2.3"))
    shown = kernel("profile", repo)["profile"]["version file"]
    assert shown == {"value": ["package.json", "manifest.json"], "source": "detected"}


def test_an_attribute_that_is_computed_is_refused(repo):
    manifest = DYNAMIC + '[tool.setuptools.dynamic]\nversion = {attr = "shop.__version__"}\n'
    repo.write({"pyproject.toml": manifest, "shop.py": '__version__ = ".".join(map(str, (1, 2, 3)))\n'})
    assert kernel("release bump", repo, "2.0.0").finding_ids == ["version-file-unusable"]


VERSIONS = st.from_regex(r"[1-9][0-9]{0,3}\.(0|[1-9][0-9]?)\.(0|[1-9][0-9]?)", fullmatch=True)


@given(st.sampled_from(sorted(PROJECTS)), VERSIONS, st.sampled_from(["\n", "\r\n"]))
def test_a_bump_to_any_version_changes_only_the_version(name, version, newline):
    def files_at(version):
        return {
            path: text.replace("@", version).replace("\n", newline).encode() for path, text in PROJECTS[name].items()
        }

    before = files_at("1.2.3")
    stated = parse_block(before.get("AGENTS.md", b""), "AGENTS.md").profile.version_file
    assert before | VersionFiles.find(ProjectFiles(before, before.get, str), stated).bumped(version) == files_at(
        version
    )


def test_a_project_with_no_version_file_is_told_that_the_tag_alone_holds_it(shop):
    answer = kernel("release bump", shop, "1.3.0")
    assert (answer.outcome, answer.finding_ids, answer["files"]) == ("pass", ["release-no-version-file"], [])
