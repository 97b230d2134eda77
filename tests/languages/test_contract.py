"""The same stories over every registered language. A language either passes a story or declares that it lacks it."""

import posixpath
import re
import shutil
import sys
from typing import NamedTuple

import pytest

from tests.support import stacks
from tests.support.repo import SOURCE, analysis_of, kernel, kernel_process, profile
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.languages.base import REGISTERED, Lacks, Language, language_of, languages
from thin_kernel.languages.sources import read_source
from thin_kernel.stack.versions import VersionFiles, files_of


class Sample(NamedTuple):
    """A small project. `versioned` holds the version 1.2.3, or takes it from the tags when `bumps` is False."""

    stack: stacks.Stack
    comment: str
    versioned: dict
    bumps: bool = True


SHELL = stacks.Stack(
    program="sh",
    files=profile(test_command="sh tests/test_cart.sh"),
    code_path="cart.sh",
    test_path="tests/test_cart.sh",
    function="NAME() { amount=$1; echo $((BODY)); }\n",
    discounted="amount >= 100 ? amount * 9 / 10 : amount",
    test_frame='. ./cart.sh\ncount=0\nBODY\necho "1..$count"\n',
    case="count=$((count + 1)); if BODY; then echo ok NAME; else echo not ok NAME; fi\n",
    check="[ \"$(eval \"$(echo 'CALL' | tr '()' '  ')\")\" = WANT ]",
    crash="",
    exit="",
    endless="",
)
SAMPLES = {
    "python": Sample(stacks.PYTEST, "#", {"pyproject.toml": '[project]\nname = "shop"\nversion = "1.2.3"\n'}),
    "javascript": Sample(stacks.NODE_TEST, "//", {"package.json": '{"name": "shop", "version": "1.2.3"}'}),
    "go": Sample(stacks.GO, "//", {**stacks.GO.files, "tool/VERSION": "0.9.0\n"}, bumps=False),
    "rust": Sample(stacks.CARGO_INTEGRATION, "//", {"Cargo.toml": '[package]\nname = "shop"\nversion = "1.2.3"\n'}),
    "java": Sample(stacks.MAVEN, "//", {"pom.xml": "<project><version>1.2.3</version></project>"}),
    "other": Sample(SHELL, "#", {"VERSION": "1.2.3\n"}),
}
WITH_A_LOCAL = {
    "python": "def one():\n    before = 1\n    return before\n",
    "javascript": "export function one() { const before = 1; return before; }\n",
    "go": "func One() int { before := 1; return before }\n",
    "rust": "pub fn one() -> u8 { let before = 1; before }\n",
    "java": "class One { int one() { int before = 1; return before; } }\n",
    "other": "one() { before=1; echo $before; }\n",
}
CAPABILITIES = sorted(Language.__abstractmethods__)


@pytest.fixture(params=languages(), ids=REGISTERED)
def language(request):
    return request.param


@pytest.fixture
def sample(language):
    return SAMPLES[language.name]


def head_of(repo):
    return Tree.of(Repository(repo.path), "HEAD")


def test_every_folder_is_a_registered_language():
    folders = {path.parent.name for path in SOURCE.glob("thin_kernel/languages/*/__init__.py")}
    assert folders - {"shared"} == {language.name for language in languages()} == set(SAMPLES)


@pytest.mark.parametrize("capability", CAPABILITIES)
def test_a_capability_is_provided_or_its_lack_is_explained(language, capability):
    answer = getattr(language, capability)()
    assert answer.reason.endswith(".") if isinstance(answer, Lacks) else answer


def test_its_tests_are_told_from_its_code(sample):
    assert (layout.is_test(sample.stack.test_path), layout.is_test(sample.stack.code_path)) == (True, False)


def test_its_manifest_is_a_setting(sample):
    assert all(map(layout.is_setting, sample.versioned))


def test_it_claims_source_files_only_if_it_can_parse_them(language, sample):
    expected = None if isinstance(language.syntax(), Lacks) else language
    assert language_of(sample.stack.code_path) is expected


def test_its_syntax_finds_each_written_test(language, sample):
    source = read_source(sample.stack.test_path, sample.stack.change()[sample.stack.test_path].encode())
    names = [re.search("small|discount", case.name.lower())[0] for case in source.cases] if source else None
    assert names == (None if isinstance(language.syntax(), Lacks) else ["small", "discount"])


def test_its_syntax_tells_a_comment_from_a_change_of_behaviour(language, sample):
    path = sample.stack.code_path
    texts = [
        sample.stack.base[path],
        f"{sample.comment} A shop.\n{sample.stack.base[path]}",
        sample.stack.change()[path],
    ]
    plain, commented, changed = (read_source(path, text.encode()) for text in texts)
    if isinstance(language.syntax(), Lacks):
        assert plain is None
    else:
        assert plain.behaviour == commented.behaviour != changed.behaviour


def test_its_tampering_conventions_find_the_check_in_each_written_test(language, sample):
    source = read_source(sample.stack.test_path, sample.stack.change()[sample.stack.test_path].encode())
    if source:
        assert [len(language.tampering().checks.find(case.body)) for case in source.case_nodes] == [1, 1]
    else:
        assert posixpath.splitext(sample.stack.test_path)[1] in language.tampering().unparsed_suffixes


def test_its_changed_function_is_found_and_given_mutants(language, sample, repo):
    repo.start(sample.stack.base).commit("feat: add discounts", sample.stack.change())
    found = [(each.function.name.lower()[-5:], len(each.mutants) > 1) for each in analysis_of(repo).changed_functions]
    assert found == ([] if isinstance(language.mutation(), Lacks) else [("total", True)])


def test_a_renamed_local_is_the_same_program(language, sample, repo):
    path = sample.stack.code_path
    written = sample.stack.base[path] + WITH_A_LOCAL[language.name]
    repo.start(sample.stack.base | {path: written}).commit("Rename it", {path: written.replace("before", "after")})
    assert analysis_of(repo).inert is not isinstance(language.equivalence(), Lacks)


def test_its_test_command_is_detected(language, sample, repo):
    repo.commit("chore: start", sample.stack.base)
    source = kernel("profile", repo)["profile"]["test command"]["source"]
    assert source == ("profile" if isinstance(language.detector(), Lacks) else "detected")


def test_its_runner_proves_an_honest_change(language, sample, repo):
    """test_every_runner.py tells the longer stories against each runner in STACKS, this one among them."""
    if sample.stack in stacks.STACKS.values():
        repo.commit("chore: start", sample.stack.base)
        assert any(runner.applies(head_of(repo)) for runner in language.runners())
    else:
        sample.stack.start(repo).commit("feat: add discounts", sample.stack.change())
        assert kernel("check", repo).result == "proven"


def test_its_version_is_found_and_bumped(sample, repo):
    repo.commit("chore: start", sample.versioned)
    bumped = VersionFiles.find(files_of(head_of(repo)), ()).bumped("1.3.0")
    edited = {path: text.replace("1.2.3", "1.3.0").encode() for path, text in sample.versioned.items()}
    assert bumped == (edited if sample.bumps else {})


def test_a_language_is_added_by_one_folder_and_one_line(repo, tmp_path):
    """The folder is the example in docs/architecture.md."""
    page = (SOURCE.parent / "docs/architecture.md").read_text()
    package = shutil.copytree(SOURCE / "thin_kernel", tmp_path / "src/thin_kernel") / "languages"
    (package / "zig").mkdir()
    for path, text in re.findall(r"(?ms)^```python\n# languages/(zig/\S+)\n(.*?)^```", page):
        (package / path).write_text(text)
    registry = package / "base.py"
    registry.write_text(registry.read_text().replace('    "other",\n', '    "zig",\n    "other",\n'))
    repo.commit("chore: start", {"build.zig": "// The build.\n", "src/cart_test.zig": "// A test.\n"})
    program = [sys.executable, "-c", f"import sys; sys.path.insert(0, '{tmp_path}/src'); import thin_kernel.__main__"]
    shown = kernel_process(program, "profile", repo, variables={})["profile"]
    assert shown["test command"] == {"value": "zig build test", "source": "detected"}


TOOLS = re.compile(
    r"(?i)\b(pytest|unittest|conftest|pip|uv|poetry|tox|nox|pyproject|\w*venv|npm|npx|pnpm|yarn|vitest|jest|mocha"
    r"|node_modules|package\.json|cargo|rustc|go\.mod|go test|maven|mvnw?|surefire|pom\.xml|gradle)(?![a-z])"
)


def test_few_files_outside_the_languages_name_their_tools():
    paths = (path.relative_to(SOURCE / "thin_kernel") for path in SOURCE.glob("thin_kernel/**/*.py"))
    outside = (posixpath.join(*path.parts) for path in paths if path.parts[0] != "languages")
    assert {path for path in outside if TOOLS.search((SOURCE / "thin_kernel" / path).read_text())} <= {
        "agents/guard/package_tools.py",  # The hook must start quickly, so it loads no language.
        "agents/guard/prefixes.py",  # the same
        "agents/guard/publishing.py",  # the same
        "agents/guard/wrappers.py",  # the same
        "agents/installing.py",  # how to install the kernel's own extra
        "hosts/codex_server.py",  # the variables that a host must pass on
        "cli/release.py",  # an example in `--help`
        "findings/catalogue/functions.py",  # the examples that `kernel explain` prints
        "findings/catalogue/merging.py",  # the same
        "findings/catalogue/profile.py",  # the same
        "findings/catalogue/tampering.py",  # the same
        "findings/catalogue/tdd.py",  # the same
        "findings/catalogue/releases.py",  # the remedy for a Go module's path
        "gate/risk/secrets.py",  # a registry's tokens
        "stack/packages.py",  # folders of other people's code
        "stack/versions/left_behind.py",  # the same
        "syntax/data.py",  # lock files that are neither JSON, TOML nor YAML
        "setup/demo.py",  # the sample project
    }
