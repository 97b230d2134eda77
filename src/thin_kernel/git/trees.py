"""Trees as git stores them, and the difference between two."""

import os
import posixpath
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from thin_kernel.findings import cannot_judge, catalogue
from thin_kernel.git.repository import Repository

SYMLINK = "120000"
SUBMODULE = "160000"
_MOST_LINKS = 8
_GREP = ("grep", "-l", "-z", "--fixed-strings", "--word-regexp", "--no-color", "--no-recurse-submodules", "--threads=1")


class Entry(NamedTuple):
    mode: str
    id: str

    @property
    def is_file(self) -> bool:
        return self.mode not in (SYMLINK, SUBMODULE)


@dataclass(frozen=True)
class Tree:
    repo: Repository
    id: str

    @staticmethod
    def of(repo: Repository, commit: str) -> "Tree":
        id = repo.peel(commit, "tree")
        if id is None:
            remedy = "Run `git fetch`, or `git fsck` if that does not bring it."
            raise cannot_judge(catalogue.GIT_FAILED, f"The repository lacks the tree of {commit}.", remedy)
        return _shared(repo, id)

    @cached_property
    def entries(self) -> Mapping[str, Entry]:
        entries = {}
        for record in self.repo.records("ls-tree", "-r", "-z", "--full-tree", self.id):
            details, _, path = record.partition("\t")
            mode, _, id = details.split()
            entries[path] = Entry(mode, id)
        return entries

    @cached_property
    def folders(self) -> frozenset[str]:
        """List every folder that holds a file at any depth, the root as an empty string."""
        found = {""}
        for path in self.entries:
            while (path := path.rpartition("/")[0]) not in found:
                found.add(path)
        return frozenset(found)

    def __contains__(self, path: str) -> bool:
        return path in self.entries

    def target(self, path: str) -> str:
        """Find where a path leads, through any symbolic links."""
        for _ in range(_MOST_LINKS):
            if (entry := self.entries.get(path)) and entry.mode == SYMLINK:
                link = self.repo.text("cat-file", "blob", entry.id)
                path = posixpath.normpath(posixpath.join(posixpath.dirname(path), link))
        return path

    def file(self, path: str) -> Entry | None:
        """Find the file that a path leads to, if that is inside the tree."""
        entry = self.entries.get(self.target(path))
        return entry if entry and entry.is_file else None

    def size(self, path: str) -> int:
        entry = self.file(path)
        return int(self.repo.text("cat-file", "-s", entry.id)) if entry else 0

    def read(self, path: str) -> bytes:
        """Read a file's content, which is empty when there is no such file."""
        entry = self.file(path)
        return self.repo.run("cat-file", "blob", entry.id) if entry else b""

    def text(self, path: str) -> str:
        return self.read(path).decode("utf-8-sig", errors="replace")

    def read_each(self, paths: Sequence[str]) -> Iterator[tuple[str, bytes]]:
        files = [path for path in paths if self.entries[path].is_file]
        return zip(files, self.repo.blobs(self.entries[path].id for path in files), strict=True)

    def may_hold(self, words: Collection[str], suffixes: Collection[str]) -> list[str]:
        """List the files with these suffixes that hold one of these whole words, and perhaps a few that do not.

        Unpacking a file costs several times as much as reading it, so files that are checked out are searched there.
        """
        patterns = [part for word in words for part in ("-e", word)]
        globs = [f"*{suffix}" for suffix in suffixes]
        if not self._is_checked_out_in_full():
            found = self._grep(*patterns, self.id, "--", *globs)
            return [path.removeprefix(f"{self.id}:") for path in found]
        differing = self.repo.records("diff-index", "-z", "--name-only", "--ignore-submodules", self.id, "--", *globs)
        return sorted(self.entries.keys() & {*self._grep(*patterns, "--", *globs), *differing})

    def _is_checked_out_in_full(self) -> bool:
        """Say whether there is a working tree in which git looks at every file. A sparse checkout is not one."""
        if self.repo.bare:
            return False
        listing = b"\0" + self.repo.run("ls-files", "-z", "-v")
        return listing.count(b"\0H ") == listing.count(b"\0") - 1 > 0

    def _grep(self, *args: str) -> list[str]:
        done = self.repo.attempt(*_GREP, *args)
        # Status 1 means that nothing matched. A file that could not be read is reported only on stderr.
        if done.returncode > 1 or b"error:" in done.stderr:
            remedy = "Mend what git reports, then run this again."
            raise cannot_judge(
                catalogue.GIT_FAILED, "git grep failed.", remedy, output=done.stderr.decode(errors="replace")
            )
        return os.fsdecode(done.stdout).split("\0")[:-1]


@lru_cache(maxsize=4)
def _shared(repo: Repository, id: str) -> Tree:
    """Share one Tree, and so one listing, among all who ask for it. A tree never changes."""
    return Tree(repo, id)


def diff(old: Tree, new: Tree) -> Iterator[tuple[str, Entry | None, Entry | None]]:
    """Give each path that differs, with its entry on either side. A rename is a deletion and an addition."""
    options = ("-r", "-z", "--raw", "--no-renames", "--no-abbrev", "--ignore-submodules=none")
    records = old.repo.records("diff-tree", *options, old.id, new.id)
    for details, path in zip(records[::2], records[1::2], strict=True):
        old_mode, new_mode, old_id, new_id, status = details[1:].split()
        yield (
            path,
            None if status == "A" else Entry(old_mode, old_id),
            None if status == "D" else Entry(new_mode, new_id),
        )
