"""The rules for gh and other ways to GitHub's API. Reading passes, and a denial names the kernel's command."""

import re
from collections.abc import Iterator

from thin_kernel.agents.guard import advice, graphql
from thin_kernel.agents.guard.ruling import Advice, Ruling, cannot_see, deny, operands
from thin_kernel.syntax.shell import UNKNOWN, Command

_READING_VERBS = "view list ls status diff checks checkout co watch download clone get check verify verify-asset help"
_ADVICE: dict[str, tuple[str | Advice, ...]] = {
    "pr create": advice.SUBMIT,
    "pr new": advice.SUBMIT,
    "pr ready": (advice.READY,),
    "pr edit": (advice.RETITLE, advice.RETARGET, advice.OTHERWISE_A_PERSON),
    "pr merge": advice.MERGE,
    "pr review": (advice.REVIEW, "An approval is a person's to give."),
    "pr update-branch": (advice.SYNC,),
    "pr close": (advice.CANCEL_TASK, advice.OTHERWISE_A_PERSON),
    "issue create": (*advice.CREATE, advice.OTHERWISE_A_PERSON),
    "issue new": (*advice.CREATE, advice.OTHERWISE_A_PERSON),
    "issue edit": (advice.CLARIFY, advice.OTHERWISE_A_PERSON),
    "issue close": (*advice.CLOSE, advice.OTHERWISE_A_PERSON),
    **dict.fromkeys(
        ("pr comment", "issue comment"), ("Comments are for people. Put what you would say in your report.",)
    ),
    **dict.fromkeys(("release create", "release new", "workflow run"), (advice.RELEASE, advice.OTHERWISE_A_PERSON)),
}
_GROUPS = (
    "pr",
    "issue",
    "release",
    "workflow",
    "repo",
    "label",
    "secret",
    "variable",
    "ruleset",
    "project",
    "alias",
    "run",
)
HTTP_CLIENTS = ("curl", "wget", "http", "https", "xh")
_WRITES = "An agent does not write to GitHub's API."
ANY_WRITE = deny(_WRITES, *advice.ANY_STEP)
_UNSEEN_DOCUMENT = deny(
    "The guard cannot see whether this GraphQL request only reads.",
    "Write the query out in the command, and not in a file or a variable.",
)
_API_OPTIONS_WITH_VALUES = (
    "-X --method -H --header -f --raw-field -F --field -q --jq -t --template -p --preview --hostname --input --cache"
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
        yield from _judge_api(rest, command.stdin)
    elif UNKNOWN in group or (group in _GROUPS and UNKNOWN in verb):
        yield cannot_see("which gh command this is")
    elif (
        group in _GROUPS
        and verb not in _READING_VERBS.split()
        and f"{group} {verb}" not in ("run rerun", "repo set-default")
    ):
        offered = None if "--undo" in rest else _ADVICE.get(f"{group} {verb}")
        yield deny(f"An agent does not run `gh {group} {verb}`.", *(offered or [advice.A_PERSON]))


def judge_request(command: Command) -> Iterator[Ruling]:
    """Rule on a request that curl, wget or a similar program makes."""
    words = command.words[1:]
    address = r"(?!\{)\S*?(?:(?:api|uploads)\.github\.com|/api/v3/repos)"
    if urls := [word for word in words if re.match(address, word)]:
        methods = [word for word in words if word in ("POST", "PUT", "PATCH", "DELETE")]
        has_body = any(re.match(r"-[a-zA-Z]*[dFT]|--(data|json|form|upload|post-|body-)", word) for word in words)
        is_get = any(re.fullmatch(r"-[a-zA-Z]*G[a-zA-Z]*|--get", word) for word in words)
        if all(re.search(r"\.com/graphql/?\Z", url) for url in urls):
            yield from _judge_graphql(words, command.stdin, has_body or command.stdin is not None)
        elif methods or _writes(_method(words, "-X", "--request", "--method"), has_body and not is_get):
            yield ANY_WRITE


def judge_tool(name: str) -> Iterator[Ruling]:
    """Rule on a tool of a GitHub MCP server, by its name."""
    if re.search(_WRITING_TOOL, name.lower()) and not re.search(r"_(get|list|search)_", name):
        yield ANY_WRITE


def _judge_api(words: list[str], stdin: str | None) -> Iterator[Ruling]:
    has_body = any(re.match(r"-i?[fF]|--(field|raw-field|input)(=|\Z)", word) for word in words)
    endpoint = next(iter(operands(words, _API_OPTIONS_WITH_VALUES)), "")
    if re.fullmatch(r"(?:https://[^/]+(?:/api)?)?/?graphql", endpoint):
        yield from _judge_graphql(words, stdin, has_body)
    elif _writes(_method(words, "-X", "--method"), has_body):
        yield ANY_WRITE


def _judge_graphql(words: list[str], stdin: str | None, has_body: bool) -> Iterator[Ruling]:
    """Every GraphQL request is a POST, so its document decides."""
    documents = list(graphql.documents_in(words, stdin))
    kinds = {kind for document in documents for kind in graphql.kinds_of_operation(document)}
    if "mutation" in kinds:
        is_for_ready = any("markPullRequestReadyForReview" in document for document in documents)
        yield deny(_WRITES, advice.READY) if is_for_ready else ANY_WRITE
    elif kinds or (has_body and not documents):
        yield _UNSEEN_DOCUMENT


def _writes(method: str | None, has_body: bool) -> bool:
    return method not in ("GET", "HEAD") if method else has_body


def _method(words: list[str], short: str, *long: str) -> str | None:
    pattern = rf"(?:\A|\n)(?:-[a-zA-Z]*?{short[1]}|{'|'.join(long)})[=\n]?(.+)"
    return next((method.upper() for method in reversed(re.findall(pattern, "\n".join(words)))), None)
