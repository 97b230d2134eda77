"""The repository on GitHub as a release sees it: its branches and its tags, fetched as data."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from thin_kernel.findings import Finding, blocked, catalogue
from thin_kernel.git import mirror, refs
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.github.checks import protection
from thin_kernel.github.client import Client
from thin_kernel.github.repository import get_repository
from thin_kernel.profile.block import block_in_tree
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.maintenance import MaintenanceBranch, maintenance_branch
from thin_kernel.profile.tags import BRANCH_PREFIX, PACKAGES_BRANCH, TagFormat, package_format, tag_format, tag_names
from thin_kernel.pulls.judgement import commits_of
from thin_kernel.release.plan import ReleaseSource
from thin_kernel.stack.packages import Package, find_packages
from thin_kernel.stack.versions import files_of

ACTIONS_BOT = {"name": "github-actions[bot]", "email": "41898282+github-actions[bot]@users.noreply.github.com"}


@dataclass(frozen=True)
class ReleaseContext:
    """This is the repository as the releases of one branch see it: the default branch, unless `maintained` is set.

    `verified` remembers what was found of each merged release PR, which may hold many tags.
    """

    client: Client
    repo: Repository
    default: str
    maintained: MaintenanceBranch | None = None
    verified: dict[int, list[Finding]] = field(default_factory=dict)

    @property
    def base(self) -> str:
        return self.maintained.name if self.maintained else self.default

    @cached_property
    def tip(self) -> str:
        return refs.resolve(self.repo, f"refs/heads/{self.base}")

    @property
    def source(self) -> ReleaseSource:
        return ReleaseSource(self.repo, self.tip, self.maintained)

    @cached_property
    def tree(self) -> Tree:
        return Tree.of(self.repo, self.tip)

    @cached_property
    def default_tree(self) -> Tree:
        return Tree.of(self.repo, f"refs/heads/{self.default}")

    @cached_property
    def profile(self) -> Profile:
        return block_in_tree(self.tree).profile

    @cached_property
    def format(self) -> TagFormat:
        return tag_format(self.tree, tag_names(self.repo))

    @cached_property
    def packages(self) -> list[Package]:
        return find_packages(files_of(self.tree), self.profile.packages) if self.profile.packages else []

    @property
    def packages_branch(self) -> str:
        return f"{PACKAGES_BRANCH}-{self.base}" if self.maintained else PACKAGES_BRANCH

    def format_of(self, package: Package | None) -> TagFormat:
        return package_format(self.tree, package.name, package.tag_prefix) if package else self.format

    def package_of(self, tag: str) -> Package | None:
        return next((package for package in self.packages if self.format_of(package).version(tag)), None)

    def tagged(self, tag: str) -> str | None:
        return refs.find_commit(self.repo, f"refs/tags/{tag}")

    def branch(self, name: str) -> str | None:
        return refs.find_commit(self.repo, f"refs/heads/{name}")

    def fetch(self, *refspecs: str) -> None:
        mirror.fetch(self.repo, [self.client.access.clone_url], refspecs)

    def on(self, branch: str) -> Self:
        """Turn to a branch that may release, or refuse it."""
        if branch == self.default:
            return self
        found = next((each for each in self.each_branch() if each.base == branch), None)
        if found is None:
            message = f"Releases come from {self.default} and its `release branches`, and GitHub's {branch} is neither."
            remedy = f"Start it on {self.default}, or list that branch as `release branches` in the Profile there."
            raise blocked(catalogue.RELEASE_OFF_BRANCH, message, remedy)
        found.require_protection()
        return found

    def each_branch(self) -> Iterator[Self]:
        """Give the context of the default branch, and then that of each maintenance branch, protected or not."""
        yield self
        names = [name for name in mirror.branch_names(self.repo, self.client.access.clone_url) if name != self.default]
        if found := list(filter(None, (maintenance_branch(name, self.default_tree) for name in names))):
            self.fetch(*(f"+refs/heads/{each.name}:refs/heads/{each.name}" for each in found))
            yield from (replace(self, maintained=each) for each in found)

    def require_protection(self) -> None:
        if self.maintained and not protection(self.client, self.base).limits_pushes:
            message = f"{self.base} is not protected, so any writer can push to it what nobody has reviewed."
            remedy = "Have an admin add a ruleset that requires pull requests for it."
            raise blocked(catalogue.RELEASE_UNPROTECTED, message, remedy)


@contextmanager
def open_context(client: Client) -> Iterator[ReleaseContext]:
    default = get_repository(client).default_branch
    with commits_of(client) as repo:
        wanted = (f"heads/{default}", "tags/*", f"heads/{BRANCH_PREFIX}*")
        mirror.fetch(repo, [client.access.clone_url], [f"+refs/{name}:refs/{name}" for name in wanted])
        yield ReleaseContext(client, repo, default)


def has_workflow_token() -> bool:
    """Say whether the action's `token` input is the job's own GITHUB_TOKEN."""
    return os.environ.get("KERNEL_WORKFLOW_TOKEN") == "true"
