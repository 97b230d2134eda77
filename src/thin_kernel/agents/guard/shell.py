"""The rules for a shell command, which is seen through its wrappers, chains, pipes and substitutions."""

import re
from collections.abc import Container, Iterator

from thin_kernel.agents.guard import advice, files, github
from thin_kernel.agents.guard.git import PUSH, TAG, JudgeScript, judge_git
from thin_kernel.agents.guard.kernel import ANSWERS_FOR_A_PERSON, KERNEL_NAMES, PROMPTING_COMMANDS, judge_kernel
from thin_kernel.agents.guard.package_tools import RELEASING
from thin_kernel.agents.guard.prefixes import commands_behind
from thin_kernel.agents.guard.publishing import judge_publishing
from thin_kernel.agents.guard.ruling import Ruling, cannot_see, deny
from thin_kernel.agents.guard.wrappers import program_name, scripts_of, unwrapped
from thin_kernel.roles import Caller
from thin_kernel.syntax.shell import UNKNOWN, Budget, Command, Script, without_heredocs

MAX_CHARACTERS = 1_000_000
_MAX_SHELL_DEPTH = 12
TOO_DEEP = deny("The command is nested too deeply to judge.", "Split it up.")
_TOO_LONG = deny(
    f"The command is over the guard's limit of {MAX_CHARACTERS:,} characters.",
    "Split it up, or put long text in a file with the host's own tool.",
)
_TERMINALS = ("script", "expect", "unbuffer", "tmux", "screen", "socat")
_SETS_UP_A_SHELL = r"\$\(\s*[^\s(]*(?:ssh-agent|\s(?:init|env|shellenv|hook|activate|export|shell\.\w+))\b[^|()]*\)"
_FUNCTION = r"(?<![\w:.-])(?:function[ \t]++([\w:.-]++)|([\w:.-]++)[ \t]*+\(\))"
_GUARDED = (
    r"\bgit\W+(?:C\W+[^\s,]+\W+)?(?:push|tag['\", ]+(?:\w|-[adsfm])|worktree['\", ]+(?!list)\w)"
    r"|\bgh\W+(?:pr|issue|release)\W+(?!view|list|status|diff|checks)\w"
)
_RUN_FROM_CODE = rf"""(?<!["'\w])(?:system|exec\w*|spawn\w*|run|call|[Pp]open|check_\w+)\W+(?:{_GUARDED})"""
_WRITE_FROM_CODE = (
    r"""(?m)\.(?:post|put|patch|delete)\(f?["']https://api\.github"""
    r"|^(?>.*?api\.github\.com).*method\W+(?:P[OUA]|DEL)"  # only a line's first mention is tried, to stay linear
)


def judge_script(text: str, parent: Command, caller: Caller, budget: Budget, depth: int = 0) -> Iterator[Ruling]:
    """Rule on each command of a script. It starts in the folder of `parent`, and with its variables."""
    if len(text) > MAX_CHARACTERS:
        yield _TOO_LONG
        return
    if depth > _MAX_SHELL_DEPTH:
        yield TOO_DEEP
        return
    script = Script(re.sub(_SETS_UP_A_SHELL, "", text), parent.variables, parent.folder, budget)
    written: set[tuple[str, tuple[str, ...]]] = set()
    functions = (
        {"".join(found) for found in re.findall(_FUNCTION, text)} if "()" in text or "function" in text else set()
    )
    for command in script.commands:
        if (command.folder, command.outputs) not in written:
            written.add((command.folder, command.outputs))
            yield from files.judge_writes(command.outputs, command.folder, caller, budget)
        yield from _judge_command(unwrapped(command, budget), caller, budget, depth, functions)
    if not script.is_understood and re.search(_GUARDED, without_heredocs(text)):
        yield cannot_see("how the shell would read this")


def _judge_command(
    command: Command, caller: Caller, budget: Budget, depth: int, functions: Container[str] | None
) -> Iterator[Ruling]:
    """Rule on one command. The script's `functions` have been followed already, so they are no unknown prefixes.

    They are None for a command that was found behind a prefix, whose own arguments the same search goes on to.
    """
    if not command.words:
        return
    name, rest = program_name(command.words[0]), command.words[1:]

    def judge_nested(text: str) -> Iterator[Ruling]:
        return judge_script(text, command, caller, budget, depth + 1)

    if name in ("git", "hub") or name.startswith("git-"):
        yield from judge_git(command._replace(words=[*name.split("-", 1), *rest]), caller, budget, judge_nested)
    elif name == "gh":
        yield from github.judge_gh(command)
    elif name in KERNEL_NAMES:
        yield from judge_kernel(command, caller)
        for text in re.findall(r"(?s)\x01--command[=\x01]([^\x01]*)", "\x01".join(command.words)):
            yield from judge_nested(text)
    elif name in github.HTTP_CLIENTS:
        yield from github.judge_request(command)
    elif command.words == [UNKNOWN] and depth > 0:
        yield cannot_see("what this gives a shell to run")
    else:
        scripts = scripts_of(name, command)
        if re.search(rf"[{UNKNOWN}*?]|\[.", name) and name != "[[":
            yield from _judge_unknown_program(command, caller, budget, judge_nested)
        else:
            yield from _judge_other_program(name, command)
            yield from files.judge_writes(files.written_by(name, command), command.folder, caller, budget)
        for text in scripts:
            yield from judge_nested(text)
        if not scripts and functions is not None and command.words[0] not in functions:
            yield from _judge_behind_prefix(command, caller, budget, depth)


def _judge_behind_prefix(command: Command, caller: Caller, budget: Budget, depth: int) -> Iterator[Ruling]:
    """Rule on what an unknown program may run. Doubt denies nothing, unless a word such as `exec` says it runs."""
    for inner, is_run in commands_behind(command, budget):
        for ruling in _judge_command(unwrapped(inner, budget), caller, budget, depth, None):
            if is_run or not ruling.is_doubt:
                guess = "" if is_run else " The guard takes unquoted words that read as a command to be run."
                yield ruling._replace(seen=ruling.seen + guess)


def _judge_unknown_program(command: Command, caller: Caller, budget: Budget, judge: JudgeScript) -> Iterator[Ruling]:
    """A program that only the run would name may be git, gh or a shell, so its first argument decides."""
    match command.words[1:]:
        case ["push" | "tag" | "worktree" | "-C", *_]:
            yield from judge_git(command, caller, budget, judge)
        case ["pr" | "issue" | "release" | "api", *_]:
            yield from github.judge_gh(command)
        case ["-c", script, *_]:
            yield from judge(script)


def _judge_other_program(name: str, command: Command) -> Iterator[Ruling]:
    """Rule on inline code, on programs that fake a terminal, and on tools that release or publish."""
    text = " ".join([*command.words[1:], command.stdin or ""])
    is_code = re.fullmatch(r"python[\d.]*|node|ruby|perl|bun|deno|php|awk", name) and (
        command.stdin or {"-c", "-e", "-p", "--eval", "-r"} & {*command.words} or name == "awk"
    )
    fakes_terminal = name in _TERMINALS or (is_code and re.search(r"pty|pexpect", text))
    if fakes_terminal and re.search(rf"kernel\W+(?:{PROMPTING_COMMANDS.replace(' ', '[^a-z]+')})", text):
        yield ANSWERS_FOR_A_PERSON
    if is_code and re.search(_RUN_FROM_CODE, text):
        yield PUSH if "push" in text else deny("This runs git or gh to write.", *advice.ANY_STEP)
    if is_code and re.search(_WRITE_FROM_CODE, _without_graphql_reads(text)):
        yield github.ANY_WRITE
    if re.match(RELEASING, f"{name} {text}"):
        yield TAG
    yield from judge_publishing(name, command)


def _without_graphql_reads(code: str) -> str:
    """Take out the address of GraphQL where the code shows a query and no mutation, since a read is a POST too."""
    operations = set(re.findall(r"\b(query|mutation)\s*+\w*+\s*+[({]", code))
    return code.replace("api.github.com/graphql", "") if operations == {"query"} else code
