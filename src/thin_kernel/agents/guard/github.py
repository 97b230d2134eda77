"""gh, and other ways to GitHub's API: reading passes, and each write names the kernel command that does it."""

import re
from collections.abc import Iterator

from thin_kernel.agents.guard.ruling import Ruling, deny, operands, unseen
from thin_kernel.syntax.bash import UNKNOWN, Command

_READING = "view list ls status diff checks checkout co watch download clone get check verify verify-asset help"
_A_PERSON = "Stop and tell a person: this is theirs to do."
_INSTEAD = {
    "pr merge": "Run `kernel task merge`, `kernel flow plan merge`, or else `kernel merge`.",
    "pr review": "The reviewer agent runs `kernel task review`. An approval is a person's to give.",
    "pr update-branch": "Run `kernel sync`.",
    "pr close": "Run `kernel task cancel`.",
    "pr": "Run `kernel task submit`, `kernel flow plan submit`, or else `kernel submit`. Comments are for people.",
    "issue close": "Run `kernel task cancel`, `kernel flow cancel` or `kernel flow complete`.",
    "issue comment": "The kernel writes the comments, as with `kernel tdd red`. A confirmation is a person's to give.",
    "issue": "Run `kernel flow create`, `kernel flow clarify` or `kernel task create`.",
    "release": "Run `kernel release prepare`.",
    "workflow": "For a release, run `kernel release prepare`. Otherwise tell a person.",
    **dict.fromkeys(("repo", "label", "secret", "variable", "ruleset", "project", "alias", "run"), _A_PERSON),
}
ANY_WRITE = deny(
    "An agent does not write to GitHub's API.",
    "Run `kernel submit`, `kernel merge`, or the command that `kernel flow status` names.",
)
_WRITING_TOOL = (
    r"git_(push|tag)|github.*_(create|update|merge|add|push|delete|remove|submit|close|assign|run|write)(_|$)"
)


def judge_gh(command: Command) -> Iterator[Ruling]:
    group, *rest = operands(command.words[1:], "-R --repo") or ["help"]
    verb = next(iter(operands(rest, "-R --repo")), "help")
    if "--help" in rest[:2]:
        return
    if group == "api":
        yield from _api(rest)
    elif UNKNOWN in group or (group in _INSTEAD and UNKNOWN in verb):
        yield unseen("which gh command this is")
    elif (
        group in _INSTEAD
        and verb not in _READING.split()
        and f"{group} {verb}" not in ("run rerun", "repo set-default")
    ):
        yield deny(f"An agent does not run `gh {group} {verb}`.", _INSTEAD.get(f"{group} {verb}", _INSTEAD[group]))


def judge_request(command: Command) -> Iterator[Ruling]:
    """Of curl, wget and the like."""
    words = command.words[1:]
    if any(
        re.match(r"\S*?(?:(?:api|uploads)\.github\.com|/api/v3/repos)", word) and "{" not in word[:1] for word in words
    ):
        methods = [word for word in words if word in ("POST", "PUT", "PATCH", "DELETE")]
        has_body = any(re.match(r"-[a-zA-Z]*[dFT]|--(data|json|form|upload|post-|body-)", word) for word in words)
        has_body &= not any(re.fullmatch(r"-[a-zA-Z]*G[a-zA-Z]*|--get", word) for word in words)
        if methods or _writes(_method(words, "-X", "--request", "--method"), has_body, words):
            yield ANY_WRITE


def judge_tool(name: str) -> Iterator[Ruling]:
    """A tool of a GitHub MCP server, by its name."""
    if re.search(_WRITING_TOOL, name.lower()) and not re.search(r"_(get|list|search)_", name):
        yield ANY_WRITE


def _api(words: list[str]) -> Iterator[Ruling]:
    has_body = any(re.match(r"-i?[fF]|--(field|raw-field|input)(=|\Z)", word) for word in words)
    if _writes(_method(words, "-X", "--method"), has_body, words):
        yield ANY_WRITE


def _writes(method: str | None, has_body: bool, words: list[str]) -> bool:
    if any(word.endswith("graphql") for word in words):
        queries = [word for word in words if "query" in word]
        return not queries or any(re.search(rf"\bmutation\b|query=[@{UNKNOWN}]", query) for query in queries)
    return method not in ("GET", "HEAD") if method else has_body


def _method(words: list[str], short: str, *long: str) -> str | None:
    pattern = rf"(?:\A|\n)(?:-[a-zA-Z]*?{short[1]}|{'|'.join(long)})[=\n]?(.+)"
    return next((method.upper() for method in reversed(re.findall(pattern, "\n".join(words)))), None)
