"""The finished rows of a replay that was interrupted, kept in the repository's `.git` folder."""

import hashlib
from collections.abc import Collection
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from thin_kernel import __version__
from thin_kernel.findings import Outcome
from thin_kernel.gate.replay.rows import Row
from thin_kernel.git.repository import Repository
from thin_kernel.profile.keys import Profile

_FORMAT_VERSION = 1
_ROW = TypeAdapter(Row)


class SavedRows:
    """Each row is one line of JSON. Only a replay of the same parts, under the same Profile and kernel, reads them."""

    def __init__(self, repo: Repository, profile: Profile, parts: Collection[str]) -> None:
        key = hashlib.sha256(repr((__version__, profile.digest, sorted(parts))).encode()).hexdigest()[:16]
        self._file = repo.common_folder / "thin-kernel" / f"replay-v{_FORMAT_VERSION}-{key}.jsonl"
        self.rows: dict[str, Row] = {}
        for line in self._file.read_bytes().splitlines() if self._file.exists() else ():
            with suppress(ValidationError):  # a line that was cut short
                row = _ROW.validate_json(line)
                self.rows[row.verdict.sha] = row

    def add(self, row: Row) -> None:
        """Keep a row, unless its tests could not run: the user may have stopped the replay to mend that."""
        if row.obstacle is None and row.verdict.outcome is not Outcome.ERROR:
            with suppress(
                OSError, ValueError
            ):  # a read-only clone can still be replayed, as can a path that is not UTF-8
                self._file.parent.mkdir(exist_ok=True)
                with self._file.open("ab") as file:
                    file.write(b"\n" + _ROW.dump_json(row))

    def discard(self) -> None:
        with suppress(OSError):
            self._file.unlink()
