"""Programs that run another program, or a script that they are given."""

import os
import re

from thin_kernel.agents.guard.ruling import operands
from thin_kernel.roles import SESSION_VARIABLES
from thin_kernel.syntax.bash import UNKNOWN, Command

_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish", "ash")
# For each program that runs another: its options that take a value, and how many words of its own follow them.
_WRAPPERS = {
    **dict.fromkeys(("command", "builtin", "nohup", "setsid", "busybox", "caffeinate", "coproc"), ("", 0)),
    **dict.fromkeys(("sudo", "doas"), ("-u -g -C -D -h -p", 0)),
    **dict.fromkeys(("nice", "ionice", "stdbuf", "exec", "time"), ("-n -c -i -o -e -a -f", 0)),
    **dict.fromkeys(("npx", "uvx", "bunx"), ("-p --package --from --with", 0)),
    **dict.fromkeys(("xargs", "parallel"), ("-I -n -P -L -d -a -E -s -j", 0)),
    "env": ("-u -C --unset --chdir", 0),
    "timeout": ("-s -k --signal --kill-after", 1),
    "flock": ("-w -E", 1),
}
_RUNNERS = ("uv run", "poetry run", "pdm run", "pipenv run", "pipx run", "npm exec", "pnpm exec", "bundle exec")
# These have too many options to follow, so what they run is taken to begin at the first name that matters.
_LAUNCHERS = "conda mamba micromamba pixi mise asdf direnv nix devbox dotenv op doppler docker podman hatch rye tox"
_MATTERING = ("git", "gh", "kernel", *_SHELLS)


def scripts_of(name: str, command: Command) -> list[str]:
    """The shell text that a program is given to run."""
    rest = command.words[1:]
    given = [rest[at + 1 :] for at, word in enumerate(rest) if re.fullmatch(r"-[a-z]*c[a-z]*|--command", word)]
    if name in (*_SHELLS, "su", "script", "npx") and given and (text := operands(given[0], "")):
        arguments = {str(at): word for at, word in enumerate(text[1:])} | {"@": " ".join(text[2:])}
        return [re.sub(r'"\$([\d@])"|\$([\d@])', lambda found: arguments.get(found[1] or found[2], ""), text[0])]
    if name in (*_SHELLS, "source", "."):
        return [command.stdin or ""] if operands(rest, "-o")[:1] in ([], ["/dev/stdin"]) else []
    if name in ("eval", "watch", "unbuffer"):
        return [" ".join(operands(rest, "-n"))]
    if name in ("tmux", "screen"):
        return [word for word in rest if " " in word]
    if name in ("alias", "trap"):
        return [word.partition("=")[2] if name == "alias" else word for word in rest]
    if name == "find":
        return [_joined(rest[at + 1 :]) for at, word in enumerate(rest) if word in ("-exec", "-execdir", "-ok")]
    return []


def _joined(words: list[str]) -> str:
    import shlex

    return shlex.join(words[: next((at for at, word in enumerate(words) if word in (";", "+")), len(words))])


def unwrapped(command: Command) -> Command:
    words, variables, stdin = command.words, dict(command.variables), command.stdin
    while words:
        name = os.path.basename(words[0])
        if re.match(r"\w+=", words[0]):
            variables.update([words[0].partition("=")[::2]])
            words = words[1:]
        elif " ".join(words[:2]) in _RUNNERS:
            words = operands(words[2:], "--with --project --directory --python -p --from --spec --extra --group")
        elif name in _LAUNCHERS.split() and {"run", "exec", "x", "--", "-c", "--command"} & {*words}:
            words = next((words[at:] for at, word in enumerate(words) if word in _MATTERING), [])
        elif re.fullmatch(r"python[\d.]*", name) and words[1:3] == ["-m", "thin_kernel"]:
            words = ["kernel", *words[3:]]
        elif name == "env" and words[1:2] in (["-S"], ["--split-string"]):
            words = ["eval", *words[2:]]
        elif name in _WRAPPERS and words[:2] not in (["command", "-v"], ["command", "-V"], ["npx", "-c"]):
            inner = operands(words[1:], _WRAPPERS[name][0])[_WRAPPERS[name][1] :]
            own = words[1 : len(words) - len(inner)]
            if name == "env":
                variables |= {each: "" for each in SESSION_VARIABLES if "-i" in own or each in " ".join(own)}
            elif name in ("xargs", "parallel"):
                inner, stdin = _fed(inner, own, stdin), None
            words = ["sh", *inner] if name == "flock" and inner[:1] == ["-c"] else inner
        else:
            break
    return command._replace(words=words, variables=variables, stdin=stdin)


def _fed(words: list[str], options: list[str], stdin: str | None) -> list[str]:
    """A command of xargs, with what it reads in place."""
    fed = (stdin or UNKNOWN).strip()
    if mark := re.search(r"-I ?(\S+)", " ".join(options)):
        return [word.replace(mark[1], fed) for word in words]
    return words and [*words, *fed.split()]
