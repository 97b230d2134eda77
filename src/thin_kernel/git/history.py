"""Commits, and the paths that each touches."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Entry
from thin_kernel.syntax.commits import Message


class Commit(NamedTuple):
    sha: str
    parents: tuple[str, ...]
    tree: str
    message: Message


class TouchedFile(NamedTuple):
    """A commit touches this file. `old` is None if it adds the file, and `new` if it deletes the file."""

    path: str
    old: Entry | None
    new: Entry | None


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
    touched = touched_files(repo, (f"{commit.sha} {commit.parents[0]}" for commit in commits if commit.parents))
    return {sha: {file.path for file in files} for sha, files in touched.items()}


def touched_files(repo: Repository, commits: Iterable[str], paths: Iterable[str] = ()) -> dict[str, list[TouchedFile]]:
    """Give the files that each commit touches, or those among `paths`, from one run of git.

    Each of `commits` is a full id, perhaps followed by the parent to compare it with. A merge with no parent named is
    left out, as are a root commit and an empty one.
    """
    options = ("--stdin", "-r", "-z", "--raw", "--no-renames", "--no-abbrev")
    lines = "".join(f"{commit}\n" for commit in commits).encode()
    records = iter(repo.text("diff-tree", *options, "--", *map(_literally, paths), stdin=lines).split("\0"))
    touched: dict[str, list[TouchedFile]] = {}
    files: list[TouchedFile] = []
    for record in records:
        if record.startswith(":"):
            files.append(_touched(record, next(records)))
        elif record:
            files = touched[record] = []
    return touched


def files_between(repo: Repository, old: str, new: str, folder: str = "") -> list[TouchedFile]:
    """List the files that differ between two commits, inside a folder if one is named."""
    options = ("-r", "-z", "--raw", "--no-renames", "--no-abbrev")
    records = repo.records("diff-tree", *options, old, new, "--", *([_literally(folder)] if folder else []))
    return list(map(_touched, records[::2], records[1::2]))


def _literally(path: str) -> str:
    return f":(top,literal){path}"


def _touched(details: str, path: str) -> TouchedFile:
    old_mode, new_mode, old_id, new_id, status = details[1:].split()
    old, new = Entry(old_mode, old_id), Entry(new_mode, new_id)
    return TouchedFile(path, None if status == "A" else old, None if status == "D" else new)
