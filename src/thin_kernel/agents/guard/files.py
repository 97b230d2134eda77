"""The rules for who may write which file."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from thin_kernel.agents.arguments import patched_files
from thin_kernel.agents.guard import advice, folders
from thin_kernel.agents.guard.ruling import Ruling, ask, deny
from thin_kernel.agents.sessions import CONTEXT, root_of
from thin_kernel.roles import Caller
from thin_kernel.syntax.shell import UNKNOWN, Budget, Command, resolve_path

READ_ONLY_ROLES = ("reviewer", "goal-verify")
OLD_WORKTREE = deny("The kernel moves and removes worktrees.", *advice.CLEAR_WORKTREE)
_WRITE_EVERY_OPERAND = ("tee", "rm", "unlink", "touch", "truncate", "sponge")
CHANGE_THEIR_OPERANDS = (*_WRITE_EVERY_OPERAND, "sed", "perl", "mv", "cp")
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
        if folders.is_unstated(full):
            yield from _judge_unplaced(full, parents, caller, budget)
        else:
            yield from _judge_path(full, parents, caller, budget)


def _judge_path(full: str, parents: dict[str, _Folder], caller: Caller, budget: Budget) -> Iterator[Ruling]:
    if len(full) > _LONGEST_PATH:
        full = os.path.normpath(full)[:_LONGEST_PATH]
    if os.path.basename(full) in ("", ".", "..") or os.path.islink(full):
        full = os.path.realpath(full)
    parent, name = os.path.split(full)
    if parent not in parents:
        budget.spend(5 + parent.count("/"))
        parents[parent] = _locate(parent)
    yield from _judge_write(parents[parent], name, caller)


def _judge_unplaced(full: str, parents: dict[str, _Folder], caller: Caller, budget: Budget) -> Iterator[Ruling]:
    """Pass a write that is harmless wherever the command runs. For any other, have the command say where it runs."""
    (top, below), *others = folders.readings(full)
    budget.spend(len(others) / 2)
    holders = [folder for folder, _ in others if below != "." and os.path.lexists(f"{folder}/{below}")]
    for folder in (top, *holders):
        for ruling in _judge_path(os.path.join(folder, below), parents, caller, budget):
            yield deny(
                f"The host does not say which folder this runs in. If {below[:200]} is in {folder}: {ruling.seen}",
                "Run it again with absolute paths, or after a `cd` to the absolute path of its folder.",
            )


def written_by(program: str, command: Command) -> list[str]:
    """Give the files that a common program is told to write or delete."""
    words = command.words[1:]
    paths = [word for word in words if not word.startswith("-")]
    if program in CHANGE_THEIR_OPERANDS and UNKNOWN not in command.folder:
        paths = [match for path in paths for match in _expand_glob(path, command.folder)]
    if program in ("cp", "ln", "install", "mv") and len(paths) > 1:
        *sources, target = paths
        is_folder = any(map(os.path.isdir, _places(target, command.folder)))
        targets = [os.path.join(target, os.path.basename(each)) for each in sources] if is_folder else [target]
        return targets + sources if program == "mv" else targets
    if program in ("sed", "perl") and any(re.match(r"-[a-zA-Z]*i|--in-place", word) for word in words):
        return _edited_in_place(words, paths, command.folder)
    if program == "apply_patch":
        return patched_files("\n".join([*words, command.stdin or ""]))
    if program == "dd":
        return [word.removeprefix("of=") for word in words if word.startswith("of=")]
    if program == "patch":
        return ["the patched files"]
    return paths if program in _WRITE_EVERY_OPERAND or "--write" in words else []


def exists(path: str, folder: str) -> bool:
    """Say whether a path names a file, from any folder that the command may run in."""
    return any(map(os.path.exists, _places(path, folder)))


def _places(path: str, folder: str) -> list[str]:
    full = os.path.join(folder, path).replace(UNKNOWN, "_")
    return [os.path.join(*reading) for reading in folders.readings(full)] if folders.is_unstated(full) else [full]


def _edited_in_place(words: list[str], operands: list[str], folder: str) -> list[str]:
    """Tell the files of sed or perl from the script: they exist, or else the folder is unstated and one comes last."""
    found = [path for path in operands if UNKNOWN in path[:1] or exists(path, folder)]
    is_last_a_file = folders.is_unstated(folder) and len(words) > 2 and not re.fullmatch(r"-[a-zA-Z]*e", words[-2])
    return [*found, *operands[-1:]] if is_last_a_file else found


def _expand_glob(path: str, folder: str) -> list[str]:
    if UNKNOWN in path or len(path) > _LONGEST_PATH or not re.search(r"[*?[]", path):
        return [path]
    import glob

    full = os.path.join(folder, path)
    if not folders.is_unstated(full):
        return glob.glob(path, root_dir=folder) or [path]
    matches = (match for top, below in folders.readings(full) for match in glob.glob(below, root_dir=top))
    return [os.path.join(folders.start_of(full), match) for match in matches] or [path]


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
        yield OLD_WORKTREE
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
