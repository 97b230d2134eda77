"""What the notes take from commit messages beyond their subjects: pull requests, migration text, and Planning PRs."""

import re
import textwrap
from typing import NamedTuple

from thin_kernel.git.history import Commit, log
from thin_kernel.git.repository import Repository
from thin_kernel.release.plan import ReleasePlan
from thin_kernel.results.release import ReleaseChange
from thin_kernel.syntax.commit_types import COMMIT_TYPES

_MERGE = re.compile(r"Merge pull request #(?P<pull>\d+) from [^/\s]+/(?P<branch>\S+).*|.* \(#(?P<titled>\d+)\)")
_PLAN_SUBJECT, _PLAN_BRANCH = "docs: plan ", "docs/plan-"
_QUOTED = re.compile(r"(?is)<(details|blockquote)\b.*</\1>")
_ITEM = rf"(?:\* )?(?:{'|'.join(COMMIT_TYPES)})(?:\([^()\n]*\))?"
_TRAILER = r"(?:[A-Z][a-z]*(?:-[A-Za-z]+)+|Refs?|Closes|Fixes|Resolves|Risk)(?:: | #)"
_FOOTER = re.compile(
    rf"^(?:\* )?BREAKING[ -]CHANGES?:(.*?)(?=^(?:(?:\* )?BREAKING[ -]CHANGES?:|{_TRAILER}|{_ITEM}!?:|-{{3,}}$)|\Z)",
    re.MULTILINE | re.DOTALL,
)
_BREAKING_ITEM = re.compile(rf"^{_ITEM}!: *(.+(?:\n(?!{_ITEM}!?:|{_TRAILER}).+)*)", re.MULTILINE)


class NotedChange(NamedTuple):
    """This is a change with what its entry says. `is_pin` is for a sibling's new version, which no commit brought."""

    change: ReleaseChange
    pull: str | None = None
    migration: str = ""
    is_pin: bool = False


def noted_changes(repo: Repository, plan: ReleasePlan) -> list[NotedChange]:
    """List the plan's changes, oldest first and without those of Planning PRs. Git is asked once."""
    since = [f"^refs/tags/{plan.previous_tag}"] if plan.previous_tag else []
    commits = {commit.sha: commit for commit in log(repo, plan.head, *since)}
    merges = _pull_request_merges(commits, plan.head)
    twins = {each.by: each.sha for each in plan.changes.omitted if each.reason == "merge"}
    noted = []
    for change in reversed(plan.changes.listed):
        texts = [commits[sha].message.text for sha in (change.sha, twins.get(change.sha)) if sha in commits]
        if change.type == "deps" and change.sha == plan.head and not any(change.subject in text for text in texts):
            noted.append(NotedChange(change, is_pin=True))
            continue
        merge = merges.get(change.sha)
        is_plan = change.subject.startswith(_PLAN_SUBJECT) or (
            merge and (merge["branch"] or "").startswith(_PLAN_BRANCH)
        )
        if is_plan and change.type == "docs" and not change.breaking:
            continue
        pull = (merge["pull"] or merge["titled"]) if merge else None
        noted.append(NotedChange(change, pull, _migration(texts, change.subject) if change.breaking else ""))
    return noted


def _pull_request_merges(commits: dict[str, Commit], head: str) -> dict[str, re.Match[str] | None]:
    """Find the subject of the innermost merge of a pull request that brought each commit in, or that it is."""
    merges: dict[str, re.Match[str] | None] = {}
    chains: list[tuple[str, re.Match[str] | None]] = [(head, None)]
    while chains:
        sha, outer = chains.pop()
        while sha in commits and sha not in merges:
            first, *others = commits[sha].parents or ("",)
            merges[sha] = (_MERGE.fullmatch(commits[sha].message.subject) if others else None) or outer
            chains += [(other, merges[sha]) for other in others]
            sha = first
    return merges


def _migration(messages: list[str], subject: str) -> str:
    """Give the text of the breaking footers, or else the subjects of the breaking commits in a squash."""
    bodies = [_QUOTED.sub("", text.replace("\r\n", "\n").strip().partition("\n")[2]) for text in messages]
    footers = (textwrap.dedent(text.lstrip(" ")).strip() for body in bodies for text in _FOOTER.findall(body))
    items = (" ".join(text.split()) for body in bodies for text in _BREAKING_ITEM.findall(body))
    return "\n\n".join(dict.fromkeys(text for text in footers if text not in subject)) or "\n".join(
        dict.fromkeys(f"- {text}" for text in items if text not in subject)
    )
