"""A shell command, seen through its wrappers, chains, pipes and substitutions."""

import os
import re
from collections.abc import Iterator

from thin_kernel.agents.guard import files, github
from thin_kernel.agents.guard.git import PUSH, Judge, judge_git
from thin_kernel.agents.guard.kernel import ANSWERING, ASKING, judge_kernel
from thin_kernel.agents.guard.ruling import Agent, Ruling, deny, operands, unseen
from thin_kernel.roles import SESSION_VARIABLES
from thin_kernel.syntax.bash import UNKNOWN, Command, Script

MAX_CHARACTERS = 1_000_000
_DEEPEST = 12
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish", "ash")
_TERMINALS = ("script", "expect", "unbuffer", "tmux", "screen", "socat")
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
_SETS_UP_A_SHELL = r"\$\(\s*\S*(?:ssh-agent|\s(?:init|env|shellenv|hook|activate|export|shell\.\w+))\b[^|()]*\)"
_GUARDED = (
    r"\bgit\W+(?:push|tag\W+[^-\W]|worktree\W+(?!list))"
    r"|\bgh\W+(?:pr|issue|release)\W+(?!view|list|status|diff|checks)"
)


def judge_script(text: str, start: Command, agent: Agent, depth: int = 0) -> Iterator[Ruling]:
    """`start` gives the folder and the variables."""
    if len(text) > MAX_CHARACTERS or depth > _DEEPEST:
        yield deny("The command is too long, or nested too deeply, to judge.", "Split it up.")
        return
    script = Script(re.sub(_SETS_UP_A_SHELL, "", text), start.variables, start.folder)
    for command in script.commands:
        for path in command.outputs:
            yield from files.judge_write(path, command.folder, agent)
        yield from _judge(command, agent, depth)
    if not script.is_understood and re.search(_GUARDED, re.sub(r"(?s)<<-?\W*(\w+).*?\n\s*\1\b", "", text)):
        yield unseen("how the shell would read this")


def _judge(command: Command, agent: Agent, depth: int) -> Iterator[Ruling]:
    command = _unwrapped(command)
    if not command.words:
        return
    name, rest = os.path.basename(command.words[0]).lower().removesuffix(".exe"), command.words[1:]

    def inner(text: str) -> Iterator[Ruling]:
        return judge_script(text, command, agent, depth + 1)

    if name in ("git", "hub") or name.startswith("git-"):
        yield from judge_git(command._replace(words=[*name.split("-", 1), *rest]), agent, inner)
    elif name == "gh":
        yield from github.judge_gh(command)
    elif name in ("kernel", "thin-kernel"):
        yield from judge_kernel(command, agent)
    elif name in ("curl", "wget", "http", "https", "xh"):
        yield from github.judge_request(command)
    elif re.search(rf"[{UNKNOWN}*?]|\[.", name) and name != "[[":
        yield from _judge_unnamed(command, agent, inner)
    else:
        yield from _judge_program(name, command, agent)
        for text in _scripts(name, command):
            yield from inner(text)


def _judge_unnamed(command: Command, agent: Agent, inner: Judge) -> Iterator[Ruling]:
    """A program that only the run would name may be any of those that matter."""
    rest = command.words[1:]
    if not rest:
        yield unseen("what this runs")
    elif UNKNOWN not in rest[0]:
        yield from judge_git(command, agent, inner) if rest[0] in ("push", "tag", "worktree", "-C") else ()
        yield from github.judge_gh(command) if rest[0] in ("pr", "issue", "release", "api") else ()
        yield from inner(rest[1]) if rest[0] == "-c" and rest[1:] else ()


def _judge_program(name: str, command: Command, agent: Agent) -> Iterator[Ruling]:
    text = " ".join([*command.words[1:], command.stdin or ""])
    is_code = re.fullmatch(r"python[\d.]*|node|ruby|perl|bun|deno|php|awk", name) and (
        command.stdin or {"-c", "-e", "-p", "--eval", "-r"} & {*command.words} or name == "awk"
    )
    if (name in _TERMINALS or (is_code and re.search(r"pty|pexpect", text))) and re.search(
        rf"kernel\W+(?:{ASKING.replace(' ', '[^a-z]+')})", text
    ):
        yield ANSWERING
    if is_code and re.search(rf"(?:system|exec\w*|spawn\w*|run|call|popen|check_output)\W+(?:{_GUARDED})", text, re.I):
        yield PUSH if "push" in text else deny("This runs git or gh to write.", "Run `kernel flow status`.")
    for path in files.written_by(name, command):
        yield from files.judge_write(path, command.folder, agent)


def _scripts(name: str, command: Command) -> list[str]:
    """The shell text that a program is given to run."""
    rest = command.words[1:]
    given = [rest[at + 1 :] for at, word in enumerate(rest) if re.fullmatch(r"-[a-z]*c[a-z]*|--command", word)]
    if name in (*_SHELLS, "su", "script") and given and (text := operands(given[0], "")):
        arguments = {str(at): word for at, word in enumerate(text[1:])} | {"@": " ".join(text[2:])}
        return [re.sub(r'"\$([\d@])"|\$([\d@])', lambda found: arguments.get(found[1] or found[2], ""), text[0])]
    if name in (*_SHELLS, "source", "."):
        return [command.stdin or ""] if operands(rest, "-o")[:1] in ([], ["/dev/stdin"]) else []
    if name in ("eval", "watch", "unbuffer"):
        return [" ".join(operands(rest, "-n"))]
    if name in ("alias", "trap"):
        return [word.partition("=")[2] if name == "alias" else word for word in rest]
    if name == "find":
        return [_joined(rest[at + 1 :]) for at, word in enumerate(rest) if word in ("-exec", "-execdir", "-ok")]
    return []


def _joined(words: list[str]) -> str:
    import shlex

    return shlex.join(words[: next((at for at, word in enumerate(words) if word in (";", "+")), len(words))])


def _unwrapped(command: Command) -> Command:
    words, variables, stdin = command.words, dict(command.variables), command.stdin
    while words:
        name = os.path.basename(words[0])
        if re.match(r"\w+=", words[0]):
            variables.update([words[0].partition("=")[::2]])
            words = words[1:]
        elif " ".join(words[:2]) in _RUNNERS:
            words = operands(words[2:], "--with --project --directory --python -p --from --spec --extra --group")
        elif re.fullmatch(r"python[\d.]*", name) and words[1:3] == ["-m", "thin_kernel"]:
            words = ["kernel", *words[3:]]
        elif name == "env" and words[1:2] in (["-S"], ["--split-string"]):
            words = ["eval", *words[2:]]
        elif name in _WRAPPERS and words[:2] not in (["command", "-v"], ["command", "-V"]):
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
