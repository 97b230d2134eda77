"""The message of a squash. Releases read it, so it keeps the change's type and its breaking mark."""

import re
from collections.abc import Sequence

from thin_kernel.gate.maintenance import Diff, maintenance_types
from thin_kernel.git.history import TouchedFile
from thin_kernel.git.merges import own_commits
from thin_kernel.github.merging import MergeCommit
from thin_kernel.github.model import MergeMethod
from thin_kernel.profile.kinds import Kind
from thin_kernel.pulls.judgement import Judgement
from thin_kernel.syntax.commit_types import COMMIT_TYPES
from thin_kernel.syntax.commits import ANSWER_TRAILER, RELEASE_TRAILER, Message, has_breaking_line, without_emoji
from thin_kernel.tdd.analysis import WAIVER_TRAILER
from thin_kernel.tdd.change import Change
from thin_kernel.tdd.exemptions import added_exports

_TITLE = re.compile(rf"(?:{'|'.join(COMMIT_TYPES)})(?P<scope>\([^()]*\))?!?:\s*", re.IGNORECASE)
# A breaking footer goes on to the end of its paragraph, or to the next trailer.
_BREAKING = re.compile(r"(?m)^BREAKING[ -]CHANGES?[ \t]*:.*(?:\n(?![\w-]+: |BREAKING).+)*\n?")
_KEPT = ("Co-authored-by", "Signed-off-by")
_LONGEST_EXPLANATION = 50_000
_TYPES_BY_PROOF = {"not-applicable": "chore", "reverted": "revert", "preserved": "refactor"}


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
    subject = squash_subject(pull.title, pull.head.ref, messages)
    # A release reads `Revert "x"` as it stands, and pairs it with x.
    if change and Message(subject).type not in COMMIT_TYPES and not subject.startswith(('Revert "', 'Reapply "')):
        subject = f"{_type_by_diff(change, subject, judgement)}: {subject}"
    return MergeCommit(method, f"{subject} (#{pull.number})", squash_body(messages, trailers))


def _type_by_diff(change: Change, subject: str, judgement: Judgement) -> str:
    """Give a type to a change that states none, from what it touches and from what the proof found."""
    files = [TouchedFile(file.path, file.old, file.new) for file in change.files]
    if types := maintenance_types(change.head, change.kinds, {"": Diff(subject, files)}):
        return types[""]
    gate = judgement.verdict.gate
    if gate and gate.tdd and gate.tdd.result in _TYPES_BY_PROOF:
        return _TYPES_BY_PROOF[gate.tdd.result]
    return "feat" if added_exports(list(change.read_code(Kind.IMPLEMENTATION)), change.head) else "fix"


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
    header = _TITLE.match(title, len(title) - len(without_emoji(title)))
    emoji, scope, words = (
        (title[: header.start()], header["scope"] or "", title[header.end() :]) if header else ("", "", title)
    )
    return f"{emoji}{type or 'feat'}{scope}{'!' if breaking else ''}: {words}"


def squash_body(messages: Sequence[Message], trailers: dict[str, str | None]) -> str:
    """Keep each commit's explanation, and end with the trailers. A commit's own word on the kernel's is left out."""
    own = [Message(message.own_text) for message in messages]
    kept = [found[0].strip() for message in own for found in _BREAKING.finditer(message.text.partition("\n")[2])]
    kept += [f"{key}: {value}" for key in _KEPT for message in own for value in message.trailers(key)]
    footer = "\n".join(dict.fromkeys([*kept, *(f"{key}: {value}" for key, value in trailers.items() if value)]))
    keys = "|".join(map(re.escape, (*_KEPT, *trailers, RELEASE_TRAILER, ANSWER_TRAILER)))
    parts = []
    for message in messages:
        # Other release tools would take a breaking line in quoted notes for this project's.
        text = message.own_text if has_breaking_line(message.text) else message.text
        body = _BREAKING.sub("", text.strip().partition("\n")[2])
        explanation = re.sub(rf"(?im)^(?:{keys})[ \t]*:.*\n?", "", body).strip()
        parts += [explanation] if len(messages) == 1 else [f"* {message.subject}", explanation]
    return "\n\n".join(filter(None, ["\n\n".join(filter(None, parts))[:_LONGEST_EXPLANATION], footer]))
