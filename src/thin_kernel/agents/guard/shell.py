"""A shell command, seen through its wrappers, chains, pipes and substitutions."""

import os
import re
from collections.abc import Iterator

from thin_kernel.agents.guard import files, github
from thin_kernel.agents.guard.git import PUSH, TAG, Judge, judge_git
from thin_kernel.agents.guard.kernel import ANSWERING, ASKING, judge_kernel
from thin_kernel.agents.guard.ruling import Agent, Ruling, deny, unseen
from thin_kernel.agents.guard.wrappers import scripts_of, unwrapped
from thin_kernel.syntax.bash import UNKNOWN, Command, Script

MAX_CHARACTERS = 1_000_000
_DEEPEST = 12
_TERMINALS = ("script", "expect", "unbuffer", "tmux", "screen", "socat")
_SETS_UP_A_SHELL = r"\$\(\s*\S*(?:ssh-agent|\s(?:init|env|shellenv|hook|activate|export|shell\.\w+))\b[^|()]*\)"
_GUARDED = (
    r"\bgit\W+(?:C\W+[^\s,]+\W+)?(?:push|tag['\", ]+(?:\w|-[adsfm])|worktree['\", ]+(?!list)\w)"
    r"|\bgh\W+(?:pr|issue|release)\W+(?!view|list|status|diff|checks)\w"
)
_RUN_FROM_CODE = rf"""(?<!["'\w])(?:system|exec\w*|spawn\w*|run|call|[Pp]open|check_\w+)\W+(?:{_GUARDED})"""
_WRITE_FROM_CODE = (
    r"""\.(?:post|put|patch|delete)\(f?["']https://api\.github|api\.github\.com.*method\W+(?:P[OUA]|DEL)"""
)
_RELEASING = (
    r"(?:npm|pnpm|yarn) version (?!.*--no-git-tag-version)(?:major|minor|patch|pre|v?\d)"
    r"|(?:semantic-release|release-it|gh-pages|cargo release (?=.*(?:--execute|-x)))(?!.*--(?:dry-run|help|noop))"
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
    command = unwrapped(command)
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
        for text in re.findall(r"(?s)\x01--command[=\x01]([^\x01]*)", "\x01".join(command.words)):
            yield from inner(text)
    elif name in ("curl", "wget", "http", "https", "xh"):
        yield from github.judge_request(command)
    elif command.words == [UNKNOWN] and depth:
        yield unseen("what this gives a shell to run")
    elif re.search(rf"[{UNKNOWN}*?]|\[.", name) and name != "[[":
        yield from _judge_unnamed(command, agent, inner)
    else:
        yield from _judge_program(name, command, agent)
        for text in scripts_of(name, command):
            yield from inner(text)


def _judge_unnamed(command: Command, agent: Agent, inner: Judge) -> Iterator[Ruling]:
    """A program that only the run would name may be any of those that matter."""
    rest = command.words[1:]
    if rest and UNKNOWN not in rest[0]:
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
    if is_code and re.search(_RUN_FROM_CODE, text):
        yield PUSH if "push" in text else deny("This runs git or gh to write.", "Run `kernel flow status`.")
    if is_code and re.search(_WRITE_FROM_CODE, text):
        yield github.ANY_WRITE
    if re.match(_RELEASING, f"{name} {text}"):
        yield TAG
    for path in files.written_by(name, command):
        yield from files.judge_write(path, command.folder, agent)
