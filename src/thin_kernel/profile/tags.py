"""Release tags: the `tag format`, and the versions that a repository's tags hold in it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache

from semver import Version

from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.profile import values
from thin_kernel.profile.stated import stated

BRANCH_PREFIX = "release/"
PACKAGES_BRANCH = f"{BRANCH_PREFIX}packages"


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
        before = self.text.partition("{version}")[0]
        return {tag: version for tag in tags if tag.startswith(before) and (version := self.version(tag))}

    def released_by(self, branch: str | None) -> Version | None:
        """Read the version in the name of a release branch."""
        return self.version(branch[len(BRANCH_PREFIX) :]) if branch and branch.startswith(BRANCH_PREFIX) else None


def tag_names(repo: Repository, *filters: str) -> list[str]:
    return repo.text("for-each-ref", *filters, "--format=%(refname:lstrip=2)", "refs/tags").splitlines()


def tag_format(tree: Tree, tags: Collection[str]) -> TagFormat:
    """Give the stated format, or else the default. Where every version tag lacks its `v`, the format does too."""
    if (text := _stated(tree)) and "{package}" not in text:
        return TagFormat(text)
    bare = TagFormat("{version}")
    return bare if not any(map(TagFormat().version, tags)) and any(map(bare.version, tags)) else TagFormat()


def package_format(tree: Tree, name: str, usual_prefix: str) -> TagFormat:
    text = _stated(tree) or ""
    return TagFormat(text.replace("{package}", name) if "{package}" in text else f"{usual_prefix}{{version}}")


def commonest_format(tags: Collection[str]) -> TagFormat:
    """Guess the format, for a person to confirm. The prefix `v`, or no prefix, comes before any other."""
    prefixes = Counter(found[1] for tag in tags if (found := re.fullmatch(r"(.*?)\d+\.\d+\.\d+", tag)))
    best = max(prefixes, key=lambda prefix: (prefix == "v", prefix == "", prefixes[prefix]), default="v")
    return TagFormat(f"{best}{{version}}")


def is_packages_branch(name: str | None) -> bool:
    """Say whether a branch is named as the one that releases packages, from the default or a maintenance branch."""
    return name == PACKAGES_BRANCH or (name or "").startswith(f"{PACKAGES_BRANCH}-")


@lru_cache(maxsize=2)
def _stated(tree: Tree) -> str | None:
    return stated(tree, "tag format", values.tag_format)
