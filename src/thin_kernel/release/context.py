"""The repository on GitHub as a release sees it: its default branch, tags and release branches, fetched as data."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from thin_kernel.git import mirror, refs
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Tree
from thin_kernel.github.client import Client
from thin_kernel.github.repository import get_repository
from thin_kernel.profile.block import block_in_tree
from thin_kernel.profile.keys import Profile
from thin_kernel.profile.tags import BRANCH_PREFIX, TagFormat, tag_format, tag_names
from thin_kernel.pulls.judgement import commits_of

ACTIONS_BOT = {"name": "github-actions[bot]", "email": "41898282+github-actions[bot]@users.noreply.github.com"}


@dataclass(frozen=True)
class ReleaseContext:
    """This is the repository on GitHub as a release sees it. `tip` is the commit that the default branch is at."""

    client: Client
    repo: Repository
    default: str
    tip: str

    @cached_property
    def tree(self) -> Tree:
        return Tree.of(self.repo, self.tip)

    @cached_property
    def profile(self) -> Profile:
        return block_in_tree(self.tree).profile

    @cached_property
    def format(self) -> TagFormat:
        return tag_format(self.tree, tag_names(self.repo))

    def tagged(self, tag: str) -> str | None:
        return refs.find_commit(self.repo, f"refs/tags/{tag}")

    def branch(self, name: str) -> str | None:
        return refs.find_commit(self.repo, f"refs/heads/{name}")

    def fetch(self, *refspecs: str) -> None:
        mirror.fetch(self.repo, [self.client.access.clone_url], refspecs)


@contextmanager
def open_context(client: Client) -> Iterator[ReleaseContext]:
    default = get_repository(client).default_branch
    with commits_of(client) as repo:
        wanted = (f"heads/{default}", "tags/*", f"heads/{BRANCH_PREFIX}*")
        mirror.fetch(repo, [client.access.clone_url], [f"+refs/{name}:refs/{name}" for name in wanted])
        yield ReleaseContext(client, repo, default, refs.resolve(repo, f"refs/heads/{default}"))


def has_workflow_token() -> bool:
    """Say whether the action's `token` input is the job's own GITHUB_TOKEN."""
    return os.environ.get("KERNEL_WORKFLOW_TOKEN") == "true"
