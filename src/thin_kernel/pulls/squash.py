"""The message of a squash. Releases read it, so it keeps the change's type and its breaking mark."""

import re
from collections.abc import Sequence

from thin_kernel.git.merges import own_commits
from thin_kernel.github.merging import MergeCommit
from thin_kernel.github.model import MergeMethod
from thin_kernel.pulls.judgement import Judgement
from thin_kernel.syntax.commit_types import COMMIT_TYPES
from thin_kernel.syntax.commits import ANSWER_TRAILER, RELEASE_TRAILER, Message
from thin_kernel.tdd.analysis import WAIVER_TRAILER

_TITLE = re.compile(rf"(?:{'|'.join(COMMIT_TYPES)})(?P<scope>\([^()]*\))?!?:\s*", re.IGNORECASE)
_KEPT = ("BREAKING CHANGE", "BREAKING-CHANGE", "Co-authored-by", "Signed-off-by")
_LONGEST_EXPLANATION = 50_000


def merge_commit(judgement: Judgement, method: MergeMethod) -> MergeCommit:
    pull, change = judgement.activity.pull, judgement.checked.change
    commits = own_commits(change.base.repo, change.base_commit, pull.head.sha) if change else []
    messages = [commit.message for commit in commits]
    waiver, override = judgement.verdict.waiver, judgement.verdict.override
    trailers = {
        WAIVER_TRAILER: waiver.reason if waiver else None,
        "Waiver-Approved-By": waiver.approver if waiver else None,
        "Approved-By": judgement.verdict.approver,
        "Override-Reason": override.reason if override else None,
        "Overridden-By": override.admin if override else None,
    }
    title = f"{squash_subject(pull.title, pull.head.ref, messages)} (#{pull.number})"
    return MergeCommit(method, title, squash_body(messages, trailers))


def squash_subject(title: str, branch: str, messages: Sequence[Message]) -> str:
    """Give a squash's subject. Its type is the strongest of the title and the commits, or else the branch's."""
    title = " ".join(title.split())
    everything = [Message(title), *messages]
    stated = {message.type for message in everything}
    if Message(title).type is None and stated <= {"test", "docs", None} and not all(each.type for each in messages):
        stated.add(branch.partition("/")[0])  # the commits with no type are the change itself
    type = next(
        (name for types in (stated, {branch.partition("/")[0]}) for name in COMMIT_TYPES if name in types), None
    )
    breaking = any(message.breaking for message in everything)
    if type is None and not breaking:
        return title
    header = _TITLE.match(title)
    scope, words = (header["scope"] or "", title[header.end() :]) if header else ("", title)
    return f"{type or 'feat'}{scope}{'!' if breaking else ''}: {words}"


def squash_body(messages: Sequence[Message], trailers: dict[str, str | None]) -> str:
    """Keep each commit's explanation, and end with the trailers. A commit's own word on the kernel's is left out."""
    kept = [f"{key}: {value}" for key in _KEPT for message in messages for value in message.trailers(key)]
    footer = "\n".join(dict.fromkeys([*kept, *(f"{key}: {value}" for key, value in trailers.items() if value)]))
    keys = "|".join(map(re.escape, (*_KEPT, *trailers, RELEASE_TRAILER, ANSWER_TRAILER)))
    parts = []
    for message in messages:
        explanation = re.sub(rf"(?im)^(?:{keys})[ \t]*:.*\n?", "", message.text.strip().partition("\n")[2]).strip()
        parts += [explanation] if len(messages) == 1 else [f"* {message.subject}", explanation]
    return "\n\n".join(filter(None, ["\n\n".join(filter(None, parts))[:_LONGEST_EXPLANATION], footer]))
