"""The rules for who may write which file."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from thin_kernel.agents.guard.ruling import Ruling, ask, deny
from thin_kernel.agents.sessions import CONTEXT, root_of
from thin_kernel.roles import Caller
from thin_kernel.syntax.shell import UNKNOWN, Budget, Command, resolve_path

READ_ONLY_ROLES = ("reviewer", "goal-verify")
_WRITE_EVERY_OPERAND = ("tee", "rm", "unlink", "touch", "truncate", "sponge")
_MAY_WRITE = (*_WRITE_EVERY_OPERAND, "sed", "perl", "mv", "cp")
_LONGEST_PATH = 4096  # no system opens a longer one


class _Folder(NamedTuple):
    """These are the real paths of a folder, of the working tree that holds it, and of that tree's CONTEXT.md.

    `wiring` lists the paths in that tree which wire the guard in.
    """

    path: str
    root: str | None
    context_file: str | None
    wiring: set[str]


def judge_writes(paths: Iterable[str], folder: str, caller: Caller, budget: Budget) -> Iterator[Ruling]:
    """Rule on writing or deleting each path. Anything may be written outside a repository."""
    parents: dict[str, _Folder] = {}
    for path in paths:
        budget.spend(2)
        full = resolve_path(folder, path)
        if full == f"{UNKNOWN}/{CONTEXT}":
            yield ask(f"This may change {CONTEXT}.")
        if full.startswith(UNKNOWN):
            continue
        full = full.replace(UNKNOWN, "_")
        if len(full) > _LONGEST_PATH:
            full = os.path.normpath(full)[:_LONGEST_PATH]
        if os.path.basename(full) in ("", ".", "..") or os.path.islink(full):
            full = os.path.realpath(full)
        parent, name = os.path.split(full)
        if parent not in parents:
            budget.spend(5 + parent.count("/"))
            parents[parent] = _locate(parent)
        yield from _judge_write(parents[parent], name, caller)


def written_by(program: str, command: Command) -> list[str]:
    """Give the files that a common program is told to write or delete."""
    words = command.words[1:]
    paths = [word for word in words if not word.startswith("-")]
    if program in _MAY_WRITE and UNKNOWN not in command.folder:
        paths = [match for path in paths for match in _expand_glob(path, command.folder)]
    if program in ("cp", "ln", "install", "mv") and len(paths) > 1:
        *sources, target = paths
        is_folder = os.path.isdir(os.path.join(command.folder, target).replace(UNKNOWN, "_"))
        targets = [os.path.join(target, os.path.basename(each)) for each in sources] if is_folder else [target]
        return targets + sources if program == "mv" else targets
    if program in ("sed", "perl") and any(re.match(r"-[a-zA-Z]*i|--in-place", word) for word in words):
        return [path for path in paths if UNKNOWN in path[:1] or os.path.exists(os.path.join(command.folder, path))]
    if program == "dd":
        return [word.removeprefix("of=") for word in words if word.startswith("of=")]
    if program == "patch":
        return ["the patched files"]
    return paths if program in _WRITE_EVERY_OPERAND or "--write" in words else []


def _expand_glob(path: str, folder: str) -> list[str]:
    if UNKNOWN in path or len(path) > _LONGEST_PATH or not re.search(r"[*?[]", path):
        return [path]
    import glob

    return glob.glob(path, root_dir=folder) or [path]


def _locate(folder: str) -> _Folder:
    path = os.path.realpath(folder)
    root = root_of(path)
    if root is None:
        return _Folder(path, None, None, set())
    from thin_kernel.hosts import guard_wiring

    return _Folder(path, root, os.path.realpath(os.path.join(root, CONTEXT)), guard_wiring())


def _judge_write(folder: _Folder, file_name: str, caller: Caller) -> Iterator[Ruling]:
    if folder.root is None:
        return
    full = os.path.join(folder.path, file_name)
    name = full.removeprefix(folder.root).lstrip("/")
    if name.startswith(".git/thin-kernel"):
        yield deny("That is the kernel's own record.", "For a Flow that another agent drives, tell a person.")
    elif re.fullmatch(r"\.worktree(/[^/]+)?", name) and os.path.isdir(full):
        yield deny("The kernel moves and removes worktrees.", "Run `kernel task merge` or `kernel task cancel`.")
    elif caller.role in READ_ONLY_ROLES:
        yield deny(f"The role {caller.role} only reads.", "Report what should change. Keep scratch files outside.")
    elif caller.role == "architect" and not _is_document(name):
        yield deny(f"The architect writes documents only, and {name} is none.", "Describe it in the design.")
    elif name.lower() == CONTEXT.lower() or full == folder.context_file:
        yield ask(f"This changes {CONTEXT}, the authority on the project's words.")
    elif name in folder.wiring:
        yield ask(f"This changes {name}, which wires the guard in.")


def _is_document(name: str) -> bool:
    from thin_kernel.hosts import agent_folders
    from thin_kernel.languages.layout import is_document

    return is_document(name) and name.partition("/")[0] not in agent_folders()
