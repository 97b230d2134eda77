"""The names of files and tools that belong to no one language, or to one that has no folder here."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from thin_kernel.languages.shared.paths import PathConventions
from thin_kernel.languages.shared.tools import FailureMessages, Skill, ToolConventions

if TYPE_CHECKING:
    pass

_READ_BY = {
    "make": ("Makefile", "makefile", "GNUmakefile"),
    "just": ("justfile", "Justfile"),
    "task": ("Taskfile.yml", "Taskfile.yaml"),
}


class OtherPaths(PathConventions):
    test_names = (
        r"test_[^/]*\.(?:rb|c|cc|cpp|sh|lua)",
        r"[^/]*_tests?\.(?:rb|c|cc|cpp|sh|exs|dart)|[^/]*_spec\.(?:rb|lua)|[^/]*Tests?\.(?:cs|php|swift)|[^/]*\.bats",
    )
    manifests = (
        r"[^/]*\.lockb?|[^/]*-lock\.(?:json|ya?ml)|Gemfile|[^/]*\.gemspec|composer\.json|[^/]*\.(?:csproj|sln|props)",
        r"mix\.exs|pubspec\.yaml|Chart\.yaml|CMakeLists\.txt|meson\.build|VERSION|version\.txt",
    )
    dependency_lists = (r"[^/]*\.lockb?|[^/]*-lock\.(?:json|ya?ml)",)
    tool_settings = (
        r"(?:GNUm|M|m)akefile|[Jj]ustfile|Taskfile\.ya?ml|Jenkinsfile|Dockerfile[^/]*|CODEOWNERS|CITATION\.cff",
        r"(?:docker-)?compose(?:\.[^/]+)?\.ya?ml|(?:cliff|mise|netlify|typos|_typos)\.toml",
        r"(?:mkdocs|codecov|appveyor|azure-pipelines|lefthook)\.ya?ml",
        r"(?:renovate|opencode|cspell|release-please-config)\.json[c5]?",
    )
    leftovers = (r"\.\w+_cache", r"\.worktree", r"\.DS_Store")
    build_caches = (r"\.cache/",)
    disposable_markers = ("CACHEDIR.TAG",)


class OtherTools(ToolConventions):
    runtimes = ("ruby", "php", "dotnet", "sdk")
    failures = FailureMessages(
        module=("cannot load such file", r"Can't locate \S+ in @INC"),
        name=("uninitialized constant ", "undefined reference to ", "implicit declaration of function "),
        syntax=("unexpected token",),
        runner_missing=(": (?:command )?not found$",),
    )
    skills = (
        Skill("shell", r"\.sh"),
        Skill("ci", r"\.github/workflows/.*"),
        Skill("oci", r"Dockerfile|Containerfile|compose\.ya?ml"),
        Skill("sql", r"\.sql|migrations/.*", "strong"),
        Skill("terraform", r"\.tf", "strong"),
        Skill("style", r"\.s?css", "cheap"),
        Skill("docs", r"\.mdx?|\.rst|docs/\**", "cheap"),
    )

    def files_run_by(self, previous: str, word: str) -> Iterable[str]:
        return _READ_BY.get(word, ())

    def is_script(self, word: str) -> bool:
        return bool(re.search(r"(?:^|/)[^./]+\Z|\.(?:sh|bash|rb|pl|mk)\Z", word))
