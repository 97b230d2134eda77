"""Who may write which file."""

import os
import re
from collections.abc import Iterator

from thin_kernel.agents.guard.ruling import Agent, Ruling, ask, deny
from thin_kernel.agents.memory import CONTEXT, root_of
from thin_kernel.syntax.bash import UNKNOWN, Command, joined

READERS = ("reviewer", "goal-verify")
_ONLY_WRITING = ("tee", "rm", "unlink", "touch", "truncate", "sponge")
_WRITING = (*_ONLY_WRITING, "sed", "perl", "mv", "cp")
_WIRING = (
    r"\.claude/settings(\.local)?\.json|\.codex/hooks\.json|opencode\.jsonc?"
    r"|\.(opencode/plugins|pi/extensions)/thin-kernel\.[jt]s|\.(claude|codex|opencode|pi)(/plugins|/extensions)?"
)


def judge_write(path: str, folder: str, agent: Agent) -> Iterator[Ruling]:
    """Anything may be written outside a repository."""
    full = joined(folder, os.path.expanduser(path))
    if full.startswith(UNKNOWN):
        yield from [ask(f"This may change {CONTEXT}.")] if full == f"{UNKNOWN}/{CONTEXT}" else ()
        return
    full = os.path.realpath(full.replace(UNKNOWN, "_"))
    root = root_of(os.path.dirname(full))
    if root is None:
        return
    name = os.path.relpath(full, root)
    if name.startswith(".git/thin-kernel"):
        yield deny("That is the kernel's own record.", "For a Flow that another agent drives, tell a person.")
    elif re.fullmatch(r"\.worktree(/[^/]+)?", name) and os.path.isdir(full):
        yield deny("The kernel moves and removes worktrees.", "Run `kernel task merge` or `kernel task cancel`.")
    elif agent.role in READERS:
        yield deny(f"The role {agent.role} only reads.", "Report what should change. Keep scratch files outside.")
    elif agent.role == "architect" and not _is_document(name):
        yield deny(f"The architect writes documents only, and {name} is none.", "Describe it in the design.")
    elif name.lower() == CONTEXT.lower() or full == os.path.realpath(os.path.join(root, CONTEXT)):
        yield ask(f"This changes {CONTEXT}, the authority on the project's words.")
    elif re.fullmatch(_WIRING, name):
        yield ask(f"This changes {name}, which wires the guard in.")


def written_by(name: str, command: Command) -> list[str]:
    """The files that a common tool is told to write or delete."""
    words = command.words[1:]
    paths = [word for word in words if not word.startswith("-")]
    if name in _WRITING and UNKNOWN not in command.folder and any("*" in path for path in paths):
        import glob

        matches = {path: glob.glob(path, root_dir=command.folder) for path in paths if UNKNOWN not in path}
        paths = [each for path in paths for each in matches.get(path) or [path]]
    if name in ("cp", "ln", "install", "mv") and len(paths) > 1:
        *sources, target = paths
        is_folder = os.path.isdir(os.path.join(command.folder, target).replace(UNKNOWN, "_"))
        targets = [os.path.join(target, os.path.basename(each)) for each in sources] if is_folder else [target]
        return targets + sources * (name == "mv")
    if name in ("sed", "perl") and any(re.match(r"-[a-zA-Z]*i|--in-place", word) for word in words):
        return [path for path in paths if UNKNOWN in path[:1] or os.path.exists(os.path.join(command.folder, path))]
    if name == "dd":
        return [word[3:] for word in words if word.startswith("of=")]
    if name == "patch":
        return ["the patched files"]
    return paths if name in _ONLY_WRITING or "--write" in words else []


def _is_document(name: str) -> bool:
    from thin_kernel.stack.layout import is_document

    return is_document(name) and not name.startswith((".claude/", ".codex/", ".opencode/", ".pi/", ".agents/"))
