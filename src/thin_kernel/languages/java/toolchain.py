"""Which JDK a project is tested with. Only the feature release counts, since each vendor numbers its own builds."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.toolchain.conventions import Request, Statement, ToolchainConventions
from thin_kernel.languages.shared.toolchain.files import lines_of
from thin_kernel.languages.shared.toolchain.ranges import VersionRange, at_least, parse_range
from thin_kernel.syntax.data import Key, scalars

# As in `17`, `1.8`, `temurin-21.0.2+13`, `openjdk64-11.0.2`, `21.0.5-tem` and the enforcer's `[17,)`.
_RELEASE = re.compile(r"(?:[a-z][a-z\d]*-)*[\[(]?(?:1\.)?+([1-9]\d?)(?:[-.+_u,\]].*)?", re.ASCII)
_LONG_TERM = (8, 11, 17, 21, 25)
_LEVELS = ("release", "source", "target", "testRelease")
_PROPERTIES = (*(f"maven.compiler.{level}" for level in _LEVELS), "java.version")
_MOST_INDIRECTIONS = 4


class JavaToolchain(ToolchainConventions):
    name = "java"
    title = "Java"
    manifests = ("pom.xml", "build.gradle", "build.gradle.kts")
    oldest = (8, 0, 0)
    version_files = (".java-version",)
    version_manager_names = ("java",)
    takes_ranges = False

    def pins(self, tree: Tree, folder: str) -> Iterator[Statement]:
        for line in lines_of(tree, path := posixpath.join(folder, ".sdkmanrc")):
            tool, _, version = line.partition("=")
            if tool.strip() == "java":
                yield Statement(version.strip(), path)

    def requirements(self, tree: Tree, folder: str) -> Iterator[Statement]:
        """Each level is a minimum, since a newer JDK can compile for it."""
        pom = _read_pom(tree, path := posixpath.join(folder, "pom.xml"))
        for key in (key for key in pom if _names_a_level(pom, key)):
            if (text := _expanded(pom, key)) and "${" not in text:
                yield Statement(text, path)
                if key[-1].lower().endswith("release"):
                    yield Statement("9", path)  # the first javac that has `--release`

    def read_version(self, text: str) -> Request | None:
        found = _RELEASE.fullmatch(text)
        if not found or not (range := parse_range(found[1])):
            return None
        return Request(f"{found[1]}-ea", range, usual=False) if text.endswith("-ea") else Request(found[1], range)

    def read_range(self, text: str) -> VersionRange | None:
        request = self.read_version(text)
        return at_least(request.range.lowest) if request else None

    def spell(self, range: VersionRange) -> str:
        """Take the first long-term release, since old plugins often break on a much newer JDK."""
        return str(next((each for each in _LONG_TERM if each >= range.lowest[0]), range.lowest[0]))

    def download_caches(self, tree: Tree, folders: Sequence[str]) -> Iterator[str]:
        """`mvn install` puts the project's own build among the downloads, so the project's groups are left out."""
        poms = [pom for folder in folders if (pom := _read_pom(tree, posixpath.join(folder, "pom.xml")))]
        groups = {
            _expanded(pom, ("project", "groupId")) or pom.get(("project", "parent", "groupId"), "") for pom in poms
        }
        if groups and all(re.fullmatch(r"[\w-]+(?:\.[\w-]+)*", group, re.ASCII) for group in groups):
            yield from ("~/.m2/repository/**/*.jar", "~/.m2/repository/**/*.pom")
            yield from (f"!~/.m2/repository/{group.replace('.', '/')}/**" for group in sorted(groups))


def _read_pom(tree: Tree, path: str) -> dict[Key, str]:
    with suppress(ValueError, LookupError):
        return {key: scalar.text for key, scalar in scalars(path, tree.read(path)).items()}
    return {}


def _names_a_level(pom: dict[Key, str], key: Key) -> bool:
    """A profile's levels are left out, since a profile is often for one JDK only."""
    if key[:2] == ("project", "properties"):
        return key[-1] in _PROPERTIES
    if key[:2] != ("project", "build"):
        return False
    is_compilers = pom.get((*key[:-2], "artifactId")) == "maven-compiler-plugin"
    return key[-2:] == ("requireJavaVersion", "version") or (is_compilers and key[-1] in _LEVELS)


def _expanded(pom: dict[Key, str], key: Key) -> str:
    text = pom.get(key, "")
    for _ in range(_MOST_INDIRECTIONS):
        text = re.sub(
            r"\$\{([^{}]+)\}", lambda name: pom.get(("project", "properties", name[1]), name[0]), text, count=1
        )
    return text


TOOLCHAIN = JavaToolchain()
