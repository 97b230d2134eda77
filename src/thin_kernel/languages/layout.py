"""What a path is by convention, in any language, before a Profile has its say."""

import re
from collections.abc import Callable
from pathlib import Path

from thin_kernel.languages.base import language_of, languages
from thin_kernel.languages.shared.paths import PathConventions, Patterns

_CONVENTIONS = [language.paths for language in languages()]


def _any_of(patterns_of: Callable[[PathConventions], Patterns]) -> str:
    """Join one kind of pattern across the languages, as a group that matches nothing when there is none."""
    patterns = [pattern for conventions in _CONVENTIONS for pattern in patterns_of(conventions)]
    return f"(?:{'|'.join(patterns) or '(?!)'})"


_TEST_FOLDER = re.compile(
    rf"(?:^|/)(?:tests?|test[-_]data|e2e|(?:unit|integration|functional|acceptance)[-_]?tests?"
    rf"|{_any_of(lambda each: each.test_folders)})/"
    r"|^(?:specs?|testing|t|test[-_]?(?:support|utils?|helpers?|fixtures))/",
    re.IGNORECASE,
)
_TEST_NAME = re.compile(_any_of(lambda each: each.test_names))
_HARNESS = re.compile(_any_of(lambda each: each.harness_names))
_DOCUMENT = re.compile(
    r"\.(?:md|markdown|mdx|rst|adoc|asciidoc)\Z"
    r"|^(?:docs?|documentation|\.github|changelog\.d|changes|news)/.*\.(?:txt|png|jpe?g|gif|svg|webp|ico|pdf|html|css|drawio|mmd|puml)\Z"
    r"|^[^/]*\.(?:png|jpe?g|gif|svg|webp|pdf)\Z",
    re.IGNORECASE,
)
_ABOUT_THE_PROJECT = re.compile(
    r"(?:^|/)(?:readme|licen[cs]e|copying|notice|authors|contributors|contributing|changelog|changes|history|news"
    r"|maintainers|security|code_of_conduct|agents|claude|context|todo)"
    r"(?:[-_.](?:mit|apache|bsd|[a-z]{2}(?:[-_][a-z]{2})?(?=\.)))?(?:\.(?:txt|md|rst|adoc))?\Z",
    re.IGNORECASE,
)
_ORDINARY_WORD = re.compile(r"(?i)notice|authors|contributors|changes|history|news|maintainers|security|context|todo")
_MANIFEST = re.compile(rf"(?:^|/){_any_of(lambda each: each.manifests)}\Z")
_DEPENDENCY_LIST = re.compile(rf"(?:^|/){_any_of(lambda each: each.dependency_lists)}\Z")
_CI_SETTING = re.compile(
    r"\.(?:github|gitlab|circleci|buildkite|ci)/.*|Jenkinsfile|CODEOWNERS|\.?renovate(?:rc)?\.json5?"
    r"|\.?(?:gitlab-ci|travis|appveyor|azure-pipelines|cirrus|drone|codecov|pre-commit-config|readthedocs)\.ya?ml"
    rf"|{_any_of(lambda each: each.ci_settings)}"
)
_TOOL_SETTING = re.compile(
    r"^\.[^/]+/|(?:^|/)\.[^/]+\Z|^(?:docs?|documentation|examples?|bench|benches|benchmarks?)/"
    r"|^(?:bench|benchmarks?)\.\w+\Z"
    rf"|^{_any_of(lambda each: each.tool_folders)}/|(?:^|/){_any_of(lambda each: each.tool_settings)}\Z"
)
_LEFTOVER = re.compile(
    rf"(?:^{_any_of(lambda each: each.root_leftovers)}|(?:^|/){_any_of(lambda each: each.leftovers)})(?:/|\Z)"
)
_BUILD_CACHE = re.compile(rf"(?:^|/){_any_of(lambda each: each.build_caches)}\Z")
_IMPORTED_SUFFIX = re.compile(rf"{_any_of(lambda each: each.imported_suffixes)}\Z")


def is_test(path: str) -> bool:
    """Say whether a path is a test, or a fixture or helper that lies with the tests."""
    for conventions in _CONVENTIONS:
        if (answer := conventions.overrules_test(path, _in_test_folder)) is not None:
            return answer
    return _in_test_folder(path) or is_named_as_test(path) or bool(_HARNESS.fullmatch(path.rpartition("/")[2]))


def _in_test_folder(path: str) -> bool:
    return bool(_TEST_FOLDER.search(path))


def is_named_as_test(path: str) -> bool:
    return bool(_TEST_NAME.fullmatch(path.rpartition("/")[2]))


def is_manifest(path: str) -> bool:
    """Say whether a path is a manifest or a lock file."""
    return bool(_MANIFEST.search(path))


def is_dependency_list(path: str) -> bool:
    """Say whether a path is a lock file, or another manifest that holds nothing but dependencies."""
    return bool(_DEPENDENCY_LIST.search(path))


def is_ci_setting(path: str) -> bool:
    return bool(_CI_SETTING.fullmatch(path))


def is_about_the_project(path: str) -> bool:
    """Say whether a path is named as a README, a licence or the like."""
    return bool(_ABOUT_THE_PROJECT.search(path))


def may_be_a_template(path: str) -> bool:
    """Say whether such a name is also an ordinary word, as in `mail/notice.md`. `NOTICE.md` at the root is not."""
    return bool(_ORDINARY_WORD.match(path.rpartition("/")[2])) and ("/" in path or path.islower())


def is_document(path: str) -> bool:
    return not is_manifest(path) and (bool(_DOCUMENT.search(path)) or is_about_the_project(path))


def is_setting(path: str) -> bool:
    """Say whether a path is a manifest, a lock, a CI or tool setting, or unshipped code such as an example."""
    return is_manifest(path) or bool(_TOOL_SETTING.search(path))


def is_leftover(path: str) -> bool:
    """Say whether a path is a cache or an installed dependency, which is nobody's work."""
    return bool(_LEFTOVER.search(path))


def is_build_cache(path: str) -> bool:
    """Say whether a path is what a build keeps to go faster next time. A folder ends in a slash."""
    return bool(_BUILD_CACHE.search(path))


def disposable_in(worktree: Path) -> Callable[[str], bool]:
    """Give a test for the paths that may go when this worktree does. A folder ends in a slash."""
    markers = [marker for conventions in _CONVENTIONS for marker in conventions.disposable_markers]

    def is_disposable(path: str) -> bool:
        if (is_leftover(path) and ".worktree/" not in path) or is_build_cache(path):
            return True
        return any((worktree / path / marker).is_file() for marker in markers)

    return is_disposable


def without_imported_suffix(module: str) -> str:
    return _IMPORTED_SUFFIX.sub("", module)


def conventions_of(path: str) -> PathConventions:
    """Give the conventions of a source file's language. Any other file gets ones that claim nothing."""
    language = language_of(path)
    return language.paths if language else PathConventions()
