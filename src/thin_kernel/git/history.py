"""Commits, and the paths that each touches."""

from collections.abc import Sequence
from typing import NamedTuple

from thin_kernel.git.repository import Repository
from thin_kernel.syntax.commits import Message


class Commit(NamedTuple):
    sha: str
    parents: tuple[str, ...]
    tree: str
    message: Message


def log(repo: Repository, *revisions: str) -> list[Commit]:
    """List commits, newest first. `revisions` go to git as they are, so they must not come from a user unresolved."""
    output = repo.run("log", "-z", "--topo-order", "--no-notes", "--format=%H%n%P%n%T%n%B", *revisions, "--")
    commits = []
    for record in output.decode(errors="replace").split("\0")[:-1]:
        sha, parents, tree, text = record.split("\n", 3)
        commits.append(Commit(sha, tuple(parents.split()), tree, Message(text)))
    return commits


def touched_paths(repo: Repository, commits: Sequence[Commit]) -> dict[str, set[str]]:
    """Give the paths that differ from each commit's first parent, by commit id. An empty commit is left out."""
    pairs = "".join(f"{commit.sha} {commit.parents[0]}\n" for commit in commits if commit.parents)
    records = iter(
        repo.text("diff-tree", "--stdin", "-r", "-z", "--raw", "--no-renames", stdin=pairs.encode()).split("\0")
    )
    touched: dict[str, set[str]] = {}
    paths: set[str] = set()
    for record in records:
        if record.startswith(":"):
            paths.add(next(records))
        elif record:
            paths = touched[record] = set()
    return touched
