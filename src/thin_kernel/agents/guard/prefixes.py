"""The commands behind a program that the guard does not know, as in `rtk git push` or `retry 3 npm publish`.

Any program is taken to run its arguments, unless it is known to treat them as text or as names. Since that is a
guess, the arguments count only where they read as a command: `git push` does, and `git curl jq` does not.
"""

import os
import re
from collections.abc import Iterator

from thin_kernel.agents.guard import files
from thin_kernel.agents.guard.git import is_git_command
from thin_kernel.agents.guard.github import HTTP_CLIENTS
from thin_kernel.agents.guard.kernel import KERNEL_COMMANDS, KERNEL_NAMES
from thin_kernel.agents.guard.package_tools import RELEASE_TOOLS, RUN_A_DEPENDENCY, RUN_A_PACKAGE
from thin_kernel.agents.guard.publishing import PUBLISHERS
from thin_kernel.agents.guard.wrappers import SHELLS, program_name
from thin_kernel.syntax.shell import UNKNOWN, Budget, Command

_RUN_NO_ARGUMENT = frozenset(
    word
    for kind in (
        "echo printf print say logger notify-send figlet cowsay banner yes : true false",
        "man info help tldr cheat whatis apropos which whereis type hash complete compgen history",
        "grep egrep fgrep zgrep rg ag ack pgrep pkill killall pidof find fd locate awk sed jq yq",
        "cat bat less more head tail wc sort uniq cut tr diff cmp comm file stat du ls tree tar zip unzip",
        "cd pushd mkdir rmdir rm cp mv ln touch tee chmod chown basename dirname realpath vi vim nano code open",
        "[ [[ read set export local declare unset install uninstall search make pytest jest vitest mypy ruff",
    )
    for word in kind.split()
)
_RUN_WHAT_FOLLOWS = ("--", "run", "exec", "x")
_TAKE_A_SCRIPT = ("-c", "--run", "--command")
_JUDGED_BY_THEIR_ARGUMENTS = {*HTTP_CLIENTS, *PUBLISHERS, *RELEASE_TOOLS}
_GUARDED = {"git", "hub", "gh", *KERNEL_NAMES, *SHELLS, *files.CHANGE_THEIR_OPERANDS, *_JUDGED_BY_THEIR_ARGUMENTS}


def commands_behind(command: Command, budget: Budget) -> Iterator[tuple[Command, bool]]:
    """Give each command that a program's arguments may be, and whether a word such as `exec` says that it is run."""
    words = command.words
    if program_name(words[0]) in (*_RUN_NO_ARGUMENT, "test", "command"):
        return
    is_run = is_text = False
    for at, word in enumerate(words[1:], 1):
        if word in _RUN_WHAT_FOLLOWS:
            is_run, is_text = True, is_text and word != "--"
        if is_text:
            continue
        name = _as_program(word)
        if name in _GUARDED:
            budget.spend(5 + len(words) / 4)
            inner = command._replace(words=words[at:])
            if _may_be_a_command(name, inner, words[at - 1]):
                yield inner._replace(words=[*_assignments_before(words, at), *inner.words]), is_run
                if name in ("gh", *KERNEL_NAMES) or (name == "git" and is_git_command(inner)):
                    return  # the rest are that command's own arguments
        elif words[at - 1] in _TAKE_A_SCRIPT and " " in word and _as_program(word.partition(" ")[0]) in _GUARDED:
            yield command._replace(words=["sh", "-c", word]), is_run
        is_text = name in _RUN_NO_ARGUMENT and not re.fullmatch(r"--[\w-]+", words[at - 1])


def _as_program(word: str) -> str:
    """Give the program that an argument names. A path such as `src/git` names none."""
    folder = word.rpartition("/")[0]
    return program_name(word) if folder in ("", ".") or os.path.basename(folder) in ("bin", ".bin") else ""


def _may_be_a_command(name: str, command: Command, before: str) -> bool:
    """Rule out the names that are everyday words too, where the words around them do not fit the program."""
    if name in RELEASE_TOOLS:  # these take no subcommand, and name a package or a branch as often
        return before in (*_RUN_WHAT_FOLLOWS, *RUN_A_PACKAGE, *RUN_A_DEPENDENCY)
    if name in KERNEL_NAMES:
        return command.words[1:2] != [] and command.words[1] in KERNEL_COMMANDS
    if name in files.CHANGE_THEIR_OPERANDS:  # as `docker rm` and `npm rm` name no file
        written = files.written_by(name, command)
        return any(UNKNOWN not in path and files.exists(path, command.folder) for path in written)
    return True


def _assignments_before(words: list[str], at: int) -> list[str]:
    start = at
    while start > 1 and re.match(r"[A-Za-z_]\w*=", words[start - 1]):
        start -= 1
    return words[start:at]
