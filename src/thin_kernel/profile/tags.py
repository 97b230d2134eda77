"""Release tags: the `tag format`, and the versions that a repository's tags hold in it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from semver import Version

from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.profile import lines, values

BRANCH_PREFIX = "release/"
_KEY = "tag format"


@dataclass(frozen=True)
class TagFormat:
    text: str = "v{version}"

    def tag(self, version: Version | str) -> str:
        return self.text.replace("{version}", str(version))

    def version(self, tag: str) -> Version | None:
        """Read the version in a tag. The result is None for a floating tag, or for a tag in another format."""
        before, _, after = self.text.partition("{version}")
        inner = tag.removeprefix(before).removesuffix(after)
        return Version.parse(inner) if self.tag(inner) == tag and Version.is_valid(inner) else None

    def versions(self, tags: Iterable[str]) -> dict[str, Version]:
        return {tag: version for tag in tags if (version := self.version(tag))}

    def released_by(self, branch: str | None) -> Version | None:
        """Read the version in the name of a release branch."""
        return self.version(branch[len(BRANCH_PREFIX) :]) if branch and branch.startswith(BRANCH_PREFIX) else None


def tag_names(repo: Repository, *filters: str) -> list[str]:
    return repo.text("for-each-ref", *filters, "--format=%(refname:lstrip=2)", "refs/tags").splitlines()


def tag_format(tree: Tree, tags: Collection[str]) -> TagFormat:
    """Give the stated format, or else the default. Where every version tag lacks its `v`, the format does too."""
    if stated := _stated(tree):
        return stated
    bare = TagFormat("{version}")
    return bare if not any(map(TagFormat().version, tags)) and any(map(bare.version, tags)) else TagFormat()


def commonest_format(tags: Collection[str]) -> TagFormat:
    """Guess the format, for a person to confirm. The prefix `v`, or no prefix, comes before any other."""
    prefixes = Counter(found[1] for tag in tags if (found := re.fullmatch(r"(.*?)\d+\.\d+\.\d+", tag)))
    best = max(prefixes, key=lambda prefix: (prefix == "v", prefix == "", prefixes[prefix]), default="v")
    return TagFormat(f"{best}{{version}}")


def _stated(tree: Tree) -> TagFormat | None:
    """Read `tag format` alone, so that a plan does not wait for the whole Profile to load."""
    section = lines.section_in(lines.document_in_tree(tree), lines.PROFILE_PATH)
    settings = list(lines.settings_in(section.items, (_KEY,))) if section else []
    setting = lines.by_key(settings, (_KEY,), lines.PROFILE_PATH).get(_KEY)
    if setting is None:
        return None
    try:
        return TagFormat(values.tag_format(setting.value))
    except ValueError as error:
        raise lines.bad_value(setting, str(error), lines.PROFILE_PATH) from None
