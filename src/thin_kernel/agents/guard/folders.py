"""Paths in a command whose folder the host does not state. Codex runs one anywhere, and names only the session's.

Such a command starts in a folder of its own kind: the session's, with a mark after it. `cd` to an absolute path
leaves that behind. A path that still holds the mark is judged in each folder where it could matter.
"""

import os
import re
from functools import lru_cache

from thin_kernel.agents.sessions import root_of

_MARK = "/\x02"
_KERNEL_FOLDERS = (".worktree", ".git", ".git/thin-kernel", ".git/thin-kernel/sessions")


def unstated(session_folder: str) -> str:
    """Give the starting folder of a command that may run anywhere."""
    return session_folder + _MARK


def is_unstated(path: str) -> bool:
    return _MARK in path


def start_of(path: str) -> str:
    """Give the starting folder from which a marked path was reached."""
    return unstated(path.partition(_MARK)[0])


def likeliest(path: str) -> str:
    """Give a path as it is if the command runs in the session's folder."""
    return path.replace(_MARK, "")


def readings(path: str) -> list[tuple[str, str]]:
    """Split a marked path in each way that could matter, into a folder and a path from there.

    `..` may lead from any folder to any other, so it is dropped. The first reading is from the top of the working tree.
    """
    session, _, relative = path.partition(_MARK)
    below = re.sub(r"\A(?:\.\.(?:/|\Z))+", "", os.path.normpath(f"./{likeliest(relative)}")) or "."
    return [(folder, below) for folder in _telling_folders(session)]


@lru_cache(maxsize=8)
def _telling_folders(session: str) -> list[str]:
    """List the folders from which a short path reaches what the guard protects."""
    from thin_kernel.hosts import guard_wiring

    root = root_of(session)
    if root is None:
        return [session]
    main = root.partition("/.worktree/")[0]
    inner = sorted({*_KERNEL_FOLDERS, *filter(None, map(os.path.dirname, guard_wiring()))})
    nested = (os.path.join(top, folder) for top in (root, main) for folder in inner)
    return list(dict.fromkeys([root, session, main, os.path.dirname(main), *nested]))
