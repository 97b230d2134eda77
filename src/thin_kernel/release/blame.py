"""Find the commit of a release that broke an export."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from thin_kernel.gate.exports import exports_in
from thin_kernel.git.history import TouchedFile, touched_files
from thin_kernel.git.repository import Repository
from thin_kernel.git.trees import Entry
from thin_kernel.release.changes import Changes
from thin_kernel.syntax.source import Export

MOST_COMMITS = 5000
_MOST_EDITS = 100  # of one file
_MOST_PARSED = 100


class ApiBreak(NamedTuple):
    """An export is gone, and `after` is None, or it has another signature.

    `paths` are where it is and where it was. `before` is None for an entry point, which a manifest lists.
    """

    name: str
    paths: tuple[str, ...]
    before: Export | None = None
    after: Export | None = None


def commits_behind(repo: Repository, changes: Changes, breaks: Sequence[ApiBreak]) -> list[tuple[str, str] | None]:
    """Give the id and the subject of the commit behind each break, or None where a bounded search does not find it."""
    if not breaks:
        return []
    hidden = [each for each in changes.omitted if each.reason in ("folded", "release")]
    subjects = {each.sha: each.subject for each in changes.listed[:MOST_COMMITS]}
    subjects |= {each.sha: each.subject for each in hidden[:MOST_COMMITS]}
    search = _Search(repo, touched_files(repo, subjects, {path for each in breaks for path in each.paths}))
    return [(sha, subjects[sha]) if sha else None for sha in map(search.commit_behind, breaks)]


class _Search:
    """This reads the versions that commits gave to a few files, and parses each at most once."""

    def __init__(self, repo: Repository, touched: Mapping[str, Sequence[TouchedFile]]) -> None:
        self._repo = repo
        self._edits: dict[str, list[tuple[str, TouchedFile]]] = {}
        self._parsed: dict[Entry | None, Mapping[str, Export]] = {None: {}}
        for sha, files in touched.items():
            for file in files:
                self._edits.setdefault(file.path, []).append((sha, file))

    def commit_behind(self, broken: ApiBreak) -> str | None:
        return next(filter(None, (self._in_file(broken, path) for path in dict.fromkeys(broken.paths))), None)

    def _in_file(self, broken: ApiBreak, path: str) -> str | None:
        edits = self._edits.get(path, [])[:_MOST_EDITS]
        entries = list({entry for _, file in edits for entry in (file.old, file.new) if entry and entry.is_file})
        data: dict[Entry | None, bytes] = dict(zip(entries, self._repo.blobs(e.id for e in entries), strict=True))
        word = broken.name.rpartition(".")[2].encode(errors="replace")
        lines = {entry: [line for line in text.splitlines() if word in line] for entry, text in data.items()}
        # Parsing is the cost, so the edits of a line that holds the name are tried first.
        for sha, file in sorted(edits, key=lambda edit: lines.get(edit[1].old) == lines.get(edit[1].new)):
            if len(self._parsed) > _MOST_PARSED:
                break
            was, now = (self._offers(broken, path, entry, data.get(entry)) for entry in (file.old, file.new))
            if was and not now:
                return sha
        return None

    def _offers(self, broken: ApiBreak, path: str, entry: Entry | None, data: bytes | None) -> bool:
        """Say whether one version of a file still offers the export as the last release did."""
        if broken.before is None:
            return f'"{broken.name}"'.encode(errors="replace") in (data or b"")
        if entry not in self._parsed:
            self._parsed[entry] = exports_in(path, data)
        export = self._parsed[entry].get(broken.name)
        return export is not None and export.keeps(broken.before)
