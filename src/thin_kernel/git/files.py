"""Replacing several files of a working tree as one step, which the next run finishes if this one is killed."""

import json
from collections.abc import Mapping
from pathlib import Path

from thin_kernel.findings import cannot_judge, catalogue
from thin_kernel.git.local import draft_of, replace_file
from thin_kernel.git.repository import Repository

_JOURNAL, _VERSION = "thin-kernel-files.json", 1
_BYTES_AS_TEXT = "latin-1"


def replace_files(repo: Repository, files: Mapping[str, bytes]) -> None:
    """Replace all of the files or none: a failure puts the old ones back."""
    if not files:
        return
    journal = repo.git_path(_JOURNAL)
    old = {name: _read(repo.root / name) for name in files}
    new = {name: data.decode(_BYTES_AS_TEXT) for name, data in files.items()}
    replace_file(journal, json.dumps({"version": _VERSION, "old": old, "new": new}).encode())
    try:
        _write(repo, new)
    except BaseException:
        _write(repo, old)
        journal.unlink()
        raise
    journal.unlink()


def finish_replacing(repo: Repository) -> list[str]:
    """Finish what a killed `replace_files` began, and give the names of its files.

    A file that was edited since is never overwritten. The step is then undone instead, in the other files.
    """
    journal = repo.git_path(_JOURNAL)
    if not journal.exists():
        return []
    old, new = _read_journal(journal)
    now = {name: _read(repo.root / name) for name in new}
    replaced = [name for name in new if now[name] == new[name]]
    waiting = [name for name in new if now[name] == old[name]]
    goes_on = bool(replaced) and len({*replaced, *waiting}) == len(new)
    _write(repo, new if goes_on else {name: old[name] for name in replaced})
    for name in new:
        draft_of(repo.root / name).unlink(missing_ok=True)
    journal.unlink()
    return list(new) if goes_on else []


def _read_journal(journal: Path) -> tuple[dict[str, str | None], dict[str, str | None]]:
    try:
        stored = json.loads(journal.read_bytes())
        return dict(stored["old"]), dict(stored["new"])
    except (ValueError, KeyError, TypeError):
        remedy = "Delete it, and look at `git status` for what a killed command left."
        raise cannot_judge(catalogue.RECORD_UNREADABLE, f"{journal} cannot be read.", remedy) from None


def _read(path: Path) -> str | None:
    return path.read_bytes().decode(_BYTES_AS_TEXT) if path.exists() else None


def _write(repo: Repository, contents: Mapping[str, str | None]) -> None:
    """Write a file, or delete it when the content is None."""
    for name, text in contents.items():
        path = repo.root / name
        if text == _read(path):
            continue
        if text is None:
            path.resolve().unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            replace_file(path, text.encode(_BYTES_AS_TEXT))
