"""Which version of each language a project gets."""

import base64
import json

import pytest
import yaml
from packaging.specifiers import SpecifierSet

from tests.support.repo import kernel
from tests.support.tools import PROJECT
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.languages.base import languages, provided
from thin_kernel.languages.shared.toolchain.ranges import parse_range

CI = ".github/workflows/ci.yml"
TOOLCHAINS = {each.name: each for each in provided(language.toolchain() for language in languages())}
BARE = {
    "python": {"cart.py": ""},
    "node": {"package.json": "{}"},
    "go": {"go.mod": "module shop\n"},
    "rust": {"Cargo.toml": "[package]\n"},
    "java": {"pom.xml": "<project/>"},
}


def job(*steps, **more):
    return {"steps": [*steps, {"run": "make test"}], **more}


def workflow(on="pull_request", env=None, **jobs):
    return {CI: yaml.safe_dump({"on": on, "env": env or {}, "jobs": jobs})}


def sets_up(name, version):
    return {"uses": f"actions/setup-{name}@v7", "with": {f"{name}-version": version}}


def matrix(name, *versions, **more):
    return workflow(unit=job(sets_up(name, "${{ matrix.v }}"), strategy={"matrix": {"v": list(versions), **more}}))


def requires_python(range):
    return {"pyproject.toml": f'[project]\nrequires-python = "{range}"\n'}


def engines(range):
    return {"package.json": json.dumps({"engines": {"node": range}})}


def pom(properties, rest=""):
    return {"pom.xml": f"<project><properties>{properties}</properties>{rest}</project>"}


def toolchain(repo, files, *args):
    repo.commit("chore: start", files)
    return kernel("toolchain", repo, *args)


COMPILER = """<build><plugins><plugin><artifactId>other</artifactId><configuration><release>99</release></configuration>
</plugin><plugin><artifactId>maven-compiler-plugin</artifactId><configuration><release>${jdk}</release></configuration>
</plugin></plugins></build>"""
LOCAL_ACTION = {
    ".github/actions/node/action.yml": yaml.safe_dump(
        {"inputs": {"node": {"default": "20"}}, "runs": {"steps": [sets_up("node", "${{ inputs.node }}")]}}
    )
}
CHOICES = {
    "a pin beats the range and CI": (
        {".python-version": "3.10\n"} | requires_python(">=3.9") | matrix("python", "3.13"),
        ("python", "3.10", ".python-version"),
    ),
    "a byte order mark, CRLF, comments and several lines": (
        {".python-version": b"\xef\xbb\xbf# ours\r\n\r\n3.11.4 # why\r\n3.10\r\n"},
        ("python", "3.11.4", ".python-version"),
    ),
    "UTF-16": ({".nvmrc": "v20.11.1\r\n".encode("utf-16")}, ("node", "20.11.1", ".nvmrc")),
    "asdf": ({".tool-versions": "ruby 3.3\nnodejs 22.1.0 20\n"}, ("node", "22.1.0", ".tool-versions")),
    "mise": ({"mise.toml": '[tools]\ngo = ["1.22", "1.21"]\n'}, ("go", "1.22", "mise.toml")),
    "Volta": ({"package.json": '{"volta": {"node": "20.9.0"}}'}, ("node", "20.9.0", "package.json")),
    "SDKMAN": ({".sdkmanrc": "maven=3.9.6\njava=21.0.5-tem\n"}, ("java", "21", ".sdkmanrc")),
    "a project in a folder": (
        {"package.json": None, "web/package.json": "{}", "web/.nvmrc": "lts/iron"},
        ("node", "20", "web/.nvmrc"),
    ),
    "the newest stable entry of CI in the range": (
        requires_python(">=3.9,<3.13") | matrix("python", "3.9", "3.12", "3.10", "3.13", "pypy3.12", "3.12-dev"),
        ("python", "3.12", CI),
    ),
    "an entry that the range cuts": (
        requires_python(">=3.12.4") | matrix("python", "3.12"),
        ("python", ">=3.12.4 <3.13.0", CI),
    ),
    "a range that no entry fits": (
        engines("^20.10 || >=22") | matrix("node", "18", "21"),
        ("node", ">=20.10.0 <21.0.0 || >=22.0.0", "package.json"),
    ),
    "a range that begins before the hooks do": (engines(">= 0.10"), ("node", ">=16.0.0", "package.json")),
    "Poetry's range": (
        {"pyproject.toml": '[tool.poetry.dependencies]\npython = "~3.10"\n'},
        ("python", ">=3.10.0 <3.11.0", "pyproject.toml"),
    ),
    "setup.py": ({"setup.py": "setup(python_requires='>=3.9, <4')"}, ("python", ">=3.9.0 <4.0.0", "setup.py")),
    "an alias against an upper limit": (engines("<23") | matrix("node", "lts/*", "20"), ("node", "20", CI)),
    "excluded and experimental entries": (
        matrix("node", "20", "22", "24", exclude=[{"v": "24"}], include=[{"v": "26", "experimental": True}]),
        ("node", "22", CI),
    ),
    "an included entry": (matrix("node", "20", include=[{"v": "22"}]), ("node", "22", CI)),
    "a linter's job": (
        workflow(lint={"steps": [sets_up("node", "24"), {"run": "npm run lint"}]}, unit=job(sets_up("node", "20"))),
        ("node", "20", CI),
    ),
    "a workflow for tags": (
        workflow({"push": {"tags": ["v*"]}}, unit=job(sets_up("node", "20"))),
        ("node", "lts/*", "default"),
    ),
    "a variable": (
        workflow(env={"PY": "3.10"}, unit=job(sets_up("python", "${{ matrix.py || env.PY }}"))),
        ("python", "3.10", CI),
    ),
    "a local action": (LOCAL_ACTION | workflow(unit=job({"uses": "./.github/actions/node"})), ("node", "20", CI)),
    "a workflow of the wrong shape": (
        workflow([{}], a=[], b={"steps": "x", "strategy": {"matrix": {"include": ["x"], "v": [[]]}}, "with": []}),
        ("python", "3.x", "default"),
    ),
    "Go's toolchain line": ({"go.mod": "go 1.21\r\ntoolchain go1.22.3 // why\r\n"}, ("go", "1.22.3", "go.mod")),
    "a module that needs a newer Go, beside a fixture": (
        {"go.mod": "go 1.21\ntoolchain go1.22.3\n", "cli/go.mod": "go 1.23.1\n", "testdata/go.mod": "go 1.99\n"},
        ("go", ">=1.23.1", "cli/go.mod"),
    ),
    "Go's aliases": ({"go.mod": "go 1.18\n"} | matrix("go", "1.18", "stable", "oldstable"), ("go", "stable", CI)),
    "Rust's file": (
        {"rust-toolchain.toml": '[toolchain]\nchannel = "nightly-2026-01-05"\n'},
        ("rust", "nightly-2026-01-05", "rust-toolchain.toml"),
    ),
    "Rust's bare file": ({"rust-toolchain": "1.80.1\n"}, ("rust", "1.80.1", "rust-toolchain")),
    "Rust's minimum": ({"Cargo.toml": '[package]\nrust-version = "1.74"\n'}, ("rust", "stable", "Cargo.toml")),
    "Rust in an action's ref": (workflow(unit=job({"uses": "dtolnay/rust-toolchain@1.81"})), ("rust", "1.81", CI)),
    "a job on the runner's Rust, beside one on nightly": (
        workflow(miri=job({"uses": "dtolnay/rust-toolchain@nightly"}), unit=job({"run": "cargo test"})),
        ("rust", "stable", CI),
    ),
    "the pom's level": (pom("<maven.compiler.source>1.8</maven.compiler.source>"), ("java", "8", "pom.xml")),
    "a release that JDK 8 cannot be asked for": (pom("<jdk>8</jdk>", COMPILER), ("java", "11", "pom.xml")),
    "CI's JDK above the pom's": (pom("<jdk>17</jdk>", COMPILER) | matrix("java", "11", "21"), ("java", "21", CI)),
    "a broken pom": ({"pom.xml": "<project>"}, ("java", None, "default")),
}


@pytest.mark.parametrize(("files", "expected"), CHOICES.values(), ids=CHOICES)
def test_the_version_comes_from(repo, files, expected):
    name, version, source = expected
    answer = toolchain(repo, {path: text for path, text in (BARE[name] | files).items() if text is not None})
    chosen = answer["toolchains"][name]
    assert (chosen["version"], chosen["source"], answer.finding_ids) == (version, source, [])


@pytest.mark.parametrize(
    ("name", "written", "asked"),
    [
        ("python", "pypy3.10-7.3.12", "pypy3.10"),
        ("python", "pypy-3.10", "pypy3.10"),
        ("python", "cpython@3.12", "3.12"),
        ("python", "3.12.4/envs/shop", "3.12.4"),
        ("python", "3.13t", "3.13t"),
        ("python", "3.14.0rc1", "3.14.0rc1"),
        ("python", "311", None),
        ("node", "v20", "20"),
        ("node", "lts/Jod", "22"),
        ("node", "18 - 20", ">=18.0.0 <21.0.0"),
        ("node", ">20", ">=21.0.0"),
        ("go", "1.22.x", "1.22.x"),
        ("rust", "stable-x86_64-unknown-linux-gnu", "stable"),
        ("java", "temurin-17.0.9+9", "17"),
        ("java", "1.8", "8"),
    ],
)
def test_a_version_is_read_as_its_tools_write_it(name, written, asked):
    request = TOOLCHAINS[name].read_version(written)
    assert (request and request.text) == asked


@pytest.mark.parametrize("name", TOOLCHAINS)
def test_no_syntax_passes_from_a_file_into_a_version(name):
    starts = ("", "3.12", "20", "1.80", "stable", "lts/", "17-", "3.12.4/envs/")
    requests = (
        TOOLCHAINS[name].read_version(start + end) for start in starts for end in ("$(id)", "${{ a }}", "\nb=c")
    )
    assert {request.text for request in requests if request} <= {"3.12.4", "17", "3"}


@pytest.mark.parametrize(
    "text", [">3.8", ">3.8.1, <=3.9", "~=3.8", "~= 3.8.1", "!=3.9, <3.10", ">=3.8,!=3.9.*", "==3.9.*", "==3.9.1"]
)
def test_a_python_range_holds_the_versions_that_pip_would_accept(text):
    spans = parse_range(text, pads=True).spans
    for version in ((3, minor, patch) for minor in range(7, 11) for patch in range(3)):
        assert any(low <= version < high for low, high in spans) == ("{}.{}.{}".format(*version) in SpecifierSet(text))


def test_a_name_that_is_no_version_is_noted_and_passed_over(repo):
    answer = toolchain(repo, BARE["python"] | {".python-version": "shop-env\n"} | matrix("python", "3.11"))
    assert (answer.outcome, answer["toolchains"]["python"]["version"]) == ("pass", "3.11")
    assert answer.finding("toolchain-unread")["path"] == ".python-version"


@pytest.mark.parametrize("files", [{".python-version": "3.6.15"}, requires_python("<3.8")])
def test_a_version_too_old_for_the_hooks_gives_way_to_the_oldest_that_works(repo, files):
    answer = toolchain(repo, BARE["python"] | files)
    assert (answer["toolchains"]["python"]["version"], answer.finding_ids) == ("3.8", ["toolchain-too-old"])


def test_an_input_wins_in_a_step_and_each_output_is_one_line(repo, monkeypatch, tmp_path):
    monkeypatch.setenv("KERNEL_PYTHON_VERSION", "3.11\n3.12\n")
    monkeypatch.setenv("GITHUB_OUTPUT", str(tmp_path / "outputs"))
    monkeypatch.setenv("RUNNER_TEMP", str(tmp_path))
    toolchain(repo, BARE["python"] | {".python-version": "3.9", "uv.lock": "", "web/pnpm-lock.yaml": ""}, "--step")
    outputs = dict(line.split("=", 1) for line in (tmp_path / "outputs").read_text().splitlines())
    assert json.loads(outputs["toolchains"]) == {
        "python": {"version": "3.11\n3.12", "source": "input", "fallback": None}
    }
    assert (outputs["package-managers"], outputs["download-cache"]) == ('["uv"]', "")


def test_the_cache_leaves_out_the_projects_own_maven_group(repo):
    paths = toolchain(repo, pom("", "<groupId>com.shop</groupId>"))["download_cache"]["paths"]
    assert paths == ["~/.m2/repository/**/*.jar", "~/.m2/repository/**/*.pom", "!~/.m2/repository/com/shop/**"]


def test_the_cache_key_follows_the_lock_file_and_not_the_code(repo):
    changes = (BARE["node"] | {"package-lock.json": "{}"}, {"cart.js": ""}, {"package-lock.json": "{ }"})
    first, same, other = (toolchain(repo, files)["download_cache"]["key"] for files in changes)
    assert first == same != other


def drafted_steps(repo, files, words):
    repo.commit("chore: start", files)
    tree = Tree.of(Repository(repo.path), "HEAD")
    return yaml.safe_load("".join(step for language in languages() for step in language.tools.ci_steps(tree, words)))


def test_drafted_steps_ask_for_the_projects_versions(repo):
    files = {path: text for each in BARE.values() for path, text in each.items()}
    files[".tool-versions"] = "python 3.10.2\nnodejs 20\ngolang 1.20\nrust 1.80\njava temurin-21.0.2\n"
    steps = drafted_steps(repo, files, {"npm"})
    assert [next(iter((step.get("with") or step["env"]).values())) for step in steps] == [
        "3.10",
        "20",
        "1.20",
        "1.80",
        "21",
    ]


def test_drafted_steps_check_corepack_against_the_lock_file(repo):
    lock = json.loads((PROJECT / "requirements/corepack/package-lock.json").read_text())
    locked = lock["packages"]["node_modules/corepack"]
    digest = base64.b64decode(locked["integrity"].removeprefix("sha512-")).hex()
    assert f"{digest}  corepack-{locked['version']}.tgz" in drafted_steps(repo, BARE["node"], {"pnpm"})[-1]["run"]
