"""The names of Java's files and tools."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING

from thin_kernel.languages.shared.paths import PathConventions
from thin_kernel.languages.shared.tools import FailureMessages, Skill, ToolConventions

if TYPE_CHECKING:
    from thin_kernel.git.trees import Tree

_SET_UP_JAVA = """\
- uses: actions/setup-java@b6effb05e454b25005698d916606bdc6ffcbf961 # v5.7.0
  with:
    java-version: $version
    distribution: temurin
"""


class JavaPaths(PathConventions):
    source_suffixes = (".java",)
    manifests = (r"pom\.xml|[^/]*\.gradle(?:\.kts)?|gradle\.properties|libs\.versions\.toml",)
    dependency_lists = (r"libs\.versions\.toml",)
    tool_settings = ("mvnw", "gradlew")
    tool_folders = ("gradle/wrapper",)
    build_caches = ("target/", r"\.gradle/")

    def overrules_test(self, path: str, in_test_folder: Callable[[str], bool]) -> bool | None:
        """Below `src/main/`, a folder called `test` is only a part of a package's name."""
        return in_test_folder(path.partition("src/main/")[0]) if "src/main/" in path else None

    def shipped_data(self, tree: Tree) -> Callable[[str], bool]:
        return lambda path: "src/main/resources/" in path

    def is_promised(self, released: Tree, head: Tree, path: str, name: str) -> bool:
        from thin_kernel.languages.java.visibility import is_promised

        return is_promised(released, head, path, name)


class JavaTools(ToolConventions):
    runtimes = ("java",)
    failures = FailureMessages(
        network=(r"java\.net\.(?:UnknownHostException|ConnectException|NoRouteToHostException)",),
        timeout=("TestTimedOutException", "TimeoutException: .{0,500} timed out after"),
        module=("NoClassDefFoundError",),
    )
    skills = (Skill("java", r"\.java|pom\.xml"),)
    release_subjects = (r"\[maven-release-plugin\].*",)

    def ci_steps(self, tree: Tree, words: Collection[str]) -> Iterator[str]:
        from thin_kernel.languages.java.toolchain import TOOLCHAIN
        from thin_kernel.languages.shared.toolchain.steps import set_up_step

        if any(name in words for name in ("mvn", "mvnw", "gradle", "gradlew")) or "pom.xml" in tree:
            yield from set_up_step(tree, TOOLCHAIN, _SET_UP_JAVA)
