"""A change: two trees, the files that differ between them, and the commits that lead from one to the other."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from thin_kernel.git.history import Commit, log
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Entry, Tree, diff
from thin_kernel.languages.sources import has_grammar, read_source
from thin_kernel.profile.kinds import Kind, Kinds
from thin_kernel.profile.unread import unread_data
from thin_kernel.syntax.source import Source

MAX_PARSED_BYTES = 2**20  # A syntax tree takes up to a hundred times the memory of its source.


@dataclass(frozen=True, slots=True)
class ChangedFile:
    """This file differs between base and head.

    `old` is None for an added file, and `new` for a deleted one. A rename is one added and one deleted file.
    """

    path: str
    kind: Kind
    old: Entry | None
    new: Entry | None


@dataclass(frozen=True)
class Edit:
    """An edit is a changed file with its content. A side's data is None where there is no regular file."""

    file: ChangedFile
    old_data: bytes | None
    new_data: bytes | None

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def kind(self) -> Kind:
        return self.file.kind

    @cached_property
    def old(self) -> Source | None:
        """Parse the base's version. The result is None if the file is absent, has no grammar or is too large."""
        return parse(self.path, self.old_data)

    @cached_property
    def new(self) -> Source | None:
        return parse(self.path, self.new_data)

    @property
    def is_too_large(self) -> bool:
        """Tell whether either version of a source file is too large to parse, so that the two cannot be compared."""
        return has_grammar(self.path) and any(
            len(data or b"") > MAX_PARSED_BYTES for data in (self.old_data, self.new_data)
        )


def parse(path: str, data: bytes | None) -> Source | None:
    """Parse a file. The result is None if the file is absent, has no grammar or is larger than the limit."""
    return None if data is None or len(data) > MAX_PARSED_BYTES else read_source(path, data)


@dataclass(frozen=True)
class Change:
    """A change leads from the merge base, `base_commit`, to `head`, which may be a snapshot that no commit holds."""

    base: Tree
    head: Tree
    base_commit: str
    commits: tuple[Commit, ...]
    files: tuple[ChangedFile, ...]
    kinds: Kinds

    @classmethod
    def between(cls, repo: Repository, base: str, head: str, kinds: Kinds) -> Self:
        """Build the change from a merge base to a commit that descends from it.

        Each file has the kind that its name suggests.
        """
        old, new = Tree.of(repo, base), Tree.of(repo, head)
        files = tuple(ChangedFile(path, kinds.by_name(path), *entries) for path, *entries in diff(old, new))
        return cls(old, new, base, tuple(log(repo, f"{base}..{head}")), files, kinds)

    @property
    def head_commit(self) -> str:
        return self.commits[0].sha if self.commits else self.base_commit

    def sorted_by(self, kinds: Kinds) -> Self:
        return replace(
            self, kinds=kinds, files=tuple(replace(file, kind=kinds.by_name(file.path)) for file in self.files)
        )

    def unmasked(self, suspects: Iterable[ChangedFile]) -> Self:
        """Return the change with each suspect that the implementation ships or loads counted as implementation."""
        files = list(suspects)
        hidden = self.kinds.hidden_implementation(self.head, [file.path for file in files if file.new])
        hidden |= self.kinds.hidden_implementation(self.base, [file.path for file in files if not file.new])
        marked = (replace(file, kind=Kind.IMPLEMENTATION) if file.path in hidden else file for file in self.files)
        return replace(self, files=tuple(marked))

    def without_unread_data(self) -> Self:
        """Return the change with each data file that no code reads counted as a setting."""
        paths = [file.path for file in self.of_kind(Kind.IMPLEMENTATION)] if self.kinds.guesses_implementation else []
        unread = unread_data((self.head, self.base), paths)
        return replace(
            self, files=tuple(replace(each, kind=Kind.SETTING) if each.path in unread else each for each in self.files)
        )

    def of_kind(self, *kinds: Kind) -> list[ChangedFile]:
        return [file for file in self.files if file.kind in kinds]

    def trailers(self, key: str) -> list[str]:
        return [value for commit in self.commits for value in commit.message.trailers(key)]

    def read(self, files: Sequence[ChangedFile]) -> Iterable[Edit]:
        """Read the files one at a time, so that a large change is never in memory whole."""
        blobs = self.base.repo.blobs(
            entry.id for file in files for entry in (file.old, file.new) if entry and entry.is_file
        )
        for file in files:
            yield Edit(file, *(next(blobs) if entry and entry.is_file else None for entry in (file.old, file.new)))

    def read_code(self, *kinds: Kind) -> Iterable[Edit]:
        return self.read([file for file in self.of_kind(*kinds) if has_grammar(file.path)])
