"""The little that the hook keeps between calls, in the clone's git folder. It is found without starting git."""

import os
import re

CONTEXT = "CONTEXT.md"


def root_of(folder: str) -> str | None:
    """Give the top of the working tree that holds a folder, or None outside any."""
    while not os.path.exists(os.path.join(folder, ".git")):
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent
    return folder


class SessionStore:
    """This keeps one short text for each key. All worktrees of a clone share it."""

    def __init__(self, root: str) -> None:
        git = os.path.join(root, ".git")
        if os.path.isfile(git):
            git = os.path.join(root, _read(git).removeprefix("gitdir:").strip())
            git = os.path.join(git, _read(os.path.join(git, "commondir")).strip())
        self._folder = os.path.join(git, "thin-kernel", "sessions")

    def get(self, key: str) -> str:
        return _read(self._path(key))

    def put(self, key: str, value: str) -> None:
        os.makedirs(self._folder, exist_ok=True)
        draft = f"{self._path(key)}.{os.getpid()}"
        with open(draft, "w", encoding="utf-8") as file:
            file.write(value)
        os.replace(draft, self._path(key))

    def _path(self, key: str) -> str:
        return os.path.join(self._folder, re.sub(r"[^\w-]", "_", key)[:200])


def _read(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="surrogateescape") as file:
            return file.read()
    except FileNotFoundError:
        return ""
