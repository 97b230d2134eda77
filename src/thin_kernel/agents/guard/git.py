"""git: reading and local work pass. What reaches the remote, a tag or a worktree is the kernel's."""

import os
import re
from collections.abc import Callable, Iterator

from thin_kernel.agents.guard.files import READERS, judge_write
from thin_kernel.agents.guard.ruling import Agent, Ruling, deny, operands, unseen
from thin_kernel.syntax.bash import UNKNOWN, Command

Judge = Callable[[str], Iterator[Ruling]]

PUSH = deny(
    "An agent does not push.",
    "Run `kernel task submit` for a Task, `kernel flow plan submit` for a plan, or else `kernel submit`. "
    "`kernel sync` updates a branch.",
)
TAG = deny("An agent makes and deletes no tag.", "Run `kernel release prepare`.")
WORKTREE = deny(
    "The kernel makes and removes worktrees.",
    "Run `kernel task start` or `kernel flow plan start`. `kernel task merge` and `kernel task cancel` remove one.",
)
_VALUED = "-C -c --git-dir --work-tree --namespace --config-env --attr-source"
_CHANGING = "add am apply cherry-pick clean commit merge mv rebase reset restore revert rm"
_COMMON = (
    f"{_CHANGING} blame branch cat-file checkout clone describe diff fetch grep help init log ls-files ls-remote "
    "ls-tree merge-base pull reflog remote rev-list rev-parse shortlog show show-ref stash status switch version"
)


def judge_git(command: Command, agent: Agent, judge: Judge) -> Iterator[Ruling]:
    """`judge` takes a script that git would run."""
    words = command.words[1:]
    verb, *rest = operands(words, _VALUED) or ["help"]
    options = words[: len(words) - len(rest) - 1]
    folder = os.path.join(command.folder, *(options[at + 1] for at, word in enumerate(options[:-1]) if word == "-C"))
    if rest[:1] in (["--help"], ["-h"]):
        return
    if UNKNOWN in verb:
        yield unseen("which git command this is")
    elif ruling := _own(verb, rest):
        yield ruling
    elif agent.role in READERS and _changes_files(verb, rest):
        yield deny(f"The role {agent.role} only reads.", "Report what should change.")
    elif verb in ("rm", "mv"):
        yield from (each for path in rest if path[:1] != "-" for each in judge_write(path, folder, agent))
    else:
        for script in _scripts(verb, rest, options, command._replace(folder=folder)):
            yield from judge(script)


def _changes_files(verb: str, rest: list[str]) -> bool:
    if verb == "stash":
        return rest[:1] not in (["list"], ["show"])
    return verb in _CHANGING.split() or (verb == "checkout" and not {"--", "."}.isdisjoint(rest))


def _own(verb: str, rest: list[str]) -> Ruling | None:
    if verb in ("push", "send-pack", "http-push", "pull-request") or (verb in ("subtree", "lfs") and "push" in rest):
        return PUSH
    if verb == "worktree" and rest[:1] not in ([], ["list"]):
        return WORKTREE
    if verb == "tag" and not _only_lists(rest):
        return TAG
    return TAG if verb == "update-ref" and any(word.startswith("refs/tags/") for word in rest) else None


def _only_lists(words: list[str]) -> bool:
    if any(re.match(r"-[adfsumF]|--(an|del|forc|sig|mes|fil)", word) for word in _unsorted(words)):
        return False
    listing = r"-[lv]|-n\d*|--(list|verify|(no-)?contains|(no-)?merged|points-at)(=.*)?"
    return any(re.fullmatch(listing, word) for word in words) or not operands(words, "--sort --format")


def _unsorted(words: list[str]) -> list[str]:
    return [word for before, word in zip(["", *words], words, strict=False) if before != "--sort"]


def _scripts(verb: str, rest: list[str], options: list[str], command: Command) -> list[str]:
    """What git is told to run in its turn, or to keep as an alias."""
    if verb == "config":
        return [_expanded(rest[at + 1], []) for at, word in enumerate(rest[:-1]) if word.startswith("alias.")]
    if verb == "rebase":
        given = [rest[at + 1] for at, word in enumerate(rest[:-1]) if word in ("-x", "--exec")]
        return given + [word.partition("=")[2] for word in rest if word.startswith("--exec=")]
    if verb in ("submodule", "bisect"):
        return [" ".join(operands(rest[at + 1 :], "")) for at, word in enumerate(rest) if word in ("foreach", "run")]
    if verb in _COMMON.split() or verb in ("tag", "worktree"):
        return []
    stated = (word.partition("=")[2] for word in reversed(options) if word.startswith(f"alias.{verb}="))
    alias = next(stated, None) or _configured(verb, command)
    return [_expanded(alias, rest)] if alias else []


def _expanded(alias: str, rest: list[str]) -> str:
    import shlex

    return f"{alias[1:] if alias.startswith('!') else f'git {alias}'} {shlex.join(rest)}"


def _configured(verb: str, command: Command) -> str:
    from thin_kernel.process import capture

    folder = command.folder if UNKNOWN not in command.folder and os.path.isdir(command.folder) else "."
    stated = {name: value for name, value in command.variables.items() if "GIT_" in name and UNKNOWN not in value}
    asked = capture(["git", "-C", folder, "config", "--get", f"alias.{verb}"], env=os.environ | stated)
    return asked.stdout.decode(errors="replace").strip()
