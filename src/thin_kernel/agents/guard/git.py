"""The rules for git. Reading and local work pass. What reaches the remote, a tag or a worktree is the kernel's."""

import os
import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from thin_kernel.agents.guard import advice, folders
from thin_kernel.agents.guard.files import OLD_WORKTREE, READ_ONLY_ROLES, judge_writes
from thin_kernel.agents.guard.ruling import Ruling, cannot_see, deny, operands
from thin_kernel.roles import Caller
from thin_kernel.syntax.shell import UNKNOWN, Budget, Command

JudgeScript = Callable[[str], Iterator[Ruling]]

PUSH = deny("An agent does not push.", *advice.SUBMIT, advice.SYNC)
TAG = deny("An agent makes and deletes no tag.", advice.RELEASE, advice.OTHERWISE_A_PERSON)
NEW_WORKTREE = deny("The kernel makes worktrees.", *advice.NEW_WORKTREE)
_STEPS_TO_START_GIT = 1000
_OPTIONS_WITH_VALUES = "-C -c --git-dir --work-tree --namespace --config-env --attr-source"
_CHANGE_FILES = "add am apply cherry-pick clean commit merge mv rebase reset restore revert rm"
_BUILT_IN = (
    f"{_CHANGE_FILES} blame branch cat-file checkout clone describe diff fetch grep help init log ls-files ls-remote "
    "ls-tree merge-base pull reflog remote rev-list rev-parse shortlog show show-ref stash status switch version"
)
_SHORT_DRY_RUN = ("push", "worktree", "add", "clean", "mv", "rm")  # for `commit`, `-n` means something else
_DRY_RUN = (*_SHORT_DRY_RUN, "commit", "send-pack", "lfs")


def judge_git(command: Command, caller: Caller, budget: Budget, judge: JudgeScript) -> Iterator[Ruling]:
    """Rule on a git command. `judge` rules on each script that git would run in its turn."""
    words = command.words[1:]
    verb, *rest = operands(words, _OPTIONS_WITH_VALUES) or ["help"]
    options = words[: len(words) - len(rest) - 1]
    folder = os.path.join(command.folder, *(options[at + 1] for at, word in enumerate(options[:-1]) if word == "-C"))
    if rest[:1] in (["--help"], ["-h"]) or _is_dry_run(verb, rest):
        return
    if UNKNOWN in verb:
        yield cannot_see("which git command this is")
    elif ruling := _reserved_for_the_kernel(verb, rest):
        yield ruling
    elif caller.role in READ_ONLY_ROLES and _changes_files(verb, rest):
        yield deny(f"The role {caller.role} only reads.", "Report what should change.")
    elif verb in ("rm", "mv"):
        yield from judge_writes((path for path in rest if not path.startswith("-")), folder, caller, budget)
    else:
        for script in _scripts(verb, rest, options, command._replace(folder=folder), budget):
            yield from judge(script)


def is_git_command(command: Command) -> bool:
    """Say whether the words after `git` begin with one of its own subcommands."""
    verb = next(iter(operands(command.words[1:], _OPTIONS_WITH_VALUES)), None)
    return verb in (*_BUILT_IN.split(), "push", "tag", "worktree", "config")


def _is_dry_run(verb: str, rest: list[str]) -> bool:
    """Read the options as git does: the last one decides, short ones may be joined, and a value is no option."""
    is_dry, words = False, iter(rest if verb in _DRY_RUN else ())
    for word in words:
        if word == "--":
            break
        if word.startswith(("--receive-pack", "--exec")):  # a dry run starts this program too
            return False
        if re.fullmatch(r"--(no-)?dry(-r(un?)?)?", word):
            is_dry = not word.startswith("--no-")
        elif verb in _SHORT_DRY_RUN and re.match(r"-[^-oeb]*n", word) and not word.startswith("-B"):
            is_dry = True
        if re.fullmatch(r"-[a-zA-Z]*?(?<![oem])[oem]|--(push-option|repo|message|exclude)", word):
            next(words, None)
    return is_dry


def _changes_files(verb: str, rest: list[str]) -> bool:
    if verb == "stash":
        return rest[:1] not in (["list"], ["show"])
    return verb in _CHANGE_FILES.split() or (verb == "checkout" and not {"--", "."}.isdisjoint(rest))


def _reserved_for_the_kernel(verb: str, rest: list[str]) -> Ruling | None:
    if verb in ("push", "send-pack", "http-push", "pull-request") or (verb in ("subtree", "lfs") and "push" in rest):
        return PUSH
    if verb == "worktree" and rest[:1] not in ([], ["list"]):
        return NEW_WORKTREE if rest[0] == "add" else OLD_WORKTREE
    if verb == "tag" and not _only_lists(rest):
        return TAG
    return TAG if verb == "update-ref" and any(word.startswith("refs/tags/") for word in rest) else None


def _only_lists(words: list[str]) -> bool:
    if any(re.match(r"-[adfsumF]|--(an|del|forc|sig|mes|fil)", word) for word in _without_sort_keys(words)):
        return False
    listing = r"-[lv]|-n\d*|--(list|verify|(no-)?contains|(no-)?merged|points-at)(=.*)?"
    return any(re.fullmatch(listing, word) for word in words) or not operands(words, "--sort --format")


def _without_sort_keys(words: list[str]) -> list[str]:
    return [word for before, word in zip(["", *words], words, strict=False) if before != "--sort"]


def _scripts(verb: str, rest: list[str], options: list[str], command: Command, budget: Budget) -> list[str]:
    """Give the scripts that git is told to run in its turn, or to keep as an alias."""
    if verb == "config":
        return [_alias_script(rest[at + 1], []) for at, word in enumerate(rest[:-1]) if word.startswith("alias.")]
    if verb == "rebase":
        given = [rest[at + 1] for at, word in enumerate(rest[:-1]) if word in ("-x", "--exec")]
        return given + [word.partition("=")[2] for word in rest if word.startswith("--exec=")]
    if verb in ("submodule", "bisect"):
        return [" ".join(operands(rest[at + 1 :], "")) for at, word in enumerate(rest) if word in ("foreach", "run")]
    if verb in _BUILT_IN.split() or verb in ("tag", "worktree"):
        return []
    stated = (word.partition("=")[2] for word in reversed(options) if word.startswith(f"alias.{verb}="))
    alias = next(stated, None) or _configured_alias(verb, command, budget)
    return [_alias_script(alias, rest)] if alias else []


def _alias_script(alias: str, rest: list[str]) -> str:
    import shlex

    script = alias[1:] if alias.startswith("!") else f"git {alias}"
    return f"{script} {shlex.join(rest)}"


def _configured_alias(verb: str, command: Command, budget: Budget) -> str:
    if not re.fullmatch(r"[\w.-]{1,200}", verb):
        return ""
    folder = folders.likeliest(command.folder)
    if UNKNOWN in folder or not os.path.isdir(folder):
        folder = folders.likeliest(folders.start_of(command.folder)) if folders.is_unstated(command.folder) else "."
    budget.spend(len(command.variables) / 20)
    variables = tuple(
        (name, value) for name, value in command.variables.items() if "GIT_" in name and UNKNOWN not in value
    )
    return _ask_git_for_alias(verb, folder, variables, budget)


@lru_cache
def _ask_git_for_alias(verb: str, folder: str, variables: tuple[tuple[str, str], ...], budget: Budget) -> str:
    """Read an alias from git's configuration. The budget is part of the key, so an answer lasts for one tool call."""
    from thin_kernel.process import capture

    budget.spend(_STEPS_TO_START_GIT)
    answer = capture(["git", "-C", folder, "config", "--get", f"alias.{verb}"], env=os.environ | dict(variables))
    return answer.stdout.decode(errors="replace").strip()
