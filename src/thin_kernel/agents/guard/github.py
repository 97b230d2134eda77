"""The rules for gh and other ways to GitHub's API. Reading passes, and a denial names the kernel's command."""

import re
from collections.abc import Iterator

from thin_kernel.agents.guard.ruling import Ruling, cannot_see, deny, operands
from thin_kernel.syntax.shell import UNKNOWN, Command

_READING_VERBS = "view list ls status diff checks checkout co watch download clone get check verify verify-asset help"
_A_PERSON = "Stop and tell a person: this is theirs to do."
_REMEDIES = {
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
        yield from _judge_api(rest)
    elif UNKNOWN in group or (group in _REMEDIES and UNKNOWN in verb):
        yield cannot_see("which gh command this is")
    elif (
        group in _REMEDIES
        and verb not in _READING_VERBS.split()
        and f"{group} {verb}" not in ("run rerun", "repo set-default")
    ):
        yield deny(f"An agent does not run `gh {group} {verb}`.", _REMEDIES.get(f"{group} {verb}", _REMEDIES[group]))


def judge_request(command: Command) -> Iterator[Ruling]:
    """Rule on a request that curl, wget or a similar program makes."""
    words = command.words[1:]
    if any(
        re.match(r"\S*?(?:(?:api|uploads)\.github\.com|/api/v3/repos)", word) and "{" not in word[:1] for word in words
    ):
        methods = [word for word in words if word in ("POST", "PUT", "PATCH", "DELETE")]
        has_body = any(re.match(r"-[a-zA-Z]*[dFT]|--(data|json|form|upload|post-|body-)", word) for word in words)
        is_get = any(re.fullmatch(r"-[a-zA-Z]*G[a-zA-Z]*|--get", word) for word in words)
        if methods or _writes(_method(words, "-X", "--request", "--method"), has_body and not is_get, words):
            yield ANY_WRITE


def judge_tool(name: str) -> Iterator[Ruling]:
    """Rule on a tool of a GitHub MCP server, by its name."""
    if re.search(_WRITING_TOOL, name.lower()) and not re.search(r"_(get|list|search)_", name):
        yield ANY_WRITE


def _judge_api(words: list[str]) -> Iterator[Ruling]:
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
