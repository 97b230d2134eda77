"""What a path is by convention, before any Profile has its say."""

import re

_TEST_FOLDER = re.compile(
    r"(?:^|/)(?:tests?|__tests__|__mocks__|__snapshots__|__fixtures__|testdata|test[-_]data|e2e|cypress"
    r"|(?:unit|integration|functional|acceptance)[-_]?tests?)/|^(?:specs?|testing|t)/",
    re.IGNORECASE,
)
_TEST_NAME = re.compile(
    r"(?:test_[^/]*\.(?:py|rb|c|cc|cpp|sh|lua)|tests?\.(?:py|rs|[cm]?[jt]s)|test-[^/]*\.[cm]?[jt]s"
    r"|[^/]*[-_]test\.[cm]?[jt]s|[^/]*_tests?\.(?:py|go|rb|c|cc|cpp|sh|exs|dart|rs)|[^/]*_spec\.(?:rb|lua)"
    r"|[^/]*\.(?:test|spec|test-d)\.[cm]?[jt]sx?(?:\.snap)?|[^/]*Tests?\.(?:cs|php|swift)|[^/]*\.bats)\Z"
)
_HARNESS = re.compile(
    r"(?:^|/)(?:conftest\.py|(?:jest|vitest)[.-]setup\.[^/]+|setup-?[tT]ests\.[^/]+|test-?[sS]etup\.[^/]+)\Z"
)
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
_MANIFEST = re.compile(
    r"(?:^|/)(?:pyproject\.toml|setup\.(?:py|cfg)|MANIFEST\.in|Pipfile|environment\.ya?ml|pylock(?:\.[^/]+)?\.toml"
    r"|(?:[^/]*[-_.])?(?:requirements|constraints)(?:[-_.][^/]*|/[^/]+)?\.(?:txt|in)|[^/]*\.lockb?|[^/]*-lock\.(?:json|ya?ml)"
    r"|package\.json|npm-shrinkwrap\.json|pnpm-workspace\.yaml|(?:deno|jsr)\.jsonc?|go\.(?:mod|sum|work|work\.sum)|Cargo\.toml"
    r"|pom\.xml|[^/]*\.gradle(?:\.kts)?|gradle\.properties|libs\.versions\.toml|Gemfile|[^/]*\.gemspec|composer\.json"
    r"|[^/]*\.(?:csproj|sln|props)|mix\.exs|pubspec\.yaml|Chart\.yaml|CMakeLists\.txt|meson\.build|VERSION|version\.txt)\Z"
)
_TOOL_SETTING = re.compile(
    r"^\.[^/]+/|(?:^|/)\.[^/]+\Z|^(?:docs?|documentation|examples?|bench|benches|benchmarks?)/|^gradle/wrapper/"
    r"|(?:^|/)(?:(?:GNUm|M|m)akefile|[Jj]ustfile|Taskfile\.ya?ml|Jenkinsfile|Dockerfile[^/]*|CODEOWNERS|CITATION\.cff|py\.typed"
    r"|(?:docker-)?compose(?:\.[^/]+)?\.ya?ml|(?:tox|pytest|mypy)\.ini|noxfile\.py|pylintrc|pyrightconfig\.json|mvnw|gradlew"
    r"|(?:pytest|ruff|uv|hatch|poetry|rustfmt|clippy|deny|cliff|mise|netlify|typos|_typos|rust-toolchain)\.toml|rust-toolchain"
    r"|(?:mkdocs|codecov|appveyor|azure-pipelines|lefthook)\.ya?ml|[tj]sconfig(?:\.[^/]+)?\.json"
    r"|(?:renovate|biome|turbo|nx|lerna|knip|typedoc|opencode|cspell|release-please-config)\.json[c5]?|vitest\.workspace\.[^/]+"
    r"|(?:jest|vitest|vite|eslint|prettier|babel|rollup|rolldown|webpack|tsup|tsdown|build|playwright|cypress|commitlint"
    r"|stylelint|lint-staged|postcss|karma|ava|knip)(?:\.[\w-]+)?\.conf(?:ig)?(?:\.[\w-]+)?\.(?:[cm]?[jt]s|json))\Z"
)
_LEFTOVER = re.compile(
    r"^venv(?:/|\Z)|(?:^|/)(?:__pycache__|node_modules|\.venv|\.tox|\.nox|\.\w+_cache|\.hypothesis|\.worktree|\.DS_Store|htmlcov"
    r"|\.coverage(?:\.[^/]+)?|[^/]*\.egg-info|[^/]*\.py[co])(?:/|\Z)"
)
_BUILD_CACHE = re.compile(r"(?:^|/)(?:(?:target|\.(?:cache|gradle|next|turbo|vite))/|[^/]*\.tsbuildinfo)\Z")


def is_test(path: str) -> bool:
    """A test, or a fixture or helper that lies with the tests."""
    if path.endswith(".go"):
        return path.endswith("_test.go") or bool(_TEST_FOLDER.search(path))
    if "src/main/" in path:
        return bool(_TEST_FOLDER.search(path.partition("src/main/")[0]))
    return bool(_TEST_FOLDER.search(path) or is_named_as_test(path) or _HARNESS.search(path))


def is_named_as_test(path: str) -> bool:
    return bool(_TEST_NAME.match(path.rpartition("/")[2]))


def is_manifest(path: str) -> bool:
    """A manifest or a lock file."""
    return bool(_MANIFEST.search(path))


def is_about_the_project(path: str) -> bool:
    """A README, a licence or the like, which is documentation wherever it lies."""
    return bool(_ABOUT_THE_PROJECT.search(path))


def is_document(path: str) -> bool:
    return not is_manifest(path) and (bool(_DOCUMENT.search(path)) or is_about_the_project(path))


def is_setting(path: str) -> bool:
    """A manifest, a lock, a CI or tool setting, or code that is not shipped: examples, benchmarks, `docs/conf.py`."""
    return is_manifest(path) or bool(_TOOL_SETTING.search(path))


def is_leftover(path: str) -> bool:
    """A cache or an installed dependency, which is nobody's work."""
    return bool(_LEFTOVER.search(path))


def is_disposable(path: str) -> bool:
    """A leftover or a build's cache, which may go with its worktree. A folder ends in a slash."""
    return (is_leftover(path) and ".worktree/" not in path) or bool(_BUILD_CACHE.search(path))
