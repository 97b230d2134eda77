"""Programs that run another program, or a script that they are given."""

import os
import re

from thin_kernel.agents.guard.package_tools import RUN_A_COMMAND, RUN_A_PACKAGE, TAKES_SHELL_TEXT
from thin_kernel.agents.guard.ruling import operands
from thin_kernel.roles import SESSION_VARIABLES
from thin_kernel.syntax.shell import UNKNOWN, Budget, Command

SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish", "ash")
# For each program that runs another: its options that take a value, and how many words of its own follow them.
_WRAPPERS = {
    **dict.fromkeys(("command", "builtin", "nohup", "setsid", "busybox", "caffeinate", "coproc"), ("", 0)),
    **dict.fromkeys(("sudo", "doas"), ("-u -g -C -D -h -p", 0)),
    **dict.fromkeys(("nice", "ionice", "stdbuf", "exec", "time"), ("-n -c -i -o -e -a -f", 0)),
    **dict.fromkeys(RUN_A_PACKAGE, ("-p --package --from --with", 0)),
    **dict.fromkeys(("xargs", "parallel"), ("-I -n -P -L -d -a -E -s -j", 0)),
    "env": ("-u -C --unset --chdir", 0),
    "timeout": ("-s -k --signal --kill-after", 1),
    "flock": ("-w -E", 1),
}


def program_name(word: str) -> str:
    """Give the name of the program that a word starts, without its folder, or a version as in `npx lerna@8`."""
    return word.rpartition("/")[2].lower().removesuffix(".exe").partition("@")[0]


def scripts_of(name: str, command: Command) -> list[str]:
    """Give the shell text that a program is told to run."""
    rest = command.words[1:]
    if name in (*SHELLS, "su", "script", TAKES_SHELL_TEXT) and (text := _after_command_option(rest)):
        arguments = {str(at): word for at, word in enumerate(text[1:])} | {"@": " ".join(text[2:])}
        return [re.sub(r'"\$([\d@])"|\$([\d@])', lambda found: arguments.get(found[1] or found[2], ""), text[0])]
    if name in (*SHELLS, "source", ".") and operands(rest, "-o")[:1] in ([], ["/dev/stdin"]):
        return [command.stdin or ""]
    if name in ("eval", "watch", "unbuffer"):
        return [" ".join(operands(rest, "-n"))]
    if name in ("tmux", "screen"):
        return [word for word in rest if " " in word]
    if name == "alias":
        return [word.partition("=")[2] for word in rest]
    if name == "trap":
        return rest
    if name == "find":
        return [
            _find_exec_script(rest[at + 1 :]) for at, word in enumerate(rest) if word in ("-exec", "-execdir", "-ok")
        ]
    return []


def _after_command_option(words: list[str]) -> list[str]:
    """Give the script that follows `-c`, and the script's arguments."""
    for at, word in enumerate(words):
        if re.fullmatch(r"-[a-z]*c[a-z]*|--command", word):
            return operands(words[at + 1 :], "")
    return []


def _find_exec_script(words: list[str]) -> str:
    import shlex

    return shlex.join(words[: next((at for at, word in enumerate(words) if word in (";", "+")), len(words))])


def unwrapped(command: Command, budget: Budget) -> Command:
    """Give the command that is left once wrappers such as `env` and `sudo` are taken off."""
    words, stdin = command.words, command.stdin
    assigned: dict[str, str] = {}
    while words:
        budget.spend(len(words) / 50)
        name = os.path.basename(words[0])
        if re.match(r"\w+=", words[0]):
            assigned.update([words[0].partition("=")[::2]])
            words = words[1:]
        elif " ".join(words[:2]) in RUN_A_COMMAND:
            words = operands(words[2:], "--with --project --directory --python -p --from --spec --extra --group")
        elif re.fullmatch(r"python[\d.]*", name) and words[1:3] == ["-m", "thin_kernel"]:
            words = ["kernel", *words[3:]]
        elif name == "env" and words[1:2] in (["-S"], ["--split-string"]):
            words = ["eval", *words[2:]]
        elif name in _WRAPPERS and words[:2] not in (["command", "-v"], ["command", "-V"], [TAKES_SHELL_TEXT, "-c"]):
            inner = operands(words[1:], _WRAPPERS[name][0])[_WRAPPERS[name][1] :]
            options = words[1 : len(words) - len(inner)]
            if name == "env":
                assigned |= {each: "" for each in SESSION_VARIABLES if "-i" in options or each in " ".join(options)}
            elif name in ("xargs", "parallel"):
                inner, stdin = _with_xargs_input(inner, options, stdin, budget), None
            words = ["sh", *inner] if name == "flock" and inner[:1] == ["-c"] else inner
        else:
            break
    variables = {**command.variables, **assigned} if assigned else command.variables
    return command._replace(words=words, variables=variables, stdin=stdin)


def _with_xargs_input(words: list[str], options: list[str], stdin: str | None, budget: Budget) -> list[str]:
    """Give the command that xargs runs, with what it reads put in place."""
    fed = (stdin or UNKNOWN).strip()
    if mark := re.search(r"-I ?(\S+)", " ".join(options)):
        budget.spend(characters=len(fed) * sum(word.count(mark[1]) for word in words))
        return [word.replace(mark[1], fed) for word in words]
    return [*words, *fed.split()] if words else []
